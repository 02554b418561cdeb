#include "formats/usd/write/timeline.h"

#include "base/sort.h"
#include "rig/rotation.h"
#include "rig/track.h"

/* USD blends in straight lines. A curve gets this many samples in a second, up to a limit, and a
 * step gets one more this long before it. */
enum { CURVE_RATE = 120, MOST_CURVE_SAMPLES = 100000 };
#define STEP_SECONDS 1e-4F

static size_t slot_of(const usd_writer *writer, mt_channel channel, uint32_t target) {
    return channel == MT_CHANNEL_MORPH ? 3 * mt_count(writer->scene->nodes) + target
                                       : 3 * (size_t)target + channel;
}

static double time_code(const usd_writer *writer, size_t clip, double seconds) {
    const double code = seconds * writer->rate;
    return writer->clip_starts[clip] +
           (fabs(code - round(code)) < 2e-4 ? round(code) : round(code * 1e5) / 1e5);
}

double mt_usd_clip_end(const usd_writer *writer, size_t clip) {
    return time_code(writer, clip, writer->scene->clips[clip].animation.duration);
}

/* The first usual rate at which the first clip's keys fall on frames. */
static double choose_rate(const mt_scene *scene) {
    static const double rates[] = {30, 24, 25, 60};
    const float *times = scene->clips ? mt_longest_times(&scene->clips->animation) : NULL;
    for (size_t i = 0; i < MT_LENGTH(rates); i++) {
        size_t key = 0;
        while (key < mt_count(times) && fabs(remainder(times[key] * rates[i], 1)) < 0.01) {
            key++;
        }
        if (key == mt_count(times)) {
            return rates[i];
        }
    }
    return rates[0];
}

mt_status mt_usd_plan_timeline(usd_writer *writer) {
    const mt_scene *scene = writer->scene;
    const size_t clip_count = mt_count(scene->clips);
    writer->rate = clip_count > 0 ? choose_rate(scene) : 0;
    MT_TRY(mt_resize_zeroed(writer->tracks,
                            3 * mt_count(scene->nodes) + mt_count(scene->morph_weights)));
    for (size_t clip = 0; clip < clip_count; clip++) {
        const double start = clip == 0 ? 0 : ceil(mt_usd_clip_end(writer, clip - 1)) + 1;
        MT_TRY(mt_push(writer->clip_starts, start));
        const mt_track *tracks = scene->clips[clip].animation.tracks;
        for (size_t i = 0; i < mt_count(tracks); i++) {
            const size_t slot = slot_of(writer, tracks[i].channel, tracks[i].target);
            /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
            MT_TRY(mt_resize_zeroed(writer->tracks[slot], clip_count));
            writer->tracks[slot][clip] = &tracks[i];
        }
    }
    return MT_OK;
}

void mt_usd_timeline_free(usd_writer *writer) {
    for (size_t i = 0; i < mt_count(writer->tracks); i++) {
        mt_release(writer->tracks[i]);
    }
    mt_release(writer->tracks);
    mt_release(writer->clip_starts);
}

bool mt_usd_is_animated(const usd_writer *writer, mt_channel channel, uint32_t target) {
    return writer->tracks[slot_of(writer, channel, target)] != NULL;
}

bool mt_usd_node_moves(const usd_writer *writer, uint32_t node) {
    return mt_usd_is_animated(writer, MT_CHANNEL_TRANSLATION, node) ||
           mt_usd_is_animated(writer, MT_CHANNEL_ROTATION, node) ||
           mt_usd_is_animated(writer, MT_CHANNEL_SCALE, node);
}

typedef struct channel_job {
    usd_writer *writer;
    mt_channel channel;
    const uint32_t *targets;
    size_t count;
    bool is_array;
    float *times;
} channel_job;

/* NULL if there is none, as in the clip MT_NONE. */
static const mt_track *track_of(const channel_job *job, size_t item, size_t clip) {
    const mt_track **tracks =
        job->writer->tracks[slot_of(job->writer, job->channel, job->targets[item])];
    return tracks && clip != MT_NONE ? tracks[clip] : NULL;
}

