/* Writing a rig and one animation as BVH. A BVH's joints have no rest rotation or scale, so each
 * is written with the model's axes: it keeps its place and its turns from rest. */
#include "base/io/sink.h"
#include "base/text/number_print.h"
#include "base/text/text.h"
#include "formats/bvh/bvh.h"
#include "formats/formats.h"
#include "mesh/model.h"
#include "rig/poses.h"
#include "rig/rotation.h"
#include "rig/tree.h"

enum { MAX_INDENT = 40 };

typedef struct bvh_joint {
    vec3s offset;
    versors unturn; /* undoes its rest orientation */
    bool translates, rotates;
    /* In the frame that was evaluated last. */
    versors turn, local_turn;
    vec3s local_point;
    double degrees[3];
} bvh_joint;

typedef struct bvh_writer {
    const mt_rig *rig;
    const char *path;
    const mt_context *context;
    mt_sink *sink;
    mt_joint_tree tree;
    mt_poses *poses; /* the rest pose, and then the frames */
    double frame_time;
    bvh_joint *joints;
    uint32_t *listed; /* in the file's order */
    size_t roots;
    float *matrices;
} bvh_writer;

/* The first animation that has tracks; SIZE_MAX if there is none. */
static size_t choose_animation(const bvh_writer *writer) {
    const mt_animation *animations = writer->rig->animations;
    size_t chosen = SIZE_MAX, count = 0;
    for (size_t i = mt_count(animations); i-- > 0;) {
        if (!animations[i].superseded && animations[i].tracks) {
            count++;
            chosen = i;
        }
    }
    if (count > 1) {
        mt_warn_times(writer->context, MT_W_LOST_IN_OUTPUT, mt_in_file(writer->path), count - 1,
                      "a BVH holds one clip, so all but '%s' are left out",
                      animations[chosen].name);
    }
    return chosen;
}

/* The time between the keys of the longest track, if they are evenly spaced, and either dense or
 * baked, so that every track has them. */
static double own_frame_time(const mt_animation *animation) {
    const float *times = mt_longest_times(animation);
    const size_t count = mt_count(times);
    const double step = count > 1 ? times[count - 1] / (double)(count - 1) : 0;
    bool is_baked = count > 2 && step <= 1e6;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        const mt_track *track = &animation->tracks[i];
        is_baked = is_baked && mt_count(track->times) == count && track->interpolation == MT_LINEAR;
    }
    bool is_even = step >= 1e-6 && (step <= 0.1 || is_baked) && !animation->is_motion;
    for (size_t i = 0; is_even && i < count; i++) {
        is_even = fabs(times[i] - step * (double)i) < 0.05 * step;
    }
    return is_even ? step : 1.0 / 30;
}

static void warn_of_lost_tracks(const bvh_writer *writer, const mt_animation *animation) {
    size_t lost = 0;
    for (size_t i = 0; i < mt_count(animation->tracks); i++) {
        const mt_track *track = &animation->tracks[i];
        bool differs = track->channel == MT_CHANNEL_MORPH;
        for (size_t j = 0; track->channel == MT_CHANNEL_SCALE && j < mt_count(track->values); j++) {
            const float rest = writer->rig->joints[track->target].rest.scale[j % 3];
            const bool is_tangent = track->interpolation == MT_CUBIC_SPLINE && j / 3 % 3 != 1;
            differs |= !is_tangent && fabsf(track->values[j] - rest) > 1e-3F * fabsf(rest);
        }
        lost += differs;
    }
    if (lost > 0) {
        mt_warn_times(writer->context, MT_W_LOST_IN_OUTPUT, mt_in_file(writer->path), lost,
                      "BVH output leaves out the tracks of scales and morphs");
    }
}

static mt_status list_poses(bvh_writer *writer) {
    const size_t index = choose_animation(writer);
    MT_TRY(mt_poses_of_rest(writer->rig, &writer->poses));
    writer->frame_time = 1.0 / 30;
    if (index == SIZE_MAX) {
        return mt_poses_add_rest(writer->poses);
    }
    const mt_animation *animation = &writer->rig->animations[index];
    warn_of_lost_tracks(writer, animation);
    writer->frame_time = own_frame_time(animation);
    return mt_poses_add_frames(writer->poses, index, 1 / writer->frame_time, 0, MT_LAST_FRAME,
                               writer->context);
}

