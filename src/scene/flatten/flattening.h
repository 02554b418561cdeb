/* The state that the steps of flattening share. Arrays are base/array.h's. */
#ifndef MT_SCENE_FLATTEN_FLATTENING_H
#define MT_SCENE_FLATTEN_FLATTENING_H

#include "scene/scene.h"

typedef struct mt_flat_node {
    bool mirrored; /* unlike the determinant of its world transform, this survives a scale of 0 */
    bool animated;
    bool starts_tiny; /* it or an ancestor rests at a small scale that a clip changes */
    uint32_t joint;   /* the joint that is named after it, or MT_NONE */

    /* A rigid mesh is moved by `to_bind`, then weighted wholly to `mesh_joint`. */
    mt_daffine to_bind;
    uint32_t mesh_joint;
    uint32_t first_morph; /* in the rig */
} mt_flat_node;

typedef struct mt_flattening {
    mt_scene *scene;
    mt_model *model; /* the scene's */
    const mt_context *context;
    mt_place place;
    mt_flat_node *nodes;
    mt_daffine *worlds;
    uint32_t *instances;    /* the shown nodes that have a mesh, in the scene's order */
    uint32_t *uses;         /* per mesh: how many instances are still to be added */
    uint32_t **skin_joints; /* per skin that is used: the rig's joint for each of its own */
    bool *mirroring_joints; /* per joint: whether its skin matrix mirrors, at rest */
    uint64_t allowance;     /* how many more numbers may be made by repeating others */
} mt_flattening;

static inline mt_status mt_flattening_spend(mt_flattening *state, uint64_t numbers) {
    if (numbers > state->allowance) {
        return mt_fail(state->context, MT_E_TOO_LARGE, state->place,
                       "as one mesh, the scene's %zu instances would be more than %d numbers for "
                       "each byte of the file",
                       mt_count(state->instances), MT_FLAT_NUMBERS_PER_BYTE);
    }
    state->allowance -= numbers;
    return MT_OK;
}

/* The steps, in order. The second gives the model a rig, unless nothing in the scene can move. */
mt_status mt_flatten_plan_geometry(mt_flattening *state);
mt_status mt_flatten_rig(mt_flattening *state);
mt_status mt_flatten_add_instance(mt_flattening *state, uint32_t node, uint32_t object);

/* Part of the second step. */
mt_status mt_flatten_joints(mt_flattening *state);

/* Where an instance starts in the model's arrays. It reaches to their ends. */
typedef struct mt_flat_start {
    uint32_t position, corner, face;
    uint32_t values[MT_FIXED_STREAMS];
} mt_flat_start;

/* Moves the instance that was added last into bind space, and reverses its mirrored faces. */
mt_status mt_flatten_place_instance(mt_flattening *state, uint32_t node,
                                    const mt_flat_start *start);

#endif
