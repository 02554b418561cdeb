/* Parsing a buffer from text: ATTRIBUTE[:FORMAT][+bias][@OFFSET], ..., [stride=N]. */
#include "buffers/layout/layout.h"

#include "base/text/text.h"

#include <stdlib.h>
#include <string.h>

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--) {
        text[end - 1] = '\0';
    }
    return text;
}

/* Sets `*bytes`, which is MT_NONE until then. */
static mt_status parse_bytes(const mt_buffer_builder *builder, const char *what, const char *text,
                             uint32_t *bytes) {
    if (*bytes != MT_NONE) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: the %s is given twice", builder->label, what);
    }
    const bool digits = *text && text[strspn(text, "0123456789")] == '\0';
    const unsigned long value = strtoul(text, NULL, 10);
    if (!digits || value > MT_MAX_STRIDE) {
        return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                       "%s: the %s '%s' is not a whole number of bytes up to %d", builder->label,
                       what, text, MT_MAX_STRIDE);
    }
    *bytes = (uint32_t)value;
    return MT_OK;
}

static char *last_modifier(char *text) {
    char *last = NULL;
    for (char *mark = strpbrk(text, "+@"); mark; mark = strpbrk(mark + 1, "+@")) {
        last = mark;
    }
    return last;
}

static mt_status parse_attribute(const mt_buffer_builder *builder, char *text) {
    uint32_t offset = MT_NONE;
    bool bias = false;
    for (char *mark = last_modifier(text); mark; mark = last_modifier(text)) {
        if (*mark == '@') {
            MT_TRY(parse_bytes(builder, "offset", mark + 1, &offset));
        } else if (strcmp(mark, "+bias") == 0) {
            bias = true;
        } else {
            return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                           "%s: unknown modifier '%s'; did you mean '+bias'?", builder->label,
                           mark);
        }
        *mark = '\0';
    }
    const char *name = strsep(&text, ":");
    return mt_buffer_builder_add(builder, name, text, offset, bias);
}

static mt_status parse_buffer(const mt_buffer_builder *builder, char *text) {
    uint32_t stride = MT_NONE;
    while (text) {
        char *item = trimmed(strsep(&text, ","));
        if (strncmp(item, "stride=", strlen("stride=")) == 0) {
            MT_TRY(parse_bytes(builder, "stride", item + strlen("stride="), &stride));
        } else if (*item == '\0' || strchr(item, '=')) {
            return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                           "%s: expected ATTRIBUTE:FORMAT or stride=N, not '%s'", builder->label,
                           item);
        } else {
            MT_TRY(parse_attribute(builder, item));
        }
    }
    return mt_buffer_builder_finish(builder, stride);
}

mt_status mt_layout_add_buffer(mt_vertex_descriptor *layout, const char *text,
                               const mt_context *context) {
    mt_vertex_descriptor longer = *layout;
    char *label = mt_text_format("buffer '%s'", text);
    char *copy = strdup(text);
    const mt_buffer_builder builder = {&longer, MT_NOWHERE, label, context};
    const mt_status status = label && copy ? parse_buffer(&builder, copy) : MT_OUT_OF_MEMORY;
    if (status == MT_OK) {
        *layout = longer;
    }
    free(copy);
    free(label);
    return status;
}
