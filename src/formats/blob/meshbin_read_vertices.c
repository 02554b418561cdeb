/* Decoding a .meshbin's vertex buffers into a model's attributes, and its poses into frames. */
#include "formats/blob/meshbin_read.h"

#include "base/text/text.h"
#include "buffers/layout/layout.h"
#include "buffers/pack/codec.h"
#include "mesh/model.h"

#include <inttypes.h>

/* One attribute of the file. `record` is NULL if it has none. */
typedef struct source {
    const meshbin_attribute *record;
    const meshbin_buffer *buffer;
    mt_codec codec;
} source;

typedef struct decoder {
    mt_meshbin_reader *reader;
    mt_model *model;
    size_t first, count; /* vertices */
    size_t joint_count;
    source sources[MT_ATTRIBUTE_LIMIT];
} decoder;

/* Of two copies of one attribute, the one with more of its components, else the more exact. */
static bool is_better(const source *one, const source *other) {
    const mt_vertex_format natural = mt_natural_format((mt_attribute)one->record->semantic);
    const uint32_t wanted = mt_vertex_format_describe(natural)->components;
    const uint32_t mine = MT_MIN(wanted, one->codec.row->info.components);
    const uint32_t theirs = MT_MIN(wanted, other->codec.row->info.components);
    return mine != theirs ? mine > theirs : one->record->max_error < other->record->max_error;
}

static void find_sources(decoder *in, uint32_t wanted) {
    const meshbin_file *file = &in->reader->file;
    uint64_t unknown = 0;
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_ATTRIBUTES); i++) {
        const meshbin_attribute *record = meshbin_attribute_at(file, i);
        if (!mt_attribute_row_of((mt_attribute)record->semantic) ||
            meshbin_format_size(record->format) == 0) {
            unknown++;
            continue;
        }
        const source found = {record, meshbin_buffer_at(file, record->buffer),
                              mt_codec_of((mt_vertex_format)record->format)};
        source *best = &in->sources[record->semantic];
        if (wanted & MT_BIT(record->semantic) && (!best->record || is_better(&found, best))) {
            *best = found;
        }
    }
    if (unknown > 0) {
        mt_warn_times(in->reader->context, MT_W_IGNORED_DATA, mt_in_file(in->reader->model->path),
                      unknown, "an attribute of a kind or format that this version does not know");
    }
}

static const uint8_t *bytes_of(const decoder *in, const source *from, uint64_t pose,
                               size_t vertex) {
    const uint8_t *vertices = meshbin_vertices(&in->reader->file, from->record->buffer, pose);
    return vertices + (in->first + vertex) * from->buffer->stride + from->record->offset;
}

/* Components that the format lacks are 0, but a tangent's or colour's w is 1. */
static void decode(const decoder *in, mt_attribute semantic, uint64_t pose, size_t vertex,
                   double values[4]) {
    const source *from = &in->sources[semantic];
    values[0] = values[1] = values[2] = 0;
    values[3] = semantic == MT_TANGENT || mt_meaning_of(semantic) == MT_COLOR ? 1 : 0;
    mt_decode(&from->codec, bytes_of(in, from, pose, vertex), values);
    if (from->record->flags & MESHBIN_BIAS) {
        for (uint32_t i = 0; i < from->codec.row->info.components; i++) {
            values[i] = 2 * values[i] - 1;
        }
    }
}

static mt_dvec3 decode_vector(const decoder *in, mt_attribute semantic, uint64_t pose,
                              size_t vertex) {
    double values[4];
    decode(in, semantic, pose, vertex, values);
    return (mt_dvec3){values[0], values[1], values[2]};
}

static mt_status bad_value(const decoder *in, mt_error_code code, mt_attribute semantic,
                           uint64_t pose, size_t vertex) {
    const void *bytes = bytes_of(in, &in->sources[semantic], pose, vertex);
    return mt_fail(in->reader->context, code, mt_meshbin_place(in->reader, bytes),
                   "vertex %zu has an impossible value for %s", vertex,
                   mt_attribute_name(semantic));
}

