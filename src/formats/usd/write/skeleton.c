#include "formats/usd/write/skeleton.h"

#include "base/io/path.h"
#include "base/text/text.h"
#include "formats/usd/half.h"
#include "formats/usd/write/timeline.h"
#include "scene/rest.h"

/* Each joint's path holds all its ancestors' names. */
enum { LONGEST_JOINT_PATH = 1 << 15 };

/* A joint has one bind transform. Where skins disagree, a helper joint hangs from it. */
typedef struct usd_joint {
    char *path;
    uint32_t node; /* MT_NONE for a helper, which is at the identity */
    mt_daffine bind;
    bool is_bound;
} usd_joint;

typedef struct usd_skin_plan {
    mt_daffine mesh_bind;
    uint32_t *joints;
    uint32_t still_joint; /* for vertices without weights; MT_NONE until one needs it */
} usd_skin_plan;

static mt_status add_joint(usd_writer *writer, uint32_t parent, const char *name, usd_joint joint) {
    const char *above = parent == MT_NONE ? "" : writer->joints[parent].path;
    if (strlen(above) > LONGEST_JOINT_PATH) {
        return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                       "a chain of joints has a path of more than %d bytes", LONGEST_JOINT_PATH);
    }
    MT_TRY(mt_push(writer->joints, joint));
    mt_last(writer->joints).path = mt_text_format("%s%s%s", above, *above ? "/" : "", name);
    return mt_allocated(mt_last(writer->joints).path);
}

static mt_status add_helper(usd_writer *writer, uint32_t parent, mt_daffine bind, uint32_t *joint) {
    const char *name;
    MT_TRY(mt_usd_identifier(
        writer, parent == MT_NONE ? USD_ROOT_SCOPE : (int64_t)writer->joints[parent].node, NULL,
        parent == MT_NONE ? "still" : "rebound", &name));
    *joint = (uint32_t)mt_count(writer->joints);
    return add_joint(writer, parent, name, (usd_joint){NULL, MT_NONE, bind, true});
}

/* The bones and the joints of skins, with all their ancestors. Joint 0 marks them at first. */
static mt_status add_node_joints(usd_writer *writer, const mt_daffine *worlds) {
    const mt_scene *scene = writer->scene;
    usd_node_plan *plans = writer->nodes;
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        for (size_t k = 0; k < mt_count(scene->skins[i].joints); k++) {
            plans[scene->skins[i].joints[k]].joint = 0;
        }
    }
    for (size_t i = mt_count(scene->order); i-- > 0;) {
        const mt_scene_node *node = &scene->nodes[scene->order[i]];
        usd_node_plan *plan = &plans[scene->order[i]];
        plan->joint = node->is_joint ? 0 : plan->joint;
        if (plan->joint == 0 && node->parent != MT_NONE) {
            plans[node->parent].joint = 0;
        }
    }
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        const uint32_t node = scene->order[i], parent = scene->nodes[node].parent;
        mt_daffine inverse;
        if (plans[node].joint != MT_NONE) {
            plans[node].joint = (uint32_t)mt_count(writer->joints);
            const bool has_size = mt_daffine_invert(&worlds[node], &inverse);
            MT_TRY(add_joint(
                writer, parent == MT_NONE ? MT_NONE : plans[parent].joint, plans[node].name,
                (usd_joint){.node = node, .bind = has_size ? worlds[node] : MT_DAFFINE_IDENTITY}));
        }
    }
    return MT_OK;
}

static bool are_alike(const mt_daffine *a, const mt_daffine *b) {
    const mt_dvec3 first[] = {a->x, a->y, a->z, a->origin}, other[] = {b->x, b->y, b->z, b->origin};
    bool alike = true;
    for (size_t i = 0; i < 4; i++) {
        alike &= mt_dvec3_length(mt_dvec3_sub(first[i], other[i])) <=
                 2e-6 * mt_dvec3_length(first[i]) + (i == 3 ? 1e-7 : 0);
    }
    return alike;
}

/* Skins often differ only in where their mesh stood, which the mesh's own bind transform holds. */
static mt_status plan_skin(usd_writer *writer, const mt_scene_skin *skin, usd_skin_plan *plan) {
    *plan = (usd_skin_plan){.mesh_bind = MT_DAFFINE_IDENTITY, .still_joint = MT_NONE};
    mt_daffine inverse;
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        const usd_joint *joint = &writer->joints[writer->nodes[skin->joints[i]].joint];
        if (joint->is_bound && mt_daffine_invert(&skin->inverse_binds[i], &inverse)) {
            plan->mesh_bind = mt_daffine_product(&joint->bind, &skin->inverse_binds[i]);
            break;
        }
    }
    for (size_t i = 0; i < mt_count(skin->joints); i++) {
        uint32_t index = writer->nodes[skin->joints[i]].joint;
        if (!mt_daffine_invert(&skin->inverse_binds[i], &inverse)) {
            inverse = MT_DAFFINE_IDENTITY;
            MT_TRY(mt_usd_lose(writer, "an inverse bind matrix that has no inverse"));
        }
        const mt_daffine bind = mt_daffine_product(&plan->mesh_bind, &inverse);
        usd_joint *joint = &writer->joints[index];
        if (!joint->is_bound) {
            joint->bind = bind;
            joint->is_bound = true;
        } else if (!are_alike(&joint->bind, &bind)) {
            MT_TRY(add_helper(writer, index, bind, &index));
        }
        MT_TRY(mt_push(plan->joints, index));
    }
    return MT_OK;
}

