/* Baking the curves of one node or slider, in one stack, to tracks of linear keys. */
#ifndef MT_FORMATS_FBX_ANIMATION_BAKE_H
#define MT_FORMATS_FBX_ANIMATION_BAKE_H

#include "formats/fbx/animation/keys.h"
#include "formats/fbx/animation/stacks.h"
#include "formats/fbx/animation/timeline.h"

/* One thread's arrays, which are kept from one target to the next. Zeroed is ready. */
typedef struct fbx_baker {
    fbx_key_reader keys;
    fbx_timeline timeline;
    struct fbx_loaded_binding *loaded;
    double *jumps, *weights;
    mt_track samples[3];
} fbx_baker;

typedef struct fbx_bake_job {
    const fbx_binding *bindings; /* all have one stack and one target */
    size_t binding_count;
    mt_track *tracks; /* for what leaves its rest */
    bool keeps_still; /* make one track even if nothing does */
} fbx_bake_job;

/* Seconds, and never negative. */
double mt_fbx_stack_duration(const fbx_reader *reader, const fbx_stack *stack);

mt_status mt_fbx_bake(const fbx_reader *reader, const fbx_stacks *stacks, fbx_worker *worker,
                      fbx_baker *baker, fbx_bake_job *job);
void mt_fbx_baker_free(fbx_baker *baker);

#endif
