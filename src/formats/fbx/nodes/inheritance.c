/* Two of the three ways to inherit take the parent's scale off before the node rotates. One then
 * applies it along the node's own axes. The other leaves it off, and applies only what the parent
 * had itself inherited in one of these ways.
 *
 * If that scale is always the same along each axis, the node's own scale can make up for it.
 * Otherwise a helper between the two takes the node's translation and undoes the scale. Either way,
 * every node of the file ends up exactly where it was. */
#include "base/text/text.h"
#include "formats/fbx/animation/timeline.h"
#include "formats/fbx/animation/tolerance.h"
#include "formats/fbx/nodes/nodes.h"
#include "rig/track.h"

/* A scale that must be undone is kept this far from zero. */
static const double least_scale = 1e-6;

typedef struct node_state {
    uint32_t source;     /* the node whose whole scale multiplies this one's, or MT_NONE */
    uint32_t helper;     /* or MT_NONE */
    uint32_t track;      /* of its scale in the clip at hand, or MT_NONE */
    double scale[3];     /* its own at rest */
    bool scaled, uneven; /* whether its own scale is ever not 1, and its whole scale ever uneven */
    bool undone;         /* some child divides by its scale */
    bool changes;
} node_state;

/* A node's new scale: the product of some nodes' own scales, or of their reciprocals. */
typedef struct factor {
    uint32_t node;
    bool divides;
} factor;

typedef struct product {
    uint32_t target;
    size_t first_factor, end_factor;
} product;

typedef struct resolver {
    fbx_reader *reader;
    node_state *states;
    factor *factors;
    product *products;
    fbx_timeline timeline;
    mt_track *made;
} resolver;

static void note_scale(node_state *state, mt_dvec3 scale) {
    const double slack = 1e-5, limit = 10 * slack * fabs(scale.x);
    state->scaled |= !(fabs(scale.x - 1) <= slack);
    state->uneven |= !(fabs(scale.y - scale.x) <= limit && fabs(scale.z - scale.x) <= limit);
}

static mt_status survey(resolver *r) {
    const mt_scene *scene = r->reader->scene;
    MT_TRY(mt_resize(r->states, mt_count(scene->nodes)));
    for (size_t i = 0; i < mt_count(r->states); i++) {
        const double *s = r->reader->nodes[i].rest.scale;
        r->states[i] = (node_state){MT_NONE, MT_NONE, MT_NONE, .scale = {s[0], s[1], s[2]}};
        note_scale(&r->states[i], (mt_dvec3){s[0], s[1], s[2]});
    }
    for (size_t clip = 0; clip < mt_count(scene->clips); clip++) {
        const mt_track *tracks = scene->clips[clip].animation.tracks;
        for (size_t i = 0; i < mt_count(tracks); i++) {
            for (size_t key = 0;
                 tracks[i].channel == MT_CHANNEL_SCALE && key < mt_count(tracks[i].times); key++) {
                note_scale(&r->states[tracks[i].target],
                           mt_dvec3_of_floats(tracks[i].values + 3 * key));
            }
        }
    }
    return MT_OK;
}

static mt_status add_factor(resolver *r, uint32_t node, bool divides) {
    MT_TRY(mt_fbx_spend(&r->reader->workers->decoder, sizeof(factor)));
    r->states[node].undone |= divides;
    MT_TRY(mt_push(r->factors, (factor){node, divides}));
    mt_last(r->products).end_factor = mt_count(r->factors);
    return MT_OK;
}

static mt_status begin_product(resolver *r, uint32_t target) {
    return mt_push(r->products, (product){target, mt_count(r->factors), mt_count(r->factors)});
}

/* Gives `target` the whole scale of `node`, or its reciprocal. */
static mt_status add_whole_scale(resolver *r, uint32_t target, uint32_t node, bool divides) {
    MT_TRY(begin_product(r, target));
    for (; node != MT_NONE; node = r->states[node].source) {
        MT_TRY(add_factor(r, node, divides));
    }
    return MT_OK;
}

