/* A glTF file's JSON, read through values that know their own path.
 *
 * As with a cursor, failure is sticky: the first fault is reported and kept in `status`, and a
 * getter that fails returns its fallback. So read a whole record, then check once. */
#ifndef MT_FORMATS_GLTF_READ_DOCUMENT_H
#define MT_FORMATS_GLTF_READ_DOCUMENT_H

#include "base/names.h"
#include "base/text/json_tree.h"

#include <meshtool/model.h>

typedef struct mt_gltf_bytes {
    const uint8_t *data;
    size_t size;
} mt_gltf_bytes;

/* Small flaws that other programs read past. */
typedef enum mt_gltf_flaw {
    MT_GLTF_NULL_MEMBER,
    MT_GLTF_NEGATIVE_INDEX,
    MT_GLTF_NUMERIC_FLAG,
    MT_GLTF_SHORT_VERSION,
    MT_GLTF_WRONG_LENGTH,
    MT_GLTF_LISTED_AGAIN,
    MT_GLTF_LEFTOVER_INDICES,
    MT_GLTF_EXTRA_COMPONENT,
    MT_GLTF_INDEX_TYPE,
    /* Files with these are read without a warning, so they draw only a note. */
    MT_GLTF_FIRST_HARMLESS_FLAW,
    MT_GLTF_UNNORMALIZED_COLOR = MT_GLTF_FIRST_HARMLESS_FLAW,
    MT_GLTF_NEGATIVE_TIME,
    MT_GLTF_UNCARRIED
} mt_gltf_flaw;

typedef struct mt_gltf_document {
    const mt_input *input;
    const mt_read_options *options;
    const mt_context *context;
    mt_status status;
    mt_json_tree json;
    mt_gltf_bytes binary_chunk;
    mt_gltf_bytes *buffers;       /* each loaded on first use */
    mt_gltf_bytes *decoded_views; /* per buffer view, once a compressed one has been used */
    uint8_t **blocks;             /* the arrays that all these bytes are in */
    mt_names files;               /* the buffer files read so far */
    mt_gltf_bytes *file_contents;
    uint64_t size;      /* of all that has been read */
    uint64_t allowance; /* how many more numbers the file may expand to */
    mt_names ignored;
    bool requires_draco;
    uint32_t flaws;       /* a bit for each kind that has been reported */
    const char *optional; /* while something optional is read, what to call it */
} mt_gltf_document;

enum { MT_GLTF_MAX_DEPTH = 8 };

typedef struct mt_gltf_value {
    mt_gltf_document *document;
    const mt_json_node *json; /* NULL when absent, and so are all its members */
    size_t depth;
    struct {
        const char *key; /* NULL for an element of an array */
        size_t index;
    } path[MT_GLTF_MAX_DEPTH];
} mt_gltf_value;

mt_place mt_gltf_place(const mt_gltf_document *document);

/* Reports "path.of[1].value: message", unless there was a failure before. */
void mt_gltf_report(mt_gltf_value at, mt_error_code code, const char *format, ...) MT_PRINTF(3, 4);

static inline mt_status mt_gltf_failure(const mt_gltf_document *document) {
    return document->status == MT_OK ? MT_INVALID_INPUT : document->status;
}

#define mt_gltf_fail(at, ...) (mt_gltf_report(at, __VA_ARGS__), mt_gltf_failure((at).document))

/* Reports "path.of[1].value: message" for the first flaw of each kind. */
void mt_gltf_repair(mt_gltf_value at, mt_gltf_flaw flaw, const char *format, ...) MT_PRINTF(3, 4);

/* These go round a part that the model can do without. A fault between them draws only a note that
 * `what` is left out; a NULL `what` makes it an error as usual. The second takes what the first
 * returned and the part's status, and passes on any other failure. `left_out` may be NULL. */
const char *mt_gltf_begin_optional(mt_gltf_document *document, const char *what);
mt_status mt_gltf_end_optional(mt_gltf_document *document, const char *outer, mt_status status,
                               bool *left_out);

/* Shared accessors and accessors with no data let a small file describe a huge model.
 * Each byte read earns an allowance, and all work is paid for from it before it is done. */
void mt_gltf_earn(mt_gltf_document *document, size_t bytes);
mt_status mt_gltf_spend(mt_gltf_value on, uint64_t numbers);

mt_gltf_value mt_gltf_root(mt_gltf_document *document);

/* A member of the root, and element `index` of such a member; absent for MT_NONE. */
mt_gltf_value mt_gltf_top(mt_gltf_document *document, const char *key);
mt_gltf_value mt_gltf_entry(mt_gltf_document *document, const char *list, uint32_t index);

/* The place of such an element in its list. */
static inline uint32_t mt_gltf_entry_index(mt_gltf_value entry) {
    return (uint32_t)entry.path[1].index;
}

/* A member that is null counts as absent. */
mt_gltf_value mt_gltf_get(mt_gltf_value object, const char *key);
mt_gltf_value mt_gltf_require(mt_gltf_value object, const char *key);
mt_gltf_value mt_gltf_extension(mt_gltf_value object, const char *name);
mt_gltf_value mt_gltf_at(mt_gltf_value array, size_t index);
size_t mt_gltf_length(mt_gltf_value array);

uint64_t mt_gltf_integer(mt_gltf_value value, uint64_t max, uint64_t fallback);
double mt_gltf_number(mt_gltf_value value, double fallback); /* within the range of a float */
const char *mt_gltf_text(mt_gltf_value value, const char *fallback);
bool mt_gltf_flag(mt_gltf_value value);

static inline double mt_gltf_number_at(mt_gltf_value object, const char *key, double fallback) {
    return mt_gltf_number(mt_gltf_get(object, key), fallback);
}

/* Leaves `numbers` as they are if the value is absent. */
void mt_gltf_numbers(mt_gltf_value value, double *numbers, size_t count);

/* An index into the root's `list`, or MT_NONE; and the entry that it refers to. */
uint32_t mt_gltf_index(mt_gltf_value value, const char *list);
mt_gltf_value mt_gltf_follow(mt_gltf_value value, const char *list);

/* The member `key` as an index into `list`. Some exporters write -1 for none. */
uint32_t mt_gltf_optional_index(mt_gltf_value object, const char *key, const char *list);

/* The object's name, or NULL if it has none or an empty one. */
const char *mt_gltf_name(mt_gltf_value object);

#endif
