/* Reads glTF 2.0 and GLB: every node, and each mesh once. */
#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/gltf/read/carried.h"
#include "formats/gltf/read/container.h"
#include "formats/gltf/read/reader.h"
#include "formats/gltf/uri.h"
#include "mesh/source_files.h"

static mt_status check_version(mt_gltf_document *document) {
    const mt_gltf_value asset = mt_gltf_top(document, "asset");
    const mt_gltf_value version = mt_gltf_require(asset, "version");
    const mt_gltf_value minimum = mt_gltf_get(asset, "minVersion");
    const char *text = mt_json_text_of(version.json);
    const bool is_short = text ? strcmp(text, "2") == 0 : mt_json_number_of(version.json) == 2;
    if (is_short) {
        mt_gltf_repair(version, MT_GLTF_SHORT_VERSION, "is read as '2.0'");
    }
    const char *written = is_short ? "2.0" : mt_gltf_text(version, "");
    const char *needed = mt_gltf_text(minimum, "2.0");
    if (!mt_starts_with(written, "2.")) {
        return mt_gltf_fail(version, MT_E_UNSUPPORTED, "is '%s', and only glTF 2 is read", written);
    }
    if (strcmp(needed, "2.0") != 0) {
        return mt_gltf_fail(minimum, MT_E_UNSUPPORTED, "is '%s', and only 2.0 is read", needed);
    }
    return document->status;
}

static mt_status check_required_extensions(mt_gltf_document *document, mt_scene *scene) {
    const mt_gltf_value required = mt_gltf_top(document, "extensionsRequired");
    for (size_t i = 0; i < mt_gltf_length(required); i++) {
        const mt_gltf_value value = mt_gltf_at(required, i);
        const char *name = mt_gltf_text(value, "");
        if (mt_gltf_support_of(name) == MT_GLTF_UNKNOWN) {
            return mt_gltf_fail(value, MT_E_UNSUPPORTED,
                                "the file needs %s, which is not supported", name);
        }
        document->requires_draco |= strcmp(name, "KHR_draco_mesh_compression") == 0;
        if (mt_gltf_support_of(name) == MT_GLTF_CARRIED) {
            if (!scene->extensions_required) {
                scene->extensions_required = json_array();
            }
            mt_json_append(&scene->extensions_required, json_string(name));
            MT_TRY(mt_allocated(scene->extensions_required));
        }
    }
    return document->status;
}

static mt_status name_unknown_extensions(mt_gltf_document *document, mt_scene *scene) {
    const mt_gltf_value used = mt_gltf_top(document, "extensionsUsed");
    mt_names unknown = {0};
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_gltf_length(used); i++) {
        const char *name = mt_gltf_text(mt_gltf_at(used, i), "");
        status = mt_gltf_support_of(name) == MT_GLTF_UNKNOWN ? mt_gltf_omit(&unknown, "%s", name)
                                                             : MT_OK;
    }
    if (status == MT_OK && mt_count(unknown.list) > 0) {
        status = mt_text_copy(mt_gltf_list_omissions(&unknown).text, &scene->uninterpreted);
    }
    mt_names_free(&unknown);
    return status == MT_OK ? document->status : status;
}

static mt_status read_metadata(mt_gltf_document *document, mt_scene *scene) {
    const mt_gltf_value asset = mt_gltf_top(document, "asset");
    MT_TRY(
        mt_text_copy(mt_json_text_of(mt_json_member(asset.json, "copyright")), &scene->copyright));
    MT_TRY(mt_gltf_carry(asset, &scene->carried_asset));
    return mt_gltf_carry(mt_gltf_root(document), &scene->carried_document);
}

