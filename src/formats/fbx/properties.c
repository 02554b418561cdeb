/* Looking properties up. */
#include "formats/fbx/properties.h"

#include <math.h>

const fbx_record *mt_fbx_property_list(const fbx_record *owner) {
    const fbx_record *list = mt_fbx_child(owner, "Properties70");
    return list ? list : mt_fbx_child(owner, "Properties60");
}

fbx_properties mt_fbx_properties(const fbx_graph *graph, const fbx_object *object) {
    return (fbx_properties){mt_fbx_property_list(object->record),
                            mt_fbx_property_list(graph->templates[object->kind])};
}

static const fbx_record *find_in(const fbx_record *list, const char *name) {
    const size_t length = strlen(name);
    const fbx_record *found = NULL;
    FBX_FOR_CHILDREN(property, list) {
        if (property->value_count > 0 && property->values[0].length == length &&
            strcasecmp(mt_fbx_string(property, 0), name) == 0) {
            found = property;
        }
    }
    return found;
}

const fbx_record *mt_fbx_property(fbx_properties properties, const char *name) {
    const fbx_record *own = find_in(properties.own, name);
    return own ? own : find_in(properties.defaults, name);
}

/* Version 6100's records are named Property, and have one word less for the type. */
static size_t first_value(const fbx_record *property) {
    return mt_fbx_is(property, "P") ? 4 : 3;
}

double mt_fbx_component(const fbx_record *property, size_t index, double fallback) {
    return mt_fbx_number(property, first_value(property) + index, fallback);
}

static double finite_component(const fbx_record *property, size_t index, double fallback) {
    const double value = mt_fbx_component(property, index, fallback);
    return isfinite(value) ? value : fallback;
}

double mt_fbx_real(fbx_properties properties, const char *name, double fallback) {
    return finite_component(mt_fbx_property(properties, name), 0, fallback);
}

void mt_fbx_vector(fbx_properties properties, const char *name, double fallback, double xyz[3]) {
    const fbx_record *property = mt_fbx_property(properties, name);
    for (size_t i = 0; i < 3; i++) {
        xyz[i] = finite_component(property, i, fallback);
    }
}

const char *mt_fbx_text(fbx_properties properties, const char *name) {
    const fbx_record *property = mt_fbx_property(properties, name);
    return mt_fbx_string(property, first_value(property));
}
