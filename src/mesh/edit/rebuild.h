/* Replacing a model's faces or positions while everything attached to them follows. */
#ifndef MT_MESH_EDIT_REBUILD_H
#define MT_MESH_EDIT_REBUILD_H

#include "mesh/model.h"

/* New faces, made of old corners. Zeroed is empty. */
typedef struct mt_face_list {
    uint32_t *corners; /* the old corner that each new one copies */
    uint32_t *ends;    /* per face: one past its last corner */
    uint32_t *origins; /* per face: the old face whose run and line it inherits */
} mt_face_list;

mt_status mt_face_list_add(mt_face_list *faces, uint32_t origin, const uint32_t *corners,
                           size_t count);
mt_status mt_face_list_keep(mt_face_list *faces, const mt_model *model, uint32_t face);
void mt_face_list_free(mt_face_list *faces);

/* Faces may come in any order. A run's primitive becomes `at_least` if that is further from
 * MT_TRIANGLES. */
mt_status mt_model_replace_faces(mt_model *model, const mt_face_list *faces, mt_primitive at_least);

/* Keeps the old positions listed in `kept`, in that order, with their colours, weights, morphs and
 * lines. A corner at old position p moves to `remap[p]`; an unused p may map to MT_NONE. */
mt_status mt_model_replace_positions(mt_model *model, const uint32_t *kept, size_t kept_count,
                                     const uint32_t *remap);

/* Drops the positions and attribute values that no corner uses, keeping the order of the rest. */
mt_status mt_model_drop_unused(mt_model *model);
mt_status mt_model_drop_unused_values(mt_model *model); /* but no positions */

/* Gives the empty model `part` the faces of these runs of `model`, with the positions and values
 * that they use, and its conventions. Its runs still hold `model`'s materials, objects and groups.
 */
mt_status mt_model_copy_runs(const mt_model *model, const uint32_t *runs, size_t count,
                             mt_model *part);

#endif
