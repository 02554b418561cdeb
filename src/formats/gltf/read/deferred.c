/* Finds the objects of the long lists by their brackets. Checking the syntax is left to jansson. */
#include "formats/gltf/read/deferred.h"

#include "base/array.h"

/* Larger objects stay once they are parsed, so that using one again and again takes no time. */
enum { MAX_DROPPED_SIZE = 2048 };

enum { IN_ROOT = 1, IN_LIST = 2, IN_ELEMENT = 3 };

static const char *const list_names[MT_GLTF_DEFERRED_LISTS] = {"accessors", "bufferViews",
                                                               "meshes"};

typedef struct skimmer {
    mt_gltf_deferred *deferred;
    char *text;
    size_t size;
    uint64_t line;
    ptrdiff_t depth;
    struct mt_gltf_deferred_list *list; /* that the last string in the root names, or NULL */
    size_t index;
    struct mt_gltf_span element; /* its start is in the file's text */
} skimmer;

/* Returns the place of the closing quote, or one past the end. */
static size_t skim_string(skimmer *self, size_t quote) {
    size_t end = quote + 1;
    while (end < self->size && self->text[end] != '"') {
        end += self->text[end] == '\\' ? 2 : 1;
    }
    if (self->depth != IN_ROOT || end >= self->size) {
        return end;
    }
    self->list = NULL;
    self->index = 0;
    for (size_t i = 0; i < MT_GLTF_DEFERRED_LISTS; i++) {
        const size_t length = strlen(list_names[i]);
        if (end - quote - 1 == length &&
            memcmp(self->text + quote + 1, list_names[i], length) == 0) {
            self->list = &self->deferred->lists[i];
        }
    }
    return end;
}

/* Line ends stay, so that an error further on has its true place. */
static mt_status defer_element(skimmer *self, size_t end) {
    static const char placeholder[4] = {'n', 'u', 'l', 'l'};
    char *text = self->text + self->element.start;
    const size_t size = end - self->element.start;
    size_t room = 0, at = 0;
    for (; at < size && room < sizeof placeholder; at++) {
        room = text[at] == '\n' ? 0 : room + 1;
    }
    if (room < sizeof placeholder || text[0] != '{') {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(self->list->spans, self->index + 1));
    self->list->spans[self->index] =
        (struct mt_gltf_span){mt_count(self->deferred->text), size, self->element.line};
    MT_TRY(mt_append(self->deferred->text, text, size));
    for (size_t i = 0; i < size; i++) {
        text[i] = text[i] == '\n' ? '\n' : ' ';
    }
    memcpy(text + at - sizeof placeholder, placeholder, sizeof placeholder);
    return MT_OK;
}

static mt_status skim(skimmer *self) {
    for (size_t i = 0; i < self->size; i++) {
        const char c = self->text[i];
        self->line += c == '\n';
        self->index += c == ',' && self->depth == IN_LIST;
        if (c == '"') {
            i = skim_string(self, i);
        } else if (c == '{' || c == '[') {
            self->depth++;
            if (self->depth == IN_LIST && c == '{') {
                self->list = NULL;
            } else if (self->depth == IN_ELEMENT) {
                self->element = (struct mt_gltf_span){.start = i, .line = self->line};
            }
        } else if ((c == '}' || c == ']') && self->depth-- == IN_ELEMENT && self->list) {
            MT_TRY(defer_element(self, i + 1));
        }
    }
    return MT_OK;
}

mt_status mt_gltf_deferred_parse(mt_gltf_deferred *deferred, char *text, size_t size,
                                 const char *file, const mt_context *context, json_t **root) {
    MT_TRY(skim(&(skimmer){.deferred = deferred, .text = text, .size = size, .line = 1}));
    MT_TRY(mt_json_parse(text, size, file, context, root));
    for (size_t i = 0; i < MT_GLTF_DEFERRED_LISTS; i++) {
        deferred->lists[i].array = json_object_get(*root, list_names[i]);
    }
    return MT_OK;
}

mt_status mt_gltf_deferred_load(mt_gltf_deferred *deferred, const json_t *array, size_t index,
                                uint64_t *line) {
    for (size_t i = 0; i < MT_GLTF_DEFERRED_LISTS; i++) {
        struct mt_gltf_deferred_list *list = &deferred->lists[i];
        if (array != list->array || index >= mt_count(list->spans) ||
            list->spans[index].size == 0 || !json_is_null(json_array_get(array, index))) {
            continue;
        }
        const struct mt_gltf_span span = list->spans[index];
        json_t *object;
        *line = span.line;
        MT_TRY(span.size <= MAX_DROPPED_SIZE ? mt_push(list->parsed, index) : MT_OK);
        MT_TRY(mt_json_parse(deferred->text + span.start, span.size, NULL, NULL, &object));
        json_array_set_new(list->array, index, object);
    }
    return MT_OK;
}

void mt_gltf_deferred_drop(mt_gltf_deferred *deferred) {
    for (size_t i = 0; i < MT_GLTF_DEFERRED_LISTS; i++) {
        struct mt_gltf_deferred_list *list = &deferred->lists[i];
        while (mt_count(list->parsed) > 0) {
            json_array_set_new(list->array, mt_pop(list->parsed), json_null());
        }
    }
}

void mt_gltf_deferred_free(mt_gltf_deferred *deferred) {
    mt_release(deferred->text);
    for (size_t i = 0; i < MT_GLTF_DEFERRED_LISTS; i++) {
        mt_release(deferred->lists[i].spans);
        mt_release(deferred->lists[i].parsed);
    }
}