static mt_status decode_positions(const decoder *in, uint64_t pose, mt_dvec3 **positions) {
    MT_TRY(mt_resize(*positions, in->count));
    for (size_t vertex = 0; vertex < in->count; vertex++) {
        (*positions)[vertex] = mt_dvec3_narrowed(decode_vector(in, MT_POSITION, pose, vertex));
        if (!mt_dvec3_is_finite((*positions)[vertex])) {
            return bad_value(in, MT_E_BAD_POSITION, MT_POSITION, pose, vertex);
        }
    }
    return MT_OK;
}

/* A tangent without a w has its handedness from the bitangent, if the file has one. */
static double handedness(const decoder *in, uint64_t pose, size_t vertex, double w) {
    if (in->sources[MT_TANGENT].codec.row->info.components < 4 && in->sources[MT_NORMAL].record &&
        in->sources[MT_BITANGENT].record) {
        const mt_dvec3 right_handed = mt_dvec3_cross(decode_vector(in, MT_NORMAL, pose, vertex),
                                                     decode_vector(in, MT_TANGENT, pose, vertex));
        w = mt_dvec3_dot(right_handed, decode_vector(in, MT_BITANGENT, pose, vertex));
    }
    return w < 0 ? -1 : 1;
}

/* Values that are not finite become 0. */
static mt_status decode_floats(const decoder *in, mt_attribute semantic, uint64_t pose,
                               float **floats) {
    const size_t width = mt_vertex_format_describe(mt_natural_format(semantic))->components;
    uint64_t not_finite = 0;
    MT_TRY(mt_resize(*floats, in->count * width));
    for (size_t vertex = 0; vertex < in->count; vertex++) {
        double values[4];
        decode(in, semantic, pose, vertex, values);
        if (semantic == MT_TANGENT) {
            values[3] = handedness(in, pose, vertex, values[3]);
        }
        for (size_t i = 0; i < width; i++) {
            const float value = (float)values[i];
            not_finite += isfinite(value) ? 0 : 1;
            (*floats)[vertex * width + i] = isfinite(value) ? value : 0;
        }
    }
    if (not_finite > 0) {
        mt_warn_times(in->reader->context, MT_W_NON_FINITE_ATTRIBUTE,
                      mt_meshbin_place(in->reader, in->sources[semantic].record), not_finite,
                      "a %s is not finite, and is read as 0", mt_attribute_name(semantic));
    }
    return MT_OK;
}

static bool is_whole_below(double value, double bound) {
    return value >= 0 && value < bound && value == floor(value);
}

static mt_status decode_source_indices(const decoder *in) {
    mt_model *model = in->model;
    MT_TRY(mt_resize(model->source_indices, in->count));
    for (size_t vertex = 0; vertex < in->count; vertex++) {
        double values[4];
        decode(in, MT_SOURCE_INDEX, 0, vertex, values);
        if (!is_whole_below(values[0], 0x1p32)) {
            return bad_value(in, MT_E_BAD_INDEX, MT_SOURCE_INDEX, 0, vertex);
        }
        model->source_indices[vertex] = (uint32_t)values[0];
    }
    return MT_OK;
}

static mt_status decode_weight_set(const decoder *in, uint32_t set, size_t vertex,
                                   mt_joint_weight pairs[4]) {
    const mt_attribute of_joints = mt_attribute_of_set(MT_JOINTS, set);
    const mt_attribute of_weights = mt_attribute_of_set(MT_WEIGHTS, set);
    double joints[4];
    double weights[4];
    decode(in, of_joints, 0, vertex, joints);
    decode(in, of_weights, 0, vertex, weights);
    for (size_t i = 0; i < 4; i++) {
        if (!is_whole_below(joints[i], (double)in->joint_count)) {
            return bad_value(in, MT_E_BAD_RIG, of_joints, 0, vertex);
        }
        if (!(weights[i] >= 0 && weights[i] <= 1)) {
            return bad_value(in, MT_E_BAD_RIG, of_weights, 0, vertex);
        }
        pairs[i] = (mt_joint_weight){(uint32_t)joints[i], (float)weights[i]};
    }
    return MT_OK;
}

