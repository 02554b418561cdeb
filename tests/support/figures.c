#include "support/figures.h"

#include "rig/rotation.h"

#include <stdio.h>

/* clang-format off */
const naming namings[] = {
    {{"Left", "Right"}, {"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine2", "mixamorig:Neck",
        "mixamorig:Head", "mixamorig:*Shoulder", "mixamorig:*Arm", "mixamorig:*ForeArm",
        "mixamorig:*Hand", "mixamorig:*UpLeg", "mixamorig:*Leg", "mixamorig:*Foot",
        "mixamorig:*ToeBase"}},
    {{"l", "r"}, {"pelvis", "spine_01", "spine_03", "neck_01", "head", "clavicle_*", "upperarm_*",
        "lowerarm_*", "hand_*", "thigh_*", "calf_*", "foot_*", "ball_*"}},
    {{"left", "right"}, {"hips", "spine", "chest", "neck", "head", "*Shoulder", "*UpperArm",
        "*LowerArm", "*Hand", "*UpperLeg", "*LowerLeg", "*Foot", "*Toes"}},
    {{"L", "R"}, {"DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-spine.004", "DEF-spine.006",
        "DEF-shoulder.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*", "DEF-thigh.*",
        "DEF-shin.*", "DEF-foot.*", "DEF-toe.*"}},
    {{"L", "R"}, {"Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Neck", "Bip01 Head",
        "Bip01 * Clavicle", "Bip01 * UpperArm", "Bip01 * Forearm", "Bip01 * Hand", "Bip01 * Thigh",
        "Bip01 * Calf", "Bip01 * Foot", "Bip01 * Toe0"}},
    {{"Left", "Right"}, {"Hips", "Chest", "Chest2", "Neck", "Head", "*Collar", "*Shoulder", "*Elbow",
        "*Wrist", "*Hip", "*Knee", "*Ankle", "*Toe"}},
    {{"l", "r"}, {"root", "lowerback", "thorax", "lowerneck", "head", "*clavicle", "*humerus",
        "*radius", "*wrist", "*femur", "*tibia", "*foot", "*toes"}},
    {{"左", "右"}, {"センター", "上半身", "上半身2", "首", "頭", "*肩", "*腕", "*ひじ", "*手首", "*足",
        "*ひざ", "*足首", "*つま先"}},
    {{"7", "8"}, {"b0", "b1", "b2", "b3", "b4", "b*0", "b*1", "b*2", "b*3", "b*4", "b*5", "b*6",
        "b*7"}},
    {{NULL}, {NULL}},
};
/* clang-format on */

static vec3s rest_point(figure_shape shape, int joint) {
    static const float heights[] = {1.05F, 1.15F, 1.35F, 1.55F, 1.65F};
    if (joint < TRUNK_JOINTS) {
        return (vec3s){{0, heights[joint], 0}};
    }
    const mt_sin_cos drop = mt_sin_cos_degrees(shape.arm_drop);
    const float hip = 0.1F + shape.wider_hips;
    const vec3s points[] = {{{0.03F, 1.5F, 0}},
                            {{0.2F, 1.5F, 0}},
                            {{0.2F + 0.3F * (float)drop.cos, 1.5F - 0.3F * (float)drop.sin, 0}},
                            {{0.2F + 0.55F * (float)drop.cos, 1.5F - 0.55F * (float)drop.sin, 0}},
                            {{hip, 1, 0}},
                            {{hip, 0.55F + shape.higher_knee, 0}},
                            {{hip, 0.1F, 0}},
                            {{hip, 0, 0.15F}}};
    vec3s point = points[(joint - TRUNK_JOINTS) % SIDE_JOINTS];
    point.x *= joint < RIGHT(0) ? 1 : -1;
    return point;
}

