/* What a corner adds to a smooth normal. Each face counts by its angle at the vertex (Thürmer and
 * Wüthrich, "Computing vertex normals from polygonal facets", 1998), so how a surface is cut into
 * faces hardly shows. */
#ifndef MT_MESH_NORMALS_ANGLE_WEIGHTS_H
#define MT_MESH_NORMALS_ANGLE_WEIGHTS_H

#include "base/cpu.h"
#include "base/math/trig.h"
#include "mesh/triangulate/triangulate.h"

/* Unit, or zero for a line, a point or a face without area. */
static inline void mt_face_normal(const mt_model *model, size_t run, size_t face, float *normal) {
    const bool polygon = model->runs[run].primitive == MT_TRIANGLES;
    mt_dvec3_to_floats(
        polygon ? mt_dvec3_unit(mt_face_area_vector(model, face)) : (mt_dvec3){0, 0, 0}, normal);
}

static inline mt_dvec3 mt_corner_offset(const mt_model *model, uint32_t from, uint32_t to) {
    return mt_dvec3_sub(model->positions[model->corner_positions[to]],
                        model->positions[model->corner_positions[from]]);
}

/* The face's normal times the angle inside it, which passes 180 degrees at a concave corner. Of a
 * repeated corner, the first has the whole angle. */
MT_ALWAYS_INLINE mt_dvec3 mt_corner_share(const mt_model *model, size_t face, uint32_t corner,
                                          mt_dvec3 normal) {
    const mt_dvec3 back = mt_corner_offset(model, corner, mt_previous_corner(model, face, corner));
    if (mt_dvec3_is_zero(back)) {
        return (mt_dvec3){0, 0, 0};
    }
    mt_dvec3 onward;
    uint32_t next = corner;
    do {
        next = mt_next_corner(model, face, next);
        onward = mt_corner_offset(model, corner, next);
    } while (mt_dvec3_is_zero(onward));
    const mt_dvec3 cross = mt_dvec3_cross(onward, back);
    const double angle = mt_atan2(mt_dvec3_length(cross), mt_dvec3_dot(onward, back));
    return mt_dvec3_scale(normal, mt_dvec3_dot(cross, normal) < 0 ? 2 * MT_PI - angle : angle);
}

/* Faces that are back to back cancel out, and leave zero. */
static inline void mt_normal_of_shares(mt_dvec3 sum, float *normal) {
    const bool cancelled = !(mt_dvec3_length(sum) > 1e-6);
    mt_dvec3_to_floats(cancelled ? (mt_dvec3){0, 0, 0} : mt_dvec3_unit(sum), normal);
}

#endif
