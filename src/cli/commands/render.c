/* meshtool render */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/print/terminal.h"
#include "cli/run/output_paths.h"

static mt_status render_picture(job *work, const mt_export_poses *posed,
                                const mt_render_options *options, const char *pose) {
    const mt_path_names names = {
        .source = work->input, .animation = posed->animation, .pose = pose};
    char *path = must(mt_path_expand(work->given->output, &names));
    const mt_status status = mt_render(posed->model, path, options, &work->context);
    free(path);
    record_output(work, &names);
    return status;
}

static mt_status render_poses(void *user, const mt_export_poses *posed) {
    job *work = user;
    const settings *given = work->given;
    MT_TRY(require_no_warnings(work));
    if (posed->clip_count > 1 && !has_placeholder(given->output, "{animation}")) {
        return job_fail(work, MT_BAD_REQUEST, "duplicate-output",
                        "%zu clips need a picture each: put {animation} in -o", posed->clip_count);
    }
    const size_t count = mt_poses_count(posed->poses);
    mt_render_options options = {.size = (uint32_t)given->size.value,
                                 .mode = (mt_render_mode)given->mode.value,
                                 .view = given->has_view ? &given->view : NULL,
                                 .poses = asks_for_poses(given) ? posed->poses : NULL,
                                 .pose_count = count,
                                 .method = (mt_skin_method)given->method.value,
                                 .device = work->device,
                                 .transaction = work->transaction,
                                 .fps = given->fps.value,
                                 .show_skeleton = given->show_skeleton,
                                 .joint = given->joint};
    if (!has_placeholder(given->output, "{pose}")) {
        return render_picture(work, posed, &options, NULL);
    }
    mt_status status = MT_OK;
    for (options.pose_count = 1; status == MT_OK && options.first_pose < count;
         options.first_pose++) {
        char *name = must(mt_pose_label(posed->poses, options.first_pose));
        status = render_picture(work, posed, &options, name);
        free(name);
    }
    return status;
}

static mt_status render_input(job *work) {
    mt_scene *scene;
    MT_TRY(read_for_export(work, &scene));
    return export_scene(work, scene, render_poses);
}

static void settle_render(settings *given) {
    check_output_paths(given);
    if (given->joint && given->mode.given && given->mode.value != MT_RENDER_WEIGHTS) {
        usage_error("render", "--joint goes with --mode weights");
    }
    given->mode.value = given->joint ? MT_RENDER_WEIGHTS : given->mode.value;
    const char *extension = strrchr(given->output, '.');
    const bool is_png = extension && strcasecmp(extension, ".png") == 0;
    if (!is_png && !mt_render_animates(given->output) && !mt_is_direct_output(given->output)) {
        usage_error("render", "'%s' should end in .png, .gif or .apng", given->output);
    }
}

static exit_code run_render(settings *given) {
    const batch jobs = batch_of_operands(given, render_input);
    return run_batch(given, &jobs);
}

const command render_command = {
    .name = "render",
    .operands = "IN... -o OUT.png",
    .summary = "draw a picture, a contact sheet or an animation, without a GPU",
    .examples = "render model.obj -o model.png\n"
                "render art/*.glb -o 'thumbnails/{stem}.png' --size 256\n"
                "render hero.glb --animation Walk --fps 8 --mode weights -o walk.png\n"
                "render hero.glb --animation Walk --show-skeleton -o walk.gif\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .common = WORDS("output", "size", "view", "mode", "animation", "time", "show-skeleton"),
    .groups = RENDER_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | MESH_OPTIONS | POSE_OPTIONS |
              SKINNING_OPTIONS,
    .settle = settle_render,
    .run = run_render,
};
