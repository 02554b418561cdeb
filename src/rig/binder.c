/* Matching names to a rig: whole, cut short, or without their prefixes. */
#include "rig/binder.h"

static mt_status map_add(mt_name_map *map, const char *name, size_t length, uint32_t target) {
    uint32_t index;
    MT_TRY(mt_names_intern(&map->names, name, length, &index));
    return index < mt_count(map->targets) ? MT_OK : mt_push(map->targets, target);
}

static uint32_t map_find(const mt_name_map *map, const char *name, size_t length) {
    const uint32_t index = mt_names_find(&map->names, name, length);
    return index < mt_count(map->targets) ? map->targets[index] : MT_NONE;
}

/* A name that ends in a separator has no prefix. */
static size_t prefix_length(const char *name, size_t length) {
    size_t prefix = length;
    while (prefix > 0 && name[prefix - 1] != ':' && name[prefix - 1] != '|') {
        prefix--;
    }
    return prefix < length ? prefix : 0;
}

const char *mt_bare_name(const char *name) {
    return name + prefix_length(name, strlen(name));
}

/* CP932 has one byte for ASCII and for half-width katakana, U+FF61 to U+FF9F, and else two. */
static size_t cp932_size(const char *character) {
    const bool is_katakana =
        strncmp(character, "\uFF61", 3) >= 0 && strncmp(character, "\uFF9F", 3) <= 0;
    return (uint8_t)character[0] < 0x80 || is_katakana ? 1 : 2;
}

size_t mt_mmd_cut_length(const char *name, size_t field_size) {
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

mt_status mt_binder_init(mt_binder *binder, const mt_rig *rig, mt_bind_to kind, size_t field_size) {
    *binder = (mt_binder){0};
    const size_t count = kind == MT_BIND_JOINTS ? mt_count(rig->joints) : mt_count(rig->morphs);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = kind == MT_BIND_JOINTS ? rig->joints[i].name : rig->morphs[i].name;
        const char *bare = mt_bare_name(name);
        const size_t cut = mt_mmd_cut_length(name, field_size);
        MT_TRY(map_add(&binder->whole, name, strlen(name), i));
        MT_TRY(map_add(&binder->bare, bare, strlen(bare), i));
        MT_TRY(cut > 0 ? map_add(&binder->cut, name, cut, i) : MT_OK);
    }
    return MT_OK;
}

void mt_binder_clear(mt_binder *binder) {
    mt_name_map *maps[] = {&binder->whole, &binder->cut, &binder->bare};
    for (size_t i = 0; i < MT_LENGTH(maps); i++) {
        mt_names_free(&maps[i]->names);
        mt_release(maps[i]->targets);
    }
}

uint32_t mt_binder_find(const mt_binder *binder, const char *name, size_t length) {
    uint32_t target = map_find(&binder->whole, name, length);
    const size_t half = strlen(MT_HALF_CHARACTER);
    if (target == MT_NONE && length >= half &&
        memcmp(name + length - half, MT_HALF_CHARACTER, half) == 0) {
        length -= half;
    }
    if (target == MT_NONE) {
        target = map_find(&binder->cut, name, length);
    }
    const size_t prefix = prefix_length(name, length);
    return target != MT_NONE ? target : map_find(&binder->bare, name + prefix, length - prefix);
}

bool mt_is_base_morph(const char *name, size_t length) {
    return length == strlen("base") && memcmp(name, "base", length) == 0;
}

void mt_warn_of_unbound(const mt_names *unbound, const char *file, const mt_context *context) {
    const size_t count = mt_count(unbound->list);
    if (count > 0) {
        mt_warn_times(context, MT_W_UNBOUND_NAME, mt_in_file(file), count,
                      "bones and morphs that the model lacks are skipped, such as '%s'",
                      unbound->list[0]);
    }
}
