/* Reads EXT_mesh_gpu_instancing. Each instance becomes a child node that shows the mesh. */
#include "formats/gltf/read/reader.h"

enum { PART_COUNT = 3 };

static const char *const part_names[PART_COUNT] = {[MT_CHANNEL_TRANSLATION] = "TRANSLATION",
                                                   [MT_CHANNEL_ROTATION] = "ROTATION",
                                                   [MT_CHANNEL_SCALE] = "SCALE"};

/* The first attribute says how many there are. */
static mt_status add_copies(mt_gltf_reader *reader, uint32_t index, mt_gltf_value attributes) {
    mt_scene *scene = reader->scene;
    const char *semantic = attributes.json->children[0].key;
    const mt_gltf_value accessor =
        mt_gltf_follow(mt_gltf_require(attributes, semantic), "accessors");
    const uint64_t room = MT_MAX_ELEMENTS - mt_count(scene->nodes);
    const uint32_t count = (uint32_t)mt_gltf_integer(mt_gltf_require(accessor, "count"), room, 0);
    const mt_scene_node holder = scene->nodes[index];
    MT_TRY(mt_gltf_spend(attributes, (uint64_t)count * MT_GLTF_RECORD_COST));
    reader->copies[index] = (mt_gltf_range){(uint32_t)mt_count(scene->nodes), count};
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(mt_scene_add_node(scene, NULL));
        mt_last(scene->nodes).parent = index;
        mt_last(scene->nodes).mesh = holder.mesh;
        mt_last(scene->nodes).skin = holder.skin;
    }
    scene->nodes[index].mesh = scene->nodes[index].skin = MT_NONE;
    return MT_OK;
}

static mt_status read_part(mt_gltf_reader *reader, mt_gltf_value reference, mt_channel part,
                           mt_gltf_range copies) {
    const size_t width = mt_channel_floats(part);
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_accessor_open(reference, width, width, &accessor));
    if (accessor.count != copies.count) {
        return mt_gltf_fail(reference, MT_E_MALFORMED, "has %u elements for %u instances",
                            accessor.count, copies.count);
    }
    MT_TRY(mt_gltf_read_floats(&accessor, mt_gltf_whole(&accessor), &reader->floats, NULL));
    for (size_t i = 0; i < copies.count; i++) {
        memcpy(mt_transform_part(&reader->scene->nodes[copies.first + i].rest, part),
               reader->floats + i * width, width * sizeof(float));
    }
    return MT_OK;
}

static mt_status place_copies(mt_gltf_reader *reader, mt_gltf_value attributes,
                              mt_gltf_range copies) {
    for (size_t i = 0; i < copies.count; i++) {
        mt_scene_node *node = &reader->scene->nodes[copies.first + i];
        const float *t = node->rest.translation, *q = node->rest.rotation, *s = node->rest.scale;
        if (!mt_scene_node_set_parts(node, (const double[]){t[0], t[1], t[2]},
                                     (const double[]){q[0], q[1], q[2], q[3]},
                                     (const double[]){s[0], s[1], s[2]})) {
            return mt_gltf_fail(mt_gltf_get(attributes, "ROTATION"), MT_E_BAD_NUMBER,
                                "element %zu has no length", i);
        }
    }
    return MT_OK;
}

mt_status mt_gltf_read_instances(mt_gltf_reader *reader, uint32_t node) {
    const mt_gltf_value attributes =
        mt_gltf_get(mt_gltf_extension(mt_gltf_entry(&reader->document, "nodes", node),
                                      "EXT_mesh_gpu_instancing"),
                    "attributes");
    if (mt_json_member_count(attributes.json) == 0 || reader->scene->nodes[node].mesh == MT_NONE) {
        return MT_OK;
    }
    MT_TRY(add_copies(reader, node, attributes));
    size_t known = 0;
    for (int part = 0; part < PART_COUNT; part++) {
        const mt_gltf_value reference = mt_gltf_get(attributes, part_names[part]);
        if (reference.json) {
            MT_TRY(read_part(reader, reference, (mt_channel)part, reader->copies[node]));
            known++;
        }
    }
    if (mt_json_member_count(attributes.json) > known) {
        MT_TRY(mt_gltf_omit(&reader->document.ignored, "other attributes of instances"));
    }
    return place_copies(reader, attributes, reader->copies[node]);
}
