/* Choosing the reader or writer for a file. */
#include "formats/formats.h"

#include "base/io/path.h"
#include "base/io/sink.h"
#include "base/io/stream.h"
#include "mesh/source_files.h"
#include "rig/poses.h"
#include "scene/from_model.h"
#include "scene/scene.h"

#include <meshtool/files.h>

#include <meshtool/edit.h>

/* A format has at most one reader and one writer: of a flat model, or of a scene with its tree. */
typedef struct format_row {
    const char *name;
    mt_reader *read;
    mt_writer *write;
    mt_scene_reader *read_scene;
    mt_scene_writer *write_scene;
    bool split_at_seams; /* see mt_model */
} format_row;

static const format_row formats[] = {
    [MT_FORMAT_OBJ] = {"obj", .read = mt_obj_read, .write = mt_obj_write},
    [MT_FORMAT_MTL] = {"mtl", .read = mt_mtl_read, .write = mt_mtl_write},
    [MT_FORMAT_GLTF] = {"gltf", .read_scene = mt_gltf_read, .write_scene = mt_gltf_write,
                        .split_at_seams = true},
    [MT_FORMAT_GLB] = {"glb", .read_scene = mt_gltf_read, .write_scene = mt_gltf_write,
                       .split_at_seams = true},
    [MT_FORMAT_PMX] = {"pmx", .read = mt_pmx_read, .split_at_seams = true},
    [MT_FORMAT_PMD] = {"pmd", .read = mt_pmd_read, .split_at_seams = true},
    [MT_FORMAT_PLY] = {"ply", .read = mt_ply_read, .write = mt_ply_write, .split_at_seams = true},
    [MT_FORMAT_STL] = {"stl", .read = mt_stl_read, .write = mt_stl_write, .split_at_seams = true},
    [MT_FORMAT_MESHBIN] = {"meshbin", .read_scene = mt_meshbin_read, .split_at_seams = true},
    [MT_FORMAT_BIN] = {.name = "bin"},
    [MT_FORMAT_BVH] = {"bvh", .read = mt_bvh_read, .write = mt_bvh_write},
    [MT_FORMAT_FBX] = {"fbx", .read_scene = mt_fbx_read},
    [MT_FORMAT_VRM] = {"vrm", .read_scene = mt_gltf_read, .split_at_seams = true},
    [MT_FORMAT_NPY] = {.name = "npy"},
    [MT_FORMAT_PC2] = {.name = "pc2"},
    [MT_FORMAT_DAE] = {"dae", .read_scene = mt_collada_read},
    [MT_FORMAT_X] = {"x", .read_scene = mt_directx_read},
    [MT_FORMAT_USD] = {"usd", .read_scene = mt_usd_read},
    [MT_FORMAT_USDA] = {"usda", .read_scene = mt_usd_read, .write_scene = mt_usd_write},
    [MT_FORMAT_USDC] = {"usdc", .read_scene = mt_usd_read},
    [MT_FORMAT_USDZ] = {"usdz", .read_scene = mt_usd_read, .write_scene = mt_usd_write},
};

const char *mt_format_name(mt_format format) {
    return (size_t)format < MT_LENGTH(formats) ? formats[format].name : NULL;
}

mt_format mt_format_of_path(const char *path) {
    for (mt_format format = MT_FORMAT_OBJ; path && mt_format_name(format); format++) {
        if (mt_path_has_extension(path, formats[format].name)) {
            return format;
        }
    }
    return MT_FORMAT_AUTO;
}

static mt_status settle_format(mt_format *format, const char *path, const mt_context *context) {
    if (*format == MT_FORMAT_AUTO) {
        const mt_format of_path = mt_format_of_path(path);
        *format = of_path == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : of_path;
    }
    return mt_format_name(*format)
               ? MT_OK
               : mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(path), "there is no such format");
}

static mt_status fill_scene(const mt_input *input, const mt_read_options *options,
                            const mt_context *context, mt_scene *scene) {
    const format_row *format = &formats[options->format];
    scene->model->format = options->format;
    scene->model->split_at_seams = format->split_at_seams;
    scene->flat = format->read != NULL;
    MT_TRY(scene->flat ? format->read(input, options, context, scene->model)
                       : format->read_scene(input, options, context, scene));
    MT_TRY(mt_scene_finish(scene, context));
    const uint32_t most = options->max_weights ? options->max_weights : MT_ALL_WEIGHTS;
    MT_TRY(mt_model_limit_weights(scene->model, most, context));
    for (size_t i = 0; !scene->flat && i < mt_count(scene->meshes); i++) {
        MT_TRY(mt_model_limit_weights(scene->meshes[i].geometry, most, context));
    }
    return mt_model_note_source_files(scene->model);
}

