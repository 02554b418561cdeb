/* An outline of an XML text: where each element lies, so that it can be looked up and replaced. */
#ifndef MT_FORMATS_ASSIMP_COLLADA_XML_H
#define MT_FORMATS_ASSIMP_COLLADA_XML_H

#include "base/array.h"
#include "base/report.h"
#include "base/text/words.h"

/* Elements are listed in the text's order, so an element's descendants follow it. */
typedef struct xml_element {
    mt_word tag;
    const char *content, *content_end; /* between its tags */
    const char *end;
    uint32_t parent; /* or MT_NONE */
    uint32_t extent; /* itself and its descendants */
} xml_element;

/* Fills an empty array. The text ends in a NUL, and must outlive it. */
mt_status mt_xml_outline(const char *text, const char *file, const mt_context *context,
                         xml_element **elements);

static inline const char *mt_xml_start(const xml_element *element) {
    return element->tag.text - 1;
}

/* All that follow take NULL for an element, and give NULL or an empty word where there is none. */

/* The first child with this tag that comes after the child `previous`, or first of all. */
const xml_element *mt_xml_next(const xml_element *parent, const xml_element *previous,
                               const char *tag);

static inline const xml_element *mt_xml_child(const xml_element *parent, const char *tag) {
    return mt_xml_next(parent, NULL, tag);
}

#define XML_FOR_CHILDREN(child, parent, tag)                                                       \
    for (const xml_element *(child) = mt_xml_child(parent, tag); (child);                          \
         (child) = mt_xml_next(parent, child, tag))

/* As it is written, with its references such as "&amp;". */
mt_word mt_xml_attribute(const xml_element *element, const char *name);
mt_words mt_xml_words(const xml_element *element);

/* Sets `*text` to a malloc'd copy in which references are replaced. */
mt_status mt_xml_unescape(mt_word word, char **text);

/* Finds elements by the value of one attribute. Zeroed is empty; release `entries`. */
typedef struct xml_index {
    struct xml_entry *entries;
} xml_index;

/* A NULL `tag` stands for all. */
mt_status mt_xml_index(const xml_element *elements, const char *tag, const char *attribute,
                       xml_index *index);

/* The first with this value in the subtree `within`. */
const xml_element *mt_xml_find(const xml_index *index, mt_word value, const xml_element *within);

#endif
