/* Reading the faces and morph targets of one of a .meshbin's meshes. */
#include "formats/blob/meshbin_read.h"
#include "mesh/model.h"

#include <inttypes.h>

static mt_status read_submesh(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                              const meshbin_submesh *submesh, mt_model *model) {
    MT_TRY(mt_meshbin_spend(reader, submesh,
                            sizeof *submesh + submesh->index_count * sizeof(uint32_t)));
    mt_run run = MT_PLAIN_RUN;
    run.primitive = (mt_primitive)submesh->primitive;
    run.material = submesh->material;
    if (submesh->index_count > 0) {
        MT_TRY(mt_model_begin_run(model, run));
    }
    const size_t face_size = mt_primitive_size(submesh->primitive);
    for (uint64_t first = 0; first < submesh->index_count; first += face_size) {
        uint32_t corners[3];
        for (size_t i = 0; i < face_size; i++) {
            const uint64_t vertex =
                meshbin_vertex_of(&reader->file, submesh, first + i) - mesh->first_vertex;
            if (vertex >= mesh->vertex_count) {
                return mt_fail(reader->context, MT_E_BAD_INDEX, mt_meshbin_place(reader, submesh),
                               "index %" PRIu64 " names vertex %" PRIu64 " of %" PRIu64,
                               submesh->first_index + first + i, vertex,
                               (uint64_t)mesh->vertex_count);
            }
            corners[i] = (uint32_t)vertex;
        }
        MT_TRY(mt_model_add_face(model, corners, face_size));
    }
    return MT_OK;
}

static mt_status read_target(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                             const meshbin_morph *morph, mt_morph_target *target) {
    const meshbin_file *file = &reader->file;
    const uint32_t *vertices = meshbin_morph_vertices(file, morph);
    const uint64_t count = morph->vertex_count;
    MT_TRY(mt_meshbin_spend(reader, morph, sizeof *morph + count * sizeof *vertices));
    for (size_t i = 0; i < count; i++) {
        const uint32_t vertex = vertices[i] - mesh->first_vertex;
        if (vertex >= mesh->vertex_count || (i > 0 && vertex <= mt_last(target->elements))) {
            return mt_fail(reader->context, MT_E_BAD_INDEX, mt_meshbin_place(reader, &vertices[i]),
                           "a morph's vertices are not its mesh's, or not in ascending order");
        }
        MT_TRY(mt_push(target->elements, vertex));
    }
    MT_TRY(mt_meshbin_take_floats(reader, meshbin_floats(file, morph->positions), 3 * count,
                                  &target->positions));
    MT_TRY(mt_meshbin_take_floats(reader, meshbin_floats(file, morph->normals), 3 * count,
                                  &target->normals));
    MT_TRY(mt_meshbin_take_floats(reader, meshbin_floats(file, morph->tangents), 3 * count,
                                  &target->tangents));
    return mt_meshbin_take_floats(reader, meshbin_floats(file, morph->texcoords), 2 * count,
                                  &target->texcoords);
}

mt_status mt_meshbin_read_geometry(mt_meshbin_reader *reader, const meshbin_mesh *mesh,
                                   size_t joint_count, mt_model *model) {
    const meshbin_file *file = &reader->file;
    for (uint64_t i = 0; i < mesh->submesh_count; i++) {
        MT_TRY(
            read_submesh(reader, mesh, meshbin_submesh_at(file, mesh->first_submesh + i), model));
    }
    for (uint64_t i = 0; i < mesh->morph_count; i++) {
        MT_TRY(mt_push(model->morph_targets, (mt_morph_target){0}));
        MT_TRY(read_target(reader, mesh, meshbin_morph_at(file, mesh->first_morph + i),
                           &mt_last(model->morph_targets)));
    }
    return mt_meshbin_read_vertices(reader, mesh, joint_count, model);
}
