/* Turns a model's rig into nodes, a skin and clips. */
#include "scene/from_model.h"

static mt_status add_joints(mt_scene *scene, const mt_joint *joints) {
    for (size_t i = 0; i < mt_count(joints); i++) {
        MT_TRY(mt_scene_add_node(scene, joints[i].name));
        mt_scene_node *node = &mt_last(scene->nodes);
        node->parent = joints[i].parent;
        node->rest = joints[i].rest;
        node->local = mt_daffine_of_matrix(mt_transform_matrix(&node->rest));
    }
    return MT_OK;
}

static mt_status add_skin(mt_scene *scene, const mt_joint *joints) {
    MT_TRY(mt_push(scene->skins, (mt_scene_skin){0}));
    mt_scene_skin *skin = scene->skins;
    for (uint32_t i = 0; i < mt_count(joints); i++) {
        MT_TRY(mt_push(skin->joints, i));
        MT_TRY(mt_push(skin->inverse_binds,
                       mt_daffine_of_matrix(mt_mat4_load(joints[i].inverse_bind))));
    }
    return MT_OK;
}

/* The clips' tracks stay true, since joints and morphs keep their numbers. */
static mt_status take_rig(mt_scene *scene, mt_rig *rig) {
    const mt_model *model = scene->model;
    MT_TRY(add_joints(scene, rig->joints));
    if (mt_count(rig->joints) > 0 && (model->weights.starts || mt_face_count(model) == 0)) {
        MT_TRY(add_skin(scene, rig->joints));
    }
    for (size_t i = 0; i < mt_count(rig->animations); i++) {
        MT_TRY(mt_push(scene->clips, (mt_scene_clip){.animation = rig->animations[i]}));
        rig->animations[i] = (mt_animation){0};
    }
    scene->meshes[0].morphs = rig->morphs;
    rig->morphs = NULL;
    return MT_OK;
}

mt_status mt_scene_borrow_model(const mt_model *model, const mt_context *context,
                                mt_scene **scene) {
    MT_TRY(mt_allocated(*scene = calloc(1, sizeof **scene)));
    mt_scene *tree = *scene;
    tree->model = (mt_model *)model;
    MT_TRY(mt_push(tree->meshes, (mt_scene_mesh){.geometry = tree->model}));

    mt_rig *rig;
    MT_TRY(mt_rig_copy_for_export(model->rig, context, &rig));
    const mt_status status = rig ? take_rig(tree, rig) : MT_OK;
    mt_rig_free(rig);
    MT_TRY(status);

    const mt_morph *morphs = tree->meshes[0].morphs;
    for (size_t i = 0; i < mt_count(morphs); i++) {
        MT_TRY(mt_push(tree->morph_weights, morphs[i].rest_weight));
    }
    if (mt_face_count(model) > 0) {
        MT_TRY(mt_scene_add_node(tree, NULL));
        mt_last(tree->nodes).mesh = 0;
        mt_last(tree->nodes).skin = tree->skins ? 0 : MT_NONE;
    }
    return mt_scene_finish(tree, context);
}

void mt_scene_return_model(mt_scene *scene) {
    if (scene) {
        scene->model = NULL;
        if (scene->meshes) {
            scene->meshes[0].geometry = NULL;
        }
        mt_scene_free(scene);
    }
}
