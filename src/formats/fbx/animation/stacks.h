/* Finding what each stack animates. A stack is a clip: layers that are laid over each other, each
 * with curves for some properties. Version 6100 calls it a take, and has only one layer. */
#ifndef MT_FORMATS_FBX_ANIMATION_STACKS_H
#define MT_FORMATS_FBX_ANIMATION_STACKS_H

#include "formats/fbx/animation/layer.h"
#include "formats/fbx/reader.h"

typedef struct fbx_stack {
    const fbx_record *record;
    const char *name;
    double start, stop; /* ticks */
} fbx_stack;

/* The curves for one property. Each may be NULL, and each fallback NaN. */
typedef struct fbx_curve_set {
    const fbx_record *curves[3];
    double fallbacks[3];
} fbx_curve_set;

typedef struct fbx_layer {
    fbx_blending blending;
    double percent;
    const fbx_record *percent_curve; /* or NULL */
} fbx_layer;

typedef enum fbx_target_kind {
    FBX_TARGET_NODE,
    FBX_TARGET_SLIDER,
    FBX_TARGET_OTHER
} fbx_target_kind;

/* One property in one layer. */
typedef struct fbx_binding {
    uint32_t stack, layer;
    fbx_target_kind kind;
    uint32_t target;
    fbx_part part;   /* of a node */
    uint32_t number; /* in the order of finding, which is the layers' order */
    fbx_curve_set set;
} fbx_binding;

typedef struct fbx_stacks {
    fbx_stack *stacks;
    fbx_layer *layers;
    fbx_binding *bindings; /* by stack, then by target, then by number */
} fbx_stacks;

/* Fills a zeroed struct. */
mt_status mt_fbx_find_stacks(fbx_reader *reader, fbx_stacks *found);
void mt_fbx_stacks_free(fbx_stacks *found);

#endif
