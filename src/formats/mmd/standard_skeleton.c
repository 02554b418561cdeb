/* The figure faces +Z, with its arms 37 degrees below level. */
#include "formats/mmd/standard_skeleton.h"

#include "base/math/trig.h"

#include <stdio.h>

typedef struct bone {
    const char *name, *parent;
    float offset[3];
} bone;

static const bone trunk[] = {
    {"全ての親", "", {0, 0, 0}},         {"センター", "全ての親", {0, 8, 0}},
    {"グルーブ", "センター", {0, 0, 0}}, {"腰", "グルーブ", {0, 4, 0}},
    {"下半身", "腰", {0, 0.8F, 0}},      {"上半身", "腰", {0, 0.8F, 0}},
    {"上半身2", "上半身", {0, 1.2F, 0}}, {"首", "上半身2", {0, 2.3F, 0}},
    {"頭", "首", {0, 0.9F, 0}},
};

/* Those of the left side, without the side's sign. */
static const bone limbs[] = {
    {"肩", "上半身2", {0.3F, 2, 0}},
    {"腕", "肩", {1, -0.2F, 0}},
    {"腕捩", "腕", {1.2F, -0.9F, 0}},
    {"ひじ", "腕捩", {0.8F, -0.6F, 0}},
    {"手捩", "ひじ", {1.2F, -0.9F, 0}},
    {"手首", "手捩", {0.8F, -0.6F, 0}},
    {"親指０", "手首", {0.1F, -0.2F, 0.2F}},
    {"親指１", "親指０", {0.15F, -0.2F, 0.2F}},
    {"親指２", "親指１", {0.15F, -0.2F, 0.1F}},
    {"人指１", "手首", {0.68F, -0.51F, 0.27F}},
    {"人指２", "人指１", {0.28F, -0.21F, 0}},
    {"人指３", "人指２", {0.2F, -0.15F, 0}},
    {"中指１", "手首", {0.72F, -0.54F, 0.09F}},
    {"中指２", "中指１", {0.28F, -0.21F, 0}},
    {"中指３", "中指２", {0.2F, -0.15F, 0}},
    {"薬指１", "手首", {0.68F, -0.51F, -0.09F}},
    {"薬指２", "薬指１", {0.28F, -0.21F, 0}},
    {"薬指３", "薬指２", {0.2F, -0.15F, 0}},
    {"小指１", "手首", {0.64F, -0.48F, -0.27F}},
    {"小指２", "小指１", {0.2F, -0.15F, 0}},
    {"小指３", "小指２", {0.16F, -0.12F, 0}},
    {"足", "下半身", {0.9F, -2, 0}},
    {"ひざ", "足", {0, -4.5F, 0.1F}},
    {"足首", "ひざ", {0, -5, -0.3F}},
    {"つま先", "足首", {0, -1.3F, 2}},
    {"足IK親", "全ての親", {0.9F, 0, -0.2F}},
    {"足ＩＫ", "足IK親", {0, 1.3F, 0}},
    {"つま先ＩＫ", "足ＩＫ", {0, -1.3F, 2}},
};

typedef struct sided_name {
    char text[32];
} sided_name;

static sided_name on_side(const char *side, const char *name) {
    sided_name sided;
    snprintf(sided.text, sizeof sided.text, "%s%s", side, name);
    return sided;
}

/* The bone of that side, or else the trunk's. */
static uint32_t find(const mt_rig *rig, const char *side, const char *name) {
    const sided_name sided = on_side(side, name);
    const uint32_t joint = mt_rig_find_joint(rig, sided.text);
    return joint != MT_NONE ? joint : mt_rig_find_joint(rig, name);
}

static mt_status add_bones(mt_rig *rig, const bone *bones, size_t count, const char *side,
                           float sign) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t parent = find(rig, side, bones[i].parent);
        MT_TRY(mt_rig_add_joint(rig, on_side(side, bones[i].name).text, i, MT_NOWHERE, NULL));
        mt_joint *joint = &mt_last(rig->joints);
        joint->parent = parent;
        memcpy(joint->rest.translation, bones[i].offset, sizeof bones[i].offset);
        joint->rest.translation[0] *= sign;
    }
    return MT_OK;
}

static mt_status add_chain(mt_rig *rig, uint32_t goal, mt_ik_chain chain, const mt_ik_link *links) {
    chain.first_link = (uint32_t)mt_count(rig->mmd.links);
    MT_TRY(mt_append(rig->mmd.links, links, chain.link_count));
    return mt_push(rig->mmd.bones, (mt_bone_rule){goal, {.source = MT_NONE}, chain});
}

static mt_status add_side(mt_rig *rig, const char *side, float sign) {
    MT_TRY(add_bones(rig, limbs, MT_LENGTH(limbs), side, sign));
    const uint32_t ankle = find(rig, side, "足首"), toes = find(rig, side, "つま先");
    const mt_ik_link leg[] = {{find(rig, side, "ひざ"), 1, true, {0.01F}, {(float)MT_PI}},
                              {.joint = find(rig, side, "足"), .height = 2}};
    const mt_ik_link foot[] = {{.joint = ankle, .height = 1}};
    MT_TRY(add_chain(rig, find(rig, side, "足ＩＫ"), (mt_ik_chain){ankle, 40, 2, 0, 2}, leg));
    return add_chain(rig, find(rig, side, "つま先ＩＫ"), (mt_ik_chain){toes, 3, 4, 0, 1}, foot);
}

mt_status mt_mmd_standard_skeleton(mt_rig **rig) {
    MT_TRY(mt_rig_create(rig));
    MT_TRY(add_bones(*rig, trunk, MT_LENGTH(trunk), "", 1));
    MT_TRY(add_side(*rig, "左", 1));
    MT_TRY(add_side(*rig, "右", -1));
    return mt_rig_finish(*rig, MT_NOWHERE, NULL);
}
