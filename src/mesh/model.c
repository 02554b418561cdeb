/* Making, filling and freeing a model. */
#include "mesh/model.h"

#include "base/text/text.h"
#include "material/material.h"
#include "rig/rig.h"

#include <meshtool/edit.h>

mt_status mt_model_create(const char *path, mt_model **model) {
    const mt_vertex_stream fixed[MT_FIXED_STREAMS] = {
        [MT_STREAM_TEXCOORD] = mt_empty_stream(MT_TEXCOORD, 0),
        [MT_STREAM_NORMAL] = mt_empty_stream(MT_NORMAL, 0),
        [MT_STREAM_TANGENT] = mt_empty_stream(MT_TANGENT, 0),
        [MT_STREAM_COLOR] = mt_empty_stream(MT_COLOR, 0),
    };
    *model = calloc(1, sizeof **model);
    if (!*model || mt_text_copy(path, &(*model)->path) != MT_OK ||
        mt_append((*model)->streams, fixed, MT_FIXED_STREAMS) != MT_OK ||
        mt_resize_zeroed((*model)->face_starts, 1) != MT_OK) {
        mt_model_free(*model);
        *model = NULL;
        return MT_OUT_OF_MEMORY;
    }
    (*model)->max_weights = MT_USUAL_WEIGHTS;
    return MT_OK;
}

size_t mt_model_material_count(const mt_model *model) {
    return mt_count(model->materials);
}

const mt_material *mt_model_material(const mt_model *model, size_t material) {
    return material < mt_count(model->materials) ? &model->materials[material] : NULL;
}

const mt_rig *mt_model_rig(const mt_model *model) {
    return model->rig;
}

mt_status mt_model_intern_material(mt_model *model, const char *name, size_t length,
                                   uint32_t *material) {
    MT_TRY(mt_reserve(model->materials, mt_count(model->materials) + 1));
    MT_TRY(mt_names_intern(&model->material_names, name, length, material));
    if (*material < mt_count(model->materials)) {
        return MT_OK;
    }
    return mt_push(model->materials, mt_material_named(model->material_names.list[*material]));
}

mt_status mt_model_add_material(mt_model *model, const char *name, uint32_t *index) {
    const size_t count = mt_count(model->materials);
    MT_TRY(mt_reserve(model->materials, count + 1));
    MT_TRY(mt_names_add_unique(&model->material_names, *name ? name : "material", count, index));
    return mt_push(model->materials, mt_material_named(model->material_names.list[*index]));
}

mt_status mt_model_begin_run(mt_model *model, mt_run run) {
    if (mt_count(model->runs) > 0) {
        run.first_face = mt_last(model->runs).first_face;
        if (memcmp(&run, &mt_last(model->runs), sizeof run) == 0) {
            return MT_OK;
        }
        if (run.first_face == mt_face_count(model)) {
            mt_last(model->runs) = run;
            return MT_OK;
        }
    }
    run.first_face = (uint32_t)mt_face_count(model);
    return mt_push(model->runs, run);
}

mt_status mt_model_add_face(mt_model *model, const uint32_t *positions, size_t count) {
    if (count > MT_MAX_ELEMENTS - mt_count(model->corner_positions)) {
        return MT_OUT_OF_MEMORY;
    }
    MT_TRY(mt_append(model->corner_positions, positions, count));
    return mt_model_end_face(model);
}

mt_status mt_model_end_face(mt_model *model) {
    return mt_push(model->face_starts, (uint32_t)mt_count(model->corner_positions));
}

static void reverse(uint32_t *indices, size_t begin, size_t end) {
    for (; indices && begin + 1 < end; begin++, end--) {
        const uint32_t first = indices[begin];
        indices[begin] = indices[end - 1];
        indices[end - 1] = first;
    }
}

void mt_model_reverse_face(mt_model *model, size_t face) {
    const size_t begin = (size_t)model->face_starts[face] + 1, end = model->face_starts[face + 1];
    reverse(model->corner_positions, begin, end);
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        reverse(model->streams[row].indices, begin, end);
    }
}

size_t mt_run_of_face(const mt_model *model, size_t face) {
    size_t low = 0;
    size_t high = mt_count(model->runs);
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (model->runs[middle].first_face <= face) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

mt_bounds mt_model_bounds(const mt_model *model) {
    mt_bounds bounds = {0};
    for (size_t corner = 0; corner < mt_count(model->corner_positions); corner++) {
        const mt_dvec3 position = model->positions[model->corner_positions[corner]];
        for (int axis = 0; axis < 3; axis++) {
            const double value = mt_dvec3_axis(position, axis);
            bounds.min[axis] = corner == 0 ? value : MT_MIN(value, bounds.min[axis]);
            bounds.max[axis] = corner == 0 ? value : MT_MAX(value, bounds.max[axis]);
        }
    }
    return bounds;
}

mt_status mt_model_limit_weights(mt_model *model, uint32_t most, const mt_context *context) {
    if (most == 0) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "a vertex must keep a weight");
    }
    model->max_weights = most;
    mt_weight_table_limit_aloud(&model->weights, most, mt_in_file(model->path), context);
    for (size_t i = 0; most == 1 && i < mt_count(model->blendings); i++) {
        model->blendings[i].blend = MT_BLEND_LINEAR; /* SDEF needs two joints */
    }
    return MT_OK;
}

void mt_morph_targets_free(mt_morph_target *targets) {
    for (size_t i = 0; i < mt_count(targets); i++) {
        mt_release(targets[i].elements);
        mt_release(targets[i].positions);
        mt_release(targets[i].normals);
        mt_release(targets[i].tangents);
        mt_release(targets[i].texcoords);
    }
    mt_release(targets);
}

static void free_geometry(mt_model *model) {
    mt_release(model->positions);
    mt_weight_table_free(&model->weights);
    mt_release(model->blendings);
    mt_release(model->source_indices);
    mt_release(model->position_lines);
    mt_release(model->corner_positions);
    for (size_t row = 0; row < mt_count(model->streams); row++) {
        mt_stream_clear(&model->streams[row]);
        free(model->streams[row].name);
    }
    mt_release(model->streams);
    mt_release(model->texcoord_depths);
    mt_release(model->face_starts);
    mt_release(model->face_lines);
    mt_release(model->runs);
    mt_release(model->run_groups);
    mt_release(model->source_weights);
    mt_morph_targets_free(model->morph_targets);
}

static void free_materials(mt_model *model) {
    for (size_t i = 0; i < mt_count(model->materials); i++) {
        mt_material_clear(&model->materials[i]);
    }
    mt_release(model->materials);
    mt_names_free(&model->material_names);
    for (size_t i = 0; i < mt_count(model->images); i++) {
        mt_release(model->images[i]);
    }
    mt_release(model->images);
}

void mt_frames_free(mt_frame *frames) {
    for (size_t i = 0; i < mt_count(frames); i++) {
        free(frames[i].name);
        mt_release(frames[i].positions);
        for (size_t row = 0; row < MT_FIXED_STREAMS; row++) {
            mt_release(frames[i].values[row]);
        }
    }
    mt_release(frames);
}

void mt_model_free(mt_model *model) {
    if (!model) {
        return;
    }
    free(model->path);
    mt_release_strings(model->libraries);
    mt_names_free(&model->missing_libraries);
    mt_release(model->source_files);
    free(model->comment);
    free_geometry(model);
    mt_names_free(&model->objects);
    mt_names_free(&model->groups);
    free_materials(model);
    mt_rig_free(model->rig);
    mt_frames_free(model->frames);
    free(model);
}
