/* What a mode draws of a model: the same in every pose and from every side. */
#ifndef MT_RENDER_DRAW_LIST_H
#define MT_RENDER_DRAW_LIST_H

#include "render/surface.h"

#include <meshtool/render.h>

/* A triangle, or a line or a point if its last vertices are MT_NONE. */
typedef struct mt_drawn_shape {
    uint32_t vertices[3];
    uint32_t surface;
} mt_drawn_shape;

static inline size_t mt_shape_corner_count(const mt_drawn_shape *shape) {
    return shape->vertices[2] != MT_NONE ? 3 : shape->vertices[1] != MT_NONE ? 2 : 1;
}

/* Zeroed is empty. It holds pointers into itself, so it must not move once built. */
typedef struct mt_draw_list {
    mt_render_mode mode;
    mt_indexed_mesh *mesh;
    mt_drawn_shape *shapes;
    size_t shape_counts[3]; /* by mt_primitive */
    mt_surface *surfaces;
    bool linear_colors; /* otherwise the mesh's vertex colours are sRGB */
    mt_mipmap_cache images;
    mt_srgb srgb;
} mt_draw_list;

/* `size` is the picture's, in pixels. The caller frees the list, after a failure too. */
mt_status mt_draw_list_build(const mt_model *model, mt_render_mode mode, uint32_t size,
                             const mt_context *context, mt_draw_list *list);
void mt_draw_list_free(mt_draw_list *list);

#endif
