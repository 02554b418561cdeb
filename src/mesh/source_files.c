/* The files that a model was read from, which no companion of an output may replace. */
#include "mesh/source_files.h"

#include "base/io/sink.h"
#include "base/os.h"

/* False unless `path`, which may be NULL, leads to a regular file. */
static bool identify(const char *path, mt_file_id *id) {
    const mt_file_info file = path ? mt_os_file_info(path) : (mt_file_info){0};
    *id = (mt_file_id){file.device, file.inode};
    return file.kind == MT_REGULAR_FILE;
}

static bool same_id(mt_file_id a, mt_file_id b) {
    return a.device == b.device && a.inode == b.inode;
}

mt_status mt_model_note_source_file(mt_model *model, const char *path) {
    mt_file_id id;
    return identify(path, &id) ? mt_push(model->source_files, id) : MT_OK;
}

mt_status mt_model_note_source_files(mt_model *model) {
    for (size_t i = 0; i < mt_count(model->libraries); i++) {
        MT_TRY(mt_model_note_source_file(model, model->libraries[i]));
    }
    for (size_t i = 0; i < mt_count(model->materials); i++) {
        const mt_material *material = &model->materials[i];
        for (size_t texture = 0; texture < material->texture_count; texture++) {
            MT_TRY(mt_model_note_source_file(model, material->textures[texture].found_at));
        }
    }
    return mt_model_note_source_file(model, model->path);
}

bool mt_is_source_file(const mt_model *model, const char *path) {
    mt_file_id id;
    if (!identify(path, &id)) {
        return false;
    }
    for (size_t i = 0; i < mt_count(model->source_files); i++) {
        if (same_id(id, model->source_files[i])) {
            return true;
        }
    }
    return false;
}

bool mt_is_model_file(const mt_model *model, const char *path) {
    mt_file_id own, other;
    return identify(model->path, &own) && identify(path, &other) && same_id(own, other);
}

mt_status mt_spare_source_file(const mt_model *model, const char *path, const mt_context *context) {
    return mt_is_source_file(model, path)
               ? mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(path),
                         "this file is part of the source model; choose another name or folder")
               : MT_OK;
}

mt_status mt_allow_in_place(const mt_model *model, const char *path, mt_transaction *transaction,
                            const mt_context *context) {
    if (mt_transaction_is_in_memory(transaction) || !identify(path, &(mt_file_id){0})) {
        return MT_OK;
    }
    return mt_is_model_file(model, path) ? mt_transaction_allow_source(transaction, path)
                                         : mt_spare_source_file(model, path, context);
}
