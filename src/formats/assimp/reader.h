/* What the steps from a dump to a scene share. read.c puts them in order. */
#ifndef MT_FORMATS_ASSIMP_READER_H
#define MT_FORMATS_ASSIMP_READER_H

#include "formats/assimp/collada/document.h"
#include "formats/assimp/dump.h"
#include "scene/scene.h"

typedef struct assimp_reader {
    mt_scene *scene;
    const mt_read_options *options;
    const mt_context *context;
    mt_place where;
    collada_document *collada; /* NULL for a DirectX file */
    assimp_dump dump;
    double metres;  /* in one of the file's units */
    uint64_t steps; /* of copying what the file has only once */

    uint32_t *scene_nodes; /* per node of the dump, or MT_NONE if it is left out */
    mt_names node_names;   /* assimp's */
    uint32_t *first_named; /* per name: a node of the dump */
    uint32_t *next_named;  /* per node of the dump: another instance of it, or MT_NONE */

    uint32_t *materials;        /* per material of the dump: the scene's, once a mesh has used it */
    uint32_t *images;           /* likewise */
    uint32_t *material_sources; /* per material of the scene: the dump's */

    /* Per morph of the Collada document, an array of indices into the scene's morph weights. */
    uint32_t **morph_instances;
} assimp_reader;

mt_status mt_assimp_read_nodes(assimp_reader *reader);
mt_status mt_assimp_read_cameras_and_lights(assimp_reader *reader);
mt_status mt_assimp_read_meshes(assimp_reader *reader);
mt_status mt_assimp_read_clips(assimp_reader *reader);

/* Sets `*material` to the scene's material for the part, or MT_NONE. */
mt_status mt_assimp_read_material(assimp_reader *reader, const assimp_part *part,
                                  uint32_t *material);

/* The first node of the dump with this name, or MT_NONE. */
static inline uint32_t mt_assimp_find_node(const assimp_reader *reader, const char *name) {
    const uint32_t index = mt_names_find(&reader->node_names, name, strlen(name));
    return index == MT_NONE ? MT_NONE : reader->first_named[index];
}

/* In metres. */
static inline mt_daffine mt_assimp_affine(const assimp_reader *reader, const assimp_matrix *from) {
    const float(*m)[4] = from->rows;
    return (mt_daffine){{m[0][0], m[1][0], m[2][0]},
                        {m[0][1], m[1][1], m[2][1]},
                        {m[0][2], m[1][2], m[2][2]},
                        mt_dvec3_scale((mt_dvec3){m[0][3], m[1][3], m[2][3]}, reader->metres)};
}

/* Fails once instances have multiplied the vertices and keys beyond what real files need. */
static inline mt_status mt_assimp_spend(assimp_reader *reader, uint64_t steps) {
    enum { BASE_STEPS = 1 << 24, STEPS_PER_BYTE = 8 };
    reader->steps += steps;
    const uint64_t most = BASE_STEPS + STEPS_PER_BYTE * reader->scene->source_size;
    return reader->steps <= MT_MIN(most, MT_MAX_ELEMENTS)
               ? MT_OK
               : mt_fail(reader->context, MT_E_TOO_LARGE, reader->where,
                         "its instances need too many copies of its vertices and keys");
}

#endif
