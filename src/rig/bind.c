/* Binding tracks by name. */
#include "rig/bind.h"

#include "rig/binder.h"

typedef struct binding {
    const mt_clip *clip;
    const mt_rig *rig;
    mt_bound_clip *bound;
    mt_binder binder;
    uint32_t *owners; /* for each joint the name that drives it, or for each morph the track */
    /* Morphs of one name form a list, whose first morph also stands for the name. */
    uint32_t *next_morph;
    uint32_t *free_morph; /* for each name, its first morph that has no track yet */
} binding;

void mt_bound_clip_clear(mt_bound_clip *bound) {
    mt_animation_clear(&bound->animation);
    mt_release(bound->joints);
    mt_names_free(&bound->unbound);
}

void mt_put_on_rest(const mt_transform *rest, mt_channel part, float *value) {
    if (part == MT_CHANNEL_TRANSLATION) {
        mt_vec3_store(value, glms_vec3_add(mt_vec3_load(rest->translation), mt_vec3_load(value)));
    } else if (part == MT_CHANNEL_ROTATION) {
        mt_quat_store(value, glms_quat_mul(mt_quat_load(rest->rotation), mt_quat_load(value)));
    } else {
        mt_vec3_store(value, glms_vec3_mul(mt_vec3_load(rest->scale), mt_vec3_load(value)));
    }
}

static mt_status begin(binding *self, mt_bind_to kind, size_t mmd_field_size) {
    mt_binder_clear(&self->binder);
    return mt_binder_init(&self->binder, self->rig, kind,
                          self->clip->cut_names ? mmd_field_size : 0);
}

static uint32_t find(const binding *self, const char *name) {
    return mt_binder_find(&self->binder, name, strlen(name));
}

static mt_status note_unbound(binding *self, const char *name) {
    uint32_t index;
    return mt_names_intern(&self->bound->unbound, name, strlen(name), &index);
}

static mt_status add_track(binding *self, const mt_track *from, uint32_t target) {
    MT_TRY(mt_push(self->bound->animation.tracks, (mt_track){0}));
    mt_track *track = &mt_last(self->bound->animation.tracks);
    MT_TRY(mt_track_copy(from, track));
    track->target = target;
    if (!self->clip->relative || track->channel == MT_CHANNEL_MORPH) {
        return MT_OK;
    }
    const size_t width = mt_channel_floats(track->channel);
    for (size_t i = 0; i < mt_count(track->values) / width; i++) {
        const bool is_tangent = track->interpolation == MT_CUBIC_SPLINE && i % 3 != 1;
        if (!is_tangent || track->channel != MT_CHANNEL_TRANSLATION) {
            mt_put_on_rest(&self->rig->joints[target].rest, track->channel,
                           track->values + i * width);
        }
    }
    return MT_OK;
}

/* Where several names lead to one joint, as in a file of two characters, the joint's own name
 * wins, and else the first. */
static mt_status choose_joints(binding *self) {
    const mt_clip *clip = self->clip;
    MT_TRY(begin(self, MT_BIND_JOINTS, MT_MMD_KEY_NAME_SIZE));
    MT_TRY(mt_resize_to_none(&self->owners, mt_count(self->rig->joints)));
    MT_TRY(mt_resize_to_none(&self->bound->joints, mt_count(clip->names.list)));
    for (size_t i = 0; i < mt_count(clip->keys.tracks); i++) {
        const mt_track *track = &clip->keys.tracks[i];
        const char *name = mt_clip_target(clip, track);
        const uint32_t joint = track->channel == MT_CHANNEL_MORPH ? MT_NONE : find(self, name);
        if (joint != MT_NONE &&
            (self->owners[joint] == MT_NONE || strcmp(name, self->rig->joints[joint].name) == 0)) {
            self->owners[joint] = track->target;
        }
    }
    for (uint32_t joint = 0; joint < mt_count(self->owners); joint++) {
        if (self->owners[joint] != MT_NONE) {
            self->bound->joints[self->owners[joint]] = joint;
        }
    }
    return MT_OK;
}

