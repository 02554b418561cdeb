#include "formats/obj/parse/splitter.h"

#include "base/array.h"
#include "formats/obj/lines.h"

enum { TAIL_BYTES = 512 };

void mt_obj_fill_gap(const mt_obj_splitter *splitter, mt_obj_piece *piece) {
    if (piece->gap.size > 0) {
        piece->fetch_error = mt_stream_fetch(splitter->stream, piece->gap.stream_offset,
                                             piece->text + piece->gap.start, piece->gap.size);
        piece->gap.size = 0;
    }
    if (piece->fetch_error) {
        piece->size = 0;
    }
}

/* One past the last line end in text[from, size) that surely ends a statement, or 0. A backslash
 * need not continue its line, but that cannot be told from this side. */
static size_t last_boundary(const char *text, size_t from, size_t size) {
    /* The LF of a closing CR may be yet to come. */
    for (size_t at = size - (size > from && text[size - 1] == '\r'); at > from;) {
        const size_t boundary = at--;
        if (!mt_obj_is_line_end(text[at])) {
            continue;
        }
        at -= at > from && text[at] == '\n' && text[at - 1] == '\r';
        while (at > from && mt_obj_is_blank(text[at - 1])) {
            at--;
        }
        if (at > from ? text[at - 1] != '\\' : from == 0) {
            return boundary;
        }
    }
    return 0;
}

static size_t find_boundary(const mt_obj_splitter *splitter, mt_obj_piece *piece) {
    if (piece->gap.size > 0) {
        const size_t boundary =
            last_boundary(piece->text, piece->gap.start + piece->gap.size, piece->size);
        if (boundary > 0) {
            return boundary;
        }
        mt_obj_fill_gap(splitter, piece);
    }
    const bool has_line_end =
        memchr(piece->text, '\n', piece->size) || memchr(piece->text, '\r', piece->size);
    return has_line_end ? last_boundary(piece->text, 0, piece->size) : 0;
}

static mt_status make_room(mt_obj_piece *piece, size_t size) {
    const bool is_new = !piece->buffer;
    /* The next piece starts with the end of this one's last line. */
    MT_TRY(mt_reserve(piece->buffer, size + 2 * (size_t)MT_OBJ_MARGIN + (is_new ? TAIL_BYTES : 0)));
    piece->text = piece->buffer + MT_OBJ_MARGIN;
    return MT_OK;
}

/* Reads until the piece holds a boundary, and cuts it there. The piece never grows past the limit,
 * so the same lines are too long at any chunk size. */
static mt_status read_to_boundary(mt_obj_splitter *splitter, mt_obj_piece *piece, size_t target) {
    for (;; target = MT_MIN(2 * target, MT_OBJ_MAX_LINE)) {
        MT_TRY(make_room(piece, target));
        size_t count;
        piece->stream_failed = mt_stream_read(splitter->stream, piece->text + piece->size,
                                              target - piece->size, &count) != MT_OK;
        piece->size += count;
        splitter->ended = piece->size < target;
        if (splitter->ended && !piece->stream_failed) {
            return MT_OK;
        }
        const size_t boundary = find_boundary(splitter, piece);
        piece->line_too_long = boundary == 0 && piece->size == MT_OBJ_MAX_LINE;
        splitter->ended |= piece->line_too_long || piece->fetch_error;
        if (boundary > 0 || splitter->ended) {
            const size_t left = splitter->ended ? 0 : piece->size - boundary;
            piece->size = boundary;
            return mt_append(splitter->carried, piece->text + boundary, left);
        }
    }
}

static mt_status read_piece(mt_obj_splitter *splitter, mt_obj_piece *piece) {
    const size_t carried = mt_count(splitter->carried);
    const size_t target = MT_MIN(carried + splitter->chunk_size, MT_OBJ_MAX_LINE);
    MT_TRY(make_room(piece, target));
    if (carried > 0) {
        memcpy(piece->text, splitter->carried, carried);
        mt_truncate(splitter->carried, 0);
    }
    piece->size = piece->gap.start = carried;
    if (target > carried + TAIL_BYTES &&
        mt_stream_skip(splitter->stream, target - carried - TAIL_BYTES,
                       &piece->gap.stream_offset)) {
        piece->gap.size = target - carried - TAIL_BYTES;
        piece->size += piece->gap.size;
    }
    MT_TRY(read_to_boundary(splitter, piece, target));
    memset(piece->buffer, 0, MT_OBJ_MARGIN);
    memset(piece->text + piece->size, 0, MT_OBJ_MARGIN);
    return MT_OK;
}

bool mt_obj_split(mt_obj_splitter *splitter, mt_obj_piece *piece) {
    if (splitter->ended) {
        return false;
    }
    *piece = (mt_obj_piece){.buffer = piece->buffer};
    if (read_piece(splitter, piece) != MT_OK) {
        *piece = (mt_obj_piece){.buffer = piece->buffer, .out_of_memory = true};
        splitter->ended = true;
    }
    piece->stream_position = mt_stream_position(splitter->stream);
    return true;
}
