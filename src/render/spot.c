/* Interpolating vertex attributes across a shape. The camera has no perspective to correct for. */
#include "render/shot.h"

static float cross(float ax, float ay, float bx, float by) {
    return ax * by - ay * bx;
}

mt_spot mt_spot_at(const mt_shot *shot, const mt_drawn_shape *shape, float x, float y) {
    mt_spot spot = {.shape = shape, .corner_count = mt_corners_drawn(shape)};
    if (spot.corner_count > 1) {
        const vec3s origin = shot->points[shape->vertices[0]];
        const vec3s u = glms_vec3_sub(shot->points[shape->vertices[1]], origin);
        x -= origin.x;
        y -= origin.y;
        if (spot.corner_count == 2) {
            spot.shares[1] = mt_saturate((x * u.x + y * u.y) / (u.x * u.x + u.y * u.y));
        } else {
            const vec3s v = glms_vec3_sub(shot->points[shape->vertices[2]], origin);
            spot.area = cross(u.x, u.y, v.x, v.y);
            spot.shares[1] = mt_saturate(cross(x, y, v.x, v.y) / spot.area);
            spot.shares[2] = mt_saturate(cross(u.x, u.y, x, y) / spot.area);
        }
    }
    spot.shares[0] = 1 - spot.shares[1] - spot.shares[2];
    return spot;
}

vec3s mt_spot_blend(const mt_spot *spot, const float *values, size_t stride) {
    vec3s sum = glms_vec3_zero();
    for (size_t i = 0; i < spot->corner_count; i++) {
        const vec3s value = mt_vec3_load(values + stride * spot->shape->vertices[i]);
        sum = glms_vec3_muladds(value, spot->shares[i], sum);
    }
    return sum;
}

vec2s mt_spot_texcoord(const mt_shot *shot, const mt_spot *spot, const mt_map *map,
                       float *footprint) {
    const float *second_set = map->uses_texcoord1 ? shot->scene->mesh->texcoords1 : NULL;
    const float *texcoords = second_set ? second_set : shot->texcoords;
    vec2s corners[3] = {0}, uv = glms_vec2_zero();
    for (size_t i = 0; i < spot->corner_count; i++) {
        memcpy(corners[i].raw, texcoords + 2 * (size_t)spot->shape->vertices[i], sizeof(vec2));
        uv = glms_vec2_muladds(corners[i], spot->shares[i], uv);
    }
    const float area = glms_vec2_cross(glms_vec2_sub(corners[1], corners[0]),
                                       glms_vec2_sub(corners[2], corners[0]));
    *footprint =
        spot->area == 0 ? 0 : fabsf(area / spot->area) * (MT_SAMPLES_ACROSS * MT_SAMPLES_ACROSS);
    return uv;
}
