/* Moving chunks' numbers into a model's arrays: room is claimed in order, and filled in parallel.
 */
#ifndef MT_FORMATS_OBJ_READ_COLUMNS_H
#define MT_FORMATS_OBJ_READ_COLUMNS_H

#include "base/os.h"
#include "formats/obj/parse/chunk.h"
#include "mesh/model.h"

typedef struct mt_obj_columns {
    mt_model *model;
    bool keep_lines;
    mt_shared_lock moving; /* held for writing while an array may move */
} mt_obj_columns;

/* One chunk at a time, in order. */
mt_status mt_obj_claim_room(mt_obj_columns *columns, const mt_obj_chunk *chunk);

/* Any thread, any time after the chunk has its room. */
void mt_obj_fill_room(mt_obj_columns *columns, mt_obj_chunk *chunk);

/* Gives back the room that was foreseen and not needed. */
void mt_obj_trim_columns(mt_obj_columns *columns);

#endif
