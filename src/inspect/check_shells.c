/* A closed shell of negative volume is inside out, unless it is a cavity in a solid. */
#include "inspect/check.h"

#include "mesh/triangulate/triangulate.h"

/* Looking for the solid around a shell takes a pass over the model for each of six points. Past
 * this many shells, the rest are taken to be cavities only if all so far were. */
enum { MOST_SHELLS_TRACED = 16 };

typedef struct shell {
    uint32_t face;        /* its first */
    uint32_t extremes[6]; /* its positions of least and greatest x, then y, then z */
    double volume;        /* six times over */
    double gross_volume;  /* the same without cancelling, which bounds the rounding */
} shell;

static const uint32_t *positions_of(const mt_model *model, uint32_t face) {
    return model->corner_positions + model->face_starts[face];
}

static void add_face(const mt_model *model, uint32_t face, shell *to) {
    const uint32_t *corners = positions_of(model, face);
    const mt_dvec3 apex = model->positions[positions_of(model, to->face)[0]];
    const mt_dvec3 area = mt_face_area_vector(model, face);
    const size_t size = mt_face_size(model, face);
    mt_dvec3 middle = {0, 0, 0};
    for (size_t i = 0; i < size; i++) {
        const mt_dvec3 position = model->positions[corners[i]];
        middle = mt_dvec3_add(middle, mt_dvec3_sub(position, apex));
#pragma GCC unroll 6
        for (int way = 0; way < 6; way++) {
            const double beyond = mt_dvec3_axis(position, way / 2) -
                                  mt_dvec3_axis(model->positions[to->extremes[way]], way / 2);
            to->extremes[way] =
                (way % 2 ? beyond > 0 : beyond < 0) ? corners[i] : to->extremes[way];
        }
    }
    middle = mt_dvec3_scale(middle, 1 / (double)size);
    to->volume += mt_dvec3_dot(middle, area);
    to->gross_volume += mt_dvec3_length(middle) * mt_dvec3_length(area);
}

/* Also renumbers the checker's `shells` as indices into the list. */
static mt_status measure_shells(mt_checker *checker, shell **list) {
    MT_TRY(mt_reserve(*list, 1));
    for (uint32_t polygon = 0; polygon < mt_count(checker->surface); polygon++) {
        const uint32_t face = checker->surface[polygon], first = checker->shells[polygon];
        if (first == MT_NONE) {
            continue;
        }
        if (first == polygon) {
            const uint32_t p = positions_of(checker->model, face)[0];
            checker->shells[polygon] = (uint32_t)mt_count(*list);
            MT_TRY(mt_push(*list, (shell){.face = face, .extremes = {p, p, p, p, p, p}}));
        }
        checker->shells[polygon] = checker->shells[first];
        add_face(checker->model, face, &(*list)[checker->shells[polygon]]);
    }
    return MT_OK;
}

static bool faces_inwards(const shell *closed) {
    return closed->volume < -1e-9 * closed->gross_volume;
}

/* +1 if a ray from `origin` along +X leaves through the face, -1 if it enters, else 0. This is the
 * winding number of the face's shadow, so a ray through a shared edge counts once. */
static int crossing(const mt_model *model, uint32_t face, mt_dvec3 origin) {
    const uint32_t *corners = positions_of(model, face);
    const size_t size = mt_face_size(model, face);
    mt_dvec3 from = mt_dvec3_sub(model->positions[corners[size - 1]], origin);
    int winding = 0;
    for (size_t i = 0; i < size; i++) {
        const mt_dvec3 to = mt_dvec3_sub(model->positions[corners[i]], origin);
        const double turn = from.y * to.z - from.z * to.y;
        winding += from.z <= 0 && to.z > 0 && turn > 0;
        winding -= from.z > 0 && to.z <= 0 && turn < 0;
        from = to;
    }
    const bool is_ahead =
        winding != 0 && mt_dvec3_dot(from, mt_face_area_vector(model, face)) * winding > 0;
    return is_ahead ? winding : 0;
}

static bool is_in_solid(const mt_checker *checker, const shell *list, mt_dvec3 point) {
    int64_t depth = 0;
    for (size_t polygon = 0; polygon < mt_count(checker->surface); polygon++) {
        const uint32_t index = checker->shells[polygon];
        if (index != MT_NONE && !faces_inwards(&list[index])) {
            depth += crossing(checker->model, checker->surface[polygon], point);
        }
    }
    return depth > 0;
}

static bool is_cavity(const mt_checker *checker, const shell *list, const shell *inward) {
    for (size_t way = 0; way < MT_LENGTH(inward->extremes); way++) {
        if (!is_in_solid(checker, list, checker->model->positions[inward->extremes[way]])) {
            return false;
        }
    }
    return true;
}

mt_status mt_check_shells(mt_checker *checker) {
    mt_tally *tally = &checker->tallies[MT_W_INSIDE_OUT];
    shell *list = NULL;
    const mt_status status = measure_shells(checker, &list);
    for (size_t i = 0, traced = 0; status == MT_OK && i < mt_count(list); i++) {
        if (faces_inwards(&list[i]) &&
            (traced++ < MOST_SHELLS_TRACED ? !is_cavity(checker, list, &list[i])
                                           : tally->count > 0)) {
            mt_tally_add(tally, list[i].face, MT_NONE);
        }
    }
    mt_release(list);
    return status;
}
