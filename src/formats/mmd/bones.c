/* The bones of a PMX or PMD as joints, and their appends and chains as rules that always finish. */
#include "base/sort.h"
#include "formats/mmd/builder.h"

enum {
    MAX_ITERATIONS = 4096,
    /* Joint matrices that one pose's rules may compute. A figure's legs need about 500. */
    MAX_WORK = 20 * 1000 * 1000
};

mt_status mt_mmd_add_bone(mt_mmd_builder *builder, vec3s position, uint32_t parent) {
    const mt_mmd_source *source = &builder->source;
    mt_rig *rig = builder->model->rig;
    MT_TRY(mt_mmd_name_record(builder));
    MT_TRY(mt_rig_add_joint(rig, builder->text, source->record_index, mt_mmd_place(source),
                            source->context));
    mt_last(rig->joints).parent = parent;
    return mt_push(builder->bone_positions, position);
}

mt_status mt_mmd_add_rule(mt_mmd_builder *builder, uint32_t joint, int64_t stage) {
    const mt_bone_rule rule = {
        .joint = joint,
        .append.source = MT_NONE,
        .ik = {.effector = MT_NONE,
               .first_link = (uint32_t)mt_count(builder->model->rig->mmd.links)}};
    return mt_push(builder->rules,
                   (mt_mmd_staged_rule){rule, stage, builder->source.record_offset});
}

mt_status mt_mmd_add_link(mt_mmd_builder *builder, uint32_t joint, const float *limits) {
    mt_ik_link link = {.joint = joint, .limited = limits != NULL};
    bool can_turn = !link.limited;
    for (int axis = 0; limits && axis < 3; axis++) {
        const float sign = axis == 2 ? 1 : -1; /* mirroring z reverses turns about x and y */
        link.min[axis] = MT_MIN(sign * limits[axis], sign * limits[3 + axis]);
        link.max[axis] = MT_MAX(sign * limits[axis], sign * limits[3 + axis]);
        can_turn = can_turn || link.min[axis] != 0 || link.max[axis] != 0;
    }
    if (joint == MT_NONE || !can_turn) {
        return MT_OK;
    }
    mt_last(builder->rules).rule.ik.link_count++;
    return mt_push(builder->model->rig->mmd.links, link);
}

typedef struct skeleton {
    mt_mmd_builder *builder;
    mt_rig *rig;
    /* One per joint. */
    uint32_t *next;
    uint32_t *marks;
    uint32_t *depths;
    uint64_t work;
    mt_fault stray_links;
} skeleton;

static void warn_of_bones(const skeleton *bones, mt_fault fault, const char *what) {
    if (fault.count > 0) {
        const mt_mmd_source *source = &bones->builder->source;
        mt_warn_times(source->context, MT_W_BROKEN_REFERENCE, mt_in_file(source->file), fault.count,
                      "bone %zu, '%s', %s", fault.first, bones->rig->joints[fault.first].name,
                      what);
    }
}

/* Cuts `next` wherever following it leads back to the same joint. */
static void break_cycles(skeleton *bones, const char *what) {
    const size_t count = mt_count(bones->next);
    mt_fault cycles = {0};
    memset(bones->marks, 0, count * sizeof *bones->marks);
    for (uint32_t start = 0; start < count; start++) {
        uint32_t joint = start;
        for (; joint != MT_NONE && !bones->marks[joint]; joint = bones->next[joint]) {
            bones->marks[joint] = start + 1;
        }
        if (joint != MT_NONE && bones->marks[joint] == start + 1) {
            bones->next[joint] = MT_NONE;
            mt_fault_note(&cycles, joint);
        }
    }
    warn_of_bones(bones, cycles, what);
}

static mt_status build_tree(skeleton *bones) {
    const mt_mmd_source *source = &bones->builder->source;
    const vec3s *positions = bones->builder->bone_positions;
    mt_rig *rig = bones->rig;
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        bones->next[i] = rig->joints[i].parent;
    }
    break_cycles(bones, "is in a cycle of parents, and becomes a root");
    for (size_t i = 0; i < mt_count(rig->joints); i++) {
        mt_joint *joint = &rig->joints[i];
        joint->parent = bones->next[i];
        const vec3s origin = joint->parent == MT_NONE ? glms_vec3_zero() : positions[joint->parent];
        mt_vec3_store(joint->rest.translation, glms_vec3_sub(positions[i], origin));
        mt_vec3_store(joint->inverse_bind + 12, glms_vec3_sub(glms_vec3_zero(), positions[i]));
        if (!mt_floats_are_finite(joint->rest.translation, 3)) {
            return mt_fail(source->context, MT_E_BAD_NUMBER, mt_in_file(source->file),
                           "bone %zu: it is too far from its parent for a float", i);
        }
    }
    rig->rest_is_bind = true;
    MT_TRY(mt_rig_finish(rig, mt_in_file(source->file), source->context));
    for (size_t i = 0; i < mt_count(rig->order); i++) {
        const uint32_t parent = rig->joints[rig->order[i]].parent;
        bones->depths[rig->order[i]] = parent == MT_NONE ? 1 : bones->depths[parent] + 1;
    }
    return MT_OK;
}

