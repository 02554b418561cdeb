#include "buffers/index/append.h"

#include "buffers/index/deformers.h"
#include "mesh/attributes.h"
#include "mesh/bounds.h"

/* The mesh's fields point to const, but the arrays are its own. */
#define APPEND(field, items, count) mt_array_append((void *)&(field), sizeof *(field), items, count)

/* `values` has `count` vertices' worth. */
static mt_status append_values(mt_indexed_mesh *mesh, const mt_attribute_row *row,
                               const void *values, size_t count) {
    const size_t numbers = count * row->width;
    if (row->field) {
        return mt_array_append((char *)mesh + row->field, mt_attribute_size(row) / row->width,
                               values, numbers);
    }
    size_t i = 0;
    while (i < mesh->array_count &&
           (mesh->arrays[i].meaning != row->meaning || mesh->arrays[i].set != row->set)) {
        i++;
    }
    if (i == mesh->array_count) {
        const mt_vertex_array added = {
            .meaning = row->meaning, .set = row->set, .width = row->width};
        MT_TRY(APPEND(mesh->arrays, &added, 1));
        mesh->array_count++;
    }
    return APPEND(mesh->arrays[i].values, values, numbers);
}

mt_status mt_indexed_mesh_fill(mt_indexed_mesh *mesh, mt_attribute attribute,
                               const float value[4]) {
    const mt_attribute_row *row = mt_attribute_row_of(attribute);
    if (!row->field && row->meaning != MT_TEXCOORD && row->meaning != MT_COLOR) {
        return MT_OK;
    }
    uint16_t joints[4] = {0};
    for (size_t i = 0; attribute == MT_JOINTS && i < 4; i++) {
        joints[i] = value[i] > 0 ? (uint16_t)MT_MIN(value[i], UINT16_MAX) : 0;
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        MT_TRY(append_values(mesh, row, attribute == MT_JOINTS ? (const void *)joints : value, 1));
    }
    return MT_OK;
}

static mt_status append_extra_weights(mt_indexed_mesh *whole, const mt_indexed_mesh *part) {
    const size_t before = mt_count(whole->extra_joints);
    const size_t added = part->extra_starts ? part->extra_starts[part->vertex_count] : 0;
    MT_TRY(mt_array_resize((void *)&whole->extra_starts, sizeof(uint32_t), whole->vertex_count + 1,
                           true));
    for (size_t vertex = 1; vertex <= part->vertex_count; vertex++) {
        const uint32_t start = (uint32_t)before + (added ? part->extra_starts[vertex] : 0);
        MT_TRY(APPEND(whole->extra_starts, &start, 1));
    }
    MT_TRY(APPEND(whole->extra_joints, part->extra_joints, added));
    return APPEND(whole->extra_weights, part->extra_weights, added);
}

static mt_status append_morph_targets(mt_indexed_mesh *whole, const mt_morph_target *targets) {
    if (!whole->deformers) {
        MT_TRY(mt_allocated(whole->deformers = calloc(1, sizeof *whole->deformers)));
    }
    struct mt_deformers *deformers = (struct mt_deformers *)whole->deformers;
    for (size_t i = 0; i < mt_count(targets); i++) {
        MT_TRY(mt_push(deformers->morph_targets, (mt_morph_target){0}));
        mt_morph_target *copy = &mt_last(deformers->morph_targets);
        for (size_t k = 0; k < mt_count(targets[i].elements); k++) {
            MT_TRY(mt_push(copy->elements, (uint32_t)whole->vertex_count + targets[i].elements[k]));
        }
        MT_TRY(mt_append_all(copy->positions, targets[i].positions));
        MT_TRY(mt_append_all(copy->normals, targets[i].normals));
        MT_TRY(mt_append_all(copy->tangents, targets[i].tangents));
        MT_TRY(mt_append_all(copy->texcoords, targets[i].texcoords));
    }
    return MT_OK;
}

mt_status mt_indexed_mesh_append(mt_indexed_mesh *whole, const mt_indexed_mesh *part) {
    for (mt_attribute attribute = MT_POSITION; mt_attribute_row_of(attribute); attribute++) {
        const void *values = mt_attribute_values(part, attribute);
        MT_TRY(values ? append_values(whole, mt_attribute_row_of(attribute), values,
                                      part->vertex_count)
                      : MT_OK);
    }
    MT_TRY(whole->extra_starts || part->extra_starts ? append_extra_weights(whole, part) : MT_OK);
    MT_TRY(part->deformers ? append_morph_targets(whole, part->deformers->morph_targets) : MT_OK);
    MT_TRY(APPEND(whole->indices, part->indices, part->index_count));
    for (size_t i = 0; i < part->submesh_count; i++) {
        mt_submesh submesh = part->submeshes[i];
        submesh.first_index += whole->index_count;
        submesh.base_vertex += (uint32_t)whole->vertex_count;
        MT_TRY(APPEND(whole->submeshes, &submesh, 1));
    }
    if (whole->vertex_count == 0) {
        whole->bounds = part->bounds;
    }
    mt_bounds_merge(&whole->bounds, &part->bounds);
    whole->position_error = MT_MAX(whole->position_error, part->position_error);
    whole->uv_top_left = part->uv_top_left;
    whole->vertex_count += part->vertex_count;
    whole->index_count += part->index_count;
    whole->submesh_count += part->submesh_count;
    return MT_OK;
}
