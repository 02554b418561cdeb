/* The STL reader, for binary and ASCII files. Corners with equal coordinates share a position. */
#include "base/io/cursor.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "base/text/words.h"
#include "base/threads/pipeline.h"
#include "formats/formats.h"
#include "formats/stl/facets.h"
#include "formats/stl/stl.h"
#include "mesh/model.h"

typedef struct stl_reader {
    mt_model *model;
    const mt_read_options *options;
    const mt_context *context;
    mt_index_table positions;
    mt_dvec3 wanted; /* the position being looked up */
    mt_words words;
    mt_fault flaws; /* the lines that were read past; `first` is a line */
    mt_fault colors;
} stl_reader;

static bool is_wanted(const void *key, uint32_t index) {
    const stl_reader *reader = key;
    const mt_dvec3 known = reader->model->positions[index];
    return known.x == reader->wanted.x && known.y == reader->wanted.y &&
           known.z == reader->wanted.z;
}

static mt_status add_corner(stl_reader *reader, mt_dvec3 point, mt_place place) {
    mt_model *model = reader->model;
    if (!mt_dvec3_is_finite(point)) {
        return mt_fail(reader->context, MT_E_BAD_POSITION, place, "a vertex is NaN or infinite");
    }
    if (mt_count(model->corner_positions) == MT_MAX_ELEMENTS) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, place, "there are more than %u corners",
                       MT_MAX_ELEMENTS);
    }
    reader->wanted = mt_dvec3_add(point, (mt_dvec3){0, 0, 0}); /* so that -0 hashes as 0 */
    const uint64_t hash = mt_hash(&reader->wanted, sizeof reader->wanted);
    uint32_t index = mt_index_table_find(&reader->positions, hash, is_wanted, reader);
    if (index == MT_NONE) {
        index = (uint32_t)mt_count(model->positions);
        MT_TRY(mt_push(model->positions, reader->wanted));
        MT_TRY(mt_index_table_add(&reader->positions, hash, index));
    }
    return mt_push(model->corner_positions, index);
}

/* The cursor is at the first of `count` facets, which are all there. */
static mt_status read_binary(stl_reader *reader, mt_cursor *cursor, uint32_t count) {
    mt_model *model = reader->model;
    model->float_positions = true;
    MT_TRY(mt_model_begin_run(model, MT_PLAIN_RUN));
    if (count > MT_MAX_ELEMENTS / 3) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, mt_in_file(model->path),
                       "there are more than %u corners", MT_MAX_ELEMENTS);
    }
    mt_stl_findings found;
    MT_TRY(mt_stl_weld_facets(cursor->bytes + cursor->offset, count, mt_pool_of(reader->context),
                              model, &found));
    if (found.bad_facet != MT_NONE) {
        const uint64_t offset = cursor->offset + (uint64_t)found.bad_facet * MT_STL_FACET_SIZE;
        return mt_fail(reader->context, MT_E_BAD_POSITION, mt_at_byte(model->path, offset),
                       "a vertex is NaN or infinite");
    }
    mt_cursor_take(cursor, (size_t)count * MT_STL_FACET_SIZE);
    if (found.has_colors || memmem(cursor->bytes, MT_STL_TITLE_SIZE, "COLOR=", strlen("COLOR="))) {
        mt_warn(reader->context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                "facet colours are not read");
    }
    if (mt_cursor_left(cursor) >= MT_STL_FACET_SIZE) {
        mt_warn(reader->context, MT_W_IGNORED_DATA, mt_at_byte(model->path, cursor->offset),
                "%zu bytes follow the %u triangles that the header counts", mt_cursor_left(cursor),
                count);
    }
    return MT_OK;
}

static mt_place here(const stl_reader *reader) {
    return mt_at_line(reader->model->path, reader->words.line);
}

static mt_word next_word(stl_reader *reader) {
    mt_words_seek(&reader->words);
    return mt_words_next(&reader->words);
}

static mt_status unexpected(stl_reader *reader, mt_word found, const char *expected) {
    if (reader->words.at == reader->words.end) {
        return mt_fail(reader->context, MT_E_TRUNCATED, here(reader),
                       "the file is cut short where it needs %s", expected);
    }
    return mt_fail(reader->context, MT_E_MALFORMED, here(reader), "expected %s, not '%.*s'",
                   expected, MT_QUOTE_WORD(found));
}

