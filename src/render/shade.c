/* Colouring pixels: each shape that a pixel's samples found is shaded once, at their middle. */
#include "render/pass.h"

enum { ACROSS = MT_SAMPLES_ACROSS, PER_PIXEL = ACROSS * ACROSS, STRIPE_WIDTH = 4 * ACROSS };

static const uint8_t background[4] = {43, 48, 59, 255};
static const vec3s back_face_stripes[2] = {{{0.9F, 0.03F, 0.45F}}, {{0.45F, 0.01F, 0.22F}}};
static const vec3s unweighted = {{0.3F, 0.3F, 0.3F}};

/* The lights travel with the camera: x is right, y up and z towards it. */
static const vec3s key_light = {{-0.168F, 0.576F, 0.8F}};
static const vec3s key_highlight = {{-0.0885F, 0.3036F, 0.9487F}}; /* halfway to the camera */
static const vec3s fill_light = {{0.96F, 0, -0.28F}};

static float facing(vec3s normal, vec3s light) {
    return mt_saturate(glms_vec3_dot(normal, light));
}

/* A matt surface that faces the camera gets exactly 1, and so shows its own colour. */
static float light_on(vec3s normal) {
    const float key = facing(normal, key_light), fill = facing(normal, fill_light);
    const float sky = 0.2F + 0.1F * normal.y;
    return sky + key * (0.6F + 0.5F * key) + 0.25F * fill * fill;
}

/* Blinn's highlight, whose power is approximated by repeated squaring. */
static float highlight_on(vec3s normal, float shininess) {
    float strength = mt_saturate(1 - shininess * (1 - facing(normal, key_highlight)) / 8);
    strength *= strength;
    strength *= strength;
    return strength * strength * mt_saturate(shininess / 100);
}

static vec3s to_camera(const mt_camera *camera, vec3s direction) {
    vec3s turned;
    for (size_t axis = 0; axis < 3; axis++) {
        turned.raw[axis] =
            (float)mt_dvec3_dot(mt_dvec3_of_floats(direction.raw), camera->axes[axis]);
    }
    return turned;
}

static vec3s from_camera(const mt_camera *camera, vec3s direction) {
    mt_dvec3 sum = {0, 0, 0};
    for (size_t axis = 0; axis < 3; axis++) {
        sum = mt_dvec3_add(sum, mt_dvec3_scale(camera->axes[axis], direction.raw[axis]));
    }
    mt_dvec3_to_floats(sum, direction.raw);
    return direction;
}

/* In the camera's space. Without vertex normals a triangle is flat, and lines and points face the
 * camera. */
static vec3s normal_at(const mt_render_pass *pass, const mt_barycentric *point) {
    vec3s normal = glms_vec3_zero();
    if (pass->normals) {
        normal = to_camera(&pass->camera, mt_interpolate(point, pass->normals, 3));
    } else if (point->corner_count == 3) {
        const uint32_t *vertices = point->shape->vertices;
        const vec3s origin = pass->points[vertices[0]];
        normal = glms_vec3_cross(glms_vec3_sub(pass->points[vertices[1]], origin),
                                 glms_vec3_sub(pass->points[vertices[2]], origin));
        normal = (vec3s){{normal.x, -normal.y, -normal.z}};
    }
    const float length = glms_vec3_norm(normal);
    return length > 0 && isfinite(length) ? glms_vec3_scale(normal, 1 / length)
                                          : (vec3s){{0, 0, 1}};
}

static vec3s weights_color(const mt_indexed_mesh *mesh, const mt_barycentric *point) {
    vec3s color = unweighted;
    for (size_t corner = 0; corner < point->corner_count; corner++) {
        const size_t first = 4 * (size_t)point->shape->vertices[corner];
        for (size_t i = first; i < first + 4 && mesh->weights[i] > 0; i++) {
            const vec3s change = glms_vec3_sub(mt_distinct_color(mesh->joints[i]), unweighted);
            color = glms_vec3_muladds(change, point->weights[corner] * mesh->weights[i], color);
        }
    }
    return color;
}

static vec3s textured(const mt_render_pass *pass, const mt_barycentric *point,
                      const mt_texture_map *map, vec3s color) {
    if (!map->mipmap.levels) {
        return color;
    }
    float footprint;
    const vec2s uv = mt_interpolate_texcoord(pass, point, map, &footprint);
    return glms_vec3_mul(color, glms_vec3(mt_texture_map_sample(map, uv, footprint)));
}

static vec3s unlit_color(const mt_render_pass *pass, const mt_barycentric *point,
                         const mt_surface *surface) {
    const mt_draw_list *list = pass->list;
    if (pass->heat) {
        float level = 0;
        for (size_t corner = 0; corner < point->corner_count; corner++) {
            level += point->weights[corner] * pass->heat[point->shape->vertices[corner]];
        }
        return mt_heat_color(level);
    }
    if (list->mode == MT_RENDER_WEIGHTS) {
        return weights_color(list->mesh, point);
    }
    vec3s color = surface->color;
    if (list->mesh->colors) {
        const vec3s own = mt_interpolate(point, list->mesh->colors, 4);
        color = glms_vec3_mul(color, list->linear_colors ? own : mt_srgb_decode(&list->srgb, own));
    }
    return textured(pass, point, &surface->color_map, color);
}

