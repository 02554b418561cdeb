/* A joint of the target turns from its T pose as its driver does from the source's. */
#include "rig/retarget/transfer.h"

#include "rig/rotation.h"

/* For a planted foot, a leg swings by at most 4 degrees, and its bones bend by as much again. This
 * is the sine of half of that. */
#define MAX_REACH_SINE 0.0349F

static mt_status start_at_reference(const mt_figure *figure, bool from_t_pose,
                                    mt_posed_joint **posed) {
    for (size_t i = 0; i < mt_count(figure->joints); i++) {
        const mt_figure_joint *joint = &figure->joints[i];
        const versors turn =
            from_t_pose ? glms_quat_conjugate(joint->to_t_pose) : glms_quat_identity();
        MT_TRY(mt_push(*posed, (mt_posed_joint){turn, joint->point}));
    }
    return MT_OK;
}

mt_status mt_transfer_init(mt_transfer *transfer, mt_pairing *pairing) {
    *transfer = (mt_transfer){.pairing = pairing};
    MT_TRY(start_at_reference(&pairing->source, true, &transfer->source));
    return start_at_reference(&pairing->target, false, &transfer->target);
}

void mt_transfer_clear(mt_transfer *transfer) {
    mt_release(transfer->source);
    mt_release(transfer->target);
}

static vec3s span(const mt_posed_joint *joints, uint32_t from, uint32_t to) {
    return glms_vec3_sub(joints[to].point, joints[from].point);
}

/* A clip may move a joint instead of turning the one before it, as it does a foot that hangs from
 * the root. So a bone is turned to where its end really is. */
static void aim(const mt_transfer *self, uint32_t joint, uint32_t from, uint32_t to) {
    const mt_figure *figure = &self->pairing->source;
    versors *turn = &self->source[joint].turn;
    const vec3s expected = glms_quat_rotatev(glms_quat_mul(*turn, figure->joints[joint].to_t_pose),
                                             mt_figure_span(figure, from, to));
    *turn = glms_quat_mul(mt_quat_between(expected, span(self->source, from, to)), *turn);
}

static void pose_source(const mt_transfer *self, const mt_animation *animation, float time) {
    mt_figure *figure = &self->pairing->source;
    mt_figure_sample(figure, animation, time);
    for (uint32_t i = 0; i < mt_count(figure->joints); i++) {
        const mt_figure_joint *joint = &figure->joints[i];
        const versors now =
            glms_quat_mul(figure->upright, mt_orientation_of(figure->state.matrices[i]));
        const versors in_t_pose = glms_quat_mul(joint->to_t_pose, joint->orientation);
        self->source[i] = (mt_posed_joint){glms_quat_mul(now, glms_quat_conjugate(in_t_pose)),
                                           mt_figure_sampled_point(figure, i)};
    }
    if (!figure->is_humanoid) {
        return;
    }
    const mt_humanoid *parts = &figure->parts;
    aim(self, parts->pelvis, parts->limbs[MT_RIGHT][MT_LEG][MT_UPPER],
        parts->limbs[MT_LEFT][MT_LEG][MT_UPPER]);
    for (int side = 0; side < MT_SIDES; side++) {
        for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
            const uint32_t *limb = parts->limbs[side][kind];
            aim(self, limb[MT_UPPER], limb[MT_UPPER], limb[MT_LOWER]);
            aim(self, limb[MT_LOWER], limb[MT_LOWER], limb[MT_END]);
        }
    }
}

static versors driven_turn(const mt_transfer *self, const mt_driver *driver) {
    const versors turn = self->source[driver->source].turn;
    const versors other = self->source[driver->other].turn;
    if (driver->share == 0) {
        return turn;
    }
    if (glms_vec3_eq(driver->twist_axis, 0)) {
        return mt_quat_slerp(turn, other, driver->share);
    }
    const versors twist =
        mt_quat_twist(glms_quat_mul(glms_quat_conjugate(turn), other), driver->twist_axis);
    return glms_quat_mul(turn, mt_quat_power(twist, driver->share));
}

