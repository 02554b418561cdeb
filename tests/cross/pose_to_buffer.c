/* Poses a rig, skins a mesh and packs it, and writes every byte to a file. Builds for different
 * CPUs must write the same file. Nothing here calls libm, whose last bits would differ.
 *
 * usage: pose_to_buffer scalar|avx2|neon FILE */
#include "buffers/index/deformers.h"
#include "rig/poses.h"
#include "rig/rotation.h"

#include <meshtool/skin.h>

#include <stdio.h>

enum { JOINTS = 12, VERTICES = 601, FRAMES = 18, POSES = FRAMES + 5 };

static const mt_vertex_descriptor layouts[] = {
    {.attributes = {{MT_POSITION, MT_FLOAT32X3, .offset = 0},
                    {MT_NORMAL, MT_FLOAT32X3, .offset = 12},
                    {MT_TEXCOORD, MT_FLOAT16X2, .buffer = 1}},
     .strides = {24, 4}},
    {.attributes = {{MT_POSITION, MT_FLOAT32X3, .buffer = 0},
                    {MT_NORMAL, MT_FLOAT32X3, .buffer = 1},
                    {MT_TANGENT, MT_FLOAT32X4, .buffer = 2}},
     .strides = {16, 12, 16}},
    {.attributes = {{MT_POSITION, MT_FLOAT16X4, .offset = 0},
                    {MT_NORMAL, MT_SNORM10_10_10_2, .offset = 8},
                    {MT_TANGENT, MT_SNORM16X4, .offset = 12},
                    {MT_BITANGENT, MT_FLOAT16X4, .offset = 20},
                    {MT_WEIGHTS, MT_UNORM8X4, .offset = 28}},
     .strides = {32}},
    {.attributes = {{MT_POSITION, MT_FLOAT16X3, .offset = 0},
                    {MT_NORMAL, MT_UNORM8X4, .offset = 8, .bias = true},
                    {MT_TANGENT, MT_SNORM8X3, .offset = 12},
                    {MT_BITANGENT, MT_SNORM16X3, .offset = 16},
                    {MT_JOINTS, MT_UINT8X4, .offset = 24}},
     .strides = {28}},
};

static void show(void *user, const mt_diagnostic *diagnostic) {
    (void)user;
    fprintf(stderr, "%s\n", diagnostic->message);
}

static void require(mt_status status) {
    if (status != MT_OK) {
        exit(1);
    }
}

/* From -size to size, by a linear congruential generator. */
static void fill(float *values, size_t count, float size) {
    static uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = size * ((float)(state >> 8) / (1 << 23) - 1);
    }
}

static void fill_by_euler(float *rotation, float degrees) {
    float angles[3];
    fill(angles, 3, degrees);
    mt_quat_store(rotation, mt_quat_of_euler(angles));
}

static void add_track(mt_animation *animation, mt_channel channel, uint32_t target,
                      mt_interpolation interpolation) {
    mt_track track = {channel, target, .interpolation = interpolation};
    require(mt_append(track.times, ((const float[]){0, 0.25f, 0.6f}), 3));
    for (int i = 0; i < (interpolation == MT_CUBIC_SPLINE ? 9 : 3); i++) {
        float value[4];
        fill(value, 3, 1);
        if (channel == MT_CHANNEL_ROTATION) {
            fill_by_euler(value, 120);
        }
        require(mt_append(track.values, value, mt_channel_floats(channel)));
    }
    require(mt_push(animation->tracks, track));
}

/* The chain's tip reaches for the last joint, with a knee on the way. */
static void add_ik(mt_rig *rig) {
    const mt_ik_link links[] = {{JOINTS - 3, 1, true, {-3, 0, 0}, {-0.01f, 0, 0}},
                                {JOINTS - 4, 2, true, {-1, -1, -1}, {1, 1, 1}},
                                {JOINTS - 5, 3, .limited = false}};
    const mt_bone_rule rule = {
        JOINTS - 1, {1, -0.4f, .rotates = true}, {JOINTS - 2, 20, 0.5f, 0, 3}};
    require(mt_append(rig->mmd.links, links, MT_LENGTH(links)));
    require(mt_push(rig->mmd.bones, rule));
}

