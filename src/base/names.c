#include "base/names.h"

#include "base/array.h"
#include "base/text/text.h"

typedef struct name_key {
    char *const *list;
    const char *name;
    size_t length;
} name_key;

static bool name_matches(const void *user, uint32_t index) {
    const name_key *key = user;
    const char *listed = key->list[index];
    return strncmp(listed, key->name, key->length) == 0 && strlen(listed) == key->length;
}

uint32_t mt_names_find(const mt_names *names, const char *name, size_t length) {
    return mt_index_table_find(&names->table, mt_hash(name, length), name_matches,
                               &(name_key){names->list, name, length});
}

mt_status mt_names_intern(mt_names *names, const char *name, size_t length, uint32_t *index) {
    *index = mt_names_find(names, name, length);
    if (*index != MT_NONE) {
        return MT_OK;
    }
    const size_t count = mt_count(names->list);
    MT_TRY(mt_index_table_reserve(&names->table, count + 1));
    char *copy = strndup(name, length);
    if (!copy || mt_push(names->list, copy) != MT_OK) {
        free(copy);
        return MT_OUT_OF_MEMORY;
    }
    *index = (uint32_t)count;
    return mt_index_table_add(&names->table, mt_hash(name, length), *index);
}

mt_status mt_names_add_unique(mt_names *names, const char *name, size_t number, uint32_t *index) {
    char *unique = strdup(name);
    while (unique && mt_names_find(names, unique, strlen(unique)) != MT_NONE) {
        char *longer = mt_text_format("%s#%zu", unique, number);
        free(unique);
        unique = longer;
    }
    MT_TRY(mt_allocated(unique));
    const mt_status status = mt_names_intern(names, unique, strlen(unique), index);
    free(unique);
    return status;
}

const char *mt_names_nearest(const mt_names *names, const char *wanted) {
    mt_suggestion nearest = {.wanted = wanted};
    for (size_t i = 0; i < mt_count(names->list); i++) {
        mt_suggestion_offer(&nearest, names->list[i]);
    }
    return nearest.best;
}

mt_status mt_names_copy(const mt_names *names, mt_names *copy) {
    *copy = (mt_names){0};
    for (size_t i = 0; i < mt_count(names->list); i++) {
        uint32_t index;
        if (mt_names_intern(copy, names->list[i], strlen(names->list[i]), &index) != MT_OK) {
            mt_names_free(copy);
            return MT_OUT_OF_MEMORY;
        }
    }
    return MT_OK;
}

void mt_names_free(mt_names *names) {
    mt_release_strings(names->list);
    names->list = NULL;
    mt_index_table_free(&names->table);
}
