/* What a glTF object has beside its data: its name, its extras and its extensions. */
#include "formats/gltf/read/carried.h"

#include "base/array.h"
#include "base/text/text.h"

mt_gltf_support mt_gltf_support_of(const char *extension) {
    /* The first row that matches decides. A closing '_' matches all names that start so. */
    static const struct {
        const char *name;
        mt_gltf_support support;
    } rows[] = {
        {"EXT_mesh_gpu_instancing", MT_GLTF_INTERPRETED},
        {"EXT_meshopt_compression", MT_GLTF_INTERPRETED},
        {"KHR_draco_mesh_compression", MT_GLTF_INTERPRETED},
        {"KHR_lights_punctual", MT_GLTF_INTERPRETED},
        {"KHR_mesh_quantization", MT_GLTF_INTERPRETED},
        {"KHR_meshopt_compression", MT_GLTF_INTERPRETED},
        {"KHR_materials_variants", MT_GLTF_UNKNOWN},
        {"EXT_texture_", MT_GLTF_CARRIED},
        {"KHR_materials_", MT_GLTF_CARRIED},
        {"KHR_texture_", MT_GLTF_CARRIED},
        {"KHR_xmp_json_ld", MT_GLTF_CARRIED},
        {"MSFT_texture_", MT_GLTF_CARRIED},
        {"VRM", MT_GLTF_CARRIED},
        {"VRMC_", MT_GLTF_CARRIED},
    };
    for (size_t i = 0; i < MT_LENGTH(rows); i++) {
        const size_t length = strlen(rows[i].name);
        if (strncmp(extension, rows[i].name, length + (rows[i].name[length - 1] != '_')) == 0) {
            return rows[i].support;
        }
    }
    return MT_GLTF_UNKNOWN;
}

/* Makes the object if it is not there yet, and steals the value. */
static mt_status set_member(json_t **object, const char *key, json_t *value) {
    if (!*object) {
        *object = json_object();
    }
    return json_object_set_new(*object, key, value) == 0 ? MT_OK : MT_OUT_OF_MEMORY;
}

static mt_status gather_extensions(const mt_json_node *extensions, json_t **kept) {
    for (size_t i = 0; i < mt_json_member_count(extensions); i++) {
        const mt_json_node *each = &extensions->children[i];
        if (mt_gltf_support_of(each->key) != MT_GLTF_INTERPRETED) {
            MT_TRY(set_member(kept, each->key, mt_json_value_of(each)));
        }
    }
    return MT_OK;
}

mt_status mt_gltf_carry(mt_gltf_value object, json_t **carried) {
    const mt_json_node *extras = mt_json_member(object.json, "extras");
    if (extras && extras->type != JSON_NULL) {
        MT_TRY(set_member(carried, "extras", mt_json_value_of(extras)));
    }
    json_t *kept = NULL;
    mt_status status = gather_extensions(mt_json_member(object.json, "extensions"), &kept);
    if (status == MT_OK && kept) {
        status = set_member(carried, "extensions", json_incref(kept));
    }
    json_decref(kept);
    return status;
}

mt_status mt_gltf_carry_named(mt_gltf_value object, char **name, json_t **carried) {
    const char *given = mt_json_text_of(mt_json_member(object.json, "name"));
    MT_TRY(mt_text_copy(given && given[0] ? given : NULL, name));
    return mt_gltf_carry(object, carried);
}

mt_status mt_gltf_leave_behind(mt_gltf_value object) {
    if (object.document->flaws & 1U << MT_GLTF_UNCARRIED) {
        return MT_OK;
    }
    json_t *carried = NULL;
    const mt_status status = mt_gltf_carry(object, &carried);
    if (carried) {
        mt_gltf_repair(object, MT_GLTF_UNCARRIED,
                       "the extras and extensions of such objects are not read");
    }
    json_decref(carried);
    return status;
}
