/* Writing a .meshbin that keeps more than buffers, such as a scene's nodes. */
#ifndef MT_FORMATS_BLOB_TREE_H
#define MT_FORMATS_BLOB_TREE_H

#include <meshtool/buffers.h>
#include <meshtool/meshbin.h>
#include <meshtool/scene.h>

static inline bool mt_has_extras(const mt_blob_extras *extras) {
    return extras->keep != 0 || extras->lod_count > 0 || extras->meshlet_vertices > 0;
}

/* `keep`, and what it brings with it. */
static inline unsigned mt_kept(const mt_blob_extras *extras) {
    return extras->keep | (extras->keep & ~(unsigned)MT_KEEP_MATERIALS ? MT_KEEP_RIG : 0);
}

/* The job's mesh is the scene's meshes, one after another, and its model is the scene's. */
typedef struct mt_blob_tree {
    const mt_scene *scene;
    const meshbin_mesh *meshes; /* an array: where each is in the job's mesh; names are unset */
} mt_blob_tree;

/* As mt_blob_write, which passes no tree. */
mt_status mt_blob_write_tree(const mt_blob_job *job, const mt_blob_tree *tree,
                             const mt_context *context);

#endif