mt_rig *make_figure(figure_shape shape) {
    const naming *scheme = &namings[shape.naming];
    char names[FIGURE_JOINTS][40];
    mt_joint joints[FIGURE_JOINTS];
    versors orientations[FIGURE_JOINTS];
    for (int i = 0; i < FIGURE_JOINTS; i++) {
        const int part = i < TRUNK_JOINTS ? -1 : (i - TRUNK_JOINTS) % SIDE_JOINTS;
        const char *name = scheme->names[part < 0 ? i : TRUNK_JOINTS + part];
        const int before = (int)strcspn(name, "*");
        snprintf(names[i], sizeof names[i], "%.*s%s%s", before, name,
                 part < 0 ? "" : scheme->sides[i >= RIGHT(0)], name + before + (part >= 0));
        const int parent = part == CLAVICLE ? CHEST : part == HIP ? HIPS : i - 1;
        orientations[i] = glms_quat_identity();
        if (shape.axes) {
            random_rotation(&shape.axes, orientations[i].raw);
        }
        const versors back =
            parent < 0 ? mt_quat_of_euler(shape.turn) : glms_quat_conjugate(orientations[parent]);
        const vec3s bone = glms_vec3_sub(rest_point(shape, i),
                                         parent < 0 ? glms_vec3_zero() : rest_point(shape, parent));
        joints[i] = (mt_joint){.name = names[i], .parent = (uint32_t)parent};
        mt_vec3_store(joints[i].rest.translation, glms_vec3_scale(glms_quat_rotatev(back, bone),
                                                                  shape.scale ? shape.scale : 1));
        mt_quat_store(joints[i].rest.rotation, glms_quat_mul(back, orientations[i]));
    }
    mt_rig *rig;
    assert_ok(mt_rig_build(&(mt_rig_data){joints, FIGURE_JOINTS, NULL, 0}, NULL, &rig));
    return rig;
}

mt_clip *make_step(void) {
    enum { KEYS = 31 };
    static const struct {
        int joint;
        float from[3], to[3];
    } turns[] = {{LEFT(HIP), {-15, 0, 0}, {15, 0, 0}},
                 {LEFT(ANKLE), {15, 0, 0}, {-15, 0, 0}},
                 {RIGHT(HIP), {-10, 0, 0}, {-60, 0, 0}},
                 {RIGHT(KNEE), {90, 0, 0}, {80, 0, 0}},
                 {LEFT(SHOULDER), {0, 0, -70}, {20, -30, 40}},
                 {LEFT(ELBOW), {0, -20, 0}, {0, -90, 0}},
                 {RIGHT(SHOULDER), {0, 40, 0}, {0, 0, 70}},
                 {RIGHT(ELBOW), {0, 60, 0}, {0, 10, 0}},
                 {SPINE, {0, -20, 0}, {15, 20, 0}},
                 {LEFT(WRIST), {0, 0, 0}, {60, 0, 0}}};
    mt_rig *skeleton = make_figure((figure_shape){0});
    float times[KEYS], path[KEYS][3], rotations[MT_LENGTH(turns)][KEYS][4];
    mt_clip_track tracks[MT_LENGTH(turns) + 1] = {
        {skeleton->joints[HIPS].name, MT_CHANNEL_TRANSLATION, KEYS, times, path[0], MT_LINEAR}};
    for (int key = 0; key < KEYS; key++) {
        times[key] = (float)key / (KEYS - 1);
        const mt_sin_cos lean = mt_sin_cos_degrees(30 * times[key] - 15);
        mt_vec3_store(path[key],
                      (vec3s){{0, 0.15F + 0.9F * (float)lean.cos, 0.9F * (float)lean.sin}});
        for (size_t i = 0; i < MT_LENGTH(turns); i++) {
            const vec3s degrees =
                glms_vec3_lerp(mt_vec3_load(turns[i].from), mt_vec3_load(turns[i].to), times[key]);
            mt_quat_store(rotations[i][key], mt_quat_of_euler(degrees.raw));
            tracks[i + 1] = (mt_clip_track){skeleton->joints[turns[i].joint].name,
                                            MT_CHANNEL_ROTATION,
                                            KEYS,
                                            times,
                                            rotations[i][0],
                                            MT_LINEAR};
        }
    }
    mt_clip *clip;
    const mt_clip_data data = {"step", tracks, MT_LENGTH(tracks), skeleton, false};
    assert_ok(mt_clip_build(&data, NULL, &clip));
    mt_rig_free(skeleton);
    return clip;
}

void pose_joints(const mt_rig *rig, double seconds, mat4s *matrices) {
    mt_poses *poses;
    assert_ok(mt_poses_create(rig, NULL, &poses));
    assert_ok(mt_poses_add_time(poses, mt_rig_animation_count(rig) - 1, seconds, NULL));
    assert_ok(mt_poses_evaluate_joints(poses, 0, 1, (float *)matrices, NULL));
    mt_poses_free(poses);
}
