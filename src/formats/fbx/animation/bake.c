/* Curves are sampled at each key, at each frame and beside each step. */
#include "formats/fbx/animation/bake.h"

#include "formats/fbx/animation/tolerance.h"
#include "formats/fbx/geometry/shapes.h"
#include "rig/rotation.h"

enum { PERCENT = 3, CURVES_PER_BINDING };

/* A curve for each axis, and then one for the layer's weight. */
typedef struct fbx_loaded_binding {
    fbx_curve curves[CURVES_PER_BINDING];
    bool moves;
} fbx_loaded_binding;

typedef struct baking {
    const fbx_reader *reader;
    const fbx_stacks *stacks;
    const fbx_stack *stack;
    fbx_worker *worker;
    fbx_baker *baker;
    fbx_bake_job *job;
} baking;

double mt_fbx_stack_duration(const fbx_reader *reader, const fbx_stack *stack) {
    const double seconds = (stack->stop - stack->start) / reader->settings.ticks_per_second;
    return seconds >= FLT_MIN && seconds <= FLT_MAX ? seconds : 0;
}

/* What an axis is that has neither a curve nor a value: as at rest, or adding nothing. */
static double neutral_value(const baking *b, const fbx_binding *binding, size_t axis) {
    const fbx_blending *blending = &b->stacks->layers[binding->layer].blending;
    if (blending->mode == FBX_LAYER_ADDS || binding->kind == FBX_TARGET_OTHER) {
        return binding->part == FBX_SCALING && blending->multiplies_scale;
    }
    return binding->kind == FBX_TARGET_SLIDER
               ? b->reader->sliders[binding->target].percent
               : b->reader->nodes[binding->target].transform.parts[binding->part][axis];
}

static mt_status load(const baking *b, const fbx_binding *binding, fbx_loaded_binding *loaded) {
    const fbx_clock clock = {b->stack->start, b->reader->settings.ticks_per_second};
    const fbx_layer *layer = &b->stacks->layers[binding->layer];
    loaded->moves = false;
    for (size_t i = 0; i < CURVES_PER_BINDING; i++) {
        const fbx_record *record = i == PERCENT ? layer->percent_curve : binding->set.curves[i];
        const double fallback = i == PERCENT ? layer->percent : binding->set.fallbacks[i];
        MT_TRY(mt_fbx_read_curve(&b->baker->keys, b->worker, record, clock,
                                 isnan(fallback) ? neutral_value(b, binding, i) : fallback,
                                 &loaded->curves[i]));
        loaded->moves |= i != PERCENT && mt_count(loaded->curves[i].times) > 0;
    }
    return MT_OK;
}

/* A step becomes a ramp that is too short for any frame to fall on. */
static mt_status add_jumps(fbx_baker *baker, const fbx_curve *curve) {
    mt_truncate(baker->jumps, 0);
    const size_t count = mt_count(curve->times);
    for (size_t key = 0; key + 1 < count; key++) {
        const uint32_t flags = curve->styles[curve->key_styles[key]].flags;
        if ((flags & FBX_KEY_STEP) && curve->values[key] != curve->values[key + 1]) {
            const double from = curve->times[key], to = curve->times[key + 1];
            const double ramp = fmin(5e-4 + 1e-6 * fabs(to), (to - from) / 2);
            MT_TRY(mt_push(baker->jumps, flags & FBX_KEY_STEP_EARLY ? from + ramp : to - ramp));
        }
    }
    return mt_fbx_timeline_add(&baker->timeline, baker->jumps, mt_count(baker->jumps));
}

