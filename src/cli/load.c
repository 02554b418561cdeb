#include "cli/load.h"

#include "cli/save.h"

#include <math.h>
#include <strings.h>
#include <unistd.h>

static ptrdiff_t read_stdin(void *user, void *buffer, size_t capacity) {
    (void)user;
    return read(STDIN_FILENO, buffer, capacity);
}

mt_input input_at(const char *path) {
    return strcmp(path, "-") == 0 ? (mt_input){.path = "<stdin>", .read = read_stdin}
                                  : (mt_input){.path = path};
}

mt_format input_format(const settings *given, const char *path) {
    const mt_format format =
        given->from.given ? format_chosen(given->from) : mt_format_of_path(path);
    return format == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : format;
}

mt_read_options read_options(const settings *given, const char *path) {
    return (mt_read_options){.format = input_format(given, path),
                             .encoding = given->encoding,
                             .search_paths = given->search_paths,
                             .search_path_count = arrlenu(given->search_paths),
                             .confine = given->confine,
                             .keep_lines = given->command->groups & CHECK_OPTIONS,
                             .keep_frames = given->command->groups & DIFF_OPTIONS};
}

mt_status load_model(job *work, const char *path, mt_model **model) {
    const mt_input input = input_at(path);
    const mt_read_options options = read_options(work->given, path);
    TRY(mt_model_read(&input, &options, &work->context, model));
    if (!work->given->rig) {
        return MT_OK;
    }
    const mt_input rig = input_at(work->given->rig);
    return mt_model_read_rig(*model, &rig, &work->context);
}

mt_status with_model(job *work, mt_status (*use)(job *work, mt_model *model)) {
    mt_model *model;
    mt_status status = load_model(work, work->input, &model);
    if (status == MT_OK) {
        status = use(work, model);
    }
    mt_model_free(model);
    return status;
}

static bool moves_anything(const mt_placement *placement) {
    return placement->axes[0] != 0 || placement->scale != 0 || placement->center ||
           placement->translation[0] != 0 || placement->translation[1] != 0 ||
           placement->translation[2] != 0;
}

static mt_status take_bounds(void *bounds, size_t pose, const mt_model *posed,
                             const mt_context *context) {
    (void)pose;
    mt_summary *summary;
    TRY(mt_summarize(posed, context, &summary));
    *(mt_bounds *)bounds = summary->bounds;
    mt_summary_free(summary);
    return MT_OK;
}

/* Placing centres the vertices as they are bound, but a rigged model is seen in its rest pose. */
static mt_status center_rest_pose(mt_model *model, const mt_context *context) {
    mt_poses *rest;
    TRY(mt_poses_create(mt_model_rig(model), NULL, &rest));
    mt_bounds bounds = {0};
    mt_status status = mt_poses_add_rest(rest);
    if (status == MT_OK) {
        status = mt_model_for_each_pose(model, rest, NULL, take_bounds, &bounds, context);
    }
    mt_poses_free(rest);
    TRY(status);
    mt_placement shift = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (bounds.min[axis] + bounds.max[axis]) / 2;
        const bool is_rounding = fabs(middle) <= 1e-6 * (bounds.max[axis] - bounds.min[axis]);
        shift.translation[axis] = is_rounding ? 0 : -middle;
    }
    return mt_model_place(model, &shift, context);
}

static mt_status edit_shape(const settings *given, const mt_context *context, mt_model *model) {
    if (given->selectors) {
        TRY(mt_model_select(model, given->selectors, arrlenu(given->selectors), context));
    }
    if (given->weld.given) {
        TRY(mt_model_weld(model, given->weld.value, context));
    }
    if (given->subdivide.value > 0) {
        TRY(mt_model_subdivide(model, (unsigned)given->subdivide.value, context));
    }
    if (moves_anything(&given->placement)) {
        TRY(mt_model_place(model, &given->placement, context));
    }
    if (given->placement.center && mt_model_rig(model)) {
        TRY(center_rest_pose(model, context));
    }
    if (given->flip_winding) {
        mt_model_flip_winding(model);
    }
    return MT_OK;
}

