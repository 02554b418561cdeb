/* Writing a .meshbin that keeps nodes, with each mesh stored once. */
#ifndef MT_EXPORT_WRITE_TREE_H
#define MT_EXPORT_WRITE_TREE_H

#include "export/output.h"

mt_status mt_write_tree(const mt_scene *scene, const mt_output *output);

/* For a flat model: its joints become nodes, and so does each of its objects. */
mt_status mt_write_model_as_tree(const mt_output *output);

#endif
