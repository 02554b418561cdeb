#include "support/sketch.h"

#include <meshtool/edit.h>

#define SQUARES "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n"
#define UNIT_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define SQUARE SQUARES UNIT_UVS "vn 0 0 1\nf 1/1/1 2/2/1 5/3/1 4/4/1\n"

enum { FRAME = MT_BIT(MT_BITANGENT) };

static void check_corners(const mt_indexed_mesh *mesh, size_t begin, size_t end,
                          const float *tangent) {
    for (size_t i = begin; i < end; i++) {
        assert_floats_near(mesh->tangents + 4 * mesh->indices[i], tangent, 4, 1e-7);
    }
}

static void the_bitangent_points_up_the_image_whatever_the_origin(void **state) {
    for (int i = 0; i < 6; i++) {
        mt_model *model = sketch(SQUARE);
        model->uv_top_left = i % 2; /* so that v = 0, at y = 0, is the top of the image */
        mt_indexed_mesh *mesh;
        assert_ok(mt_indexed_mesh_build(model, &(mt_mesh_options){FRAME, .uv_origin = i / 2}, NULL,
                                        &mesh));
        check_corners(mesh, 0, 6, FLOATS(1, 0, 0, i % 2 ? -1 : 1));
        mt_indexed_mesh_free(mesh);
        mt_model_free(model);
    }
}

static void reversing_faces_leaves_the_frame_alone(void **state) {
    mt_model *model = sketch(SQUARE);
    mt_model_flip_winding(model);
    mt_indexed_mesh *mesh = mesh_of(model, FRAME);
    check_corners(mesh, 0, 6, FLOATS(1, 0, 0, 1));
    mt_indexed_mesh_free(mesh);
}

static void vertices_split_where_the_texture_is_mirrored(void **state) {
    mt_indexed_mesh *mesh = mesh_of(sketch(SQUARE "f 2/2/1 3/1/1 6/4/1 5/3/1\n"), FRAME);
    assert_int_equal(mesh->vertex_count, 8);
    check_corners(mesh, 0, 6, FLOATS(1, 0, 0, 1));
    check_corners(mesh, 6, 12, FLOATS(-1, 0, 0, -1));
    mt_indexed_mesh_free(mesh);
}

/* Around the origin, u grows along (1, 0) over 90 degrees, and along (1, 1) over 45. */
static void triangles_count_by_angle_however_they_are_numbered(void **state) {
    const char *const faces[] = {"f 1/1 2/2 3/3\nf 1/1 3/3 4/4\n",
                                 "f 1/1 2/2 3/3\nf 5/5 6/6 4/4\n"};
    for (size_t i = 0; i < MT_LENGTH(faces); i++) {
        char obj[400] = "v 0 0 0\nv 5 0 0\nv 0 1 0\nv -1 1 0\nv -0 0 0\nv 0 1 0\n"
                        "vt 0 0\nvt 5 0\nvt 0 1\nvt -1 2\nvt 0 0\nvt 0 1\n";
        memcpy(obj + strlen(obj), faces[i], strlen(faces[i]) + 1);
        mt_indexed_mesh *mesh = mesh_of(sketch(obj), FRAME);
        const double x = 2 + sqrt(0.5), y = sqrt(0.5), length = sqrt(x * x + y * y);
        check_corners(mesh, 0, 1, FLOATS(x / length, y / length, 0, 1));
        check_corners(mesh, 3, 4, FLOATS(x / length, y / length, 0, 1));
        mt_indexed_mesh_free(mesh);
    }
}

static void degenerate_faces_borrow_from_their_neighbours(void **state) {
    mt_indexed_mesh *mesh = mesh_of(sketch(SQUARES UNIT_UVS "f 1/1 1/1 2/4\nf 1/1 4/2 5/3 2/4\n"
                                                            "f 2/4 5/3 6/3\nl 1/1 2/4\n"),
                                    FRAME);
    assert_int_equal(mesh->vertex_count, 5);
    check_corners(mesh, 0, 11, FLOATS(0, 1, 0, 1));
    check_corners(mesh, 12, 14, FLOATS(0, 1, 0, 1));
    mt_indexed_mesh_free(mesh);
}

