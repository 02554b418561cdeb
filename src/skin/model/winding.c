/* Turning over the faces that a pose mirrors, so that they still face outwards. */
#include "skin/model/winding.h"

#include "skin/kernels/joints.h"

static bool face_is_mirrored(const mt_model *model, const bool *mirrored, size_t face) {
    double weight = 0;
    for (size_t corner = model->face_starts[face]; corner < model->face_starts[face + 1];
         corner++) {
        const mt_influences by = mt_influences_at(&model->weights, model->corner_positions[corner]);
        for (uint32_t i = 0; i < by.count; i++) {
            weight += mirrored[by.joints[i]] ? by.weights[i] : 0;
        }
    }
    return 2 * weight > mt_face_size(model, face);
}

/* The first corner stays first, so that a bent quad is cut along the same diagonal. */
static mt_status order_corners(const mt_model *model, mt_winding *winding) {
    MT_TRY(mt_resize(winding->sources, mt_count(model->corner_positions)));
    for (size_t run = 0; run < mt_count(model->runs); run++) {
        const bool polygons = model->runs[run].primitive == MT_TRIANGLES;
        for (size_t face = model->runs[run].first_face; face < mt_run_end(model, run); face++) {
            const bool reverse = polygons && face_is_mirrored(model, winding->mirrored, face);
            const uint32_t first = model->face_starts[face], size = mt_face_size(model, face);
            for (uint32_t i = 0; i < size; i++) {
                winding->sources[first + i] = first + (reverse && i > 0 ? size - i : i);
            }
        }
    }
    return MT_OK;
}

/* Points `indices`, unless it is NULL, at a reordered copy. */
static mt_status reorder(const uint32_t *sources, uint32_t **copy, uint32_t **indices) {
    if (*indices) {
        MT_TRY(mt_resize(*copy, mt_count(sources)));
        for (size_t corner = 0; corner < mt_count(sources); corner++) {
            (*copy)[corner] = (*indices)[sources[corner]];
        }
        *indices = *copy;
    }
    return MT_OK;
}

mt_status mt_reverse_mirrored_faces(const mt_model *model, const float *rest_palette,
                                    const float *palette, mt_winding *winding, mt_model *posed) {
    bool any = false;
    MT_TRY(mt_resize(winding->mirrored, mt_rig_joint_count(model->rig)));
    for (size_t joint = 0; joint < mt_count(winding->mirrored); joint++) {
        winding->mirrored[joint] =
            mt_matrix_mirrors(palette + 16 * joint) != mt_matrix_mirrors(rest_palette + 16 * joint);
        any |= winding->mirrored[joint];
    }
    if (!any || !model->weights.starts) {
        return MT_OK;
    }
    MT_TRY(order_corners(model, winding));
    const size_t rows = mt_count(posed->streams);
    MT_TRY(winding->lists ? MT_OK : mt_resize_zeroed(winding->lists, rows + 1));
    for (size_t row = 0; row < rows; row++) {
        MT_TRY(reorder(winding->sources, &winding->lists[row], &posed->streams[row].indices));
    }
    return reorder(winding->sources, &winding->lists[rows], &posed->corner_positions);
}

void mt_winding_free(mt_winding *winding) {
    for (size_t i = 0; i < mt_count(winding->lists); i++) {
        mt_release(winding->lists[i]);
    }
    mt_release(winding->lists);
    mt_release(winding->sources);
    mt_release(winding->mirrored);
}
