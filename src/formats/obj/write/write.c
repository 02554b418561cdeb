/* The OBJ writer. */
#include "formats/obj/write/write.h"

#include "base/io/records.h"
#include "base/text/digits.h"
#include "base/text/number_print.h"
#include "formats/formats.h"
#include "mesh/color_scale.h"
#include "mesh/losses.h"
#include "mesh/single_set.h"

enum {
    KEYWORD_ROOM = 4, /* a short keyword and the line's end */
    FIELD_ROOM = 1 + MT_NUMBER_TEXT_MAX,
    CORNER_ROOM = 3 * sizeof "/4294967295"
};

typedef struct obj_writer {
    const mt_model *model;
    const mt_write_options *options;
    mt_obj_spellings materials, objects, groups;
    unsigned features;
    size_t color_width;
    float color_scale;
    uint32_t unset_smoothing; /* what to write for MT_SMOOTHING_UNSET; itself for nothing */
} obj_writer;

MT_ALWAYS_INLINE char *put_float(const obj_writer *writer, char *out, float value) {
    *out++ = ' ';
    return writer->options->fixed_decimals ? mt_print_fixed(out, value, writer->options->decimals)
                                           : mt_print_float(out, value);
}

MT_ALWAYS_INLINE char *put_coordinate(const obj_writer *writer, char *out, double value) {
    if (writer->model->float_positions) {
        return put_float(writer, out, (float)value);
    }
    *out++ = ' ';
    return writer->options->fixed_decimals ? mt_print_fixed(out, value, writer->options->decimals)
                                           : mt_print_double(out, value);
}

