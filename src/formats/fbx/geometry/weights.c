/* The file lists vertices by joint, and a weight table lists joints by vertex. */
#include "formats/fbx/geometry/weights.h"

#include "mesh/buckets.h"

typedef struct weigher {
    fbx_mesh *mesh;
    fbx_worker *worker;
    uint32_t *listed; /* of one record */
    float *shares;
    uint32_t *positions; /* of all clusters, with a pair for each */
    mt_joint_weight *pairs;
    mt_buckets by_position;
    mt_joint_weight *row;
} weigher;

static mt_status read_entries(weigher *w, const fbx_record *record, const char *shares) {
    fbx_decoder *decoder = &w->worker->decoder;
    MT_TRY(mt_fbx_read_indices(decoder, mt_fbx_child(record, "Indexes"), &w->listed));
    MT_TRY(mt_fbx_read_floats(decoder, mt_fbx_child(record, shares), &w->shares));
    mt_truncate(w->listed, MT_MIN(mt_count(w->listed), mt_count(w->shares)));
    return MT_OK;
}

static mt_status read_cluster(weigher *w, const fbx_cluster *cluster) {
    MT_TRY(read_entries(w, cluster->record, "Weights"));
    const size_t position_count = mt_count(w->mesh->geometry->positions);
    const size_t start = mt_count(w->pairs), count = mt_count(w->listed);
    if (start + count > MT_MAX_ELEMENTS) {
        return mt_fbx_fail_at(w->worker, MT_E_TOO_LARGE, cluster->record,
                              "a skin has too many weights");
    }
    MT_TRY(mt_resize(w->positions, start + count));
    MT_TRY(mt_resize(w->pairs, start + count));
    bool flawed = count < mt_count(w->shares);
    for (size_t i = 0; i < count; i++) {
        const float weight = w->shares[i];
        /* Painting leaves weights a hair below zero. */
        const bool sound = w->listed[i] < position_count && weight > -1e-3F && weight <= FLT_MAX;
        flawed |= !sound;
        w->positions[start + i] = sound && weight > 0 ? w->listed[i] : MT_NONE;
        w->pairs[start + i] = (mt_joint_weight){cluster->joint, weight};
    }
    if (flawed) {
        mt_fbx_note_flaw(&w->worker->findings, FBX_FLAW_DEFORMER_ENTRY, cluster->record);
    }
    return MT_OK;
}

static mt_status fill_table(weigher *w, uint32_t spare_joint) {
    mt_model *geometry = w->mesh->geometry;
    const size_t position_count = mt_count(geometry->positions);
    MT_TRY(mt_buckets_fill(&w->by_position, w->positions, mt_count(w->positions), position_count));
    MT_TRY(mt_weight_table_reserve(&geometry->weights, position_count, mt_count(w->pairs)));
    const uint32_t *starts = w->by_position.starts;
    for (size_t position = 0; position < position_count; position++) {
        const size_t count = starts[position + 1] - starts[position];
        MT_TRY(count < mt_count(w->row) ? MT_OK : mt_resize(w->row, count + 1));
        w->row[0] = (mt_joint_weight){spare_joint, 1};
        w->mesh->has_unweighted |= count == 0;
        for (size_t i = 0; i < count; i++) {
            w->row[i] = w->pairs[w->by_position.items[starts[position] + i]];
        }
        MT_TRY(mt_weight_table_add(&geometry->weights, w->row, MT_MAX(count, 1), NULL));
    }
    return MT_OK;
}

/* A skin of the type Blend gives each vertex its share of dual-quaternion blending. */
static mt_status read_blending(weigher *w) {
    const fbx_record *skin = w->mesh->skin_record;
    mt_model *geometry = w->mesh->geometry;
    const size_t position_count = mt_count(geometry->positions);
    const char *type = mt_fbx_child_string(skin, "SkinningType");
    if (strcmp(type, "DualQuaternion") == 0) {
        MT_TRY(mt_resize(geometry->blendings, position_count));
        for (size_t i = 0; i < position_count; i++) {
            geometry->blendings[i] = (mt_blending){.blend = MT_BLEND_DUAL_QUATERNION};
        }
    }
    MT_TRY(read_entries(w, strcmp(type, "Blend") == 0 ? skin : NULL, "BlendWeights"));
    bool mixes = false;
    for (size_t i = 0; i < mt_count(w->listed); i++) {
        mixes |= w->shares[i] > 0 && w->shares[i] < 1;
        if (w->listed[i] < position_count && w->shares[i] >= 0.5F) {
            MT_TRY(mt_resize_zeroed(geometry->blendings, position_count));
            geometry->blendings[w->listed[i]].blend = MT_BLEND_DUAL_QUATERNION;
        }
    }
    if (mixes) {
        mt_fbx_note_flaw(&w->worker->findings, FBX_FLAW_BLENDED_SKINNING, skin);
    }
    return MT_OK;
}

static mt_status read_weights(weigher *w, uint32_t spare_joint) {
    for (size_t i = 0; i < mt_count(w->mesh->clusters); i++) {
        MT_TRY(read_cluster(w, &w->mesh->clusters[i]));
    }
    MT_TRY(fill_table(w, spare_joint));
    return read_blending(w);
}

mt_status mt_fbx_read_weights(fbx_mesh *mesh, uint32_t spare_joint, fbx_worker *worker) {
    weigher w = {.mesh = mesh, .worker = worker};
    const mt_status status = read_weights(&w, spare_joint);
    mt_release(w.listed);
    mt_release(w.shares);
    mt_release(w.positions);
    mt_release(w.pairs);
    mt_release(w.row);
    mt_buckets_free(&w.by_position);
    return status;
}
