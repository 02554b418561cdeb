/* Weights on joints that have no business with their vertices.
 *
 * A joint's weights form patches, which are connected along edges and across seams. A cape or a
 * wide falloff reaches far from its bone, but its patch starts there. A stray patch is far from the
 * bone everywhere, and lies in skin that follows a much nearer joint.
 */
#include "base/disjoint_sets.h"
#include "base/threads/pipeline.h"
#include "inspect/deformation/rules.h"
#include "mesh/coincident.h"

/* A weight below the first links no patch, and one below the second is not reported. */
static const float least_linking_weight = 0.05F, least_stray_weight = 0.08F;

/* Automatic weights leave faint islands, so a weight below this must be that much further away. */
static const double faint_weight = 0.25;

/* How many times further from its own bone than from the skin's a stray weight is. */
static const double least_contrast = 1.5;

/* Arrays are per entry of the weight table. */
typedef struct stray_search {
    const mt_character *character;
    const mt_weight_table *table;
    uint32_t *patches;
    bool *is_near; /* set at a patch's root */
    bool *blends;  /* the same: its weights fade, where a stray's are all alike and stop short */
    bool *is_stray;
    uint32_t *entries; /* per joint: the last of its entries that has been linked */
    mt_worst worst;
} stray_search;

static void link_patches(stray_search *search, uint32_t a, uint32_t b) {
    const mt_weight_table *table = search->table;
    for (uint32_t i = table->starts[a]; i < table->starts[a + 1]; i++) {
        search->entries[table->joints[i]] = i;
    }
    for (uint32_t i = table->starts[b]; i < table->starts[b + 1]; i++) {
        const uint32_t other = search->entries[table->joints[i]];
        if (other < table->starts[a] || other >= table->starts[a + 1]) {
            continue;
        }
        if (table->weights[i] != table->weights[other]) {
            search->blends[i] = search->blends[other] = true;
        }
        if (MT_MIN(table->weights[i], table->weights[other]) >= least_linking_weight) {
            mt_sets_join(search->patches, i, other);
        }
    }
}

static mt_status find_patches(stray_search *search, const mt_context *context) {
    const mt_character *character = search->character;
    MT_TRY(mt_sets_create(&search->patches, mt_count(search->table->joints)));
    MT_TRY(mt_resize_zeroed(search->blends, mt_count(search->patches)));
    MT_TRY(mt_resize_to_none(&search->entries, mt_count(character->bones)));
    for (size_t i = 0; i < mt_count(character->edges); i++) {
        link_patches(search, character->edges[i].ends[0], character->edges[i].ends[1]);
    }
    uint32_t *firsts = NULL;
    MT_TRY(mt_find_coincident(character->model, mt_pool_of(context), &firsts));
    for (uint32_t position = 0; position < mt_count(firsts); position++) {
        if (firsts[position] != position) {
            link_patches(search, firsts[position], position);
        }
    }
    mt_release(firsts);
    return MT_OK;
}

static void find_near_patches(stray_search *search) {
    const mt_character *character = search->character;
    const mt_weight_table *table = search->table;
    const double far = character->limits.stray_distance * character->size;
    for (uint32_t position = 0; position < mt_weight_row_count(table); position++) {
        for (uint32_t i = table->starts[position]; i < table->starts[position + 1]; i++) {
            bool *is_near = &search->is_near[mt_sets_root(search->patches, i)];
            *is_near =
                *is_near || !(mt_distance_to_bone(character, character->model->positions[position],
                                                  table->joints[i]) > far);
        }
    }
}

/* Compares the joint of an entry of `ends[0]` with the others at both ends of its edge. Files do
 * not say where a bone ends, so skin that blends into a parent's or a child's may be on it after
 * all.
 */
static bool has_better_joint(const stray_search *search, const uint32_t ends[2], uint32_t entry,
                             double distance) {
    const mt_character *character = search->character;
    const mt_dvec3 point = character->model->positions[ends[0]];
    const uint32_t joint = search->table->joints[entry];
    const bool blends = search->blends[mt_sets_root(search->patches, entry)];
    bool found = false;
    for (size_t end = 0; end < 2; end++) {
        const mt_influences row = mt_influences_at(search->table, ends[end]);
        for (uint32_t i = 0; i < row.count && row.weights[i] >= least_linking_weight; i++) {
            const uint32_t other = row.joints[i];
            if (blends && (character->bones[joint].parent == other ||
                           character->bones[other].parent == joint)) {
                return false;
            }
            found =
                found || least_contrast * mt_distance_to_bone(character, point, other) < distance;
        }
    }
    return found;
}

static void judge_end(stray_search *search, const uint32_t ends[2]) {
    const mt_weight_table *table = search->table;
    for (uint32_t i = table->starts[ends[0]]; i < table->starts[ends[0] + 1]; i++) {
        if (table->weights[i] < least_stray_weight || search->is_stray[i] ||
            search->is_near[mt_sets_root(search->patches, i)]) {
            continue;
        }
        const uint32_t joint = table->joints[i];
        const double distance = mt_distance_to_bone(
            search->character, search->character->model->positions[ends[0]], joint);
        const double far = search->character->limits.stray_distance * search->character->size;
        if (table->weights[i] * distance > faint_weight * far &&
            has_better_joint(search, ends, i, distance)) {
            search->is_stray[i] = true;
            search->worst.count++;
            const mt_breach breach = {.score = table->weights[i] * distance,
                                      .amount = table->weights[i],
                                      .position = ends[0],
                                      .joint = joint};
            search->worst.breach =
                breach.score > search->worst.breach.score ? breach : search->worst.breach;
        }
    }
}

static mt_status search_strays(stray_search *search, const mt_context *context) {
    const mt_character *character = search->character;
    MT_TRY(find_patches(search, context));
    MT_TRY(mt_resize_zeroed(search->is_near, mt_count(search->patches)));
    for (uint32_t entry = 0; entry < mt_count(search->blends); entry++) {
        search->blends[mt_sets_root(search->patches, entry)] |= search->blends[entry];
    }
    MT_TRY(mt_resize_zeroed(search->is_stray, mt_count(search->patches)));
    find_near_patches(search);
    bool has_far_patch = false;
    for (uint32_t entry = 0; entry < mt_count(search->patches); entry++) {
        has_far_patch |= search->table->weights[entry] >= least_stray_weight &&
                         !search->is_near[mt_sets_root(search->patches, entry)];
    }
    for (size_t i = 0; has_far_patch && i < mt_count(character->edges); i++) {
        const uint32_t *ends = character->edges[i].ends;
        judge_end(search, ends);
        judge_end(search, (const uint32_t[]){ends[1], ends[0]});
    }
    if (search->worst.count > 0) {
        const mt_breach *breach = &search->worst.breach;
        char label[MT_LABEL_BYTES];
        const mt_finding finding =
            mt_finding_of(character, &search->worst, MT_W_STRAY_WEIGHT, "a vertex", label);
        mt_report_finding(context, &finding, "has a weight of %.2g on joint '%s', %.3g away",
                          breach->amount, finding.location.joint, breach->score / breach->amount);
    }
    return MT_OK;
}

mt_status mt_check_strays(const mt_character *character, const mt_context *context) {
    stray_search search = {.character = character, .table = &character->model->weights};
    const mt_status status = search.table->starts ? search_strays(&search, context) : MT_OK;
    mt_release(search.patches);
    mt_release(search.is_near);
    mt_release(search.blends);
    mt_release(search.is_stray);
    mt_release(search.entries);
    return status;
}
