/* Writes a primitive's joints and weights, in sets of four. */
#include "formats/gltf/write/primitive.h"
#include "formats/gltf/write/quantize.h"

/* A vertex has a row of `width` in each array, with its weights from the largest down. */
typedef struct influence_rows {
    size_t count, width;
    uint16_t *joints;
    float *weights;
    float *remainders; /* of one row's weights, as they are rounded */
    uint8_t *bytes;    /* one set of either, as it is stored */
} influence_rows;

static size_t extra_count(const mt_indexed_mesh *mesh, uint32_t vertex) {
    return mesh->extra_starts ? mesh->extra_starts[vertex + 1] - mesh->extra_starts[vertex] : 0;
}

/* glTF has no vertex without a weight, so such a one follows a joint that never moves. */
static mt_status gather(const mt_gltf_primitive *primitive, influence_rows *rows) {
    const mt_indexed_mesh *mesh = primitive->parts->mesh;
    const uint32_t *vertices = primitive->part->vertices;
    size_t most = 0;
    for (size_t i = 0; i < mt_count(vertices); i++) {
        most = MT_MAX(most, extra_count(mesh, vertices[i]));
    }
    rows->count = mt_count(vertices);
    rows->width = 4 + (most + 3) / 4 * 4;
    MT_TRY(mt_resize_zeroed(rows->joints, rows->count * rows->width));
    MT_TRY(mt_resize_zeroed(rows->weights, rows->count * rows->width));
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t vertex = vertices[i];
        uint16_t *joints = rows->joints + i * rows->width;
        float *weights = rows->weights + i * rows->width;
        memcpy(joints, mesh->joints + 4 * (size_t)vertex, 4 * sizeof *joints);
        memcpy(weights, mesh->weights + 4 * (size_t)vertex, 4 * sizeof *weights);
        for (size_t k = 0; k < extra_count(mesh, vertex); k++) {
            joints[4 + k] = mesh->extra_joints[mesh->extra_starts[vertex] + k];
            weights[4 + k] = mesh->extra_weights[mesh->extra_starts[vertex] + k];
        }
        if (weights[0] == 0) {
            weights[0] = 1;
            joints[0] = (uint16_t)primitive->plan->still_joint;
            primitive->plan->uses_still_joint = true;
        }
    }
    return MT_OK;
}

/* Turns a row's weights into whole 255ths with the same total, and counts those that remain. Each
 * is rounded down, and the steps that are left go to those that lost most. */
static size_t round_row(uint16_t *joints, float *weights, size_t width, float *remainders) {
    int left = UINT8_MAX;
    size_t count = 0;
    for (; count < width && weights[count] > 0; count++) {
        const float exact = weights[count] * UINT8_MAX;
        left -= (int)exact;
        weights[count] = (float)(int)exact;
        remainders[count] = exact - weights[count];
    }
    for (; left > 0; left--) {
        size_t most = 0;
        for (size_t k = 1; k < count; k++) {
            most = remainders[k] > remainders[most] ? k : most;
        }
        remainders[most]--;
        weights[most]++;
    }
    while (weights[count - 1] == 0) {
        joints[--count] = 0;
    }
    return count;
}

/* Within each set. Neighbours then have a joint in the same place, which compresses better. */
static void sort_by_joint(uint16_t *joints, float *weights, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const uint16_t joint = joints[i];
        const float weight = weights[i];
        size_t to = i;
        for (; to % 4 != 0 && joints[to - 1] > joint; to--) {
            joints[to] = joints[to - 1];
            weights[to] = weights[to - 1];
        }
        joints[to] = joint;
        weights[to] = weight;
    }
}

/* Sets `*longest` to the most weights that a row is left with. */
static mt_status round_rows(influence_rows *rows, bool sorts, size_t *longest) {
    MT_TRY(mt_resize(rows->remainders, rows->width));
    *longest = 0;
    for (size_t at = 0; at < rows->count * rows->width; at += rows->width) {
        const size_t count =
            round_row(rows->joints + at, rows->weights + at, rows->width, rows->remainders);
        if (sorts) {
            sort_by_joint(rows->joints + at, rows->weights + at, count);
        }
        *longest = MT_MAX(*longest, count);
    }
    return MT_OK;
}

