/* Fitting a humanoid skeleton to a figure. */
#include "autorig/humanoid/landmarks.h"
#include "mesh/edit/place.h"
#include "rig/rig.h"

#include <meshtool/autorig.h>

typedef struct joint_plan {
    const char *name;
    mt_landmark landmark;
    int side; /* the sign of its x */
    uint32_t parent;
} joint_plan;

/* clang-format off */
static const joint_plan plans[] = {
    {"hips",          MT_AT_HIPS,      0, MT_NONE},
    {"spine",         MT_AT_SPINE,     0, 0},
    {"chest",         MT_AT_CHEST,     0, 1},
    {"neck",          MT_AT_NECK,      0, 2},
    {"head",          MT_AT_HEAD,      0, 3},
    {"leftShoulder",  MT_AT_CLAVICLE,  1, 2},
    {"leftUpperArm",  MT_AT_SHOULDER,  1, 5},
    {"leftLowerArm",  MT_AT_ELBOW,     1, 6},
    {"leftHand",      MT_AT_WRIST,     1, 7},
    {"rightShoulder", MT_AT_CLAVICLE, -1, 2},
    {"rightUpperArm", MT_AT_SHOULDER, -1, 9},
    {"rightLowerArm", MT_AT_ELBOW,    -1, 10},
    {"rightHand",     MT_AT_WRIST,    -1, 11},
    {"leftUpperLeg",  MT_AT_HIP,       1, 0},
    {"leftLowerLeg",  MT_AT_KNEE,      1, 13},
    {"leftFoot",      MT_AT_ANKLE,     1, 14},
    {"leftToes",      MT_AT_TOES,      1, 15},
    {"rightUpperLeg", MT_AT_HIP,      -1, 0},
    {"rightLowerLeg", MT_AT_KNEE,     -1, 17},
    {"rightFoot",     MT_AT_ANKLE,    -1, 18},
    {"rightToes",     MT_AT_TOES,     -1, 19},
};
/* clang-format on */

typedef struct fitting {
    mt_axis_map turn; /* from the model's axes to the upright figure's */
    mt_unit_shape shape;
    mt_voxels voxels;
    mt_silhouette view;
    mt_landmarks landmarks;
} fitting;

static void turn_upright(fitting *job) {
    const mt_axis_map *turn = &job->turn;
    for (size_t i = 0; i < mt_count(job->shape.points); i++) {
        const mt_dvec3 point = job->shape.points[i];
        job->shape.points[i] =
            (mt_dvec3){turn->factors[0] * mt_dvec3_axis(point, turn->sources[0]),
                       turn->factors[1] * mt_dvec3_axis(point, turn->sources[1]),
                       turn->factors[2] * mt_dvec3_axis(point, turn->sources[2])};
    }
    mt_shape_measure(&job->shape);
}

/* Where the joint is in the model's own space. */
static mt_dvec3 joint_place(const fitting *job, const joint_plan *plan) {
    mt_dvec3 at = job->landmarks.at[plan->landmark];
    at.x *= plan->side;
    at = mt_dvec3_add(job->view.origin, mt_dvec3_scale(at, job->view.pixel_size));
    double own[3];
    for (int axis = 0; axis < 3; axis++) {
        own[job->turn.sources[axis]] = job->turn.factors[axis] * mt_dvec3_axis(at, axis);
    }
    return mt_shape_to_model(&job->shape, (mt_dvec3){own[0], own[1], own[2]});
}

static mt_status build_skeleton(const fitting *job, const mt_context *context, mt_rig **skeleton) {
    mt_joint joints[MT_LENGTH(plans)] = {0};
    for (size_t i = 0; i < MT_LENGTH(plans); i++) {
        const joint_plan *plan = &plans[i];
        const mt_dvec3 parent =
            plan->parent == MT_NONE ? (mt_dvec3){0} : joint_place(job, &plans[plan->parent]);
        joints[i] = (mt_joint){plan->name, plan->parent, MT_IDENTITY_TRANSFORM, {0}};
        mt_dvec3_to_floats(mt_dvec3_sub(joint_place(job, plan), parent),
                           joints[i].rest.translation);
    }
    return mt_rig_build(&(mt_rig_data){.joints = joints, .joint_count = MT_LENGTH(joints)}, context,
                        skeleton);
}

static mt_status find_figure(fitting *job, const mt_model *model, const mt_context *context) {
    MT_TRY(mt_shape_of_model(model, context, &job->shape));
    turn_upright(job);
    MT_TRY(mt_voxels_fill(&job->shape, &job->voxels));
    /* Leaving out thin things rids a figure of its cape, but a very thin figure of its limbs. */
    for (int least_depth = 3; least_depth > 0; least_depth -= 2) {
        mt_release(job->view.pixels);
        MT_TRY(mt_silhouette_of(&job->voxels, least_depth, &job->view));
        MT_TRY(mt_find_landmarks(&job->view, &job->landmarks));
        if (!job->landmarks.flaw) {
            return MT_OK;
        }
    }
    return mt_fail(context, MT_E_CANNOT_RIG, mt_in_file(model->path),
                   "the mesh is not an upright figure in a T or A pose that faces +Z: %s",
                   job->landmarks.flaw);
}

mt_status mt_fit_humanoid(const mt_model *model, const int axes[3], const mt_context *context,
                          mt_rig **skeleton) {
    *skeleton = NULL;
    mt_placement placement = {0};
    if (axes) {
        memcpy(placement.axes, axes, sizeof placement.axes);
    }
    fitting job = {0};
    MT_TRY(mt_map_of_placement(&placement, context, &job.turn));
    mt_status status = find_figure(&job, model, context);
    if (status == MT_OK && job.landmarks.faces_back) {
        mt_warn(context, MT_W_POOR_FIT, mt_in_file(model->path),
                "the figure's feet point along -Z, so it may walk backwards");
    }
    status = status == MT_OK ? build_skeleton(&job, context, skeleton) : status;
    mt_shape_free(&job.shape);
    mt_release(job.voxels.values);
    mt_release(job.view.pixels);
    return status;
}
