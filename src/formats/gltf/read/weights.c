/* Reads a primitive's joints and weights, of any number of sets. */
#include "formats/gltf/read/vertices.h"

#include <stdio.h>

typedef struct weight_set {
    char joints[32];
    char weights[32];
} weight_set;

static weight_set weight_set_names(size_t set) {
    weight_set names;
    snprintf(names.joints, sizeof names.joints, "JOINTS_%zu", set);
    snprintf(names.weights, sizeof names.weights, "WEIGHTS_%zu", set);
    return names;
}

static size_t count_weight_sets(const mt_gltf_vertices *vertices) {
    for (size_t count = 0;; count++) {
        const weight_set names = weight_set_names(count);
        if (!mt_gltf_attribute(vertices, names.joints).json &&
            !mt_gltf_attribute(vertices, names.weights).json) {
            return count;
        }
    }
}

/* Fills in four of each vertex's `row_size` entries in the reader's `weights`. */
static mt_status read_weight_set(mt_gltf_reader *reader, const mt_gltf_vertices *vertices,
                                 size_t set, size_t row_size) {
    const weight_set names = weight_set_names(set);
    mt_gltf_accessor accessor;
    MT_TRY(mt_gltf_open_attribute(vertices, names.joints, 4, 4, &accessor));
    MT_TRY(mt_gltf_read_integers(&accessor, vertices->range, &reader->integers));
    MT_TRY(mt_gltf_open_attribute(vertices, names.weights, 4, 4, &accessor));
    MT_TRY(mt_gltf_read_floats(&accessor, vertices->range, &reader->floats, NULL));
    const size_t joint_count = mt_count(reader->scene->skins[vertices->skin].joints);
    for (size_t i = 0; i < mt_count(reader->floats); i++) {
        const float weight = reader->floats[i];
        const uint32_t joint = reader->integers[i];
        const size_t vertex = vertices->range.first + i / 4;
        if (weight < 0) {
            return mt_gltf_fail(mt_gltf_attribute(vertices, names.weights), MT_E_BAD_RIG,
                                "vertex %zu has a negative weight", vertex);
        }
        if (joint >= joint_count && weight > 0) {
            return mt_gltf_fail(mt_gltf_attribute(vertices, names.joints), MT_E_BAD_INDEX,
                                "vertex %zu has joint %u, but skins[%u] has %zu", vertex, joint,
                                vertices->skin, joint_count);
        }
        reader->weights[i / 4 * row_size + 4 * set + i % 4] =
            (mt_joint_weight){joint < joint_count ? joint : 0, weight};
    }
    return MT_OK;
}

/* Moves those that weigh anything to the front, and counts them. Without any, the first stays. */
static size_t drop_weightless(mt_joint_weight *row, size_t count) {
    const mt_joint_weight first = row[0];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        row[kept] = row[i];
        kept += row[i].weight > 0;
    }
    row[0] = kept > 0 ? row[0] : first;
    return kept;
}

/* A vertex with no weight follows the first joint that it names, or else the skin's first, as it
 * does in three.js and Blender. So it stays with its mesh under a transformed skeleton. */
mt_status mt_gltf_read_weights(mt_gltf_reader *reader, const mt_gltf_vertices *vertices) {
    const size_t sets = count_weight_sets(vertices);
    if (vertices->skin == MT_NONE) {
        reader->flaws.unused_weights |= sets > 0;
        return MT_OK;
    }
    const size_t count = vertices->range.count;
    const size_t row_size = MT_MAX(4 * sets, 1);
    MT_TRY(mt_gltf_spend(vertices->primitive, row_size * count));
    mt_truncate(reader->weights, 0);
    MT_TRY(mt_resize_zeroed(reader->weights, row_size * count));
    for (size_t set = 0; set < sets; set++) {
        MT_TRY(read_weight_set(reader, vertices, set, row_size));
    }
    const bool has_joints = mt_count(reader->scene->skins[vertices->skin].joints) > 0;
    mt_weight_table *table = &vertices->geometry->weights;
    MT_TRY(mt_weight_table_reserve(table, count, MT_MIN(row_size, 4) * count));
    for (size_t i = 0; i < count; i++) {
        mt_joint_weight *row = reader->weights + i * row_size;
        const size_t kept = drop_weightless(row, row_size);
        if (has_joints && kept == 0) {
            mt_fault_note(&reader->flaws.unweighted, vertices->first_position + i);
            row->weight = 1;
        }
        MT_TRY(mt_weight_table_add(table, row, MT_MAX(kept, 1), &reader->flaws.weights));
    }
    return MT_OK;
}