static mt_status write_bytes(mt_gltf_primitive *primitive, const influence_rows *rows,
                             mt_attribute meaning, size_t set, mt_gltf_component component) {
    const bool is_joints = meaning == MT_JOINTS;
    const mt_gltf_elements elements = {rows->bytes,
                                       rows->count,
                                       4,
                                       component,
                                       .usage = MT_GLTF_VERTEX_DATA,
                                       .normalized = !is_joints && component == MT_GLTF_UINT8};
    char semantic[32];
    snprintf(semantic, sizeof semantic, "%s_%zu", is_joints ? "JOINTS" : "WEIGHTS", set);
    return mt_gltf_set_attribute(primitive, semantic, meaning, &elements);
}

static mt_status write_set(mt_gltf_primitive *primitive, const influence_rows *rows, size_t set,
                           bool byte_joints, bool byte_weights) {
    const size_t count = rows->count, width = rows->width;
    const uint16_t *joints = rows->joints + 4 * set;
    const float *weights = rows->weights + 4 * set;
    uint8_t *out = rows->bytes;
    for (size_t i = 0; i < count; i++, joints += width) {
        if (byte_joints) {
            const uint8_t bytes[] = {(uint8_t)joints[0], (uint8_t)joints[1], (uint8_t)joints[2],
                                     (uint8_t)joints[3]};
            memcpy(out + i * sizeof bytes, bytes, sizeof bytes);
        } else {
            memcpy(out + 4 * i * sizeof *joints, joints, 4 * sizeof *joints);
        }
    }
    MT_TRY(
        write_bytes(primitive, rows, MT_JOINTS, set, byte_joints ? MT_GLTF_UINT8 : MT_GLTF_UINT16));
    for (size_t i = 0; i < count; i++, weights += width) {
        if (byte_weights) {
            const uint8_t bytes[] = {(uint8_t)weights[0], (uint8_t)weights[1], (uint8_t)weights[2],
                                     (uint8_t)weights[3]};
            memcpy(out + i * sizeof bytes, bytes, sizeof bytes);
        } else {
            memcpy(out + 4 * i * sizeof *weights, weights, 4 * sizeof *weights);
        }
    }
    return write_bytes(primitive, rows, MT_WEIGHTS, set,
                       byte_weights ? MT_GLTF_UINT8 : MT_GLTF_FLOAT);
}

static mt_status write_sets(mt_gltf_primitive *primitive, influence_rows *rows) {
    const mt_gltf_writer *writer = primitive->writer;
    MT_TRY(gather(primitive, rows));
    MT_TRY(mt_resize(rows->bytes, rows->count * 4 * sizeof(float)));
    const bool byte_weights = mt_gltf_quantizes_motion(writer) &&
                              mt_gltf_error_limit(writer, MT_WEIGHTS) >= 1.0 / UINT8_MAX;
    size_t longest = rows->width;
    MT_TRY(byte_weights ? round_rows(rows, writer->meshopt, &longest) : MT_OK);
    uint16_t all_bits = 0;
    for (size_t i = 0; i < mt_count(rows->joints); i++) {
        all_bits |= rows->joints[i];
    }
    const bool byte_joints = writer->options->quantize && all_bits <= UINT8_MAX;
    for (size_t set = 0; 4 * set < longest; set++) {
        MT_TRY(write_set(primitive, rows, set, byte_joints, byte_weights));
    }
    return MT_OK;
}

mt_status mt_gltf_write_influences(mt_gltf_primitive *primitive) {
    influence_rows rows = {0};
    const mt_status status = write_sets(primitive, &rows);
    mt_release(rows.joints);
    mt_release(rows.weights);
    mt_release(rows.remainders);
    mt_release(rows.bytes);
    return status;
}
