/* Applying a list of edits to a scene. */
#ifndef MT_EXPORT_EDITS_H
#define MT_EXPORT_EDITS_H

#include <meshtool/export.h>

/* With `needs_normals`, polygons get any that they lack before they become lines or points. */
mt_status mt_apply_edits(mt_scene *scene, const mt_edits *edits, bool needs_normals,
                         const mt_context *context);

/* Gives smooth normals to a model that has none. */
mt_status mt_ensure_normals(mt_model *model, const mt_context *context);

#endif
