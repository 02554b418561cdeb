/* meshtool diff */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/load.h"
#include "cli/print/diff_report.h"
#include "cli/print/terminal.h"
#include "cli/run/folders.h"
#include "cli/run/output_paths.h"

#include <math.h>

static bool is_folder(const char *path) {
    return mt_os_file_info(path).kind == MT_FOLDER;
}

static void pair_folders(const char *const folders[2], comparison *all) {
    char **names[2] = {meshes_in(folders[0]), meshes_in(folders[1])};
    if (!names[0] && !names[1]) {
        usage_error("diff", "neither folder holds a mesh");
    }
    size_t next[2] = {0, 0};
    while (next[0] < arrlenu(names[0]) || next[1] < arrlenu(names[1])) {
        const int order = next[0] == arrlenu(names[0]) ? 1
                          : next[1] == arrlenu(names[1])
                              ? -1
                              : strcmp(names[0][next[0]], names[1][next[1]]);
        const size_t side = order > 0;
        const char *name = names[side][next[side]++];
        char *path = path_in(folders[side], name);
        if (order != 0) {
            arrput(all->unpaired, path);
            continue;
        }
        arrput(all->firsts, path);
        arrput(all->seconds, path_in(folders[1], name));
        next[1]++;
    }
    free_strings(names[0]);
    free_strings(names[1]);
}

static bool has_only_triangles(const mt_model *model) {
    const mt_geometry geometry = mt_model_geometry(model);
    size_t face = 0;
    while (face < geometry.face_count &&
           geometry.face_starts[face + 1] - geometry.face_starts[face] <= 3) {
        face++;
    }
    return face == geometry.face_count;
}

/* Weights on one side only are no difference: the other may be the same mesh in a plainer format.
 */
static mt_status pose_at_rest(mt_model *const models[2], const mt_context *context) {
    const bool both_have_weights =
        mt_model_attributes(models[0]) & mt_model_attributes(models[1]) & MT_BIT(MT_WEIGHTS);
    for (size_t side = 0; side < 2; side++) {
        /* A file with weights had its polygons cut as they were bound. At rest, a polygon may have
         * another shape, and so another best diagonal. */
        if (both_have_weights && !has_only_triangles(models[side]) &&
            has_only_triangles(models[!side])) {
            MT_TRY(mt_model_set_primitive(models[side], MT_TRIANGLES, context));
        }
        MT_TRY(both_have_weights ? mt_model_bake_keeping_weights(models[side], context)
                                 : mt_model_bake_rest_pose(models[side], context));
    }
    return MT_OK;
}

static bool is_skeleton_only(const mt_model *model) {
    return mt_model_rig(model) && mt_model_geometry(model).position_count == 0;
}

static bool can_play(const mt_model *model, const char *animation) {
    const mt_rig *rig = mt_model_rig(model);
    size_t found;
    return mt_clip_path_length(animation) > 0 ||
           (strcmp(animation, "all") == 0 && mt_rig_animation_count(rig) > 0) ||
           (rig && mt_rig_find_animation(rig, animation, NULL, &found) == MT_OK);
}

/* A clip that only one side has is a difference. A name that neither has is still an error.
 * Without pose options, all clips are listed. */
static mt_status list_takes_of_both(job *work, mt_model *const models[2], mt_takes *takes[2]) {
    const settings *given = work->given;
    const bool plays_all = !asks_for_poses(given);
    const char **wanted[2] = {NULL, NULL};
    for (size_t i = 0; i < (plays_all ? 1 : arrlenu(given->animations)); i++) {
        const char *animation = plays_all ? "all" : given->animations[i];
        const bool can[2] = {can_play(models[0], animation), can_play(models[1], animation)};
        for (size_t side = 0; side < 2; side++) {
            if (can[side] || (!can[!side] && strcmp(animation, "all") != 0)) {
                arrput(wanted[side], animation);
            }
        }
    }
    mt_status status = MT_OK;
    for (size_t side = 0; side < 2; side++) {
        if (status == MT_OK) {
            status =
                list_takes(work, models[side], wanted[side], arrlenu(wanted[side]), &takes[side]);
        }
        arrfree(wanted[side]);
    }
    return status;
}

static mt_status draw_difference(job *work, mt_model *const models[2],
                                 const mt_difference *difference) {
    if (!difference->heat.errors) {
        job_note(work, "unused-option",
                 "no corners pair, so --image has nothing to draw; try --surface");
        return MT_OK;
    }
    const mt_attribute_difference *shown = &difference->attributes[difference->heat.attribute];
    const bool has_limit = shown->within_tolerance && isfinite(shown->tolerance);
    const mt_heat_map heat = {.values = difference->heat.errors,
                              .positions = difference->heat.positions,
                              .most = has_limit ? shown->tolerance : 0,
                              .caption = mt_attribute_name(shown->attribute)};
    char *path = must(mt_path_expand(work->given->image, &(mt_path_names){.source = work->input}));
    const mt_status status = mt_render(
        models[difference->heat.side], path,
        &(mt_render_options){.transaction = work->transaction, .heat = &heat}, &work->context);
    free(path);
    return status;
}