static mt_rig *make_rig(const mt_context *context) {
    mt_rig *rig;
    mt_animation animation = {.duration = 0.6, .is_motion = true};
    require(mt_rig_create(&rig));
    for (uint32_t i = 0; i < JOINTS; i++) {
        require(mt_rig_add_joint(rig, "joint", i, MT_NOWHERE, context));
        mt_joint *joint = &rig->joints[i];
        joint->parent = i == 0 || i == JOINTS - 1 ? MT_NONE : i - 1;
        fill(joint->rest.translation, 3, 1);
        fill(joint->inverse_bind + 12, 3, 1);
        add_track(&animation, MT_CHANNEL_ROTATION, i, i % 4 == 3 ? MT_CUBIC_SPLINE : MT_LINEAR);
    }
    add_track(&animation, MT_CHANNEL_TRANSLATION, JOINTS - 1, MT_CUBIC_SPLINE);
    add_track(&animation, MT_CHANNEL_MORPH, 0, MT_LINEAR);
    require(mt_push(rig->animations, animation));
    require(mt_push(rig->morphs, (mt_morph){0}));
    require(mt_rig_finish(rig, MT_NOWHERE, context));
    add_ik(rig);
    return rig;
}

/* An animation's frames, then poses that scale unevenly and mirror. */
static mt_poses *make_poses(const mt_rig *rig, const mt_context *context) {
    mt_poses *poses;
    require(mt_poses_create(rig, NULL, &poses));
    require(mt_poses_add_frames(poses, 0, 30, 0, FRAMES - 1, context));
    for (uint32_t i = FRAMES; i < POSES; i++) {
        mt_setting turn = {MT_CHANNEL_ROTATION, .target = i % 5},
                   scale = {MT_CHANNEL_SCALE, .target = i % 3};
        fill_by_euler(turn.value, 180);
        fill(scale.value, 3, 2);
        mt_given_pose *pose;
        require(mt_poses_add_given(poses, context, &pose));
        require(mt_push(pose->settings, turn));
        require(mt_push(pose->settings, scale));
    }
    return poses;
}

/* The morph reaches only the first vertices, and only the first half mixes kinds of blending. */
static mt_indexed_mesh make_mesh(struct mt_deformers *deformers) {
    static const float shares[4][4] = {
        {1}, {0.7f, 0.3f}, {0.5f, 0.3f, 0.2f}, {0.4f, 0.3f, 0.2f, 0.1f}};
    static float positions[3 * VERTICES], normals[3 * VERTICES], tangents[4 * VERTICES];
    static float texcoords[2 * VERTICES], weights[4 * VERTICES];
    static uint16_t joints[4 * VERTICES], extra_joints[3 * VERTICES];
    static float extra_weights[3 * VERTICES];
    static uint32_t extra_starts[VERTICES + 1];
    fill(positions, MT_LENGTH(positions), 3);
    fill(normals, MT_LENGTH(normals), 1);
    fill(texcoords, MT_LENGTH(texcoords), 1);
    mt_morph_target target = {0};
    for (uint32_t v = 0; v < VERTICES; v++) {
        fill(tangents + 4 * v, 3, 1);
        tangents[4 * v + 3] = 1;
        for (uint32_t i = 0; i < 4; i++) {
            joints[4 * v + i] = (uint16_t)((v / 4 + 5 * i) % JOINTS);
            weights[4 * v + i] = shares[v % 4][i];
        }
        extra_starts[v + 1] = extra_starts[v] + (v >= 200 && v < 500 ? v % 4 : 0);
        for (uint32_t i = extra_starts[v]; i < extra_starts[v + 1]; i++) {
            extra_joints[i] = (uint16_t)(i % JOINTS);
            extra_weights[i] = 0.02f;
            weights[4 * (size_t)v] -= 0.02f;
        }
        mt_blending blending = {.blend = v < VERTICES / 2 ? v % 3 : MT_BLEND_LINEAR};
        fill(blending.center, 3, 1);
        fill(blending.anchors[0], 3, 1);
        fill(blending.anchors[1], 3, 1);
        require(mt_push(deformers->blendings, blending));
        require(v < 99 ? mt_push(target.elements, v) : MT_OK);
    }
    require(mt_append(target.positions, normals, 3 * mt_count(target.elements)));
    require(mt_append(target.normals, positions, 3 * mt_count(target.elements)));
    require(mt_append(target.texcoords, tangents, 2 * mt_count(target.elements)));
    require(mt_push(deformers->morph_targets, target));
    return (mt_indexed_mesh){VERTICES,
                             positions,
                             normals,
                             tangents,
                             texcoords,
                             .joints = joints,
                             .weights = weights,
                             .deformers = deformers,
                             .extra_starts = extra_starts,
                             .extra_joints = extra_joints,
                             .extra_weights = extra_weights};
}

