#include "cli/save.h"

#include "cli/options/options.h"
#include "cli/run/depfile.h"

/* The model, or one of its submeshes, on its way out. */
typedef struct piece {
    job *work;
    const mt_model *model;
    const mt_poses *poses;
    path_names names;
    mt_write_options options;
} piece;

static mt_skinner_options skinner_options(const job *work, const mt_model *model) {
    return (mt_skinner_options){.joint_count = mt_rig_joint_count(mt_model_rig(model)),
                                .morph_count = mt_rig_morph_count(mt_model_rig(model)),
                                .method = (mt_skin_method)work->given->method.value,
                                .device = work->device};
}

mt_status prepare_mesh(job *work, const mt_model *model, uint32_t attributes,
                       mt_indexed_mesh **mesh, mt_skinner **skinner) {
    const settings *given = work->given;
    if (skinner) {
        *skinner = NULL;
        attributes |= mt_model_attributes(model) & (MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS));
    }
    const mt_mesh_options options = {.attributes = attributes,
                                     .uv_origin = given->uv_origin.given
                                                      ? MT_UV_BOTTOM_LEFT + given->uv_origin.value
                                                      : MT_UV_AS_SOURCE,
                                     .split = given->split,
                                     .lazy = !skinner};
    TRY(mt_indexed_mesh_build(model, &options, &work->context, mesh));
    TRY(require_no_warnings(work));
    if (!skinner) {
        return MT_OK;
    }
    const mt_skinner_options skinning = skinner_options(work, model);
    return mt_skinner_create(*mesh, &skinning, &work->context, skinner);
}

static mt_status write_blob(const piece *out, mt_blob_job blob, const char *pose) {
    const settings *given = out->work->given;
    path_names names = out->names;
    names.pose = pose;
    /* All poses have one layout, so one header can serve them. */
    const bool wants_header = blob.first_pose == 0 || names_each_pose(given->header);
    char *paths[] = {expand_path(given->output, names), expand_path(given->manifest, names),
                     expand_path(wants_header ? given->header : NULL, names)};
    blob.path = paths[0];
    blob.manifest_path = paths[1];
    blob.header_path = paths[2];
    mt_context context = out->work->context;
    context.on_progress = pose ? NULL : context.on_progress;
    const mt_status status = mt_blob_write(&blob, &context);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        free(paths[i]);
    }
    note_output(out->work, names);
    return status;
}

static mt_status write_blobs(const piece *out, mt_blob_job blob) {
    const mt_context *context = &out->work->context;
    const size_t count = blob.pose_count;
    if (!names_each_pose(out->work->given->output)) {
        return write_blob(out, blob, NULL);
    }
    mt_status status = MT_OK;
    for (blob.pose_count = 1; status == MT_OK && blob.first_pose < count; blob.first_pose++) {
        char *name = pose_name(out->poses, blob.first_pose);
        status = write_blob(out, blob, name);
        free(name);
        if (context->on_progress) {
            context->on_progress(context->user, blob.first_pose + 1, count);
        }
    }
    return status;
}

static mt_status save_buffers(const piece *out) {
    job *work = out->work;
    const settings *given = work->given;
    const save_plan *plan = work->shared;
    mt_vertex_descriptor layout = plan->layout;
    if (!plan->has_layout) {
        const bool planar = given->layout && strcmp(given->layout, "planar") == 0;
        mt_layout_default(mt_model_attributes(out->model), planar, &layout);
        TRY(mt_layout_validate(&layout, target_chosen(given), &work->context));
    } else if (given->layout && given->depfile) {
        arrput(work->files_read, copy_of(given->layout));
    }
    mt_indexed_mesh *mesh;
    mt_skinner *skinner = NULL;
    mt_status status = prepare_mesh(work, out->model, mt_layout_attributes(&layout), &mesh,
                                    out->poses ? &skinner : NULL);
    if (status == MT_OK) {
        status = write_blobs(
            out, (mt_blob_job){.model = out->model,
                               .mesh = mesh,
                               .layout = &layout,
                               .index_format = (mt_index_format)given->index.value,
                               .limits = given->error_limits,
                               .limit_count = arrlenu(given->error_limits),
                               .skinner = skinner,
                               .poses = out->poses,
                               .pose_count = out->poses ? mt_poses_count(out->poses) : 0,
                               .options = out->options});
    }
    if (skinner) {
        mt_skinner_free(skinner);
    }
    mt_indexed_mesh_free(mesh);
    return status;
}

