#include "cli/run/messages.h"

#include "cli/print/terminal.h"
#include "cli/system.h"

#include <inttypes.h>

const char *const severity_names[] = {
    [MT_WARNING] = "warning", [MT_ERROR] = "error", [MT_NOTE] = "note"};

enum { MOST_TEXTS_OF_A_CODE = 12 };

/* One of these codes covers many different things, so the first message cannot stand for all. */
static bool has_many_topics(const char *code) {
    static const char *const codes[] = {"unused-option",  "ignored-data", "repaired",
                                        "lost-in-output", "approximated", "bound-tracks"};
    for (size_t i = 0; i < LENGTH(codes); i++) {
        if (strcmp(codes[i], code) == 0) {
            return true;
        }
    }
    return false;
}

static const char *copy_unless_null(const char *text) {
    return text ? copy_of(text) : NULL;
}

static const mt_location *copy_of_location(const mt_location *location) {
    mt_location *copy = must(malloc(sizeof *copy));
    *copy = *location;
    copy->object = copy_unless_null(location->object);
    copy->joint = copy_unless_null(location->joint);
    copy->animation = copy_unless_null(location->animation);
    return copy;
}

mt_diagnostic copy_of_message(const mt_diagnostic *diagnostic) {
    mt_diagnostic copy = *diagnostic;
    copy.message = copy_of(diagnostic->message);
    copy.file = copy_unless_null(diagnostic->file);
    copy.location = diagnostic->location ? copy_of_location(diagnostic->location) : NULL;
    return copy;
}

void add_message(mt_diagnostic **messages, const mt_diagnostic *diagnostic) {
    size_t texts_left = has_many_topics(diagnostic->code) ? MOST_TEXTS_OF_A_CODE : 1;
    for (size_t i = 0; i < arrlenu(*messages); i++) {
        mt_diagnostic *earlier = &(*messages)[i];
        if (strcmp(earlier->code, diagnostic->code) == 0 &&
            earlier->severity == diagnostic->severity &&
            (--texts_left == 0 || strcmp(earlier->message, diagnostic->message) == 0)) {
            earlier->count += diagnostic->count;
            return;
        }
    }
    arrput(*messages, copy_of_message(diagnostic));
}

void free_messages(mt_diagnostic *messages) {
    for (size_t i = 0; i < arrlenu(messages); i++) {
        free((char *)messages[i].message);
        free((char *)messages[i].file);
        const mt_location *location = messages[i].location;
        if (location) {
            free((char *)location->object);
            free((char *)location->joint);
            free((char *)location->animation);
            free((mt_location *)location);
        }
    }
    arrfree(messages);
}

bool has_message(const mt_diagnostic *messages, mt_severity severity) {
    for (size_t i = 0; i < arrlenu(messages); i++) {
        if (messages[i].severity == severity) {
            return true;
        }
    }
    return false;
}

static void print_message(const mt_diagnostic *message) {
    const bool color = wants_color(STANDARD_ERROR);
    static const style styles[] = {
        [MT_WARNING] = STYLE_YELLOW, [MT_ERROR] = STYLE_RED, [MT_NOTE] = STYLE_DIM};
    print_styled(stderr, color, STYLE_BOLD, message->file ? message->file : "meshtool");
    if (message->line > 0) {
        fprintf(stderr, ":%" PRIu64, message->line);
    } else if (message->offset >= 0) {
        fprintf(stderr, ": offset %" PRId64, message->offset);
    }
    fputs(": ", stderr);
    print_styled(stderr, color, styles[message->severity], severity_names[message->severity]);
    print_safely(stderr, ": %s", message->message);
    if (message->count > 1) {
        fprintf(stderr, " (%" PRIu64 " in all)", message->count);
    }
    fprintf(stderr, " [%s]\n", message->code);
}

void print_messages(const mt_diagnostic *messages, bool quiet, bool strict) {
    for (size_t i = 0; i < arrlenu(messages); i++) {
        if (!quiet || messages[i].severity == MT_ERROR ||
            (strict && messages[i].severity == MT_WARNING)) {
            print_message(&messages[i]);
        }
    }
}

json_t *messages_json(const mt_diagnostic *messages) {
    json_t *array = json_array();
    for (size_t i = 0; i < arrlenu(messages); i++) {
        const mt_diagnostic *each = &messages[i];
        json_t *object =
            json_pack("{ss ss so so so so}", "severity", severity_names[each->severity], "code",
                      each->code, "file", text_json(each->file), "line",
                      each->line ? count_json(each->line) : json_null(), "message",
                      text_json(each->message), "count", count_json(each->count));
        if (each->offset >= 0) {
            json_object_set_new(object, "offset", json_integer(each->offset));
        }
        if (each->location) {
            add_location_json(object, each->location);
        }
        json_array_append_new(array, object);
    }
    return array;
}
