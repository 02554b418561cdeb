/* Indexes a mesh, finds each object's indices within the submeshes, and gives each such part its
 * own vertices. */
#include "formats/gltf/write/parts.h"

#include "base/sort.h"
#include "mesh/submeshes.h"
#include "scene/mesh_use.h"

/* The indices that one run of faces became. */
typedef struct piece {
    uint32_t object_rank; /* faces in no object come first */
    uint32_t submesh;
    size_t run;
} piece;

typedef struct part_finder {
    mt_lone_mesh lone;
    mt_submesh_plan plan;
    piece *pieces;
    uint32_t *numbers; /* per vertex: 1 + its place in the part at hand, else 0 */
} part_finder;

static int compare_parts(const piece *a, const piece *b) {
    const int by_object = MT_ORDER(a->object_rank, b->object_rank);
    return by_object ? by_object : MT_ORDER(a->submesh, b->submesh);
}

static int compare_pieces(const void *a, const void *b) {
    const int by_part = compare_parts(a, b);
    return by_part ? by_part : MT_ORDER(((const piece *)a)->run, ((const piece *)b)->run);
}

/* A viewer shades a mesh with no normals flat, so a smoothing group needs them worked out. */
static bool is_smooth(const mt_run *run) {
    return run->primitive == MT_TRIANGLES && run->smoothing != 0 &&
           run->smoothing != MT_SMOOTHING_UNSET;
}

static mt_status build_indexed_mesh(const mt_model *model, const mt_context *context,
                                    mt_gltf_parts *parts) {
    mt_mesh_options options = {.attributes = mt_model_attributes(model) | MT_BIT(MT_POSITION),
                               .uv_origin = MT_UV_TOP_LEFT,
                               .all_sets = true};
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        options.attributes |= is_smooth(&model->runs[i]) ? MT_BIT(MT_NORMAL) : 0;
    }
    return mt_indexed_mesh_build(model, &options, context, &parts->mesh);
}

static mt_status find_pieces(part_finder *finder) {
    const mt_run *runs = finder->lone.model.runs;
    MT_TRY(mt_plan_submeshes(&finder->lone.model, &finder->plan));
    MT_TRY(mt_resize(finder->pieces, mt_count(runs)));
    for (size_t i = 0; i < mt_count(runs); i++) {
        finder->pieces[i] = (piece){runs[i].object + 1, finder->plan.run_submeshes[i], i};
    }
    mt_sort(finder->pieces, compare_pieces);
    return MT_OK;
}

static void note_attributes(const mt_model *model, size_t run, bool *has) {
    const size_t begin = model->face_starts[model->runs[run].first_face];
    const size_t end = model->face_starts[mt_run_end(model, run)];
    has[MT_STREAM_NORMAL] |= is_smooth(&model->runs[run]);
    for (size_t row = 0; row < mt_count(has); row++) {
        const mt_vertex_stream *stream = &model->streams[row];
        has[row] |= stream->per_position && stream->values;
        for (size_t i = begin; stream->indices && i < end && !has[row]; i++) {
            has[row] = stream->indices[i] != MT_NONE;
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
        mt_sort(vertices, mt_compare_indices);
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
    MT_TRY(mt_resize(part->vertices, MT_MIN(index_count, mt_count(numbers) + 1)));
    size_t count = 0;
    for (size_t i = 0; i < index_count; i++) {
        part->vertices[count] = indices[i];
        count += numbers[indices[i]] == 0;
        numbers[indices[i]] = 1;
    }
    mt_truncate(part->vertices, count);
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

static mt_status join_pieces(part_finder *finder, mt_gltf_parts *parts) {
    const mt_model *model = &finder->lone.model;
    MT_TRY(find_pieces(finder));
    for (size_t i = 0; i < mt_count(finder->pieces); i++) {
        const piece *next = &finder->pieces[i];
        const mt_run *run = &parts->geometry->runs[next->run];
        if (i == 0 || compare_parts(next, next - 1) != 0) {
            MT_TRY(mt_push(parts->list, (mt_gltf_part){.object = run->object,
                                                       .material = run->material,
                                                       .primitive = run->primitive}));
            MT_TRY(mt_resize_zeroed(mt_last(parts->list).has, mt_count(model->streams)));
        }
        mt_gltf_part *part = &mt_last(parts->list);
        note_attributes(model, next->run, part->has);
        MT_TRY(mt_append(
            part->indices, parts->mesh->indices + finder->plan.run_starts[next->run],
            mt_index_count(model, run->primitive, run->first_face, mt_run_end(model, next->run))));
    }
    const size_t vertex_count = parts->mesh->vertex_count;
    if (mt_count(parts->list) == 1) { /* an indexed mesh has no unused vertex */
        MT_TRY(mt_resize(parts->list->vertices, vertex_count));
        for (uint32_t i = 0; i < vertex_count; i++) {
            parts->list->vertices[i] = i;
        }
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(finder->numbers, vertex_count));
    for (size_t i = 0; i < mt_count(parts->list); i++) {
        MT_TRY(renumber(finder->numbers, &parts->list[i]));
    }
    return MT_OK;
}

mt_status mt_gltf_find_parts(const mt_scene *scene, size_t mesh, const mt_context *context,
                             mt_gltf_parts *parts) {
    *parts = (mt_gltf_parts){.geometry = scene->meshes[mesh].geometry};
    part_finder finder = {0};
    mt_status status = mt_lone_mesh_make(scene, mesh, &finder.lone);
    if (status == MT_OK) {
        status = build_indexed_mesh(&finder.lone.model, context, parts);
    }
    if (status == MT_OK) {
        status = join_pieces(&finder, parts);
    }
    mt_lone_mesh_free(&finder.lone);
    mt_submesh_plan_free(&finder.plan);
    mt_release(finder.pieces);
    mt_release(finder.numbers);
    return status;
}

void mt_gltf_parts_free(mt_gltf_parts *parts) {
    for (size_t i = 0; i < mt_count(parts->list); i++) {
        mt_release(parts->list[i].has);
        mt_release(parts->list[i].vertices);
        mt_release(parts->list[i].indices);
    }
    mt_release(parts->list);
    mt_indexed_mesh_free(parts->mesh);
}
