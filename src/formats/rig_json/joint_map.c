/* Reading and writing a joint map file. */
#include "rig/joint_map.h"

#include "base/text/text.h"
#include "formats/rig_json/document.h"

static mt_status read_root(void *user, const mt_field *root) {
    static const char *const keys[] = {"schema", "joints", NULL};
    mt_joint_map *map = user;
    MT_TRY(mt_field_check_keys(root, keys));
    const mt_field joints = mt_field_member(root, "joints");
    if (!json_is_object(joints.value)) {
        return mt_field_fail(&joints, "expected an object whose keys are the clip's joints");
    }
    const char *source;
    json_t *target;
    json_object_foreach(joints.value, source, target) {
        if (!json_is_string(target) && !json_is_null(target)) {
            const mt_field field = mt_field_member(&joints, source);
            return mt_field_fail(&field, "expected the name of one of the model's joints, or null");
        }
        MT_TRY(mt_joint_map_add(map, (mt_joint_pair){source, json_string_value(target)}));
    }
    return mt_text_copy(root->document->file, &map->file);
}

mt_status mt_joint_map_read(const mt_input *input, const mt_context *context, mt_joint_map **map) {
    MT_TRY(mt_joint_map_create(map));
    const mt_status status = mt_document_read(input, MT_E_BAD_RIG, context, read_root, *map);
    if (status != MT_OK) {
        mt_joint_map_free(*map);
        *map = NULL;
    }
    return status;
}

typedef struct write_call {
    const mt_joint_map *map;
    const char *path;
    const mt_context *context;
} write_call;

static mt_status write_in(void *user, mt_transaction *transaction) {
    const write_call *call = user;
    json_t *joints = json_object();
    for (size_t i = 0; i < mt_joint_map_count(call->map); i++) {
        const mt_joint_pair pair = mt_joint_map_at(call->map, i);
        char *source = mt_text_escape(pair.source, MT_ESCAPE_INVALID);
        mt_json_set(&joints, source, mt_json_text(pair.target));
        free(source);
    }
    return mt_json_write(json_pack("{siso}", "schema", MT_RIG_SCHEMA, "joints", joints), true,
                         transaction, call->path, call->context);
}

mt_status mt_joint_map_write(const mt_joint_map *map, const char *path, mt_transaction *transaction,
                             const mt_context *context) {
    write_call call = {map, path, context};
    return mt_with_transaction(transaction, write_in, &call, context);
}
