/* One of a model's pools of values, as a mesh that a skinner can pose. */
#include "skin/model/strand.h"

/* `owners` is NULL when the values are the positions themselves. */
static mt_status copy_influences(const mt_model *model, const uint32_t *owners, mt_strand *strand) {
    const size_t count = strand->mesh.vertex_count;
    if (!model->weights.starts) {
        return MT_OK;
    }
    MT_TRY(mt_resize_zeroed(strand->joints, 4 * count));
    MT_TRY(mt_resize_zeroed(strand->weights, 4 * count));
    if (model->blendings) {
        MT_TRY(mt_resize_zeroed(strand->blendings, count));
    }
    for (size_t i = 0; i < count; i++) {
        const size_t position = owners ? owners[i] : i;
        if (position == MT_NONE) {
            continue;
        }
        mt_first_four(mt_influences_at(&model->weights, position), strand->joints + 4 * i,
                      strand->weights + 4 * i);
        if (model->blendings) {
            strand->blendings[i] = model->blendings[position];
        }
    }
    strand->mesh.joints = strand->joints;
    strand->mesh.weights = strand->weights;
    strand->deformers.blendings = strand->blendings;
    return MT_OK;
}

/* Remembers a value, and gives the skinner a harmless one in its place. */
static mt_status set_aside(mt_strand *strand, size_t index) {
    float *value = strand->values + index * strand->width;
    MT_TRY(mt_push(strand->unusable, (uint32_t)index));
    MT_TRY(mt_append(strand->unusable_values, value, strand->width));
    memset(value, 0, strand->width * sizeof *value);
    return MT_OK;
}

static mt_status create_skinner(mt_strand *strand, mt_attribute semantic,
                                const mt_skinner_options *options, const mt_context *context) {
    strand->layout.attributes[0] = (mt_vertex_attribute){
        .semantic = semantic, .format = (mt_vertex_format)(MT_FLOAT32 + strand->width - 1)};
    strand->layout.strides[0] = (uint32_t)(strand->width * sizeof(float));
    strand->mesh.deformers = &strand->deformers;
    return mt_skinner_create(&strand->mesh, options, context, &strand->skinner);
}

mt_status mt_strand_of_positions(const mt_model *model, const mt_skinner_options *options,
                                 const mt_context *context, mt_strand *strand) {
    const size_t count = mt_count(model->positions);
    if (count == 0) {
        return MT_OK;
    }
    strand->width = 3;
    MT_TRY(mt_resize(strand->values, 3 * count));
    for (size_t i = 0; i < count; i++) {
        float *xyz = strand->values + 3 * i;
        mt_dvec3_to_floats(model->positions[i], xyz);
        if (!(isfinite(xyz[0]) && isfinite(xyz[1]) && isfinite(xyz[2]))) {
            MT_TRY(set_aside(strand, i));
        }
    }
    strand->mesh = (mt_indexed_mesh){.vertex_count = count, .positions = strand->values};
    strand->deformers.morph_targets = model->morph_targets;
    MT_TRY(copy_influences(model, NULL, strand));
    return create_skinner(strand, MT_POSITION, options, context);
}

static mt_status copy_corner_values(const mt_model *model, uint32_t kind, mt_strand *strand) {
    const size_t count = mt_count(strand->split.sources), width = strand->width;
    MT_TRY(mt_resize(strand->values, count * width));
    for (size_t i = 0; i < count; i++) {
        float *value = strand->values + i * width;
        memcpy(value, model->streams[kind].values + strand->split.sources[i] * width,
               width * sizeof *value);
        if (kind != MT_STREAM_TEXCOORD) {
            const double length = mt_dvec3_length(mt_dvec3_of_floats(value));
            MT_TRY(length > 0 && isfinite(length) ? MT_OK : set_aside(strand, i));
        }
    }
    return MT_OK;
}

mt_status mt_strand_of_corners(const mt_model *model, uint32_t kind,
                               const mt_skinner_options *options, const mt_context *context,
                               mt_strand *strand) {
    const bool direction = kind == MT_STREAM_NORMAL || kind == MT_STREAM_TANGENT;
    if (!model->streams[kind].indices || mt_value_count(&model->streams[kind]) == 0 ||
        !(direction || mt_attribute_is_morphed(model, kind))) {
        return MT_OK;
    }
    strand->width = model->streams[kind].width;
    MT_TRY(mt_split_attribute(model, kind, context, &strand->split));
    MT_TRY(copy_corner_values(model, kind, strand));

    /* Where a value is has no bearing on what becomes of it, so all are at the origin. */
    const size_t count = mt_count(strand->split.sources);
    MT_TRY(mt_resize_zeroed(strand->origins, 3 * count));
    strand->mesh = (mt_indexed_mesh){.vertex_count = count, .positions = strand->origins};
    strand->deformers.morph_targets = strand->split.morph_targets;
    if (!direction) {
        strand->mesh.texcoords = strand->values;
        return create_skinner(strand, MT_TEXCOORD, options, context);
    }
    const bool normal = kind == MT_STREAM_NORMAL;
    *(normal ? &strand->mesh.normals : &strand->mesh.tangents) = strand->values;
    MT_TRY(copy_influences(model, strand->split.owners, strand));
    return create_skinner(strand, normal ? MT_NORMAL : MT_TANGENT, options, context);
}

void mt_strand_free(mt_strand *strand) {
    mt_skinner_free(strand->skinner);
    mt_split_free(&strand->split);
    mt_release(strand->values);
    mt_release(strand->origins);
    mt_release(strand->weights);
    mt_release(strand->joints);
    mt_release(strand->blendings);
    mt_release(strand->unusable);
    mt_release(strand->unusable_values);
}

mt_status mt_strand_pose(const mt_strand *strand, mt_skin_job pose, float **values,
                         const mt_context *context) {
    const size_t width = strand->width;
    MT_TRY(mt_resize(*values, strand->mesh.vertex_count * width));
    pose.skinner = strand->skinner;
    pose.layout = &strand->layout;
    pose.buffers[0] = *values;
    MT_TRY(mt_skin(&pose, context));
    for (size_t i = 0; i < mt_count(strand->unusable); i++) {
        memcpy(*values + strand->unusable[i] * width, strand->unusable_values + i * width,
               width * sizeof **values);
    }
    return MT_OK;
}
