/* Matching names, whole or cut short, to a rig. */
#include "formats/mmd/binding.h"

#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/mmd/source.h"

static mt_status map_add(mt_name_map *map, const char *name, size_t length, uint32_t target) {
    uint32_t index;
    MT_TRY(mt_names_intern(&map->names, name, length, &index));
    return index < mt_count(map->targets) ? MT_OK : mt_push(map->targets, target);
}

static bool map_find(const mt_name_map *map, const char *name, size_t length, uint32_t *target) {
    const uint32_t index = mt_names_find(&map->names, name, length);
    *target = index < mt_count(map->targets) ? map->targets[index] : MT_NONE;
    return index != MT_NONE;
}

/* CP932 has one byte for ASCII and for half-width katakana, U+FF61 to U+FF9F, and else two. */
static size_t cp932_size(const char *character) {
    const bool is_katakana =
        strncmp(character, "\uFF61", 3) >= 0 && strncmp(character, "\uFF9F", 3) <= 0;
    return (uint8_t)character[0] < 0x80 || is_katakana ? 1 : 2;
}

/* How many bytes of a UTF-8 name fit in the field whole; 0 if the name leaves room to spare. */
static size_t cut_length(const char *name, size_t field_size) {
    size_t used = 0;
    size_t length = 0;
    for (; name[length]; length++) {
        const bool starts_character = ((uint8_t)name[length] & 0xC0) != 0x80;
        used += starts_character ? cp932_size(name + length) : 0;
        if (used > field_size) {
            return length;
        }
    }
    return used == field_size ? length : 0;
}

mt_status mt_binder_init(mt_binder *binder, const mt_rig *rig, mt_bind_to kind, size_t field_size,
                         mt_names *unbound) {
    *binder = (mt_binder){.field_size = field_size, .unbound = unbound};
    const size_t count = kind == MT_BIND_JOINTS ? mt_count(rig->joints) : mt_count(rig->morphs);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = kind == MT_BIND_JOINTS ? rig->joints[i].name : rig->morphs[i].name;
        const size_t cut = cut_length(name, field_size);
        MT_TRY(map_add(&binder->whole, name, strlen(name), i));
        if (cut > 0) {
            MT_TRY(map_add(&binder->cut, name, cut, i));
        }
    }
    /* MMD saves a key for a PMD's base morph, which is no morph to miss. */
    return kind == MT_BIND_MORPHS ? map_add(&binder->whole, "base", strlen("base"), MT_NONE)
                                  : MT_OK;
}

void mt_binder_clear(mt_binder *binder) {
    mt_name_map *maps[] = {&binder->whole, &binder->cut, &binder->fields};
    for (size_t i = 0; i < MT_LENGTH(maps); i++) {
        mt_names_free(&maps[i]->names);
        mt_release(maps[i]->targets);
    }
}

mt_status mt_bind_name(mt_binder *binder, const char *name, size_t length, uint32_t *target) {
    if (map_find(&binder->whole, name, length, target) ||
        map_find(&binder->cut, name, length, target)) {
        return MT_OK;
    }
    uint32_t index;
    return mt_names_intern(binder->unbound, name, length, &index);
}

mt_status mt_bind_field(mt_binder *binder, const uint8_t *field, const mt_context *context,
                        uint32_t *target) {
    const size_t size = strnlen((const char *)field, binder->field_size);
    if (map_find(&binder->fields, (const char *)field, size, target)) {
        return MT_OK;
    }
    char *name;
    MT_TRY(mt_text_decode(field, size, MT_MMD_ENCODING, context, &name));
    /* Half a character at the end shows that the name went on, so a longer one is meant. */
    const bool went_on = size == binder->field_size && cut_length(name, size) == 0;
    mt_status status = MT_OK;
    if (!went_on || !map_find(&binder->cut, name, strlen(name), target)) {
        status = mt_bind_name(binder, name, strlen(name), target);
    }
    free(name);
    MT_TRY(status);
    return map_add(&binder->fields, (const char *)field, size, *target);
}

void mt_warn_of_unbound(const mt_names *unbound, const char *file, const mt_context *context) {
    const size_t count = mt_count(unbound->list);
    if (count > 0) {
        mt_warn_times(context, MT_W_UNBOUND_NAME, mt_in_file(file), count,
                      "bones and morphs that the model lacks are skipped, such as '%s'",
                      unbound->list[0]);
    }
}

mt_transform mt_moved_from_rest(const mt_joint *joint, vec3s translation, versors rotation) {
    mt_transform moved = joint->rest;
    mt_vec3_store(moved.translation, glms_vec3_add(mt_vec3_load(moved.translation), translation));
    mt_quat_store(moved.rotation, glms_quat_mul(mt_quat_load(moved.rotation), rotation));
    return moved;
}

char *mt_name_of_file(const char *path) {
    const char *name = mt_path_base_name(path);
    const size_t extension = strlen(mt_path_extension(name));
    return strndup(name, strlen(name) - (extension > 0 ? extension + 1 : 0));
}
