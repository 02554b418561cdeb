/* Laying poses out on a contact sheet, drawing each, and writing the PNG. */
#include "base/io/sink.h"
#include "base/threads/pipeline.h"
#include "mesh/source_files.h"
#include "render/occlusion.h"
#include "render/poser.h"

enum { DEFAULT_SIZE = 512, MAX_POSES = 1024, LONGEST_SINGLE_ROW = 4 };

static const mt_view three_quarter_view = {.yaw = 30, .pitch = 15};

typedef struct contact_sheet {
    mt_render_options options; /* with the defaults filled in */
    const char *path;
    const mt_context *context;
    size_t columns;
    mt_image image;
    mt_draw_list list;
    mt_poser poser;
    mt_render_pass pass;
    uint8_t *cell;      /* the top left pixel of the picture being drawn */
    mt_sample *samples; /* one band for each worker */
} contact_sheet;

static mt_status resolve_options(mt_render_options *options, const mt_context *context) {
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

static mt_status lay_out(contact_sheet *sheet) {
    const size_t count = sheet->options.pose_count;
    if (count > MAX_POSES) {
        return mt_fail(sheet->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a contact sheet holds at most %d poses, not %zu", MAX_POSES, count);
    }
    sheet->columns = count <= LONGEST_SINGLE_ROW ? count : (size_t)ceil(sqrt((double)count));
    if (sheet->options.size == 0) {
        sheet->options.size = (uint32_t)MT_MIN(DEFAULT_SIZE, MT_MAX_SIDE / sheet->columns);
    }
    const size_t size = sheet->options.size;
    if (sheet->columns * size > MT_MAX_SIDE) {
        return mt_fail(sheet->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "the image would be %zu pixels wide, and the limit is %d; use a size of %zu "
                       "or less",
                       sheet->columns * size, MT_MAX_SIDE, MT_MAX_SIDE / sheet->columns);
    }
    const size_t rows = (count + sheet->columns - 1) / sheet->columns;
    sheet->image.width = (uint32_t)(sheet->columns * size);
    sheet->image.height = (uint32_t)(rows * size);
    sheet->image.pixels = malloc(4 * (size_t)sheet->image.width * sheet->image.height);
    return mt_allocated(sheet->image.pixels);
}

/* Lines and points are drawn thinner the more there are, so that they stay apart. */
static float stroke_radius(uint32_t side, size_t count, float share, float least, float most) {
    const float spacing = (float)side / sqrtf((float)count + 1);
    return glm_clamp(spacing * share, least * MT_SAMPLES_ACROSS, most * MT_SAMPLES_ACROSS);
}

static size_t band_samples(const mt_render_pass *pass) {
    return (size_t)pass->side * MT_BAND_PIXELS * MT_SAMPLES_ACROSS;
}

static mt_status set_up_pass(contact_sheet *sheet) {
    mt_render_pass *pass = &sheet->pass;
    const size_t *counts = sheet->list.shape_counts;
    const float growth = glm_max((float)sheet->options.size / DEFAULT_SIZE, 1);
    pass->list = &sheet->list;
    pass->side = sheet->options.size * MT_SAMPLES_ACROSS;
    pass->line_radius = stroke_radius(pass->side, counts[MT_LINES], 0.085F, 0.13F, 0.75F * growth);
    pass->point_radius = stroke_radius(pass->side, counts[MT_POINTS], 0.15F, 0.6F, 3 * growth);
    pass->normals = sheet->poser.values[MT_POSED_NORMALS];
    pass->texcoords = sheet->poser.values[MT_POSED_TEXCOORDS];
    pass->camera = mt_camera_at(*sheet->options.view);
    MT_TRY(mt_resize(pass->points, sheet->list.mesh->vertex_count));
    MT_TRY(mt_resize(pass->bins, mt_count(sheet->list.shapes)));
    return mt_resize(sheet->samples, mt_pool_size(mt_pool_of(sheet->context)) * band_samples(pass));
}

static void draw_band(void *user, size_t begin, size_t end, unsigned worker) {
    const contact_sheet *sheet = user;
    const size_t stride = 4 * (size_t)sheet->image.width;
    for (size_t top = begin; top < end; top += MT_BAND_PIXELS) {
        const mt_band band = {(int)top * MT_SAMPLES_ACROSS,
                              (int)MT_MIN(top + MT_BAND_PIXELS, end) * MT_SAMPLES_ACROSS,
                              sheet->samples + worker * band_samples(&sheet->pass)};
        mt_pass_rasterize(&sheet->pass, &band);
        mt_pass_shade(&sheet->pass, &band, sheet->cell + top * stride, stride);
    }
}

/* Each pose is skinned twice, to frame it and to draw it, so that only one is ever in memory. */
static mt_status draw_poses(contact_sheet *sheet) {
    const size_t count = sheet->options.pose_count, size = sheet->options.size;
    const size_t vertex_count = sheet->list.mesh->vertex_count;
    const float *positions = sheet->poser.values[MT_POSED_POSITIONS];
    mt_render_pass *pass = &sheet->pass;
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_poser_set(&sheet->poser, sheet->options.first_pose + i, sheet->context));
        mt_camera_include(&pass->camera, positions, vertex_count);
    }
    mt_fill_background(&sheet->image);
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            mt_report_progress(sheet->context, i, count);
            MT_TRY(mt_poser_set(&sheet->poser, sheet->options.first_pose + i, sheet->context));
        }
        pass->depth =
            mt_camera_project(&pass->camera, pass->side, positions, vertex_count, pass->points);
        mt_pass_bin_shapes(pass);
        MT_TRY(mt_pass_order_shapes(pass));
        const size_t row = i / sheet->columns, column = i % sheet->columns;
        sheet->cell = sheet->image.pixels + 4 * size * (row * sheet->image.width + column);
        mt_parallel_for(mt_pool_of(sheet->context), size, MT_BAND_PIXELS, draw_band, sheet);
    }
    mt_report_progress(sheet->context, count, count);
    return MT_OK;
}

static mt_status write_png(void *user, mt_transaction *transaction) {
    const contact_sheet *sheet = user;
    uint8_t *png;
    size_t size;
    MT_TRY(mt_image_encode_png(&sheet->image, &png, &size));
    const mt_status status =
        mt_transaction_write(transaction, sheet->path, png, size, sheet->context);
    free(png);
    return status;
}

static mt_status render_sheet(contact_sheet *sheet, const mt_model *model) {
    const mt_render_options *options = &sheet->options;
    MT_TRY(resolve_options(&sheet->options, sheet->context));
    MT_TRY(mt_spare_source_file(model, sheet->path, sheet->context));
    MT_TRY(lay_out(sheet));
    MT_TRY(mt_draw_list_build(model, options->mode, options->size, sheet->context, &sheet->list));
    MT_TRY(mt_poser_init(&sheet->poser, model->rig, sheet->list.mesh, options, sheet->context));
    MT_TRY(set_up_pass(sheet));
    MT_TRY(draw_poses(sheet));
    return mt_with_transaction(options->transaction, write_png, sheet, sheet->context);
}

mt_status mt_render(const mt_model *model, const char *path, const mt_render_options *options,
                    const mt_context *context) {
    contact_sheet sheet = {.path = path, .context = context};
    if (options) {
        sheet.options = *options;
    }
    const mt_status status = render_sheet(&sheet, model);
    mt_release(sheet.samples);
    mt_release(sheet.pass.points);
    mt_release(sheet.pass.bins);
    mt_release(sheet.pass.order);
    mt_poser_free(&sheet.poser);
    mt_draw_list_free(&sheet.list);
    mt_image_free(&sheet.image);
    return status;
}
