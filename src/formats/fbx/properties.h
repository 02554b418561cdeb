/* An object's properties: records that hold a name, some words for the type, and then the value. */
#ifndef MT_FORMATS_FBX_PROPERTIES_H
#define MT_FORMATS_FBX_PROPERTIES_H

#include "formats/fbx/objects.h"

/* The record whose children are the properties of `owner`. Either may be NULL. */
const fbx_record *mt_fbx_property_list(const fbx_record *owner);

/* An object's own list, and its template's. */
typedef struct fbx_properties {
    const fbx_record *own, *defaults;
} fbx_properties;

fbx_properties mt_fbx_properties(const fbx_graph *graph, const fbx_object *object);

/* The last of this name, whatever its case, or NULL. */
const fbx_record *mt_fbx_property(fbx_properties properties, const char *name);

/* One of a property's numbers. `property` may be NULL. */
double mt_fbx_component(const fbx_record *property, size_t index, double fallback);

/* These give `fallback` for a number that is missing or not finite. */
double mt_fbx_real(fbx_properties properties, const char *name, double fallback);
void mt_fbx_vector(fbx_properties properties, const char *name, double fallback, double xyz[3]);

/* "" if it is missing. */
const char *mt_fbx_text(fbx_properties properties, const char *name);

#endif