static mt_status plan_node(usd_writer *writer, const mt_scene_node *node) {
    const mt_scene *scene = writer->scene;
    for (size_t i = 0; i < mt_usd_morph_count(scene, node); i++) {
        MT_TRY(mt_usd_identifier(writer, USD_SHAPE_SCOPE, scene->meshes[node->mesh].morphs[i].name,
                                 "shape", &writer->shape_names[node->first_morph + i]));
    }
    if (mt_usd_node_is_skinned(scene, node)) {
        const mt_weight_table *weights = &scene->meshes[node->mesh].geometry->weights;
        usd_skin_plan *skin = &writer->skins[node->skin];
        for (size_t i = 0; skin->still_joint == MT_NONE && i < mt_weight_row_count(weights); i++) {
            if (mt_influences_at(weights, i).count == 0) {
                MT_TRY(add_helper(writer, MT_NONE, skin->mesh_bind, &skin->still_joint));
            }
        }
    }
    /* Blend shapes need a skeleton, and that needs a joint. */
    return mt_usd_morph_count(scene, node) > 0 && !writer->joints
               ? add_helper(writer, MT_NONE, MT_DAFFINE_IDENTITY, &(uint32_t){0})
               : MT_OK;
}

mt_status mt_usd_plan_skeleton(usd_writer *writer) {
    const mt_scene *scene = writer->scene;
    mt_daffine *worlds = NULL;
    mt_status status = mt_scene_world_transforms(scene, &worlds);
    status = status == MT_OK ? add_node_joints(writer, worlds) : status;
    mt_release(worlds);
    MT_TRY(status);
    MT_TRY(mt_resize_zeroed(writer->skins, mt_count(scene->skins)));
    MT_TRY(mt_resize_zeroed(writer->shape_names, mt_count(scene->morph_weights)));
    for (size_t i = 0; i < mt_count(scene->skins); i++) {
        MT_TRY(plan_skin(writer, &scene->skins[i], &writer->skins[i]));
    }
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        MT_TRY(plan_node(writer, &scene->nodes[i]));
    }
    return MT_OK;
}

static mt_status write_joint_animation(usd_writer *writer, uint32_t **targets) {
    usd_text *text = &writer->text;
    bool rounds_scales = false;
    mt_usd_line(text, "uniform token[] joints = [");
    for (size_t i = 0; i < mt_count(writer->joints); i++) {
        const uint32_t node = writer->joints[i].node;
        if (node == MT_NONE || !mt_usd_node_moves(writer, node)) {
            continue;
        }
        MT_TRY(mt_push(*targets, node));
        mt_usd_separate(text);
        mt_usd_put_string(text, writer->joints[i].path);
        rounds_scales |= mt_usd_is_animated(writer, MT_CHANNEL_SCALE, node);
        for (int axis = 0; axis < 3; axis++) {
            const double scale = writer->scene->nodes[node].rest.scale[axis];
            rounds_scales |=
                fabs(mt_usd_from_half(mt_usd_to_half(scale)) - scale) > 1e-5 * fabs(scale);
        }
    }
    mt_usd_put(text, "]");
    if (rounds_scales) {
        mt_note(writer->context, MT_W_APPROXIMATED, mt_in_file(writer->path),
                "USD keeps the scales of moving joints to only three digits");
    }
    const size_t count = mt_count(*targets);
    MT_TRY(mt_usd_write_channel(writer, "float3[] translations", MT_CHANNEL_TRANSLATION, *targets,
                                count));
    MT_TRY(mt_usd_write_channel(writer, "quatf[] rotations", MT_CHANNEL_ROTATION, *targets, count));
    return mt_usd_write_channel(writer, "half3[] scales", MT_CHANNEL_SCALE, *targets, count);
}

static mt_status write_shape_animation(usd_writer *writer, uint32_t **targets) {
    mt_truncate(*targets, 0);
    mt_usd_line(&writer->text, "uniform token[] blendShapes = [");
    for (uint32_t i = 0; i < mt_count(writer->shape_names); i++) {
        if (writer->shape_names[i]) {
            MT_TRY(mt_push(*targets, i));
            mt_usd_separate(&writer->text);
            mt_usd_put_string(&writer->text, writer->shape_names[i]);
        }
    }
    mt_usd_put(&writer->text, "]");
    return mt_usd_write_channel(writer, "float[] blendShapeWeights", MT_CHANNEL_MORPH, *targets,
                                mt_count(*targets));
}

