#include "cli/export.h"

#include "cli/load.h"
#include "cli/options/values.h"
#include "cli/print/terminal.h"
#include "cli/run/output_paths.h"

static mt_format output_format(const settings *given) {
    const char *name = given->command->name;
    const char *path = given->output;
    const char *extension = strrchr(path, '.');
    const mt_format format = given->to ? given->to : mt_format_of_path(path);
    if (extension && strcasecmp(extension, ".gz") == 0) {
        usage_error(name, "meshtool does not write gzip; use -o - and pipe it through gzip");
    }
    if (format == MT_FORMAT_AUTO && !mt_is_direct_output(path)) {
        usage_error(name, "the name '%s' gives no format: end it in one of .%s, or use --to", path,
                    joined_words(written_formats, ", ."));
    }
    if (format != MT_FORMAT_AUTO && !mt_format_has(format, MT_TRAIT_WRITE)) {
        usage_error(name, "meshtool reads %s but does not write it", mt_format_name(format));
    }
    return format == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : format;
}

void settle_model_output(settings *given) {
    check_output_paths(given);
    given->output_format = output_format(given);
    if (given->write_rig && mt_format_has(given->output_format, MT_TRAIT_RENUMBERS)) {
        usage_error(given->command->name,
                    "PLY and STL number vertices anew, so --write-rig's weights would not fit; "
                    "write OBJ or glTF");
    }
}

static bool is_planar(const settings *given) {
    return given->layout && strcmp(given->layout, "planar") == 0;
}

static bool has_layout_file(const settings *given) {
    return given->layout && strcmp(given->layout, "interleaved") != 0 && !is_planar(given);
}

static bool has_own_layout(const settings *given) {
    return has_layout_file(given) || given->buffers;
}

static mt_status read_layout(job *work) {
    const settings *given = work->given;
    mt_vertex_descriptor *layout = work->shared;
    if (has_layout_file(given)) {
        if (!strpbrk(given->layout, "./") && strcmp(given->layout, "-") != 0) {
            return job_fail(work, MT_BAD_REQUEST, "usage",
                            "--layout takes interleaved, planar or a JSON file, not '%s'",
                            given->layout);
        }
        const mt_input input = input_at(given->layout);
        MT_TRY(mt_layout_read(&input, &work->context, layout));
    }
    for (size_t i = 0; i < arrlenu(given->buffers); i++) {
        MT_TRY(mt_layout_add_buffer(layout, given->buffers[i], &work->context));
    }
    return has_own_layout(given) ? mt_layout_validate(layout, target_chosen(given), &work->context)
                                 : MT_OK;
}

exit_code run_export_batch(const settings *given, job_function *run) {
    mt_vertex_descriptor layout = {0};
    batch jobs = batch_of_operands(given, run);
    jobs.shared = &layout;
    jobs.set_up = read_layout;
    return run_batch(given, &jobs);
}

static bool skins(const settings *given) {
    return given->command->groups & SKINNING_OPTIONS;
}

mt_status read_for_export(job *work, mt_scene **scene) {
    const settings *given = work->given;
    const mt_input input = input_at(work->input);
    mt_read_options options = read_options(given, work->input);
    if (!given->weights.given && !given->rig && !skins(given)) {
        options.max_weights = mt_default_weights(options.format, given->output_format);
    }
    return mt_scene_read(&input, &options, &work->context, scene);
}

static mt_edits edits_of(const settings *given) {
    const unsigned normals = given->crease.given ? NORMALS_SMOOTH : given->normals.value;
    const bool only_levels = given->lod_ratios && !given->simplify.given;
    return (mt_edits){.selectors = given->selectors,
                      .selector_count = arrlenu(given->selectors),
                      .weld = given->weld.given,
                      .weld_distance = given->weld.value,
                      .subdivide = (unsigned)given->subdivide.value,
                      .placement = given->placement,
                      .flip_winding = given->flip_winding,
                      .set_normals = normals != NORMALS_KEEP,
                      .normals = (mt_normals)(normals - NORMALS_SMOOTH),
                      .crease = given->crease.value,
                      .triangulate = given->triangulate,
                      .simplify = given->simplify.value,
                      .optimize = given->optimize,
                      .set_primitive = given->primitive.given,
                      .primitive = (mt_primitive)given->primitive.value,
                      .simplify_error = only_levels ? 0 : given->simplify_error.value,
                      .simplify_hard = given->simplify_hard};
}

static mt_blob_extras extras_of(const settings *given) {
    return (mt_blob_extras){.keep = given->keep,
                            .lod_ratios = given->lod_ratios,
                            .lod_count = arrlenu(given->lod_ratios),
                            .lod_max_error = given->simplify_error.value,
                            .lod_hard = given->simplify_hard,
                            .meshlet_vertices = given->meshlet_limits[0],
                            .meshlet_triangles = given->meshlet_limits[1]};
}