/* Lines and points have no normal to light, so they dim with distance instead. */
static float depth_cue(const mt_render_pass *pass, const mt_barycentric *point) {
    const float depth = mt_interpolate(point, pass->points->raw, 3).z;
    return 1 - 0.8F * mt_saturate(depth / glm_max(pass->depth, (float)pass->side / 4));
}

static vec3s color_at(const mt_render_pass *pass, const mt_drawn_shape *shape, float x, float y) {
    const mt_draw_list *list = pass->list;
    const mt_surface *surface = &list->surfaces[shape->surface];
    const mt_barycentric point = mt_barycentric_at(pass, shape, x, y);
    vec3s normal = normal_at(pass, &point);
    if (point.area > 0) {
        normal = glms_vec3_negate(normal);
        if (!surface->two_sided && !pass->heat) {
            const vec3s stripe = back_face_stripes[(size_t)(x + y) / STRIPE_WIDTH % 2];
            return glms_vec3_scale(stripe, light_on(normal));
        }
    }
    if (list->mode == MT_RENDER_NORMALS) {
        const vec3s halved = glms_vec3_scale(from_camera(&pass->camera, normal), 0.5F);
        return mt_srgb_decode(&list->srgb, glms_vec3_adds(halved, 0.5F));
    }
    const vec3s color = unlit_color(pass, &point, surface);
    if (surface->unlit) {
        return color;
    }
    const vec3s emission = textured(pass, &point, &surface->emission_map, surface->emission);
    if (point.corner_count < 3) {
        return glms_vec3_muladds(color, depth_cue(pass, &point), emission);
    }
    const vec3s lit = glms_vec3_muladds(color, light_on(normal), emission);
    return glms_vec3_muladds(surface->specular, highlight_on(normal, surface->shininess), lit);
}

/* The samples of one pixel that found the same shape. */
typedef struct fragment {
    uint32_t shape;
    int count, sum_x, sum_y;
} fragment;

static bool is_uniform(const mt_sample *corner, size_t side) {
    uint32_t differences = 0;
    for (size_t y = 0; y < ACROSS; y++) {
        for (size_t x = 0; x < ACROSS; x++) {
            differences |= corner[y * side + x].shape ^ corner->shape;
        }
    }
    return differences == 0;
}

static size_t gather(const mt_sample *corner, size_t side, fragment fragments[PER_PIXEL]) {
    if (is_uniform(corner, side)) {
        const int sum = PER_PIXEL * (ACROSS - 1) / 2;
        fragments[0] = (fragment){corner->shape, PER_PIXEL, sum, sum};
        return 1;
    }
    size_t count = 0;
    for (int y = 0; y < ACROSS; y++) {
        for (int x = 0; x < ACROSS; x++) {
            const uint32_t shape = corner[(size_t)y * side + (size_t)x].shape;
            size_t i = count;
            while (i > 0 && fragments[i - 1].shape != shape) {
                i--;
            }
            if (i == 0) {
                fragments[count] = (fragment){.shape = shape};
                i = ++count;
            }
            fragments[i - 1].count++;
            fragments[i - 1].sum_x += x;
            fragments[i - 1].sum_y += y;
        }
    }
    return count;
}

static void shade_pixel(const mt_render_pass *pass, const mt_band *band, int x, int y,
                        uint8_t *pixel) {
    const mt_srgb *srgb = &pass->list->srgb;
    fragment fragments[PER_PIXEL];
    const size_t count =
        gather(band->samples + (size_t)(y - band->top) * pass->side + x, pass->side, fragments);
    if (count == 1 && fragments[0].shape == MT_NONE) {
        return;
    }
    vec3s sum = glms_vec3_zero();
    for (const fragment *part = fragments; part < fragments + count; part++) {
        const float samples = (float)part->count;
        vec3s color = {{srgb->linear[pixel[0]], srgb->linear[pixel[1]], srgb->linear[pixel[2]]}};
        if (part->shape != MT_NONE) {
            color = color_at(pass, &pass->list->shapes[part->shape],
                             (float)x + 0.5F + (float)part->sum_x / samples,
                             (float)y + 0.5F + (float)part->sum_y / samples);
        }
        for (size_t i = 0; i < 3; i++) {
            sum.raw[i] += mt_saturate(color.raw[i]) * samples;
        }
    }
    for (size_t i = 0; i < 3; i++) {
        pixel[i] = mt_srgb_encode(srgb, sum.raw[i] / PER_PIXEL);
    }
}

void mt_pass_shade(const mt_render_pass *pass, const mt_band *band, uint8_t *pixels,
                   size_t stride) {
    for (int y = band->top; y < band->bottom; y += ACROSS, pixels += stride) {
        for (int x = 0; x < (int)pass->side; x += ACROSS) {
            shade_pixel(pass, band, x, y, pixels + 4 * (size_t)(x / ACROSS));
        }
    }
}

void mt_fill_background(const mt_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        memcpy(image->pixels + 4 * i, background, sizeof background);
    }
}
