/* Skins. A skin has a cluster for each joint, which lists the vertices that the joint moves. */
#ifndef MT_FORMATS_FBX_GEOMETRY_SKINS_H
#define MT_FORMATS_FBX_GEOMETRY_SKINS_H

#include "formats/fbx/geometry/mesh.h"

/* What is kept about the nodes from one skin to the next. Zeroed is ready. */
typedef struct fbx_skin_planner {
    uint32_t *joints;  /* per node: its place in the skin at hand, or MT_NONE */
    mt_daffine *binds; /* per node: where it was when bound; made only if a cluster does not say */
} fbx_skin_planner;

/* Adds the skin of the mesh, if it has one, to the scene. `node` is the file's, that shows it. */
mt_status mt_fbx_plan_skin(fbx_reader *reader, fbx_skin_planner *planner, uint32_t node,
                           fbx_mesh *mesh);
void mt_fbx_skin_planner_free(fbx_skin_planner *planner);

/* Call once the weights are in. Adds the joint for unweighted vertices, if there are any. */
mt_status mt_fbx_finish_skin(fbx_reader *reader, const fbx_mesh *mesh);

#endif
