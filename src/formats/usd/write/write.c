/* Writes a scene as a text layer or a package: the order of the steps, and the layer's settings. */
#include "base/text/number_print.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/usd/custom_data.h"
#include "formats/usd/phrases.h"
#include "formats/usd/write/images.h"
#include "formats/usd/write/materials.h"
#include "formats/usd/write/nodes.h"
#include "formats/usd/write/package.h"
#include "formats/usd/write/skeleton.h"
#include "formats/usd/write/timeline.h"
#include "mesh/losses.h"
#include "scene/from_model.h"

static mt_status write_clip_range(usd_writer *writer, size_t clip) {
    const char *name = writer->scene->clips[clip].animation.name;
    char start[MT_NUMBER_TEXT_MAX + 1], end[MT_NUMBER_TEXT_MAX + 1];
    *mt_print_double(start, writer->clip_starts[clip]) = '\0';
    *mt_print_double(end, mt_usd_clip_end(writer, clip)) = '\0';
    char *range = mt_text_format("%s %s %s", start, end, name ? name : "");
    MT_TRY(mt_allocated(range));
    mt_usd_line(&writer->text, "    string \"" USD_CLIP_KEY "\" = ", clip);
    mt_usd_put_string(&writer->text, range);
    free(range);
    return MT_OK;
}

static mt_status write_settings(usd_writer *writer) {
    usd_text *text = &writer->text;
    const size_t clip_count = mt_count(writer->scene->clips);
    mt_usd_put(text, "#usda 1.0\n(");
    text->depth++;
    mt_usd_line(text, "customLayerData = {");
    mt_usd_line(text, "    string creator = \"meshtool " MT_VERSION "\"");
    if (writer->scene->copyright) {
        mt_usd_line(text, "    string copyright = ");
        mt_usd_put_string(text, writer->scene->copyright);
    }
    for (size_t i = 0; i < clip_count; i++) {
        MT_TRY(write_clip_range(writer, i));
    }
    mt_usd_line(text, "}");
    mt_usd_line(text, "defaultPrim = \"root\"");
    mt_usd_line(text, "metersPerUnit = 1");
    mt_usd_line(text, "upAxis = \"Y\"");
    if (clip_count > 0) {
        mt_usd_put_attribute(text, "framesPerSecond", &writer->rate, 1);
        mt_usd_put_attribute(text, "timeCodesPerSecond", &writer->rate, 1);
        mt_usd_line(text, "startTimeCode = 0");
        mt_usd_line(text, "endTimeCode = ");
        mt_usd_put_doubles(text, &(double){mt_usd_clip_end(writer, clip_count - 1)}, 1);
    }
    text->depth--;
    mt_usd_put(text, "\n)\n");
    return MT_OK;
}

static mt_status warn_of_losses(usd_writer *writer) {
    const mt_scene *scene = writer->scene;
    unsigned lost = 0;
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        const mt_model mesh = mt_scene_mesh_model(scene, i);
        const unsigned unkept = MT_HAS_LINES | MT_HAS_POINTS | MT_HAS_TANGENTS |
                                MT_HAS_TEXCOORD_DEPTHS | MT_HAS_MORE_COLORS |
                                MT_HAS_CUSTOM_ATTRIBUTES | MT_MMD_FEATURES |
                                (mesh.weights.starts ? 0 : MT_HAS_SOURCE_WEIGHTS);
        const unsigned kept = mt_usd_is_dual_quaternion(&mesh) ? MT_HAS_QDEF : 0;
        const unsigned mixed = mesh.blendings && !mesh.rig ? MT_HAS_QDEF : 0;
        lost |= (mt_model_features(&mesh) | mixed) & unkept & ~kept;
        if (mt_scene_mesh_is_model(scene, i) &&
            (mt_count(mesh.objects.list) > 1 || mt_count(mesh.groups.list) > 1)) {
            mt_note(writer->context, MT_W_LOST_IN_OUTPUT, mt_in_file(writer->path),
                    "objects and groups become one USD mesh");
        }
    }
    MT_TRY(lost ? mt_usd_lose(writer, "%s", mt_list_features(lost).text) : MT_OK);
    return scene->uninterpreted ? mt_usd_lose(writer, "%s", scene->uninterpreted) : MT_OK;
}

static mt_status write_layer(usd_writer *writer) {
    MT_TRY(warn_of_losses(writer));
    MT_TRY(mt_usd_plan_nodes(writer));
    MT_TRY(mt_usd_plan_timeline(writer));
    MT_TRY(mt_usd_plan_skeleton(writer));
    MT_TRY(write_settings(writer));
    mt_usd_begin_prim(writer, writer->joints ? "SkelRoot" : "Xform", "root", NULL,
                      "kind = \"component\"");
    MT_TRY(mt_usd_write_materials(writer));
    MT_TRY(writer->joints ? mt_usd_write_skeleton(writer) : MT_OK);
    MT_TRY(mt_usd_write_nodes(writer));
    mt_usd_close(&writer->text);
    mt_usd_new_line(&writer->text);
    return writer->text.status;
}

static mt_status write_file(usd_writer *writer) {
    mt_sink *sink;
    mt_status status = MT_OK;
    MT_TRY(write_layer(writer));
    mt_usd_report_phrases(&writer->losses, "not kept in USD: ", MT_WARNING, MT_W_LOST_IN_OUTPUT,
                          mt_in_file(writer->path), writer->context);
    MT_TRY(mt_sink_open(writer->options->transaction, writer->path, writer->context, &sink));
    if (writer->options->format == MT_FORMAT_USDZ) {
        status = mt_usd_write_package(writer, sink);
    } else {
        mt_sink_write(sink, writer->text.bytes, mt_count(writer->text.bytes));
    }
    return mt_sink_close(sink, status, writer->context);
}

mt_status mt_usd_write(const mt_scene *scene, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    usd_writer writer = {scene, path, options, context,
                         .exporter = {.model = scene->model,
                                      .output_path = path,
                                      .mode = options->textures,
                                      .transaction = options->transaction,
                                      .context = context,
                                      .list_previous = mt_usd_list_asset_paths}};
    const mt_status status = write_file(&writer);
    mt_usd_images_free(&writer);
    mt_usd_skeleton_free(&writer);
    mt_usd_timeline_free(&writer);
    mt_release(writer.text.bytes);
    mt_release(writer.nodes);
    mt_release(writer.material_names);
    mt_release(writer.prototype_names);
    mt_names_free(&writer.identifiers);
    mt_names_free(&writer.losses);
    return status;
}
