/* The morphs of a PMX or PMD: sparse targets, and groups in an order that needs one pass. */
#include "base/sort.h"
#include "base/text/text.h"
#include "formats/mmd/builder.h"

mt_status mt_mmd_add_morph(mt_mmd_builder *builder) {
    mt_rig *rig = builder->model->rig;
    MT_TRY(mt_push(builder->model->morph_targets, (mt_morph_target){0}));
    MT_TRY(mt_push(rig->morphs, (mt_morph){0}));
    mt_last(rig->morphs).name =
        builder->text[0] ? strdup(builder->text) : mt_text_format("%zu", mt_count(rig->morphs) - 1);
    return mt_allocated(mt_last(rig->morphs).name);
}

mt_status mt_mmd_add_offset(mt_mmd_builder *builder, uint32_t vertex, vec3s delta) {
    const uint32_t sequence = (uint32_t)mt_count(builder->offsets);
    return mt_push(builder->offsets,
                   (mt_mmd_offset){vertex, sequence, {delta.x, delta.y, delta.z}});
}

static int by_vertex(const void *left, const void *right) {
    const mt_mmd_offset *a = left, *b = right;
    return a->vertex != b->vertex ? MT_ORDER(a->vertex, b->vertex)
                                  : MT_ORDER(a->sequence, b->sequence);
}

/* A vertex that is listed twice moves by the sum. */
mt_status mt_mmd_store_offsets(mt_mmd_builder *builder, bool are_texcoords) {
    mt_mmd_offset *offsets = builder->offsets;
    const size_t count = mt_count(offsets);
    if (count == 0) {
        return MT_OK;
    }
    mt_sort(offsets, by_vertex);
    mt_morph_target *target = &mt_last(builder->model->morph_targets);
    float **deltas = are_texcoords ? &target->texcoords : &target->positions;
    const size_t width = are_texcoords ? 2 : 3;
    for (size_t i = 0; i < count;) {
        const uint32_t vertex = offsets[i].vertex;
        vec3s sum = glms_vec3_zero();
        for (; i < count && offsets[i].vertex == vertex; i++) {
            sum = glms_vec3_add(sum, mt_vec3_load(offsets[i].delta));
        }
        builder->source.saw_non_finite |= !mt_floats_are_finite(sum.raw, 3);
        MT_TRY(mt_push(target->elements, vertex));
        MT_TRY(mt_append(*deltas, sum.raw, width));
    }
    mt_truncate(builder->offsets, 0);
    return MT_OK;
}

typedef enum visit_state { UNSEEN, OPEN, DONE } visit_state;

typedef struct group_visit {
    size_t first, next, end; /* its entries, and how far the search is through them */
    uint32_t caller;
    visit_state state;
} group_visit;

typedef struct group_search {
    mt_group_member *entries; /* by group */
    group_visit *visits;      /* per morph */
    mt_group_member *ordered; /* filled from the end */
    size_t unfilled;
    mt_fault cycles;
} group_search;

/* Depth first, without recursion. A group is done after its members, so it lands before them. */
static void search_from(group_search *search, uint32_t morph) {
    search->visits[morph].caller = MT_NONE;
    while (morph != MT_NONE) {
        group_visit *visit = &search->visits[morph];
        visit->state = OPEN;
        if (visit->next == visit->end) {
            const size_t count = visit->end - visit->first;
            search->unfilled -= count;
            memcpy(search->ordered + search->unfilled, search->entries + visit->first,
                   count * sizeof *search->entries);
            visit->state = DONE;
            morph = visit->caller;
            continue;
        }
        mt_group_member *entry = &search->entries[visit->next++];
        group_visit *member = &search->visits[entry->member];
        if (member->state == OPEN) {
            entry->ratio = 0;
            mt_fault_note(&search->cycles, morph);
        } else if (member->state == UNSEEN) {
            member->caller = morph;
            morph = entry->member;
        }
    }
}

static mt_status order_groups(group_search *search, size_t morph_count) {
    search->unfilled = mt_count(search->entries);
    MT_TRY(mt_resize_zeroed(search->visits, morph_count));
    MT_TRY(mt_resize(search->ordered, search->unfilled));
    for (size_t i = 0; i < mt_count(search->entries); i++) {
        group_visit *visit = &search->visits[search->entries[i].group];
        if (visit->end == 0) {
            visit->first = visit->next = i;
        }
        visit->end = i + 1;
    }
    for (uint32_t morph = 0; morph < morph_count; morph++) {
        if (search->visits[morph].state == UNSEEN) {
            search_from(search, morph);
        }
    }
    memcpy(search->entries, search->ordered, mt_count(search->entries) * sizeof *search->entries);
    return MT_OK;
}

mt_status mt_mmd_order_groups(mt_mmd_builder *builder) {
    const mt_rig *rig = builder->model->rig;
    group_search search = {.entries = rig->mmd.group_members};
    const mt_status status = search.entries ? order_groups(&search, mt_count(rig->morphs)) : MT_OK;
    if (search.cycles.count > 0) {
        mt_warn_times(
            builder->source.context, MT_W_BROKEN_REFERENCE, mt_in_file(builder->source.file),
            search.cycles.count,
            "morph %zu, '%s', is in a cycle of groups, and loses the member that closes it",
            search.cycles.first, rig->morphs[search.cycles.first].name);
    }
    mt_release(search.visits);
    mt_release(search.ordered);
    return status;
}
