/* Writing a rig file, with one joint or one row of weights to a line. */
#include "base/text/number_print.h"
#include "formats/formats.h"
#include "formats/rig_json/document.h"
#include "mesh/losses.h"

static mt_status write_joint(mt_sink *sink, const mt_rig *rig, size_t index,
                             const mt_context *context) {
    mt_joint joint = mt_rig_placed_joint(rig, index);
    MT_TRY(mt_check_joint_fits(&joint, context));
    json_t *object = json_object();
    mt_json_set(&object, "name", mt_json_text(joint.name));
    mt_json_set(&object, "parent",
                mt_json_text(joint.parent == MT_NONE ? NULL : rig->joints[joint.parent].name));
    for (mt_channel part = MT_CHANNEL_TRANSLATION; part <= MT_CHANNEL_SCALE; part++) {
        const float *value = mt_transform_part(&joint.rest, part);
        mt_json_set(&object, mt_part_key(part), mt_json_floats(value, mt_channel_floats(part)));
    }
    if (!rig->rest_is_bind) {
        mt_json_set(&object, "inverse_bind", mt_json_floats(joint.inverse_bind, 16));
    }
    char *text;
    MT_TRY(mt_json_print(object, false, &text));
    mt_sink_write(sink, text, mt_count(text));
    mt_release(text);
    return MT_OK;
}

/* Rows are nearly all of the file, so they skip the JSON tree. */
static void write_row(mt_sink *sink, mt_influences row) {
    mt_sink_write(sink, "[", 1);
    for (uint32_t i = 0; i < row.count; i++) {
        char text[2 * (MT_NUMBER_TEXT_MAX + 2)];
        char *end = mt_print_unsigned(stpcpy(text, i == 0 ? "[" : ",["), row.joints[i]);
        end = stpcpy(mt_print_float(stpcpy(end, ","), row.weights[i]), "]");
        mt_sink_write(sink, text, (size_t)(end - text));
    }
    mt_sink_write(sink, "]", 1);
}

static void begin_line(mt_sink *sink, size_t index) {
    const char *text = index == 0 ? "\n  " : ",\n  ";
    mt_sink_write(sink, text, strlen(text));
}

static mt_status write_document(mt_sink *sink, const mt_model *model, const mt_context *context) {
    mt_sink_print(sink, "{\"schema\": %d,\n \"joints\": [", MT_RIG_SCHEMA);
    for (size_t i = 0; i < mt_count(model->rig->joints); i++) {
        begin_line(sink, i);
        MT_TRY(write_joint(sink, model->rig, i, context));
    }
    mt_sink_print(sink, "],\n \"weights\": [");
    for (size_t i = 0; i < mt_count(model->positions); i++) {
        begin_line(sink, i);
        write_row(sink, model->weights.starts ? mt_influences_at(&model->weights, i)
                                              : (mt_influences){0});
    }
    mt_sink_print(sink, "]}\n");
    return MT_OK;
}

mt_status mt_rig_json_write(const mt_model *model, const char *path,
                            const mt_write_options *options, const mt_context *context) {
    if (!model->rig) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(model->path),
                       "the model has no rig to write");
    }
    const unsigned lost = mt_rigging_features(model) & MT_BEYOND_JOINTS;
    if (lost != 0) {
        mt_warn(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path), "not kept in a rig file: %s",
                mt_list_features(lost).text);
    }
    if (!model->weights.starts && mt_count(model->positions) > 0) {
        mt_warn_times(context, MT_W_UNWEIGHTED_VERTEX, mt_in_file(path), mt_count(model->positions),
                      "the model has joints but no weights, so no pose will move it");
    }
    mt_sink *sink;
    MT_TRY(mt_sink_open(options->transaction, path, context, &sink));
    return mt_sink_close(sink, write_document(sink, model, context), context);
}
