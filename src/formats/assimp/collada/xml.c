/* Outlining XML. It checks only that tags pair up, and leaves the rest to assimp. */
#include "formats/assimp/collada/xml.h"

#include "base/text/text.h"

#define BLANKS " \t\r\n"

enum { LONGEST_TAG = 16384 }; /* each look-up of an attribute reads the tag again */

typedef struct outliner {
    const char *text, *file;
    const mt_context *context;
    xml_element *elements;
    uint32_t open;
} outliner;

static mt_place place_of(const outliner *self, const char *at) {
    uint64_t line = 1;
    for (const char *c = self->text; c < at; c++) {
        line += *c == '\n';
    }
    return mt_at_line(self->file, line);
}

/* Just past the tag, comment or other markup that starts at `at`; NULL if the text ends first. */
static const char *end_of_markup(const char *at) {
    const char *closer = mt_starts_with(at, "<!--")        ? "-->"
                         : mt_starts_with(at, "<![CDATA[") ? "]]>"
                         : mt_starts_with(at, "<?")        ? "?>"
                                                           : NULL;
    if (closer) {
        at = strstr(at, closer);
        return at ? at + strlen(closer) : NULL;
    }
    while (at && (at = strpbrk(at + 1, "\"'>")) && *at != '>') {
        at = strchr(at + 1, *at);
    }
    return at ? at + 1 : NULL;
}

static int compare_words(mt_word a, mt_word b) {
    return a.length != b.length ? (a.length < b.length ? -1 : 1) : memcmp(a.text, b.text, a.length);
}

static mt_word tag_at(const char *at) {
    return (mt_word){at, strcspn(at, BLANKS "/>")};
}

static mt_status open_element(outliner *self, const char *start, const char *end) {
    if (end - start > LONGEST_TAG || mt_count(self->elements) == MT_NONE) {
        return mt_fail(self->context, MT_E_TOO_LARGE, place_of(self, start),
                       "a tag is longer than %d bytes, or there are too many", LONGEST_TAG);
    }
    MT_TRY(mt_push(self->elements, (xml_element){tag_at(start + 1), end, end, end, self->open, 1}));
    self->open = end[-2] == '/' ? self->open : (uint32_t)mt_count(self->elements) - 1;
    return MT_OK;
}

static mt_status close_element(outliner *self, const char *start, const char *end) {
    const mt_word tag = tag_at(start + 2);
    if (self->open == MT_NONE || compare_words(tag, self->elements[self->open].tag) != 0) {
        return mt_fail(self->context, MT_E_MALFORMED, place_of(self, start),
                       "</%.*s> does not close the element that is open",
                       MT_QUOTE(tag.text, tag.length));
    }
    xml_element *element = &self->elements[self->open];
    element->content_end = start;
    element->end = end;
    element->extent = (uint32_t)mt_count(self->elements) - self->open;
    self->open = element->parent;
    return MT_OK;
}

static mt_status outline(outliner *self) {
    const char *start = strchr(self->text, '<');
    for (const char *end; start && (end = end_of_markup(start)); start = strchr(end, '<')) {
        if (start[1] != '!' && start[1] != '?') {
            MT_TRY((start[1] == '/' ? close_element : open_element)(self, start, end));
        }
    }
    return start || self->open != MT_NONE
               ? mt_fail(self->context, MT_E_TRUNCATED, place_of(self, strchr(self->text, '\0')),
                         "the text ends inside an element")
               : MT_OK;
}

mt_status mt_xml_outline(const char *text, const char *file, const mt_context *context,
                         xml_element **elements) {
    outliner self = {text, file, context, NULL, MT_NONE};
    const mt_status status = outline(&self);
    *elements = self.elements;
    return status;
}

