/* Finding and adding the rows of a model's table of streams. */
#include "base/text/text.h"
#include "mesh/model.h"

uint32_t mt_model_find_stream(const mt_model *model, mt_attribute meaning, uint32_t set) {
    for (uint32_t row = 0; row < mt_count(model->streams); row++) {
        if (model->streams[row].meaning == meaning && model->streams[row].set == set) {
            return row;
        }
    }
    return MT_NONE;
}

mt_status mt_model_add_stream(mt_model *model, mt_attribute meaning, uint32_t set, uint32_t *row) {
    *row = mt_model_find_stream(model, meaning, set);
    if (*row != MT_NONE) {
        return MT_OK;
    }
    *row = (uint32_t)mt_count(model->streams);
    return mt_push(model->streams, mt_empty_stream(meaning, set));
}

/* The set of the row with this name and width and no meaning, or else the next free one. */
static uint32_t set_of_name(const mt_model *model, const mt_vertex_stream *like) {
    uint32_t free_set = 0;
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        const mt_vertex_stream *own = &model->streams[row];
        if (own->meaning != MT_NO_ATTRIBUTE) {
            continue;
        }
        if (own->name && like->name && strcmp(own->name, like->name) == 0 &&
            own->width == like->width) {
            return own->set;
        }
        free_set = MT_MAX(free_set, own->set + 1);
    }
    return free_set;
}

mt_status mt_model_add_stream_like(mt_model *model, const mt_vertex_stream *like, uint32_t *row) {
    const uint32_t set = like->meaning == MT_NO_ATTRIBUTE ? set_of_name(model, like) : like->set;
    MT_TRY(mt_model_add_stream(model, like->meaning, set, row));
    mt_vertex_stream *own = &model->streams[*row];
    own->width = like->width;
    if (!mt_stream_is_filled(own)) {
        own->per_position = like->per_position;
    }
    return own->name ? MT_OK : mt_text_copy(like->name, &own->name);
}

mt_status mt_stream_index_by_corner(const mt_model *model, mt_vertex_stream *stream) {
    if (stream->per_position && stream->values) {
        MT_TRY(mt_append_all(stream->indices, model->corner_positions));
    }
    stream->per_position = false;
    return MT_OK;
}

mt_status mt_stream_pad_values(mt_vertex_stream *stream, size_t count) {
    const size_t old_count = mt_count(stream->values);
    MT_TRY(count > 0 ? mt_resize(stream->values, count * stream->width) : MT_OK);
    for (size_t i = old_count; i < count * stream->width; i++) {
        stream->values[i] = mt_stream_blank(stream);
    }
    return MT_OK;
}

mt_status mt_stream_pad_indices(mt_vertex_stream *stream, size_t count) {
    const size_t old_count = mt_count(stream->indices);
    if (count > old_count) {
        MT_TRY(mt_resize(stream->indices, count));
        memset(stream->indices + old_count, 0xFF, (count - old_count) * sizeof(uint32_t));
    }
    return MT_OK;
}

void mt_stream_clear(mt_vertex_stream *stream) {
    mt_release(stream->values);
    mt_release(stream->indices);
}

mt_status mt_model_view(const mt_model *model, mt_model *view) {
    *view = *model;
    view->streams = NULL;
    return mt_append_all(view->streams, model->streams);
}
