/* meshtool diff */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/diff_report.h"
#include "cli/print/terminal.h"
#include "cli/run/batch.h"

#include <fts.h>
#include <sys/stat.h>

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_mesh_file(const FTSENT *entry) {
    const mt_format format = mt_format_of_path(entry->fts_name);
    return entry->fts_info == FTS_F && mt_format_has(format, MT_TRAIT_GEOMETRY) &&
           !mt_format_has(format, MT_TRAIT_POINT_CACHE);
}

/* Among .gltf files a .bin is part of one. Elsewhere it is bare buffers, and must not pass. */
static void drop_gltf_buffers(char **names) {
    bool has_gltf = false;
    for (size_t i = 0; i < arrlenu(names); i++) {
        has_gltf |= mt_format_of_path(names[i]) == MT_FORMAT_GLTF;
    }
    for (size_t i = arrlenu(names); has_gltf && i-- > 0;) {
        if (mt_format_of_path(names[i]) == MT_FORMAT_BIN) {
            free(names[i]);
            arrdelswap(names, i);
        }
    }
}

/* The meshes at any depth, by their paths within the folder, sorted. */
static char **meshes_in(const char *folder) {
    char **names = NULL;
    char *root = formatted("%s/.", folder);
    FTS *walk = must(fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            print_safely(stderr, "%s: error: cannot read: %s [cannot-read]", entry->fts_path,
                         strerror(entry->fts_errno));
            fputc('\n', stderr);
            _Exit(EXIT_SYSTEM);
        }
        if (is_mesh_file(entry)) {
            arrput(names, copy_of(entry->fts_path + strlen(root) + 1));
        }
    }
    fts_close(walk);
    free(root);
    drop_gltf_buffers(names);
    sort_strings(names);
    return names;
}

static char *path_in(const char *folder, const char *name) {
    return formatted("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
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

/* Weights on one side only are no difference: the other may be the same mesh in a plainer format.
 */
static mt_status pose_at_rest(mt_model *const models[2], const mt_context *context) {
    const bool both_have_weights =
        mt_model_attributes(models[0]) & mt_model_attributes(models[1]) & MT_BIT(MT_WEIGHTS);
    for (size_t side = 0; side < 2; side++) {
        TRY(both_have_weights ? mt_model_bake_keeping_weights(models[side], context)
                              : mt_model_bake_rest_pose(models[side], context));
    }
    return MT_OK;
}

static bool passed_unseen(const mt_difference *difference) {
    return difference->equal && difference->attribute_count > 0 &&
           difference->attributes[0].compared == 0;
}

static mt_status compare_pair(job *work) {
    comparison *all = work->shared;
    const char *paths[2] = {work->input, all->seconds[work->index]};
    mt_model *models[2] = {NULL, NULL};
    mt_status status = MT_OK;
    for (size_t side = 0; side < 2 && status == MT_OK; side++) {
        status = load_model(work, paths[side], &models[side]);
    }
    const bool has_rig = status == MT_OK && mt_model_rig(models[0]);
    if (status == MT_OK) {
        status = pose_at_rest(models, &work->context);
    }
    if (status == MT_OK) {
        const mt_diff_options options = {work->given->tolerances, arrlenu(work->given->tolerances)};
        status =
            mt_diff(models[0], models[1], &options, &work->context, &all->differences[work->index]);
    }
    if (status == MT_OK && has_rig && passed_unseen(all->differences[work->index])) {
        mt_difference_free(all->differences[work->index]);
        all->differences[work->index] = NULL;
        status = job_fail(work, MT_INVALID_INPUT, "not-a-mesh",
                          "the file has joints or clips, but no mesh to compare");
    }
    mt_model_free(models[0]);
    mt_model_free(models[1]);
    return status;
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
    exit_code code = run_batch(given, &(batch){.inputs = (const char *const *)all.firsts,
                                               .count = count,
                                               .shared = &all,
                                               .run = compare_pair});
    if ((code == EXIT_DONE || count > 1) && !report_comparison(given, &all)) {
        code = worse_of(code, EXIT_REJECTED);
    }
    for (size_t i = 0; i < count; i++) {
        mt_difference_free(all.differences[i]);
    }
    free(all.differences);
    free_strings(all.firsts);
    free_strings(all.seconds);
    free_strings(all.unpaired);
    return code;
}

const command diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "compare two meshes, pose batches or folders, within tolerances",
    .examples = "diff golden.meshbin poses.meshbin\n"
                "diff model.obj model.glb --tolerance position=1e-4,normal=0.5deg\n"
                "diff golden/ walk/ --json\n",
    .least_operands = 2,
    .most_operands = 2,
    .groups = DIFF_OPTIONS | JSON_OPTIONS | INPUT_OPTIONS,
    .run = run_diff,
};