static mt_status set_primitive(job *work, mt_model *model) {
    const mt_primitive primitive = (mt_primitive)work->given->primitive.value;
    /* Normals come from polygons, which lines and points are about to replace. */
    if (primitive != MT_TRIANGLES && layout_needs_any(work, MT_BIT(MT_NORMAL)) &&
        !(mt_model_attributes(model) & MT_BIT(MT_NORMAL))) {
        TRY(mt_model_set_normals(model, MT_NORMALS_SMOOTH, 180, &work->context));
    }
    return mt_model_set_primitive(model, primitive, &work->context);
}

mt_status edit_model(job *work, mt_model *model) {
    const settings *given = work->given;
    const mt_context *context = &work->context;
    TRY(edit_shape(given, context, model));
    const unsigned normals = given->crease.given ? NORMALS_SMOOTH : given->normals.value;
    if (normals != NORMALS_KEEP) {
        TRY(mt_model_set_normals(model, (mt_normals)(normals - NORMALS_SMOOTH), given->crease.value,
                                 context));
    }
    if (given->triangulate) {
        TRY(mt_model_set_primitive(model, MT_TRIANGLES, context));
    }
    if (given->simplify.given) {
        TRY(mt_model_simplify(model, given->simplify.value, context));
    }
    if (given->optimize) {
        TRY(mt_model_optimize(model, context));
    }
    return given->primitive.given ? set_primitive(work, model) : MT_OK;
}

static mt_status find_animation(job *work, mt_model *model, size_t *animation) {
    const char *name = work->given->animation;
    const char *extension = strrchr(name, '.');
    if (!extension || strcasecmp(extension, ".vmd") != 0) {
        return mt_rig_find_animation(mt_model_rig(model), name, &work->context, animation);
    }
    TRY(mt_model_read_animation(model, &(mt_input){.path = name}, &work->context));
    *animation = mt_rig_animation_count(mt_model_rig(model)) - 1;
    return MT_OK;
}

static mt_status sample_animation(job *work, size_t animation, mt_poses *poses) {
    const settings *given = work->given;
    for (size_t i = 0; i < arrlenu(given->times); i++) {
        TRY(mt_poses_add_time(poses, animation, given->times[i], &work->context));
    }
    const uint64_t last = given->last_frame.given ? given->last_frame.value : MT_LAST_FRAME;
    return given->times ? MT_OK
                        : mt_poses_add_frames(poses, animation, given->fps.value,
                                              given->first_frame.value, last, &work->context);
}

mt_status load_poses(job *work, mt_model *model, mt_poses **poses) {
    const settings *given = work->given;
    *poses = NULL;
    if (asks_for_poses(given) && !mt_model_rig(model)) {
        return job_fail(work, MT_INVALID_INPUT, "no-rig",
                        "the model has no rig to pose; give it one with --rig");
    }
    if (asks_for_poses(given) && !(mt_model_attributes(model) & MT_BIT(MT_WEIGHTS)) &&
        mt_rig_morph_count(mt_model_rig(model)) == 0) {
        return job_fail(work, MT_INVALID_INPUT, "no-rig",
                        "the model has no weights, so no pose would move it");
    }
    size_t animation = 0;
    if (given->animation) {
        TRY(find_animation(work, model, &animation));
    }
    TRY(mt_poses_create(mt_model_rig(model), &(mt_poses_options){.no_ik = given->no_ik}, poses));
    if (given->animation) {
        return sample_animation(work, animation, *poses);
    }
    for (size_t i = 0; i < arrlenu(given->pose_files); i++) {
        const mt_input input = input_at(given->pose_files[i]);
        TRY(mt_poses_read(*poses, &input, &work->context));
    }
    return given->pose_files ? MT_OK : mt_poses_add_rest(*poses);
}
