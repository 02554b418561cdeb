/* Laying poses out on a sheet, drawing each, and writing the PNG. */
#include "base/io/sink.h"
#include "base/threads/pipeline.h"
#include "mesh/source_files.h"
#include "render/poser.h"
#include "render/shot.h"

enum { DEFAULT_SIZE = 512, MAX_SHEET_SIDE = 8192, MAX_POSES = 1024, LONGEST_SINGLE_ROW = 4 };

static const mt_view three_quarter_view = {.yaw = 30, .pitch = 15};

typedef struct sheet {
    mt_render_options options; /* with the defaults filled in */
    const char *path;
    const mt_context *context;
    size_t columns;
    mt_image image;
    mt_scene scene;
    mt_poser poser;
    mt_shot shot;
    uint8_t *cell;      /* the top left pixel of the picture being drawn */
    mt_sample *samples; /* one band for each worker */
} sheet;

static mt_status settle_options(mt_render_options *options, const mt_context *context) {
    options->view = options->view ? options->view : &three_quarter_view;
    if ((unsigned)options->mode > MT_RENDER_WEIGHTS) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "there is no such mode of drawing");
    }
    if (!isfinite(options->view->yaw) || !isfinite(options->view->pitch)) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "the view's angles must be finite");
    }
    if (!options->poses) {
        options->first_pose = 0;
        options->pose_count = 1;
        return MT_OK;
    }
    const size_t count = mt_poses_count(options->poses);
    if (options->first_pose >= count || options->pose_count > count - options->first_pose) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the poses to draw are not among the %zu in the list", count);
    }
    options->pose_count = options->pose_count ? options->pose_count : count - options->first_pose;
    return MT_OK;
}

static mt_status lay_out(sheet *page) {
    const size_t count = page->options.pose_count;
    if (count > MAX_POSES) {
        return mt_fail(page->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a contact sheet holds at most %d poses, not %zu; choose fewer with "
                       "--frames or --fps",
                       MAX_POSES, count);
    }
    page->columns = count <= LONGEST_SINGLE_ROW ? count : (size_t)ceil(sqrt((double)count));
    if (page->options.size == 0) {
        page->options.size = (uint32_t)MT_MIN(DEFAULT_SIZE, MAX_SHEET_SIDE / page->columns);
    }
    const size_t size = page->options.size;
    if (page->columns * size > MAX_SHEET_SIDE) {
        return mt_fail(page->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the image would be %zu pixels wide, and the limit is %d; use --size %zu "
                       "or less",
                       page->columns * size, MAX_SHEET_SIDE, MAX_SHEET_SIDE / page->columns);
    }
    const size_t rows = (count + page->columns - 1) / page->columns;
    page->image.width = (uint32_t)(page->columns * size);
    page->image.height = (uint32_t)(rows * size);
    page->image.pixels = malloc(4 * (size_t)page->image.width * page->image.height);
    return mt_allocated(page->image.pixels);
}

/* Lines and points are drawn thinner the more there are, so that they stay apart. */
static float stroke_radius(uint32_t side, size_t count, float share, float least, float most) {
    const float spacing = (float)side / sqrtf((float)count + 1);
    return glm_clamp(spacing * share, least * MT_SAMPLES_ACROSS, most * MT_SAMPLES_ACROSS);
}

static size_t band_samples(const mt_shot *shot) {
    return (size_t)shot->side * MT_BAND_PIXELS * MT_SAMPLES_ACROSS;
}

