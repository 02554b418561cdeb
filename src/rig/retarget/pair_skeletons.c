/* Recognising both skeletons, with the help of a joint map, which then has the last word. */
#include "rig/retarget/pair_skeletons.h"

#include "rig/binder.h"
#include "rig/joint_map.h"
#include "rig/retarget/t_pose.h"

typedef struct joint_pair {
    uint32_t source, target;
} joint_pair;

typedef struct pairer {
    const mt_pairing_request *request;
    const mt_context *context;
    mt_pairing *pairing;
    mt_binder source_names, target_names;
    joint_pair *given; /* the map's */
} pairer;

void mt_pairing_clear(mt_pairing *pairing) {
    mt_figure_clear(&pairing->source);
    mt_figure_clear(&pairing->target);
    mt_release(pairing->drivers);
    mt_release(pairing->partners);
}

static mt_status find_joint(const pairer *self, bool in_source, const char *name, uint32_t *joint) {
    const mt_binder *binder = in_source ? &self->source_names : &self->target_names;
    *joint = name ? mt_binder_find(binder, name, strlen(name)) : MT_NONE;
    if (!name || *joint != MT_NONE) {
        return MT_OK;
    }

    return mt_fail(self->context, MT_E_UNKNOWN_NAME, mt_in_file(self->request->map->file),
                   "%s has no joint '%s'; did you mean '%s'?",
                   in_source ? "the clip's skeleton" : "the model", name,
                   mt_names_nearest(&binder->whole.names, name));
}

/* Until the pairing proper begins, `drivers` shows which targets the map has used. */
static mt_status look_up_map(pairer *self) {
    mt_driver *drivers = self->pairing->drivers;
    for (size_t i = 0; i < mt_joint_map_count(self->request->map); i++) {
        const mt_joint_pair names = mt_joint_map_at(self->request->map, i);
        joint_pair pair;
        MT_TRY(find_joint(self, true, names.source, &pair.source));
        MT_TRY(find_joint(self, false, names.target, &pair.target));
        if (pair.target != MT_NONE && drivers[pair.target].travels) {
            return mt_fail(self->context, MT_E_CANNOT_RETARGET,
                           mt_in_file(self->request->map->file),
                           "the map has two joints that drive '%s'", names.target);
        }
        if (pair.target != MT_NONE) {
            drivers[pair.target].travels = true;
        }
        MT_TRY(mt_push(self->given, pair));
    }
    return MT_OK;
}

static uint32_t across_map(const pairer *self, uint32_t joint, bool from_source) {
    for (size_t i = 0; joint != MT_NONE && i < mt_count(self->given); i++) {
        const joint_pair pair = self->given[i];
        if ((from_source ? pair.source : pair.target) == joint) {
            return from_source ? pair.target : pair.source;
        }
    }
    return MT_NONE;
}

/* The map carries the parts of one figure over to the other. */
static mt_status recognise_from(const pairer *self, const mt_figure *known, mt_figure *figure) {
    const bool from_source = known == &self->pairing->source;
    mt_humanoid given = mt_humanoid_none();
    given.head = across_map(self, known->parts.head, from_source);
    for (int side = 0; side < MT_SIDES; side++) {
        for (int kind = 0; kind < MT_LIMB_KINDS; kind++) {
            for (int i = 0; i < MT_LIMB_JOINTS; i++) {
                given.limbs[side][kind][i] =
                    across_map(self, known->parts.limbs[side][kind][i], from_source);
            }
        }
    }
    return mt_figure_recognise(figure, &given);
}

static mt_status recognise_both(const pairer *self) {
    mt_figure *source = &self->pairing->source, *target = &self->pairing->target;
    MT_TRY(mt_figure_recognise(source, NULL));
    MT_TRY(recognise_from(self, source, target));
    if (!source->is_humanoid && self->given) {
        MT_TRY(recognise_from(self, target, source));
    }
    target->is_humanoid = target->stands;
    if (source->is_humanoid && target->is_humanoid) {
        MT_TRY(mt_figure_prepare_humanoid(source, self->request->animation));
        MT_TRY(mt_figure_prepare_humanoid(target, NULL));
    }
    return MT_OK;
}

static uint32_t namesake(const pairer *self, uint32_t source) {
    const char *name = self->request->source->joints[source].name;
    return mt_binder_find(&self->target_names, name, strlen(name));
}

/* A tail, ears or a jaw: joints of one name that hang from paired joints, and carry no part. */
static void pair_extras(const pairer *self) {
    mt_pairing *pairing = self->pairing;
    const mt_joint_tree *from = &pairing->source.tree, *to = &pairing->target.tree;
    for (size_t i = 0; i < mt_count(from->joints); i++) {
        const uint32_t source = from->rig->order[i], target = namesake(self, source);
        const uint32_t parent = mt_tree_parent(from, source);
        if (target != MT_NONE && parent != MT_NONE && pairing->partners[source] == MT_NONE &&
            pairing->drivers[target].source == MT_NONE && pairing->partners[parent] != MT_NONE &&
            pairing->partners[parent] == pairing->target.joints[target].anchor &&
            mt_tree_parent(to, target) == pairing->partners[parent] &&
            !mt_figure_carries_limb(&pairing->target, target)) {
            mt_pair(pairing, source, target);
        }
    }
}