static mt_status choose_times(const baking *b) {
    fbx_timeline *timeline = &b->baker->timeline;
    const double duration = mt_fbx_stack_duration(b->reader, b->stack);
    const double rate = b->reader->settings.frames_per_second;
    MT_TRY(mt_fbx_timeline_begin(timeline, duration));
    double from = duration, to = 0;
    for (size_t i = 0; i < b->job->binding_count * CURVES_PER_BINDING; i++) {
        const fbx_curve *curve =
            &b->baker->loaded[i / CURVES_PER_BINDING].curves[i % CURVES_PER_BINDING];
        if (mt_count(curve->times) > 0) {
            MT_TRY(mt_fbx_spend(&b->worker->decoder, mt_count(timeline->times)));
            MT_TRY(mt_fbx_timeline_add(timeline, curve->times, mt_count(curve->times)));
            MT_TRY(add_jumps(b->baker, curve));
            from = mt_fbx_extrapolates(curve->before) ? 0 : MT_MIN(from, curve->times[0]);
            to = mt_fbx_extrapolates(curve->after) ? duration : MT_MAX(to, mt_last(curve->times));
        }
    }
    if ((MT_MIN(to, duration) - MT_MAX(from, 0)) * rate > FBX_MAX_FRAMES) {
        mt_fbx_note_flaw(&b->worker->findings, FBX_FLAW_LONG_CLIP, b->stack->record);
    }
    MT_TRY(mt_fbx_timeline_add_frames(timeline, from, to, rate));
    /* A node's three properties in one layer count as one sample. */
    return mt_fbx_spend(&b->worker->decoder, mt_count(timeline->times) * FBX_BYTES_PER_SAMPLE *
                                                 ((b->job->binding_count + 2) / 3));
}

/* Lays each binding over `parts`, which start as they are at rest. */
static void apply_bindings(const baking *b, double time, fbx_order order, double (*parts)[3]) {
    for (size_t i = 0; i < b->job->binding_count; i++) {
        const fbx_binding *binding = &b->job->bindings[i];
        const fbx_blending *blending = &b->stacks->layers[binding->layer].blending;
        fbx_curve *curves = b->baker->loaded[i].curves;
        double blended[3];
        double *value = blending->mode == FBX_LAYER_REPLACES ? parts[binding->part] : blended;
        for (size_t axis = 0; axis < 3; axis++) {
            value[axis] = mt_fbx_curve_sample(&curves[axis], time);
        }
        if (value == blended) {
            mt_fbx_blend_layer(blending, mt_fbx_curve_sample(&curves[PERCENT], time), binding->part,
                               order, blended, parts[binding->part]);
        }
    }
}

/* Reduces the samples, and gives the job a copy unless they stay at rest. */
static mt_status keep_track(const baking *b, mt_track *samples, const float *rest) {
    if (!mt_floats_are_finite(samples->values, mt_count(samples->values))) {
        return mt_fbx_fail_at(b->worker, MT_E_BAD_NUMBER, b->stack->record,
                              "a clip has a value that is not finite, or too large for a float");
    }
    mt_fbx_reduce(samples);
    if (mt_fbx_track_stays_at(samples, rest) && (b->job->tracks || !b->job->keeps_still)) {
        return MT_OK;
    }
    MT_TRY(mt_push(b->job->tracks,
                   (mt_track){samples->channel, samples->target, .interpolation = MT_LINEAR}));
    MT_TRY(mt_append_all(mt_last(b->job->tracks).times, samples->times));
    return mt_append_all(mt_last(b->job->tracks).values, samples->values);
}

/* A track that holds one value needs no reducing, however many samples it has. */
static void shorten_if_constant(mt_track *track) {
    const size_t width = mt_channel_floats(track->channel), count = mt_count(track->times);
    if (count > 2 && memcmp((const char *)track->values, (const char *)(track->values + width),
                            (count - 1) * width * sizeof *track->values) == 0) {
        track->times[1] = track->times[count - 1];
        mt_truncate(track->times, 2);
        mt_truncate(track->values, 2 * width);
    }
}

