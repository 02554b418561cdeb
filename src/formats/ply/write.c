/* The PLY writer: little-endian binary, or ASCII. */
#include "base/io/records.h"
#include "base/text/number_print.h"
#include "base/text/words.h"
#include "formats/formats.h"
#include "mesh/bounds.h"
#include "mesh/color_scale.h"
#include "mesh/losses.h"
#include "mesh/single_set.h"

enum { VALUE_ROOM = MT_NUMBER_TEXT_MAX + 1, MOST_VERTEX_VALUES = 12 };

/* PLY has one index per corner, so a position repeats for each further attribute value. */
typedef struct vertex {
    uint32_t position, texcoord, normal, color;
} vertex;

typedef struct ply_writer {
    const mt_model *model;
    bool ascii;
    unsigned features;
    bool double_positions, byte_colors;
    float color_scale;
    size_t face_count, edge_count;
    uint32_t largest_face;

    /* Both NULL if vertices are just the positions. Else the positions come first, in order. */
    vertex *vertices;
    uint32_t *corner_vertices;
} ply_writer;

typedef struct vertex_key {
    const vertex *vertices;
    vertex wanted;
} vertex_key;

static bool is_wanted(const void *key, uint32_t index) {
    const vertex_key *search = key;
    return memcmp(&search->vertices[index], &search->wanted, sizeof(vertex)) == 0;
}

static mt_status find_vertex(ply_writer *writer, vertex wanted, mt_index_table *repeats,
                             uint32_t *index) {
    const vertex_key key = {writer->vertices, wanted};
    *index = wanted.position;
    if (writer->vertices[*index].position == MT_NONE) {
        writer->vertices[*index] = wanted;
    }
    if (is_wanted(&key, *index)) {
        return MT_OK;
    }
    const uint64_t hash = mt_hash(&wanted, sizeof wanted);
    *index = mt_index_table_find(repeats, hash, is_wanted, &key);
    if (*index != MT_NONE) {
        return MT_OK;
    }
    *index = (uint32_t)mt_count(writer->vertices);
    MT_TRY(mt_push(writer->vertices, wanted));
    return mt_index_table_add(repeats, hash, *index);
}

static mt_status make_vertices(ply_writer *writer) {
    const mt_model *model = writer->model;
    const size_t position_count = mt_count(model->positions);
    MT_TRY(mt_resize(writer->corner_vertices, mt_count(model->corner_positions)));
    MT_TRY(mt_resize(writer->vertices, position_count));
    for (size_t i = 0; i < position_count; i++) {
        writer->vertices[i] = (vertex){.position = MT_NONE};
    }
    mt_index_table repeats = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(model->corner_positions); i++) {
        const vertex wanted = {model->corner_positions[i],
                               mt_corner_index(model, MT_STREAM_TEXCOORD, i),
                               mt_corner_index(model, MT_STREAM_NORMAL, i),
                               mt_corner_index(model, MT_STREAM_COLOR, i)};
        status = find_vertex(writer, wanted, &repeats, &writer->corner_vertices[i]);
    }
    mt_index_table_free(&repeats);
    return status;
}

/* A position without what corners would give it. */
static vertex bare_vertex(const mt_model *model, uint32_t position) {
    return (vertex){position, MT_NONE, MT_NONE,
                    model->streams[MT_STREAM_COLOR].per_position ? position : MT_NONE};
}

static bool is_cloud(const ply_writer *writer) {
    return writer->face_count + writer->edge_count == 0;
}

/* They keep their places, except in a cloud, where they would read back as points. */
static void settle_unused_positions(ply_writer *writer) {
    size_t count = 0;
    for (uint32_t i = 0; i < mt_count(writer->vertices); i++) {
        const vertex listed = writer->vertices[i];
        if (listed.position != MT_NONE) {
            writer->vertices[count++] = listed;
        } else if (!is_cloud(writer)) {
            writer->vertices[count++] = bare_vertex(writer->model, i);
        }
    }
    mt_truncate(writer->vertices, count);
}