/* Returns whether most of both skeletons' names match. Numbers that stand in for names do not. */
static bool pair_namesakes(const pairer *self) {
    size_t named = 0;
    for (uint32_t source = 0; source < mt_count(self->pairing->partners); source++) {
        const uint32_t target = namesake(self, source);
        if (target != MT_NONE && self->pairing->drivers[target].source == MT_NONE) {
            mt_pair(self->pairing, source, target);
            named += strncmp(self->request->source->joints[source].name, "node", 4) != 0;
        }
    }
    return 2 * named > MT_MAX(mt_count(self->pairing->partners), mt_count(self->pairing->drivers));
}

/* A pair that was found anyway keeps its driver, so a map that was written changes nothing. */
static void apply_map(const pairer *self) {
    mt_pairing *pairing = self->pairing;
    for (size_t i = 0; i < mt_count(self->given); i++) {
        const joint_pair pair = self->given[i];
        if (pairing->partners[pair.source] != pair.target) {
            for (size_t j = 0;
                 j < mt_count(pairing->drivers) && pairing->partners[pair.source] != MT_NONE; j++) {
                if (pairing->drivers[j].source == pair.source) {
                    pairing->drivers[j].source = MT_NONE;
                }
            }
            pairing->partners[pair.source] = MT_NONE;
            mt_pair(pairing, pair.source, pair.target);
        }
    }
    for (uint32_t source = 0; source < mt_count(pairing->partners); source++) {
        const uint32_t target = pairing->partners[source];
        if (target != MT_NONE && pairing->drivers[target].source == MT_NONE) {
            pairing->partners[source] = MT_NONE;
        }
    }
}

static mt_status refuse(const pairer *self) {
    const bool blames_source = !self->pairing->source.is_humanoid;
    const mt_figure *figure = blames_source ? &self->pairing->source : &self->pairing->target;
    const char *whose = blames_source ? "the clip's skeleton" : "the model's skeleton";
    const char *missing = mt_humanoid_missing(&figure->parts);
    return mt_fail(self->context, MT_E_CANNOT_RETARGET, mt_in_file(self->request->file),
                   "%s is not a humanoid: %s%s; other skeletons need a joint map", whose,
                   missing ? "no joint has the name or the place of a "
                           : "it does not stand upright",
                   missing ? missing : "");
}

static mt_status pair_creatures(const pairer *self) {
    mt_pairing *pairing = self->pairing;
    if (!self->request->map && !pair_namesakes(self)) {
        return refuse(self);
    }
    apply_map(self);
    bool any = false;
    for (size_t i = 0; i < mt_count(pairing->drivers); i++) {
        any = any || pairing->drivers[i].source != MT_NONE;
    }
    return any ? mt_fit_creatures(pairing, self->request->animation) : refuse(self);
}

static mt_status pair(pairer *self) {
    const mt_pairing_request *request = self->request;
    mt_pairing *pairing = self->pairing;
    MT_TRY(mt_figure_init(&pairing->source, request->source));
    MT_TRY(mt_figure_init(&pairing->target, request->target));
    MT_TRY(mt_binder_init(&self->source_names, request->source, MT_BIND_JOINTS, 0));
    MT_TRY(mt_binder_init(&self->target_names, request->target, MT_BIND_JOINTS, 0));
    MT_TRY(mt_resize_to_none(&pairing->partners, mt_count(request->source->joints)));
    MT_TRY(mt_resize_zeroed(pairing->drivers, mt_count(request->target->joints)));
    MT_TRY(look_up_map(self));
    for (size_t i = 0; i < mt_count(pairing->drivers); i++) {
        pairing->drivers[i] = (mt_driver){.source = MT_NONE};
    }
    MT_TRY(recognise_both(self));
    if (!pairing->source.is_humanoid || !pairing->target.is_humanoid) {
        return pair_creatures(self);
    }
    mt_figure_find_t_pose(&pairing->source);
    mt_figure_find_t_pose(&pairing->target);
    mt_pair_humanoids(pairing);
    pair_extras(self);
    apply_map(self);
    return MT_OK;
}

mt_status mt_pair_skeletons(const mt_pairing_request *request, const mt_context *context,
                            mt_pairing *pairing) {
    pairer self = {.request = request, .context = context, .pairing = pairing};
    const mt_status status = pair(&self);
    mt_binder_clear(&self.source_names);
    mt_binder_clear(&self.target_names);
    mt_release(self.given);
    return status;
}
