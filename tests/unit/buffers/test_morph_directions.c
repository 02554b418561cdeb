/* Generated normals and tangents under a morph are those of the morphed shape. */
#include "buffers/index/deformers.h"
#include "support/sketch.h"

#include <meshtool/edit.h>

enum { SIZE = 6, FRAME = MT_BIT(MT_NORMAL) | MT_BIT(MT_TANGENT) };

/* Lifts a few positions: by a morph, or for good. */
static mt_indexed_mesh *lifted_sheet(bool as_morph, mt_normals normals) {
    mt_model *model = sketch_sheet(SIZE, "");
    assert_ok(mt_model_set_primitive(model, MT_TRIANGLES, NULL));
    mt_morph_target target = {0};
    uint64_t seed = 9;
    for (uint32_t position = 10; position < 30; position += 7) {
        const float lift[3] = {0, 0, (float)random_between(&seed, 0.2, 0.8)};
        assert_ok(mt_push(target.elements, position));
        assert_ok(mt_append(target.positions, lift, 3));
        model->positions[position].z += as_morph ? 0 : lift[2];
    }
    assert_ok(mt_push(model->morph_targets, target));
    assert_ok(mt_model_set_normals(model, normals, 180, NULL));
    return mesh_of(model, FRAME);
}

static void add_delta(const mt_morph_target *target, const float *deltas, uint32_t vertex,
                      float *value) {
    for (size_t i = 0; i < mt_count(deltas); i++) {
        value[i % 3] += target->elements[i / 3] == vertex ? deltas[i] : 0;
    }
}

static void directions_match_the_morphed_shape(void **state) {
    const mt_normals kinds[] = {MT_NORMALS_NONE, MT_NORMALS_SMOOTH, MT_NORMALS_FLAT};
    for (size_t k = 0; k < MT_LENGTH(kinds); k++) {
        mt_indexed_mesh *morphed = lifted_sheet(true, kinds[k]),
                        *moved = lifted_sheet(false, kinds[k]);
        const mt_morph_target *target = morphed->deformers->morph_targets;
        assert_true(mt_count(target->elements) < morphed->vertex_count);
        for (size_t i = 0; i < morphed->index_count; i++) {
            const size_t vertex = morphed->indices[i], other = moved->indices[i];
            float normal[3], tangent[3];
            memcpy(normal, morphed->normals + 3 * vertex, sizeof normal);
            memcpy(tangent, morphed->tangents + 4 * vertex, sizeof tangent);
            add_delta(target, target->normals, vertex, normal);
            add_delta(target, target->tangents, vertex, tangent);
            assert_floats_near(normal, moved->normals + 3 * other, 3, 1e-5);
            /* MikkTSpace flattens each term, and the deltas flatten their sum. */
            assert_floats_near(tangent, moved->tangents + 4 * other, 3,
                               kinds[k] == MT_NORMALS_FLAT ? 1e-5 : 0.05);
        }
        mt_indexed_mesh_free(morphed);
        mt_indexed_mesh_free(moved);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(directions_match_the_morphed_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
