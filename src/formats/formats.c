/* Choosing the reader or writer for a file. */
#include "formats/formats.h"

#include "base/io/path.h"
#include "base/io/sink.h"
#include "base/io/stream.h"
#include "mesh/source_files.h"
#include "rig/poses.h"

#include <strings.h>

static const struct {
    const char *name;
    mt_reader *read;
    mt_writer *write;
} formats[] = {
    [MT_FORMAT_OBJ] = {"obj", mt_obj_read, mt_obj_write},
    [MT_FORMAT_MTL] = {"mtl", mt_mtl_read, mt_mtl_write},
    [MT_FORMAT_GLTF] = {"gltf", mt_gltf_read, mt_gltf_write},
    [MT_FORMAT_GLB] = {"glb", mt_gltf_read, mt_gltf_write},
    [MT_FORMAT_PMX] = {"pmx", mt_pmx_read, NULL},
    [MT_FORMAT_PMD] = {"pmd", mt_pmd_read, NULL},
    [MT_FORMAT_PLY] = {"ply", mt_ply_read, mt_ply_write},
    [MT_FORMAT_STL] = {"stl", mt_stl_read, mt_stl_write},
    [MT_FORMAT_MESHBIN] = {"meshbin", mt_meshbin_read, NULL},
    [MT_FORMAT_BIN] = {"bin", NULL, NULL},
};

const char *mt_format_name(mt_format format) {
    return (size_t)format < MT_LENGTH(formats) ? formats[format].name : NULL;
}

static bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    if (strcasecmp(mt_path_extension(path), "gz") == 0) {
        length -= strlen(".gz");
    }
    const size_t size = strlen(extension);
    return length > size && path[length - size - 1] == '.' &&
           strncasecmp(path + length - size, extension, size) == 0;
}

mt_format mt_format_of_path(const char *path) {
    for (mt_format format = MT_FORMAT_OBJ; path && mt_format_name(format); format++) {
        if (has_extension(path, formats[format].name)) {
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

mt_status mt_model_read(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, mt_model **model) {
    *model = NULL;
    mt_read_options settled = options ? *options : (mt_read_options){0};
    MT_TRY(settle_format(&settled.format, input->path, context));
    if (!formats[settled.format].read) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(input->path),
                       "bare buffers do not say what they hold; a .meshbin can be read back");
    }
    MT_TRY(mt_model_create(mt_input_name(input), model));
    (*model)->format = settled.format;
    mt_status status = formats[settled.format].read(input, &settled, context, *model);
    if (status == MT_OK) {
        status = mt_model_note_source_files(*model);
    }
    if (status != MT_OK) {
        mt_model_free(*model);
        *model = NULL;
    }
    return status;
}

typedef struct write_call {
    mt_writer *write;
    const mt_model *model;
    const char *path;
    mt_write_options options;
    const mt_context *context;
} write_call;

static mt_status write_in(void *user, mt_transaction *transaction) {
    write_call *call = user;
    call->options.transaction = transaction;
    return call->write(call->model, call->path, &call->options, call->context);
}

mt_status mt_model_write(const mt_model *model, const char *path, const mt_write_options *options,
                         const mt_context *context) {
    write_call call = {NULL, model, path, options ? *options : (mt_write_options){0}, context};
    MT_TRY(settle_format(&call.options.format, path, context));
    call.write = formats[call.options.format].write;
    if (!call.write) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(path),
                       "a model cannot be written as %s", mt_format_name(call.options.format));
    }
    if (!mt_is_model_file(model, path)) {
        MT_TRY(mt_spare_source_file(model, path, context));
    }
    return mt_with_transaction(call.options.transaction, write_in, &call, context);
}

mt_status mt_model_write_rig(const mt_model *model, const char *path,
                             const mt_write_options *options, const mt_context *context) {
    MT_TRY(mt_spare_source_file(model, path, context));
    write_call call = {mt_rig_json_write, model, path, options ? *options : (mt_write_options){0},
                       context};
    return mt_with_transaction(call.options.transaction, write_in, &call, context);
}

mt_status mt_poses_read(mt_poses *poses, const mt_input *input, const mt_context *context) {
    const size_t old_count = mt_poses_count(poses);
    const mt_status status = input->path && has_extension(input->path, "vpd")
                                 ? mt_vpd_read(poses, input, context)
                                 : mt_poses_json_read(poses, input, context);
    if (status != MT_OK) {
        mt_poses_truncate(poses, old_count);
    }
    return status;
}