mt_status mt_scene_read(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, mt_scene **scene) {
    *scene = NULL;
    mt_read_options settled = options ? *options : (mt_read_options){0};
    MT_TRY(settle_format(&settled.format, input->path, context));
    if (!formats[settled.format].read && !formats[settled.format].read_scene) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(input->path),
                       "bare buffers and point caches are not read; a .meshbin can be read back");
    }
    MT_TRY(mt_scene_create(mt_input_name(input), scene));
    /* Without an mt_files, the search for each texture would read its folder again. */
    mt_context reading = context ? *context : (mt_context){0};
    mt_files *own_files = NULL;
    mt_status status = reading.files ? MT_OK : mt_files_create(NULL, &own_files);
    if (status == MT_OK) {
        reading.files = own_files ? own_files : reading.files;
        status = fill_scene(input, &settled, &reading, *scene);
    }
    mt_files_free(own_files);
    if (status != MT_OK) {
        mt_scene_free(*scene);
        *scene = NULL;
    }
    return status;
}

mt_status mt_model_read(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, mt_model **model) {
    *model = NULL;
    mt_scene *scene;
    mt_read_options whole = options ? *options : (mt_read_options){0};
    const uint32_t most = whole.max_weights ? whole.max_weights : MT_USUAL_WEIGHTS;
    whole.max_weights = MT_ALL_WEIGHTS; /* so that one warning covers all meshes */
    MT_TRY(mt_scene_read(input, &whole, context, &scene));
    MT_TRY(mt_scene_flatten(scene, context, model));
    const mt_status status = mt_model_limit_weights(*model, most, context);
    if (status != MT_OK) {
        mt_model_free(*model);
        *model = NULL;
    }
    return status;
}

typedef struct write_call {
    const format_row *format;
    const mt_scene *scene;
    const char *path;
    mt_write_options options;
    const mt_context *context;
} write_call;

static mt_status write_model_as_tree(const write_call *call) {
    mt_scene *tree;
    mt_status status = mt_scene_borrow_model(call->scene->model, call->context, &tree);
    if (status == MT_OK) {
        status = call->format->write_scene(tree, call->path, &call->options, call->context);
    }
    mt_scene_return_model(tree);
    return status;
}

static mt_status write_in(void *user, mt_transaction *transaction) {
    write_call *call = user;
    call->options.transaction = transaction;
    MT_TRY(mt_allow_in_place(call->scene->model, call->path, transaction, call->context));
    if (call->format->write_scene) {
        return call->scene->flat ? write_model_as_tree(call)
                                 : call->format->write_scene(call->scene, call->path,
                                                             &call->options, call->context);
    }
    return call->format->write(call->scene->model, call->path, &call->options, call->context);
}

mt_status mt_scene_write(const mt_scene *scene, const char *path, const mt_write_options *options,
                         const mt_context *context) {
    write_call call = {NULL, scene, path, options ? *options : (mt_write_options){0}, context};
    MT_TRY(settle_format(&call.options.format, path, context));
    call.format = &formats[call.options.format];
    if (!call.format->write_scene && !(scene->flat && call.format->write)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(path), "%s cannot be written as %s",
                       scene->flat ? "a model" : "a node tree", call.format->name);
    }
    return mt_with_transaction(call.options.transaction, write_in, &call, context);
}

/* Only for writers, which leave the model as it is. */
static mt_scene borrow_as_scene(const mt_model *model) {
    return (mt_scene){.model = (mt_model *)model, .flat = true};
}

mt_status mt_model_write(const mt_model *model, const char *path, const mt_write_options *options,
                         const mt_context *context) {
    const mt_scene scene = borrow_as_scene(model);
    return mt_scene_write(&scene, path, options, context);
}

mt_status mt_model_write_rig(const mt_model *model, const char *path,
                             const mt_write_options *options, const mt_context *context) {
    static const format_row rig_json = {"json", .write = mt_rig_json_write};
    MT_TRY(mt_spare_source_file(model, path, context));
    const mt_scene scene = borrow_as_scene(model);
    write_call call = {&rig_json, &scene, path, options ? *options : (mt_write_options){0},
                       context};
    return mt_with_transaction(call.options.transaction, write_in, &call, context);
}

mt_status mt_poses_read(mt_poses *poses, const mt_input *input, const mt_context *context) {
    const size_t old_count = mt_poses_count(poses);
    const mt_status status = input->path && mt_path_has_extension(input->path, "vpd")
                                 ? mt_vpd_read(poses, input, context)
                                 : mt_poses_json_read(poses, input, context);
    if (status != MT_OK) {
        mt_poses_truncate(poses, old_count);
    }
    return status;
}
