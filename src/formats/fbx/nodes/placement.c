/* The last step for nodes: from the file's axes to ours, and from doubles to floats. */
#include "formats/fbx/nodes/nodes.h"

/* The change of axes. One that mirrors is a rotation and a scale of -1. */
typedef struct conversion {
    const mt_daffine *axes;
    fbx_quat rotation;
    double sign;
} conversion;

static conversion conversion_of(const mt_daffine *axes) {
    conversion change = {axes, FBX_NO_ROTATION, mt_daffine_determinant(axes)};
    /* Quarter turns about three axes reach every way of laying one set of axes on another. */
    for (int turns = 0; turns < 64; turns++) {
        const double degrees[3] = {90.0 * ((turns + 1) % 4 - 1), 90.0 * ((turns / 4 + 1) % 4 - 1),
                                   90.0 * ((turns / 16 + 1) % 4 - 1)};
        change.rotation = mt_fbx_quat_of_euler(degrees, FBX_XYZ);
        const mt_dvec3 x = mt_fbx_rotate(change.rotation, (mt_dvec3){change.sign, 0, 0});
        const mt_dvec3 y = mt_fbx_rotate(change.rotation, (mt_dvec3){0, change.sign, 0});
        if (mt_dvec3_dot(x, axes->x) > 0.5 && mt_dvec3_dot(y, axes->y) > 0.5) {
            break;
        }
    }
    return change;
}

static void convert(const conversion *change, mt_channel channel, double *value) {
    if (channel == MT_CHANNEL_ROTATION) {
        const fbx_quat own = {{value[0], value[1], value[2], value[3]}};
        memcpy(value, mt_fbx_quat_product(change->rotation, own).xyzw, sizeof own);
        return;
    }
    const mt_dvec3 old = {value[0], value[1], value[2]};
    const mt_dvec3 converted = channel == MT_CHANNEL_SCALE ? mt_dvec3_scale(old, change->sign)
                                                           : mt_daffine_vector(change->axes, old);
    for (int i = 0; i < 3; i++) {
        value[i] = mt_dvec3_axis(converted, i);
    }
}

static void convert_track(const conversion *change, mt_track *track) {
    const size_t width = mt_channel_floats(track->channel);
    for (size_t key = 0; key < mt_count(track->values); key += width) {
        double value[4] = {0};
        for (size_t i = 0; i < width; i++) {
            value[i] = track->values[key + i];
        }
        convert(change, track->channel, value);
        for (size_t i = 0; i < width; i++) {
            track->values[key + i] = (float)value[i];
        }
    }
}

static void convert_roots(fbx_reader *reader) {
    const mt_scene *scene = reader->scene;
    const conversion change = conversion_of(&reader->settings.axes);
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        if (scene->nodes[i].parent == MT_NONE) {
            fbx_pose *rest = &reader->nodes[i].rest;
            convert(&change, MT_CHANNEL_TRANSLATION, rest->translation);
            convert(&change, MT_CHANNEL_ROTATION, rest->rotation.xyzw);
            convert(&change, MT_CHANNEL_SCALE, rest->scale);
        }
    }
    for (size_t clip = 0; clip < mt_count(scene->clips); clip++) {
        mt_track *tracks = scene->clips[clip].animation.tracks;
        for (size_t i = 0; i < mt_count(tracks); i++) {
            if (tracks[i].channel != MT_CHANNEL_MORPH &&
                scene->nodes[tracks[i].target].parent == MT_NONE) {
                convert_track(&change, &tracks[i]);
            }
        }
    }
}

mt_status mt_fbx_place_nodes(fbx_reader *reader) {
    mt_scene *scene = reader->scene;
    if (!mt_daffine_is_identity(&reader->settings.axes)) {
        convert_roots(reader);
    }
    for (size_t i = 0; i < mt_count(scene->nodes); i++) {
        mt_scene_node *node = &scene->nodes[i];
        const fbx_pose *rest = &reader->nodes[i].rest;
        node->local = mt_fbx_pose_matrix(rest);
        mt_fbx_store_pose(rest, node->rest.translation, node->rest.rotation, node->rest.scale);
        if (!mt_floats_are_finite(node->rest.translation, 3) ||
            !mt_floats_are_finite(node->rest.rotation, 4) ||
            !mt_floats_are_finite(node->rest.scale, 3)) {
            while (!reader->nodes[i].model) {
                i = scene->nodes[i].parent;
            }
            return mt_fbx_fail_at(reader->workers, MT_E_BAD_NUMBER, reader->nodes[i].model->record,
                                  "a node's transform is not finite, or too large for a float");
        }
    }
    /* Helpers have been added since it was worked out. */
    mt_release(scene->order);
    return MT_OK;
}
