/* The one OBJ parser: chunks are parsed in parallel, and handed to a consumer in order. */
#ifndef MT_FORMATS_OBJ_PARSE_PARSE_H
#define MT_FORMATS_OBJ_PARSE_PARSE_H

#include "formats/obj/parse/chunk.h"

typedef struct mt_obj_totals {
    uint64_t counts[MT_OBJ_LIST_COUNT];
    uint64_t elements, corners;
    mt_obj_notes notes;
} mt_obj_totals;

typedef struct mt_obj_consumer {
    /* One chunk at a time, in file order. Relative slots are in range, but not yet resolved. */
    mt_status (*accept)(void *user, mt_obj_chunk *chunk);
    /* Optional, and in parallel: the place for all work that does not need the order. */
    void (*follow_up)(void *user, mt_obj_chunk *chunk);
    void *user;
    bool counts_only;
} mt_obj_consumer;

/* `totals` starts zeroed. Reports errors, but leaves the notes to the caller, who may add more. */
mt_status mt_obj_stream(const mt_input *input, const mt_read_options *options,
                        const mt_context *context, const mt_obj_consumer *consumer,
                        mt_obj_totals *totals);

/* Refuses a file that has no vertices, or only free-form geometry. */
mt_status mt_obj_require_mesh(const mt_obj_totals *totals, const char *file,
                              const mt_context *context);

#endif
