/* Carrying weights and morphs through a step of subdivision. */
#include "mesh/edit/refinement.h"
#include "mesh/model.h"

static mt_status refine_weights(const mt_refinement *step, mt_model *model,
                                mt_joint_weight **gathered) {
    mt_weight_table *table = &model->weights;
    const uint32_t most = MT_MAX(model->max_weights, mt_weight_table_longest_row(table));
    for (size_t point = step->point_count; point < mt_refined_count(step); point++) {
        size_t count;
        const uint32_t *parents = mt_refined_parents(step, point, &count);
        MT_TRY(mt_resize(*gathered, 0));
        for (size_t p = 0; p < count; p++) {
            const mt_influences parent = mt_influences_at(table, parents[p]);
            for (uint32_t i = 0; i < parent.count; i++) {
                MT_TRY(mt_push(*gathered, (mt_joint_weight){parent.joints[i], parent.weights[i]}));
            }
        }
        MT_TRY(mt_weight_table_add(table, *gathered, mt_count(*gathered), NULL));
    }
    (void)mt_weight_table_limit(table, most);
    return MT_OK;
}

/* SDEF's anchors belong to one pair of joints, so only a point with the same pair inherits them. */
static mt_status refine_blendings(const mt_refinement *step, mt_model *model) {
    MT_TRY(mt_resize_zeroed(model->blendings, mt_refined_count(step)));
    for (size_t point = step->point_count; point < mt_refined_count(step); point++) {
        size_t count;
        const uint32_t *parents = mt_refined_parents(step, point, &count);
        const mt_influences own = mt_influences_at(&model->weights, point);
        for (size_t i = 0; i < count && model->blendings[point].blend == MT_BLEND_LINEAR; i++) {
            const uint16_t *joints = mt_influences_at(&model->weights, parents[i]).joints;
            if (model->blendings[parents[i]].blend != MT_BLEND_SDEF ||
                (own.count == 2 && own.joints[0] == joints[0] && own.joints[1] == joints[1])) {
                model->blendings[point] = model->blendings[parents[i]];
            }
        }
    }
    return MT_OK;
}

/* Sorts the weights from `first` on, and adds up those of one position and joint. */
static void merge_source_weights(mt_source_weight *weights, size_t first) {
    mt_sort_source_weights(weights + first, mt_count(weights) - first);
    size_t kept = first;
    for (size_t i = first; i < mt_count(weights); i++) {
        if (kept > first && weights[kept - 1].position == weights[i].position &&
            weights[kept - 1].joint == weights[i].joint) {
            weights[kept - 1].weight += weights[i].weight;
        } else {
            weights[kept++] = weights[i];
        }
    }
    mt_truncate(weights, kept);
}

/* An OBJ's `vw` pairs, which no rig has yet turned into a table. */
static mt_status refine_source_weights(const mt_refinement *step, mt_model *model,
                                       size_t **starts) {
    merge_source_weights(model->source_weights, 0);
    MT_TRY(mt_resize(*starts, step->point_count + 1));
    for (size_t point = 0, at = 0; point <= step->point_count; point++) {
        while (at < mt_count(model->source_weights) && model->source_weights[at].position < point) {
            at++;
        }
        (*starts)[point] = at;
    }
    for (size_t point = step->point_count; point < mt_refined_count(step); point++) {
        const size_t first = mt_count(model->source_weights);
        size_t count;
        const uint32_t *parents = mt_refined_parents(step, point, &count);
        for (size_t i = 0; i < count; i++) {
            for (size_t at = (*starts)[parents[i]]; at < (*starts)[parents[i] + 1]; at++) {
                const mt_source_weight parent = model->source_weights[at];
                MT_TRY(mt_push(model->source_weights,
                               (mt_source_weight){(uint32_t)point, parent.joint,
                                                  parent.weight / (float)count}));
            }
        }
        merge_source_weights(model->source_weights, first);
    }
    return MT_OK;
}

/* Position deltas move by the same rule as positions, so morphing and subdividing commute. */
static mt_status refine_deltas(const mt_refinement *step, const uint32_t *elements,
                               const float *deltas, size_t width, double **dense) {
    MT_TRY(mt_resize_zeroed(*dense, step->point_count * width));
    for (size_t i = 0; i < mt_count(deltas); i++) {
        (*dense)[elements[i / width] * width + i % width] = deltas[i];
    }
    return mt_refine(step, width == 3 ? MT_REFINE_SMOOTH : MT_REFINE_LINEAR, width, dense);
}

static mt_status refine_morph(const mt_refinement *step, mt_morph_target *target, double **moves,
                              double **slides) {
    MT_TRY(refine_deltas(step, target->elements, target->positions, 3, moves));
    MT_TRY(refine_deltas(step, target->elements, target->texcoords, 2, slides));
    mt_truncate(target->elements, 0);
    mt_truncate(target->positions, 0);
    mt_truncate(target->texcoords, 0);
    for (size_t point = 0; point < mt_refined_count(step); point++) {
        const double *move = *moves + 3 * point;
        const double *slide = *slides + 2 * point;
        const float deltas[] = {(float)move[0], (float)move[1], (float)move[2], (float)slide[0],
                                (float)slide[1]};
        if (deltas[0] != 0 || deltas[1] != 0 || deltas[2] != 0 || deltas[3] != 0 ||
            deltas[4] != 0) {
            MT_TRY(mt_push(target->elements, (uint32_t)point));
            MT_TRY(mt_append(target->positions, deltas, target->positions ? 3 : 0));
            MT_TRY(mt_append(target->texcoords, deltas + 3, target->texcoords ? 2 : 0));
        }
    }
    return MT_OK;
}

mt_status mt_refine_rigging(const mt_refinement *step, mt_model *model) {
    mt_joint_weight *gathered = NULL;
    size_t *starts = NULL;
    mt_status status = model->weights.starts ? refine_weights(step, model, &gathered) : MT_OK;
    if (status == MT_OK && model->weights.starts && model->blendings) {
        status = refine_blendings(step, model);
    }
    if (status == MT_OK && model->source_weights) {
        status = refine_source_weights(step, model, &starts);
    }
    mt_release(gathered);
    mt_release(starts);
    for (size_t i = 0; status == MT_OK && i < mt_count(model->morph_targets); i++) {
        double *moves = NULL;
        double *slides = NULL;
        if (mt_count(model->morph_targets[i].elements) > 0) {
            status = refine_morph(step, &model->morph_targets[i], &moves, &slides);
        }
        mt_release(moves);
        mt_release(slides);
    }
    return status;
}
