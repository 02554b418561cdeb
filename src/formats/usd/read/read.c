/* Reading a USD stage into a scene. */
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/usd/read/clips.h"
#include "formats/usd/read/nodes.h"
#include "formats/usd/read/placement.h"
#include "formats/usd/read/skeletons.h"
#include "formats/usd/stage/layer_stack.h"
#include "mesh/source_files.h"

/* Only the root layer's settings count. */
static mt_status read_settings(usd_reader *reader) {
    const usd_file *root = reader->stage.root_layer;
    const double metres = mt_usd_real(mt_usd_layer_field(root, USD_KEY_METERS_PER_UNIT), 0.01);
    reader->metres = metres > 0 ? metres : 0.01;
    reader->z_up = mt_usd_name_is(mt_usd_layer_field(root, USD_KEY_UP_AXIS), "Z");
    reader->rest = (usd_moment){mt_usd_real(mt_usd_layer_field(root, USD_KEY_START_TIME), 0), true};
    reader->scene->model->linear_colors = true;
    reader->scene->source_size = reader->store->source_size;
    for (size_t i = 1; i < mt_count(reader->stage.files.list); i++) {
        const usd_file *file = reader->stage.files.list[i];
        MT_TRY(file->container ? MT_OK
                               : mt_model_note_source_file(reader->scene->model, file->bytes.name));
    }
    return mt_text_copy(mt_usd_entry(mt_usd_layer_field(root, USD_KEY_LAYER_DATA), "copyright"),
                        &reader->scene->copyright);
}

/* These are known by the names of their properties. */
static mt_status name_what_is_left(usd_reader *reader) {
    static const char *const features[][2] = {
        {"inbetweens:", "in-between shapes"},
        {"material:binding:collection", "materials that are bound to collections"},
        {"velocities", "velocities"}};
    for (size_t i = 0; i < mt_count(reader->store->paths); i++) {
        const usd_path_entry *path = &reader->store->paths[i];
        for (size_t k = 0; path->is_property && k < MT_LENGTH(features); k++) {
            if (mt_starts_with(path->name, features[k][0])) {
                MT_TRY(mt_usd_skip(reader->store, "%s", features[k][1]));
            }
        }
    }
    for (size_t i = 0; i < mt_count(reader->stage.by_path); i++) {
        const usd_prim *prim = reader->stage.by_path[i];
        if (mt_usd_is_a(prim, "SkelAnimation") && prim->made == MT_NONE) {
            MT_TRY(mt_usd_remark(reader->store, MT_NOTE, MT_W_IGNORED_DATA,
                                 "the animation '%s', which no skeleton uses", prim->name));
        }
    }
    return MT_OK;
}

static mt_status read_scene(usd_reader *reader, const mt_input *input,
                            const mt_read_options *options, const mt_context *context) {
    MT_TRY(mt_usd_stage_open(&reader->stage, input, options, context));
    MT_TRY(read_settings(reader));
    MT_TRY(mt_usd_read_nodes(reader));
    MT_TRY(mt_usd_read_clips(reader));
    MT_TRY(name_what_is_left(reader));
    mt_usd_report_remarks(reader->store);
    return MT_OK;
}

mt_status mt_usd_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_scene *scene) {
    usd_reader reader = {.store = &reader.stage.store, .scene = scene};
    const mt_status status = read_scene(&reader, input, options, context);
    for (size_t i = 0; i < mt_count(reader.textures); i++) {
        mt_free_const(reader.textures[i].path);
        mt_free_const(reader.textures[i].found_at);
    }
    mt_release(reader.textures);
    mt_release(reader.memos);
    mt_index_table_free(&reader.memo_table);
    mt_release(reader.skeletons);
    mt_release(reader.deformed);
    mt_release(reader.moving_nodes);
    mt_release(reader.moving_weights);
    mt_usd_stage_free(&reader.stage);
    return status;
}
