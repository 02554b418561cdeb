/* What each format's folder gives to the dispatch in this one. `options` is never NULL, and for
 * writers it has a transaction and a settled format. */
#ifndef MT_FORMATS_FORMATS_H
#define MT_FORMATS_FORMATS_H

#include <meshtool/clip.h>

/* Fills in an empty model, which the caller frees on failure. */
typedef mt_status mt_reader(const mt_input *input, const mt_read_options *options,
                            const mt_context *context, mt_model *model);
typedef mt_status mt_writer(const mt_model *model, const char *path,
                            const mt_write_options *options, const mt_context *context);

/* The same for formats with a node tree. The dispatch calls mt_scene_finish after a reader, which
 * keeps every weight, and sets `flat` if its file has no tree. A writer is always given a tree.
 */
typedef mt_status mt_scene_reader(const mt_input *input, const mt_read_options *options,
                                  const mt_context *context, mt_scene *scene);
typedef mt_status mt_scene_writer(const mt_scene *scene, const char *path,
                                  const mt_write_options *options, const mt_context *context);

mt_reader mt_obj_read, mt_mtl_read, mt_pmx_read, mt_pmd_read, mt_ply_read, mt_stl_read, mt_bvh_read;
mt_scene_reader mt_meshbin_read, mt_gltf_read, mt_fbx_read, mt_collada_read, mt_directx_read,
    mt_usd_read;
mt_scene_writer mt_gltf_write, mt_usd_write;
mt_writer mt_obj_write, mt_mtl_write, mt_ply_write, mt_stl_write, mt_bvh_write, mt_rig_json_write;

/* A list of one clip, which the caller frees, after a failure too. */
mt_status mt_vmd_read(const mt_input *input, const mt_context *context, mt_clips **clips);

/* The two kinds of file that mt_poses_read takes. */
mt_status mt_poses_json_read(mt_poses *poses, const mt_input *input, const mt_context *context);
mt_status mt_vpd_read(mt_poses *poses, const mt_input *input, const mt_context *context);

/* Reads a rig file's joints, and not its weights. Free `*skeleton` even if this fails. */
mt_status mt_rig_json_read_skeleton(const mt_input *input, const mt_context *context,
                                    mt_rig **skeleton);

#endif
