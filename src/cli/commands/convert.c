/* meshtool convert */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/terminal.h"
#include "cli/run/output_paths.h"
#include "cli/save.h"

#include <unistd.h>

static mt_status add_poses_as_animation(job *work, mt_model *model) {
    const settings *given = work->given;
    mt_poses *poses;
    mt_status status = load_poses(work, model, &poses);
    if (status == MT_OK) {
        char *stem = stem_of(given->animation ? given->animation : given->pose_files[0]);
        status = mt_model_add_animation(model, given->animation_name ? given->animation_name : stem,
                                        poses, given->fps.value, &work->context);
        free(stem);
    }
    mt_poses_free(poses);
    return status;
}

static mt_status convert_model(job *work, mt_model *model) {
    if (mt_model_rig(model) && !stays_in_bind_space(work)) {
        const save_plan *plan = work->shared;
        TRY(plan->format == MT_FORMAT_MESHBIN ? mt_model_bake_keeping_joints(model, &work->context)
                                              : mt_model_bake_rest_pose(model, &work->context));
    }
    if (asks_for_poses(work->given)) {
        TRY(add_poses_as_animation(work, model));
    }
    TRY(edit_model(work, model));
    return save_model(work, model, NULL);
}

static mt_status convert_input(job *work) {
    return with_model(work, convert_model);
}

/* `convert IN OUT` is also what `convert *.obj` looks like when two files match. */
static void take_second_operand_as_output(settings *given) {
    const char *path = arrpop(given->operands);
    const char *input = given->operands[0];
    const mt_format named = mt_format_of_path(path);
    const bool is_like_input = named == MT_FORMAT_AUTO || named == mt_format_of_path(input) ||
                               named == input_format(given, input);
    if (is_like_input && access(path, F_OK) == 0 && !is_stream(path)) {
        usage_error("convert", "'%s' exists and may be a source; to overwrite it, put -o before it",
                    path);
    }
    given->output = path;
}

static exit_code run_convert(settings *given) {
    if (!given->output && arrlenu(given->operands) == 2) {
        take_second_operand_as_output(given);
    }
    return run_saving_batch(given, convert_input);
}

const command convert_command = {
    .name = "convert",
    .operands = "IN... -o OUT",
    .summary = "write models in another format, or as vertex buffers",
    .examples = "convert model.obj -o model.glb\n"
                "convert art/*.obj -o 'build/{stem}.meshbin' --optimize\n"
                "convert model.obj -o model.bin --manifest model.json "
                "--buffer position:float32x3,normal:snorm8x4\n"
                "convert hero.obj --rig rig.json --poses walk.json -o hero.glb\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = CONVERT_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS |
              BUFFER_OPTIONS | POSE_OPTIONS,
    .run = run_convert,
};
