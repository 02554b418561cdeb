/* Pairs the skeletons, plans the feet over the whole clip, and bakes the target's poses. */
#include "rig/retarget/retarget.h"

#include "rig/bake.h"
#include "rig/retarget/pair_skeletons.h"
#include "rig/retarget/transfer.h"

typedef struct retargeter {
    const mt_clip *clip;
    const mt_context *context;
    mt_bound_clip source; /* the clip on its own skeleton */
    float *times;
    mt_pairing pairing;
    mt_transfer transfer;
    mt_footing *footing; /* for each time, if the figures are humanoids */
} retargeter;

static mt_status plan_footing(retargeter *self) {
    mt_stance source_rest, target_rest;
    mt_transfer_stances(&self->transfer, &source_rest, &target_rest);
    MT_TRY(mt_resize_zeroed(self->footing, mt_count(self->times)));
    for (size_t i = 0; i < mt_count(self->times); i++) {
        mt_footing *frame = &self->footing[i];
        frame->time = self->times[i];
        mt_transfer_pose(&self->transfer, &self->source.animation, frame->time);
        mt_transfer_stances(&self->transfer, &frame->source, &frame->target);
    }
    mt_solve_footing(self->footing, mt_count(self->footing),
                     self->pairing.source.stands ? &source_rest : NULL, &target_rest,
                     self->pairing.target.leg_length);
    return MT_OK;
}

static mt_status load_key(void *user, size_t key, mt_pose_state *state) {
    retargeter *self = user;
    mt_transfer_pose(&self->transfer, &self->source.animation, self->times[key]);
    if (self->footing) {
        mt_transfer_step(&self->transfer, &self->footing[key]);
    }
    mt_pose_state_load_rest(state, false);
    mt_transfer_locals(&self->transfer, state->locals);
    if (!mt_pose_state_is_finite(state)) {
        return mt_fail(self->context, MT_E_CANNOT_RETARGET, mt_in_file(self->clip->file),
                       "at %g seconds, the clip gives a transform that is not finite",
                       self->times[key]);
    }
    return MT_OK;
}

/* A track counts as bound if its joint is paired or moves one that is. */
static mt_status count_bound_tracks(const retargeter *self, mt_bound_clip *bound) {
    const mt_rig *skeleton = self->clip->skeleton;
    bool *matters = NULL;
    MT_TRY(mt_resize_zeroed(matters, mt_count(skeleton->joints)));
    for (size_t i = mt_count(matters); i-- > 0;) {
        const uint32_t joint = skeleton->order[i], parent = skeleton->joints[joint].parent;
        matters[joint] |= self->pairing.partners[joint] != MT_NONE;
        if (parent != MT_NONE) {
            matters[parent] |= matters[joint];
        }
    }
    mt_status status = MT_OK;
    for (size_t i = 0; status == MT_OK && i < mt_count(self->source.animation.tracks); i++) {
        const mt_track *track = &self->source.animation.tracks[i];
        if (track->channel == MT_CHANNEL_MORPH) {
            continue;
        }
        const char *name = skeleton->joints[track->target].name;
        uint32_t index;
        bound->bound_tracks += matters[track->target];
        status = matters[track->target]
                     ? MT_OK
                     : mt_names_intern(&bound->unbound, name, strlen(name), &index);
    }
    mt_release(matters);
    return status;
}

static mt_status record_pairs(const retargeter *self, const mt_rig *rig,
                              const mt_bind_options *options) {
    for (size_t i = 0; i < mt_joint_map_count(options->joint_map); i++) {
        const mt_joint_pair pair = mt_joint_map_at(options->joint_map, i);
        MT_TRY(pair.target ? MT_OK : mt_joint_map_add(options->used_joint_map, pair));
    }
    for (size_t i = 0; i < mt_count(self->pairing.partners); i++) {
        const uint32_t partner = self->pairing.partners[i];
        if (partner != MT_NONE) {
            const mt_joint_pair pair = {self->clip->skeleton->joints[i].name,
                                        rig->joints[partner].name};
            MT_TRY(mt_joint_map_add(options->used_joint_map, pair));
        }
    }
    return MT_OK;
}

static mt_status retarget(retargeter *self, const mt_rig *rig, const mt_bind_options *options,
                          mt_bound_clip *bound) {
    const mt_clip *clip = self->clip;
    const mt_animation *animation = &self->source.animation;
    if (mt_rig_joint_count(clip->skeleton) == 0 || mt_rig_joint_count(rig) == 0) {
        return mt_fail(self->context, MT_E_CANNOT_RETARGET, mt_in_file(clip->file),
                       "retargeting needs two skeletons, and the %s has none",
                       mt_rig_joint_count(rig) == 0 ? "model" : "clip");
    }
    MT_TRY(mt_clip_bind(clip, clip->skeleton, &self->source));
    const mt_pairing_request request = {clip->skeleton, rig, animation, options->joint_map,
                                        clip->file};
    MT_TRY(mt_pair_skeletons(&request, self->context, &self->pairing));
    MT_TRY(count_bound_tracks(self, bound));
    MT_TRY(mt_choose_key_times(animation, mt_count(rig->joints) + mt_count(clip->skeleton->joints),
                               self->context, &self->times));
    MT_TRY(mt_transfer_init(&self->transfer, &self->pairing));
    MT_TRY(self->pairing.target.is_humanoid ? plan_footing(self) : MT_OK);
    MT_TRY(mt_bake(rig, self->times, load_key, self, self->context, &bound->animation));
    MT_TRY(mt_clip_bind_morphs(clip, rig, bound));
    bound->animation.duration = animation->duration;
    if (bound->bound_tracks == 0 && !clip->keys.is_motion) {
        return mt_fail(self->context, MT_E_CANNOT_RETARGET, mt_in_file(clip->file),
                       "the clip '%s' moves none of the joints that were paired", clip->keys.name);
    }
    return options->used_joint_map ? record_pairs(self, rig, options) : MT_OK;
}

mt_status mt_clip_retarget(const mt_clip *clip, const mt_rig *rig, const mt_bind_options *options,
                           const mt_context *context, mt_bound_clip *bound) {
    retargeter self = {.clip = clip, .context = context};
    const mt_status status = retarget(&self, rig, options, bound);
    mt_bound_clip_clear(&self.source);
    mt_release(self.times);
    mt_pairing_clear(&self.pairing);
    mt_transfer_clear(&self.transfer);
    mt_release(self.footing);
    return status;
}
