/* The state that the steps of reading share. Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_READ_READER_H
#define MT_FORMATS_GLTF_READ_READER_H

#include "formats/gltf/omissions.h"
#include "formats/gltf/read/draco.h"
#include "scene/scene.h"

/* What a node, primitive, attribute, morph or track costs from the allowance, beside its numbers.
 */
enum { MT_GLTF_RECORD_COST = 64 };

typedef struct mt_gltf_reader {
    mt_gltf_document document;
    mt_scene *scene;
    mt_model *model;       /* the scene's */
    mt_gltf_range *copies; /* per node of the file: the nodes made for its GPU instances */
    mt_gltf_bytes zeros;   /* the last stretch of a buffer that was found to be all zeros */
    mt_gltf_draco_store draco;
    struct mt_gltf_flaws {
        mt_weight_faults weights;
        mt_fault unweighted;
        uint64_t non_finite;
        bool unused_weights;
    } flaws;

    /* Scratch. */
    float *floats;
    uint32_t *integers;
    uint32_t *indices;
    mt_joint_weight *weights;
} mt_gltf_reader;

/* The steps, in order. */
mt_status mt_gltf_read_materials(mt_gltf_reader *reader);
mt_status mt_gltf_read_cameras_and_lights(mt_gltf_reader *reader);
mt_status mt_gltf_read_nodes(mt_gltf_reader *reader);
mt_status mt_gltf_read_skins(mt_gltf_reader *reader);
mt_status mt_gltf_read_meshes(mt_gltf_reader *reader);
mt_status mt_gltf_read_morph_weights(mt_gltf_reader *reader);
mt_status mt_gltf_read_animations(mt_gltf_reader *reader);
mt_status mt_gltf_read_vrm(mt_gltf_reader *reader);

/* Fills in a mesh's geometry, which has its morph targets already. `skin` may be MT_NONE. */
mt_status mt_gltf_read_primitives(mt_gltf_reader *reader, mt_gltf_value primitives, uint32_t skin,
                                  mt_scene_mesh *mesh);

/* Appends a child of the node for each of its instances under EXT_mesh_gpu_instancing. */
mt_status mt_gltf_read_instances(mt_gltf_reader *reader, uint32_t node);

/* The nodes that show the mesh of one of the file's nodes: itself, or its GPU instances. */
static inline mt_gltf_range mt_gltf_holders(const mt_gltf_reader *reader, uint32_t node) {
    return reader->copies[node].count > 0
               ? reader->copies[node]
               : (mt_gltf_range){node, reader->scene->nodes[node].mesh != MT_NONE};
}

#endif
