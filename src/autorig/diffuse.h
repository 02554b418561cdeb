/* Spreading weights over a surface, as heat spreads. */
#ifndef MT_AUTORIG_DIFFUSE_H
#define MT_AUTORIG_DIFFUSE_H

#include "autorig/surface.h"

/* Rigging reports its progress in hundredths. Diffusion takes those between these two. */
enum { MT_BEFORE_DIFFUSION = 30, MT_AFTER_DIFFUSION = 85, MT_RIGGED = 100 };

/* For each joint, solves -laplacian(w) = heat * (source - w), as Baran and Popovic (2007) do. Each
 * node has a row of `sources`, and a `heat` above 0 that holds it to them: a source's pull fades
 * over a distance of 1 / sqrt(heat). Appends a row for each node to `rows`. */
mt_status mt_diffuse(const mt_surface_graph *surface, const mt_weight_table *sources,
                     const double *heat, const mt_context *context, mt_weight_table *rows);

#endif
