#include "formats/obj/parse/notes.h"

#include <stdio.h>

/* A message is `before`, the sample, then `after`. */
static const struct {
    mt_warning_code code;
    const char *before, *after;
} messages[MT_NOTE_KIND_COUNT] = {
    [MT_NOTE_UNKNOWN_STATEMENT] = {MT_W_UNKNOWN_STATEMENT, "'",
                                   "' is not an OBJ statement, and is skipped"},
    [MT_NOTE_IGNORED_STATEMENT] = {MT_W_IGNORED_DATA, "'", "' statements are not read"},
    [MT_NOTE_UNUSABLE_STATEMENT] = {MT_W_UNUSABLE_STATEMENT, "this '",
                                    "' statement cannot be used, and is skipped"},
    [MT_NOTE_FREE_FORM] = {MT_W_FREE_FORM, "free-form geometry ('", "') is skipped"},
    [MT_NOTE_DECIMAL_COMMA] = {MT_W_DECIMAL_COMMA, "the comma in '",
                               "' is read as a decimal point"},
    [MT_NOTE_EXTRA_FIELDS] = {MT_W_IGNORED_DATA, "this '",
                              "' statement has more fields than can be used; the rest are skipped"},
    [MT_NOTE_BROKEN_ATTRIBUTE] = {MT_W_UNUSABLE_STATEMENT, "this '",
                                  "' statement lacks a number, and is replaced"},
    [MT_NOTE_NON_FINITE] = {MT_W_NON_FINITE_ATTRIBUTE, "a normal, texcoord or colour with '",
                            "' in it is not finite, and is replaced"},
    [MT_NOTE_SHORT_FACE] = {MT_W_SHORT_FACE, "this '",
                            "' statement has too few corners, and is skipped"},
    [MT_NOTE_BAD_ATTRIBUTE_INDEX] =
        {MT_W_BAD_ATTRIBUTE_INDEX,
         "a corner names a texcoord or normal that does not exist, and goes without", ""},
    [MT_NOTE_STRAY_WEIGHT] = {MT_W_BROKEN_REFERENCE,
                              "a 'vw' weight is for a vertex that does not exist, and is skipped",
                              ""},
    [MT_NOTE_NON_UTF8_NAME] = {MT_W_NON_UTF8_NAME, "the name '", "' is not UTF-8"},
    [MT_NOTE_NUL] = {MT_W_NUL_PADDING, MT_OBJ_PADDING_MESSAGE, ""},
};

void mt_obj_note_times(mt_obj_notes *notes, mt_obj_note_kind kind, uint64_t line, uint64_t count,
                       mt_span sample) {
    mt_obj_note *note = &notes->of[kind];
    if (note->count == 0 || line < note->line) {
        note->line = line;
        if (sample.begin) {
            snprintf(note->sample, sizeof note->sample, "%.*s", MT_QUOTE_SPAN(sample));
        }
    }
    note->count += count;
}

void mt_obj_notes_merge(mt_obj_notes *notes, const mt_obj_notes *more, uint64_t first_line) {
    for (size_t kind = 0; kind < MT_NOTE_KIND_COUNT; kind++) {
        mt_obj_note *note = &notes->of[kind];
        if (note->count == 0) {
            *note = more->of[kind];
            note->line += first_line;
        } else {
            note->count += more->of[kind].count;
        }
    }
}

void mt_obj_notes_report(const mt_obj_notes *notes, const char *file, const mt_context *context) {
    for (size_t kind = 0; kind < MT_NOTE_KIND_COUNT; kind++) {
        const mt_obj_note *note = &notes->of[kind];
        const uint64_t harmless = kind == MT_NOTE_NUL; /* ZBrush closes every file with one */
        if (note->count > harmless) {
            mt_warn_times(context, messages[kind].code, mt_at_line(file, note->line),
                          kind == MT_NOTE_NUL ? 1 : note->count, "%s%s%s", messages[kind].before,
                          note->sample, messages[kind].after);
        }
    }
}