static void write_skinned(mt_skin_job job, const mt_context *context, FILE *out) {
    static uint8_t buffers[3][POSES * VERTICES * 32];
    static mt_bounds bounds[POSES];
    double errors[MT_MAX_ATTRIBUTES] = {0};
    job.bounds = bounds;
    job.errors = errors;
    for (size_t b = 0; b < MT_LENGTH(buffers); b++) {
        job.buffers[b] = buffers[b];
    }
    require(mt_skin(&job, context));
    for (size_t b = 0; b < MT_LENGTH(buffers); b++) {
        fwrite(buffers[b], job.layout->strides[b], job.pose_count * VERTICES, out);
    }
    fwrite(bounds, sizeof *bounds, job.pose_count, out);
    fwrite(errors, sizeof errors, 1, out);
}

static mt_kernel kernel_named(const char *name) {
    return strcmp(name, "neon") == 0   ? MT_KERNEL_NEON
           : strcmp(name, "avx2") == 0 ? MT_KERNEL_AVX2
                                       : MT_KERNEL_SCALAR;
}

int main(int argc, char **argv) {
    const mt_context context = {.on_diagnostic = show,
                                .kernel = argc == 3 ? kernel_named(argv[1]) : MT_KERNEL_AUTO};
    FILE *out = argc == 3 && mt_kernel_available(context.kernel) ? fopen(argv[2], "wb") : NULL;
    if (!out) {
        fputs("usage: pose_to_buffer KERNEL FILE, with a kernel that this CPU has\n", stderr);
        return 2;
    }
    static float palettes[POSES * JOINTS * 16], morph_weights[POSES];
    mt_rig *rig = make_rig(&context);
    mt_poses *poses = make_poses(rig, &context);
    require(mt_poses_evaluate(poses, 0, POSES, palettes, morph_weights, &context));
    fwrite(palettes, sizeof palettes, 1, out);

    static struct mt_deformers deformers;
    const mt_indexed_mesh mesh = make_mesh(&deformers);
    for (mt_skin_method method = MT_SKIN_AUTO; method <= MT_SKIN_DUAL_QUATERNION; method++) {
        mt_skinner *skinner;
        require(mt_skinner_create(&mesh, &(mt_skinner_options){JOINTS, 1, .method = method},
                                  &context, &skinner));
        for (size_t i = 0; i < 2 * MT_LENGTH(layouts); i++) { /* the last lanes part full, or not */
            write_skinned((mt_skin_job){skinner, POSES - 1 + i % 2, palettes, morph_weights,
                                        .layout = &layouts[i / 2]},
                          &context, out);
        }
        mt_skinner_free(skinner);
    }
    mt_poses_free(poses);
    mt_rig_free(rig);
    return ferror(out) | (fclose(out) != 0);
}
