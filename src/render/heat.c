#include "render/heat.h"

#include "base/math/trig.h"
#include "render/heat_subject.h"
#include "render/lettering.h"
#include "rig/rig.h"

#include <stdio.h>

enum { LEAST_SIZE_FOR_LEGEND = 128, RING_SIDES = 24 };

static void show_values(mt_heat *heat, const mt_model *model, const mt_heat_map *map) {
    const mt_indexed_mesh *mesh = heat->list->mesh;
    heat->caption = map->caption;
    heat->most = map->most;
    for (size_t vertex = 0; !(map->most > 0) && vertex < mesh->vertex_count; vertex++) {
        const float value = map->values[mesh->source_indices[vertex]];
        heat->most = isfinite(value) ? fmax(heat->most, value) : heat->most;
    }
    const uint32_t hottest = mt_hottest_position(model, map->values);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const uint32_t position = mesh->source_indices[vertex];
        const float value = map->values[position];
        heat->levels[vertex] = value > 0 ? (float)fmin(value / heat->most, 1) : 0;
        heat->marked = position == hottest && value >= heat->most ? vertex : heat->marked;
    }
}

static mt_status show_joint(mt_heat *heat, const mt_model *model, const char *name,
                            const mt_context *context) {
    const uint32_t joint = mt_rig_find_joint(model->rig, name);
    if (joint == MT_NONE) {
        const char *nearest = mt_names_nearest(&model->rig->joint_names, name);
        return mt_fail(context, MT_E_UNKNOWN_NAME, mt_in_file(model->path),
                       "there is no joint '%s'; the nearest name is '%s'", name,
                       nearest ? nearest : "");
    }
    const mt_indexed_mesh *mesh = heat->list->mesh;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const mt_influences row = mt_influences_at(&model->weights, mesh->source_indices[vertex]);
        for (uint32_t i = 0; i < row.count; i++) {
            heat->levels[vertex] += row.joints[i] == joint ? row.weights[i] : 0;
        }
    }
    heat->caption = "weight";
    heat->most = 1;
    return MT_OK;
}

mt_status mt_heat_init(mt_heat *heat, const mt_model *model, const mt_draw_list *list,
                       const mt_render_options *options, const mt_context *context) {
    const bool shows_joint = options->mode == MT_RENDER_WEIGHTS && options->joint;
    if (!shows_joint && options->mode != MT_RENDER_STRETCH) {
        return MT_OK;
    }
    *heat = (mt_heat){.list = list, .marked = MT_NONE};
    MT_TRY(mt_resize_zeroed(heat->levels, list->mesh->vertex_count));
    if (options->heat) {
        show_values(heat, model, options->heat);
        return MT_OK;
    }
    if (!model->rig) {
        return mt_fail(context, MT_E_NO_RIG, mt_in_file(model->path),
                       "the model has no rig to deform it");
    }
    if (shows_joint) {
        return show_joint(heat, model, options->joint, context);
    }
    heat->caption = "stretch";
    heat->least = 0.5;
    heat->most = 2;
    heat->stretches = true;
    return mt_resize(heat->by_position, mt_count(model->positions));
}

mt_status mt_heat_set_rest(mt_heat *heat, const float *positions) {
    return mt_append(heat->rest, positions, 3 * heat->list->mesh->vertex_count);
}

static float length_between(const float *positions, size_t a, size_t b) {
    return glms_vec3_distance(mt_vec3_load(positions + 3 * a), mt_vec3_load(positions + 3 * b));
}

/* Half the length is -1, and twice is 1. Each position shows the edge that has changed most. */
void mt_heat_follow(mt_heat *heat, const float *positions) {
    if (!heat->stretches) {
        return;
    }
    const mt_indexed_mesh *mesh = heat->list->mesh;
    memset(heat->by_position, 0, mt_count(heat->by_position) * sizeof *heat->by_position);
    for (size_t s = 0; s < mt_count(heat->list->shapes); s++) {
        const mt_drawn_shape *shape = &heat->list->shapes[s];
        const size_t count = mt_shape_corner_count(shape);
        for (size_t i = 0; i < count; i++) {
            const uint32_t ends[2] = {shape->vertices[i], shape->vertices[(i + 1) % count]};
            const float rest = length_between(heat->rest, ends[0], ends[1]);
            const float now = length_between(positions, ends[0], ends[1]);
            const float level = rest > 0 ? (now - rest) / glm_min(now, rest) : 0;
            for (size_t end = 0; end < 2; end++) {
                float *most = &heat->by_position[mesh->source_indices[ends[end]]];
                *most = fabsf(level) > fabsf(*most) ? level : *most;
            }
        }
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        heat->levels[vertex] = glm_clamp(heat->by_position[mesh->source_indices[vertex]], -1, 1);
    }
}

static void draw_ring(const mt_canvas *canvas, const mt_pen *pen, vec3s center, float radius) {
    vec3s from = {{center.x + radius, center.y, 0}};
    for (int side = 1; side <= RING_SIDES; side++) {
        const mt_sin_cos turn = mt_sin_cos_degrees(360.0 * side / RING_SIDES);
        const vec3s to = {
            {center.x + radius * (float)turn.cos, center.y + radius * (float)turn.sin, 0}};
        mt_stroke(canvas, pen, from, to);
        from = to;
    }
}

/* One row, in the margin that the camera leaves below the model. */
void mt_heat_draw_legend(const mt_heat *heat, const mt_render_pass *pass, const mt_canvas *canvas) {
    if (!heat->levels || canvas->size < LEAST_SIZE_FOR_LEGEND) {
        return;
    }
    const float size = (float)canvas->size, height = size / 44, width = size / 3;
    const mt_pen ink = {{{0.9F, 0.9F, 0.9F}}, glm_max(height / 15, 0.45F), &heat->list->srgb};
    char text[64];
    snprintf(text, sizeof text, "%.16s  %.3g", heat->caption ? heat->caption : "", heat->least);
    vec2s at = {{height, size - height}};
    at.x = mt_letter(canvas, &ink, at, height, text) + height / 2;
    const float lowest = heat->stretches ? -1 : 0;
    for (int step = 0; (float)step <= width; step++) {
        const float level = lowest + (1 - lowest) * (float)step / width, x = at.x + (float)step;
        mt_stroke(canvas, &(mt_pen){mt_heat_color(level), 1, ink.srgb}, (vec3s){{x, at.y, 0}},
                  (vec3s){{x, at.y - height, 0}});
    }
    at.x += width + height;
    snprintf(text, sizeof text, "%.3g", heat->most);
    mt_letter(canvas, &ink, at, height, text);
    if (heat->marked != MT_NONE) {
        draw_ring(canvas, &ink, glms_vec3_divs(pass->points[heat->marked], MT_SAMPLES_ACROSS),
                  height);
    }
}

void mt_heat_free(mt_heat *heat) {
    mt_release(heat->levels);
    mt_release(heat->rest);
    mt_release(heat->by_position);
}