static mt_status compare_models(job *work, mt_model *const models[2], mt_takes *takes[2],
                                mt_difference **difference) {
    const settings *given = work->given;
    const bool has_only_skeletons = is_skeleton_only(models[0]) && is_skeleton_only(models[1]);
    if (has_only_skeletons &&
        mt_rig_joint_count(mt_model_rig(models[0])) + mt_rig_joint_count(mt_model_rig(models[1])) ==
            0) {
        return job_fail(work, MT_INVALID_INPUT, "not-a-mesh",
                        "the file has clips, but no mesh or joints to compare");
    }
    MT_TRY(asks_for_poses(given) || has_only_skeletons ? list_takes_of_both(work, models, takes)
                                                       : pose_at_rest(models, &work->context));
    const mt_diff_options options = {.tolerances = given->tolerances,
                                     .tolerance_count = arrlenu(given->tolerances),
                                     .takes = {takes[0], takes[1]},
                                     .method = (mt_skin_method)given->method.value,
                                     .device = work->device,
                                     .keep_heat = given->image != NULL,
                                     .surface = given->surface};
    MT_TRY(mt_diff(models[0], models[1], &options, &work->context, difference));
    const comparison *all = work->shared;
    const bool draws = given->image && (arrlenu(all->seconds) == 1 || !(*difference)->equal);
    return draws ? draw_difference(work, models, *difference) : MT_OK;
}

static mt_status compare_pair(job *work) {
    comparison *all = work->shared;
    const char *paths[2] = {work->input, all->seconds[work->index]};
    mt_model *models[2] = {NULL, NULL};
    mt_takes *takes[2] = {NULL, NULL};
    mt_status status = MT_OK;
    for (size_t side = 0; side < 2 && status == MT_OK; side++) {
        status = load_model(work, paths[side], &models[side]);
    }
    if (status == MT_OK) {
        status = compare_models(work, models, takes, &all->differences[work->index]);
    }
    for (size_t side = 0; side < 2; side++) {
        mt_takes_free(takes[side]);
        mt_model_free(models[side]);
    }
    return status;
}

static void keep_verdict(job *work, bool succeeded) {
    comparison *all = work->shared;
    all->verdicts[work->index] = verdict_of(all->seconds[work->index], succeeded, work->messages);
}

static void settle_diff(settings *given) {
    if (given->write_joint_map) {
        usage_error("diff", "each side has its own joint map; write one with skin or convert");
    }
    const char *extension = given->image ? strrchr(given->image, '.') : ".png";
    if (!extension || strcasecmp(extension, ".png") != 0) {
        usage_error("diff", "--image writes PNG, so '%s' should end in .png", given->image);
    }
    if (given->image && is_folder(given->operands[0]) && !has_placeholder(given->image, "{stem}")) {
        usage_error("diff", "each pair of files needs its own picture: put {stem} in --image");
    }
}

static exit_code run_diff(settings *given) {
    const char *const *operands = given->operands;
    comparison all = {0};
    if (is_folder(operands[0]) && is_folder(operands[1])) {
        pair_folders(operands, &all);
    } else {
        arrput(all.firsts, copy_of(operands[0]));
        arrput(all.seconds, copy_of(operands[1]));
    }
    const size_t count = arrlenu(all.firsts);
    all.differences = must(calloc(count + 1, sizeof(mt_difference *)));
    all.verdicts = must(calloc(count + arrlenu(all.unpaired) + 1, sizeof *all.verdicts));
    exit_code code = run_batch(given, &(batch){.inputs = (const char *const *)all.firsts,
                                               .count = count,
                                               .shared = &all,
                                               .run = compare_pair,
                                               .report = keep_verdict});
    if ((code == EXIT_DONE || count > 1 || given->report.given) &&
        !report_comparison(given, &all)) {
        code = worse_of(code, EXIT_REJECTED);
    }
    for (size_t i = 0; i < count; i++) {
        mt_difference_free(all.differences[i]);
    }
    free(all.differences);
    free_verdicts(all.verdicts, count + arrlenu(all.unpaired));
    free_strings(all.firsts);
    free_strings(all.seconds);
    free_strings(all.unpaired);
    return code;
}

const command diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "compare two models, or two folders of them, within tolerances",
    .examples = "diff old.glb new.glb\n"
                "diff model.obj model.glb --tolerance position=1e-4,normal=0.5deg\n"
                "diff old.glb new.fbx --animation all --image changes.png\n"
                "diff model.obj optimized.glb --surface\n"
                "diff golden/ walk/ --json\n",
    .least_operands = 2,
    .most_operands = 2,
    .common = WORDS("tolerance", "animation", "surface", "image", "report", "json"),
    .groups = DIFF_OPTIONS | JSON_OPTIONS | INPUT_OPTIONS | POSE_OPTIONS | SKINNING_OPTIONS,
    .settle = settle_diff,
    .run = run_diff,
};