static mt_status insert_helper(resolver *r, uint32_t node, uint32_t parent) {
    fbx_reader *reader = r->reader;
    fbx_pose rest = FBX_IDENTITY_POSE;
    memcpy(rest.translation, reader->nodes[node].rest.translation, sizeof rest.translation);
    memset(reader->nodes[node].rest.translation, 0, sizeof rest.translation);
    char *name = mt_text_format("%s_unscaled", reader->nodes[node].model->name);
    MT_TRY(mt_allocated(name));
    const mt_status status = mt_fbx_add_helper(reader, name, parent, rest, &r->states[node].helper);
    free(name);
    MT_TRY(status);
    reader->scene->nodes[node].parent = r->states[node].helper;
    MT_TRY(add_whole_scale(r, r->states[node].helper, parent, true));
    return add_whole_scale(r, node, node, false);
}

static mt_status plan_node(resolver *r, uint32_t node) {
    const uint32_t parent = r->reader->scene->nodes[node].parent;
    const fbx_inheritance mode = mt_fbx_inheritance(&r->reader->nodes[node].transform);
    if (parent == MT_NONE || mode == FBX_INHERIT_AS_MATRIX) {
        return MT_OK;
    }
    node_state *state = &r->states[node];
    const node_state *above = &r->states[parent];
    state->source = mode == FBX_INHERIT_NO_SCALE ? above->source : parent;
    state->uneven |= state->source != MT_NONE && r->states[state->source].uneven;
    state->changes = above->uneven || (mode == FBX_INHERIT_NO_SCALE && above->scaled);
    if (above->uneven) {
        return insert_helper(r, node, parent);
    }
    if (state->changes) {
        MT_TRY(begin_product(r, node));
        MT_TRY(add_factor(r, node, false));
        MT_TRY(add_factor(r, parent, true));
    }
    return MT_OK;
}

static double away_from_zero(double scale) {
    return fabs(scale) < least_scale ? copysign(least_scale, scale) : scale;
}

/* `tracks` is NULL for the rest pose. */
static void evaluate(const resolver *r, const product *p, const mt_track *tracks, double time,
                     double scale[3]) {
    scale[0] = scale[1] = scale[2] = 1;
    for (size_t f = p->first_factor; f < p->end_factor; f++) {
        const node_state *state = &r->states[r->factors[f].node];
        const bool moves = tracks && state->track != MT_NONE;
        float sample[3] = {0};
        if (moves) {
            mt_track_sample(&tracks[state->track], (float)time, sample);
        }
        for (int i = 0; i < 3; i++) {
            const double own = moves ? sample[i] : state->scale[i];
            scale[i] = r->factors[f].divides ? scale[i] / away_from_zero(own) : scale[i] * own;
        }
    }
}

/* Appends to `made`, unless no factor moves in this clip. */
static mt_status bake_product(resolver *r, const product *p, const mt_animation *clip) {
    fbx_timeline *timeline = &r->timeline;
    fbx_worker *worker = r->reader->workers;
    MT_TRY(mt_fbx_spend(&worker->decoder, (p->end_factor - p->first_factor) * sizeof(factor)));
    MT_TRY(mt_fbx_timeline_begin(timeline, clip->duration));
    bool moves = false;
    for (size_t f = p->first_factor; f < p->end_factor; f++) {
        const uint32_t track = r->states[r->factors[f].node].track;
        moves |= track != MT_NONE;
        MT_TRY(track != MT_NONE ? mt_fbx_timeline_add_track(timeline, &clip->tracks[track])
                                : MT_OK);
    }
    if (!moves) {
        return MT_OK;
    }
    MT_TRY(mt_fbx_timeline_add_frames(timeline, 0, clip->duration,
                                      r->reader->settings.frames_per_second));
    const size_t count = mt_count(timeline->times);
    MT_TRY(mt_fbx_spend(&worker->decoder,
                        count * (p->end_factor - p->first_factor) * FBX_BYTES_PER_SAMPLE));
    MT_TRY(mt_push(r->made, (mt_track){MT_CHANNEL_SCALE, p->target, .interpolation = MT_LINEAR}));
    mt_track *track = &mt_last(r->made);
    MT_TRY(mt_fbx_timeline_start_track(timeline, track));
    for (size_t key = 0; key < count; key++) {
        double scale[3];
        evaluate(r, p, clip->tracks, timeline->times[key], scale);
        mt_dvec3_to_floats((mt_dvec3){scale[0], scale[1], scale[2]}, track->values + 3 * key);
    }
    if (!mt_floats_are_finite(track->values, 3 * count)) {
        return mt_fail(r->reader->context, MT_E_BAD_NUMBER, mt_in_file(r->reader->tree.source.name),
                       "an inherited scale is too large for a float");
    }
    mt_fbx_reduce(track);
    return MT_OK;
}