static mt_status evaluate(bvh_writer *writer, size_t pose) {
    MT_TRY(mt_poses_evaluate_joints(writer->poses, pose, 1, writer->matrices, writer->context));
    for (size_t i = 0; i < mt_count(writer->listed); i++) {
        const size_t index = writer->listed[i], parent = writer->rig->joints[index].parent;
        const mat4s matrix = mt_mat4_load(writer->matrices + 16 * index);
        bvh_joint *joint = &writer->joints[index];
        if (pose == 0) {
            joint->unturn = glms_quat_conjugate(mt_orientation_of(matrix));
        }
        joint->turn = pose == 0 ? glms_quat_identity()
                                : glms_quat_mul(mt_orientation_of(matrix), joint->unturn);
        joint->local_turn = joint->turn;
        joint->local_point = mt_vec3_load(matrix.raw[3]);
        if (parent != MT_NONE) {
            const versors back = glms_quat_conjugate(writer->joints[parent].turn);
            const vec3s origin = mt_vec3_load(writer->matrices + 16 * parent + 12);
            joint->local_turn = glms_quat_mul(back, joint->turn);
            joint->local_point = glms_quat_rotatev(back, glms_vec3_sub(joint->local_point, origin));
        }
        if (!mt_floats_are_finite(joint->local_point.raw, 3)) {
            return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                           "joint '%s' is too far out for a float",
                           writer->rig->joints[index].name);
        }
    }
    return MT_OK;
}

/* Finds the offsets, and the joints that need position channels. */
static mt_status survey(bvh_writer *writer) {
    float size = 0;
    MT_TRY(evaluate(writer, 0));
    for (size_t i = 0; i < mt_count(writer->joints); i++) {
        writer->joints[i].offset = writer->joints[i].local_point;
        writer->joints[i].translates = writer->rig->joints[i].parent == MT_NONE;
        writer->roots += writer->joints[i].translates;
        size = MT_MAX(size, glms_vec3_norm(mt_vec3_load(writer->matrices + 16 * i + 12)));
    }
    for (size_t pose = 1; pose < mt_poses_count(writer->poses); pose++) {
        MT_TRY(evaluate(writer, pose));
        for (size_t i = 0; i < mt_count(writer->joints); i++) {
            bvh_joint *joint = &writer->joints[i];
            joint->translates |=
                glms_vec3_distance(joint->local_point, joint->offset) > 1e-4F * size;
            joint->rotates |= glms_quat_imaglen(joint->local_turn) > 1e-5F;
        }
    }
    return MT_OK;
}

static bool is_end_site(const bvh_writer *writer, uint32_t index) {
    const mt_joint *joint = &writer->rig->joints[index];
    if (writer->joints[index].translates || writer->joints[index].rotates ||
        writer->tree.joints[joint->parent].size != 2) {
        return false;
    }
    const char *parent = writer->rig->joints[joint->parent].name;
    return mt_starts_with(joint->name, parent) &&
           strcmp(joint->name + strlen(parent), MT_BVH_END_SUFFIX) == 0;
}

static void begin_line(mt_sink *sink, size_t depth, const char *text) {
    mt_sink_write(sink, "\n", 1);
    for (size_t i = 0; i < MT_MIN(depth, MAX_INDENT); i++) {
        mt_sink_write(sink, "\t", 1);
    }
    mt_sink_write(sink, text, strlen(text));
}

/* Writes a blank before each number, unless the first starts a line. */
static void write_three(mt_sink *sink, vec3s numbers, bool starts_line) {
    char text[3 * (MT_NUMBER_TEXT_MAX + 1)], *end = text;
    for (int i = 0; i < 3; i++) {
        *end++ = i == 0 && starts_line ? '\n' : ' ';
        end = mt_print_float(end, fabsf(numbers.raw[i]) < 1e-8F ? 0 : numbers.raw[i]);
    }
    mt_sink_write(sink, text, (size_t)(end - text));
}

/* Returns whether the name had to change. A line break or a brace would end it. */
static bool write_name(mt_sink *sink, const char *name) {
    bool changed = false;
    for (const char *at = name; *at; at++) {
        const bool is_outer_blank = *at == ' ' && (at == name || !at[1]);
        const bool is_bad = (uint8_t)*at < ' ' || *at == '{' || *at == '}' || is_outer_blank;
        mt_sink_write(sink, is_bad ? "_" : at, 1);
        changed |= is_bad;
    }
    return changed;
}

/* Returns whether its name had to change. */
static bool open_joint(const bvh_writer *writer, uint32_t index, size_t depth) {
    const bool is_end = is_end_site(writer, index);
    begin_line(writer->sink, depth, is_end ? "End Site" : depth == 0 ? "ROOT " : "JOINT ");
    const bool renamed = !is_end && write_name(writer->sink, writer->rig->joints[index].name);
    begin_line(writer->sink, depth, "{");
    begin_line(writer->sink, depth + 1, "OFFSET");
    write_three(writer->sink, writer->joints[index].offset, false);
    if (!is_end) {
        begin_line(writer->sink, depth + 1,
                   writer->joints[index].translates ? "CHANNELS 6 Xposition Yposition Zposition"
                                                    : "CHANNELS 3");
        mt_sink_print(writer->sink, " Zrotation Xrotation Yrotation");
    }
    if (!is_end && writer->tree.joints[index].size == 1) {
        begin_line(writer->sink, depth + 1, "End Site");
        begin_line(writer->sink, depth + 1, "{");
        begin_line(writer->sink, depth + 2, "OFFSET 0 0 0");
        begin_line(writer->sink, depth + 1, "}");
    }
    return renamed;
}

