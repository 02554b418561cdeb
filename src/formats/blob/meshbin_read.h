/* The parts of turning an open .meshbin into a model or a scene. */
#ifndef MT_FORMATS_BLOB_MESHBIN_READ_H
#define MT_FORMATS_BLOB_MESHBIN_READ_H

#include "scene/scene.h"

#include <meshtool/meshbin.h>

typedef struct mt_meshbin_reader {
    meshbin_file file;
    const mt_read_options *options;
    const mt_context *context;
    mt_model *model; /* the scene's, which has the materials */
    /* Bytes of records and strings that may yet be copied. Records can point at the same ones, and
     * must not make a small file into a huge model. */
    uint64_t allowance;
} mt_meshbin_reader;

/* The place of a record, or of any other byte of the file. */
static inline mt_place mt_meshbin_place(const mt_meshbin_reader *reader, const void *record) {
    return mt_at_byte(reader->model->path,
                      (uint64_t)((const unsigned char *)record - reader->file.bytes));
}

mt_status mt_meshbin_spend(mt_meshbin_reader *reader, const void *record, uint64_t bytes);

/* A string, charged to the allowance. */
mt_status mt_meshbin_take_string(mt_meshbin_reader *reader, uint32_t name, const char **text);

mt_status mt_meshbin_read_materials(mt_meshbin_reader *reader);
mt_status mt_meshbin_read_joints(mt_meshbin_reader *reader);

/* Fills an empty model with the faces, vertices and morph targets of a mesh, or of a whole file.
 * Each vertex becomes one position. Weights are read if there are joints for them to name. */
mt_status mt_meshbin_read_geometry(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                   size_t joint_count, mt_model *model);

/* Part of that, after the corners. */
mt_status mt_meshbin_read_vertices(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                   size_t joint_count, mt_model *model);

/* Appends the names and default weights of the mesh's morphs to an array. */
mt_status mt_meshbin_read_morphs(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                 mt_morph **morphs);

/* Appends finite floats to an array, charging them to the allowance. `floats` may be NULL. */
mt_status mt_meshbin_take_floats(mt_meshbin_reader *reader, const float *floats, uint64_t count,
                                 float **array);

/* `weights` gives the target for each of the file's morph weights, or MT_NONE; NULL keeps their
 * numbers. The caller clears `animation` whatever happens. */
mt_status mt_meshbin_read_clip(mt_meshbin_reader *reader, uint64_t clip, const uint32_t *weights,
                               mt_animation *animation);

mt_status mt_meshbin_read_tree(mt_meshbin_reader *reader, mt_scene *scene);

#endif