/* Whether `word` is the two parts joined, or is the first and the second follows. Programs differ
 * in where they put blanks, and `usually_joined` says which form is no flaw. */
static bool is_keyword(stl_reader *reader, mt_word word, const char *first, const char *second,
                       bool usually_joined) {
    const size_t length = MT_MIN(strlen(first), word.length);
    if (!mt_word_is((mt_word){word.text, length}, first)) {
        return false;
    }
    const bool joined = word.length > length;
    const mt_words before = reader->words;
    const mt_word rest =
        joined ? (mt_word){word.text + length, word.length - length} : next_word(reader);
    if (!mt_word_is(rest, second)) {
        reader->words = before;
        return false;
    }
    if (joined != usually_joined) {
        mt_fault_note(&reader->flaws, reader->words.line);
    }
    return true;
}

/* The next word that does not start a line of colour, which some programs add. */
static mt_word next_statement(stl_reader *reader) {
    mt_word word = next_word(reader);
    for (; mt_word_is(word, "color"); word = next_word(reader)) {
        mt_fault_note(&reader->colors, reader->words.line);
        mt_words_finish_line(&reader->words);
    }
    return word;
}

static mt_status read_vertex(stl_reader *reader) {
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!mt_words_seek(&reader->words) || !mt_words_number(&reader->words, &xyz[axis])) {
            return unexpected(reader, next_word(reader), "a number");
        }
    }
    return add_corner(reader, (mt_dvec3){xyz[0], xyz[1], xyz[2]}, here(reader));
}

/* After "facet". The normal says nothing that the winding does not, and is often wrong. */
static mt_status read_facet(stl_reader *reader) {
    mt_word word = next_statement(reader);
    for (int skipped = 0; !is_keyword(reader, word, "outer", "loop", false); skipped++) {
        if (skipped == 4) {
            return unexpected(reader, word, "'outer loop'");
        }
        word = next_statement(reader);
    }
    if (reader->options->keep_lines) {
        MT_TRY(mt_push(reader->model->face_lines, reader->words.line));
    }
    size_t corners = 0;
    for (; mt_word_is(word = next_statement(reader), "vertex"); corners++) {
        MT_TRY(read_vertex(reader));
    }
    if (corners < 3 || !is_keyword(reader, word, "end", "loop", true)) {
        return unexpected(reader, word, corners < 3 ? "'vertex'" : "'endloop'");
    }
    word = next_statement(reader);
    if (!is_keyword(reader, word, "end", "facet", true)) {
        return unexpected(reader, word, "'endfacet'");
    }
    return mt_model_end_face(reader->model);
}

static mt_status begin_object(stl_reader *reader, mt_word name, mt_place place) {
    mt_model *model = reader->model;
    mt_run run = MT_PLAIN_RUN;
    char *decoded = NULL;
    if (reader->options->encoding) {
        MT_TRY(mt_text_decode(name.text, name.length, reader->options->encoding, reader->context,
                              &decoded));
        name = (mt_word){decoded, strlen(decoded)};
    }
    const mt_status status =
        name.length > 0 ? mt_names_intern(&model->objects, name.text, name.length, &run.object)
                        : MT_OK;
    free(decoded);
    MT_TRY(status);
    if (run.object != MT_NONE) {
        mt_warn_unless_utf8(reader->context, place, model->objects.list[run.object]);
    }
    return mt_model_begin_run(model, run);
}

/* Whether the word starts with the keyword. A name that is joined to it is a flaw. */
static bool starts_line(stl_reader *reader, mt_word word, const char *keyword) {
    const size_t length = strlen(keyword);
    if (word.length < length || !mt_word_is((mt_word){word.text, length}, keyword)) {
        return false;
    }
    if (word.length > length) {
        mt_fault_note(&reader->flaws, reader->words.line);
    }
    reader->words.at = word.text + length;
    return true;
}

/* Two words are common enough here to pass without a warning. */
static bool ends_solid(stl_reader *reader, mt_word word) {
    return mt_word_is(word, "end") ? starts_line(reader, next_word(reader), "solid")
                                   : starts_line(reader, word, "endsolid");
}

