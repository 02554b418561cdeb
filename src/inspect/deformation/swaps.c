/* Two joints that have each other's weights, as after a mirror or a renumbering gone wrong. Each
 * one's skin then lies much nearer to the other's bone than to its own. That is so seldom meant
 * that it counts at a far shorter distance than a single stray patch does. */
#include "inspect/deformation/rules.h"

/* The search is quadratic, so it stops at this many joints with weights. */
enum { MOST_JOINTS = 1024 };

static const double least_contrast = 2, share_of_stray_distance = 0.1;

typedef struct skin {
    uint32_t joint;
    mt_dvec3 middle; /* in bind space */
    double weight;
    double distance; /* from its own bone */
} skin;

/* Squared weights keep a wide, faint falloff from moving the middle. */
static mt_status list_skins(const mt_character *character, skin **skins) {
    MT_TRY(mt_resize_zeroed(*skins, mt_count(character->bones)));
    for (uint32_t position = 0; position < mt_count(character->vertices); position++) {
        const mt_influences row = mt_character_weights(character, position);
        for (uint32_t i = 0; character->vertices[position] != MT_NONE && i < row.count; i++) {
            skin *each = &(*skins)[row.joints[i]];
            const double weight = (double)row.weights[i] * row.weights[i];
            each->middle = mt_dvec3_add(
                each->middle, mt_dvec3_scale(character->model->positions[position], weight));
            each->weight += weight;
        }
    }
    size_t count = 0;
    for (uint32_t joint = 0; joint < mt_count(*skins) && count < MOST_JOINTS; joint++) {
        const skin sum = (*skins)[joint];
        if (sum.weight >= 1) {
            const mt_dvec3 middle = mt_dvec3_scale(sum.middle, 1 / sum.weight);
            (*skins)[count++] =
                (skin){joint, middle, sum.weight, mt_distance_to_bone(character, middle, joint)};
        }
    }
    mt_truncate(*skins, count);
    return MT_OK;
}

/* How much nearer to their bones the two skins would be if they changed places, or 0. */
static double gain_of_swapping(const mt_character *character, const skin *a, const skin *b) {
    const double first = mt_distance_to_bone(character, a->middle, b->joint);
    const double second =
        first < a->distance ? mt_distance_to_bone(character, b->middle, a->joint) : INFINITY;
    const double now = a->distance + b->distance;
    return second < b->distance && least_contrast * (first + second) < now ? now - first - second
                                                                           : 0;
}

mt_status mt_check_swaps(const mt_character *character, const mt_context *context, bool *found) {
    skin *skins = NULL;
    MT_TRY(list_skins(character, &skins));
    double most = share_of_stray_distance * character->limits.stray_distance * character->size;
    uint32_t joints[2] = {MT_NONE, MT_NONE};
    for (size_t a = 0; a < mt_count(skins); a++) {
        for (size_t b = 0; b < a; b++) {
            const double gain = gain_of_swapping(character, &skins[a], &skins[b]);
            if (gain > most) {
                most = gain;
                joints[0] = skins[a].joint;
                joints[1] = skins[b].joint;
            }
        }
    }
    mt_release(skins);
    *found = joints[0] != MT_NONE;
    if (*found) {
        const mt_worst worst = {
            .breach = {.position = mt_heaviest_position(character, joints[0]), .joint = joints[0]},
            .count = 1};
        char label[MT_LABEL_BYTES];
        const mt_finding finding =
            mt_finding_of(character, &worst, MT_W_STRAY_WEIGHT, "the skin", label);
        mt_report_finding(context, &finding, "follows joint '%s', which seems swapped with '%s'",
                          finding.location.joint, mt_joint_name(character, joints[1]));
    }
    return MT_OK;
}
