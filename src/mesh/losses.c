/* Telling the user what an output format leaves out. */
#include "mesh/losses.h"

#include "mesh/bounds.h"
#include "rig/rig.h"

/* In the order of mt_feature's bits. */
static const char feature_names[][MT_FEATURE_NAME_SIZE] = {"lines",
                                                           "points",
                                                           "vertex normals",
                                                           "tangents",
                                                           "texcoords",
                                                           "third texcoord numbers",
                                                           "further sets of texcoords",
                                                           "vertex colours",
                                                           "vertex alpha",
                                                           "materials",
                                                           "objects",
                                                           "groups",
                                                           "smoothing groups",
                                                           "weights",
                                                           "rig",
                                                           "morphs",
                                                           "animations",
                                                           "SDEF",
                                                           "QDEF",
                                                           "IK",
                                                           "append",
                                                           "bone morphs",
                                                           "group morphs",
                                                           "further sets of colours",
                                                           "custom attributes"};

static unsigned when(bool condition, mt_feature feature) {
    return condition ? feature : 0;
}

static unsigned features_of_run(const mt_run *run) {
    return when(run->primitive == MT_LINES, MT_HAS_LINES) |
           when(run->primitive == MT_POINTS, MT_HAS_POINTS) |
           when(run->material != MT_NONE, MT_HAS_MATERIALS) |
           when(run->object != MT_NONE, MT_HAS_OBJECTS) |
           when(run->group_count > 0, MT_HAS_GROUPS) |
           when(run->smoothing != MT_SMOOTHING_UNSET && run->smoothing != 0, MT_HAS_SMOOTHING);
}

static bool any_differs(const float *values, size_t first, size_t stride, float usual) {
    for (size_t i = first; i < mt_count(values); i += stride) {
        if (values[i] != usual) {
            return true;
        }
    }
    return false;
}

unsigned mt_rigging_features(const mt_model *model) {
    const mt_rig *rig = model->rig;
    if (!rig) {
        return model->baked_features;
    }
    unsigned features = model->baked_features | MT_HAS_RIG |
                        when(mt_count(rig->morphs) > 0, MT_HAS_MORPHS) |
                        when(mt_count(rig->animations) > 0, MT_HAS_ANIMATIONS) |
                        when(mt_count(rig->mmd.bone_morphs) > 0, MT_HAS_BONE_MORPHS) |
                        when(mt_count(rig->mmd.group_members) > 0, MT_HAS_GROUP_MORPHS);
    for (size_t i = 0; i < mt_count(model->blendings); i++) {
        features |= when(model->blendings[i].blend == MT_BLEND_SDEF, MT_HAS_SDEF) |
                    when(model->blendings[i].blend == MT_BLEND_DUAL_QUATERNION, MT_HAS_QDEF);
    }
    for (size_t i = 0; i < mt_count(rig->mmd.bones); i++) {
        features |= when(rig->mmd.bones[i].ik.link_count > 0, MT_HAS_IK) |
                    when(rig->mmd.bones[i].append.source != MT_NONE, MT_HAS_APPEND);
    }
    return features;
}

unsigned mt_model_features(const mt_model *model) {
    const mt_vertex_stream *streams = model->streams;
    unsigned features = when(streams[MT_STREAM_NORMAL].indices, MT_HAS_NORMALS) |
                        when(streams[MT_STREAM_TANGENT].indices, MT_HAS_TANGENTS) |
                        when(streams[MT_STREAM_TEXCOORD].indices, MT_HAS_TEXCOORDS) |

                        when(any_differs(model->texcoord_depths, 0, 1, 0), MT_HAS_TEXCOORD_DEPTHS) |
                        when(streams[MT_STREAM_COLOR].values, MT_HAS_COLORS) |
                        when(any_differs(streams[MT_STREAM_COLOR].values, 3, 4, 1), MT_HAS_ALPHA) |
                        when(mt_count(model->source_weights) > 0, MT_HAS_SOURCE_WEIGHTS) |
                        mt_rigging_features(model);
    for (size_t row = MT_FIXED_STREAMS; row < mt_count(streams); row++) {
        const mt_feature further = streams[row].meaning == MT_TEXCOORD ? MT_HAS_TEXCOORDS1
                                   : streams[row].meaning == MT_COLOR  ? MT_HAS_MORE_COLORS
                                                                       : MT_HAS_CUSTOM_ATTRIBUTES;
        features |= when(mt_stream_is_filled(&streams[row]), further);
    }
    for (size_t i = 0; i < mt_count(model->runs); i++) {
        features |= features_of_run(&model->runs[i]);
    }
    return features;
}

mt_feature_list mt_list_features(unsigned features) {
    mt_feature_list list = {""};
    char *end = list.text;
    for (unsigned left = features; left != 0; left &= left - 1) {
        const bool last = (left & (left - 1)) == 0;
        end = stpcpy(end, left == features ? "" : last ? " and " : ", ");
        end = stpcpy(end, feature_names[__builtin_ctz(left)]);
    }
    return list;
}

void mt_warn_of_losses(unsigned lost, const char *format_name, const char *path,
                       const mt_write_options *options, const mt_context *context) {
    if (options->rig_goes_along) {
        lost &= ~(unsigned)(MT_HAS_RIG | MT_BEYOND_JOINTS | MT_HAS_SOURCE_WEIGHTS);
    }
    if (lost != 0) {
        mt_warn(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path),
                "%s output leaves out the model's %s", format_name, mt_list_features(lost).text);
    }
}

double mt_narrowing_share(const mt_model *model) {
    if (model->float_positions) {
        return 0;
    }
    double error = 0;
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        const mt_dvec3 position = model->positions[model->corner_positions[corner]];
        for (int axis = 0; axis < 3; axis++) {
            const double value = mt_dvec3_axis(position, axis);
            error = MT_MAX(error, fabs(mt_narrowed(value) - value));
        }
    }
    if (error == 0 || isinf(error)) {
        return error;
    }
    const double diagonal = mt_bounds_diagonal(mt_model_bounds(model));
    return error < diagonal ? error / diagonal : 1;
}
