/* A shape lists vertices, each with an offset for its position and perhaps one for its normal. */
#include "formats/fbx/geometry/offsets.h"

#include "base/sort.h"

static bool is_zero(const float *numbers) {
    int any = 0;
    for (size_t i = 0, count = mt_count(numbers); i < count; i++) {
        any |= numbers[i] != 0;
    }
    return !any;
}

static bool is_sound(const mt_morph_target *target, size_t position_count) {
    const size_t count = mt_count(target->elements);
    for (size_t i = 1; i < count; i++) {
        if (target->elements[i - 1] >= target->elements[i]) {
            return false;
        }
    }
    return (count == 0 || target->elements[count - 1] < position_count) &&
           mt_floats_are_finite(target->positions, 3 * count);
}

/* Each key has a position above an index. Of two offsets for one position, the first is kept. */
static mt_status gather(const mt_morph_target *from, const uint64_t *keys, mt_morph_target *to) {
    for (size_t i = 0; i < mt_count(keys); i++) {
        const size_t at = 3 * (keys[i] & UINT32_MAX);
        if (i == 0 || keys[i] >> 32 != keys[i - 1] >> 32) {
            MT_TRY(mt_push(to->elements, (uint32_t)(keys[i] >> 32)));
            MT_TRY(mt_append(to->positions, from->positions + at, 3));
            MT_TRY(from->normals ? mt_append(to->normals, from->normals + at, 3) : MT_OK);
        }
    }
    return MT_OK;
}

static mt_status sort_and_sift(mt_morph_target *target, size_t position_count) {
    uint64_t *keys = NULL;
    MT_TRY(mt_reserve(keys, mt_count(target->elements)));
    size_t count = 0;
    for (size_t i = 0; i < mt_count(target->elements); i++) {
        if (target->elements[i] < position_count &&
            mt_floats_are_finite(target->positions + 3 * i, 3)) {
            keys[count++] = (uint64_t)target->elements[i] << 32 | i;
        }
    }
    mt_truncate(keys, count);
    mt_sort(keys, mt_compare_keys);
    mt_morph_target old = *target;
    *target = (mt_morph_target){0};
    const mt_status status = gather(&old, keys, target);
    mt_release(keys);
    mt_release(old.elements);
    mt_release(old.positions);
    mt_release(old.normals);
    return status;
}

static mt_status scale_offsets(const fbx_shape *shape, double metres, fbx_decoder *decoder,
                               float *offsets) {
    float *percentages = NULL;
    const mt_status status = mt_fbx_read_floats(decoder, shape->percentages, &percentages);
    const size_t count = mt_count(offsets);
    const bool weighted = status == MT_OK && 3 * mt_count(percentages) == count;
    for (size_t i = 0; i < count; i++) {
        offsets[i] = (float)(offsets[i] * (weighted ? metres * percentages[i / 3] / 100 : metres));
    }
    mt_release(percentages);
    return status;
}

mt_status mt_fbx_read_offsets(const fbx_mesh *mesh, size_t shape, double metres,
                              fbx_worker *worker) {
    const fbx_record *record = mesh->shapes[shape].record;
    mt_morph_target *target = &mesh->geometry->morph_targets[shape];
    fbx_decoder *decoder = &worker->decoder;
    MT_TRY(mt_fbx_read_indices(decoder, mt_fbx_child(record, "Indexes"), &target->elements));
    MT_TRY(mt_fbx_read_floats(decoder, mt_fbx_child(record, "Vertices"), &target->positions));
    MT_TRY(mt_fbx_read_floats(decoder, mt_fbx_child(record, "Normals"), &target->normals));
    const size_t count = mt_count(target->elements);
    if (mt_count(target->positions) != 3 * count) {
        return mt_fbx_fail_at(worker, MT_E_MALFORMED, record,
                              "a shape has %zu vertices, and %zu numbers for their offsets", count,
                              mt_count(target->positions));
    }
    if (mt_count(target->normals) != 3 * count || is_zero(target->normals) ||
        !mt_floats_are_finite(target->normals, 3 * count)) {
        mt_release(target->normals);
    }
    MT_TRY(scale_offsets(&mesh->shapes[shape], metres, decoder, target->positions));
    if (!is_sound(target, mt_count(mesh->geometry->positions))) {
        MT_TRY(sort_and_sift(target, mt_count(mesh->geometry->positions)));
    }
    if (mt_count(target->elements) < count) {
        mt_fbx_note_flaw(&worker->findings, FBX_FLAW_DEFORMER_ENTRY, record);
    }
    return MT_OK;
}
