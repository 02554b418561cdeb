/* Parsing a buffer from text: ATTRIBUTE[:FORMAT][+bias][+default[=X/Y/Z/W]][@OFFSET],
 * ..., [stride=N]. */
#include "buffers/layout/layout.h"

#include "base/text/number_parse.h"
#include "base/text/text.h"

#include <float.h>
#include <math.h>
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
    const uint64_t value = strtoull(text, NULL, 10);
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

/* `text` is what follows "+default". */
static mt_status parse_default(const mt_buffer_builder *builder, const char *text) {
    float numbers[4] = {0};
    size_t count = 0;
    for (char separator = '='; *text; separator = '/') {
        const char *end = text + 1 + strcspn(text + 1, "/");
        double number = NAN;
        if (*text != separator || count == 4 || mt_parse_double(text + 1, end, &number) != end ||
            !(fabs(number) <= FLT_MAX)) {
            return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                           "%s: expected +default, or up to four numbers as in +default=1/0.5/0",
                           builder->label);
        }
        numbers[count++] = (float)number;
        text = end;
    }
    return mt_buffer_builder_set_default(builder, numbers, count);
}

static mt_status parse_attribute(const mt_buffer_builder *builder, char *text) {
    uint32_t offset = MT_NONE;
    bool bias = false;
    const char *default_text = NULL;
    for (char *mark = last_modifier(text); mark; mark = last_modifier(text)) {
        if (*mark == '@') {
            MT_TRY(parse_bytes(builder, "offset", mark + 1, &offset));
        } else if (strcmp(mark, "+bias") == 0) {
            bias = true;
        } else if (strncmp(mark, "+default", strlen("+default")) == 0) {
            default_text = mark + strlen("+default");
        } else {
            return mt_fail(builder->context, MT_E_BAD_LAYOUT, builder->place,
                           "%s: unknown modifier '%s'; did you mean '%s'?", builder->label, mark,
                           mark[1] == 'd' ? "+default" : "+bias");
        }
        *mark = '\0';
    }
    const char *name = strsep(&text, ":");
    MT_TRY(mt_buffer_builder_add(builder, name, text, offset, bias));
    return default_text ? parse_default(builder, default_text) : MT_OK;
}

static mt_status parse_buffer(const mt_buffer_builder *builder, char *text) {
    uint32_t stride = MT_NONE;
    while (text) {
        char *item = trimmed(strsep(&text, ","));
        if (strncmp(item, "stride=", strlen("stride=")) == 0) {
            MT_TRY(parse_bytes(builder, "stride", item + strlen("stride="), &stride));
        } else if (*item == '\0' || item[strcspn(item, "+=")] == '=') {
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
