/* The file lists vertices by joint, and a weight table lists joints by vertex. */
#include "formats/fbx/geometry/weights.h"

typedef struct weigher {
    fbx_mesh *mesh;
    fbx_worker *worker;
    uint32_t *ends; /* per position: one past its last pair */
    mt_joint_weight *pairs;
    fbx_cluster blending; /* the skin's own list, which has the same form */
} weigher;

static mt_status read_entries(fbx_cluster *cluster, const char *weights, fbx_decoder *decoder) {
    const fbx_record *record = cluster->record;
    MT_TRY(mt_fbx_read_indices(decoder, mt_fbx_child(record, "Indexes"), &cluster->positions));
    MT_TRY(mt_fbx_read_floats(decoder, mt_fbx_child(record, weights), &cluster->weights));
    mt_truncate(cluster->positions,
                MT_MIN(mt_count(cluster->positions), mt_count(cluster->weights)));
    return MT_OK;
}

mt_status mt_fbx_decode_cluster(fbx_cluster *cluster, fbx_worker *worker) {
    return read_entries(cluster, "Weights", &worker->decoder);
}

void mt_fbx_cluster_clear(fbx_cluster *cluster) {
    mt_release(cluster->positions);
    mt_release(cluster->weights);
}

/* Counts the cluster's entries under their positions, and marks those that give no weight. */
static void count_entries(weigher *w, fbx_cluster *cluster) {
    const size_t position_count = mt_count(w->mesh->geometry->positions);
    const size_t count = mt_count(cluster->positions);
    bool flawed = count < mt_count(cluster->weights);
    for (size_t i = 0; i < count; i++) {
        const uint32_t position = cluster->positions[i];
        const float weight = cluster->weights[i];
        /* Painting leaves weights a hair below zero. */
        const bool sound = position < position_count && weight > -1e-3F && weight <= FLT_MAX;
        flawed |= !sound;
        if (sound && weight > 0) {
            w->ends[position + 1]++;
        } else {
            cluster->positions[i] = MT_NONE;
        }
    }
    if (flawed) {
        mt_fbx_note_flaw(&w->worker->findings, FBX_FLAW_DEFORMER_ENTRY, cluster->record);
    }
}

/* A counting sort, which empties the clusters. */
static mt_status gather_pairs(weigher *w) {
    fbx_cluster *clusters = w->mesh->clusters;
    const size_t position_count = mt_count(w->mesh->geometry->positions);
    MT_TRY(mt_resize_zeroed(w->ends, position_count + 1));
    for (size_t c = 0, total = 0; c < mt_count(clusters); c++) {
        total += mt_count(clusters[c].positions);
        if (total > MT_MAX_ELEMENTS) {
            return mt_fbx_fail_at(w->worker, MT_E_TOO_LARGE, clusters[c].record,
                                  "a skin has too many weights");
        }
        count_entries(w, &clusters[c]);
    }
    for (size_t position = 0; position < position_count; position++) {
        w->ends[position + 1] += w->ends[position];
    }
    MT_TRY(mt_resize(w->pairs, w->ends[position_count]));
    for (size_t c = 0; c < mt_count(clusters); c++) {
        fbx_cluster *cluster = &clusters[c];
        for (size_t i = 0, count = mt_count(cluster->positions); i < count; i++) {
            if (cluster->positions[i] != MT_NONE) {
                w->pairs[w->ends[cluster->positions[i]]++] =
                    (mt_joint_weight){cluster->joint, cluster->weights[i]};
            }
        }
        mt_fbx_cluster_clear(cluster);
    }
    return MT_OK;
}

static mt_status fill_table(weigher *w, uint32_t spare_joint) {
    mt_weight_table *table = &w->mesh->geometry->weights;
    const size_t position_count = mt_count(w->mesh->geometry->positions);
    MT_TRY(mt_weight_table_reserve(table, position_count, mt_count(w->pairs)));
    for (size_t position = 0, start = 0; position < position_count; start = w->ends[position++]) {
        const size_t count = w->ends[position] - start;
        w->mesh->has_unweighted |= count == 0;
        MT_TRY(count > 0 ? mt_weight_table_add(table, w->pairs + start, count, NULL)
                         : mt_weight_table_add(table, &(mt_joint_weight){spare_joint, 1}, 1, NULL));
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
    w->blending.record = strcmp(type, "Blend") == 0 ? skin : NULL;
    MT_TRY(read_entries(&w->blending, "BlendWeights", &w->worker->decoder));
    const uint32_t *listed = w->blending.positions;
    const float *shares = w->blending.weights;
    bool mixes = false;
    for (size_t i = 0; i < mt_count(listed); i++) {
        mixes |= shares[i] > 0 && shares[i] < 1;
        if (listed[i] < position_count && shares[i] >= 0.5F) {
            MT_TRY(mt_resize_zeroed(geometry->blendings, position_count));
            geometry->blendings[listed[i]].blend = MT_BLEND_DUAL_QUATERNION;
        }
    }
    if (mixes) {
        mt_fbx_note_flaw(&w->worker->findings, FBX_FLAW_BLENDED_SKINNING, skin);
    }
    return MT_OK;
}

static mt_status read_weights(weigher *w, uint32_t spare_joint) {
    MT_TRY(gather_pairs(w));
    MT_TRY(fill_table(w, spare_joint));
    return read_blending(w);
}

mt_status mt_fbx_read_weights(fbx_mesh *mesh, uint32_t spare_joint, fbx_worker *worker) {
    weigher w = {.mesh = mesh, .worker = worker};
    const mt_status status = read_weights(&w, spare_joint);
    mt_release(w.ends);
    mt_release(w.pairs);
    mt_fbx_cluster_clear(&w.blending);
    return status;
}
