/* Writes a primitive's joints and weights, in sets of four. */
#include "formats/gltf/write/primitive.h"
#include "formats/gltf/write/quantize.h"

/* Each array holds one set for all vertices, then the next set. */
typedef struct influence_sets {
    size_t vertex_count, set_count;
    uint16_t *joints;
    float *weights;
    float *remainders; /* of one vertex's weights, as they are rounded */
    uint8_t *bytes;    /* one set of either, where it is stored in 8 bits */
} influence_sets;

static size_t slot_of(const influence_sets *sets, size_t vertex, size_t influence) {
    return 4 * (influence / 4 * sets->vertex_count + vertex) + influence % 4;
}

static size_t extra_count(const mt_indexed_mesh *mesh, uint32_t vertex) {
    return mesh->extra_starts ? mesh->extra_starts[vertex + 1] - mesh->extra_starts[vertex] : 0;
}

/* glTF has no vertex without a weight, so such a one follows a joint that never moves. */
static mt_status gather(const mt_gltf_primitive *primitive, influence_sets *sets) {
    const mt_indexed_mesh *mesh = primitive->parts->mesh;
    const uint32_t *vertices = primitive->part->vertices;
    size_t most = 4;
    for (size_t i = 0; i < mt_count(vertices); i++) {
        most = MT_MAX(most, 4 + extra_count(mesh, vertices[i]));
    }
    sets->vertex_count = mt_count(vertices);
    sets->set_count = (most + 3) / 4;
    MT_TRY(mt_resize_zeroed(sets->joints, 4 * sets->set_count * sets->vertex_count));
    MT_TRY(mt_resize_zeroed(sets->weights, mt_count(sets->joints)));
    for (size_t i = 0; i < sets->vertex_count; i++) {
        const uint32_t vertex = vertices[i];
        memcpy(sets->joints + 4 * i, mesh->joints + 4 * (size_t)vertex, 4 * sizeof(uint16_t));
        memcpy(sets->weights + 4 * i, mesh->weights + 4 * (size_t)vertex, 4 * sizeof(float));
        for (size_t k = 0; k < extra_count(mesh, vertex); k++) {
            const size_t slot = slot_of(sets, i, 4 + k);
            sets->joints[slot] = mesh->extra_joints[mesh->extra_starts[vertex] + k];
            sets->weights[slot] = mesh->extra_weights[mesh->extra_starts[vertex] + k];
        }
        if (sets->weights[4 * i] == 0) {
            sets->weights[4 * i] = 1;
            sets->joints[4 * i] = (uint16_t)primitive->plan->still_joint;
            primitive->plan->uses_still_joint = true;
        }
    }
    return MT_OK;
}

/* Turns a vertex's weights into whole 255ths with the same total. Each is rounded down, and the
 * steps that are left go to those that lost most. */
static void round_vertex(influence_sets *sets, size_t vertex) {
    const size_t count = 4 * sets->set_count;
    float *remainders = sets->remainders;
    int left = UINT8_MAX;
    for (size_t k = 0; k < count; k++) {
        float *weight = &sets->weights[slot_of(sets, vertex, k)];
        const float exact = *weight * UINT8_MAX;
        remainders[k] = exact > 0 ? exact - floorf(exact) : -INFINITY;
        *weight = floorf(exact);
        left -= (int)*weight;
    }
    for (; left > 0; left--) {
        size_t most = 0;
        for (size_t k = 1; k < count; k++) {
            most = remainders[k] > remainders[most] ? k : most;
        }
        remainders[most]--;
        sets->weights[slot_of(sets, vertex, most)]++;
    }
}

