/* meshtool render */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/terminal.h"
#include "cli/run/depfile.h"

#include <strings.h>

static mt_status render_picture(job *work, const mt_model *model, const mt_render_options *options,
                                const char *pose) {
    const path_names names = {.input = work->input, .pose = pose};
    char *path = expand_path(work->given->output, names);
    const mt_status status = mt_render(model, path, options, &work->context);
    free(path);
    note_output(work, names);
    return status;
}

static mt_status render_poses(job *work, const mt_model *model, const mt_poses *poses) {
    const settings *given = work->given;
    TRY(require_no_warnings(work));
    const size_t count = mt_poses_count(poses);
    mt_render_options options = {.size = (uint32_t)given->size.value,
                                 .mode = (mt_render_mode)given->mode.value,
                                 .view = given->has_view ? &given->view : NULL,
                                 .poses = asks_for_poses(given) ? poses : NULL,
                                 .pose_count = count,
                                 .method = (mt_skin_method)given->method.value,
                                 .device = work->device,
                                 .transaction = work->transaction};
    if (!names_each_pose(given->output)) {
        return render_picture(work, model, &options, NULL);
    }
    mt_status status = MT_OK;
    for (options.pose_count = 1; status == MT_OK && options.first_pose < count;
         options.first_pose++) {
        char *name = pose_name(poses, options.first_pose);
        status = render_picture(work, model, &options, name);
        free(name);
    }
    return status;
}

static mt_status render_model(job *work, mt_model *model) {
    TRY(edit_model(work, model));
    mt_poses *poses;
    mt_status status = load_poses(work, model, &poses);
    if (status == MT_OK) {
        status = render_poses(work, model, poses);
    }
    mt_poses_free(poses);
    return status;
}

static mt_status render_input(job *work) {
    return with_model(work, render_model);
}

static exit_code run_render(settings *given) {
    check_output_paths(given);
    const char *extension = strrchr(given->output, '.');
    if (!is_stream(given->output) && (!extension || strcasecmp(extension, ".png") != 0)) {
        usage_error("render", "render writes PNG, so '%s' should end in .png", given->output);
    }
    const batch jobs = batch_of_operands(given, render_input);
    return run_batch(given, &jobs);
}

const command render_command = {
    .name = "render",
    .operands = "IN... -o OUT.png",
    .summary = "draw a picture, or a contact sheet of poses, without a GPU",
    .examples = "render model.obj -o model.png\n"
                "render art/*.glb -o 'thumbnails/{stem}.png' --size 256\n"
                "render hero.glb --animation Walk --fps 8 --mode weights -o walk.png\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = RENDER_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | MESH_OPTIONS | POSE_OPTIONS |
              SKINNING_OPTIONS,
    .run = run_render,
};
