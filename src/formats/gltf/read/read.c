/* Reads glTF 2.0 and GLB: the default scene as one model, with one rig. */
#include "base/io/path.h"
#include "formats/formats.h"
#include "formats/gltf/read/container.h"
#include "formats/gltf/read/reader.h"
#include "formats/gltf/uri.h"
#include "mesh/bounds.h"
#include "mesh/source_files.h"

static bool is_supported(const char *extension) {
    static const char *const supported[] = {
        "KHR_materials_clearcoat", "KHR_materials_emissive_strength", "KHR_materials_ior",
        "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit", "KHR_mesh_quantization",
        "KHR_texture_transform",
        /* These say nothing about a mesh. */
        "KHR_lights_punctual", "KHR_xmp_json_ld"};
    for (size_t i = 0; i < MT_LENGTH(supported); i++) {
        if (strcmp(extension, supported[i]) == 0) {
            return true;
        }
    }
    return false;
}

static mt_status check_version(mt_gltf_document *document) {
    const mt_gltf_value asset = mt_gltf_top(document, "asset");
    const mt_gltf_value version = mt_gltf_require(asset, "version");
    const mt_gltf_value minimum = mt_gltf_get(asset, "minVersion");
    const char *written = mt_gltf_text(version, "");
    const char *needed = mt_gltf_text(minimum, "2.0");
    if (strncmp(written, "2.", 2) != 0) {
        return mt_gltf_fail(version, MT_E_UNSUPPORTED, "is '%s', and only glTF 2 is read", written);
    }
    if (strcmp(needed, "2.0") != 0) {
        return mt_gltf_fail(minimum, MT_E_UNSUPPORTED, "is '%s', and only 2.0 is read", needed);
    }
    return document->status;
}

static mt_status check_extensions(mt_gltf_document *document) {
    const mt_gltf_value required = mt_gltf_top(document, "extensionsRequired");
    for (size_t i = 0; i < mt_gltf_length(required); i++) {
        const char *name = mt_gltf_text(mt_gltf_at(required, i), "");
        if (!is_supported(name)) {
            return mt_gltf_fail(mt_gltf_at(required, i), MT_E_UNSUPPORTED,
                                "the file needs %s, which is not supported", name);
        }
    }
    const mt_gltf_value used = mt_gltf_top(document, "extensionsUsed");
    for (size_t i = 0; i < mt_gltf_length(used); i++) {
        const char *name = mt_gltf_text(mt_gltf_at(used, i), "");
        if (!is_supported(name)) {
            MT_TRY(mt_gltf_omit(&document->ignored, "%s", name));
        }
    }
    return document->status;
}

/* Transformed positions go back to the floats that the file had, unless the model is so far from
 * the origin, for its size, that it needs the doubles. */
static void narrow_positions(mt_model *model) {
    static const double max_distance_in_sizes = 16;
    bool exact = true;
    for (size_t i = 0; exact && i < mt_count(model->positions); i++) {
        const mt_dvec3 p = model->positions[i];
        exact = mt_dvec3_is_zero(mt_dvec3_sub(p, mt_dvec3_narrowed(p)));
    }
    model->float_positions = exact;
    if (exact) {
        return;
    }
    const mt_bounds bounds = mt_model_bounds(model);
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        size = fmax(size, bounds.max[axis] - bounds.min[axis]);
    }
    model->float_positions = mt_bounds_reach(bounds) <= max_distance_in_sizes * size;
    for (size_t i = 0; model->float_positions && i < mt_count(model->positions); i++) {
        model->positions[i] = mt_dvec3_narrowed(model->positions[i]);
    }
}

static void report_warnings(const mt_gltf_reader *reader) {
    const mt_context *context = reader->document.context;
    const mt_place place = mt_gltf_place(&reader->document);
    mt_weight_faults_report(&reader->weight_faults, place, context);
    if (reader->non_finite_count > 0) {
        mt_warn_times(context, MT_W_NON_FINITE_ATTRIBUTE, place, reader->non_finite_count,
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
    const json_t *buffers = json_object_get(document->root, "buffers");
    for (size_t i = 0; i < mt_count(document->buffers); i++) {
        const char *uri = json_string_value(json_object_get(json_array_get(buffers, i), "uri"));
        if (!document->buffers[i].data && uri && mt_uri_kind_of(uri) == MT_URI_PATH) {
            MT_TRY(note_named_file(model, uri));
        }
    }
    return MT_OK;
}

static mt_status read_model(mt_gltf_reader *reader) {
    MT_TRY(mt_gltf_open(&reader->document));
    MT_TRY(check_version(&reader->document));
    MT_TRY(check_extensions(&reader->document));
    uint32_t second_set;
    MT_TRY(mt_model_add_stream(reader->model, MT_TEXCOORD, 1, &second_set));
    reader->model->linear_colors = true;
    MT_TRY(mt_gltf_read_materials(reader));
    MT_TRY(mt_gltf_read_nodes(reader));
    MT_TRY(mt_gltf_read_rig(reader));
    MT_TRY(mt_gltf_read_meshes(reader));
    MT_TRY(mt_gltf_read_animations(reader));
    MT_TRY(note_buffer_files(&reader->document, reader->model));
    reader->model->uv_top_left = true;
    narrow_positions(reader->model);
    report_warnings(reader);
    return MT_OK;
}

mt_status mt_gltf_read(const mt_input *input, const mt_read_options *options,
                       const mt_context *context, mt_model *model) {
    mt_gltf_reader reader = {
        .document = {.input = input, .options = options, .context = context},
        .model = model,
    };
    const mt_status status = read_model(&reader);
    for (size_t i = 0; i < mt_count(reader.skin_joints); i++) {
        mt_release(reader.skin_joints[i]);
    }
    mt_release(reader.skin_joints);
    mt_release(reader.nodes);
    mt_release(reader.order);
    mt_release(reader.instances);
    mt_release(reader.mirroring_joints);
    mt_release(reader.floats);
    mt_release(reader.integers);
    mt_release(reader.indices);
    mt_release(reader.weights);
    mt_gltf_close(&reader.document);
    return status;
}