/* In text, each value ends with a blank, and end_record turns the last into a newline. */
static char *end_value(char *out) {
    *out = ' ';
    return out + 1;
}

static char *end_record(const ply_writer *writer, char *out) {
    if (writer->ascii) {
        out[-1] = '\n';
    }
    return out;
}

static char *put_float(const ply_writer *writer, char *out, float value) {
    return writer->ascii ? end_value(mt_print_float(out, value))
                         : mempcpy(out, &value, sizeof value);
}

static char *put_coordinate(const ply_writer *writer, char *out, double value) {
    if (writer->ascii && !writer->model->float_positions) {
        return end_value(mt_print_double(out, value));
    }
    return writer->double_positions ? mempcpy(out, &value, sizeof value)
                                    : put_float(writer, out, (float)value);
}

static char *put_integer(const ply_writer *writer, char *out, uint32_t value, size_t size) {
    if (writer->ascii) {
        return end_value(mt_print_unsigned(out, value));
    }
    memcpy(out, &value, sizeof value);
    return out + size;
}

static const float *values_or_zeros(const mt_model *model, uint32_t kind, uint32_t index) {
    static const float zeros[3];
    return index == MT_NONE ? zeros
                            : &model->streams[kind].values[index * model->streams[kind].width];
}

static size_t color_width(const ply_writer *writer) {
    return writer->features & MT_HAS_ALPHA ? 4 : writer->features & MT_HAS_COLORS ? 3 : 0;
}

static char *put_vertex(const ply_writer *writer, char *out, vertex indices) {
    const mt_model *model = writer->model;
    for (int axis = 0; axis < 3; axis++) {
        out = put_coordinate(writer, out, mt_dvec3_axis(model->positions[indices.position], axis));
    }
    for (size_t i = 0; writer->features & MT_HAS_NORMALS && i < 3; i++) {
        out = put_float(writer, out, values_or_zeros(model, MT_STREAM_NORMAL, indices.normal)[i]);
    }
    if (writer->features & MT_HAS_TEXCOORDS) {
        const float *uv = values_or_zeros(model, MT_STREAM_TEXCOORD, indices.texcoord);
        const bool flips = model->uv_top_left && indices.texcoord != MT_NONE;
        out = put_float(writer, out, uv[0]);
        out = put_float(writer, out, flips ? 1 - uv[1] : uv[1]);
    }
    for (size_t i = 0; i < color_width(writer); i++) {
        const float part =
            indices.color == MT_NONE
                ? 1
                : model->streams[MT_STREAM_COLOR].values[(size_t)4 * indices.color + i];
        out = writer->byte_colors
                  ? put_integer(writer, out, (uint32_t)lrintf(part * UINT8_MAX), 1)
                  : put_float(writer, out, i < 3 ? part * writer->color_scale : part);
    }
    return end_record(writer, out);
}

static mt_status format_vertices(const void *user, size_t begin, size_t end, char **bytes) {
    const ply_writer *writer = user;
    char *out;
    MT_TRY(mt_make_room(bytes, (end - begin) * MOST_VERTEX_VALUES * VALUE_ROOM, &out));
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        out = put_vertex(writer, out,
                         writer->vertices ? writer->vertices[i] : bare_vertex(writer->model, i));
    }
    mt_fill_to(*bytes, out);
    return MT_OK;
}

/* A polygon becomes a face record, and a polyline one edge record for each segment. */
static mt_status append_face(const ply_writer *writer, size_t face, mt_primitive primitive,
                             char **bytes) {
    const mt_model *model = writer->model;
    const uint32_t *all = writer->vertices ? writer->corner_vertices : model->corner_positions;
    const uint32_t *indices = &all[model->face_starts[face]];
    const uint32_t count = mt_face_size(model, face);
    char *out;
    MT_TRY(mt_make_room(bytes, (size_t)2 * count * VALUE_ROOM, &out));
    if (primitive == MT_TRIANGLES) {
        out = put_integer(writer, out, count, writer->largest_face > UINT8_MAX ? sizeof count : 1);
        for (size_t i = 0; i < count; i++) {
            out = put_integer(writer, out, indices[i], sizeof *indices);
        }
        out = end_record(writer, out);
    }
    for (size_t i = 1; primitive == MT_LINES && i < count; i++) {
        out = put_integer(writer, out, indices[i - 1], sizeof *indices);
        out = end_record(writer, put_integer(writer, out, indices[i], sizeof *indices));
    }
    mt_fill_to(*bytes, out);
    return MT_OK;
}

