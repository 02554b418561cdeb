/* Putting a mesh in one pose at a time. */
#ifndef MT_RENDER_POSER_H
#define MT_RENDER_POSER_H

#include <meshtool/render.h>

enum { MT_POSED_POSITIONS, MT_POSED_NORMALS, MT_POSED_TEXCOORDS, MT_POSED_COUNT };

/* Zeroed is empty. */
typedef struct mt_poser {
    const float *values[MT_POSED_COUNT]; /* in the last pose set; NULL if the mesh has none */
    mt_poses *rest;                      /* the rest pose alone; NULL without a rig */
    mt_skinner *skinner;                 /* NULL without a rig or vertices */
    mt_vertex_descriptor layout;
    float *buffers[MT_POSED_COUNT];
    float *palette, *morph_weights;
} mt_poser;

/* The caller frees the poser, after a failure too. */
mt_status mt_poser_init(mt_poser *poser, const mt_rig *rig, const mt_indexed_mesh *mesh,
                        const mt_render_options *options, const mt_context *context);
mt_status mt_poser_set(mt_poser *poser, const mt_poses *poses, size_t pose,
                       const mt_context *context);
void mt_poser_free(mt_poser *poser);

#endif
