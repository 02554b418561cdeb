/* Finds each object's indices within the submeshes, and gives each such part its own vertices. */
#include "formats/gltf/write/parts.h"

enum { PRIMITIVE_KINDS = MT_POINTS + 1 };

/* The indices that one run of faces became. */
typedef struct piece {
    uint32_t object_rank; /* faces in no object come first */
    uint32_t submesh;
    size_t run;
    size_t first_index, index_count;
} piece;

typedef struct part_finder {
    const mt_model *model;
    const mt_indexed_mesh *mesh;
    uint32_t *submesh_of; /* by slot_of() */
    size_t *used;         /* per submesh: how many of its indices are in pieces */
    piece *pieces;
    uint32_t *numbers; /* per vertex: 1 + its place in the part at hand, else 0 */
} part_finder;

static size_t slot_of(uint32_t material, mt_primitive primitive) {
    return (material == MT_NONE ? 0 : (size_t)material + 1) * PRIMITIVE_KINDS + primitive;
}

static size_t count_indices(const mt_model *model, size_t run) {
    const uint32_t first = model->runs[run].first_face;
    const uint32_t end = mt_run_end(model, run);
    const size_t faces = end - first;
    const size_t corners = model->face_starts[end] - model->face_starts[first];
    const mt_primitive primitive = model->runs[run].primitive;
    return primitive == MT_TRIANGLES ? 3 * (corners - 2 * faces)
           : primitive == MT_LINES   ? 2 * (corners - faces)
                                     : corners;
}

int mt_gltf_compare_indices(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static int compare_parts(const piece *a, const piece *b) {
    const int by_object = mt_gltf_compare_indices(&a->object_rank, &b->object_rank);
    return by_object ? by_object : mt_gltf_compare_indices(&a->submesh, &b->submesh);
}

static int compare_pieces(const void *a, const void *b) {
    const int by_part = compare_parts(a, b);
    return by_part ? by_part : ((const piece *)a)->run < ((const piece *)b)->run ? -1 : 1;
}

/* A submesh keeps its faces in order, so each run's indices follow those of the run before. */
static mt_status find_pieces(part_finder *finder) {
    const mt_model *model = finder->model;
    const mt_submesh *submeshes = finder->mesh->submeshes;
    MT_TRY(
        mt_resize_zeroed(finder->submesh_of, (mt_count(model->materials) + 1) * PRIMITIVE_KINDS));
    MT_TRY(mt_resize_zeroed(finder->used, finder->mesh->submesh_count));
    MT_TRY(mt_resize(finder->pieces, mt_count(model->runs)));
    for (uint32_t i = 0; i < finder->mesh->submesh_count; i++) {
        finder->submesh_of[slot_of(submeshes[i].material, submeshes[i].primitive)] = i;
    }
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        const mt_run *run = &model->runs[i];
        const uint32_t submesh = finder->submesh_of[slot_of(run->material, run->primitive)];
        finder->pieces[i] = (piece){run->object + 1, submesh, i,
                                    submeshes[submesh].first_index + finder->used[submesh],
                                    count_indices(model, i)};
        finder->used[submesh] += finder->pieces[i].index_count;
    }
    qsort(finder->pieces, mt_count(finder->pieces), sizeof(piece), compare_pieces);
    return MT_OK;
}

static void note_attributes(const mt_model *model, size_t run, mt_gltf_part *part) {
    const size_t begin = model->face_starts[model->runs[run].first_face];
    const size_t end = model->face_starts[mt_run_end(model, run)];
    part->has[MT_STREAM_NORMAL] |= mt_gltf_is_smooth(&model->runs[run]);
    for (int kind = 0; kind < MT_FIXED_STREAMS; kind++) {
        const uint32_t *indices = model->streams[kind].indices;
        for (size_t i = begin; indices && i < end && !part->has[kind]; i++) {
            part->has[kind] = indices[i] != MT_NONE;
        }
    }
}

/* Vertices that lie close together are quicker to pick out of `numbers` again than to sort. */
static void sort_vertices(const uint32_t *numbers, uint32_t *vertices) {
    enum { MAX_SPREAD = 32 };
    const size_t count = mt_count(vertices);
    uint32_t low = MT_NONE;
    uint32_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MT_MIN(low, vertices[i]);
        high = MT_MAX(high, vertices[i]);
    }
    if (high - low > MAX_SPREAD * count) {
        qsort(vertices, count, sizeof *vertices, mt_gltf_compare_indices);
        return;
    }
    for (size_t found = 0; found < count; low++) {
        vertices[found] = low;
        found += numbers[low] != 0;
    }
}

static mt_status renumber(uint32_t *numbers, mt_gltf_part *part) {
    uint32_t *indices = part->indices;
    const size_t index_count = mt_count(indices);
    MT_TRY(mt_reserve(part->vertices, 1));
    for (size_t i = 0; i < index_count; i++) {
        if (numbers[indices[i]] == 0) {
            numbers[indices[i]] = 1;
            MT_TRY(mt_push(part->vertices, indices[i]));
        }
    }
    sort_vertices(numbers, part->vertices);
    for (uint32_t i = 0; i < mt_count(part->vertices); i++) {
        numbers[part->vertices[i]] = i + 1;
    }
    for (size_t i = 0; i < index_count; i++) {
        indices[i] = numbers[indices[i]] - 1;
    }
    for (size_t i = 0; i < mt_count(part->vertices); i++) {
        numbers[part->vertices[i]] = 0;
    }
    return MT_OK;
}

static mt_status join_pieces(part_finder *finder, mt_gltf_part **parts) {
    const mt_indexed_mesh *mesh = finder->mesh;
    MT_TRY(find_pieces(finder));
    size_t count = 0;
    for (size_t i = 0; i < mt_count(finder->pieces); i++) {
        const piece *next = &finder->pieces[i];
        if (i == 0 || compare_parts(next, next - 1) != 0) {
            MT_TRY(mt_resize_zeroed(*parts, ++count));
        }
        mt_gltf_part *part = &(*parts)[count - 1];
        part->object = next->object_rank - 1;
        part->submesh = &mesh->submeshes[next->submesh];
        note_attributes(finder->model, next->run, part);
        MT_TRY(mt_append(part->indices, mesh->indices + next->first_index, next->index_count));
    }
    MT_TRY(mt_resize_zeroed(finder->numbers, mesh->vertex_count));
    for (size_t i = 0; i < count; i++) {
        MT_TRY(renumber(finder->numbers, &(*parts)[i]));
    }
    return MT_OK;
}

mt_status mt_gltf_find_parts(const mt_model *model, const mt_indexed_mesh *mesh,
                             mt_gltf_part **parts) {
    part_finder finder = {.model = model, .mesh = mesh};
    const mt_status status = join_pieces(&finder, parts);
    mt_release(finder.submesh_of);
    mt_release(finder.used);
    mt_release(finder.pieces);
    mt_release(finder.numbers);
    return status;
}

void mt_gltf_parts_free(mt_gltf_part *parts) {
    for (size_t i = 0; i < mt_count(parts); i++) {
        mt_release(parts[i].vertices);
        mt_release(parts[i].indices);
    }
    mt_release(parts);
}