static void break_append_cycles(skeleton *bones) {
    mt_mmd_staged_rule *rules = bones->builder->rules;
    memset(bones->next, 0xFF, mt_count(bones->next) * sizeof *bones->next);
    for (size_t i = 0; i < mt_count(rules); i++) {
        if (rules[i].rule.append.source != MT_NONE) {
            bones->next[rules[i].rule.joint] = rules[i].rule.append.source;
        }
    }
    break_cycles(bones, "is in a cycle of appends, and loses its own");
    for (size_t i = 0; i < mt_count(rules); i++) {
        if (bones->next[rules[i].rule.joint] == MT_NONE) {
            rules[i].rule.append.source = MT_NONE;
        }
    }
}

/* Keeps the links that are ancestors of the effector: no others can move it. */
static void check_chain(skeleton *bones, uint32_t goal, mt_ik_chain *chain) {
    const uint32_t stated_links = chain->link_count;
    chain->link_count = 0;
    if (chain->effector == MT_NONE || stated_links == 0) {
        return;
    }
    uint32_t *lineage = bones->next;
    const uint32_t depth = bones->depths[chain->effector];
    lineage[0] = chain->effector;
    for (uint32_t height = 1; height < depth; height++) {
        lineage[height] = bones->rig->joints[lineage[height - 1]].parent;
    }
    chain->iterations = MT_MIN(chain->iterations, MAX_ITERATIONS);
    chain->max_turn = fabsf(chain->max_turn);
    bones->work += depth + bones->depths[goal];

    mt_ik_link *links = bones->rig->mmd.links + chain->first_link;
    for (uint32_t i = 0; i < stated_links; i++) {
        links[i].height = depth - bones->depths[links[i].joint];
        if (links[i].height >= depth || lineage[links[i].height] != links[i].joint) {
            mt_fault_note(&bones->stray_links, links[i].joint);
        } else if (links[i].height > 0) {
            bones->work += (uint64_t)chain->iterations * (links[i].height + 1);
            links[chain->link_count++] = links[i];
        }
    }
}

static int by_stage(const void *left, const void *right) {
    const mt_mmd_staged_rule *a = left, *b = right;
    return a->stage != b->stage ? MT_ORDER(a->stage, b->stage) : MT_ORDER(a->offset, b->offset);
}

static mt_status build_rules(skeleton *bones) {
    const mt_mmd_source *source = &bones->builder->source;
    mt_mmd_staged_rule *rules = bones->builder->rules;
    if (!rules) {
        return MT_OK;
    }
    break_append_cycles(bones);
    mt_sort(rules, by_stage);
    for (size_t i = 0; i < mt_count(rules); i++) {
        mt_bone_rule rule = rules[i].rule;
        const bool appends = rule.append.source != MT_NONE;
        check_chain(bones, rule.joint, &rule.ik);
        bones->work +=
            appends && rule.append.in_model_space ? bones->depths[rule.append.source] : 0;
        if (bones->work > MAX_WORK) {
            return mt_fail(source->context, MT_E_TOO_LARGE,
                           mt_at_byte(source->file, rules[i].offset),
                           "the IK chains would take over %d steps for each pose", MAX_WORK);
        }
        if (appends || rule.ik.link_count > 0) {
            MT_TRY(mt_push(bones->rig->mmd.bones, rule));
        }
    }
    warn_of_bones(bones, bones->stray_links,
                  "is an IK link but no ancestor of its chain's effector, and is left out");
    return MT_OK;
}

static mt_status build_skeleton(skeleton *bones) {
    const size_t count = mt_count(bones->rig->joints);
    MT_TRY(mt_resize(bones->next, count));
    MT_TRY(mt_resize(bones->marks, count));
    MT_TRY(mt_resize(bones->depths, count));
    MT_TRY(build_tree(bones));
    return build_rules(bones);
}

mt_status mt_mmd_finish_bones(mt_mmd_builder *builder) {
    skeleton bones = {.builder = builder, .rig = builder->model->rig};
    const mt_status status = build_skeleton(&bones);
    mt_release(bones.next);
    mt_release(bones.marks);
    mt_release(bones.depths);
    return status;
}
