/* Joints and inverse binds. */
#include "formats/fbx/geometry/skins.h"

#include "base/text/text.h"
#include "formats/fbx/nodes/nodes.h"

/* Sets `*matrix` only if the record holds one, and says whether it did. */
static mt_status read_matrix(fbx_reader *reader, const fbx_record *record, mt_daffine *matrix,
                             bool *present) {
    double *m = NULL;
    const mt_status status = mt_fbx_read_doubles(&reader->workers->decoder, record, &m);
    *present = status == MT_OK && mt_count(m) >= 16;
    if (*present) {
        *matrix = mt_daffine_of_columns(m, reader->settings.metres);
    }
    mt_release(m);
    return status;
}

/* A node was bound where a bind pose has it, or else where it rests. */
static mt_status find_binds(fbx_reader *reader, fbx_skin_planner *planner) {
    const mt_scene *scene = reader->scene;
    MT_TRY(mt_resize(planner->binds, mt_count(scene->order)));
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t node = scene->order[i], parent = scene->nodes[node].parent;
        const mt_daffine local = mt_fbx_pose_matrix(&reader->nodes[node].rest);
        planner->binds[node] =
            parent == MT_NONE ? local : mt_daffine_product(&planner->binds[parent], &local);
    }
    for (size_t i = 0; i < mt_count(reader->graph.objects); i++) {
        const fbx_object *object = &reader->graph.objects[i];
        const fbx_record *pose = object->kind == FBX_POSE ? object->record : NULL;
        FBX_FOR_CHILDREN(entry, pose) {
            const fbx_object *model = mt_fbx_find(&reader->graph, mt_fbx_child(entry, "Node"), 0);
            bool present;
            if (model && model->kind == FBX_MODEL) {
                MT_TRY(read_matrix(reader, mt_fbx_child(entry, "Matrix"),
                                   &planner->binds[model->made], &present));
            }
        }
    }
    return MT_OK;
}

/* A cluster's Transform goes from the mesh's node to the joint, as they were when bound. */
static mt_status read_inverse_bind(fbx_reader *reader, fbx_skin_planner *planner,
                                   const fbx_record *cluster, uint32_t node, uint32_t joint,
                                   mt_daffine *inverse_bind) {
    mt_daffine to_joint = MT_DAFFINE_IDENTITY;
    bool present;
    MT_TRY(read_matrix(reader, mt_fbx_child(cluster, "Transform"), &to_joint, &present));
    if (!present) {
        MT_TRY(planner->binds ? MT_OK : find_binds(reader, planner));
        mt_daffine bind = planner->binds[joint], inverse;
        MT_TRY(read_matrix(reader, mt_fbx_child(cluster, "TransformLink"), &bind, &present));
        if (mt_daffine_invert(&bind, &inverse)) {
            to_joint = mt_daffine_product(&inverse, &planner->binds[node]);
        }
    }
    const fbx_pose pose =
        mt_fbx_geometric_pose(&reader->nodes[node].transform, reader->settings.metres);
    const mt_daffine geometric = mt_fbx_pose_matrix(&pose);
    *inverse_bind = mt_daffine_product(&to_joint, &geometric);
    if (!mt_daffine_fits_floats(inverse_bind)) {
        return mt_fbx_fail_at(reader->workers, MT_E_BAD_RIG, cluster,
                              "a bind matrix is not finite, or too large for a float");
    }
    return MT_OK;
}

static mt_status add_cluster(fbx_reader *reader, fbx_skin_planner *planner, uint32_t node,
                             const fbx_object *cluster, fbx_mesh *mesh) {
    mt_scene_skin *skin = &mt_last(reader->scene->skins);
    MT_TRY(mt_fbx_visit(reader, cluster));
    MT_TRY(mt_fbx_spend(&reader->workers->decoder, sizeof(mt_daffine)));
    const fbx_object *bone = mt_fbx_part(cluster, FBX_MODEL);
    if (!bone) {
        mt_fbx_note_flaw(&reader->workers->findings, FBX_FLAW_CLUSTER, cluster->record);
        return MT_OK;
    }
    if (planner->joints[bone->made] == MT_NONE) {
        if (mt_count(skin->joints) + 1 >= MT_MAX_JOINTS) {
            return mt_fbx_fail_at(reader->workers, MT_E_TOO_LARGE, cluster->record,
                                  "a skin has more than %d joints", MT_MAX_JOINTS - 1);
        }
        mt_daffine inverse_bind;
        MT_TRY(
            read_inverse_bind(reader, planner, cluster->record, node, bone->made, &inverse_bind));
        planner->joints[bone->made] = (uint32_t)mt_count(skin->joints);
        MT_TRY(mt_push(skin->joints, bone->made));
        MT_TRY(mt_push(skin->inverse_binds, inverse_bind));
    }
    return mt_push(mesh->clusters,
                   (fbx_cluster){.record = cluster->record, .joint = planner->joints[bone->made]});
}

mt_status mt_fbx_plan_skin(fbx_reader *reader, fbx_skin_planner *planner, uint32_t node,
                           fbx_mesh *mesh) {
    mt_scene *scene = reader->scene;
    /* Version 6100 connects it to the node. */
    const fbx_link *link = mt_fbx_link_from(mesh->object->first_in, FBX_SKIN);
    link = link ? link : mt_fbx_link_from(reader->nodes[node].model->first_in, FBX_SKIN);
    if (!link) {
        return MT_OK;
    }
    reader->workers->findings.skips[FBX_SKIPS_SKINS] |=
        mt_fbx_link_from(link->next_in, FBX_SKIN) != NULL;
    MT_TRY(mt_fbx_visit(reader, link->from));
    if (!planner->joints) {
        MT_TRY(mt_resize_to_none(&planner->joints, reader->graph.counts[FBX_MODEL]));
    }
    MT_TRY(mt_push(scene->skins, (mt_scene_skin){0}));
    FBX_FOR_PARTS(part, link->from, FBX_CLUSTER) {
        MT_TRY(add_cluster(reader, planner, node, part->from, mesh));
    }
    mt_scene_skin *skin = &mt_last(scene->skins);
    if (!skin->joints) {
        mt_truncate(scene->skins, mt_count(scene->skins) - 1);
        return MT_OK;
    }
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        planner->joints[skin->joints[i]] = MT_NONE;
    }
    mesh->skin = (uint32_t)mt_count(scene->skins) - 1;
    mesh->skin_record = link->from->record;
    return mt_text_copy(*link->from->name ? link->from->name : NULL, &skin->name);
}

void mt_fbx_skin_planner_free(fbx_skin_planner *planner) {
    mt_release(planner->joints);
    mt_release(planner->binds);
}

mt_status mt_fbx_finish_skin(fbx_reader *reader, const fbx_mesh *mesh) {
    if (!mesh->has_unweighted) {
        return MT_OK;
    }
    mt_scene_skin *skin = &reader->scene->skins[mesh->skin];
    uint32_t joint = mesh->holder;
    /* A skin can list a node only once. */
    for (size_t i = 0; i < mt_count(skin->joints) && joint == mesh->holder; i++) {
        if (skin->joints[i] == joint) {
            MT_TRY(mt_fbx_add_helper(reader, NULL, mesh->holder, FBX_IDENTITY_POSE, &joint));
        }
    }
    MT_TRY(mt_push(skin->joints, joint));
    return mt_push(skin->inverse_binds, MT_DAFFINE_IDENTITY);
}
