/* Facts about attributes, and building a layout from names, as text and JSON both do. */
#ifndef MT_BUFFERS_LAYOUT_LAYOUT_H
#define MT_BUFFERS_LAYOUT_LAYOUT_H

#include "base/report.h"
#include "mesh/attributes.h"

#include <meshtool/layout.h>

/* The format in which an indexed mesh holds the attribute. */
mt_vertex_format mt_natural_format(mt_attribute semantic);

static inline bool mt_attribute_is_direction(mt_attribute semantic) {
    return semantic == MT_NORMAL || semantic == MT_TANGENT || semantic == MT_BITANGENT;
}

/* Whether rounding it would name something else. */
static inline bool mt_attribute_is_index(mt_attribute semantic) {
    return mt_meaning_of(semantic) == MT_JOINTS || semantic == MT_SOURCE_INDEX;
}

/* Lets a mesh lack the attribute. Colours are then white, tangents along x, and all else 0. */
void mt_layout_use_usual_default(mt_vertex_descriptor *layout, mt_attribute semantic);

size_t mt_layout_attribute_count(const mt_vertex_descriptor *layout);
size_t mt_layout_buffer_count(const mt_vertex_descriptor *layout);

/* The set of attributes in one buffer. */
uint32_t mt_buffer_attributes(const mt_vertex_descriptor *layout, uint32_t buffer);

/* A buffer being added to the end of a layout. */
typedef struct mt_buffer_builder {
    mt_vertex_descriptor *layout;
    mt_place place;
    const char *label; /* starts each message */
    const mt_context *context;
} mt_buffer_builder;

/* A NULL `format` is the natural one, and an `offset` of MT_NONE the next free multiple of 4. */
mt_status mt_buffer_builder_add(const mt_buffer_builder *builder, const char *name,
                                const char *format, uint32_t offset, bool bias);

/* Gives the attribute that was added last a default: the usual one, with its first `count` numbers
 * replaced. */
mt_status mt_buffer_builder_set_default(const mt_buffer_builder *builder, const float *numbers,
                                        size_t count);

/* A `stride` of MT_NONE is the tightest multiple of 4. */
mt_status mt_buffer_builder_finish(const mt_buffer_builder *builder, uint32_t stride);

#endif
