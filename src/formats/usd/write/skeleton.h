/* One Skeleton for all of a scene's skins, with one SkelAnimation for its joints and all morphs. */
#ifndef MT_FORMATS_USD_WRITE_SKELETON_H
#define MT_FORMATS_USD_WRITE_SKELETON_H

#include "formats/usd/write/writer.h"

/* Sets the nodes' `joint`, and names the blend shapes. Without either, it leaves `joints` NULL. */
mt_status mt_usd_plan_skeleton(usd_writer *writer);
mt_status mt_usd_write_skeleton(usd_writer *writer);

/* USD has one skinning method for a whole mesh. */
bool mt_usd_is_dual_quaternion(const mt_model *geometry);

/* The properties that bind a skinned node's mesh to the skeleton. */
void mt_usd_write_influences(usd_writer *writer, const mt_scene_node *node);
void mt_usd_skeleton_free(usd_writer *writer);

#endif