static mt_status round_to_bytes(influence_sets *sets) {
    MT_TRY(mt_resize(sets->remainders, 4 * sets->set_count));
    size_t sets_used = 1;
    for (size_t i = 0; i < sets->vertex_count; i++) {
        round_vertex(sets, i);
        for (size_t k = 0; k < 4 * sets->set_count; k++) {
            const size_t slot = slot_of(sets, i, k);
            sets->joints[slot] = sets->weights[slot] > 0 ? sets->joints[slot] : 0;
            sets_used = sets->weights[slot] > 0 ? MT_MAX(sets_used, k / 4 + 1) : sets_used;
        }
    }
    sets->set_count = sets_used;
    return MT_OK;
}

/* Within each set. Neighbours then have a joint in the same place, which compresses better. */
static void sort_by_joint(influence_sets *sets) {
    for (size_t i = 0; i < 4 * sets->set_count * sets->vertex_count; i++) {
        const uint16_t joint = sets->joints[i];
        const float weight = sets->weights[i];
        size_t to = i;
        for (; weight > 0 && to % 4 != 0 && sets->joints[to - 1] > joint; to--) {
            sets->joints[to] = sets->joints[to - 1];
            sets->weights[to] = sets->weights[to - 1];
        }
        sets->joints[to] = joint;
        sets->weights[to] = weight;
    }
}

static mt_status write_set(mt_gltf_primitive *primitive, influence_sets *sets, size_t set,
                           bool byte_joints, bool byte_weights) {
    const size_t count = sets->vertex_count;
    const uint16_t *joints = sets->joints + 4 * set * count;
    const float *weights = sets->weights + 4 * set * count;
    char semantic[32];

    mt_gltf_elements elements = {joints, count, 4, MT_GLTF_UINT16, .usage = MT_GLTF_VERTEX_DATA};
    if (byte_joints) {
        for (size_t i = 0; i < 4 * count; i++) {
            sets->bytes[i] = (uint8_t)joints[i];
        }
        elements.data = sets->bytes;
        elements.component = MT_GLTF_UINT8;
    }
    snprintf(semantic, sizeof semantic, "JOINTS_%zu", set);
    MT_TRY(mt_gltf_set_attribute(primitive, semantic, MT_JOINTS, &elements));

    elements = (mt_gltf_elements){weights, count, 4, MT_GLTF_FLOAT, .usage = MT_GLTF_VERTEX_DATA};
    if (byte_weights) {
        for (size_t i = 0; i < 4 * count; i++) {
            sets->bytes[i] = (uint8_t)weights[i];
        }
        elements.data = sets->bytes;
        elements.component = MT_GLTF_UINT8;
        elements.normalized = true;
    }
    snprintf(semantic, sizeof semantic, "WEIGHTS_%zu", set);
    return mt_gltf_set_attribute(primitive, semantic, MT_WEIGHTS, &elements);
}

static mt_status write_sets(mt_gltf_primitive *primitive, influence_sets *sets) {
    const mt_gltf_writer *writer = primitive->writer;
    MT_TRY(gather(primitive, sets));
    MT_TRY(mt_resize(sets->bytes, 4 * sets->vertex_count));
    const bool byte_weights = mt_gltf_quantizes_motion(writer) &&
                              mt_gltf_error_limit(writer, MT_WEIGHTS) >= 1.0 / UINT8_MAX;
    if (byte_weights) {
        MT_TRY(round_to_bytes(sets));
    }
    if (byte_weights && writer->meshopt) {
        sort_by_joint(sets);
    }
    bool byte_joints = writer->options->quantize;
    for (size_t i = 0; byte_joints && i < mt_count(sets->joints); i++) {
        byte_joints = sets->joints[i] <= UINT8_MAX;
    }
    for (size_t set = 0; set < sets->set_count; set++) {
        MT_TRY(write_set(primitive, sets, set, byte_joints, byte_weights));
    }
    return MT_OK;
}

mt_status mt_gltf_write_influences(mt_gltf_primitive *primitive) {
    influence_sets sets = {0};
    const mt_status status = write_sets(primitive, &sets);
    mt_release(sets.joints);
    mt_release(sets.weights);
    mt_release(sets.remainders);
    mt_release(sets.bytes);
    return status;
}
