#include "export/source_order.h"

#include "export/edits.h"
#include "mesh/model.h"

static mt_status find_first_corners(const mt_model *model, uint32_t **first_corners) {
    MT_TRY(mt_resize_to_none(first_corners, mt_count(model->positions)));
    for (size_t corner = mt_count(model->corner_positions); corner-- > 0;) {
        (*first_corners)[model->corner_positions[corner]] = (uint32_t)corner;
    }
    return MT_OK;
}

/* Returns how many corners got another value. */
static uint64_t close_seams(const mt_model *model, const uint32_t *first_corners,
                            mt_vertex_stream *stream) {
    uint64_t changed = 0;
    for (size_t corner = 0; corner < mt_count(stream->indices); corner++) {
        const uint32_t own = stream->indices[corner];
        const uint32_t first = stream->indices[first_corners[model->corner_positions[corner]]];
        changed += own != first && (own == MT_NONE || first == MT_NONE ||
                                    memcmp(stream->values + (size_t)own * stream->width,
                                           stream->values + (size_t)first * stream->width,
                                           stream->width * sizeof(float)) != 0);
        stream->indices[corner] = first;
    }
    return changed;
}

static mt_status add_point(mt_model *model, uint32_t position) {
    for (size_t i = 0; i < mt_count(model->streams); i++) {
        if (model->streams[i].indices) {
            MT_TRY(mt_push(model->streams[i].indices, MT_NONE));
        }
    }
    return mt_model_add_face(model, &position, 1);
}

static mt_status add_unused_as_points(mt_model *model, const uint32_t *first_corners,
                                      uint64_t *count) {
    mt_run points = MT_PLAIN_RUN;
    points.primitive = MT_POINTS;
    for (uint32_t position = 0; position < mt_count(model->positions); position++) {
        if (first_corners[position] != MT_NONE) {
            continue;
        }
        if (!mt_dvec3_is_finite(model->positions[position])) {
            model->positions[position] = (mt_dvec3){0};
        }
        if ((*count)++ == 0) {
            MT_TRY(mt_model_begin_run(model, points));
        }
        MT_TRY(add_point(model, position));
    }
    return MT_OK;
}

mt_status mt_use_source_order(mt_model *model, bool keeps_attributes, bool needs_normals,
                              const mt_context *context) {
    /* Normals that were made later could split a vertex again. */
    MT_TRY(needs_normals ? mt_ensure_normals(model, context) : MT_OK);
    uint32_t *first_corners = NULL;
    MT_TRY(find_first_corners(model, &first_corners));
    uint64_t changed = 0;
    for (size_t i = 0; i < mt_count(model->streams); i++) {
        if (keeps_attributes) {
            changed += close_seams(model, first_corners, &model->streams[i]);
        } else {
            mt_stream_clear(&model->streams[i]);
        }
    }
    uint64_t unused = 0;
    const mt_status status = add_unused_as_points(model, first_corners, &unused);
    mt_release(first_corners);
    if (changed > 0) {
        mt_warn_times(context, MT_W_LOST_IN_OUTPUT, MT_NOWHERE, changed,
                      "one vertex for each position cannot hold a seam or a hard edge, so a corner "
                      "takes another's attributes");
    }
    if (unused > 0 && keeps_attributes) {
        mt_note_times(context, MT_W_UNUSED_VERTEX, MT_NOWHERE, unused,
                      "a position that no face uses keeps its place, as a point");
    }
    return status;
}
