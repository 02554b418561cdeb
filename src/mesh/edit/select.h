/* Matching selectors, for edits that keep something else than a model's faces. */
#ifndef MT_MESH_EDIT_SELECT_H
#define MT_MESH_EDIT_SELECT_H

#include "mesh/model.h"

#include <meshtool/edit.h>

/* Appends the runs that any selector matches, in order, and warns and fails as mt_model_select
 * does. Of the model, it looks only at the runs and the names. */
mt_status mt_list_selected_runs(const mt_model *model, const mt_selector *selectors, size_t count,
                                const mt_context *context, uint32_t **runs);

#endif