/* The real part is first. It alone gives a prim its angle, which a float would make coarse. */
static void put_rotation(const channel_job *job, float xyzw[4]) {
    const float real = mt_quat_make_unit(xyzw) ? xyzw[3] : 1;
    if (job->is_array) {
        mt_usd_put_floats(&job->writer->text, (float[]){real, xyzw[0], xyzw[1], xyzw[2]}, 4);
        return;
    }
    const mt_dvec3 axis = mt_dvec3_of_floats(xyzw);
    const double length = sqrt(mt_dvec3_dot(axis, axis) + (double)real * real);
    mt_usd_put_doubles(&job->writer->text,
                       (double[]){real / length, axis.x / length, axis.y / length, axis.z / length},
                       4);
}

static void put_value(const channel_job *job, size_t clip, float time) {
    const mt_scene *scene = job->writer->scene;
    usd_text *text = &job->writer->text;
    const size_t width = mt_channel_floats(job->channel);
    mt_usd_put(text, "%s", job->is_array ? "[" : "");
    for (size_t i = 0; i < job->count; i++) {
        const mt_track *track = track_of(job, i, clip);
        float value[4] = {0};
        if (track) {
            mt_track_sample(track, time, value);
        } else if (job->channel == MT_CHANNEL_MORPH) {
            value[0] = scene->morph_weights[job->targets[i]];
        } else {
            mt_transform rest = scene->nodes[job->targets[i]].rest;
            memcpy(value, mt_transform_part(&rest, job->channel), width * sizeof *value);
        }
        if (job->channel == MT_CHANNEL_ROTATION) {
            put_rotation(job, value);
        } else {
            mt_usd_put_floats(text, value, width);
        }
    }
    mt_usd_put(text, "%s", job->is_array ? "]" : "");
}

static mt_status gather_times(channel_job *job, size_t clip, float duration) {
    bool curves = false;
    mt_truncate(job->times, 0);
    MT_TRY(mt_append(job->times, ((float[]){0, duration}), 2));
    for (size_t i = 0; i < job->count; i++) {
        const mt_track *track = track_of(job, i, clip);
        for (size_t key = 0; track && key < mt_count(track->times); key++) {
            const float time = track->times[key];
            MT_TRY(mt_push(job->times, time));
            if (key > 0 && (track->interpolation == MT_STEP || time == track->times[key - 1])) {
                MT_TRY(mt_push(job->times, fminf(time - STEP_SECONDS, nextafterf(time, 0))));
            }
        }
        curves |= track && (track->interpolation == MT_CUBIC_SPLINE || track->easings);
    }
    const double rate = fmin(CURVE_RATE, MOST_CURVE_SAMPLES / (double)duration);
    for (size_t i = 1; curves && (double)i < duration * rate; i++) {
        MT_TRY(mt_push(job->times, (float)((double)i / rate)));
    }
    mt_sort(job->times, mt_compare_floats);
    return MT_OK;
}

static mt_status put_samples(channel_job *job) {
    usd_writer *writer = job->writer;
    double previous = -1;
    for (size_t clip = 0; clip < mt_count(writer->scene->clips); clip++) {
        const float duration = (float)writer->scene->clips[clip].animation.duration;
        MT_TRY(gather_times(job, clip, duration));
        for (size_t i = 0; i < mt_count(job->times); i++) {
            const float time = fminf(fmaxf(job->times[i], 0), duration);
            const double code = time_code(writer, clip, time);
            if (code > previous) {
                mt_usd_line(&writer->text, "    ");
                mt_usd_put_doubles(&writer->text, &code, 1);
                mt_usd_put(&writer->text, ": ");
                put_value(job, clip, time);
                mt_usd_put(&writer->text, ",");
                previous = code;
            }
        }
    }
    return MT_OK;
}

mt_status mt_usd_write_channel(usd_writer *writer, const char *declaration, mt_channel channel,
                               const uint32_t *targets, size_t count) {
    channel_job job = {writer, channel, targets, count, strchr(declaration, '[') != NULL, NULL};
    bool is_animated = false;
    for (size_t i = 0; i < count; i++) {
        is_animated |= mt_usd_is_animated(writer, channel, targets[i]);
    }
    mt_usd_line(&writer->text, "%s = ", declaration);
    put_value(&job, MT_NONE, 0);
    if (!is_animated) {
        return MT_OK;
    }
    mt_usd_line(&writer->text, "%s.timeSamples = {", declaration);
    const mt_status status = put_samples(&job);
    mt_usd_line(&writer->text, "}");
    mt_release(job.times);
    return status;
}
