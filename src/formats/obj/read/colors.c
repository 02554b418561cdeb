#include "formats/obj/read/colors.h"

#include "base/threads/pipeline.h"

#include <stdatomic.h>

enum { BLOCK_POSITIONS = 1 << 15, ALPHA = 3 };
enum { HAS_FRACTION = 1, EXCEEDS_ONE = 2 };

typedef struct coloring {
    float *colors;
    const uint32_t *paint;
    atomic_uint rgb_traits, alpha_traits;
} coloring;

static unsigned traits_of(float value) {
    const bool has_fraction = fabsf(value) < 0x1p23F && value != (float)(int32_t)value;
    return (has_fraction ? HAS_FRACTION : 0U) | (value > 1 ? EXCEEDS_ONE : 0U);
}

static void survey(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    coloring *job = user;
    unsigned rgb = 0, alpha = 0;
    for (const float *color = job->colors + 4 * begin; color < job->colors + 4 * end; color += 4) {
        rgb |= traits_of(color[0]) | traits_of(color[1]) | traits_of(color[2]);
        alpha |= traits_of(color[ALPHA]);
    }
    job->rgb_traits |= rgb;
    job->alpha_traits |= alpha;
}

static void settle(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const coloring *job = user;
    const float rgb_scale = job->rgb_traits == EXCEEDS_ONE ? 255 : 1;
    const float alpha_scale = job->alpha_traits == EXCEEDS_ONE ? 255 : 1;
    for (size_t position = begin; position < end; position++) {
        float *color = job->colors + 4 * position;
        const uint32_t word = position < mt_count(job->paint) ? job->paint[position] : UINT32_MAX;
        for (int channel = 0; channel < ALPHA; channel++) {
            color[channel] = isnan(color[channel])
                                 ? (float)(word >> (16 - 8 * channel) & 0xFF) / 255
                                 : color[channel] / rgb_scale;
        }
        color[ALPHA] = isnan(color[ALPHA]) ? 1 : color[ALPHA] / alpha_scale;
    }
}

mt_status mt_obj_settle_colors(mt_model *model, const uint32_t *paint, const mt_context *context) {
    const size_t count = mt_count(model->positions);
    if (!model->streams[MT_STREAM_COLOR].values && mt_count(paint) == 0) {
        return MT_OK;
    }
    if (mt_count(paint) > count) {
        mt_warn(context, MT_W_IGNORED_DATA, mt_in_file(model->path),
                "#MRGB comments give %zu colours for %zu positions; the rest are skipped",
                mt_count(paint), count);
    }
    if (!model->streams[MT_STREAM_COLOR].values) {
        MT_TRY(mt_resize(model->streams[MT_STREAM_COLOR].values, 4 * count));
        memset(model->streams[MT_STREAM_COLOR].values, 0xFF, 4 * count * sizeof(float));
    }
    coloring job = {.colors = model->streams[MT_STREAM_COLOR].values, .paint = paint};
    mt_parallel_for(mt_pool_of(context), count, BLOCK_POSITIONS, survey, &job);
    mt_parallel_for(mt_pool_of(context), count, BLOCK_POSITIONS, settle, &job);
    return MT_OK;
}
