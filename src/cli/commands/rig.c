/* meshtool rig */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/load.h"
#include "cli/print/terminal.h"
#include "cli/system.h"

static bool fits_humanoid(const settings *given) {
    return given->skeleton && strcmp(given->skeleton, "humanoid") == 0;
}

/* --from and --weights are for the input, and not for the file that gives the rig. */
static mt_read_options options_for_rig_file(const settings *given, const char *path) {
    mt_read_options options = read_options(given, path);
    options.format = mt_format_of_path(path);
    options.max_weights = MT_ALL_WEIGHTS;
    return options;
}

static mt_status find_skeleton(job *work, const mt_model *model, mt_rig **skeleton) {
    const settings *given = work->given;
    if (fits_humanoid(given)) {
        return mt_fit_humanoid(model, given->placement.axes, &work->context, skeleton);
    }
    const mt_input input = input_at(given->skeleton);
    const mt_read_options options = options_for_rig_file(given, given->skeleton);
    return mt_skeleton_read(&input, &options, &work->context, skeleton);
}

static mt_status bind_skeleton(job *work, mt_model *model) {
    mt_rig *skeleton;
    MT_TRY(find_skeleton(work, model, &skeleton));
    const mt_status status =
        mt_model_bind(model, skeleton, (uint32_t)work->given->weights.value, &work->context);
    mt_rig_free(skeleton);
    return status;
}

static mt_status transfer_weights(job *work, mt_model *model) {
    const settings *given = work->given;
    const mt_input input = input_at(given->weights_from);
    const mt_read_options options = options_for_rig_file(given, given->weights_from);
    mt_model *source;
    MT_TRY(mt_model_read(&input, &options, &work->context, &source));
    const mt_status status =
        mt_model_transfer_weights(model, source, (uint32_t)given->weights.value, &work->context);
    mt_model_free(source);
    return status;
}

static mt_status rig_model(job *work, mt_model *model) {
    const settings *given = work->given;
    /* What is not selected must not shape the figure, or stand in the way of its bones. */
    if (given->selectors) {
        MT_TRY(mt_model_select(model, given->selectors, arrlenu(given->selectors), &work->context));
    }
    return given->skeleton ? bind_skeleton(work, model) : transfer_weights(work, model);
}

static mt_status read_flat(job *work, mt_model **model) {
    const mt_input input = input_at(work->input);
    mt_read_options options = read_options(work->given, work->input);
    options.max_weights = MT_ALL_WEIGHTS; /* any that it has only give its rest pose */
    mt_scene *scene;
    MT_TRY(mt_scene_read(&input, &options, &work->context, &scene));
    if (mt_scene_count(scene).nodes > 1 && !work->given->flatten) {
        job_note(work, "flattened",
                 "rigging needs one space, so the output lacks the scene's node tree, "
                 "cameras and lights");
    }
    return mt_scene_flatten(scene, &work->context, model);
}

static mt_status rig_input(job *work) {
    mt_model *model;
    MT_TRY(read_flat(work, &model));
    const mt_status status = rig_model(work, model);
    if (status != MT_OK) {
        mt_model_free(model);
        return status;
    }
    mt_scene *scene;
    MT_TRY(mt_scene_of_model(model, &scene));
    return export_scene(work, scene, NULL);
}

static void settle_rig(settings *given) {
    if (!given->skeleton == !given->weights_from) {
        usage_error("rig", "rig needs exactly one of --skeleton and --weights-from");
    }
    if (given->rig) {
        usage_error("rig", "rig makes the weights itself; give it a rig file with --skeleton");
    }
    if (given->skeleton && !fits_humanoid(given) && !strpbrk(given->skeleton, "./") &&
        strcmp(given->skeleton, "-") != 0 && mt_os_file_info(given->skeleton).kind == MT_NO_FILE) {
        usage_error("rig", "--skeleton takes humanoid or a file, not '%s'", given->skeleton);
    }
    settle_model_output(given);
    if (asks_for_poses(given) && !mt_format_has(given->output_format, MT_TRAIT_CLIPS)) {
        usage_error("rig", "rig keeps poses only in formats that hold clips, such as glTF");
    }
}

static exit_code run_rig(settings *given) {
    return run_export_batch(given, rig_input);
}

const command rig_command = {
    .name = "rig",
    .operands = "IN... -o OUT",
    .summary = "give models a skeleton and skin weights",
    .examples = "rig figure.obj --skeleton humanoid -o figure.glb --write-rig figure.json\n"
                "rig horse.obj --skeleton horse.json -o horse.glb\n"
                "rig coat.obj --weights-from figure.glb -o coat.glb\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .common = WORDS("output", "skeleton", "weights-from", "write-rig", "animation", "retarget"),
    .groups = RIG_OPTIONS | CONVERT_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS |
              MESH_OPTIONS | BUFFER_OPTIONS | POSE_OPTIONS,
    .settle = settle_rig,
    .run = run_rig,
};