static mt_status bake_node(const baking *b, uint32_t target) {
    const fbx_node *node = &b->reader->nodes[target];
    const fbx_timeline *timeline = &b->baker->timeline;
    mt_track *samples = b->baker->samples;
    for (mt_channel channel = MT_CHANNEL_TRANSLATION; channel <= MT_CHANNEL_SCALE; channel++) {
        samples[channel].channel = channel;
        samples[channel].target = target;
        MT_TRY(mt_fbx_timeline_start_track(timeline, &samples[channel]));
    }
    bool is_layered = false, moves_frame = false;
    for (size_t i = 0; i < b->job->binding_count; i++) {
        const fbx_binding *binding = &b->job->bindings[i];
        is_layered |= b->stacks->layers[binding->layer].blending.mode != FBX_LAYER_REPLACES;
        moves_frame |= binding->part == FBX_PRE_ROTATION || binding->part == FBX_POST_ROTATION;
    }
    fbx_transform transform = node->transform;
    for (size_t key = 0; key < mt_count(timeline->times); key++) {
        if (is_layered) {
            transform = node->transform;
        }
        apply_bindings(b, timeline->times[key], transform.order, transform.parts);
        if (moves_frame) {
            mt_fbx_transform_prepare(&transform);
        }
        const fbx_pose pose = mt_fbx_pose(&transform, b->reader->settings.metres);
        mt_fbx_store_pose(&pose, samples[MT_CHANNEL_TRANSLATION].values + 3 * key,
                          samples[MT_CHANNEL_ROTATION].values + 4 * key,
                          samples[MT_CHANNEL_SCALE].values + 3 * key);
    }
    mt_align_rotations(samples[MT_CHANNEL_ROTATION].values);
    mt_transform rest;
    mt_fbx_store_pose(&node->rest, rest.translation, rest.rotation, rest.scale);
    for (mt_channel channel = MT_CHANNEL_TRANSLATION; channel <= MT_CHANNEL_SCALE; channel++) {
        shorten_if_constant(&samples[channel]);
        MT_TRY(keep_track(b, &samples[channel], mt_transform_part(&rest, channel)));
    }
    return MT_OK;
}

static mt_status bake_slider(const baking *b, const fbx_slider *slider) {
    fbx_baker *baker = b->baker;
    const size_t count = mt_count(baker->timeline.times), shapes = mt_count(slider->stops);
    MT_TRY(mt_fbx_spend(&b->worker->decoder, count * shapes * sizeof(double)));
    MT_TRY(mt_resize(baker->weights, count));
    for (size_t key = 0; key < count; key++) {
        double parts[1][3] = {{slider->percent}};
        apply_bindings(b, baker->timeline.times[key], FBX_XYZ, parts);
        baker->weights[key] = parts[0][0];
    }
    mt_track *samples = baker->samples;
    for (uint32_t shape = 0; shape < shapes; shape++) {
        samples->channel = MT_CHANNEL_MORPH;
        samples->target = slider->first_morph + shape;
        MT_TRY(mt_fbx_timeline_start_track(&baker->timeline, samples));
        for (size_t key = 0; key < count; key++) {
            samples->values[key] = mt_fbx_shape_weight(slider->stops, shape, baker->weights[key]);
        }
        MT_TRY(keep_track(b, samples, &b->reader->scene->morph_weights[samples->target]));
    }
    return MT_OK;
}

mt_status mt_fbx_bake(const fbx_reader *reader, const fbx_stacks *stacks, fbx_worker *worker,
                      fbx_baker *baker, fbx_bake_job *job) {
    const fbx_binding *first = job->bindings;
    const baking b = {reader, stacks, &stacks->stacks[first->stack], worker, baker, job};
    MT_TRY(mt_resize_zeroed(baker->loaded, MT_MAX(mt_count(baker->loaded), job->binding_count)));
    if (first->kind == FBX_TARGET_OTHER) {
        /* Exporters key much that never changes, and that is not worth a warning. */
        for (size_t i = 0; i < job->binding_count; i++) {
            MT_TRY(load(&b, &job->bindings[i], baker->loaded));
            worker->findings.skips[FBX_SKIPS_ANIMATION] |= baker->loaded->moves;
        }
        return MT_OK;
    }
    for (size_t i = 0; i < job->binding_count; i++) {
        MT_TRY(load(&b, &job->bindings[i], &baker->loaded[i]));
    }
    MT_TRY(choose_times(&b));
    return first->kind == FBX_TARGET_NODE ? bake_node(&b, first->target)
                                          : bake_slider(&b, &reader->sliders[first->target]);
}

void mt_fbx_baker_free(fbx_baker *baker) {
    for (size_t i = 0; i < mt_count(baker->loaded); i++) {
        for (size_t curve = 0; curve < CURVES_PER_BINDING; curve++) {
            mt_fbx_curve_free(&baker->loaded[i].curves[curve]);
        }
    }
    for (size_t i = 0; i < MT_LENGTH(baker->samples); i++) {
        mt_track_clear(&baker->samples[i]);
    }
    mt_release(baker->loaded);
    mt_release(baker->jumps);
    mt_release(baker->weights);
    mt_fbx_timeline_free(&baker->timeline);
    mt_fbx_key_reader_free(&baker->keys);
}
