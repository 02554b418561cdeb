/* Faults in an OBJ that only warn: counted while it is read, and reported once each at the end. */
#ifndef MT_FORMATS_OBJ_PARSE_NOTES_H
#define MT_FORMATS_OBJ_PARSE_NOTES_H

#include "base/report.h"
#include "formats/obj/lines.h"

typedef enum mt_obj_note_kind {
    MT_NOTE_UNKNOWN_STATEMENT,
    MT_NOTE_IGNORED_STATEMENT,
    MT_NOTE_UNUSABLE_STATEMENT,
    MT_NOTE_FREE_FORM,
    MT_NOTE_DECIMAL_COMMA,
    MT_NOTE_EXTRA_FIELDS,
    MT_NOTE_BROKEN_ATTRIBUTE,
    MT_NOTE_NON_FINITE,
    MT_NOTE_SHORT_FACE,
    MT_NOTE_BAD_ATTRIBUTE_INDEX,
    MT_NOTE_STRAY_WEIGHT,
    MT_NOTE_NON_UTF8_NAME,
    MT_NOTE_NUL,
    MT_NOTE_KIND_COUNT
} mt_obj_note_kind;

typedef struct mt_obj_note {
    uint64_t count;
    uint64_t line;   /* the lowest */
    char sample[41]; /* text from that line */
} mt_obj_note;

/* Zeroed is none. */
typedef struct mt_obj_notes {
    mt_obj_note of[MT_NOTE_KIND_COUNT];
} mt_obj_notes;

#define MT_NO_SAMPLE ((mt_span){0})

void mt_obj_note_times(mt_obj_notes *notes, mt_obj_note_kind kind, uint64_t line, uint64_t count,
                       mt_span sample);

/* Adds a chunk's notes, whose lines count on from `first_line`. */
void mt_obj_notes_merge(mt_obj_notes *notes, const mt_obj_notes *more, uint64_t first_line);
void mt_obj_notes_report(const mt_obj_notes *notes, const char *file, const mt_context *context);

#endif