/* Most programs read only one root, so several get a common one that never moves. */
static void write_hierarchy(const bvh_writer *writer) {
    const size_t top = writer->roots > 1;
    size_t open = top, renamed = 0;
    mt_sink_print(writer->sink, "HIERARCHY%s",
                  top ? "\nROOT CommonRoot\n{\n\tOFFSET 0 0 0\n\tCHANNELS 6 Xposition Yposition "
                        "Zposition Zrotation Xrotation Yrotation"
                      : "");
    for (size_t i = 0; i < mt_count(writer->listed); i++) {
        const size_t depth = top + writer->tree.joints[writer->listed[i]].depth;
        while (open > depth) {
            begin_line(writer->sink, --open, "}");
        }
        renamed += open_joint(writer, writer->listed[i], open++);
    }
    while (open > 0) {
        begin_line(writer->sink, --open, "}");
    }
    if (renamed > 0) {
        mt_warn_times(writer->context, MT_W_RENAMED, mt_in_file(writer->path), renamed,
                      "braces and control characters in joints' names become '_'");
    }
}

/* Splits the turn as Rz Rx Ry. The Z turn is taken out first, so the rest is right in gimbal lock
 * too. Each angle stays within half a turn of the last frame's, for programs that blend them. */
static vec3s next_angles(bvh_joint *joint) {
    const mat3s m = glms_quat_mat3(joint->local_turn);
    const double z = mt_atan2(-m.raw[1][0], m.raw[1][1]);
    const mt_sin_cos by = mt_sin_cos_radians(z);
    const double radians[] = {z, mt_atan2(m.raw[1][2], by.cos * m.raw[1][1] - by.sin * m.raw[1][0]),
                              mt_atan2(by.cos * m.raw[2][0] + by.sin * m.raw[2][1],
                                       by.cos * m.raw[0][0] + by.sin * m.raw[0][1])};
    vec3s angles;
    for (int i = 0; i < 3; i++) {
        const double degrees = radians[i] * (180 / MT_PI);
        joint->degrees[i] = degrees + 360 * round((joint->degrees[i] - degrees) / 360);
        angles.raw[i] = (float)(round(joint->degrees[i] * 1e4) / 1e4);
    }
    return angles;
}

static mt_status write_motion(bvh_writer *writer) {
    char seconds[MT_NUMBER_TEXT_MAX + 1];
    *mt_print_float(seconds, (float)writer->frame_time) = '\0';
    mt_sink_print(writer->sink, "\nMOTION\nFrames: %zu\nFrame Time: %s",
                  mt_poses_count(writer->poses) - 1, seconds);
    for (size_t pose = 1; pose < mt_poses_count(writer->poses); pose++) {
        MT_TRY(mt_sink_status(writer->sink));
        MT_TRY(evaluate(writer, pose));
        mt_sink_print(writer->sink, "%s", writer->roots > 1 ? "\n0 0 0 0 0 0" : "");
        for (size_t i = 0; i < mt_count(writer->listed); i++) {
            bvh_joint *joint = &writer->joints[writer->listed[i]];
            if (joint->translates) {
                write_three(writer->sink, joint->local_point, i == 0 && writer->roots == 1);
            }
            if (!is_end_site(writer, writer->listed[i])) {
                write_three(writer->sink, next_angles(joint), false);
            }
        }
    }
    mt_sink_write(writer->sink, "\n", 1);
    return MT_OK;
}

static mt_status write_file(bvh_writer *writer, const mt_write_options *options) {
    const size_t count = mt_count(writer->rig->joints);
    MT_TRY(list_poses(writer));
    MT_TRY(mt_joint_tree_init(&writer->tree, writer->rig));
    MT_TRY(mt_resize_zeroed(writer->joints, count));
    MT_TRY(mt_resize(writer->matrices, 16 * count));
    MT_TRY(mt_resize(writer->listed, count));
    for (uint32_t i = 0; i < count; i++) {
        writer->listed[writer->tree.joints[i].rank] = i;
    }
    MT_TRY(survey(writer));
    MT_TRY(mt_sink_open(options->transaction, writer->path, writer->context, &writer->sink));
    write_hierarchy(writer);
    return mt_sink_close(writer->sink, write_motion(writer), writer->context);
}

mt_status mt_bvh_write(const mt_model *model, const char *path, const mt_write_options *options,
                       const mt_context *context) {
    if (mt_rig_joint_count(model->rig) == 0) {
        return mt_fail(context, MT_E_CANNOT_REPRESENT, mt_in_file(model->path),
                       "a BVH holds a skeleton, and the model has none");
    }
    if (mt_count(model->positions) > 0) {
        mt_note(context, MT_W_LOST_IN_OUTPUT, mt_in_file(path), "BVH output leaves out the mesh");
    }
    bvh_writer writer = {.rig = model->rig, .path = path, .context = context};
    const mt_status status = write_file(&writer, options);
    mt_poses_free(writer.poses);
    mt_joint_tree_clear(&writer.tree);
    mt_release(writer.joints);
    mt_release(writer.listed);
    mt_release(writer.matrices);
    return status;
}
