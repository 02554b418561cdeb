/* The node tree. A model's `made` is its node. */
#ifndef MT_FORMATS_FBX_NODES_NODES_H
#define MT_FORMATS_FBX_NODES_NODES_H

#include "formats/fbx/reader.h"

/* Adds a node for each model, and sets the scene's `order` for those. */
mt_status mt_fbx_read_nodes(fbx_reader *reader);

/* Appends a node that the file does not have. `name` is copied. */
mt_status mt_fbx_add_helper(fbx_reader *reader, const char *name, uint32_t parent, fbx_pose rest,
                            uint32_t *helper);

/* Finds where to put what a node shows, which is turned by `turn` first. That is the node itself,
 * unless it takes a child to hold the turn or a geometric transform. */
mt_status mt_fbx_holder(fbx_reader *reader, uint32_t node, fbx_quat turn, uint32_t *holder);

/* In cameras_lights.c. */
mt_status mt_fbx_read_cameras_and_lights(fbx_reader *reader);

/* In inheritance.c. Rewrites rests and clips so that every node simply follows its parent. */
mt_status mt_fbx_resolve_inheritance(fbx_reader *reader);

/* In placement.c. Turns the roots to our axes, and gives the scene's nodes their transforms. */
mt_status mt_fbx_place_nodes(fbx_reader *reader);

#endif
