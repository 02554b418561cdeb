/* A skinned vertex is a weighted mean of where its joints would take it alone, so it lies among the
 * moved boxes of those joints. Playing a clip thus moves a few boxes, and no vertex. */
#include "formats/blob/kept_bounds.h"

#include "base/sort.h"
#include "mesh/bounds.h"

#include <meshtool/meshbin_play.h>

#include <float.h>

enum { SAMPLES_PER_SECOND = 120, LEAST_STEPS = 2, MOST_STEPS = 64 };

/* Transforms and boxes to move in all. Clips that would need more are sampled more thinly. */
#define MOST_WORK 1e8

/* For motion between samples, as a share of the longest side. */
#define MARGIN 0.005

/* The vertices of one submesh that one joint moves. */
typedef struct part {
    uint32_t joint; /* or MT_NONE */
    mt_bounds box;
} part;

typedef struct bounder {
    const mt_indexed_mesh *mesh;
    const meshbin_file *file;
    meshbin_transform *transforms;
    meshbin_matrix *worlds, *palette;
    float *weights;
    float *times;
    double thinning;

    float (*weight_ranges)[2]; /* per morph: its least and greatest */
    mt_bounds *reaches;        /* per vertex: how far morphs move it; NULL without any */
    part *parts;
    uint32_t *first_parts; /* per submesh, and one more */
    uint32_t *joint_parts; /* per joint, and one for none: its latest part */
    mt_bounds all, *submeshes, *joints;
} bounder;

typedef void instance_visitor(bounder *b, const meshbin_instance *instance);

static void visit_instances(bounder *b, instance_visitor *visit) {
    for (uint32_t i = 0; i < meshbin_instance_count(b->file); i++) {
        const meshbin_instance instance = meshbin_instance_at(b->file, i);
        visit(b, &instance);
    }
}

static void visit_pose(bounder *b, const meshbin_clip *clip, float time, instance_visitor *visit) {
    meshbin_rest(b->file, b->transforms, b->weights);
    meshbin_sample(b->file, clip, time, b->transforms, b->weights);
    meshbin_find_worlds(b->file, b->transforms, b->worlds);
    visit_instances(b, visit);
}

static mt_status list_key_times(bounder *b, const meshbin_clip *clip) {
    mt_truncate(b->times, 0);
    MT_TRY(mt_push(b->times, 0));
    const float *last = NULL;
    for (uint64_t i = 0; i < clip->track_count; i++) {
        const meshbin_track *track = meshbin_track_at(b->file, clip->first_track + i);
        const float *times = meshbin_floats(b->file, track->times);
        MT_TRY(mt_append(b->times, times, times == last ? 0 : track->key_count));
        last = times;
    }
    mt_sort(b->times, mt_compare_floats);
    return MT_OK;
}

static int steps_across(double gap) {
    const double wanted = MT_MAX(ceil(gap * SAMPLES_PER_SECOND), LEAST_STEPS);
    return gap > 0 ? (int)MT_MIN(wanted, MOST_STEPS) : 0;
}

/* Visits the clip at every key of any track, and between them. */
static mt_status visit_clip(bounder *b, const meshbin_clip *clip, instance_visitor *visit) {
    MT_TRY(list_key_times(b, clip));
    visit_pose(b, clip, b->times[0], visit);
    size_t sample = 0;
    for (size_t i = 1; i < mt_count(b->times); i++) {
        const double start = b->times[i - 1], gap = b->times[i] - start;
        const int steps = steps_across(gap);
        for (int step = 1; step <= steps; step++) {
            if (fmod((double)++sample, b->thinning) < 1) {
                visit_pose(b, clip, (float)(start + gap * step / steps), visit);
            }
        }
    }
    return MT_OK;
}

static mt_status visit_all_poses(bounder *b, instance_visitor *visit) {
    visit_pose(b, NULL, 0, visit);
    for (uint64_t i = 0; i < meshbin_count(b->file, MESHBIN_CLIPS); i++) {
        MT_TRY(visit_clip(b, meshbin_clip_at(b->file, i), visit));
    }
    return MT_OK;
}

static void widen_weight_ranges(bounder *b, const meshbin_instance *instance) {
    for (uint32_t i = 0; i < instance->mesh.morph_count; i++) {
        float *range = b->weight_ranges[instance->mesh.first_morph + i];
        range[0] = MT_MIN(range[0], b->weights[instance->first_weight + i]);
        range[1] = MT_MAX(range[1], b->weights[instance->first_weight + i]);
    }
}

