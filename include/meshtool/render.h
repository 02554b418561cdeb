/* Pictures of models, drawn on the CPU. */
#ifndef MESHTOOL_RENDER_H
#define MESHTOOL_RENDER_H

#include <meshtool/skin.h>
#include <meshtool/transaction.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_render_mode {
    MT_RENDER_SOLID,
    MT_RENDER_WIREFRAME,
    MT_RENDER_POINTS,
    MT_RENDER_SUBMESHES,
    MT_RENDER_NORMALS,
    MT_RENDER_WEIGHTS,
    MT_RENDER_STRETCH /* how far edges are from their lengths at rest */
} mt_render_mode;

typedef struct mt_view {
    double yaw;   /* 0 looks at the model from +Z, and 90 from +X */
    double pitch; /* 90 looks down on it */
} mt_view;

/* A value for each of a model's positions, to draw as a colour, with a legend. */
typedef struct mt_heat_map {
    const float *values;     /* from 0 */
    const double *positions; /* xyz, to draw in place of the model's own and its rig; or NULL */
    double most;             /* the top of the scale; 0 for the largest finite value */
    const char *caption;     /* letters and digits; or NULL */
} mt_heat_map;

typedef struct mt_render_options {
    uint32_t size; /* pixels along each side of one picture; 0 means 512, or what fits a sheet */
    mt_render_mode mode;
    const mt_view *view; /* NULL for a three-quarter view */
    /* All poses share one camera. NULL draws the rest pose, or in an animation the first clip. */
    const mt_poses *poses;
    size_t first_pose;
    size_t pose_count; /* 0 means all from `first_pose` on */
    mt_skin_method method;
    mt_device *device;           /* where to skin; NULL for the CPU */
    mt_transaction *transaction; /* NULL commits before returning */
    double fps;                  /* of an animation; 0 means 30 */
    bool show_skeleton;          /* a model without faces shows its skeleton anyway */
    const char *joint;           /* MT_RENDER_WEIGHTS shows only this one's; NULL for all */
    const mt_heat_map *heat;     /* in place of `mode`; the default view shows its hottest point */
} mt_render_options;

/* Writes an anti-aliased picture that frames the model. A path that ends in ".gif" or ".apng" gets
 * an animation with a frame for each pose, and any other a PNG with the poses side by side. More
 * than 8,192 pixels a side, 1,024 poses on a sheet or 100,000 frames is MT_BAD_REQUEST,
 * MT_RENDER_WEIGHTS without weights is MT_INVALID_INPUT, and a failed write is MT_IO_ERROR. An
 * unusable texture only warns. */
MT_API mt_status mt_render(const mt_model *model, const char *path,
                           const mt_render_options *options, const mt_context *context);

/* Whether mt_render would write an animation to this path. */
MT_API bool mt_render_animates(const char *path);

MT_END_DECLARATIONS

#endif
