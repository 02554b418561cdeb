/* What a model loses on leaving MMD's formats. */
#include "mesh/mmd_features.h"

#include "rig/rig.h"

mt_mmd_features mt_model_mmd_features(const mt_model *model) {
    const mt_mmd_rules rules = model->rig ? model->rig->mmd : (mt_mmd_rules){0};
    bool sdef = false, qdef = false, ik = false, append = false;
    for (size_t i = 0; i < mt_count(model->blendings); i++) {
        sdef |= model->blendings[i].blend == MT_BLEND_SDEF;
        qdef |= model->blendings[i].blend == MT_BLEND_DUAL_QUATERNION;
    }
    for (size_t i = 0; i < mt_count(rules.bones); i++) {
        ik |= rules.bones[i].ik.link_count > 0;
        append |= rules.bones[i].append.source != MT_NONE;
    }
    const struct {
        bool present;
        const char *name;
    } features[] = {{sdef, "SDEF"},
                    {qdef, "QDEF"},
                    {ik, "IK"},
                    {append, "append"},
                    {mt_count(rules.bone_morphs) > 0, "bone morphs"},
                    {mt_count(rules.group_members) > 0, "group morphs"}};
    mt_mmd_features list = {""};
    char *end = list.text;
    for (size_t i = 0; i < MT_LENGTH(features); i++) {
        if (features[i].present) {
            end = stpcpy(stpcpy(end, end == list.text ? "" : ", "), features[i].name);
        }
    }
    return list;
}

void mt_model_warn_of_mmd_features(const mt_model *model, const mt_context *context) {
    const mt_mmd_features features = mt_model_mmd_features(model);
    if (features.text[0]) {
        mt_warn(context, MT_W_LOST_IN_OUTPUT, mt_in_file(model->path),
                "not kept without the rig: %s", features.text);
    }
}