static void pose_target(const mt_transfer *self, vec3s hips_shift) {
    const mt_pairing *pairing = self->pairing;
    const mt_figure *figure = &pairing->target;
    for (size_t i = 0; i < mt_count(figure->order); i++) {
        const uint32_t index = figure->order[i];
        const mt_figure_joint *joint = &figure->joints[index];
        const mt_driver *driver = &pairing->drivers[index];
        mt_posed_joint posed = {glms_quat_identity(), joint->point};
        if (joint->anchor != MT_NONE) {
            posed = self->target[joint->anchor];
            const vec3s bone = mt_figure_span(figure, joint->anchor, index);
            posed.point = glms_vec3_add(posed.point, glms_quat_rotatev(posed.turn, bone));
        }
        if (driver->source != MT_NONE) {
            posed.turn = glms_quat_mul(driven_turn(self, driver), joint->to_t_pose);
        }
        if (driver->travels) {
            const vec3s travel = glms_vec3_sub(self->source[driver->source].point,
                                               pairing->source.joints[driver->source].point);
            posed.point = glms_vec3_muladds(travel, pairing->scale, joint->point);
        } else if (index == figure->parts.hips) {
            posed.point = glms_vec3_add(posed.point, hips_shift);
        }
        self->target[index] = posed;
    }
}

void mt_transfer_pose(mt_transfer *transfer, const mt_animation *animation, float time) {
    pose_source(transfer, animation, time);
    pose_target(transfer, glms_vec3_zero());
}

/* From the ankle to the toes in the T pose; zero if the figure has no toes. */
static vec3s flat_foot(const mt_figure *figure, int side) {
    const uint32_t ankle = figure->parts.limbs[side][MT_LEG][MT_END];
    const uint32_t toes = figure->parts.toes[side] == MT_NONE ? ankle : figure->parts.toes[side];
    return glms_quat_rotatev(figure->joints[ankle].to_t_pose, mt_figure_span(figure, ankle, toes));
}

static void place_foot(mt_stance *stance, int side, vec3s ankle, versors turn, vec3s foot) {
    stance->ankles[side] = ankle;
    stance->toes[side] = glms_vec3_add(ankle, glms_quat_rotatev(turn, foot));
    stance->soles[side] = MT_MIN(ankle.y, stance->toes[side].y - foot.y);
}

/* A figure without toes is given the other's, so that both rise alike on tiptoe. */
void mt_transfer_stances(const mt_transfer *transfer, mt_stance *source, mt_stance *target) {
    const mt_pairing *pairing = transfer->pairing;
    *source = *target = (mt_stance){0};
    for (int side = 0; side < MT_SIDES; side++) {
        const uint32_t *from = pairing->source.parts.limbs[side][MT_LEG];
        const uint32_t *to = pairing->target.parts.limbs[side][MT_LEG];
        source->hips = glms_vec3_muladds(transfer->source[from[MT_UPPER]].point, pairing->scale / 2,
                                         source->hips);
        target->hips = glms_vec3_muladds(transfer->target[to[MT_UPPER]].point, 0.5F, target->hips);

        const vec3s theirs = glms_vec3_scale(flat_foot(&pairing->source, side), pairing->scale);
        const vec3s ours = flat_foot(&pairing->target, side);
        const mt_posed_joint a = transfer->source[from[MT_END]], b = transfer->target[to[MT_END]];
        const versors to_rest = glms_quat_conjugate(pairing->target.joints[to[MT_END]].to_t_pose);
        place_foot(source, side, glms_vec3_scale(a.point, pairing->scale), a.turn,
                   glms_vec3_eq(theirs, 0) ? ours : theirs);
        place_foot(target, side, b.point, glms_quat_mul(b.turn, to_rest),
                   glms_vec3_eq(ours, 0) ? theirs : ours);
    }
}

static float allowed_share(float sine) {
    return MAX_REACH_SINE / MT_MAX(sine, MAX_REACH_SINE);
}

/* Two-bone IK, with the knee kept in its plane. The turns go to the source's joints, from which the
 * target's twist joints get them too. */