static mt_status find_reaches(bounder *b) {
    MT_TRY(mt_resize_zeroed(b->weight_ranges, meshbin_count(b->file, MESHBIN_MORPHS)));
    MT_TRY(mt_resize_zeroed(b->reaches, b->mesh->vertex_count));
    MT_TRY(visit_all_poses(b, widen_weight_ranges));
    for (size_t m = 0; m < mt_count(b->weight_ranges); m++) {
        const meshbin_morph *morph = meshbin_morph_at(b->file, m);
        const float *deltas = meshbin_floats(b->file, morph->positions);
        for (size_t i = 0; deltas && i < 3 * (size_t)morph->vertex_count; i++) {
            mt_bounds *reach = &b->reaches[meshbin_morph_vertices(b->file, morph)[i / 3]];
            const double one = (double)deltas[i] * b->weight_ranges[m][0];
            const double other = (double)deltas[i] * b->weight_ranges[m][1];
            reach->min[i % 3] += MT_MIN(one, other);
            reach->max[i % 3] += MT_MAX(one, other);
        }
    }
    return MT_OK;
}

static mt_status add_to_part(bounder *b, uint32_t joint, const mt_bounds *box) {
    uint32_t *latest = &b->joint_parts[MT_MIN(joint, UINT16_MAX + 1)];
    if (*latest == 0 || *latest <= mt_last(b->first_parts)) {
        MT_TRY(mt_push(b->parts, (part){joint, *box}));
        *latest = (uint32_t)mt_count(b->parts);
    }
    mt_bounds_merge(&b->parts[*latest - 1].box, box);
    return MT_OK;
}

static mt_status add_vertex(bounder *b, size_t vertex) {
    const mt_indexed_mesh *mesh = b->mesh;
    mt_bounds box = b->reaches ? b->reaches[vertex] : (mt_bounds){{0}, {0}};
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] += mesh->positions[3 * vertex + axis];
        box.max[axis] += mesh->positions[3 * vertex + axis];
    }
    if (!mesh->joints || !mesh->weights || !(mesh->weights[4 * vertex] > 0)) {
        return add_to_part(b, MT_NONE, &box);
    }
    for (size_t i = 4 * vertex; i < 4 * vertex + 4 && mesh->weights[i] > 0; i++) {
        MT_TRY(add_to_part(b, mesh->joints[i], &box));
    }
    const uint32_t *extra = mesh->extra_starts;
    for (uint32_t i = extra ? extra[vertex] : 0; extra && i < extra[vertex + 1]; i++) {
        MT_TRY(add_to_part(b, mesh->extra_joints[i], &box));
    }
    return MT_OK;
}

static mt_status find_parts(bounder *b) {
    MT_TRY(mt_resize_zeroed(b->joint_parts, UINT16_MAX + 2));
    MT_TRY(mt_push(b->first_parts, 0));
    for (size_t s = 0; s < b->mesh->submesh_count; s++) {
        const mt_submesh *submesh = &b->mesh->submeshes[s];
        for (size_t i = 0; i < submesh->index_count; i++) {
            MT_TRY(
                add_vertex(b, submesh->base_vertex + b->mesh->indices[submesh->first_index + i]));
        }
        MT_TRY(mt_push(b->first_parts, (uint32_t)mt_count(b->parts)));
    }
    return MT_OK;
}

static mt_bounds moved(const mt_bounds *box, const meshbin_matrix *matrix) {
    mt_bounds result;
    for (int row = 0; row < 3; row++) {
        result.min[row] = result.max[row] = matrix->m[12 + row];
        for (int axis = 0; axis < 3; axis++) {
            const double one = matrix->m[4 * axis + row] * box->min[axis];
            const double other = matrix->m[4 * axis + row] * box->max[axis];
            result.min[row] += MT_MIN(one, other);
            result.max[row] += MT_MAX(one, other);
        }
    }
    return result;
}

static void widen_bounds(bounder *b, const meshbin_instance *instance) {
    meshbin_find_palette(b->file, instance, b->worlds, b->palette);
    for (uint32_t i = 0; i < instance->mesh.submesh_count; i++) {
        const uint32_t submesh = instance->mesh.first_submesh + i;
        for (uint32_t k = b->first_parts[submesh]; k < b->first_parts[submesh + 1]; k++) {
            const part *each = &b->parts[k];
            mt_bounds box = each->box;
            if (each->joint < instance->joint_count) {
                mt_bounds_merge(&b->joints[instance->first_joint + each->joint], &box);
                box = moved(&box, &b->palette[each->joint]);
            }
            mt_bounds_merge(&b->submeshes[submesh], &box);
            box = instance->node == MESHBIN_NONE ? box : moved(&box, &b->worlds[instance->node]);
            mt_bounds_merge(&b->all, &box);
        }
    }
}

