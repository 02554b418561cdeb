/* Writing a .bin or .meshbin, with its manifest and C header. */
#include "formats/blob/blob.h"

#include "formats/blob/meshbin_tables.h"
#include "mesh/losses.h"
#include "mesh/source_files.h"
#include "scene/scene.h"

static mt_status check_limits(const mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    for (size_t limit = 0; limit < job->limit_count; limit++) {
        const mt_error_limit *allowed = &job->limits[limit];
        for (size_t i = 0; i < blob->attribute_count; i++) {
            const mt_vertex_attribute *attribute = &job->layout->attributes[i];
            if (attribute->semantic == allowed->attribute && blob->errors[i] > allowed->max_error) {
                return mt_fail(context, MT_E_TOO_IMPRECISE, mt_in_file(job->model->path),
                               "%s as %s is off by up to %.6g, over the limit of %.6g",
                               mt_attribute_name(attribute->semantic),
                               mt_vertex_format_describe(attribute->format)->name, blob->errors[i],
                               allowed->max_error);
            }
        }
    }
    return MT_OK;
}

static mt_status stream_file(mt_blob *blob, mt_sink *sink, const mt_context *context) {
    if (blob->job->options.format == MT_FORMAT_MESHBIN) {
        mt_blob_write_head(blob, sink);
    } else {
        mt_sink_expect(sink, blob->data_end);
    }
    MT_TRY(mt_blob_stream_shared(blob, sink, context));
    if (blob->pose_count > 0) {
        MT_TRY(check_limits(blob, context)); /* before the long part, if it must fail anyway */
        MT_TRY(mt_blob_stream_poses(blob, sink, context));
    }
    MT_TRY(check_limits(blob, context));
    MT_TRY(mt_blob_stream_indices(blob, sink, context));
    mt_blob_write_tables(blob, sink);
    return MT_OK;
}

static unsigned features_of_tree(const mt_scene *scene) {
    unsigned features = mt_count(scene->clips) > 0 ? MT_HAS_ANIMATIONS : 0;
    for (size_t i = 0; i < mt_count(scene->meshes); i++) {
        features |= mt_count(scene->meshes[i].morphs) > 0 ? MT_HAS_MORPHS : 0;
    }
    return features;
}

/* Posed vertices have lost nothing. Morphs and animations matter to a file that can be posed. */
static void warn_of_losses(const mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    if (job->skinner) {
        return;
    }
    const unsigned features =
        mt_rigging_features(job->model) | (blob->tree ? features_of_tree(blob->tree->scene) : 0);
    const bool posable = job->options.format == MT_FORMAT_MESHBIN &&
                         mt_layout_attributes(job->layout) & MT_BIT(MT_WEIGHTS);
    const bool chose = blob->keep & MT_KEEP_RIG;
    mt_warn_of_losses(features & (posable && !chose ? MT_BEYOND_JOINTS : MT_MMD_FEATURES),
                      mt_format_name(job->options.format), job->path, &job->options, context);
    const unsigned unkept = features & ((blob->keep & MT_KEEP_MORPHS ? 0 : MT_HAS_MORPHS) |
                                        (blob->keep & MT_KEEP_CLIPS ? 0 : MT_HAS_ANIMATIONS));
    if (chose && unkept) {
        mt_note(context, MT_W_LOST_IN_OUTPUT, mt_in_file(job->path), "the model's %s are not kept",
                mt_list_features(unkept).text);
    }
}

static mt_status write_files(mt_blob *blob, const mt_context *context) {
    const mt_blob_job *job = blob->job;
    warn_of_losses(blob, context);
    MT_TRY(mt_blob_build_tables(blob, context));
    mt_sink *sink;
    MT_TRY(mt_sink_open(job->options.transaction, job->path, context, &sink));
    MT_TRY(mt_sink_close(sink, stream_file(blob, sink, context), context));
    if (job->manifest_path) {
        MT_TRY(mt_blob_write_manifest(blob, context));
    }
    return job->header_path ? mt_blob_write_c_header(blob, context) : MT_OK;
}

typedef struct write_call {
    mt_blob_job job;
    const mt_blob_tree *tree;
    const mt_context *context;
} write_call;

static mt_status write_in(void *user, mt_transaction *transaction) {
    write_call *call = user;
    call->job.options.transaction = transaction;
    /* a.bin, made from a.gltf, must not replace that file's buffer. */
    MT_TRY(mt_allow_in_place(call->job.model, call->job.path, transaction, call->context));
    mt_blob blob;
    mt_status status = mt_blob_plan(&call->job, call->tree, call->context, &blob);
    if (status == MT_OK) {
        status = write_files(&blob, call->context);
    }
    mt_blob_free(&blob);
    return status;
}

mt_status mt_blob_write_tree(const mt_blob_job *job, const mt_blob_tree *tree,
                             const mt_context *context) {
    for (size_t i = 0; i < job->mesh->submesh_count; i++) {
        const uint32_t material = job->mesh->submeshes[i].material;
        if (material != MT_NONE && material >= mt_count(job->model->materials)) {
            return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(job->path),
                           "submesh %zu has a material that the model lacks", i);
        }
    }
    write_call call = {*job, tree, context};
    mt_format *format = &call.job.options.format;
    if (*format == MT_FORMAT_AUTO) {
        *format = mt_format_of_path(job->path);
    }
    if (*format != MT_FORMAT_BIN && *format != MT_FORMAT_MESHBIN) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, mt_in_file(job->path),
                       "buffers can be written only as bin or meshbin");
    }
    MT_TRY(mt_spare_source_file(job->model, job->manifest_path, context));
    MT_TRY(mt_spare_source_file(job->model, job->header_path, context));
    return mt_with_transaction(job->options.transaction, write_in, &call, context);
}

mt_status mt_blob_write(const mt_blob_job *job, const mt_context *context) {
    if (!job->mesh || !job->layout || !job->path) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE,
                       "a blob needs a mesh, a layout and a path");
    }
    mt_model *empty = NULL;
    MT_TRY(job->model ? MT_OK : mt_model_create(NULL, &empty));
    mt_blob_job whole = *job;
    whole.model = job->model ? job->model : empty;
    const mt_status status = mt_blob_write_tree(&whole, NULL, context);
    mt_model_free(empty);
    return status;
}
