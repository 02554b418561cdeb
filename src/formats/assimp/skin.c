#include "formats/assimp/skin.h"

#include <stdio.h>

/* The scene's node for a bone, or MT_NONE. */
static uint32_t node_of_bone(const assimp_skin *skin, const char *name) {
    const assimp_reader *reader = skin->reader;
    char id[24];
    if (reader->collada) {
        const char *holder = reader->dump.strings[reader->dump.nodes[skin->node].name];
        const xml_element *joint =
            mt_collada_joint(reader->collada, mt_collada_node(reader->collada, holder), name);
        if (!joint) {
            return MT_NONE;
        }
        snprintf(id, sizeof id, "$%zu", mt_collada_index(reader->collada, joint));
    }
    const uint32_t node = mt_assimp_find_node(reader, reader->collada ? id : name);
    return node == MT_NONE ? MT_NONE : reader->scene_nodes[node];
}

/* A node is two joints if two parts bind it differently. */
static mt_status add_joint(assimp_skin *skin, uint32_t node, const assimp_matrix *inverse_bind,
                           uint32_t *joint) {
    const assimp_reader *reader = skin->reader;
    const struct {
        uint32_t node;
        assimp_matrix inverse_bind;
    } key = {node, *inverse_bind};
    MT_TRY(mt_distinct_add(&skin->joints, &key, sizeof key, joint));
    mt_scene_skin *made = &mt_last(reader->scene->skins);
    if (*joint < mt_count(made->joints)) {
        return MT_OK;
    }
    const mt_daffine matrix = mt_assimp_affine(reader, inverse_bind);
    if (!mt_daffine_fits_floats(&matrix)) {
        return mt_fail(reader->context, MT_E_BAD_NUMBER, reader->where,
                       "a joint's inverse bind matrix is not finite");
    }
    if (*joint >= MT_MAX_JOINTS) {
        return mt_fail(reader->context, MT_E_TOO_LARGE, reader->where,
                       "a skin has more than %d joints", MT_MAX_JOINTS);
    }
    MT_TRY(mt_push(made->joints, node));
    return mt_push(made->inverse_binds, matrix);
}

static mt_status add_bone(assimp_skin *skin, const assimp_bone *bone, bool *is_weighted) {
    assimp_reader *reader = skin->reader;
    const char *name = reader->dump.strings[bone->name];
    const uint32_t node = node_of_bone(skin, name);
    MT_TRY(reader->collada ? mt_collada_spend(reader->collada, 1) : MT_OK);
    MT_TRY(mt_assimp_spend(reader, bone->weights.count));
    if (node == MT_NONE) {
        mt_warn(reader->context, MT_W_BROKEN_REFERENCE, reader->where,
                "a skin names the joint '%s', which is not in the scene", name);
        return MT_OK;
    }
    uint32_t joint;
    MT_TRY(add_joint(skin, node, &bone->inverse_bind, &joint));
    for (size_t i = 0; i < bone->weights.count; i++) {
        const assimp_weight each = reader->dump.weights[bone->weights.first + i];
        if (each.weight > 0 && each.weight <= FLT_MAX) {
            MT_TRY(mt_push(skin->pairs, (mt_source_weight){each.vertex, joint, each.weight}));
            is_weighted[each.vertex] = true;
        }
    }
    return MT_OK;
}

static mt_status gather_pairs(assimp_skin *skin, const assimp_part *part, bool *is_weighted) {
    static const assimp_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const assimp_reader *reader = skin->reader;
    for (size_t i = 0; i < part->bones.count; i++) {
        MT_TRY(add_bone(skin, &reader->dump.bones[part->bones.first + i], is_weighted));
    }
    for (uint32_t vertex = 0; vertex < part->vertex_count; vertex++) {
        if (!is_weighted[vertex]) {
            uint32_t joint;
            MT_TRY(add_joint(skin, reader->scene_nodes[skin->node], &identity, &joint));
            MT_TRY(mt_push(skin->pairs, (mt_source_weight){vertex, joint, 1}));
        }
    }
    return MT_OK;
}

mt_status mt_assimp_skin_part(assimp_skin *skin, const assimp_part *part) {
    mt_weight_table_free(&skin->weights);

    mt_truncate(skin->pairs, 0);
    bool *is_weighted = NULL;
    MT_TRY(mt_resize_zeroed(is_weighted, part->vertex_count));
    const mt_status status = gather_pairs(skin, part, is_weighted);
    mt_release(is_weighted);
    MT_TRY(status);
    return mt_weight_table_of_source_weights(skin->pairs, part->vertex_count, &skin->weights,
                                             &skin->faults);
}

void mt_assimp_skin_free(assimp_skin *skin) {
    mt_distinct_free(&skin->joints);
    mt_release(skin->pairs);
    mt_weight_table_free(&skin->weights);
}
