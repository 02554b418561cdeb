/* Unpacking and checking a dump. A damaged file may have corrupted the process that sent it. */
#include "formats/assimp/dump.h"

#include "base/array.h"
#include "base/io/cursor.h"
#include "base/text/text.h"

static mt_status append_piece(assimp_dump *dump, assimp_piece piece, const uint8_t *items) {
#define AS_PLACE(name, type) {offsetof(assimp_dump, name), sizeof(type)},
    static const struct { size_t offset, item_size; } lists[] = {ASSIMP_LISTS(AS_PLACE)};
    const size_t item_size = lists[piece.list].item_size;
    return mt_array_append((char *)dump + lists[piece.list].offset, item_size, items,
                           piece.size / item_size);
}

static mt_status split_text(assimp_dump *dump, const char *encoding, const mt_context *context) {
    for (size_t at = 0; at < mt_count(dump->text);) {
        const char *string = dump->text + at;
        const size_t length = strnlen(string, mt_count(dump->text) - at);
        MT_TRY(mt_push(dump->strings, NULL));
        char **copy = &mt_last(dump->strings);
        MT_TRY(encoding ? mt_text_decode(string, length, encoding, context, copy)
                        : mt_allocated(*copy = strndup(string, length)));
        at += length + 1;
    }
    return MT_OK;
}

#define HAS(list, index) ((index) < mt_count(dump->list))
#define MAY_HAVE(list, index) ((index) == MT_NONE || HAS(list, index))
#define HOLDS(list, range) ((uint64_t)(range).first + (range).count <= mt_count(dump->list))

static bool nodes_are_sound(const assimp_dump *dump) {
    bool sound = mt_count(dump->nodes) > 0;
    for (size_t i = 0; i < mt_count(dump->nodes); i++) {
        const assimp_node *node = &dump->nodes[i];
        sound &= HAS(strings, node->name) && HOLDS(node_parts, node->parts) &&
                 (i == 0 ? node->parent == MT_NONE : node->parent < i);
    }
    for (size_t i = 0; i < mt_count(dump->node_parts); i++) {
        sound &= HAS(parts, dump->node_parts[i]);
    }
    for (size_t i = 0; i < mt_count(dump->cameras); i++) {
        sound &= HAS(strings, dump->cameras[i].node_name);
    }
    for (size_t i = 0; i < mt_count(dump->lights); i++) {
        sound &= HAS(strings, dump->lights[i].node_name);
    }
    return sound;
}

static bool bone_is_sound(const assimp_dump *dump, const assimp_bone *bone, uint32_t vertex_count) {
    bool sound = HAS(strings, bone->name) && HOLDS(weights, bone->weights);
    for (size_t i = 0; sound && i < bone->weights.count; i++) {
        sound = dump->weights[bone->weights.first + i].vertex < vertex_count;
    }
    return sound;
}

static bool part_is_sound(const assimp_dump *dump, const assimp_part *part) {
    bool sound = HAS(strings, part->name) && MAY_HAVE(materials, part->material) &&
                 HOLDS(face_sizes, part->faces) && HOLDS(corners, part->corners) &&
                 HOLDS(bones, part->bones) &&
                 (part->vertex_count == 0 || part->attributes[ASSIMP_POSITIONS] != MT_NONE);
    for (size_t i = 0; i < ASSIMP_ATTRIBUTES; i++) {
        const uint64_t size = (uint64_t)part->vertex_count * mt_assimp_width(i);
        sound &=
            part->attributes[i] == MT_NONE || part->attributes[i] + size <= mt_count(dump->floats);
    }
    uint64_t corner_count = 0;
    for (size_t i = 0; sound && i < part->faces.count; i++) {
        corner_count += dump->face_sizes[part->faces.first + i];
    }
    for (size_t i = 0; sound && i < part->corners.count; i++) {
        sound = dump->corners[part->corners.first + i] < part->vertex_count;
    }
    for (size_t i = 0; sound && i < part->bones.count; i++) {
        sound = bone_is_sound(dump, &dump->bones[part->bones.first + i], part->vertex_count);
    }
    return sound && corner_count == part->corners.count;
}

static bool materials_are_sound(const assimp_dump *dump) {
    bool sound = true;
    for (size_t i = 0; i < mt_count(dump->materials); i++) {
        sound &= HAS(strings, dump->materials[i].name);
        for (size_t slot = 0; slot < MT_SLOT_COUNT; slot++) {
            const assimp_map *map = &dump->materials[i].maps[slot];
            sound &= MAY_HAVE(strings, map->path) && MAY_HAVE(images, map->image) &&
                     map->wraps[0] <= MT_WRAP_MIRROR && map->wraps[1] <= MT_WRAP_MIRROR;
        }
    }
    for (size_t i = 0; i < mt_count(dump->images); i++) {
        sound &= HOLDS(image_bytes, dump->images[i]);
    }
    return sound;
}

static bool clips_are_sound(const assimp_dump *dump) {
    bool sound = true;
    for (size_t i = 0; i < mt_count(dump->clips); i++) {
        sound &= HAS(strings, dump->clips[i].name) && HOLDS(channels, dump->clips[i].channels);
    }
    for (size_t i = 0; i < mt_count(dump->channels); i++) {
        const assimp_channel *channel = &dump->channels[i];
        sound &= HAS(strings, channel->node_name);
        for (size_t part = 0; part < MT_LENGTH(channel->keys); part++) {
            sound &= HOLDS(keys, channel->keys[part]);
        }
    }
    return sound;
}

static bool is_sound(const assimp_dump *dump) {
    bool sound = nodes_are_sound(dump) && materials_are_sound(dump) && clips_are_sound(dump);
    for (size_t i = 0; sound && i < mt_count(dump->parts); i++) {
        sound = part_is_sound(dump, &dump->parts[i]);
    }
    for (size_t i = 0; i < mt_count(dump->remarks); i++) {
        sound &= HAS(strings, dump->remarks[i]);
    }
    return sound;
}

mt_status mt_assimp_dump_unpack(const uint8_t *bytes, size_t size, const char *encoding,
                                mt_place where, const mt_context *context, assimp_dump *dump) {
    for (mt_cursor cursor = {.bytes = bytes, .size = size}; !dump->endings;) {
        assimp_piece piece;
        mt_cursor_copy(&cursor, &piece, sizeof piece);
        const uint8_t *items = mt_cursor_take(&cursor, piece.size);
        if (!items || piece.list >= ASSIMP_LIST_COUNT) {
            return mt_fail(
                context, MT_E_MALFORMED, where,
                "is damaged: assimp crashed on it, or passed its limit on time or memory");
        }
        MT_TRY(append_piece(dump, piece, items));
    }
    MT_TRY(split_text(dump, encoding, context));
    if (HAS(strings, dump->endings->error)) {
        return mt_fail(context, MT_E_MALFORMED, where, "assimp cannot read it: %s",
                       dump->strings[dump->endings->error]);
    }
    return is_sound(dump) ? MT_OK
                          : mt_fail(context, MT_E_BAD_INDEX, where,
                                    "is damaged: an index or a count is out of range");
}

void mt_assimp_dump_free(assimp_dump *dump) {
#define AS_RELEASE(name, type) mt_release(dump->name);
    ASSIMP_LISTS(AS_RELEASE)
    mt_release_strings(dump->strings);
}
