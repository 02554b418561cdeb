#include "inspect/finding.h"

#include "base/text/text.h"

#include <meshtool/inspect.h>

typedef struct sentence {
    char text[2048];
    size_t length;
} sentence;

MT_PRINTF(2, 0) static void add_list(sentence *to, const char *format, va_list arguments) {
    const size_t room = sizeof to->text - to->length;
    if (room > sizeof "...") {
        mt_text_print(to->text + to->length, room, format, arguments);
        to->length += strlen(to->text + to->length);
    }
}

MT_PRINTF(2, 3) static void add(sentence *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_list(to, format, arguments);
    va_end(arguments);
}

void mt_report_finding(const mt_context *context, const mt_finding *finding, const char *format,
                       ...) {
    if (!context || !context->on_diagnostic) {
        return;
    }
    const mt_location *at = &finding->location;
    sentence message = {0};
    add(&message, "%s ", finding->subject);
    if (at->object) {
        add(&message, "of '%s' ", at->object);
    }
    if (at->has_position) {
        add(&message, "at (%.6g, %.6g, %.6g) ", at->position[0], at->position[1], at->position[2]);
    }
    va_list arguments;
    va_start(arguments, format);
    add_list(&message, format, arguments);
    va_end(arguments);
    if (at->animation) {
        add(&message, ", %.6g s into '%s'", at->time, at->animation);
    } else if (finding->pose) {
        add(&message, ", in pose '%s'", finding->pose);
    }
    const mt_diagnostic diagnostic = {.severity = finding->is_usual && context->notes ? MT_NOTE
                                                                                      : MT_WARNING,
                                      .code = mt_rule_at(finding->code)->name,
                                      .message = message.text,
                                      .file = finding->place.file,
                                      .line = finding->place.line,
                                      .offset = finding->place.offset,
                                      .count = finding->count,
                                      .location = at};
    context->on_diagnostic(context->user, &diagnostic);
}

mt_location mt_location_at(const char *object, mt_dvec3 position) {
    return (mt_location){.object = object,
                         .has_position = mt_dvec3_is_finite(position),
                         .position = {position.x, position.y, position.z}};
}

const char *mt_object_of_face(const mt_model *model, size_t face) {
    const uint32_t object = model->runs[mt_run_of_face(model, face)].object;
    return object == MT_NONE ? NULL : model->objects.list[object];
}

const char *mt_object_of_position(const mt_model *model, uint32_t position) {
    for (size_t face = 0; face < mt_face_count(model); face++) {
        for (size_t i = model->face_starts[face]; i < model->face_starts[face + 1]; i++) {
            if (model->corner_positions[i] == position) {
                return mt_object_of_face(model, face);
            }
        }
    }
    return NULL;
}