const xml_element *mt_xml_next(const xml_element *parent, const xml_element *previous,
                               const char *tag) {
    if (!parent) {
        return NULL;
    }
    const xml_element *child = previous ? previous + previous->extent : parent + 1;
    while (child < parent + parent->extent && !mt_word_is(child->tag, tag)) {
        child += child->extent;
    }
    return child < parent + parent->extent ? child : NULL;
}

mt_word mt_xml_attribute(const xml_element *element, const char *name) {
    for (const char *at = element ? element->tag.text + element->tag.length : NULL; at;) {
        at += strspn(at, BLANKS);
        const mt_word key = {at, strcspn(at, BLANKS "=>")};
        const char *open = at + strcspn(at, "\"'>");
        const char *close = *open == '"' || *open == '\'' ? strchr(open + 1, *open) : NULL;
        if (!close || close >= element->content) {
            break;
        }
        if (mt_word_is(key, name)) {
            return (mt_word){open + 1, (size_t)(close - open - 1)};
        }
        at = close + 1;
    }
    return (mt_word){"", 0};
}

mt_words mt_xml_words(const xml_element *element) {
    return element
               ? mt_words_of(element->content, (size_t)(element->content_end - element->content))
               : mt_words_of(NULL, 0);
}

/* Returns the character that the reference at `*at` stands for and steps over it, or returns 0. */
static uint32_t take_reference(const char **at) {
    static const char *const named[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    for (size_t i = 0; i < MT_LENGTH(named); i++) {
        if (mt_starts_with(*at, named[i] + 1)) {
            *at += strlen(named[i] + 1);
            return (uint32_t)named[i][0];
        }
    }
    if (!mt_starts_with(*at, "&#")) {
        return 0;
    }
    const bool is_hex = (*at)[2] == 'x';
    char *end;
    const unsigned long code = strtoul(*at + 2 + is_hex, &end, is_hex ? 16 : 10);
    if (*end != ';' || code == 0 || code > 0x10FFFF) {
        return 0;
    }
    *at = end + 1;
    return (uint32_t)code;
}

static char *put_utf8(char *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
    return out;
}

/* No reference is shorter than its character, so the copy is edited in place. */
mt_status mt_xml_unescape(mt_word word, char **text) {
    char *out = *text = strndup(word.text, word.length);
    MT_TRY(mt_allocated(out));
    for (const char *at = out; *at;) {
        const uint32_t code = take_reference(&at);
        if (code) {
            out = put_utf8(out, code);
        } else {
            *out++ = *at++;
        }
    }
    *out = '\0';
    return MT_OK;
}

typedef struct xml_entry {
    mt_word value;
    const xml_element *element;
} xml_entry;

static int compare_entries(const void *first, const void *second) {
    const xml_entry *a = first, *b = second;
    const int order = compare_words(a->value, b->value);
    return order ? order : (a->element > b->element) - (a->element < b->element);
}

mt_status mt_xml_index(const xml_element *elements, const char *tag, const char *attribute,
                       xml_index *index) {
    MT_TRY(mt_reserve(index->entries, 1));
    for (size_t i = 0; i < mt_count(elements); i++) {
        if (!tag || mt_word_is(elements[i].tag, tag)) {
            const xml_entry entry = {mt_xml_attribute(&elements[i], attribute), &elements[i]};
            MT_TRY(entry.value.length > 0 ? mt_push(index->entries, entry) : MT_OK);
        }
    }
    qsort(index->entries, mt_count(index->entries), sizeof(xml_entry), compare_entries);
    return MT_OK;
}

const xml_element *mt_xml_find(const xml_index *index, mt_word value, const xml_element *within) {
    const xml_entry key = {value, within};
    size_t low = 0;
    for (size_t high = mt_count(index->entries); within && low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_entries(&index->entries[middle], &key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const xml_entry *found = low < mt_count(index->entries) ? &index->entries[low] : NULL;
    return within && found && compare_words(found->value, value) == 0 &&
                   found->element < within + within->extent
               ? found->element
               : NULL;
}