static void reach(const mt_transfer *self, int side, vec3s offset) {
    const uint32_t *leg = self->pairing->target.parts.limbs[side][MT_LEG];
    const uint32_t *drivers = self->pairing->source.parts.limbs[side][MT_LEG];
    const vec3s thigh = span(self->target, leg[MT_UPPER], leg[MT_LOWER]);
    const vec3s shin = span(self->target, leg[MT_LOWER], leg[MT_END]);
    const float a = glms_vec3_norm(thigh), b = glms_vec3_norm(shin);
    const vec3s line = glms_vec3_add(thigh, shin), goal = glms_vec3_add(line, offset);
    const float distance = MT_MAX(MT_MIN(glms_vec3_norm(goal), a + b), fabsf(a - b) + 1e-3F * a);

    /* A straight knee bends forwards. */
    const vec3s front = glms_quat_rotatev(self->source[drivers[MT_UPPER]].turn, mt_axis_vector(2));
    const vec3s hinge = glms_vec3_cross(line, glms_vec3_muladds(front, 1e-3F * a, thigh));
    const vec3s along = mt_direction(line), outwards = mt_direction(glms_vec3_cross(hinge, along));
    const float x = (a * a - b * b + distance * distance) / (2 * distance);
    const vec3s knee =
        glms_vec3_muladds(outwards, sqrtf(MT_MAX(a * a - x * x, 0)), glms_vec3_scale(along, x));

    const versors bends[] = {
        mt_quat_between(thigh, knee),
        mt_quat_between(shin, glms_vec3_sub(glms_vec3_scale(along, distance), knee))};
    const float sine = MT_MAX(glms_quat_imaglen(bends[0]), glms_quat_imaglen(bends[1]));
    versors swing = mt_quat_between(line, goal);
    swing = mt_quat_power(swing, allowed_share(glms_quat_imaglen(swing)));
    for (int bone = MT_UPPER; bone <= MT_LOWER; bone++) {
        const versors turn = glms_quat_mul(swing, mt_quat_power(bends[bone], allowed_share(sine)));
        self->source[drivers[bone]].turn = glms_quat_mul(turn, self->source[drivers[bone]].turn);
    }
}

void mt_transfer_step(mt_transfer *transfer, const mt_footing *footing) {
    for (int side = 0; side < MT_SIDES; side++) {
        if (glms_vec3_norm(footing->reaches[side]) > 1e-5F * transfer->pairing->target.leg_length) {
            reach(transfer, side, footing->reaches[side]);
        }
    }
    pose_target(transfer, footing->shift);
}

/* Moves a joint from where its parent would put it to where it is. `state` has the rest pose. */
static void translate(const mt_transfer *self, uint32_t index, mt_transform *local) {
    const mt_figure *figure = &self->pairing->target;
    const uint32_t parent = mt_tree_parent(&figure->tree, index);
    vec3s moved = glms_vec3_sub(self->target[index].point, figure->joints[index].point);
    mat4s to_parent = glms_mat4_identity();
    if (parent != MT_NONE) {
        const versors back = glms_quat_conjugate(self->target[parent].turn);
        moved = glms_vec3_sub(glms_quat_rotatev(back, span(self->target, parent, index)),
                              mt_figure_span(figure, parent, index));
        mt_affine_invert(figure->state.matrices[parent], &to_parent);
    }
    moved = glms_quat_rotatev(glms_quat_conjugate(figure->upright), moved);
    mt_vec3_store(local->translation, glms_vec3_add(mt_vec3_load(local->translation),
                                                    glms_mat4_mulv3(to_parent, moved, 0)));
}

static void rotate(const mt_transfer *self, uint32_t index, mt_transform *local) {
    const mt_figure *figure = &self->pairing->target;
    const uint32_t parent = mt_tree_parent(&figure->tree, index);
    const versors at_rest =
        parent == MT_NONE ? figure->upright : figure->joints[parent].orientation;
    const versors posed =
        parent == MT_NONE ? at_rest : glms_quat_mul(self->target[parent].turn, at_rest);
    const versors change =
        glms_quat_mul(glms_quat_conjugate(posed), glms_quat_mul(self->target[index].turn, at_rest));
    mt_quat_store(local->rotation, glms_quat_mul(change, mt_quat_load(local->rotation)));
}

void mt_transfer_locals(const mt_transfer *transfer, mt_transform *locals) {
    const mt_figure *figure = &transfer->pairing->target;
    for (uint32_t i = 0; i < mt_count(figure->joints); i++) {
        const mt_driver *driver = &transfer->pairing->drivers[i];
        const bool is_detached = figure->joints[i].anchor != mt_tree_parent(&figure->tree, i);
        if (is_detached || driver->source != MT_NONE) {
            rotate(transfer, i, &locals[i]);
        }
        if (is_detached || driver->travels || i == figure->parts.hips) {
            translate(transfer, i, &locals[i]);
        }
    }
}