static mt_status bind_joints(binding *self) {
    const mt_clip *clip = self->clip;
    MT_TRY(choose_joints(self));
    for (size_t i = 0; i < mt_count(clip->keys.tracks); i++) {
        const mt_track *track = &clip->keys.tracks[i];
        const uint32_t joint = self->bound->joints[track->target];
        if (track->channel != MT_CHANNEL_MORPH) {
            self->bound->bound_tracks += joint != MT_NONE;
            MT_TRY(joint == MT_NONE ? note_unbound(self, mt_clip_target(clip, track))
                                    : add_track(self, track, joint));
        }
    }
    return MT_OK;
}

static mt_status link_morphs(binding *self) {
    const size_t count = mt_count(self->rig->morphs);
    MT_TRY(mt_resize_to_none(&self->owners, count));
    MT_TRY(mt_resize_to_none(&self->next_morph, count));
    MT_TRY(mt_resize_to_none(&self->free_morph, count));
    for (uint32_t morph = (uint32_t)count; morph-- > 0;) {
        const uint32_t first = find(self, self->rig->morphs[morph].name);
        self->next_morph[morph] = self->free_morph[first];
        self->free_morph[first] = morph;
    }
    return MT_OK;
}

/* Tracks of one name go to the morphs of that name in order, and the last also drives any that are
 * left. MMD drives only the first. */
static mt_status bind_morphs(binding *self) {
    const mt_clip *clip = self->clip;
    MT_TRY(begin(self, MT_BIND_MORPHS, MT_MMD_KEY_NAME_SIZE));
    MT_TRY(link_morphs(self));
    for (uint32_t i = 0; i < mt_count(clip->keys.tracks); i++) {
        if (clip->keys.tracks[i].channel != MT_CHANNEL_MORPH) {
            continue;
        }
        const char *name = mt_clip_target(clip, &clip->keys.tracks[i]);
        const uint32_t first = find(self, name);
        if (first == MT_NONE) {
            const bool is_base = clip->cut_names && mt_is_base_morph(name, strlen(name));
            MT_TRY(is_base ? MT_OK : note_unbound(self, name));
        } else if (self->free_morph[first] != MT_NONE) {
            self->owners[self->free_morph[first]] = i;
            self->free_morph[first] = self->next_morph[self->free_morph[first]];
            self->bound->bound_tracks++;
        }
    }
    for (uint32_t morph = 0; morph < mt_count(self->owners); morph++) {
        const uint32_t track = self->owners[morph], next = self->next_morph[morph];
        MT_TRY(track == MT_NONE ? MT_OK : add_track(self, &clip->keys.tracks[track], morph));
        if (!clip->keys.is_motion && next != MT_NONE && self->owners[next] == MT_NONE) {
            self->owners[next] = track;
        }
    }
    return MT_OK;
}

static mt_status bind_ik_switches(binding *self) {
    const mt_clip *clip = self->clip;
    MT_TRY(clip->keys.ik_switches ? begin(self, MT_BIND_JOINTS, MT_MMD_LONG_NAME_SIZE) : MT_OK);
    for (size_t i = 0; i < mt_count(clip->keys.ik_switches); i++) {
        mt_ik_switch change = clip->keys.ik_switches[i];
        const char *name = clip->names.list[change.joint];
        change.joint = find(self, name);
        if (change.joint == MT_NONE) {
            MT_TRY(note_unbound(self, name));
        } else {
            MT_TRY(mt_push(self->bound->animation.ik_switches, change));
        }
    }
    return MT_OK;
}

static mt_status bind_everything(binding *self) {
    self->bound->animation.duration = self->clip->keys.duration;
    self->bound->animation.is_motion = self->clip->keys.is_motion;
    MT_TRY(bind_joints(self));
    MT_TRY(bind_morphs(self));
    return bind_ik_switches(self);
}

static mt_status run(mt_status (*bind)(binding *), binding self) {
    const mt_status status = bind(&self);
    mt_binder_clear(&self.binder);
    mt_release(self.owners);
    mt_release(self.next_morph);
    mt_release(self.free_morph);
    return status;
}

mt_status mt_clip_bind(const mt_clip *clip, const mt_rig *rig, mt_bound_clip *bound) {
    return run(bind_everything, (binding){.clip = clip, .rig = rig, .bound = bound});
}

mt_status mt_clip_bind_morphs(const mt_clip *clip, const mt_rig *rig, mt_bound_clip *bound) {
    return run(bind_morphs, (binding){.clip = clip, .rig = rig, .bound = bound});
}