static void write_joints(usd_writer *writer) {
    static const char *const arrays[] = {"token[] joints", "token[] jointNames",
                                         "matrix4d[] bindTransforms", "matrix4d[] restTransforms"};
    usd_text *text = &writer->text;
    for (size_t array = 0; array < MT_LENGTH(arrays); array++) {
        mt_usd_line(text, "uniform %s = [", arrays[array]);
        for (size_t i = 0; i < mt_count(writer->joints); i++) {
            const usd_joint *joint = &writer->joints[i];
            const mt_scene_node *node =
                joint->node == MT_NONE ? NULL : &writer->scene->nodes[joint->node];

            const char *label = node && node->name ? node->name : mt_path_base_name(joint->path);
            const mt_daffine rest = node ? node->local : MT_DAFFINE_IDENTITY;
            mt_usd_separate(text);
            if (array < 2) {
                mt_usd_put_string(text, array == 0 ? joint->path : label);
            } else {
                mt_usd_put_matrix(text, array == 2 ? &joint->bind : &rest);
            }
        }
        mt_usd_put(text, "]");
    }
}

mt_status mt_usd_write_skeleton(usd_writer *writer) {
    const bool has_shapes = mt_count(writer->shape_names) > 0;
    bool moves = false;
    for (size_t i = 0; i < mt_count(writer->joints); i++) {
        const uint32_t node = writer->joints[i].node;
        moves |= node != MT_NONE && mt_usd_node_moves(writer, node);
    }
    mt_usd_begin_prim(writer, "Skeleton", "Skeleton", NULL,
                      "prepend apiSchemas = [\"SkelBindingAPI\"]");
    write_joints(writer);
    mt_status status = MT_OK;
    if (moves || has_shapes) {
        uint32_t *targets = NULL;
        mt_usd_line(&writer->text, "rel skel:animationSource = </root/Skeleton/Animation>");
        mt_usd_begin_prim(writer, "SkelAnimation", "Animation", NULL, NULL);
        status = moves ? write_joint_animation(writer, &targets) : MT_OK;
        status = status == MT_OK && has_shapes ? write_shape_animation(writer, &targets) : status;
        mt_usd_close(&writer->text);
        mt_release(targets);
    }
    mt_usd_close(&writer->text);
    return status;
}

bool mt_usd_is_dual_quaternion(const mt_model *geometry) {
    bool all = mt_count(geometry->blendings) > 0;
    for (size_t i = 0; all && i < mt_count(geometry->blendings); i++) {
        all = geometry->blendings[i].blend == MT_BLEND_DUAL_QUATERNION;
    }
    return all;
}

void mt_usd_write_influences(usd_writer *writer, const mt_scene_node *node) {
    usd_text *text = &writer->text;
    const usd_skin_plan *skin = &writer->skins[node->skin];
    const mt_weight_table *table = &writer->scene->meshes[node->mesh].geometry->weights;
    const uint32_t size = MT_MAX(mt_weight_table_longest_row(table), 1);
    if (mt_usd_is_dual_quaternion(writer->scene->meshes[node->mesh].geometry)) {
        mt_usd_line(text, "uniform token primvars:skel:skinningMethod = \"dualQuaternion\"");
    }
    mt_usd_line(text, "matrix4d primvars:skel:geomBindTransform = ");
    mt_usd_put_matrix(text, &skin->mesh_bind);
    for (int of_weights = 0; of_weights < 2; of_weights++) {
        mt_usd_line(text, "%s = [",
                    of_weights ? "float[] primvars:skel:jointWeights"
                               : "int[] primvars:skel:jointIndices");
        for (size_t point = 0; point < mt_weight_row_count(table); point++) {
            const mt_influences row = mt_influences_at(table, point);
            for (uint32_t i = 0; i < size; i++) {
                const float weight = i < row.count ? row.weights[i] : i == 0 ? 1 : 0;
                if (of_weights) {
                    mt_usd_put_floats(text, &weight, 1);
                } else {
                    mt_usd_put_index(text, i < row.count ? skin->joints[row.joints[i]]
                                           : i == 0      ? skin->still_joint
                                                         : 0);
                }
            }
        }
        mt_usd_put(text, "] (elementSize = %u; interpolation = \"vertex\")", size);
    }
}

void mt_usd_skeleton_free(usd_writer *writer) {
    for (size_t i = 0; i < mt_count(writer->joints); i++) {
        free(writer->joints[i].path);
    }
    for (size_t i = 0; i < mt_count(writer->skins); i++) {
        mt_release(writer->skins[i].joints);
    }
    mt_release(writer->joints);
    mt_release(writer->skins);
    mt_release(writer->shape_names);
}
