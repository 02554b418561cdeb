#include "formats/usd/read/reader.h"

#include "base/text/text.h"

struct usd_memo {
    const void *key;
    size_t size;
    uint32_t *index;
};

typedef struct memo_key {
    const struct usd_memo *memos;
    struct usd_memo wanted;
} memo_key;

static bool memo_matches(const void *key, uint32_t index) {
    const memo_key *sought = key;
    const struct usd_memo *memo = &sought->memos[index];
    return memo->size == sought->wanted.size &&
           memcmp(memo->key, sought->wanted.key, memo->size) == 0;
}

mt_status mt_usd_recall(usd_reader *reader, const void *key, size_t size, uint32_t **index) {
    struct usd_memo memo = {key, size, NULL};
    const uint64_t hash = mt_hash(key, size);
    const uint32_t known = mt_index_table_find(&reader->memo_table, hash, memo_matches,
                                               &(memo_key){reader->memos, memo});
    if (known != MT_NONE) {
        *index = reader->memos[known].index;
        return mt_usd_spend(reader->store, 1, 8);
    }
    MT_TRY(mt_usd_copy(reader->store, key, size, 1, (void *)&memo.key));
    MT_TRY(mt_usd_new(reader->store, memo.index, 1));
    *memo.index = MT_NONE;
    *index = memo.index;
    MT_TRY(mt_push(reader->memos, memo));
    return mt_index_table_add(&reader->memo_table, hash, (uint32_t)mt_count(reader->memos) - 1);
}

static bool changes(const usd_attribute *attribute) {
    for (size_t i = 1; i < mt_usd_sample_count(attribute); i++) {
        const usd_value *a = attribute->samples->samples[0].value;
        const usd_value *b = attribute->samples->samples[i].value;
        if (a == b) {
            continue;
        }
        const bool alike = a->kind == b->kind && a->count == b->count && a->scalar == b->scalar &&
                           a->width == b->width && (a->kind == USD_NUMBERS || a->kind == USD_NAMES);
        const size_t size =
            a->kind == USD_NAMES ? sizeof *a->names : a->width * mt_usd_scalar_size(a->scalar);
        if (!alike || memcmp(a->numbers, b->numbers, a->count * size) != 0) {
            return true;
        }
    }
    return attribute->is_spline;
}

mt_status mt_usd_get(usd_reader *reader, const usd_prim *prim, const char *name,
                     const usd_value **value) {
    const usd_attribute attribute = mt_usd_attribute(&reader->stage, prim, name);
    *value = mt_usd_blend_at(&attribute, reader->rest).before;
    MT_TRY(mt_usd_spend(reader->store, prim->opinions.count + mt_usd_sample_count(&attribute), 1));
    return changes(&attribute) ? mt_usd_skip(reader->store, "the animation of '%s'", name) : MT_OK;
}

const usd_value *mt_usd_uniform(const usd_reader *reader, const usd_prim *prim, const char *name) {
    const usd_attribute attribute = mt_usd_attribute(&reader->stage, prim, name);
    return mt_usd_blend_at(&attribute, reader->rest).before;
}

const char *mt_usd_label(const usd_reader *reader, const usd_prim *prim) {
    const char *shown =
        mt_usd_name(mt_usd_metadata(reader->store, prim->opinions, NULL, USD_KEY_DISPLAY_NAME), "");
    return shown[0] ? shown : prim->name;
}

mt_status mt_usd_add_node(usd_reader *reader, const char *name, uint32_t parent, uint32_t *node) {
    *node = (uint32_t)mt_count(reader->scene->nodes);
    MT_TRY(mt_usd_spend(reader->store, 1, sizeof(mt_scene_node) + strlen(name)));
    MT_TRY(mt_text_is_utf8(name)
               ? MT_OK
               : mt_usd_warn(reader->store, MT_W_NON_UTF8_NAME, "a name is not UTF-8"));
    MT_TRY(mt_scene_add_node(reader->scene, name));
    mt_last(reader->scene->nodes).parent = parent;
    return MT_OK;
}