/* Around the origin, two unmapped triangles lie between two right-handed ones. They have already
 * gone to a mirrored triangle further out, so they keep those two apart. */
static void an_unmapped_triangle_belongs_to_the_first_fan_to_reach_it(void **state) {
    const char *obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nv 0 -1 0\nv -1 1 0\nv 0 2 0\n"
                      "vt 0 0\nvt 1 0\nvt 0 1\nvt 0 -1\nvt 1 0\nvt 0 2\nvt -1 1\n"
                      "f 3/3 7/7 6/6\nf 1/1 2/2 3/3\nf 1/1 3/3 6/6\nf 1/1 6/6 4/4\nf 1/1 4/4 5/5\n";
    mt_indexed_mesh *mesh = mesh_of(sketch(obj), FRAME);
    check_corners(mesh, 3, 4, FLOATS(1, 0, 0, 1));
    check_corners(mesh, 12, 13, FLOATS(0, -1, 0, 1));
    mt_indexed_mesh_free(mesh);
}

static void any_texcoords_give_unit_tangents_across_the_normal(void **state) {
    uint64_t seed = 1;
    const float choices[] = {0, 0, 1, -1, 1e-40F, 3e38F, -3e38F, 0.5F};
    for (int round = 0; round < 100; round++) {
        mt_model *model = sketch_sheet(3, "s off");
        float *uvs = model->streams[MT_STREAM_TEXCOORD].values;
        for (size_t i = 0; i < mt_count(uvs); i++) {
            uvs[i] = choices[random_below(&seed, 1 + round % MT_LENGTH(choices))];
            model->positions[i / 2].x = random_below(&seed, 3);
        }
        mt_indexed_mesh *mesh = mesh_of(model, FRAME);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            const mt_dvec3 tangent = mt_dvec3_of_floats(mesh->tangents + 4 * v);
            assert_near(mt_dvec3_length(tangent), 1, 1e-6);
            assert_near(mt_dvec3_dot(tangent, mt_dvec3_of_floats(mesh->normals + 3 * v)), 0, 1e-4);
            assert_near(fabsf(mesh->tangents[4 * v + 3]), 1, 0);
        }
        mt_indexed_mesh_free(mesh);
    }
}

static void a_models_own_tangents_are_kept(void **state) {
    mt_model *model = sketch(SQUARE);
    mt_vertex_stream *own = &model->streams[MT_STREAM_TANGENT];
    assert_ok(mt_append(own->values, FLOATS(0, 2, 0, -1, 0, 0, 0, 1), 8));
    assert_ok(mt_append(own->indices, ((const uint32_t[]){0, 1, MT_NONE, 0}), 4));
    mt_indexed_mesh *mesh = mesh_of(model, 0);
    check_corners(mesh, 0, 1, FLOATS(0, 2, 0, -1));
    check_corners(mesh, 1, 3, FLOATS(1, 0, 0, 1));
    mt_indexed_mesh_free(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bitangent_points_up_the_image_whatever_the_origin),
        cmocka_unit_test(reversing_faces_leaves_the_frame_alone),
        cmocka_unit_test(vertices_split_where_the_texture_is_mirrored),
        cmocka_unit_test(triangles_count_by_angle_however_they_are_numbered),
        cmocka_unit_test(degenerate_faces_borrow_from_their_neighbours),
        cmocka_unit_test(an_unmapped_triangle_belongs_to_the_first_fan_to_reach_it),
        cmocka_unit_test(any_texcoords_give_unit_tangents_across_the_normal),
        cmocka_unit_test(a_models_own_tangents_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
