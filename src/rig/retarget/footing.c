/* The hips follow the source's, scaled. What a planted foot is then off by is made up by moving the
 * whole figure, which costs the pose nothing. Only where two feet disagree do the legs reach. */
#include "rig/retarget/footing.h"

/* Lengths are in legs, and times in seconds. */
#define ON_GROUND 0.05F
#define OFF_GROUND 0.2F
#define STILL_SPEED 0.4F
#define SPEED_WINDOW 0.03F
#define FADE_TIME 0.15F
#define MAX_SLIDE 0.1F   /* that a foot is held against */
#define MAX_DIP 0.03F    /* below the floor, for a leg to make up by bending */
#define MAX_SHIFT 0.045F /* of the hips from their path */

typedef struct solver {
    mt_footing *frames;
    size_t count;
    float leg;
    float source_floor, target_floor; /* the height of a flat foot's ankle */
} solver;

static float lowest_sole(const mt_stance *stance) {
    return MT_MIN(stance->soles[MT_LEFT], stance->soles[MT_RIGHT]);
}

static vec3s level(vec3s vector) {
    return (vec3s){{vector.x, 0, vector.z}};
}

static vec3s limited(vec3s vector, float length) {
    return glms_vec3_scale(vector, length / MT_MAX(glms_vec3_norm(vector), length));
}

/* The floor is where the feet come down. A rest pose that stands on 0 knows better if it agrees to
 * within noise, or if the clip is all in the air. */
static float find_source_floor(const solver *self, const mt_stance *rest) {
    float lowest = FLT_MAX;
    for (size_t i = 0; i < self->count; i++) {
        lowest = MT_MIN(lowest, lowest_sole(&self->frames[i].source));
    }
    double sum = 0, near = 0;
    for (size_t i = 0; i < self->count; i++) {
        const float sole = lowest_sole(&self->frames[i].source);
        if (sole <= lowest + ON_GROUND * self->leg) {
            sum += sole;
            near++;
        }
    }
    const float floor = (float)(sum / near), at_rest = rest ? lowest_sole(rest) : -self->leg;
    const float above = (floor - at_rest) / self->leg;
    const bool stands_on_zero = at_rest > -0.02F * self->leg && at_rest < 0.45F * self->leg;
    return stands_on_zero && (fabsf(above) < 0.02F || above > 0.25F) ? at_rest : floor;
}

static float source_height(const solver *self, size_t frame, int side) {
    return MT_MAX(self->frames[frame].source.soles[side] - self->source_floor, 0);
}

/* A foot that rolls has either its ankle or its toes still. */
static void find_planted_frames(const solver *self, int side) {
    mt_footing *frames = self->frames;
    size_t before = 0, after = 0;
    for (size_t i = 0; i < self->count; i++) {
        while (before + 1 < i && frames[before + 1].time <= frames[i].time - SPEED_WINDOW) {
            before++;
        }
        while (after + 1 < self->count && frames[after].time < frames[i].time + SPEED_WINDOW) {
            after++;
        }
        const mt_stance *a = &frames[before].source, *b = &frames[after].source;
        const float moved = MT_MIN(glms_vec3_distance(a->ankles[side], b->ankles[side]),
                                   glms_vec3_distance(a->toes[side], b->toes[side]));
        const float allowed = STILL_SPEED * self->leg * (frames[after].time - frames[before].time);
        const bool is_planted =
            moved <= allowed && source_height(self, i, side) < ON_GROUND * self->leg;
        frames[i].planted[side] = is_planted ? 1 : 0;
    }
}

static vec3s offset_from_source(const mt_footing *frame, int side) {
    const vec3s ankle = glms_vec3_add(frame->target.ankles[side], frame->shift);
    return level(glms_vec3_sub(ankle, frame->source.ankles[side]));
}

/* For as long as it is planted, the target's foot keeps one offset from the source's. */
static void hold_foot(const solver *self, int side, size_t first, size_t end) {
    vec3s mean = glms_vec3_zero();
    for (size_t i = first; i < end; i++) {
        mean = glms_vec3_lerp(mean, offset_from_source(&self->frames[i], side),
                              1 / (float)(i - first + 1));
    }
    for (size_t i = first; i < end; i++) {
        const vec3s reach = glms_vec3_sub(mean, offset_from_source(&self->frames[i], side));
        self->frames[i].reaches[side] = limited(reach, MAX_SLIDE * self->leg);
    }
}