static void report_warnings(const mt_gltf_reader *reader) {
    const mt_context *context = reader->document.context;
    const mt_place place = mt_gltf_place(&reader->document);
    const struct mt_gltf_flaws *flaws = &reader->flaws;
    mt_weight_faults_report(&flaws->weights, place, context);
    if (flaws->unweighted.count > 0) {
        mt_warn_times(context, MT_W_UNWEIGHTED_VERTEX, place, flaws->unweighted.count,
                      "vertex %zu has no weight, and follows its first joint",
                      flaws->unweighted.first);
    }
    if (flaws->unused_weights) {
        mt_note(context, MT_W_IGNORED_DATA, place, "not read: weights of a mesh that has no skin");
    }
    if (flaws->non_finite > 0) {
        mt_warn_times(context, MT_W_NON_FINITE_ATTRIBUTE, place, flaws->non_finite,
                      "NaN or infinity in a vertex attribute is read as 0");
    }
    mt_gltf_warn_of_omissions(&reader->document.ignored, MT_W_IGNORED_DATA, "not read", place.file,
                              context);
}

static mt_status note_named_file(mt_model *model, const char *uri) {
    char *name = NULL;
    mt_status status = mt_uri_to_path(uri, &name);
    if (status == MT_OK) {
        char *path = mt_path_beside(model->path, name);
        status = path ? mt_model_note_source_file(model, path) : MT_OUT_OF_MEMORY;
        free(path);
    }
    mt_release(name);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

/* Those that were read, wherever they were found, and those that the scene had no need of. */
static mt_status note_buffer_files(const mt_gltf_document *document, mt_model *model) {
    for (size_t i = 0; i < mt_count(document->files.list); i++) {
        MT_TRY(mt_model_note_source_file(model, document->files.list[i]));
    }
    const mt_json_node *buffers = mt_json_member(document->json.root, "buffers");
    for (size_t i = 0; i < mt_count(document->buffers); i++) {
        const char *uri = mt_json_text_of(mt_json_member(mt_json_element(buffers, i), "uri"));
        if (!document->buffers[i].data && uri && mt_uri_kind_of(uri) == MT_URI_PATH) {
            MT_TRY(note_named_file(model, uri));
        }
    }
    return MT_OK;
}

static mt_status read_scene(mt_gltf_reader *reader) {
    mt_gltf_document *document = &reader->document;
    reader->model->uv_top_left = true;
    reader->model->linear_colors = true;
    MT_TRY(mt_gltf_open(document));
    MT_TRY(check_version(document));
    MT_TRY(check_required_extensions(document, reader->scene));
    MT_TRY(name_unknown_extensions(document, reader->scene));
    MT_TRY(read_metadata(document, reader->scene));
    MT_TRY(mt_gltf_read_materials(reader));
    MT_TRY(mt_gltf_read_cameras_and_lights(reader));
    MT_TRY(mt_gltf_read_nodes(reader));
    MT_TRY(mt_gltf_read_skins(reader));
    MT_TRY(mt_gltf_read_meshes(reader));
    MT_TRY(mt_gltf_read_morph_weights(reader));
    MT_TRY(mt_gltf_read_animations(reader));
    MT_TRY(document->options->format == MT_FORMAT_VRM ? mt_gltf_read_vrm(reader) : MT_OK);
    MT_TRY(document->status);
    MT_TRY(note_buffer_files(document, reader->model));
    reader->scene->source_size = document->size;
    report_warnings(reader);
    return MT_OK;
}

mt_status mt_gltf_read(const mt_input *input, const mt_read_options *options,
                       const mt_context *context, mt_scene *scene) {
    mt_gltf_reader reader = {
        .document = {.input = input, .options = options, .context = context},
        .scene = scene,
        .model = scene->model,
    };
    const mt_status status = read_scene(&reader);
    mt_release(reader.copies);
    mt_release(reader.draco.bytes);
    mt_release(reader.draco.meshes);
    mt_release(reader.floats);
    mt_release(reader.integers);
    mt_release(reader.indices);
    mt_release(reader.weights);
    mt_gltf_close(&reader.document);
    return status;
}
