/* Going through a chunk's lines, and the statements that hold no geometry. */
#include "formats/obj/parse/statements.h"

#include "base/text/text.h"

typedef enum role {
    VERTEX,  /* `detail` is an mt_obj_list */
    ELEMENT, /* an mt_primitive */
    NAME,    /* an mt_obj_statement_kind */
    SMOOTHING,
    WEIGHTS,
    SKIPPED /* an mt_obj_note_kind */
} role;

typedef struct keyword {
    const char *word;
    role role;
    unsigned detail;
} keyword;

static const keyword keywords[] = {
    {"v", VERTEX, MT_OBJ_V},
    {"f", ELEMENT, MT_TRIANGLES},
    {"vt", VERTEX, MT_OBJ_VT},
    {"vn", VERTEX, MT_OBJ_VN},
    {"usemtl", NAME, MT_OBJ_MATERIAL},
    {"s", SMOOTHING, 0},
    {"g", NAME, MT_OBJ_GROUPS},
    {"o", NAME, MT_OBJ_OBJECT},
    {"l", ELEMENT, MT_LINES},
    {"p", ELEMENT, MT_POINTS},
    {"vw", WEIGHTS, 0},
    {"mtllib", NAME, MT_OBJ_LIBRARIES},
    {"fo", ELEMENT, MT_TRIANGLES}, /* the older spelling of `f` */
};

static const char *const free_form_words[] = {
    "vp",   "cstype", "deg", "bmat", "step",  "curv",  "curv2", "surf", "parm", "trim", "hole",
    "scrv", "sp",     "end", "con",  "ctech", "stech", "bsp",   "bzp",  "cdc",  "cdp",  "res"};

/* The rest of Wavefront's specification. */
static const char *const ignored_words[] = {"mg",        "bevel",  "c_interp", "d_interp",
                                            "lod",       "maplib", "usemap",   "shadow_obj",
                                            "trace_obj", "call",   "csh"};

static bool is_among(mt_span word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mt_span_is(word, words[i])) {
            return true;
        }
    }
    return false;
}

static keyword look_up(mt_span word) {
    for (size_t i = 0; i < MT_LENGTH(keywords); i++) {
        if (mt_span_is(word, keywords[i].word)) {
            return keywords[i];
        }
    }
    if (is_among(word, free_form_words, MT_LENGTH(free_form_words))) {
        return (keyword){.role = SKIPPED, .detail = MT_NOTE_FREE_FORM};
    }
    const bool known = is_among(word, ignored_words, MT_LENGTH(ignored_words));
    return (keyword){.role = SKIPPED,
                     .detail = known ? MT_NOTE_IGNORED_STATEMENT : MT_NOTE_UNKNOWN_STATEMENT};
}

static mt_status close_run(mt_obj_chunk *chunk) {
    const size_t first = chunk->run.first_element;
    if (first == chunk->element_count) {
        return MT_OK;
    }
    const mt_obj_statement run = {.kind = MT_OBJ_ELEMENTS,
                                  .line = chunk->counts_only ? 0 : chunk->element_lines[first],
                                  .primitive = chunk->run.primitive,
                                  .element_count = (uint32_t)(chunk->element_count - first),
                                  .corner_count =
                                      (uint32_t)(chunk->corner_count - chunk->run.first_corner)};
    chunk->run.first_element = chunk->element_count;
    chunk->run.first_corner = chunk->corner_count;
    return mt_push(chunk->statements, run);
}

static mt_status add_statement(const mt_obj_reading *reading, mt_obj_statement_kind kind,
                               uint32_t smoothing) {
    MT_TRY(close_run(reading->chunk));
    return mt_push(reading->chunk->statements, (mt_obj_statement){.kind = kind,
                                                                  .line = reading->line,
                                                                  .text = reading->rest.begin,
                                                                  .smoothing = smoothing});
}