static mt_status append_faces(const ply_writer *writer, size_t begin, size_t end,
                              mt_primitive primitive, char **bytes) {
    const mt_model *model = writer->model;
    size_t run = mt_run_of_face(model, begin);
    for (size_t face = begin; face < end; face++) {
        run += face == mt_run_end(model, run);
        if (model->runs[run].primitive == primitive) {
            MT_TRY(append_face(writer, face, primitive, bytes));
        }
    }
    return MT_OK;
}

static mt_status format_polygons(const void *user, size_t begin, size_t end, char **bytes) {
    return append_faces(user, begin, end, MT_TRIANGLES, bytes);
}

static mt_status format_edges(const void *user, size_t begin, size_t end, char **bytes) {
    return append_faces(user, begin, end, MT_LINES, bytes);
}

static void count_faces(ply_writer *writer) {
    const mt_model *model = writer->model;
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const uint32_t end = mt_run_end(model, run);
        for (size_t face = model->runs[run].first_face; face < end; face++) {
            if (model->runs[run].primitive == MT_TRIANGLES) {
                writer->face_count++;
                writer->largest_face = MT_MAX(writer->largest_face, mt_face_size(model, face));
            } else if (model->runs[run].primitive == MT_LINES) {
                writer->edge_count += mt_face_size(model, face) - 1;
            }
        }
    }
}

/* Unused positions are written too, so they count. */
static bool needs_doubles(const mt_model *model) {
    if (model->float_positions) {
        return false;
    }
    const double harmless = 1e-6 * mt_bounds_diagonal(mt_model_bounds(model));
    bool needs = false;
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double value = mt_dvec3_axis(model->positions[i], axis);
            needs |= fabs(mt_narrowed(value) - value) > harmless;
        }
    }
    return needs;
}

/* Allows for bytes that went through six decimals of text. */
static bool are_bytes(const float *colors) {
    for (size_t i = 0; i < mt_count(colors); i++) {
        const float steps = colors[i] * UINT8_MAX;
        if (!(colors[i] >= 0 && colors[i] <= 1) || fabsf(steps - rintf(steps)) > 0.001f) {
            return false;
        }
    }
    return true;
}

/* Many readers find the data by searching for "end_header". */
static bool reads_as_statement(mt_word comment) {
    mt_words words = mt_words_of(comment.text, comment.length);
    return mt_word_is(mt_words_next(&words), "TextureFile") ||
           memmem(comment.text, comment.length, "end_header", strlen("end_header"));
}

static void write_comments(const char *comment, mt_sink *sink) {
    for (mt_words lines = mt_words_of(comment, strlen(comment)); mt_words_seek(&lines);) {
        lines.at++; /* the '#' */
        const mt_word text = mt_words_finish_line(&lines);
        if (!reads_as_statement(text)) {
            mt_sink_print(sink, "comment ");
            mt_sink_write(sink, text.text, text.length);
            mt_sink_print(sink, "\n");
        }
    }
}

static void write_properties(mt_sink *sink, const char *type, const char *const *names,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        mt_sink_print(sink, "property %s %s\n", type, names[i]);
    }
}