static mt_status choose_thinning(bounder *b, const char *path, const mt_context *context) {
    const meshbin_file *file = b->file;
    double work = 1 + (double)(meshbin_count(file, MESHBIN_ORDER) +
                               meshbin_count(file, MESHBIN_MORPH_WEIGHTS));
    for (uint32_t i = 0; i < meshbin_instance_count(file); i++) {
        const meshbin_instance instance = meshbin_instance_at(file, i);
        work += (double)instance.joint_count + instance.mesh.submesh_count;
    }
    double samples = 0;
    for (uint64_t i = 0; i < meshbin_count(file, MESHBIN_CLIPS); i++) {
        MT_TRY(list_key_times(b, meshbin_clip_at(file, i)));
        for (size_t key = 1; key < mt_count(b->times); key++) {
            samples += steps_across((double)b->times[key] - b->times[key - 1]);
        }
    }
    b->thinning = MT_MAX(samples * work / MOST_WORK, 1);
    if (b->thinning > 4) {
        mt_note(context, MT_W_APPROXIMATED, mt_in_file(path),
                "the clips have so many frames that their bounds come from only some of them");
    }
    return MT_OK;
}

/* An empty box becomes one from 1 to -1, and one that overflows stops at the largest float. */
static mt_bounds finished(mt_bounds box, double margin) {
    if (!(box.min[0] <= box.max[0])) {
        return (mt_bounds){{1, 1, 1}, {-1, -1, -1}};
    }
    const double room = margin > 0 ? margin * mt_bounds_longest_side(box) : 0;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = fmin(fmax(box.min[axis] - room, -FLT_MAX), FLT_MAX);
        box.max[axis] = fmax(fmin(box.max[axis] + room, FLT_MAX), -FLT_MAX);
    }
    return box;
}

static void store(const bounder *b, mt_blob *blob) {
    const double margin = meshbin_count(b->file, MESHBIN_CLIPS) > 0 ? MARGIN : 0;
    blob->bounds =
        b->all.min[0] <= b->all.max[0] ? finished(b->all, margin) : (mt_bounds){{0}, {0}};
    meshbin_bounds *submeshes = mt_blob_table(blob, MESHBIN_SUBMESH_BOUNDS);
    for (size_t i = 0; i < mt_count(b->submeshes); i++) {
        mt_bounds box = b->submeshes[i];
        const bool is_shown = box.min[0] <= box.max[0];
        for (uint32_t k = b->first_parts[i]; !is_shown && k < b->first_parts[i + 1]; k++) {
            mt_bounds_merge(&box, &b->parts[k].box);
        }
        box = finished(box, margin);
        submeshes[i] = mt_blob_narrow_bounds(&box);
    }
    meshbin_bounds *joints = mt_blob_table(blob, MESHBIN_JOINT_BOUNDS);
    for (size_t i = 0; i < mt_count(b->joints); i++) {
        const mt_bounds box = finished(b->joints[i], 0);
        joints[i] = mt_blob_narrow_bounds(&box);
    }
}

static mt_status make_empty_boxes(mt_bounds **boxes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        MT_TRY(mt_push(*boxes, MT_EMPTY_BOUNDS));
    }
    return MT_OK;
}

static mt_status find_bounds(bounder *b, mt_blob *blob, const mt_context *context) {
    const meshbin_file *file = b->file;
    MT_TRY(mt_resize(b->transforms, meshbin_count(file, MESHBIN_ORDER)));
    MT_TRY(mt_resize(b->worlds, meshbin_count(file, MESHBIN_ORDER)));
    MT_TRY(mt_resize(b->palette, meshbin_count(file, MESHBIN_JOINT_BOUNDS)));
    MT_TRY(mt_resize(b->weights, meshbin_count(file, MESHBIN_MORPH_WEIGHTS)));
    MT_TRY(make_empty_boxes(&b->submeshes, b->mesh->submesh_count));
    MT_TRY(make_empty_boxes(&b->joints, meshbin_count(file, MESHBIN_JOINT_BOUNDS)));
    MT_TRY(choose_thinning(b, blob->job->path, context));
    MT_TRY(meshbin_count(file, MESHBIN_MORPHS) > 0 ? find_reaches(b) : MT_OK);
    MT_TRY(find_parts(b));
    MT_TRY(visit_all_poses(b, widen_bounds));
    store(b, blob);
    return MT_OK;
}

mt_status mt_blob_find_kept_bounds(mt_blob *blob, const mt_context *context) {
    bounder b = {.mesh = blob->job->mesh, .file = &blob->tables, .all = MT_EMPTY_BOUNDS};
    const mt_status status = find_bounds(&b, blob, context);
    mt_release(b.transforms);
    mt_release(b.worlds);
    mt_release(b.palette);
    mt_release(b.weights);
    mt_release(b.times);
    mt_release(b.weight_ranges);
    mt_release(b.reaches);
    mt_release(b.parts);
    mt_release(b.first_parts);
    mt_release(b.joint_parts);
    mt_release(b.submeshes);
    mt_release(b.joints);
    return status;
}
