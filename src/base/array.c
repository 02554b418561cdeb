/* stb_ds's one copy. Its names are changed, so that a program can link its own beside ours. */
#define stbds_arrfreef mt_stbds_arrfreef
#define stbds_arrgrowf mt_stbds_arrgrowf
#define stbds_hash_bytes mt_stbds_hash_bytes
#define stbds_hash_string mt_stbds_hash_string
#define stbds_hmdel_key mt_stbds_hmdel_key
#define stbds_hmfree_func mt_stbds_hmfree_func
#define stbds_hmget_key mt_stbds_hmget_key
#define stbds_hmget_key_ts mt_stbds_hmget_key_ts
#define stbds_hmput_default mt_stbds_hmput_default
#define stbds_hmput_key mt_stbds_hmput_key
#define stbds_rand_seed mt_stbds_rand_seed
#define stbds_shmode_func mt_stbds_shmode_func
#define stbds_stralloc mt_stbds_stralloc
#define stbds_strreset mt_stbds_strreset

/* stb_ds never checks realloc, so this returns NULL from its caller for it. */
#define STBDS_REALLOC(context, block, size)                                                        \
    ({                                                                                             \
        void *grown_ = realloc(block, size);                                                       \
        if (!grown_) {                                                                             \
            return NULL;                                                                           \
        }                                                                                          \
        grown_;                                                                                    \
    })
#define STBDS_FREE(context, block) free(block)
#define STB_DS_IMPLEMENTATION
#include "base/array.h"

#include "base/os.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

static void *array_at(const void *array_address) {
    void *array;
    memcpy(&array, array_address, sizeof array);
    return array;
}

mt_status mt_array_reserve(void *array_address, size_t element_size, size_t capacity) {
    void *array = array_at(array_address);
    if (array && capacity <= stbds_arrcap(array)) {
        return MT_OK;
    }
    /* stb_ds may double the request, and does not check for overflow. */
    if (capacity > PTRDIFF_MAX / 4 / element_size) {
        return MT_OUT_OF_MEMORY;
    }
    array = stbds_arrgrowf(array, element_size, 0, MT_MAX(capacity, 1));
    MT_TRY(mt_allocated(array));
    const size_t bytes = stbds_arrcap(array) * element_size;
    if (bytes >= (size_t)2 * HUGE_PAGE_BYTES) {
        /* A page fault costs more than parsing the text that fills the page. */
        mt_os_prefer_huge_pages(stbds_header(array), sizeof(stbds_array_header) + bytes);
    }
    memcpy(array_address, &array, sizeof array);
    return MT_OK;
}

mt_status mt_array_resize(void *array_address, size_t element_size, size_t count, bool zeroed) {
    MT_TRY(mt_array_reserve(array_address, element_size, count));
    char *array = array_at(array_address);
    const size_t old_count = mt_count(array);
    if (zeroed && count > old_count) {
        memset(array + old_count * element_size, 0, (count - old_count) * element_size);
    }
    stbds_header(array)->length = count;
    return MT_OK;
}

mt_status mt_array_append(void *array_address, size_t element_size, const void *items,
                          size_t count) {
    if (count == 0) {
        return MT_OK;
    }
    const size_t old_count = mt_count(array_at(array_address));
    MT_TRY(mt_array_resize(array_address, element_size, old_count + count, false));
    memcpy((char *)array_at(array_address) + old_count * element_size, items, count * element_size);
    return MT_OK;
}

void mt_array_trim(void *array_address, size_t element_size) {
    void *array = array_at(array_address);
    const size_t count = mt_count(array);
    if (!array || (stbds_arrcap(array) - count) * element_size < HUGE_PAGE_BYTES) {
        return;
    }
    stbds_array_header *header =
        realloc(stbds_header(array), sizeof *header + count * element_size);
    if (header) {
        header->capacity = count;
        array = header + 1;
        memcpy(array_address, &array, sizeof array);
    }
}

void mt_release_const(const void *array) {
    char *owned = (char *)array;
    mt_release(owned);
}

void mt_release_strings(char **strings) {
    for (size_t i = 0; i < mt_count(strings); i++) {
        free(strings[i]);
    }
    mt_release(strings);
}

mt_status mt_resize_to_none(uint32_t **indices, size_t count) {
    MT_TRY(mt_resize(*indices, count));
    for (size_t i = 0; i < count; i++) {
        (*indices)[i] = MT_NONE;
    }
    return MT_OK;
}
