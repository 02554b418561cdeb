/* The object, groups, material and smoothing group in force, for any consumer of the parser.
 * A name enters the model only once an element has it. */
#ifndef MT_FORMATS_OBJ_READ_NAMING_H
#define MT_FORMATS_OBJ_READ_NAMING_H

#include "formats/obj/parse/chunk.h"
#include "mesh/model.h"

/* A statement's text, kept until an element follows it. */
typedef struct mt_obj_pending {
    char *text;
    uint64_t line;
    bool waiting;
} mt_obj_pending;

typedef struct mt_obj_mentions {
    mt_names names;
    uint64_t *first_lines;
} mt_obj_mentions;

typedef struct mt_obj_naming {
    mt_model *model;
    mt_obj_notes *notes;

    /* In force after mt_obj_naming_settle. */
    uint32_t object;
    uint32_t *groups;  /* distinct */
    uint32_t material; /* an index into `materials` */
    uint32_t smoothing;

    mt_obj_pending next_object, next_groups, next_material;
    uint64_t *group_lines; /* per group: the last `g` line that listed it */
    mt_obj_mentions materials, libraries;
    uint32_t *model_materials; /* per mention, after mt_obj_naming_finish */
} mt_obj_naming;

mt_obj_naming mt_obj_naming_for(mt_model *model, mt_obj_notes *notes);
void mt_obj_naming_free(mt_obj_naming *naming);

/* Takes any statement but a run of elements. */
mt_status mt_obj_naming_apply(mt_obj_naming *naming, const mt_obj_chunk *chunk,
                              const mt_obj_statement *statement);

/* Call it before each run of elements. */
mt_status mt_obj_naming_settle(mt_obj_naming *naming);

/* Reads the libraries, so that the model lists their materials first and the undefined ones last.
 */
mt_status mt_obj_naming_finish(mt_obj_naming *naming, const char *file,
                               const mt_read_options *options, const mt_context *context);

static inline uint32_t mt_obj_model_material(const mt_obj_naming *naming, uint32_t mention) {
    return mention == MT_NONE ? MT_NONE : naming->model_materials[mention];
}

#endif