/* Runs on any of the pool's threads, so it leaves the job alone. */
static mt_status write_model(void *user, size_t pose, const mt_model *model,
                             const mt_context *context) {
    const piece *out = user;
    char *name = out->poses ? pose_name(out->poses, pose) : NULL;
    char *path = expand_path(out->work->given->output,
                             (path_names){out->names.input, name, out->names.submesh});
    const mt_status status = mt_model_write(model, path, &out->options, context);
    free(path);
    free(name);
    return status;
}

static mt_status save_polygons(piece *out) {
    job *work = out->work;
    if (!out->poses) {
        note_output(work, out->names);
        return write_model(out, 0, out->model, &work->context);
    }
    const size_t count = mt_poses_count(out->poses);
    if (count > 1 && !names_each_pose(work->given->output)) {
        return job_fail(work, MT_BAD_REQUEST, "duplicate-output",
                        "%zu poses need a file each: put {pose} in -o, or write a .meshbin", count);
    }
    for (size_t pose = 0; work->given->depfile && pose < count; pose++) {
        char *name = pose_name(out->poses, pose);
        note_output(work, (path_names){out->names.input, name, out->names.submesh});
        free(name);
    }
    const mt_skinner_options options = skinner_options(work, out->model);
    return mt_model_for_each_pose(out->model, out->poses, &options, write_model, out,
                                  &work->context);
}

static mt_status save_piece(piece *out) {
    job *work = out->work;
    if (work->given->write_rig) {
        char *path = expand_path(work->given->write_rig, out->names);
        const mt_status status =
            mt_model_write_rig(out->model, path, &out->options, &work->context);
        free(path);
        TRY(status);
    }
    return is_blob(out->options.format) ? save_buffers(out) : save_polygons(out);
}

static mt_status save_submesh(piece out, const mt_submesh *submesh) {
    const mt_material *material = mt_model_material(out.model, submesh->material);
    const bool is_plain = submesh->primitive == MT_TRIANGLES;
    char *name = formatted("%s%s%s", material ? material->name : "none", is_plain ? "" : "-",
                           is_plain ? "" : primitive_words[submesh->primitive]);
    mt_model *part;
    mt_status status = mt_model_extract(out.model, submesh->material, submesh->primitive, &part);
    if (status == MT_OK) {
        out.model = part;
        out.names.submesh = name;
        status = save_piece(&out);
    }
    mt_model_free(part);
    free(name);
    return status;
}

/* A .gltf may need new images, where it packs two maps into one. */
static bool may_write_images(const mt_model *model, const mt_write_options *options) {
    const mt_format format = options->format;
    const bool writes_any = options->textures == MT_TEXTURES_COPY || format == MT_FORMAT_GLTF;
    bool writes_some = false;
    for (size_t m = 0; m < mt_model_material_count(model); m++) {
        const mt_material *material = mt_model_material(model, m);
        for (size_t t = 0; t < material->texture_count; t++) {
            writes_some |= writes_any || material->textures[t].data;
        }
    }
    return writes_some && (format == MT_FORMAT_OBJ || format == MT_FORMAT_MTL ||
                           format == MT_FORMAT_GLTF || format == MT_FORMAT_MESHBIN);
}

mt_status save_model(job *work, const mt_model *model, const mt_poses *poses) {
    TRY(require_no_warnings(work));
    const settings *given = work->given;
    const save_plan *plan = work->shared;
    piece whole = {.work = work,
                   .model = model,
                   .poses = poses,
                   .names.input = work->input,
                   .options = {.format = plan->format,
                               .transaction = work->transaction,
                               .textures = (mt_texture_mode)given->textures.value,
                               .ascii = given->ascii,
                               .fixed_decimals = given->precision.given,
                               .decimals = (unsigned)given->precision.value,
                               .rig_goes_along = given->write_rig != NULL}};
    /* Of two images with one name, the earlier input's keeps it, on any number of threads. */
    if (may_write_images(model, &whole.options)) {
        await_earlier_jobs(work);
    }
    if (!names_each_submesh(given->output)) {
        return save_piece(&whole);
    }
    mt_summary *summary;
    TRY(mt_summarize(model, &work->context, &summary));
    mt_status status = summary->submesh_count > 0
                           ? MT_OK
                           : job_fail(work, MT_INVALID_INPUT, "nothing-selected",
                                      "the model has no submesh to write");
    for (size_t i = 0; status == MT_OK && i < summary->submesh_count; i++) {
        status = save_submesh(whole, &summary->submeshes[i]);
    }
    mt_summary_free(summary);
    return status;
}