static mt_status set_up_shot(sheet *page) {
    mt_shot *shot = &page->shot;
    const size_t *counts = page->scene.shape_counts;
    const float growth = glm_max((float)page->options.size / DEFAULT_SIZE, 1);
    shot->scene = &page->scene;
    shot->side = page->options.size * MT_SAMPLES_ACROSS;
    shot->line_radius = stroke_radius(shot->side, counts[MT_LINES], 0.085F, 0.13F, 0.75F * growth);
    shot->point_radius = stroke_radius(shot->side, counts[MT_POINTS], 0.15F, 0.6F, 3 * growth);
    shot->normals = page->poser.values[MT_POSED_NORMALS];
    shot->texcoords = page->poser.values[MT_POSED_TEXCOORDS];
    shot->camera = mt_camera_at(*page->options.view);
    MT_TRY(mt_resize(shot->points, page->scene.mesh->vertex_count));
    MT_TRY(mt_resize(shot->reaches, mt_count(page->scene.shapes)));
    return mt_resize(page->samples, mt_pool_size(mt_pool_of(page->context)) * band_samples(shot));
}

static void draw_band(void *user, size_t begin, size_t end, unsigned worker) {
    const sheet *page = user;
    const size_t stride = 4 * (size_t)page->image.width;
    for (size_t top = begin; top < end; top += MT_BAND_PIXELS) {
        const mt_band band = {(int)top * MT_SAMPLES_ACROSS,
                              (int)MT_MIN(top + MT_BAND_PIXELS, end) * MT_SAMPLES_ACROSS,
                              page->samples + worker * band_samples(&page->shot)};
        mt_shot_rasterize(&page->shot, &band);
        mt_shot_shade(&page->shot, &band, page->cell + top * stride, stride);
    }
}

/* Each pose is skinned twice, to frame it and to draw it, so that only one is ever in memory. */
static mt_status draw_poses(sheet *page) {
    const size_t count = page->options.pose_count, size = page->options.size;
    const size_t vertex_count = page->scene.mesh->vertex_count;
    const float *positions = page->poser.values[MT_POSED_POSITIONS];
    mt_shot *shot = &page->shot;
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_poser_set(&page->poser, page->options.first_pose + i, page->context));
        mt_camera_include(&shot->camera, positions, vertex_count);
    }
    mt_fill_background(&page->image);
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            mt_report_progress(page->context, i, count);
            MT_TRY(mt_poser_set(&page->poser, page->options.first_pose + i, page->context));
        }
        shot->depth =
            mt_camera_project(&shot->camera, shot->side, positions, vertex_count, shot->points);
        mt_shot_find_reaches(shot);
        const size_t row = i / page->columns, column = i % page->columns;
        page->cell = page->image.pixels + 4 * size * (row * page->image.width + column);
        mt_parallel_for(mt_pool_of(page->context), size, MT_BAND_PIXELS, draw_band, page);
    }
    mt_report_progress(page->context, count, count);
    return MT_OK;
}

static mt_status write_png(void *user, mt_transaction *transaction) {
    const sheet *page = user;
    uint8_t *png;
    size_t size;
    MT_TRY(mt_image_encode_png(&page->image, &png, &size));
    const mt_status status =
        mt_transaction_write(transaction, page->path, png, size, page->context);
    free(png);
    return status;
}

static mt_status render_sheet(sheet *page, const mt_model *model) {
    const mt_render_options *options = &page->options;
    MT_TRY(settle_options(&page->options, page->context));
    MT_TRY(mt_spare_source_file(model, page->path, page->context));
    MT_TRY(lay_out(page));
    MT_TRY(mt_scene_build(model, options->mode, options->size, page->context, &page->scene));
    MT_TRY(mt_poser_init(&page->poser, model->rig, page->scene.mesh, options, page->context));
    MT_TRY(set_up_shot(page));
    MT_TRY(draw_poses(page));
    return mt_with_transaction(options->transaction, write_png, page, page->context);
}

mt_status mt_render(const mt_model *model, const char *path, const mt_render_options *options,
                    const mt_context *context) {
    sheet page = {.path = path, .context = context};
    if (options) {
        page.options = *options;
    }
    const mt_status status = render_sheet(&page, model);
    mt_release(page.samples);
    mt_release(page.shot.points);
    mt_release(page.shot.reaches);
    mt_poser_free(&page.poser);
    mt_scene_free(&page.scene);
    mt_image_free(&page.image);
    return status;
}
