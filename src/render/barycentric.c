/* Interpolating vertex attributes across a shape. The camera has no perspective to correct for. */
#include "render/pass.h"

static float cross(float ax, float ay, float bx, float by) {
    return ax * by - ay * bx;
}

mt_barycentric mt_barycentric_at(const mt_render_pass *pass, const mt_drawn_shape *shape, float x,
                                 float y) {
    mt_barycentric point = {.shape = shape, .corner_count = mt_shape_corner_count(shape)};
    if (point.corner_count > 1) {
        const vec3s origin = pass->points[shape->vertices[0]];
        const vec3s u = glms_vec3_sub(pass->points[shape->vertices[1]], origin);
        x -= origin.x;
        y -= origin.y;
        if (point.corner_count == 2) {
            point.weights[1] = mt_saturate((x * u.x + y * u.y) / (u.x * u.x + u.y * u.y));
        } else {
            const vec3s v = glms_vec3_sub(pass->points[shape->vertices[2]], origin);
            point.area = cross(u.x, u.y, v.x, v.y);
            point.weights[1] = mt_saturate(cross(x, y, v.x, v.y) / point.area);
            point.weights[2] = mt_saturate(cross(u.x, u.y, x, y) / point.area);
        }
    }
    point.weights[0] = 1 - point.weights[1] - point.weights[2];
    return point;
}

vec3s mt_interpolate(const mt_barycentric *point, const float *values, size_t stride) {
    vec3s sum = glms_vec3_zero();
    for (size_t i = 0; i < point->corner_count; i++) {
        const vec3s value = mt_vec3_load(values + stride * point->shape->vertices[i]);
        sum = glms_vec3_muladds(value, point->weights[i], sum);
    }
    return sum;
}

/* The first set stands in for one that the mesh lacks. */
static const float *texcoords_of(const mt_render_pass *pass, uint32_t set) {
    const mt_indexed_mesh *mesh = pass->list->mesh;
    for (size_t i = 0; set > 1 && i < mesh->array_count; i++) {
        if (mesh->arrays[i].meaning == MT_TEXCOORD && mesh->arrays[i].set == set) {
            return mesh->arrays[i].values;
        }
    }
    return set == 1 && mesh->texcoords1 ? mesh->texcoords1 : pass->texcoords;
}

vec2s mt_interpolate_texcoord(const mt_render_pass *pass, const mt_barycentric *point,
                              const mt_texture_map *map, float *footprint) {
    const float *texcoords = texcoords_of(pass, map->uv_set);
    vec2s corners[3] = {0}, uv = glms_vec2_zero();
    for (size_t i = 0; i < point->corner_count; i++) {
        memcpy(corners[i].raw, texcoords + 2 * (size_t)point->shape->vertices[i], sizeof(vec2));
        uv = glms_vec2_muladds(corners[i], point->weights[i], uv);
    }
    const float area = glms_vec2_cross(glms_vec2_sub(corners[1], corners[0]),
                                       glms_vec2_sub(corners[2], corners[0]));
    *footprint =
        point->area == 0 ? 0 : fabsf(area / point->area) * (MT_SAMPLES_ACROSS * MT_SAMPLES_ACROSS);
    return uv;
}
