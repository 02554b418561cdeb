/* Maya flags each smooth edge. 3ds Max gives each face a mask, and faces that share a bit are
 * smooth where they meet. Neither fits one group for each face, so the normals are made here. */
#include "formats/fbx/geometry/smoothing.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "mesh/triangulate/triangulate.h"

/* The side of a face from `corner` to `next`. */
typedef struct side {
    uint64_t ends; /* its two positions, the lower first */
    uint32_t corner, next;
    uint32_t mask;
} side;

typedef struct smoother {
    mt_model *geometry;
    uint32_t *flags, *edges;
    side *sides;
    mt_dvec3 *sums;
} smoother;

static int compare_sides(const void *first, const void *second) {
    const side *a = first, *b = second;
    return a->ends != b->ends ? MT_ORDER(a->ends, b->ends) : MT_ORDER(a->corner, b->corner);
}

static mt_status list_sides(smoother *s, bool by_edge) {
    const mt_model *geometry = s->geometry;
    MT_TRY(mt_resize(s->sides, mt_count(geometry->corner_positions)));
    const size_t last = mt_count(s->flags) - 1;
    for (size_t face = 0; face < mt_face_count(geometry); face++) {
        for (uint32_t c = geometry->face_starts[face]; c < geometry->face_starts[face + 1]; c++) {
            const uint32_t next = mt_next_corner(geometry, face, c);
            const uint64_t a = geometry->corner_positions[c], b = geometry->corner_positions[next];
            s->sides[c] = (side){MT_MIN(a, b) << 32 | MT_MAX(a, b), c, next,
                                 by_edge ? 0 : s->flags[MT_MIN(face, last)]};
        }
    }
    /* An edge is known by one of the corners at which it starts. */
    for (size_t edge = 0; edge < mt_count(s->edges); edge++) {
        if (s->edges[edge] < mt_count(s->sides)) {
            s->sides[s->edges[edge]].mask = s->flags[MT_MIN(edge, last)];
        }
    }
    mt_sort(s->sides, compare_sides);
    return MT_OK;
}

static void join_smooth_sides(const smoother *s, bool by_edge, uint32_t *sets) {
    const uint32_t *positions = s->geometry->corner_positions;
    for (size_t i = 1; i < mt_count(s->sides); i++) {
        const side *a = &s->sides[i - 1], *b = &s->sides[i];
        if (a->ends == b->ends && (by_edge ? a->mask | b->mask : a->mask & b->mask)) {
            const bool same_way = positions[a->corner] == positions[b->corner];
            mt_sets_join(sets, a->corner, same_way ? b->corner : b->next);
            mt_sets_join(sets, a->next, same_way ? b->next : b->corner);
        }
    }
}

static mt_status make_normals(smoother *s, bool by_edge) {
    const mt_model *geometry = s->geometry;
    mt_vertex_stream *normals = &geometry->streams[MT_STREAM_NORMAL];
    const uint32_t count = (uint32_t)mt_count(geometry->corner_positions);
    MT_TRY(list_sides(s, by_edge));
    MT_TRY(mt_sets_create(&normals->indices, count));
    uint32_t *indices = normals->indices, normal_count = 0;

    join_smooth_sides(s, by_edge, indices);
    /* A corner points at itself or at an earlier one, which has its normal's number by then. */
    for (uint32_t corner = 0; corner < count; corner++) {
        indices[corner] = indices[corner] == corner ? normal_count++ : indices[indices[corner]];
    }
    MT_TRY(mt_resize_zeroed(s->sums, normal_count));
    for (size_t face = 0; face < mt_face_count(geometry); face++) {
        const mt_dvec3 vector = mt_face_area_vector(geometry, face);
        for (uint32_t c = geometry->face_starts[face]; c < geometry->face_starts[face + 1]; c++) {
            s->sums[indices[c]] = mt_dvec3_add(s->sums[indices[c]], vector);
        }
    }
    MT_TRY(mt_resize(normals->values, (size_t)normal_count * 3));
    for (size_t i = 0; i < normal_count; i++) {
        mt_dvec3_to_floats(mt_dvec3_unit(s->sums[i]), normals->values + 3 * i);
    }
    return MT_OK;
}

static mt_status smooth(smoother *s, const fbx_record *mesh, fbx_decoder *decoder) {
    const fbx_record *element = mt_fbx_child(mesh, "LayerElementSmoothing");
    const bool by_edge = !strcmp(mt_fbx_child_string(element, "MappingInformationType"), "ByEdge");
    MT_TRY(mt_fbx_read_indices(decoder, mt_fbx_child(element, "Smoothing"), &s->flags));
    MT_TRY(mt_fbx_read_indices(decoder, by_edge ? mt_fbx_child(mesh, "Edges") : NULL, &s->edges));
    return mt_count(s->flags) > 0 ? make_normals(s, by_edge) : MT_OK;
}

mt_status mt_fbx_apply_smoothing(fbx_mesh *mesh, fbx_worker *worker) {
    if (mesh->geometry->streams[MT_STREAM_NORMAL].indices || mt_face_count(mesh->geometry) == 0) {
        return MT_OK;
    }
    smoother s = {.geometry = mesh->geometry};
    const mt_status status = smooth(&s, mesh->object->record, &worker->decoder);
    mt_release(s.flags);
    mt_release(s.edges);
    mt_release(s.sides);
    mt_release(s.sums);
    return status;
}