static mt_status format_positions(const void *user, size_t begin, size_t end, char **text) {
    const obj_writer *writer = user;
    const mt_model *model = writer->model;
    char *out;
    MT_TRY(mt_make_room(text, (end - begin) * (KEYWORD_ROOM + 7 * FIELD_ROOM), &out));
    for (size_t i = begin; i < end; i++) {
        *out++ = 'v';
        out = put_coordinate(writer, out, model->positions[i].x);
        out = put_coordinate(writer, out, model->positions[i].y);
        out = put_coordinate(writer, out, model->positions[i].z);
        for (size_t channel = 0; channel < writer->color_width; channel++) {
            out = put_float(writer, out,
                            model->streams[MT_STREAM_COLOR].values[4 * i + channel] *
                                (channel < 3 ? writer->color_scale : 1));
        }
        *out++ = '\n';
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

static mt_status format_texcoords(const void *user, size_t begin, size_t end, char **text) {
    const obj_writer *writer = user;
    const mt_model *model = writer->model;
    char *out;
    MT_TRY(mt_make_room(text, (end - begin) * (KEYWORD_ROOM + 3 * FIELD_ROOM), &out));
    for (size_t i = begin; i < end; i++) {
        const float *uv = &model->streams[MT_STREAM_TEXCOORD].values[2 * i];
        out = put_float(writer, mempcpy(out, "vt", 2), uv[0]);
        out = put_float(writer, out, model->uv_top_left ? 1 - uv[1] : uv[1]);
        if (writer->features & MT_HAS_TEXCOORD_DEPTHS) {
            out = put_float(writer, out, model->texcoord_depths[i]);
        }
        *out++ = '\n';
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

static mt_status format_normals(const void *user, size_t begin, size_t end, char **text) {
    const obj_writer *writer = user;
    char *out;
    MT_TRY(mt_make_room(text, (end - begin) * (KEYWORD_ROOM + 3 * FIELD_ROOM), &out));
    for (size_t i = begin; i < end; i++) {
        const float *normal = &writer->model->streams[MT_STREAM_NORMAL].values[3 * i];
        out = put_float(writer, mempcpy(out, "vn", 2), normal[0]);
        out = put_float(writer, out, normal[1]);
        out = put_float(writer, out, normal[2]);
        *out++ = '\n';
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

/* A record is one pair of joint and weight. Neighbours of the same position share a line. */
static mt_status format_weights(const void *user, size_t begin, size_t end, char **text) {
    const obj_writer *writer = user;
    const mt_source_weight *weights = writer->model->source_weights;
    char *out;
    MT_TRY(mt_make_room(text, (end - begin) * (KEYWORD_ROOM + 3 * FIELD_ROOM), &out));
    for (size_t i = begin; i < end; i++) {
        if (i == 0 || weights[i - 1].position != weights[i].position) {
            out = mt_print_unsigned(mempcpy(out, "vw ", 3), weights[i].position);
        }
        *out++ = ' ';
        out = put_float(writer, mt_print_unsigned(out, weights[i].joint), weights[i].weight);
        if (i + 1 == mt_count(weights) || weights[i + 1].position != weights[i].position) {
            *out++ = '\n';
        }
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

/* With no names, the keyword alone goes back to having none. */
static mt_status append_naming(char **text, const char *keyword, const mt_obj_spellings *names,
                               const uint32_t *indices, size_t count) {
    MT_TRY(mt_append_text(text, keyword));
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_append_text(text, " "));
        MT_TRY(mt_append_text(text, names->list[indices[i]]));
    }
    return mt_append_text(text, "\n");
}

static mt_status append_smoothing(char **text, uint32_t group) {
    char *out;
    MT_TRY(mt_make_room(text, KEYWORD_ROOM + FIELD_ROOM, &out));
    out = mempcpy(out, "s ", 2);
    out = group == 0 ? mempcpy(out, "off", 3) : mt_print_unsigned(out, group);
    *out++ = '\n';
    mt_fill_to(*text, out);
    return MT_OK;
}

static const uint32_t *groups_of(const mt_model *model, const mt_run *run) {
    return run->group_count > 0 ? &model->run_groups[run->first_group] : NULL;
}

static bool same_groups(const mt_model *model, const mt_run *a, const mt_run *b) {
    return a->group_count == b->group_count &&
           (a->group_count == 0 || a->first_group == b->first_group ||
            memcmp(groups_of(model, a), groups_of(model, b), a->group_count * sizeof(uint32_t)) ==
                0);
}

/* The statements that lead from the run before this one, or from the start of the file. */
static mt_status append_changes(const obj_writer *writer, size_t index, char **text) {
    const mt_model *model = writer->model;
    const mt_run *run = &model->runs[index];
    const mt_run before = index > 0 ? run[-1] : MT_PLAIN_RUN;
    const bool new_object = run->object != before.object;
    if (new_object) {
        MT_TRY(append_naming(text, "o", &writer->objects, &run->object, run->object != MT_NONE));
    }
    /* Readers disagree on whether a group outlasts its object. */
    if (!same_groups(model, run, &before) || (new_object && run->group_count > 0)) {
        MT_TRY(append_naming(text, "g", &writer->groups, groups_of(model, run), run->group_count));
    }
    if (run->material != before.material) {
        MT_TRY(append_naming(text, "usemtl", &writer->materials, &run->material,
                             run->material != MT_NONE));
    }
    const uint32_t smoothing =
        run->smoothing == MT_SMOOTHING_UNSET ? writer->unset_smoothing : run->smoothing;
    if (smoothing != MT_SMOOTHING_UNSET && (index == 0 || run->smoothing != before.smoothing)) {
        MT_TRY(append_smoothing(text, smoothing));
    }
    return MT_OK;
}

/* Indices from 0; the last two may be MT_NONE. */
MT_ALWAYS_INLINE char *put_corner(char *out, uint32_t position, uint32_t texcoord,
                                  uint32_t normal) {
    *out++ = ' ';
    const char *first = out;
    out = mt_print_index(out, position + 1);
    const size_t length = (size_t)(out - first);
    if (texcoord == position && normal == position && length <= sizeof(uint64_t)) {
        /* As in every corner of a mesh that came with one index per vertex. */
        uint64_t digits;
        memcpy(&digits, first, sizeof digits);
        for (int repeat = 0; repeat < 2; repeat++) {
            *out++ = '/';
            out = (char *)memcpy(out, &digits, sizeof digits) + length;
        }
        return out;
    }
    if (texcoord == MT_NONE && normal == MT_NONE) {
        return out;
    }
    *out++ = '/';
    if (texcoord != MT_NONE) {
        out = mt_print_index(out, texcoord + 1);
    }
    if (normal != MT_NONE) {
        *out++ = '/';
        out = mt_print_index(out, normal + 1);
    }
    return out;
}

/* Faces [begin, end), which are all of one primitive. */
static mt_status append_faces(const mt_model *model, mt_primitive primitive, size_t begin,
                              size_t end, char **text) {
    const char keyword = "flp"[primitive];
    const uint32_t *starts = model->face_starts;
    const uint32_t *positions = model->corner_positions;
    const uint32_t *texcoords = model->streams[MT_STREAM_TEXCOORD].indices;
    const uint32_t *normals = model->streams[MT_STREAM_NORMAL].indices;
    const size_t corner_count = starts[end] - starts[begin];
    char *out;
    MT_TRY(mt_make_room(
        text, corner_count * CORNER_ROOM + (end - begin) * KEYWORD_ROOM + FIELD_ROOM, &out));
    for (size_t face = begin; face < end; face++) {
        *out++ = keyword;
        for (size_t corner = starts[face], stop = starts[face + 1]; corner < stop; corner++) {
            out = put_corner(out, positions[corner], texcoords ? texcoords[corner] : MT_NONE,
                             normals ? normals[corner] : MT_NONE);
        }
        *out++ = '\n';
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

static mt_status format_faces(const void *user, size_t begin, size_t end, char **text) {
    const obj_writer *writer = user;
    const mt_model *model = writer->model;
    for (size_t run = mt_run_of_face(model, begin); begin < end; run++) {
        if (model->runs[run].first_face == begin) {
            MT_TRY(append_changes(writer, run, text));
        }
        const size_t stop = MT_MIN(mt_run_end(model, run), end);
        MT_TRY(append_faces(model, model->runs[run].primitive, begin, stop, text));
        begin = stop;
    }
    return MT_OK;
}

/* No statement goes back to the state before the first `s`, which is one smooth group. If the runs
 * do, that group needs a number of its own. */
static uint32_t choose_unset_smoothing(const mt_model *model) {
    bool any_set = false;
    bool goes_back = false;
    uint32_t highest = 0;
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        if (model->runs[i].smoothing == MT_SMOOTHING_UNSET) {
            goes_back |= any_set;
        } else {
            any_set = true;
            highest = MT_MAX(highest, model->runs[i].smoothing);
        }
    }
    return goes_back ? highest + 1 : MT_SMOOTHING_UNSET;
}

static bool counts_up_to(const uint32_t *indices, size_t count) {
    bool counts = mt_count(indices) == count;
    for (size_t i = 0; counts && i < count; i++) {
        counts = indices[i] == i;
    }
    return counts;
}

/* Whether the vertices say it all. A file of vertices alone is a point cloud, in which each
 * position takes the texcoord and the normal of its own index if there is one for each. */
static bool is_bare_cloud(const mt_model *model) {
    const size_t count = mt_count(model->positions);
    bool bare = !model->lists_points && mt_face_count(model) == 1 &&
                model->runs[0].primitive == MT_POINTS &&
                counts_up_to(model->corner_positions, count);
    for (uint32_t kind = MT_STREAM_TEXCOORD; bare && kind <= MT_STREAM_NORMAL; kind++) {
        const uint32_t *indices = model->streams[kind].indices;
        bare = mt_value_count(&model->streams[kind]) == count ? counts_up_to(indices, count)
                                                              : !indices;
    }
    return bare;
}

static mt_status format_cloud_names(const void *user, size_t begin, size_t end, char **text) {
    (void)end;
    return append_changes(user, begin, text);
}

static mt_status write_geometry(const obj_writer *writer, mt_sink *sink,
                                const mt_context *context) {
    const mt_model *model = writer->model;
    const struct {
        size_t count;
        mt_record_formatter *format;
    } sections[] = {
        {mt_count(model->positions), format_positions},
        {mt_value_count(&model->streams[MT_STREAM_TEXCOORD]), format_texcoords},
        {mt_value_count(&model->streams[MT_STREAM_NORMAL]), format_normals},
        {mt_count(model->source_weights), format_weights},
        {mt_face_count(model), is_bare_cloud(model) ? format_cloud_names : format_faces},
    };
    for (size_t i = 0; i < MT_LENGTH(sections); i++) {
        MT_TRY(mt_write_records(sink, sections[i].count, sections[i].format, writer, context));
    }
    return MT_OK;
}

/* `opening` is the array for the lines that come before the geometry. */
static mt_status write_files(obj_writer *writer, const char *path, const mt_context *context,
                             char **opening) {
    const mt_model *model = writer->model;
    const unsigned unheld = MT_HAS_TANGENTS | MT_HAS_TEXCOORDS1 | MT_HAS_MORE_COLORS |
                            MT_HAS_CUSTOM_ATTRIBUTES | MT_HAS_RIG | MT_BEYOND_JOINTS |
                            (writer->color_width == 4 ? 0 : MT_HAS_ALPHA);
    mt_warn_of_losses(writer->features & unheld, "OBJ", path, writer->options, context);
    MT_TRY(mt_obj_spell_names(model, MT_OBJ_MATERIAL_NAME, path, context, &writer->materials));
    MT_TRY(mt_obj_spell_names(model, MT_OBJ_OBJECT_NAME, path, context, &writer->objects));
    MT_TRY(mt_obj_spell_names(model, MT_OBJ_GROUP_NAME, path, context, &writer->groups));

    MT_TRY(mt_append_text(opening, model->comment ? model->comment : ""));
    MT_TRY(mt_obj_write_library(model, writer->materials.list, path, writer->options, context,
                                opening));
    mt_sink *sink;
    MT_TRY(mt_sink_open(writer->options->transaction, path, context, &sink));
    mt_sink_write(sink, *opening, mt_count(*opening));
    return mt_sink_close(sink, write_geometry(writer, sink, context), context);
}

static mt_status write_model(const mt_model *model, const char *path,
                             const mt_write_options *options, const mt_context *context) {
    if (options->fixed_decimals && options->decimals > MT_MAX_DECIMALS) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the precision is at most %d decimals, not %u", MT_MAX_DECIMALS,
                       options->decimals);
    }
    if (mt_count(model->positions) == 0) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(path),
                       "an OBJ needs vertices, and the model has none");
    }
    const unsigned features = mt_model_features(model);
    /* Many readers, such as assimp, fail on an alpha, so only an OBJ that had one keeps it. */
    const bool keeps_alpha = features & MT_HAS_ALPHA && model->format == MT_FORMAT_OBJ;
    const size_t color_width = keeps_alpha ? 4 : 3;
    obj_writer writer = {.model = model,
                         .options = options,
                         .features = features,
                         .color_width = model->streams[MT_STREAM_COLOR].values ? color_width : 0,
                         .color_scale =
                             mt_color_scale(model->streams[MT_STREAM_COLOR].values, 0, 3),
                         .unset_smoothing = choose_unset_smoothing(model)};
    char *opening = NULL;
    const mt_status status = write_files(&writer, path, context, &opening);
    mt_release(opening);
    mt_names_free(&writer.materials.changed);
    mt_names_free(&writer.objects.changed);
    mt_names_free(&writer.groups.changed);
    return status;
}

mt_status mt_obj_write(const mt_model *model, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    mt_single_set_view view;
    uint64_t recolored = 0;
    mt_status status = mt_single_set_view_of(model, &view);
    if (status == MT_OK) {
        status = mt_single_set_view_color_positions(&view, &recolored);
    }
    if (recolored > 0) {
        mt_warn_times(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path), recolored,
                      "OBJ has one colour for each position, so a corner takes its neighbour's");
    }
    if (status == MT_OK) {
        status = write_model(&view.model, path, options, context);
    }
    mt_single_set_view_free(&view);
    return status;
}