/* A `solid` inside another, or an `endsolid` outside one, leaves no doubt of any facet. */
static mt_status read_ascii(stl_reader *reader) {
    bool inside = false, begun = false;
    mt_word name = {0};
    mt_place place = here(reader);
    for (mt_word word; (word = next_statement(reader)).length > 0 || inside;) {
        if (inside && mt_word_is(word, "facet")) {
            MT_TRY(begun ? MT_OK : begin_object(reader, name, place));
            begun = true;
            MT_TRY(read_facet(reader));
            continue;
        }
        const bool opens = starts_line(reader, word, "solid");
        if (!opens && !ends_solid(reader, word)) {
            return unexpected(reader, word, inside ? "'facet' or 'endsolid'" : "'solid'");
        }
        if (opens == inside) {
            mt_fault_note(&reader->flaws, reader->words.line);
        }
        inside = opens;
        begun = false;
        place = here(reader);
        name = mt_words_finish_line(&reader->words);
    }
    return MT_OK;
}

static void report_flaws(const stl_reader *reader) {
    const char *path = reader->model->path;
    if (reader->flaws.count > 0) {
        mt_warn_times(reader->context, MT_W_REPAIRED, mt_at_line(path, reader->flaws.first),
                      reader->flaws.count,
                      "a keyword is repeated, missing, split or joined to the next word");
    }
    if (reader->colors.count > 0) {
        mt_warn_times(reader->context, MT_W_IGNORED_DATA, mt_at_line(path, reader->colors.first),
                      reader->colors.count, "facet colours are not read");
    }
}

/* Binary titles often start with "solid" too, but a count's high byte is 0. */
static bool looks_like_ascii(mt_words words) {
    const size_t size = (size_t)(words.end - words.at);
    const char *start = words.at;
    return mt_words_seek(&words) && (size_t)(words.end - words.at) >= strlen("solid") &&
           mt_word_is((mt_word){words.at, strlen("solid")}, "solid") &&
           (!memchr(start, '\0', MT_MIN(size, MT_STL_HEADER_SIZE)) ||
            memmem(start, MT_MIN(size, 512), "outer loop", strlen("outer loop")));
}

static mt_status read_stl(stl_reader *reader, const uint8_t *bytes) {
    const mt_place file = mt_in_file(reader->model->path);
    mt_cursor cursor = {.bytes = bytes, .size = mt_count(bytes)};
    mt_cursor_take(&cursor, MT_STL_TITLE_SIZE);
    const uint32_t count = mt_cursor_unsigned(&cursor, sizeof count);
    const bool fits = mt_cursor_can_hold(&cursor, count, MT_STL_FACET_SIZE);
    const bool fits_exactly = fits && mt_cursor_left(&cursor) == (size_t)count * MT_STL_FACET_SIZE;
    reader->words = mt_words_of(bytes, cursor.size);
    if (!fits_exactly && looks_like_ascii(reader->words)) {
        MT_TRY(read_ascii(reader));
        report_flaws(reader);
    } else if (fits) {
        MT_TRY(read_binary(reader, &cursor, count));
    } else if (cursor.overrun || !memchr(bytes, '\0', cursor.size)) {
        return mt_fail(reader->context, MT_E_NOT_A_MESH, file,
                       "this is not an STL file: it is not binary STL, and does not start with "
                       "'solid'");
    } else {
        return mt_fail(reader->context, MT_E_TRUNCATED, mt_at_byte(file.file, cursor.size),
                       "the header counts %u triangles, but the file holds %zu", count,
                       mt_cursor_left(&cursor) / MT_STL_FACET_SIZE);
    }
    return mt_face_count(reader->model) > 0
               ? MT_OK
               : mt_fail(reader->context, MT_E_NOT_A_MESH, file, "the file has no triangles");
}

mt_status mt_stl_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    uint8_t *bytes;
    MT_TRY(mt_input_read_all(input, context, &bytes));
    stl_reader reader = {.model = model, .options = options, .context = context};
    const mt_status status = read_stl(&reader, bytes);
    mt_index_table_free(&reader.positions);
    mt_release(bytes);
    return status;
}
