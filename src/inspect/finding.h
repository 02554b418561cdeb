/* Reporting a broken rule together with where in the model it is. */
#ifndef MT_INSPECT_FINDING_H
#define MT_INSPECT_FINDING_H

#include "mesh/model.h"

typedef struct mt_finding {
    mt_warning_code code;
    mt_place place;
    uint64_t count;
    const char *subject; /* such as "face 3" */
    mt_location location;
    const char *pose; /* names one that belongs to no clip, or is NULL */
    bool is_usual;    /* so it is a note, if the context takes notes */
} mt_finding;

/* The message is the subject, its object and position, the formatted text, and then the time. The
 * caller's words must name the joint. */
void mt_report_finding(const mt_context *context, const mt_finding *finding, const char *format,
                       ...) MT_PRINTF(3, 4);

mt_location mt_location_at(const char *object, mt_dvec3 position);

/* These give NULL if it belongs to no object. The second goes through the model's corners. */
const char *mt_object_of_face(const mt_model *model, size_t face);
const char *mt_object_of_position(const mt_model *model, uint32_t position);

static inline mt_place mt_place_of_material(const mt_model *model, const mt_material *material) {
    return material->file ? mt_at_line(material->file, material->line) : mt_in_file(model->path);
}

#endif
