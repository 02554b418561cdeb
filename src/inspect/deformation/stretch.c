/* Edges that a pose pulls far past their length at rest.
 *
 * With weights u and v at its ends a and b, skin matrices M, and any one joint r, a posed edge is
 *     sum of u[j] M[j] (a - b)  +  sum of (u[j] - v[j]) (M[j] - M[r]) b.
 * The first sum is no longer than the edge, scaled. So the edge can only be too long if some joint
 * takes b far from where r does, and that is what the screen measures. */
#include "base/math/segment.h"
#include "base/threads/parallel.h"
#include "inspect/deformation/rules.h"
#include "mesh/morphs.h"

/* The screen allows for joints that grow by this much. An axis then grows by 3 at the most. */
static const float screened_scale = 1.73F, screened_axis_scale = 3;

typedef struct mt_edge_lengths {
    float rest, longest;
} edge_lengths;

typedef struct setup {
    mt_stretch_rule *rule;
    const mt_character *character;
    float *changes; /* per joint: u - v, and 0 between edges */
    bool *morphed;  /* per position */
} setup;

static float rest_scale(const mt_character *character, uint32_t joint) {
    const float scale = character->bones[joint].rest.scale;
    return scale > 0 ? scale : 1;
}

/* Bind space is the measure, because a rest pose may itself be bent. */
static edge_lengths measure(const mt_character *character, const uint32_t ends[2]) {
    float scale = 0;
    for (size_t end = 0; end < 2; end++) {
        const mt_influences row = mt_character_weights(character, ends[end]);
        scale = row.count == 0 ? MT_MAX(scale, 1) : scale;
        for (uint32_t i = 0; i < row.count; i++) {
            scale = MT_MAX(scale, rest_scale(character, row.joints[i]));
        }
    }
    const mt_dvec3 *positions = character->model->positions;
    const double rest = scale * mt_distance(positions[ends[0]], positions[ends[1]]);
    const double longest = MT_MAX(rest * character->limits.max_stretch,
                                  rest + character->limits.min_growth * character->size);
    return (edge_lengths){(float)rest, (float)MT_MIN(longest, FLT_MAX)};
}

static void measure_range(void *user, size_t begin, size_t end, unsigned worker) {
    (void)worker;
    const setup *with = user;
    for (size_t edge = begin; edge < end; edge++) {
        with->rule->lengths[edge] = measure(with->character, with->character->edges[edge].ends);
    }
}

static void add_changes(float *changes, mt_influences row, float sign) {
    for (uint32_t i = 0; i < row.count; i++) {
        changes[row.joints[i]] += sign * row.weights[i];
    }
}

static mt_status screen_edge(const setup *with, uint32_t edge, const mt_influences rows[2],
                             float slack) {
    add_changes(with->changes, rows[0], 1);
    add_changes(with->changes, rows[1], -1);
    const uint32_t reference = rows[0].joints[0];
    with->changes[reference] = 0;
    float total = 0; /* counts a joint of both ends once, at the first */
    for (size_t end = 0; end < 2; end++) {
        for (uint32_t i = 0; i < rows[end].count; i++) {
            const float change = with->changes[rows[end].joints[i]];
            total += MT_MAX(end == 0 ? change : -change, 0);
        }
    }
    const mt_dvec3 point = with->character->model->positions[with->character->edges[edge].ends[1]];
    for (size_t end = 0; end < 2; end++) {
        for (uint32_t i = 0; i < rows[end].count; i++) {
            const uint32_t joint = rows[end].joints[i];
            if (with->changes[joint] != 0) {
                with->changes[joint] = 0;
                MT_TRY(mt_screen_add(&with->rule->screen, reference, joint,
                                     (mt_suspect){slack / total, edge}, point));
            }
        }
    }
    return MT_OK;
}