static mt_status read_smoothing(const mt_obj_reading *reading) {
    int64_t group;
    if (mt_obj_read_integer(reading->rest, &group) && group >= 0 && group < MT_NONE) {
        return add_statement(reading, MT_OBJ_SMOOTHING, (uint32_t)group);
    }
    const bool on = mt_span_is(reading->rest, "on");
    if (on || mt_span_is(reading->rest, "off")) {
        return add_statement(reading, MT_OBJ_SMOOTHING, on);
    }
    mt_obj_note_here(reading, MT_NOTE_UNUSABLE_STATEMENT, reading->keyword);
    return MT_OK;
}

/* ZBrush writes eight hexadecimal digits per vertex. Its legend starts with the same word. */
static mt_status read_comment(const mt_obj_reading *reading) {
    static const char prefix[] = "#MRGB ";
    enum { WORD_DIGITS = 8 };
    if (!mt_starts_with(reading->rest.begin, prefix)) {
        return add_statement(reading, MT_OBJ_COMMENT, 0);
    }
    const mt_span digits =
        mt_span_trimmed((mt_span){reading->rest.begin + strlen(prefix), reading->rest.end});
    if (digits.begin + strspn(digits.begin, "0123456789abcdefABCDEF") != digits.end) {
        return add_statement(reading, MT_OBJ_COMMENT, 0);
    }
    if (mt_span_size(digits) % WORD_DIGITS != 0) {
        mt_obj_note_here(reading, MT_NOTE_EXTRA_FIELDS,
                         (mt_span){reading->rest.begin, digits.begin - 1});
    }
    for (const char *at = digits.begin; digits.end - at >= WORD_DIGITS; at += WORD_DIGITS) {
        uint32_t word = 0;
        for (int i = 0; i < WORD_DIGITS; i++) {
            word = word << 4 | (uint32_t)((at[i] & 0xF) + (at[i] > '9' ? 9 : 0));
        }
        MT_TRY(mt_push(reading->chunk->paint, word));
    }
    return MT_OK;
}

/* Skipping "v1 2 3" or "f,1,2,3" would change the shape, unlike skipping some other word. */
static bool is_mangled_geometry(mt_span word) {
    const char *after = word.begin + 1;
    return (*word.begin == 'v' || *word.begin == 'f') && after < word.end &&
           strchr("0123456789+-.,;:\xC2\xE3", *after);
}

static mt_status read_statement(mt_obj_reading *reading, keyword key) {
    mt_obj_chunk *chunk = reading->chunk;
    switch (key.role) {
    case VERTEX:
        return mt_obj_read_vertex(reading, key.detail);
    case ELEMENT:
        if (chunk->run.primitive != key.detail) {
            MT_TRY(close_run(chunk));
            chunk->run.primitive = key.detail;
        }
        return mt_obj_read_element(reading);
    case NAME:
        return add_statement(reading, key.detail, 0);
    case SMOOTHING:
        return read_smoothing(reading);
    case WEIGHTS:
        return chunk->counts_only ? MT_OK : mt_obj_read_weights(reading);
    case SKIPPED:
        break;
    }
    if (is_mangled_geometry(reading->keyword)) {
        return mt_obj_refuse(reading, MT_E_MALFORMED,
                             "'%.*s' is not a statement: blanks or tabs must separate the fields",
                             MT_QUOTE_SPAN(reading->keyword));
    }
    mt_obj_note_here(reading, key.detail, reading->keyword);
    return MT_OK;
}

static bool begins_word(mt_span start, const char *word) {
    return strncmp(start.begin, word, mt_span_size(start)) == 0;
}

static bool is_cut(const mt_obj_reading *reading, keyword key) {
    const bool bare = reading->rest.begin == reading->rest.end;
    switch (key.role) {
    case VERTEX:
        return mt_obj_vertex_is_cut(reading->rest, key.detail);
    case ELEMENT:
        return mt_obj_element_is_cut(reading->rest, key.detail);
    case SMOOTHING:
        return begins_word(reading->rest, "off") && !mt_span_is(reading->rest, "off");
    case WEIGHTS:
        return mt_obj_count_fields(reading->rest) % 2 == 0;
    case NAME:
        return bare && (key.detail == MT_OBJ_MATERIAL || key.detail == MT_OBJ_LIBRARIES);
    case SKIPPED:
        break;
    }
    return bare &&
           (begins_word(reading->keyword, "usemtl") || begins_word(reading->keyword, "mtllib"));
}

