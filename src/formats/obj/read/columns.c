#include "formats/obj/read/columns.h"

#include "base/os.h"

enum { COLUMN_COUNT = 11 };

typedef enum transfer { COPY, ADD_CORNERS_BEFORE, ADD_FIRST_LINE } transfer;

/* One of the model's arrays, and a chunk's part of it. Counts are in the array's own elements. */
typedef struct column {
    void *array_address;
    size_t element_size;
    size_t start, count;
    const void *source; /* NULL if the chunk has no such values */
    int filler;         /* the byte that then stands in: 0xFF makes NaN, or MT_NONE */
    transfer transfer;
} column;

typedef struct column_list {
    column of[COLUMN_COUNT];
} column_list;

#define COLUMN(array, ...)                                                                         \
    { &(array), sizeof *(array), __VA_ARGS__ }

static column_list list_columns(const mt_obj_columns *columns, const mt_obj_chunk *chunk) {
    mt_model *model = columns->model;
    mt_vertex_stream *texcoords = &model->streams[MT_STREAM_TEXCOORD];
    mt_vertex_stream *normals = &model->streams[MT_STREAM_NORMAL];
    const uint64_t *before = chunk->counts_before;
    const size_t *counts = chunk->counts;
    const bool lines = columns->keep_lines;
    return (column_list){{
        COLUMN(model->positions, before[MT_OBJ_V], counts[MT_OBJ_V], chunk->positions, 0, COPY),
        COLUMN(model->streams[MT_STREAM_COLOR].values, 4 * before[MT_OBJ_V], 4 * counts[MT_OBJ_V],
               chunk->colored_count > 0 ? chunk->colors : NULL, 0xFF, COPY),
        COLUMN(model->position_lines, before[MT_OBJ_V], counts[MT_OBJ_V],
               lines ? chunk->lines[MT_OBJ_V] : NULL, 0, ADD_FIRST_LINE),
        COLUMN(texcoords->values, 2 * before[MT_OBJ_VT], 2 * counts[MT_OBJ_VT], chunk->texcoords, 0,
               COPY),
        COLUMN(model->texcoord_depths, before[MT_OBJ_VT], counts[MT_OBJ_VT],
               chunk->has_depths ? chunk->depths : NULL, 0, COPY),
        COLUMN(normals->values, 3 * before[MT_OBJ_VN], 3 * counts[MT_OBJ_VN], chunk->normals, 0,
               COPY),
        COLUMN(model->corner_positions, chunk->corners_before, chunk->corner_count,
               chunk->slots[MT_OBJ_V], 0, COPY),
        COLUMN(texcoords->indices, chunk->corners_before, chunk->corner_count,
               mt_obj_has_indices(chunk, MT_OBJ_VT) ? chunk->slots[MT_OBJ_VT] : NULL, 0xFF, COPY),
        COLUMN(normals->indices, chunk->corners_before, chunk->corner_count,
               mt_obj_has_indices(chunk, MT_OBJ_VN) ? chunk->slots[MT_OBJ_VN] : NULL, 0xFF, COPY),
        COLUMN(model->face_starts, 1 + chunk->elements_before, chunk->element_count,
               chunk->element_ends, 0, ADD_CORNERS_BEFORE),
        COLUMN(model->face_lines, chunk->elements_before, chunk->element_count,
               lines ? chunk->element_lines : NULL, 0, ADD_FIRST_LINE),
    }};
}

static char *array_of(const column *part) {
    char *array;
    memcpy(&array, part->array_address, sizeof array);
    return array;
}

/* Room for the rest of the file at this chunk's rate, so that a large array seldom moves. What
 * stays untouched costs only address space. */
static mt_status grow(const column *part, double share_left) {
    const bool is_new = !array_of(part);
    const size_t needed = part->start + part->count;
    const double foreseen = (double)needed + 1.25 * (double)part->count * share_left;
    if (foreseen > (double)MT_MAX_ELEMENTS * 4 ||
        mt_array_reserve(part->array_address, part->element_size, (size_t)foreseen) != MT_OK) {
        MT_TRY(mt_array_reserve(part->array_address, part->element_size, needed));
    }
    if (is_new) {
        memset(array_of(part), part->filler, part->start * part->element_size);
    }
    return MT_OK;
}

mt_status mt_obj_claim_room(mt_obj_columns *columns, const mt_obj_chunk *chunk) {
    const column_list list = list_columns(columns, chunk);
    for (const column *part = list.of; part < list.of + COLUMN_COUNT; part++) {
        const char *array = array_of(part);
        if (part->count == 0 || (!array && !part->source)) {
            continue;
        }
        if (part->start + part->count > stbds_arrcap(array)) {
            mt_os_lock_shared(&columns->moving, true);
            const mt_status status = grow(part, chunk->share_left);
            mt_os_unlock_shared(&columns->moving, true);
            MT_TRY(status);
        }
        MT_TRY(mt_array_resize(part->array_address, part->element_size, part->start + part->count,
                               false));
    }
    return MT_OK;
}

static void fill(const column *part, const mt_obj_chunk *chunk) {
    void *target = array_of(part) + part->start * part->element_size;
    const uint32_t *offsets = part->source;
    const size_t count = part->count;
    mt_os_prefault(target, count * part->element_size);
    if (!part->source) {
        memset(target, part->filler, count * part->element_size);
    } else if (part->transfer == COPY) {
        memcpy(target, part->source, count * part->element_size);
    } else if (part->transfer == ADD_CORNERS_BEFORE) {
        const uint32_t before = (uint32_t)chunk->corners_before;
        for (size_t i = 0; i < count; i++) {
            ((uint32_t *)target)[i] = before + offsets[i];
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            ((uint64_t *)target)[i] = chunk->first_line + offsets[i];
        }
    }
}

void mt_obj_fill_room(mt_obj_columns *columns, mt_obj_chunk *chunk) {
    mt_obj_chunk_resolve(chunk);
    mt_os_lock_shared(&columns->moving, false);
    const column_list list = list_columns(columns, chunk);
    for (const column *part = list.of; part < list.of + COLUMN_COUNT; part++) {
        if (part->count > 0 && array_of(part)) {
            fill(part, chunk);
        }
    }
    mt_os_unlock_shared(&columns->moving, false);
}

void mt_obj_trim_columns(mt_obj_columns *columns) {
    const column_list list = list_columns(columns, &(mt_obj_chunk){0});
    for (const column *part = list.of; part < list.of + COLUMN_COUNT; part++) {
        mt_array_trim(part->array_address, part->element_size);
    }
}
