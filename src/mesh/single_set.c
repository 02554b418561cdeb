/* One set of texcoords and one of colours, for the uses that have room for no more. */
#include "mesh/single_set.h"

#include "base/math/srgb.h"
#include "material/material.h"

/* A set that the model lacks is read as the first, as renderers do. */
static uint32_t row_for_run(const mt_model *model, mt_uv_set_choice *choose, size_t run) {
    const uint32_t material = model->runs[run].material;
    const uint32_t set =
        material < mt_count(model->materials) ? choose(&model->materials[material]) : 0;
    const uint32_t row = mt_model_find_stream(model, MT_TEXCOORD, set);
    return row != MT_NONE && model->streams[row].indices ? row : MT_STREAM_TEXCOORD;
}

/* `firsts` has, for each row, where its values start in `chosen`, plus one; or 0 until then. */
static mt_status take_runs(const mt_model *model, mt_uv_set_choice *choose, size_t *firsts,
                           mt_vertex_stream *chosen) {
    MT_TRY(mt_resize(chosen->indices, mt_count(model->corner_positions)));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t row = row_for_run(model, choose, run);
        if (firsts[row] == 0) {
            firsts[row] = mt_value_count(chosen) + 1;
            MT_TRY(mt_append_all(chosen->values, model->streams[row].values));
            MT_TRY(mt_value_count(chosen) <= MT_MAX_ELEMENTS ? MT_OK : MT_OUT_OF_MEMORY);
        }
        const uint32_t end = model->face_starts[mt_run_end(model, run)];
        for (uint32_t c = model->face_starts[model->runs[run].first_face]; c < end; c++) {
            const uint32_t index = mt_corner_index(model, row, c);
            chosen->indices[c] = index == MT_NONE ? MT_NONE : (uint32_t)(firsts[row] - 1 + index);
        }
    }
    return MT_OK;
}

mt_status mt_choose_texcoords(const mt_model *model, mt_uv_set_choice *choose,
                              mt_vertex_stream *chosen) {
    *chosen = mt_empty_stream(MT_TEXCOORD, 0);
    const bool has_further_sets = mt_count(model->streams) > MT_FIXED_STREAMS;
    bool uses_them = false;
    for (size_t run = 0; has_further_sets && run < mt_count(model->runs); run++) {
        uses_them |= row_for_run(model, choose, run) != MT_STREAM_TEXCOORD;
    }
    if (!uses_them) {
        return MT_OK;
    }
    size_t *firsts = NULL;
    MT_TRY(mt_resize_zeroed(firsts, mt_count(model->streams)));
    const mt_status status = take_runs(model, choose, firsts, chosen);
    mt_release(firsts);
    return status;
}

mt_status mt_single_set_view_of(const mt_model *model, mt_single_set_view *view) {
    *view = (mt_single_set_view){0};
    MT_TRY(mt_model_view(model, &view->model));
    MT_TRY(mt_choose_texcoords(model, mt_material_main_uv_set, &view->texcoords));
    if (view->texcoords.indices) {
        view->model.streams[MT_STREAM_TEXCOORD] = view->texcoords;
        view->model.texcoord_depths = NULL;
    }
    if (model->linear_colors) {
        MT_TRY(mt_append_all(view->colors, model->streams[MT_STREAM_COLOR].values));
        for (size_t i = 0; i < mt_count(view->colors); i++) {
            view->colors[i] =
                i % 4 == 3 ? view->colors[i] : (float)mt_srgb_from_linear(view->colors[i]);
        }
        view->model.streams[MT_STREAM_COLOR].values = view->colors;
        view->model.linear_colors = false;
    }
    return MT_OK;
}

mt_status mt_single_set_view_color_positions(mt_single_set_view *view, uint64_t *changed) {
    const mt_model *model = &view->model;
    mt_vertex_stream *stream = &model->streams[MT_STREAM_COLOR];
    *changed = 0;
    if (!stream->indices) {
        stream->values = stream->per_position ? stream->values : NULL;
        return MT_OK;
    }
    float *colors = NULL;
    MT_TRY(mt_resize(colors, 4 * mt_count(model->positions)));
    for (size_t i = 0; i < mt_count(colors); i++) {
        colors[i] = 1;
    }
    for (size_t corner = mt_count(stream->indices); corner-- > 0;) {
        const float *own = mt_corner_value(model, MT_STREAM_COLOR, corner);
        if (own) {
            memcpy(colors + 4 * (size_t)model->corner_positions[corner], own, 4 * sizeof *own);
        }
    }
    for (size_t corner = 0; corner < mt_count(stream->indices); corner++) {
        const float *own = mt_corner_value(model, MT_STREAM_COLOR, corner);
        const float *kept = colors + 4 * (size_t)model->corner_positions[corner];
        *changed += own && (own[0] != kept[0] || own[1] != kept[1] || own[2] != kept[2]);
    }
    mt_release(view->colors);
    *stream = mt_empty_stream(MT_COLOR, 0);
    stream->values = view->colors = colors;
    return MT_OK;
}

void mt_single_set_view_free(mt_single_set_view *view) {
    mt_release(view->model.streams);
    mt_stream_clear(&view->texcoords);
    mt_release(view->colors);
}
