/* One set of texcoords and one of colours, for the uses that have room for no more. */
#ifndef MT_MESH_SINGLE_SET_H
#define MT_MESH_SINGLE_SET_H

#include "mesh/model.h"

/* The UV set that a material's faces should have. */
typedef uint32_t mt_uv_set_choice(const mt_material *material);

/* Fills an empty stream with each face's texcoords from the set that is chosen for its material.
 * Leaves it empty if that is set 0 throughout. Free it even if this fails. */
mt_status mt_choose_texcoords(const mt_model *model, mt_uv_set_choice *choose,
                              mt_vertex_stream *chosen);

/* A model as OBJ and PLY hold one: its first texcoords are those that its materials use, and its
 * colours are sRGB. */
typedef struct mt_single_set_view {
    mt_model model;
    mt_vertex_stream texcoords;
    float *colors;
} mt_single_set_view;

/* Free the view even if this fails. */
mt_status mt_single_set_view_of(const mt_model *model, mt_single_set_view *view);

/* Gives each position its first corner's colour. Counts the corners that had another. */
mt_status mt_single_set_view_color_positions(mt_single_set_view *view, uint64_t *changed);

void mt_single_set_view_free(mt_single_set_view *view);

#endif