static mt_status file_edge(const setup *with, uint32_t edge) {
    const mt_character *character = with->character;
    mt_stretch_rule *rule = with->rule;
    const uint32_t *ends = character->edges[edge].ends;
    const edge_lengths lengths = rule->lengths[edge];
    const mt_influences rows[2] = {mt_character_weights(character, ends[0]),
                                   mt_character_weights(character, ends[1])};
    const bool is_linear = (rows[0].count < 2 || mt_blends_linearly(character, ends[0])) &&
                           (rows[1].count < 2 || mt_blends_linearly(character, ends[1]));
    const float slack = lengths.longest - screened_axis_scale * lengths.rest;
    rule->needs_skinner |= !is_linear;
    if (!is_linear || !(slack > 0) || (rows[0].count == 0) != (rows[1].count == 0)) {
        return mt_push(rule->unscreened, edge);
    }
    if (with->morphed[ends[0]] || with->morphed[ends[1]]) {
        MT_TRY(mt_push(rule->morphed, edge));
    }
    return mt_same_influences(rows[0], rows[1]) ? MT_OK : screen_edge(with, edge, rows, slack);
}

static mt_status file_edges(setup *with, mt_pool *pool) {
    MT_TRY(mt_resize_zeroed(with->changes, mt_count(with->character->bones)));
    MT_TRY(mt_mark_moved_positions(with->character->model, &with->morphed));
    MT_TRY(mt_resize(with->rule->lengths, mt_count(with->character->edges)));
    mt_parallel_for(pool, mt_count(with->character->edges), 1 << 15, measure_range, with);
    for (uint32_t edge = 0; edge < mt_count(with->character->edges); edge++) {
        MT_TRY(file_edge(with, edge));
    }
    return MT_OK;
}

mt_status mt_stretch_init(mt_stretch_rule *rule, const mt_character *character, mt_pool *pool) {
    setup with = {.rule = rule, .character = character};
    const mt_status status = file_edges(&with, pool);
    mt_release(with.changes);
    mt_release(with.morphed);
    return status;
}

static mt_float4 moved_by(const mt_joint_pose *joint, const float point[3]) {
    const mt_float4 *columns = (const mt_float4 *)joint->matrix.raw;
    return columns[0] * point[0] + columns[1] * point[1] + columns[2] * point[2] + columns[3];
}

static mt_float4 posed_position(const mt_stretch_rule *rule, const mt_character *character,
                                uint32_t position) {
    const mt_indexed_mesh *mesh = rule->is_skinned ? &character->posed.mesh : character->mesh;
    const float *point = mesh->positions + 3 * (size_t)character->vertices[position];
    const mt_influences row = mt_character_weights(character, position);
    if (rule->is_skinned || row.count == 0) {
        return (mt_float4){point[0], point[1], point[2], 1};
    }
    mt_float4 sum = {0};
    for (uint32_t i = 0; i < row.count; i++) {
        sum += moved_by(&character->joints[row.joints[i]], point) * row.weights[i];
    }
    return sum;
}

static float length_of(mt_float4 vector) {
    return sqrtf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

/* How many times larger the pose makes the joint that the position mostly follows. */
static float growth_at(const mt_character *character, uint32_t position) {
    const mt_influences row = mt_character_weights(character, position);
    return row.count > 0
               ? character->joints[row.joints[0]].scale / rest_scale(character, row.joints[0])
               : 1;
}

static void judge_edge(mt_stretch_rule *rule, const mt_character *character, uint32_t edge) {
    const uint32_t *ends = character->edges[edge].ends;
    const edge_lengths lengths = rule->lengths[edge];
    const float length = length_of(posed_position(rule, character, ends[0]) -
                                   posed_position(rule, character, ends[1]));
    if (!(length > lengths.longest)) {
        return;
    }
    /* A part that grows as a whole is not stretched. */
    const float growth = glm_min(growth_at(character, ends[0]), growth_at(character, ends[1]));
    const float score = length / (lengths.longest * glm_max(growth, 1));
    if (score > 1) {
        mt_worst_offer(&rule->worst, (mt_breach){score, length, edge, MT_NONE, character->now});
    }
}

/* The furthest apart that the pair's joints can take a point within its bounds. */
static float disagreement(const mt_character *character, const mt_screened_pair *pair) {
    const mt_joint_pose *a = &character->joints[pair->joints[0]],
                        *b = &character->joints[pair->joints[1]];
    float middle[3], spread = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const double low = pair->bounds.min[axis], high = pair->bounds.max[axis];
        middle[axis] = (float)((low + high) / 2);
        spread += (float)((high - low) / 2) * length_of(*(const mt_float4 *)a->matrix.raw[axis] -
                                                        *(const mt_float4 *)b->matrix.raw[axis]);
    }
    return length_of(moved_by(a, middle) - moved_by(b, middle)) + spread;
}