static bool has_text(const char *at, const char *end) {
    while (at < end && (*at == '\0' || mt_obj_is_blank(*at) || mt_obj_is_line_end(*at))) {
        at++;
    }
    return at < end;
}

/* One NUL may close a line, and a run of them the file. Anywhere else they stand for lost text. */
static mt_status note_nuls(const mt_obj_reading *reading, const mt_obj_line *line) {
    mt_obj_chunk *chunk = reading->chunk;
    mt_obj_note_times(&chunk->notes, MT_NOTE_NUL, reading->line, line->nul_count, MT_NO_SAMPLE);
    if (line->nul_count > 1 && !chunk->ends_in_padding) {
        chunk->ends_in_padding = true;
        chunk->padding_line = reading->line;
    }
    return line->binary ? mt_obj_refuse(reading, MT_E_NOT_A_MESH, MT_OBJ_NUL_MESSAGE) : MT_OK;
}

static mt_status read_line(mt_obj_chunk *chunk, mt_obj_text *text) {
    mt_obj_reading reading = {.chunk = chunk, .line = text->line};
    reading.keyword = mt_obj_take_keyword(text);
    const bool is_statement = reading.keyword.begin < reading.keyword.end;
    const keyword key = is_statement ? look_up(reading.keyword) : (keyword){0};
    const bool of_names =
        key.role == NAME || (key.role == SKIPPED && key.detail != MT_NOTE_FREE_FORM);
    const mt_obj_line line = mt_obj_take_rest(text, !is_statement ? MT_COMMENT_LINE
                                                    : of_names    ? MT_NAME_LINE
                                                                  : MT_NUMBER_LINE);
    reading.rest = line.rest;
    if (line.nul_count > 0) {
        MT_TRY(note_nuls(&reading, &line));
    }
    if (!is_statement) {
        if (*line.rest.begin == '\\' && mt_span_size(line.rest) > 1) {
            mt_obj_note_here(&reading, MT_NOTE_UNKNOWN_STATEMENT, line.rest);
        }
        return *line.rest.begin == '#' ? read_comment(&reading) : MT_OK;
    }
    if (line.dangling || (line.unterminated && is_cut(&reading, key))) {
        return mt_obj_refuse(&reading, MT_E_TRUNCATED,
                             "the file is cut short in the middle of this '%.*s' statement",
                             MT_QUOTE_SPAN(reading.keyword));
    }
    return read_statement(&reading, key);
}

static mt_status read_lines(mt_obj_chunk *chunk, mt_obj_text *text, bool shortcuts) {
    const char *start = text->at;
    if (shortcuts && !chunk->counts_only) {
        mt_obj_mark_non_digits(chunk, *text);
    }
    while (true) {
        if (shortcuts && chunk->counts_only) {
            mt_obj_count_plain_lines(chunk, text);
        } else if (shortcuts) {
            mt_obj_read_plain_lines(chunk, start, text);
        }
        if (text->at == text->end) {
            return close_run(chunk);
        }
        const bool was_padding = chunk->ends_in_padding;
        MT_TRY(read_line(chunk, text));
        if (chunk->ends_in_padding && !was_padding && has_text(text->at, text->end)) {
            const mt_obj_reading padding = {.chunk = chunk, .line = chunk->padding_line};
            return mt_obj_refuse(&padding, MT_E_NOT_A_MESH, MT_OBJ_NUL_MESSAGE);
        }
    }
}

void mt_obj_chunk_parse(mt_obj_chunk *chunk, mt_obj_text text, bool shortcuts) {
    chunk->has_text = has_text(text.at, text.end);
    chunk->fault.status = read_lines(chunk, &text, shortcuts);
    chunk->line_count = text.line;
    if (chunk->colored_count > 0) {
        mt_obj_pad_colors(chunk, chunk->counts[MT_OBJ_V]);
    }
}
