/* One call that takes a scene to files in any format, as `meshtool convert` and `skin` do. It
 * flattens, poses and edits the scene as far as the format and the options need. */
#ifndef MESHTOOL_EXPORT_H
#define MESHTOOL_EXPORT_H

#include <meshtool/buffers.h>
#include <meshtool/edit.h>
#include <meshtool/inspect.h>
#include <meshtool/scene.h>

MT_BEGIN_DECLARATIONS

/* The edits of edit.h, in the order in which they apply. Zeroed is none. */
typedef struct mt_edits {
    const mt_selector *selectors;
    size_t selector_count;
    bool weld;
    double weld_distance;
    unsigned subdivide;
    mt_placement placement; /* a rigged model is centred in its rest pose */
    bool flip_winding;
    bool set_normals;
    mt_normals normals;
    double crease;
    bool triangulate;
    double simplify; /* the share of triangles to keep */
    bool optimize;
    bool set_primitive;
    mt_primitive primitive;
    double simplify_error; /* as in mt_simplify_options; alone, it simplifies as far as it can */
    bool simplify_hard;
} mt_edits;

/* Which poses to take. Zeroed is the rest pose. */
typedef struct mt_motion {
    const mt_input *pose_files; /* as for mt_poses_read; give these or `animations` */
    size_t pose_file_count;
    /* Each is the name or index of one of the model's clips, or "all", or a file of clips. A file
     * gives its first clip, unless "#" and a name, an index or "all" follow its path. */
    const char *const *animations;
    size_t animation_count;
    const mt_read_options *reading; /* for those files, but for their format; may be NULL */
    const char *name; /* for the clip that the output gains; NULL names it after its source */

    double fps;           /* 0 means 30 */
    uint64_t first_frame; /* frame k is at k / fps seconds */
    uint64_t frame_count; /* 0 means all to the clip's end */
    const double *times;  /* seconds, in place of frames */
    size_t time_count;
    bool no_ik;

    bool retarget;              /* the files' clips are for another skeleton */
    const mt_input *joint_map;  /* pairs their joints with the model's, and implies `retarget` */
    const char *joint_map_path; /* where to write the pairs that were used */
    bool in_place;              /* drop the root's horizontal travel */
} mt_motion;

/* How many characters at the start of such an animation are a file's path, to judge by the
 * extension; 0 if none are. A clip of the model's that has the whole text as its name still wins.
 */
MT_API size_t mt_clip_path_length(const char *animation);

typedef struct mt_buffer_options {
    const mt_vertex_descriptor *layout; /* NULL for mt_layout_default's, of what the model has */
    bool planar;                        /* for that default */
    mt_target target;                   /* refuse a layout that this API cannot take */
    mt_index_format index_format;
    bool split;
    mt_uv_origin uv_origin;
    const mt_error_limit *limits;
    size_t limit_count;
    const char *manifest_path;
    const char *header_path;
    mt_blob_extras extras;
} mt_buffer_options;

typedef enum mt_vertex_order {
    MT_ORDER_AUTO,    /* the source's for a point cache, and else the indexed mesh's */
    MT_ORDER_INDEXED, /* a position is several vertices where its corners' attributes differ */
    MT_ORDER_SOURCE   /* one vertex for each position, with the attributes of its first corner */
} mt_vertex_order;

/* What the placeholders in a path stand for. NULL leaves a placeholder as it is. */
typedef struct mt_path_names {
    const char *source; /* a path, which gives {stem} and {folder} */
    const char *animation;
    const char *pose;
    const char *submesh;
} mt_path_names;

/* Fills in {stem}, {folder}, {animation}, {pose} and {submesh}, with names made safe by
 * mt_path_safe_name. These two return strings to free(), or NULL without memory. */
MT_API char *mt_path_expand(const char *pattern, const mt_path_names *names);

/* What {pose} stands for: the pose's name, or else its number in four or more digits. */
MT_API char *mt_pose_label(const mt_poses *poses, size_t pose);

/* A file that is about to be written. */
typedef struct mt_export_output {
    mt_path_names names;
    bool adds_images; /* images may go beside it, under names that other outputs could want too */
} mt_export_output;

/* The poses of one clip, or of the pose files, or the rest pose. */
typedef struct mt_export_poses {
    const mt_model *model; /* edited, and in bind space */
    const mt_poses *poses;
    const char *animation; /* NULL unless they sample a clip */
    size_t clip_count;     /* how many clips were chosen in all */
} mt_export_poses;

typedef struct mt_export_options {
    /* Every path here is a pattern for mt_path_expand. With {animation}, {pose} or {submesh} in
     * `path`, each gets a file. `path` may be NULL if `on_poses` is all that is wanted. */
    const char *path;
    const char *source;     /* for {stem} and {folder} */
    mt_write_options write; /* without a transaction, all files are committed together */

    const mt_input *rig;  /* replaces the scene's, as in mt_model_read_rig */
    const char *rig_path; /* writes the rig as JSON, and leaves the mesh in bind space */
    bool flatten;         /* bake the nodes into one space, even where the format has nodes */
    mt_edits edits;
    mt_vertex_order vertex_order;
    mt_buffer_options buffers;

    mt_motion motion;
    bool skin;          /* bake each pose into the vertices; otherwise the poses become clips */
    bool skeleton_only; /* `on_poses` or the takes need no mesh, and no weights */
    mt_skin_method method;
    mt_device *device;

    /* Optional, and called on the caller's thread. Any status but MT_OK stops the export. */
    mt_status (*before_output)(void *user, const mt_export_output *output);
    mt_status (*on_poses)(void *user, const mt_export_poses *poses); /* with `skin` */
    void *user;

    /* Each texture becomes a DDS file with mipmaps. A .meshbin, OBJ, MTL or .usda names it; glTF is
     * refused, and a .usdz leaves it out with a warning. */
    bool compress_textures;
    uint32_t max_texture_size; /* scales larger textures down; 0 leaves them */
} mt_export_options;

/* Frees the scene, even if it fails. mt_scene_of_model makes one of a model.
 *
 * A format with nodes keeps them, unless the options need one space, which draws a note. Any other
 * format gets the rest pose, or bind space if the layout or `rig_path` holds the weights. It fails
 * as the calls that it makes do, and with MT_BAD_REQUEST if two outputs would have one name. */
MT_API mt_status mt_export(mt_scene *scene, const mt_export_options *options,
                           const mt_context *context);

/* Lists the poses that `options->motion` names, for mt_check_deformation or mt_diff, and fails as
 * mt_export does. Of the other options, only `source`, `skeleton_only` and the transaction count.
 * The model gains any clips from other files, and must outlive the takes, which the caller frees.
 */
MT_API mt_status mt_takes_create(mt_model *model, const mt_export_options *options,
                                 const mt_context *context, mt_takes **takes);
MT_API void mt_takes_free(mt_takes *takes);

MT_END_DECLARATIONS

#endif
