/* Opening a Collada file, and following its references. */
#include "formats/assimp/collada/document.h"

#include "base/io/stream.h"

#include <stdio.h>

static uint32_t first_uv_set(const xml_element *elements) {
    uint32_t first = MT_NONE;
    for (const xml_element *each = elements; each < elements + elements->extent; each++) {
        if (mt_word_is(each->tag, "input") &&
            mt_word_is(mt_xml_attribute(each, "semantic"), "TEXCOORD")) {
            const unsigned long set = strtoul(mt_xml_attribute(each, "set").text, NULL, 10);
            first = (uint32_t)MT_MIN(first, set);
        }
    }
    return first;
}

mt_status mt_collada_open(const mt_input *input, const char *encoding, const mt_context *context,
                          collada_document *document) {
    *document = (collada_document){.file = mt_input_name(input), .context = context};
    MT_TRY(mt_input_read_text(input, encoding, context, &document->text));
    MT_TRY(mt_xml_outline(document->text, document->file, context, &document->elements));
    const xml_element *elements = document->elements;
    if (!elements || !mt_word_is(elements->tag, "COLLADA")) {
        return mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(document->file),
                       "is not a Collada file: it does not start with <COLLADA>");
    }
    document->first_uv_set = first_uv_set(elements);
    MT_TRY(mt_xml_index(elements, NULL, "id", &document->ids));
    MT_TRY(mt_xml_index(elements, "node", "id", &document->node_ids));
    MT_TRY(mt_xml_index(elements, "node", "sid", &document->node_sids));
    return mt_xml_index(elements, "node", "name", &document->node_names);
}

void mt_collada_free(collada_document *document) {
    mt_release(document->text);
    mt_release(document->elements);
    mt_release(document->ids.entries);
    mt_release(document->node_ids.entries);
    mt_release(document->node_sids.entries);
    mt_release(document->node_names.entries);
    mt_release(document->morphs);
    mt_release(document->first_morphs);
    mt_release(document->clips);
    mt_release(document->rewritten);
}

const xml_element *mt_collada_find(const collada_document *document, const xml_index *index,
                                   mt_word reference) {
    const size_t mark = reference.length > 0 && reference.text[0] == '#';
    return mt_xml_find(index, (mt_word){reference.text + mark, reference.length - mark},
                       document->elements);
}

static uint32_t number_after(const char *prefix, const char *name, size_t count) {
    const size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0 || name[length] < '0' || name[length] > '9') {
        return MT_NONE;
    }
    const unsigned long number = strtoul(name + length, NULL, 10);
    return number < count ? (uint32_t)number : MT_NONE;
}

const xml_element *mt_collada_node(const collada_document *document, const char *name) {
    const uint32_t index = number_after("$", name, mt_count(document->elements));
    return index == MT_NONE ? NULL : &document->elements[index];
}

uint32_t mt_collada_morph(const collada_document *document, const char *name) {
    return number_after("$m", name, mt_count(document->morphs));
}

/* The specification asks for an sid below one of the skeleton's roots. Exporters also give one from
 * elsewhere, an id, or a name. */
const xml_element *mt_collada_joint(collada_document *document, const xml_element *holder,
                                    const char *name) {
    const mt_word word = {name, strlen(name)};
    const xml_element *joint = NULL;
    XML_FOR_CHILDREN(instance, holder, "instance_controller") {
        document->steps += instance->extent;
        XML_FOR_CHILDREN(skeleton, instance, "skeleton") {
            mt_words words = mt_xml_words(skeleton);
            mt_words_seek(&words);
            const xml_element *root =
                mt_collada_find(document, &document->node_ids, mt_words_next(&words));
            if ((joint = mt_xml_find(&document->node_sids, word, root))) {
                return joint;
            }
        }
    }
    const xml_index *others[] = {&document->node_sids, &document->node_ids, &document->node_names};
    for (size_t i = 0; i < MT_LENGTH(others) && !joint; i++) {
        joint = mt_xml_find(others[i], word, document->elements);
    }
    return joint;
}

mt_status mt_collada_spend(collada_document *document, uint64_t steps) {
    enum { BASE_STEPS = 1 << 24, STEPS_PER_BYTE = 16 };
    document->steps += steps;
    return document->steps <= BASE_STEPS + STEPS_PER_BYTE * (uint64_t)mt_count(document->text)
               ? MT_OK
               : mt_fail(document->context, MT_E_TOO_LARGE, mt_in_file(document->file),
                         "its references make it more than %d times as large", STEPS_PER_BYTE);
}

mt_status mt_collada_copy(collada_document *document, const char *start, const char *end) {
    MT_TRY(mt_collada_spend(document, (size_t)(end - start)));
    return mt_append(document->rewritten, start, (size_t)(end - start));
}

mt_status mt_collada_print(collada_document *document, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return MT_OUT_OF_MEMORY;
    }
    const mt_status status = mt_collada_copy(document, text, text + length);
    free(text);
    return status;
}