static mt_buffer_options buffer_options_of(const job *work) {
    const settings *given = work->given;
    return (mt_buffer_options){.layout = has_own_layout(given) ? work->shared : NULL,
                               .planar = is_planar(given),
                               .target = target_chosen(given),
                               .index_format = (mt_index_format)given->index.value,
                               .split = given->split,
                               .uv_origin = given->uv_origin.given
                                                ? MT_UV_BOTTOM_LEFT + given->uv_origin.value
                                                : MT_UV_AS_SOURCE,
                               .limits = given->error_limits,
                               .limit_count = arrlenu(given->error_limits),
                               .manifest_path = given->manifest,
                               .header_path = given->header,
                               .extras = extras_of(given)};
}

/* What an mt_motion points to. Free `pose_files`, which is an array. */
typedef struct motion_inputs {
    mt_input *pose_files;
    mt_input joint_map;
    mt_read_options reading;
} motion_inputs;

static mt_motion motion_of(const job *work, motion_inputs *inputs) {
    const settings *given = work->given;
    *inputs = (motion_inputs){.joint_map = input_at(given->joint_map ? given->joint_map : ""),
                              .reading = read_options(given, work->input)};
    for (size_t i = 0; i < arrlenu(given->pose_files); i++) {
        arrput(inputs->pose_files, input_at(given->pose_files[i]));
    }
    const uint64_t first = given->first_frame.value;
    return (mt_motion){.pose_files = inputs->pose_files,
                       .pose_file_count = arrlenu(inputs->pose_files),
                       .reading = &inputs->reading,
                       .joint_map = given->joint_map ? &inputs->joint_map : NULL,
                       .animations = given->animations,
                       .animation_count = arrlenu(given->animations),
                       .name = given->animation_name,
                       .fps = given->fps.value,
                       .first_frame = first,
                       .frame_count =
                           given->last_frame.given ? given->last_frame.value - first + 1 : 0,
                       .times = given->times,
                       .time_count = arrlenu(given->times),
                       .no_ik = given->no_ik,
                       .retarget = given->retarget,
                       .joint_map_path = given->write_joint_map,
                       .in_place = given->in_place};
}

static mt_write_options write_options_of(const job *work) {
    const settings *given = work->given;
    return (mt_write_options){.format = given->output_format,
                              .transaction = work->transaction,
                              .textures = given->textures.value == TEXTURES_BC
                                              ? MT_TEXTURES_REBASE
                                              : (mt_texture_mode)given->textures.value,
                              .ascii = given->ascii,
                              .fixed_decimals = given->precision.given,
                              .decimals = (unsigned)given->precision.value,
                              .quantize = given->quantize,
                              .compression = (mt_compression)given->compress.value,
                              .limits = given->error_limits,
                              .limit_count = arrlenu(given->error_limits)};
}

static mt_status before_output(void *user, const mt_export_output *output) {
    job *work = user;
    MT_TRY(require_no_warnings(work));
    /* Of two images with one name, the earlier input's keeps it, on any number of threads. */
    if (output->adds_images) {
        await_earlier_jobs(work);
    }
    record_output(work, &output->names);
    return MT_OK;
}

mt_status export_scene(job *work, mt_scene *scene, poses_visitor *visit) {
    const settings *given = work->given;
    const mt_input rig = input_at(given->rig ? given->rig : "");
    motion_inputs inputs;
    mt_export_options options = {.path = given->output_format ? given->output : NULL,
                                 .source = work->input,
                                 .write = write_options_of(work),
                                 .rig = given->rig ? &rig : NULL,
                                 .rig_path = given->write_rig,
                                 .flatten = given->flatten,
                                 .edits = edits_of(given),
                                 .vertex_order = given->vertex_order.given
                                                     ? MT_ORDER_INDEXED + given->vertex_order.value
                                                     : MT_ORDER_AUTO,
                                 .buffers = buffer_options_of(work),
                                 .motion = motion_of(work, &inputs),
                                 .skin = skins(given),
                                 .skeleton_only = (given->joints && !given->bounds) ||
                                                  (given->command->groups & RENDER_OPTIONS),
                                 .method = (mt_skin_method)given->method.value,
                                 .device = work->device,
                                 .before_output = before_output,
                                 .on_poses = visit,
                                 .user = work,
                                 .compress_textures = given->textures.value == TEXTURES_BC,
                                 .max_texture_size = (uint32_t)given->max_texture_size.value};
    const mt_status status = mt_export(scene, &options, &work->context);
    arrfree(inputs.pose_files);
    return status;
}

mt_status list_takes(job *work, mt_model *model, const char *const *animations, size_t count,
                     mt_takes **takes) {
    motion_inputs inputs;
    mt_export_options options = {.source = work->input,
                                 .write.transaction = work->transaction,
                                 .motion = motion_of(work, &inputs)};
    options.motion.animations = animations;
    options.motion.animation_count = count;
    options.skeleton_only = (work->given->command->groups & DIFF_OPTIONS) &&
                            mt_model_geometry(model).position_count == 0;
    const mt_status status = mt_takes_create(model, &options, &work->context, takes);
    arrfree(inputs.pose_files);
    return status;
}
