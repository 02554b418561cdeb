/* Baking every target of every stack on the pool, and gathering the tracks into clips. */
#include "formats/fbx/animation/clips.h"

#include "base/text/text.h"
#include "formats/fbx/animation/bake.h"

typedef struct clip_reader {
    fbx_reader *reader;
    fbx_stacks stacks;
    fbx_bake_job *jobs;
    uint32_t *tasks;   /* the jobs in the order in which their curves were found */
    fbx_baker *bakers; /* per worker */
} clip_reader;

static mt_status bake_task(void *user, size_t task, fbx_worker *worker) {
    clip_reader *c = user;
    return mt_fbx_bake(c->reader, &c->stacks, worker, &c->bakers[worker - c->reader->workers],
                       &c->jobs[c->tasks[task]]);
}

/* Curves are mostly found in the order in which they are stored, so a worker's window seldom has to
 * jump. */
static mt_status order_jobs(clip_reader *c) {
    MT_TRY(mt_resize_zeroed(c->tasks, mt_count(c->stacks.bindings)));
    for (uint32_t job = 0; job < mt_count(c->jobs); job++) {
        c->tasks[c->jobs[job].bindings->number] = job + 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < mt_count(c->tasks); i++) {
        if (c->tasks[i] > 0) {
            c->tasks[count++] = c->tasks[i] - 1;
        }
    }
    mt_truncate(c->tasks, count);
    return MT_OK;
}

static mt_status plan_jobs(clip_reader *c) {
    for (size_t i = 0; i < mt_count(c->stacks.bindings); i++) {
        const fbx_binding *binding = &c->stacks.bindings[i];
        if (i == 0 || binding->stack != binding[-1].stack || binding->kind != binding[-1].kind ||
            binding->target != binding[-1].target) {
            MT_TRY(mt_push(c->jobs, (fbx_bake_job){.bindings = binding}));
        }
        mt_last(c->jobs).binding_count++;
    }
    return MT_OK;
}

static bool has_keys(const fbx_bake_job *job) {
    for (size_t i = 0; job->bindings->kind != FBX_TARGET_OTHER && i < job->binding_count; i++) {
        const fbx_record *const *curves = job->bindings[i].set.curves;
        if (curves[0] || curves[1] || curves[2]) {
            return true;
        }
    }
    return false;
}

/* Takes the tracks of one stack's jobs. */
static mt_status add_clip(clip_reader *c, size_t first_job, size_t end_job) {
    size_t track_count = 0;
    for (size_t i = first_job; i < end_job; i++) {
        track_count += mt_count(c->jobs[i].tracks);
    }
    /* Someone who keyed the rest pose meant it as a clip, and a clip needs a track. */
    for (size_t i = first_job; track_count == 0 && i < end_job; i++) {
        if (has_keys(&c->jobs[i])) {
            c->jobs[i].keeps_still = true;
            MT_TRY(mt_fbx_bake(c->reader, &c->stacks, c->reader->workers, c->bakers, &c->jobs[i]));
            track_count = mt_count(c->jobs[i].tracks);
        }
    }
    if (track_count == 0) {
        return MT_OK;
    }
    const fbx_stack *stack = &c->stacks.stacks[c->jobs[first_job].bindings->stack];
    MT_TRY(mt_push(c->reader->scene->clips, (mt_scene_clip){0}));
    mt_animation *clip = &mt_last(c->reader->scene->clips).animation;
    clip->duration = mt_fbx_stack_duration(c->reader, stack);
    MT_TRY(mt_text_copy(stack->name, &clip->name));
    MT_TRY(mt_reserve(clip->tracks, track_count));
    for (size_t i = first_job; i < end_job; i++) {
        MT_TRY(mt_append_all(clip->tracks, c->jobs[i].tracks));
        mt_release(c->jobs[i].tracks);
    }
    return MT_OK;
}

static mt_status read_clips(clip_reader *c) {
    MT_TRY(mt_fbx_find_stacks(c->reader, &c->stacks));
    MT_TRY(plan_jobs(c));
    MT_TRY(order_jobs(c));
    MT_TRY(mt_resize_zeroed(c->bakers, mt_count(c->reader->workers)));
    const size_t count = mt_count(c->jobs);
    MT_TRY(mt_fbx_run_tasks(c->reader, count, bake_task, c));
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end == count || c->jobs[end].bindings->stack != c->jobs[first].bindings->stack) {
            MT_TRY(add_clip(c, first, end));
            first = end;
        }
    }
    return MT_OK;
}

mt_status mt_fbx_read_clips(fbx_reader *reader) {
    clip_reader c = {.reader = reader};
    const mt_status status = read_clips(&c);
    for (size_t i = 0; i < mt_count(c.jobs); i++) {
        for (size_t track = 0; track < mt_count(c.jobs[i].tracks); track++) {
            mt_track_clear(&c.jobs[i].tracks[track]);
        }
        mt_release(c.jobs[i].tracks);
    }
    for (size_t i = 0; i < mt_count(c.bakers); i++) {
        mt_fbx_baker_free(&c.bakers[i]);
    }
    mt_release(c.jobs);
    mt_release(c.tasks);
    mt_release(c.bakers);
    mt_fbx_stacks_free(&c.stacks);
    return status;
}
