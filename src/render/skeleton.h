/* Drawing joints, and a bone from each to its parent. */
#ifndef MT_RENDER_SKELETON_H
#define MT_RENDER_SKELETON_H

#include "render/camera.h"
#include "render/stroke.h"

/* Zeroed is empty, and draws nothing. Arrays are base/array.h's, with an entry per joint. */
typedef struct mt_drawn_skeleton {
    const mt_rig *rig;
    bool *hidden;
    float *matrices;
    float *positions; /* xyz, in the last pose set; NaN for a hidden joint */
    vec3s *points;
} mt_drawn_skeleton;

/* The model has a rig. The caller frees the skeleton, after a failure too. */
mt_status mt_drawn_skeleton_init(mt_drawn_skeleton *skeleton, const mt_model *model);
mt_status mt_drawn_skeleton_set(mt_drawn_skeleton *skeleton, const mt_poses *poses, size_t pose,
                                const mt_context *context);
void mt_drawn_skeleton_draw(const mt_drawn_skeleton *skeleton, const mt_camera *camera,
                            const mt_srgb *srgb, const mt_canvas *canvas);
void mt_drawn_skeleton_free(mt_drawn_skeleton *skeleton);

#endif
