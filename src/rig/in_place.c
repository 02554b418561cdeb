/* Taking the horizontal travel out of an animation. */
#include "rig/bake.h"
#include "rig/retarget/figure.h"
#include "rig/rotation.h"
#include "rig/track.h"

typedef struct holder {
    mt_animation *animation;
    mt_figure figure;
    vec3s up;         /* in model space */
    uint32_t held[2]; /* the point between these two stays where it is at rest */
    uint32_t carrier; /* gets the new track */
    mt_track track;
} holder;

/* The carrier must take along everything that the clip moves, such as feet that hang from the
 * root. A creature's body is the largest part that moves. */
static void choose_joints(holder *self) {
    const mt_joint_tree *tree = &self->figure.tree;
    const mt_track *tracks = self->animation->tracks;
    uint32_t body = MT_NONE;
    for (size_t i = 0; i < mt_count(tracks); i++) {
        if (mt_track_travels(&tracks[i]) &&
            (body == MT_NONE || tree->joints[tracks[i].target].size > tree->joints[body].size)) {
            body = tracks[i].target;
        }
    }
    if (body != MT_NONE && self->figure.is_humanoid) {
        body = self->figure.parts.hips;
    }
    self->carrier = self->held[0] = self->held[1] = body;
    for (size_t i = 0; i < mt_count(tracks); i++) {
        const uint32_t above = mt_track_travels(&tracks[i])
                                   ? mt_tree_common_ancestor(tree, self->carrier, tracks[i].target)
                                   : MT_NONE;
        self->carrier = above == MT_NONE ? self->carrier : above;
    }
}

/* A joint that carries the legs and the spine may lie on the floor, and swing as the hips turn. */
static void hold_hip_joints_if_far(holder *self) {
    const mt_figure *figure = &self->figure;
    const uint32_t left = figure->parts.limbs[MT_LEFT][MT_LEG][MT_UPPER];
    if (glms_vec3_norm(mt_figure_span(figure, self->held[0], left)) > 0.7F * figure->leg_length) {
        self->held[0] = left;
        self->held[1] = figure->parts.limbs[MT_RIGHT][MT_LEG][MT_UPPER];
    }
}

/* In the pose that was sampled last. */
static vec3s travel_of(const holder *self, uint32_t joint) {
    const vec3s travel = glms_vec3_sub(mt_vec3_load(self->figure.state.matrices[joint].raw[3]),
                                       self->figure.tree.joints[joint].point);
    return glms_vec3_muladds(self->up, -glms_vec3_dot(travel, self->up), travel);
}

/* Where a root makes the journey, the hips above it can keep their sway. */
static void hold_carrier_if_it_travels(holder *self) {
    float journey = 0, sway = 0;
    for (size_t i = 0; i < mt_count(self->track.times); i++) {
        mt_figure_sample(&self->figure, self->animation, self->track.times[i]);
        const vec3s travel = travel_of(self, self->carrier);
        journey = MT_MAX(journey, glms_vec3_norm(travel));
        sway = MT_MAX(sway, glms_vec3_distance(travel, travel_of(self, self->held[0])));
    }
    if (sway < MT_MIN(journey, 0.15F * self->figure.leg_length)) {
        self->held[0] = self->held[1] = self->carrier;
    }
}

static mt_status make_track(holder *self, const mt_context *context) {
    const mt_pose_state *state = &self->figure.state;
    const uint32_t parent = mt_tree_parent(&self->figure.tree, self->carrier);
    for (size_t i = 0; i < mt_count(self->track.times); i++) {
        mt_figure_sample(&self->figure, self->animation, self->track.times[i]);
        mat4s to_parent = glms_mat4_identity();
        if (parent != MT_NONE) {
            mt_affine_invert(state->matrices[parent], &to_parent);
        }
        const vec3s travel =
            glms_vec3_center(travel_of(self, self->held[0]), travel_of(self, self->held[1]));
        const vec3s key = glms_vec3_sub(mt_vec3_load(state->locals[self->carrier].translation),
                                        glms_mat4_mulv3(to_parent, travel, 0));
        if (!mt_floats_are_finite(key.raw, 3)) {
            return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE,
                           "'%s' travels beyond the range of a float", self->animation->name);
        }
        MT_TRY(mt_append(self->track.values, key.raw, 3));
    }
    return MT_OK;
}

/* Leaves the old track in `track`, to be freed. */
static mt_status install_track(holder *self) {
    mt_animation *animation = self->animation;
    self->track.channel = MT_CHANNEL_TRANSLATION;
    self->track.target = self->carrier;
    for (size_t i = mt_count(animation->tracks); i-- > 0;) {
        const mt_track old = animation->tracks[i];
        if (old.channel == MT_CHANNEL_TRANSLATION && old.target == self->carrier) {
            animation->tracks[i] = self->track;
            self->track = old;
            return MT_OK;
        }
    }
    MT_TRY(mt_push(animation->tracks, self->track));
    self->track = (mt_track){0};
    return MT_OK;
}

static mt_status hold(holder *self, const mt_rig *rig, const mt_context *context) {
    mt_figure *figure = &self->figure;
    MT_TRY(mt_figure_init(figure, rig));
    MT_TRY(mt_figure_recognise(figure, NULL));
    MT_TRY(figure->is_humanoid ? mt_figure_prepare_humanoid(figure, self->animation) : MT_OK);
    choose_joints(self);
    if (self->carrier == MT_NONE) {
        return MT_OK;
    }
    MT_TRY(
        mt_choose_key_times(self->animation, mt_count(rig->joints), context, &self->track.times));
    self->up = mt_axis_vector(rig->placed ? rig->placement.sources[1] : 1);
    if (figure->is_humanoid) {
        self->up = mt_nearest_axis(
            glms_quat_rotatev(glms_quat_conjugate(figure->upright), mt_axis_vector(1)));
        hold_hip_joints_if_far(self);
        if (self->carrier != figure->parts.hips) {
            hold_carrier_if_it_travels(self);
        }
    }
    MT_TRY(make_track(self, context));
    return install_track(self);
}

mt_status mt_rig_hold_in_place(mt_rig *rig, size_t animation, const mt_context *context) {
    MT_TRY(mt_check_animation(rig, animation, context));
    MT_TRY(mt_rig_make_plain(rig, animation, context));
    holder self = {.animation = &rig->animations[animation]};
    const mt_status status = hold(&self, rig, context);
    mt_figure_clear(&self.figure);
    mt_track_clear(&self.track);
    return status;
}