static mt_status decode_weights(const decoder *in) {
    mt_weight_table *table = &in->model->weights;
    const bool two_sets = in->sources[MT_JOINTS1].record && in->sources[MT_WEIGHTS1].record;
    MT_TRY(mt_weight_table_reserve(table, in->count, in->count));
    for (size_t vertex = 0; vertex < in->count; vertex++) {
        mt_joint_weight pairs[8];
        MT_TRY(decode_weight_set(in, 0, vertex, pairs));
        MT_TRY(two_sets ? decode_weight_set(in, 1, vertex, pairs + 4) : MT_OK);
        MT_TRY(mt_weight_table_add(table, pairs, two_sets ? 8 : 4, NULL));
    }
    return MT_OK;
}

static bool varies(const decoder *in, mt_attribute semantic) {
    return in->sources[semantic].record && in->sources[semantic].buffer->pose_stride > 0;
}

static mt_status decode_frames(const decoder *in) {
    const meshbin_file *file = &in->reader->file;
    mt_model *model = in->model;
    MT_TRY(mt_resize_zeroed(model->frames, meshbin_count(file, MESHBIN_POSES)));
    for (size_t pose = 0; pose < mt_count(model->frames); pose++) {
        mt_frame *frame = &model->frames[pose];
        const char *name;
        MT_TRY(mt_meshbin_take_string(in->reader, meshbin_pose_at(file, pose)->name, &name));
        MT_TRY(mt_text_copy(name, &frame->name));
        if (varies(in, MT_POSITION)) {
            MT_TRY(decode_positions(in, pose, &frame->positions));
        }
        for (size_t row = 0; row < MT_FIXED_STREAMS; row++) {
            const mt_attribute semantic = model->streams[row].meaning;
            if (varies(in, semantic)) {
                MT_TRY(decode_floats(in, semantic, pose, &frame->values[row]));
            }
        }
    }
    return MT_OK;
}

static mt_status decode_first_pose(const decoder *in) {
    mt_model *model = in->model;
    model->float_positions = true;
    const meshbin_attribute *colors = in->sources[MT_COLOR].record;
    model->linear_colors = colors && colors->flags & MESHBIN_LINEAR;
    model->colors_in_doubt = !model->linear_colors;
    MT_TRY(decode_positions(in, 0, &model->positions));
    for (mt_attribute semantic = MT_POSITION; mt_attribute_row_of(semantic); semantic++) {
        const mt_attribute_row *about = mt_attribute_row_of(semantic);
        if (!in->sources[semantic].record ||
            mt_model_find_stream(model, about->meaning, 0) == MT_NONE) {
            continue;
        }
        uint32_t row;
        MT_TRY(mt_model_add_stream(model, about->meaning, about->set, &row));
        mt_vertex_stream *stream = &model->streams[row];
        MT_TRY(decode_floats(in, semantic, 0, &stream->values));
        MT_TRY(stream->per_position ? MT_OK
                                    : mt_append_all(stream->indices, model->corner_positions));
    }
    return in->sources[MT_SOURCE_INDEX].record ? decode_source_indices(in) : MT_OK;
}

mt_status mt_meshbin_read_vertices(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                   size_t joint_count, mt_model *model) {
    decoder in = {reader, model, mesh->first_vertex, mesh->vertex_count,
                  .joint_count = joint_count};
    const mt_place place = mt_in_file(reader->model->path);
    find_sources(&in, mesh->attributes);
    if (!in.sources[MT_POSITION].record) {
        return mt_fail(reader->context, MT_E_MISSING_ATTRIBUTE, place,
                       "this .meshbin has no positions, so it cannot be read as a model");
    }
    MT_TRY(decode_first_pose(&in));

    /* Posed vertices have left bind space, so their weights no longer apply. */
    const uint64_t pose_count = meshbin_count(&reader->file, MESHBIN_POSES);
    if (pose_count == 0) {
        const bool weighted = in.sources[MT_JOINTS].record && in.sources[MT_WEIGHTS].record;
        return weighted && joint_count > 0 ? decode_weights(&in) : MT_OK;
    }
    if (reader->options->keep_frames) {
        return decode_frames(&in);
    }
    if (pose_count > 1) {
        mt_warn(reader->context, MT_W_IGNORED_DATA, place,
                "only the first of the file's %" PRIu64 " poses is read", pose_count);
    }
    return MT_OK;
}
