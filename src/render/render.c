/* Drawing poses side by side on a contact sheet, or one after another in an animation. */
#include "base/image/movie.h"
#include "mesh/source_files.h"
#include "render/heat_subject.h"
#include "render/stage.h"
#include "rig/rig.h"

enum { MAX_POSES = 1024, MAX_FRAMES = 100000, LONGEST_SINGLE_ROW = 4, USUAL_FPS = 30 };

static const mt_view three_quarter_view = {.yaw = 30, .pitch = 15};

typedef struct rendering {
    const mt_model *model;
    const char *path;
    mt_render_options options; /* with the defaults filled in */
    const mt_context *context;
    mt_stage stage;
    mt_poses *own_poses;
    mt_movie_writer *write_movie; /* NULL for a contact sheet */
    size_t columns;
    mt_image image; /* of the sheet */
} rendering;

static mt_status resolve_options(mt_render_options *options, const mt_context *context) {
    options->view = options->view ? options->view : &three_quarter_view;
    if ((unsigned)options->mode > MT_RENDER_STRETCH) {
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

static mt_status lay_out(rendering *sheet) {
    const size_t count = sheet->options.pose_count;
    if (count > MAX_POSES) {
        return mt_fail(sheet->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a contact sheet holds at most %d poses, not %zu", MAX_POSES, count);
    }
    sheet->columns = count <= LONGEST_SINGLE_ROW ? count : (size_t)ceil(sqrt((double)count));
    if (sheet->options.size == 0) {
        sheet->options.size = (uint32_t)MT_MIN(MT_USUAL_PICTURE_SIZE, MT_MAX_SIDE / sheet->columns);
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

static mt_status write_png(void *user, mt_transaction *transaction) {
    const rendering *sheet = user;
    uint8_t *png = NULL;
    MT_TRY(mt_image_encode_png(&sheet->image, &png));
    const mt_status status =
        mt_transaction_write(transaction, sheet->path, png, mt_count(png), sheet->context);
    mt_release(png);
    return status;
}

static mt_status render_sheet(rendering *sheet) {
    MT_TRY(resolve_options(&sheet->options, sheet->context));
    MT_TRY(lay_out(sheet));
    MT_TRY(mt_stage_set(&sheet->stage, sheet->model, &sheet->options, false, sheet->context));
    mt_fill_background(&sheet->image);
    const size_t count = sheet->options.pose_count, stride = 4 * (size_t)sheet->image.width;
    const uint32_t size = sheet->options.size;
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            mt_report_progress(sheet->context, i, count);
        }
        const size_t row = i / sheet->columns, column = i % sheet->columns;
        uint8_t *corner = sheet->image.pixels + size * (row * stride + 4 * column);
        MT_TRY(mt_stage_draw(&sheet->stage, i, &(mt_canvas){corner, stride, size}));
    }
    mt_report_progress(sheet->context, count, count);
    return mt_with_transaction(sheet->options.transaction, write_png, sheet, sheet->context);
}

static mt_status draw_frame(void *user, size_t frame, const mt_image *picture) {
    mt_fill_background(picture);
    return mt_stage_draw(user, frame,
                         &(mt_canvas){picture->pixels, 4 * (size_t)picture->width, picture->width});
}

static mt_status write_movie(void *user, mt_transaction *transaction) {
    rendering *job = user;
    const mt_render_options *options = &job->options;
    const mt_movie movie = {options->size, options->size, (uint32_t)options->pose_count,
                            options->fps,  draw_frame,    &job->stage};
    mt_sink *sink;
    MT_TRY(mt_sink_open(transaction, job->path, job->context, &sink));
    MT_TRY(mt_sink_close(sink, job->write_movie(&movie, sink, job->context), job->context));
    mt_report_progress(job->context, options->pose_count, options->pose_count);
    return MT_OK;
}

static mt_status sample_first_clip(rendering *job) {
    const mt_rig *rig = job->model->rig;
    for (size_t i = 0; rig && i < mt_count(rig->animations); i++) {
        if (mt_count(rig->animations[i].tracks) > 0) {
            MT_TRY(mt_poses_create(rig, NULL, &job->own_poses));
            job->options.poses = job->own_poses;
            job->options.first_pose = job->options.pose_count = 0;
            return mt_poses_add_frames(job->own_poses, i, job->options.fps, 0, MT_LAST_FRAME,
                                       job->context);
        }
    }
    return MT_OK;
}

static mt_status render_movie(rendering *job) {
    mt_render_options *options = &job->options;
    options->size = options->size ? options->size : MT_USUAL_PICTURE_SIZE;
    options->fps = options->fps != 0 ? options->fps : USUAL_FPS;
    if (options->size > MT_MAX_SIDE || !(options->fps >= 0.01 && options->fps <= 1000)) {
        return mt_fail(
            job->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
            "an animation has at most %d pixels a side, and 0.01 to 1000 frames a second",
            MT_MAX_SIDE);
    }
    MT_TRY(options->poses ? MT_OK : sample_first_clip(job));
    MT_TRY(resolve_options(options, job->context));
    if (options->pose_count > MAX_FRAMES) {
        return mt_fail(job->context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "an animation holds at most %d frames, not %zu", MAX_FRAMES,
                       options->pose_count);
    }
    MT_TRY(mt_stage_set(&job->stage, job->model, options, true, job->context));
    return mt_with_transaction(options->transaction, write_movie, job, job->context);
}

/* The extension must come last, because nothing here is gzipped. */
static mt_movie_writer *movie_writer_for(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return !dot                            ? NULL
           : strcasecmp(dot, ".gif") == 0  ? mt_gif_write
           : strcasecmp(dot, ".apng") == 0 ? mt_apng_write
                                           : NULL;
}

bool mt_render_animates(const char *path) {
    return movie_writer_for(path) != NULL;
}

mt_status mt_render(const mt_model *model, const char *path, const mt_render_options *options,
                    const mt_context *context) {
    MT_TRY(mt_spare_source_file(model, path, context));
    mt_heat_subject subject = {0};
    if (options && options->heat) {
        MT_TRY(mt_heat_subject_init(&subject, model, options));
        model = &subject.model;
        options = &subject.options;
    }
    rendering job = {model, path, options ? *options : (mt_render_options){0}, context,
                     .write_movie = movie_writer_for(path)};
    const mt_status status = job.write_movie ? render_movie(&job) : render_sheet(&job);
    mt_stage_free(&job.stage);
    mt_poses_free(job.own_poses);
    mt_image_free(&job.image);
    mt_heat_subject_free(&subject);
    return status;
}