static bool is_past_screen(const mt_character *character) {
    bool past = false;
    for (uint32_t joint = 0; joint < mt_count(character->joints); joint++) {
        past |= character->bones[joint].moves_skin &&
                character->joints[joint].scale > screened_scale * rest_scale(character, joint);
    }
    return past;
}

mt_status mt_stretch_judge(mt_stretch_rule *rule, mt_character *character,
                           const mt_context *context) {
    const bool judges_all = is_past_screen(character);
    rule->is_skinned = judges_all || rule->needs_skinner || character->is_morphed;
    if (rule->is_skinned) {
        MT_TRY(mt_posed_mesh_set(&character->posed, character->now.take->poses, character->now.pose,
                                 context));
    }
    if (judges_all) {
        for (uint32_t edge = 0; edge < mt_count(character->edges); edge++) {
            judge_edge(rule, character, edge);
        }
        return MT_OK;
    }
    for (size_t i = 0; i < mt_count(rule->unscreened); i++) {
        judge_edge(rule, character, rule->unscreened[i]);
    }
    for (size_t i = 0; character->is_morphed && i < mt_count(rule->morphed); i++) {
        judge_edge(rule, character, rule->morphed[i]);
    }
    for (size_t p = 0; p < mt_count(rule->screen.pairs); p++) {
        const mt_screened_pair *pair = &rule->screen.pairs[p];
        const float apart = disagreement(character, pair);
        for (size_t i = 0; apart > pair->threshold && i < mt_count(pair->suspects); i++) {
            if (apart > pair->suspects[i].threshold) {
                judge_edge(rule, character, pair->suspects[i].item);
            }
        }
    }
    return MT_OK;
}

static float weight_of(mt_influences row, uint32_t joint) {
    for (uint32_t i = 0; i < row.count; i++) {
        if (row.joints[i] == joint) {
            return row.weights[i];
        }
    }
    return 0;
}

/* The joint with the most leverage on one end that the other end lacks. One that both ends have
 * is more likely to belong there. */
static void lay_blame(const mt_character *character, const uint32_t ends[2], mt_breach *breach) {
    breach->position = ends[0];
    double most = -INFINITY;
    for (size_t end = 0; end < 2; end++) {
        const mt_influences row = mt_character_weights(character, ends[end]);
        const mt_influences other = mt_character_weights(character, ends[!end]);
        for (uint32_t i = 0; i < row.count; i++) {
            const float shared = weight_of(other, row.joints[i]);
            const double reach = mt_distance_to_bone(
                character, character->model->positions[ends[end]], row.joints[i]);
            const double leverage = (row.weights[i] - shared) * reach * (shared > 0 ? 0.25 : 1);
            if (leverage > most) {
                most = leverage;
                breach->position = ends[end];
                breach->joint = row.joints[i];
            }
        }
    }
}

void mt_stretch_report(const mt_stretch_rule *rule, const mt_character *character,
                       const mt_context *context) {
    mt_worst worst = rule->worst;
    if (worst.count == 0) {
        return;
    }
    const uint32_t edge = worst.breach.position;
    lay_blame(character, character->edges[edge].ends, &worst.breach);
    char label[MT_LABEL_BYTES];
    const mt_finding finding =
        mt_finding_of(character, &worst, MT_W_STRETCHED_EDGE, "an edge", label);
    const char *joint = finding.location.joint;
    mt_report_finding(context, &finding, "is stretched from %.3g to %.3g%s%s%s",
                      (double)rule->lengths[edge].rest, worst.breach.amount,
                      joint ? " by joint '" : "", joint ? joint : "", joint ? "'" : "");
}

void mt_stretch_free(mt_stretch_rule *rule) {
    mt_release(rule->lengths);
    mt_release(rule->unscreened);
    mt_release(rule->morphed);
    mt_screen_free(&rule->screen);
}