static mt_status rewrite_clip(resolver *r, mt_animation *clip) {
    const size_t count = mt_count(clip->tracks);
    for (uint32_t i = 0; i < count; i++) {
        mt_track *track = &clip->tracks[i];
        node_state *state = track->channel == MT_CHANNEL_MORPH ? NULL : &r->states[track->target];
        if (track->channel == MT_CHANNEL_TRANSLATION && state->helper != MT_NONE) {
            track->target = state->helper;
        } else if (track->channel == MT_CHANNEL_SCALE) {
            state->track = i;
            for (size_t n = 0; state->undone && n < mt_count(track->values); n++) {
                track->values[n] = (float)away_from_zero(track->values[n]);
            }
        }
    }
    for (size_t i = 0; i < mt_count(r->products); i++) {
        MT_TRY(bake_product(r, &r->products[i], clip));
    }
    MT_TRY(mt_reserve(clip->tracks, count + mt_count(r->made)));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        mt_track *track = &clip->tracks[i];
        if (track->channel == MT_CHANNEL_SCALE) {
            r->states[track->target].track = MT_NONE;
        }
        if (track->channel == MT_CHANNEL_SCALE && r->states[track->target].changes) {
            mt_track_clear(track);
        } else {
            clip->tracks[kept++] = *track;
        }
    }
    mt_truncate(clip->tracks, kept);
    MT_TRY(mt_append_all(clip->tracks, r->made));
    mt_truncate(r->made, 0);
    return MT_OK;
}

static mt_status resolve(resolver *r) {
    mt_scene *scene = r->reader->scene;
    MT_TRY(survey(r));
    for (size_t i = 0; i < mt_count(scene->order); i++) {
        MT_TRY(plan_node(r, scene->order[i]));
    }
    for (size_t node = 0; node < mt_count(r->states); node++) {
        for (int i = 0; r->states[node].undone && i < 3; i++) {
            r->states[node].scale[i] = away_from_zero(r->states[node].scale[i]);
            r->reader->nodes[node].rest.scale[i] = r->states[node].scale[i];
        }
    }
    for (size_t i = 0; i < mt_count(r->products); i++) {
        evaluate(r, &r->products[i], NULL, 0, r->reader->nodes[r->products[i].target].rest.scale);
    }
    for (size_t i = 0; r->products && i < mt_count(scene->clips); i++) {
        MT_TRY(rewrite_clip(r, &scene->clips[i].animation));
    }
    return MT_OK;
}

mt_status mt_fbx_resolve_inheritance(fbx_reader *reader) {
    resolver r = {.reader = reader};
    const mt_status status = resolve(&r);
    for (size_t i = 0; i < mt_count(r.made); i++) {
        mt_track_clear(&r.made[i]);
    }
    mt_release(r.made);
    mt_release(r.states);
    mt_release(r.factors);
    mt_release(r.products);
    mt_fbx_timeline_free(&r.timeline);
    return status;
}
