/* Copying a model. */
#include "base/text.h"
#include "mesh/material.h"
#include "mesh/model.h"
#include "rig/rig.h"

mt_status mt_morph_target_copy(const mt_morph_target *target, mt_morph_target *copy) {
    *copy = (mt_morph_target){0};
    MT_TRY(mt_append_all(copy->elements, target->elements));
    MT_TRY(mt_append_all(copy->positions, target->positions));
    MT_TRY(mt_append_all(copy->normals, target->normals));
    MT_TRY(mt_append_all(copy->tangents, target->tangents));
    return mt_append_all(copy->texcoords, target->texcoords);
}

static mt_status copy_positions(const mt_model *from, mt_model *to) {
    to->float_positions = from->float_positions;
    MT_TRY(mt_append_all(to->positions, from->positions));
    MT_TRY(mt_append_all(to->colors, from->colors));
    MT_TRY(mt_append_all(to->source_indices, from->source_indices));
    return mt_append_all(to->position_lines, from->position_lines);
}

static mt_status copy_faces(const mt_model *from, mt_model *to) {
    to->uv_top_left = from->uv_top_left;
    MT_TRY(mt_append_all(to->corner_positions, from->corner_positions));
    for (size_t kind = 0; kind < MT_CORNER_KIND_COUNT; kind++) {
        MT_TRY(mt_append_all(to->attributes[kind].values, from->attributes[kind].values));
        MT_TRY(mt_append_all(to->attributes[kind].indices, from->attributes[kind].indices));
    }
    MT_TRY(mt_append_all(to->texcoord_depths, from->texcoord_depths));
    MT_TRY(mt_append(to->face_starts, from->face_starts + 1, mt_face_count(from)));
    MT_TRY(mt_append_all(to->face_lines, from->face_lines));
    MT_TRY(mt_append_all(to->runs, from->runs));
    MT_TRY(mt_append_all(to->run_groups, from->run_groups));
    MT_TRY(mt_names_copy(&from->objects, &to->objects));
    return mt_names_copy(&from->groups, &to->groups);
}

static void point_at_own_images(const mt_model *from, const mt_model *to, mt_material *material) {
    for (size_t t = 0; t < material->texture_count; t++) {
        mt_texture *texture = (mt_texture *)&material->textures[t];
        for (size_t i = 0; texture->data && i < mt_count(to->images); i++) {
            texture->data = texture->data == from->images[i] ? to->images[i] : texture->data;
        }
    }
}

static mt_status copy_materials(const mt_model *from, mt_model *to) {
    MT_TRY(mt_names_copy(&from->missing_libraries, &to->missing_libraries));
    for (size_t i = 0; i < mt_count(from->libraries); i++) {
        MT_TRY(mt_resize_zeroed(to->libraries, i + 1));
        MT_TRY(mt_text_copy(from->libraries[i], &to->libraries[i]));
    }
    for (size_t i = 0; i < mt_count(from->images); i++) {
        MT_TRY(mt_resize_zeroed(to->images, i + 1));
        MT_TRY(mt_append_all(to->images[i], from->images[i]));
    }
    for (size_t i = 0; i < mt_count(from->materials); i++) {
        const mt_material *material = &from->materials[i];
        uint32_t index;
        MT_TRY(mt_model_intern_material(to, material->name, strlen(material->name), &index));
        MT_TRY(mt_material_copy(material, &to->materials[index]));
        point_at_own_images(from, to, &to->materials[index]);
    }
    return MT_OK;
}

static mt_status copy_rigging(const mt_model *from, mt_model *to) {
    MT_TRY(mt_append_all(to->influences, from->influences));
    MT_TRY(mt_append_all(to->blendings, from->blendings));
    MT_TRY(mt_append_all(to->source_weights, from->source_weights));
    for (size_t i = 0; i < mt_count(from->morph_targets); i++) {
        MT_TRY(mt_resize_zeroed(to->morph_targets, i + 1));
        MT_TRY(mt_morph_target_copy(&from->morph_targets[i], &to->morph_targets[i]));
    }
    return from->rig ? mt_rig_copy(from->rig, &to->rig) : MT_OK;
}

static mt_status copy_contents(const mt_model *from, mt_model *to) {
    to->format = from->format;
    MT_TRY(mt_text_copy(from->comment, &to->comment));
    MT_TRY(copy_positions(from, to));
    MT_TRY(copy_faces(from, to));
    MT_TRY(copy_materials(from, to));
    return copy_rigging(from, to);
}

mt_status mt_model_copy(const mt_model *model, mt_model **copy) {
    MT_TRY(mt_model_create(model->path, copy));
    const mt_status status = copy_contents(model, *copy);
    if (status != MT_OK) {
        mt_model_free(*copy);
        *copy = NULL;
    }
    return status;
}
