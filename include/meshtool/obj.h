/* The streaming OBJ parser, for programs that build their own structures. */
#ifndef MESHTOOL_OBJ_H
#define MESHTOOL_OBJ_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

/* The three lists that a corner indexes. */
typedef enum mt_obj_list { MT_OBJ_V, MT_OBJ_VT, MT_OBJ_VN, MT_OBJ_LIST_COUNT } mt_obj_list;

typedef enum mt_obj_statement_kind {
    MT_OBJ_ELEMENTS, /* a run of `f`, of `l` or of `p` lines */
    MT_OBJ_OBJECT,
    MT_OBJ_GROUPS,
    MT_OBJ_MATERIAL,
    MT_OBJ_SMOOTHING,
    MT_OBJ_LIBRARIES,
    MT_OBJ_COMMENT
} mt_obj_statement_kind;

typedef struct mt_obj_statement {
    mt_obj_statement_kind kind;
    uint32_t line;
    const char *text;       /* what follows the keyword, or a whole comment; NULL for elements */
    uint32_t smoothing;     /* the group; 0 is off */
    mt_primitive primitive; /* a run covers the batch's next `element_count` elements */
    uint32_t element_count;
    uint32_t corner_count;
} mt_obj_statement;

/* One pair of a `vw` line. */
typedef struct mt_obj_weight {
    uint32_t position;
    uint32_t joint;
    float weight;
    uint32_t line;
} mt_obj_weight;

/* What one stretch of the file says. Every line in it counts on from `first_line`. */
typedef struct mt_obj_batch {
    uint64_t first_line;
    uint64_t counts_before[MT_OBJ_LIST_COUNT];
    size_t counts[MT_OBJ_LIST_COUNT];
    const uint32_t *lines[MT_OBJ_LIST_COUNT];
    const double *positions;      /* xyz; may be NaN or infinite */
    const float *colors;          /* rgba as written, and NaN where not; NULL if none is */
    const float *texcoords;       /* uv */
    const float *texcoord_depths; /* the third numbers; NULL if all are 0 */
    const float *normals;         /* xyz */

    size_t element_count;
    const uint32_t *element_ends; /* one past each element's last corner */
    const uint32_t *element_lines;
    size_t corner_count;
    /* Per corner: an index from 0 into the whole file's list, or MT_NONE; NULL may stand for all
     * MT_NONE. It may point ahead, so only the end of the file shows whether it is in range. */
    const uint32_t *indices[MT_OBJ_LIST_COUNT];

    const mt_obj_statement *statements;
    size_t statement_count;
    const mt_obj_weight *weights;
    size_t weight_count;
    const uint32_t *paint; /* the words of ZBrush's #MRGB comments, as 0xMMRRGGBB */
    size_t paint_count;
} mt_obj_batch;

/* The batch lasts only as long as the call. Any other result than MT_OK ends the parse with it.
 * Calls never overlap, but may come from any of the context's threads. */
typedef mt_status mt_obj_callback(void *user, const mt_obj_batch *batch);

/* Parses in parallel and in constant memory, and passes on the batches one at a time, in file
 * order. Of the options, `encoding` and `chunk_size` apply; no library is opened.
 * Fails on input that cannot be read or parsed, perhaps after some batches. The caller judges what
 * takes the whole file: indices that point ahead, non-finite positions and a lack of vertices. */
MT_API mt_status mt_obj_parse(const mt_input *input, const mt_read_options *options,
                              const mt_context *context, mt_obj_callback *on_batch, void *user);

MT_END_DECLARATIONS

#endif
