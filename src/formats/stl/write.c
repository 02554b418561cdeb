/* The STL writer: every polygon's triangles, each with its own normal. */
#include "base/io/records.h"
#include "base/text/number_print.h"
#include "formats/formats.h"
#include "formats/stl/stl.h"
#include "mesh/losses.h"
#include "mesh/submeshes.h"
#include "mesh/triangulate/triangulate.h"

enum { ASCII_FACET_ROOM = 128 + 12 * MT_NUMBER_TEXT_MAX };

typedef struct stl_writer {
    const mt_model *model;
    bool ascii;
} stl_writer;

static char *put_vector(char *out, const char *keyword, mt_dvec3 vector, bool as_floats) {
    out = stpcpy(out, keyword);
    for (int axis = 0; axis < 3; axis++) {
        const double value = mt_dvec3_axis(vector, axis);
        *out++ = ' ';
        out = as_floats ? mt_print_float(out, (float)value) : mt_print_double(out, value);
    }
    *out++ = '\n';
    return out;
}

static mt_status append_facet(const stl_writer *writer, const uint32_t corners[3], char **bytes) {
    const mt_model *model = writer->model;
    mt_dvec3 points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = model->positions[model->corner_positions[corners[i]]];
    }
    const mt_dvec3 across =
        mt_dvec3_cross(mt_dvec3_sub(points[1], points[0]), mt_dvec3_sub(points[2], points[0]));
    const mt_dvec3 normal = mt_dvec3_add(mt_dvec3_unit(across), (mt_dvec3){0, 0, 0}); /* no -0 */
    char *out;
    MT_TRY(mt_make_room(bytes, ASCII_FACET_ROOM, &out));
    if (writer->ascii) {
        out = stpcpy(put_vector(out, "  facet normal", normal, true), "    outer loop\n");
        for (int i = 0; i < 3; i++) {
            out = put_vector(out, "      vertex", points[i], model->float_positions);
        }
        out = stpcpy(out, "    endloop\n  endfacet\n");
    } else {
        mt_stl_facet facet = {.spare = 0};
        mt_dvec3_to_floats(normal, facet.normal);
        for (int i = 0; i < 3; i++) {
            mt_dvec3_to_floats(points[i], facet.corners[i]);
        }
        out = mempcpy(out, &facet, MT_STL_FACET_SIZE);
    }
    mt_fill_to(*bytes, out);
    return MT_OK;
}

/* `corners` is scratch memory. */
static mt_status append_polygon(const stl_writer *writer, size_t face,
                                mt_triangulator *triangulator, uint32_t **corners, char **bytes) {
    const size_t count = 3 * ((size_t)mt_face_size(writer->model, face) - 2);
    MT_TRY(mt_reserve(*corners, count));
    MT_TRY(mt_triangulate_face(triangulator, writer->model, face, *corners));
    for (size_t i = 0; i < count; i += 3) {
        MT_TRY(append_facet(writer, *corners + i, bytes));
    }
    return MT_OK;
}

static mt_status format_faces(const void *user, size_t begin, size_t end, char **bytes) {
    const stl_writer *writer = user;
    const mt_model *model = writer->model;
    mt_triangulator triangulator = {0};
    uint32_t *corners = NULL;
    mt_status status = MT_OK;
    size_t run = mt_run_of_face(model, begin);
    for (size_t face = begin; status == MT_OK && face < end; face++) {
        run += face == mt_run_end(model, run);
        if (model->runs[run].primitive == MT_TRIANGLES) {
            status = append_polygon(writer, face, &triangulator, &corners, bytes);
        }
    }
    mt_release(corners);
    mt_triangulator_free(&triangulator);
    return status;
}

/* Fewer than the corners, so it fits. */
static uint32_t count_triangles(const mt_model *model) {
    uint32_t count = 0;
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t first = model->runs[run].first_face;
        const uint32_t end = mt_run_end(model, run);
        if (model->runs[run].primitive == MT_TRIANGLES) {
            count += (uint32_t)(mt_index_count(model, MT_TRIANGLES, first, end) / 3);
        }
    }
    return count;
}

/* The name of the object that has every face, if one does and it fits on a line. Else "". */
static const char *solid_name(const mt_model *model) {
    const uint32_t object = model->runs[0].object;
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        if (object == MT_NONE || model->runs[run].object != object) {
            return "";
        }
    }
    return strpbrk(model->objects.list[object], "\r\n") ? "" : model->objects.list[object];
}

static mt_status check_narrowing(const mt_model *model, const char *path,
                                 const mt_context *context) {
    const double share = mt_narrowing_share(model);
    if (isinf(share)) {
        return mt_fail(context, MT_E_OUT_OF_RANGE, mt_in_file(path),
                       "a position is too large for binary STL's float32");
    }
    if (share > MT_VISIBLE_NARROWING) {
        mt_warn(context, MT_W_PRECISION_LOSS, mt_in_file(path),
                "binary STL's float32 moves positions by up to %.3g%% of the model's size; text "
                "STL would not",
                100 * share);
    }
    return MT_OK;
}

mt_status mt_stl_write(const mt_model *model, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    const uint32_t count = count_triangles(model);
    if (count == 0) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(path),
                       "STL holds only triangles, and the model has none");
    }
    MT_TRY(options->ascii ? MT_OK : check_narrowing(model, path, context));
    const char *name = options->ascii ? solid_name(model) : "";
    const unsigned held = *name ? MT_HAS_OBJECTS : 0;
    mt_warn_of_losses(mt_model_features(model) & ~held, "STL", path, options, context);

    mt_sink *sink;
    MT_TRY(mt_sink_open(options->transaction, path, context, &sink));
    if (options->ascii) {
        mt_sink_print(sink, "solid %s\n", name);
    } else {
        mt_sink_print(sink, "%-*s", MT_STL_TITLE_SIZE, "Binary STL from meshtool");
        mt_sink_write(sink, &count, sizeof count);
    }
    const stl_writer writer = {model, options->ascii};
    const mt_status status =
        mt_write_records(sink, mt_face_count(model), format_faces, &writer, context);
    if (options->ascii) {
        mt_sink_print(sink, "endsolid %s\n", name);
    }
    return mt_sink_close(sink, status, context);
}