/* Between two steps, the hold of the one fades out and that of the next fades in. */
static void release_foot(const solver *self, int side, size_t first, size_t end) {
    const mt_footing *before = first > 0 ? &self->frames[first - 1] : NULL;
    const mt_footing *after = end < self->count ? &self->frames[end] : NULL;
    for (size_t i = first; i < end && (before || after); i++) {
        mt_footing *frame = &self->frames[i];
        const float since = before ? frame->time - before->time : FLT_MAX;
        const float until = after ? after->time - frame->time : FLT_MAX;
        frame->planted[side] = 1 - glm_smoothstep(0, FADE_TIME, MT_MIN(since, until));
        frame->reaches[side] = before && after
                                   ? glms_vec3_lerp(before->reaches[side], after->reaches[side],
                                                    since / MT_MAX(since + until, FLT_MIN))
                                   : (before ? before : after)->reaches[side];
    }
}

static void for_each_run(const solver *self, int side, bool planted,
                         void (*visit)(const solver *, int side, size_t first, size_t end)) {
    for (size_t first = 0, end = 0; first < self->count; first = end + 1) {
        end = first;
        while (end < self->count && (self->frames[end].planted[side] == 1) == planted) {
            end++;
        }
        visit(self, side, first, end);
    }
}

/* Height is held even while a foot slides, as it does in a walk on the spot. The figure moves for
 * the foot that bears its weight, far more than for one that is leaving or landing. */
static void share_out(const solver *self, size_t index) {
    mt_footing *frame = &self->frames[index];
    vec3s holds[MT_SIDES], sum = glms_vec3_zero(), total = glms_vec3_broadcast(FLT_MIN);
    for (int side = 0; side < MT_SIDES; side++) {
        const float height = source_height(self, index, side), planted = frame->planted[side];
        const float grounded = 1 - glm_smoothstep(ON_GROUND, OFF_GROUND, height / self->leg);
        frame->reaches[side].y =
            self->target_floor + height - (frame->target.soles[side] + frame->shift.y);
        holds[side] = (vec3s){{planted, grounded, planted}};
        const vec3s weight = glms_vec3_scale(holds[side], 0.1F + planted * planted);
        sum = glms_vec3_muladd(weight, frame->reaches[side], sum);
        total = glms_vec3_add(total, weight);
    }
    const vec3s hold = glms_vec3_minv(glms_vec3_add(holds[0], holds[1]), glms_vec3_one());
    const vec3s wanted = glms_vec3_mul(glms_vec3_div(sum, total), hold);
    vec3s shift = limited(level(wanted), MAX_SHIFT * self->leg);
    const float sunk = self->target_floor - (lowest_sole(&frame->target) + frame->shift.y);
    shift.y = MT_MAX(wanted.y, sunk - MAX_DIP * self->leg);
    frame->shift = glms_vec3_add(frame->shift, shift);
    for (int side = 0; side < MT_SIDES; side++) {
        frame->reaches[side] =
            glms_vec3_mul(holds[side], glms_vec3_sub(frame->reaches[side], shift));
    }
}

void mt_solve_footing(mt_footing *frames, size_t count, const mt_stance *source_rest,
                      const mt_stance *target_rest, float leg_length) {
    solver self = {frames, count, leg_length, .target_floor = lowest_sole(target_rest)};
    self.source_floor = find_source_floor(&self, source_rest);
    vec3s offset =
        glms_vec3_sub(target_rest->hips, source_rest ? source_rest->hips : glms_vec3_zero());
    offset.y = self.target_floor - self.source_floor;
    for (size_t i = 0; i < count; i++) {
        frames[i].shift =
            glms_vec3_sub(glms_vec3_add(frames[i].source.hips, offset), frames[i].target.hips);
    }
    for (int side = 0; side < MT_SIDES; side++) {
        find_planted_frames(&self, side);
        for_each_run(&self, side, true, hold_foot);
        for_each_run(&self, side, false, release_foot);
    }
    for (size_t i = 0; i < count; i++) {
        share_out(&self, i);
    }
}