static void write_header(const ply_writer *writer, size_t vertex_count, mt_sink *sink) {
    mt_sink_print(sink, "ply\nformat %s 1.0\n", writer->ascii ? "ascii" : "binary_little_endian");
    if (writer->model->comment) {
        write_comments(writer->model->comment, sink);
    }
    mt_sink_print(sink, "element vertex %zu\n", vertex_count);
    write_properties(sink, writer->double_positions ? "double" : "float",
                     (const char *[]){"x", "y", "z"}, 3);
    write_properties(sink, "float", (const char *[]){"nx", "ny", "nz"},
                     writer->features & MT_HAS_NORMALS ? 3 : 0);
    write_properties(sink, "float", (const char *[]){"s", "t"},
                     writer->features & MT_HAS_TEXCOORDS ? 2 : 0);
    write_properties(sink, writer->byte_colors ? "uchar" : "float",
                     (const char *[]){"red", "green", "blue", "alpha"}, color_width(writer));
    if (writer->face_count > 0) {
        mt_sink_print(sink, "element face %zu\nproperty list %s int vertex_indices\n",
                      writer->face_count, writer->largest_face > UINT8_MAX ? "uint" : "uchar");
    }
    if (writer->edge_count > 0) {
        mt_sink_print(sink, "element edge %zu\n", writer->edge_count);
        write_properties(sink, "int", (const char *[]){"vertex1", "vertex2"}, 2);
    }
    mt_sink_print(sink, "end_header\n");
}

static mt_status write_body(const ply_writer *writer, size_t vertex_count, mt_sink *sink,
                            const mt_context *context) {
    const size_t faces = mt_face_count(writer->model);
    MT_TRY(mt_write_records(sink, vertex_count, format_vertices, writer, context));
    MT_TRY(
        mt_write_records(sink, writer->face_count ? faces : 0, format_polygons, writer, context));
    return mt_write_records(sink, writer->edge_count ? faces : 0, format_edges, writer, context);
}

static mt_status write_file(ply_writer *writer, const char *path, const mt_write_options *options,
                            const mt_context *context) {
    const mt_model *model = writer->model;
    if (writer->features & (MT_HAS_NORMALS | MT_HAS_TEXCOORDS) ||
        model->streams[MT_STREAM_COLOR].indices || is_cloud(writer)) {
        MT_TRY(make_vertices(writer));
        settle_unused_positions(writer);
    }
    const size_t count = writer->vertices ? mt_count(writer->vertices) : mt_count(model->positions);
    if (count == 0 || count > INT32_MAX) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(path),
                       "PLY holds from 1 to %d vertices, not %zu", INT32_MAX, count);
    }
    /* Vertices count as points only in a file that has nothing else. */
    const unsigned held = MT_HAS_LINES | MT_HAS_NORMALS | MT_HAS_TEXCOORDS | MT_HAS_COLORS |
                          MT_HAS_ALPHA | (is_cloud(writer) ? MT_HAS_POINTS : 0);
    mt_warn_of_losses(writer->features & ~held, "PLY", path, options, context);
    mt_sink *sink;
    MT_TRY(mt_sink_open(options->transaction, path, context, &sink));
    write_header(writer, count, sink);
    return mt_sink_close(sink, write_body(writer, count, sink, context), context);
}

static mt_status write_model(const mt_model *model, const char *path,
                             const mt_write_options *options, const mt_context *context) {
    /* Floats and bytes are what every reader knows, so they are used wherever they do no harm. */
    ply_writer writer = {.model = model,
                         .ascii = options->ascii,
                         .features = mt_model_features(model),
                         .double_positions = needs_doubles(model),
                         .byte_colors = are_bytes(model->streams[MT_STREAM_COLOR].values),
                         .color_scale =
                             mt_color_scale(model->streams[MT_STREAM_COLOR].values, 0, 3)};
    count_faces(&writer);
    const mt_status status = write_file(&writer, path, options, context);
    mt_release(writer.vertices);
    mt_release(writer.corner_vertices);
    return status;
}

mt_status mt_ply_write(const mt_model *model, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    mt_single_set_view view;
    mt_status status = mt_single_set_view_of(model, &view);
    if (status == MT_OK) {
        status = write_model(&view.model, path, options, context);
    }
    mt_single_set_view_free(&view);
    return status;
}
