/* Polygons, their layers, skins and blend shapes. */
#include "formats/fbx/geometry/shapes.h"
#include "support/fbx_files.h"
#include "support/obj_reading.h"

/* clang-format off */

/* Two triangles that are folded at a right angle along the X axis. They face +Z and +Y. */
#define FOLD(layers) FBX_FILE("", FBX_NODE(1, "a", "")                                             \
    FBX_GEOMETRY(2, "0,0,0,1,0,0,0,1,0,0,0,1", "0,1,-3,1,0,-4", layers), FBX_LINK(2, 1))
#define LAYER(type, number, mapping, arrays)                                                       \
    "LayerElement" type ": " #number " { MappingInformationType: '" mapping "'\n" arrays "}\n"
#define US FBX_ARRAY("UV", "0,9,1,9,2,9,3,9,4,9,5,9")

static void assert_us(void **state, const char *text, const float expected[6]) {
    mt_scene *scene = read_fbx(state, text, NULL);
    for (size_t corner = 0; corner < 6; corner++) {
        const float *uv = mt_corner_value(scene->meshes->geometry, MT_STREAM_TEXCOORD, corner);
        assert_near(uv ? uv[0] : -1, expected[corner], 0);
    }
    mt_scene_free(scene);
}

static void every_mapping_reaches_the_corners(void **state) {
    assert_us(state, FOLD(LAYER("UV", 0, "ByPolygonVertex", US)), FLOATS(0, 1, 2, 3, 4, 5));
    assert_us(state, FOLD(LAYER("UV", 0, "ByVertice", US)), FLOATS(0, 1, 2, 1, 0, 3));
    assert_us(state, FOLD(LAYER("UV", 0, "AllSame", US)), FLOATS(0, 0, 0, 0, 0, 0));
    assert_us(state, FOLD(LAYER("UV", 0, "ByPolygon", FBX_ARRAY("UV", "7,0,8,0"))),
              FLOATS(7, 7, 7, 8, 8, 8));
    assert_us(state, FOLD(LAYER("UV", 0, "ByPolygonVertex",
        US FBX_ARRAY("UVIndex", "5,4,3,-1,1,0"))),
              FLOATS(5, 4, 3, -1, 1, 0));
    assert_us(state, FOLD(LAYER("UV", 0, "ByVertex", US FBX_ARRAY("UVIndex", "5,4,3,2"))),
              FLOATS(5, 4, 3, 4, 5, 2));
    assert_us(state, FOLD(LAYER("UV", 0, "ByPolygon", US FBX_ARRAY("UVIndex", "4,2"))),
              FLOATS(4, 4, 4, 2, 2, 2));
}

static void sets_go_by_their_numbers_and_equal_corners_share(void **state) {
    mt_scene *scene = read_fbx(state, FOLD(
        LAYER("UV", 1, "AllSame", "Name: 'second'\n" US)
            LAYER("UV", 0, "AllSame", "Name: 'first'\n" US)
        LAYER("Color", 0, "ByPolygonVertex", FBX_ARRAY("Colors",
            "1,0,0,1, 0,1,0,1, 0,0,1,1, 0,1,0,1, 1,0,0,0.5, 0,0,1,1"))), NULL);
    const mt_model *mesh = scene->meshes->geometry;
    assert_string_equal(mesh->streams[MT_STREAM_TEXCOORD].name, "first");
    assert_string_equal(mesh->streams[mt_model_find_stream(mesh, MT_TEXCOORD, 1)].name, "second");
    assert_indices(mesh->streams[MT_STREAM_COLOR].indices, 0, 1, 2, 1, 3, 4);
    assert_floats_near(mt_corner_value(mesh, MT_STREAM_COLOR, 4), FLOATS(1, 0, 0, 0.5), 4, 0);
    mt_scene_free(scene);
}

static void a_binormal_gives_a_tangent_its_sign(void **state) {
    mt_scene *scene = read_fbx(state, FOLD(
        LAYER("Normal", 0, "AllSame", FBX_ARRAY("Normals", "0,0,1"))
        LAYER("Tangent", 0, "AllSame", FBX_ARRAY("Tangents", "2,0,0"))
        LAYER("Binormal", 0, "ByPolygon", FBX_ARRAY("Binormals", "0,1,0,0,-1,0"))), NULL);
    const mt_model *mesh = scene->meshes->geometry;
    assert_floats_near(mt_corner_value(mesh, MT_STREAM_TANGENT, 0), FLOATS(1, 0, 0, 1), 4, 0);
    assert_floats_near(mt_corner_value(mesh, MT_STREAM_TANGENT, 4), FLOATS(1, 0, 0, -1), 4, 0);
    mt_scene_free(scene);
}

static void assert_first_normal(void **state, const char *text, const float expected[3]) {
    mt_scene *scene = read_fbx(state, text, NULL);
    assert_floats_near(mt_corner_value(scene->meshes->geometry, MT_STREAM_NORMAL, 0), expected,
        3, 1e-6);
    mt_scene_free(scene);
}

#define MASKS(masks) FOLD(LAYER("Smoothing", 0, "ByPolygon", FBX_ARRAY("Smoothing", masks)))
#define EDGES(flags)                                                                               \
    FOLD(FBX_ARRAY("Edges", "1,3") LAYER("Smoothing", 0, "ByEdge", FBX_ARRAY("Smoothing", flags)))

static void smoothing_stands_in_for_normals(void **state) {
    assert_first_normal(state, MASKS("3,6"), FLOATS(0, M_SQRT1_2, M_SQRT1_2));
    assert_first_normal(state, MASKS("1,6"), FLOATS(0, 0, 1));
    assert_first_normal(state, EDGES("0,1"), FLOATS(0, M_SQRT1_2, M_SQRT1_2));
    assert_first_normal(state, EDGES("1,0"), FLOATS(0, 0, 1));
}

static void flaws_in_polygons_are_told(void **state) {
    diagnostic_log log;
    mt_scene *scene = read_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "")
        FBX_GEOMETRY(2, "0,0,0,1,0,0,0,1,0", "0,-2,2,1,0",
                     LAYER("UV", 0, "ByPolygonVertex", US FBX_ARRAY("UVIndex", "0,1,2,3,6"))),
        FBX_LINK(2, 1)), &log);
    assert_logged(&log, "short-face", "fewer than three");
    assert_logged(&log, "bad-attribute-index", "corner");
    const mt_model *mesh = scene->meshes->geometry;
    assert_indices(mesh->face_starts, 0, 3);
    assert_indices(mesh->corner_positions, 2, 1, 0);
    assert_indices(mesh->streams[MT_STREAM_TEXCOORD].indices, 2, 3, MT_NONE);
    mt_scene_free(scene);

    refuse_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "") FBX_GEOMETRY(2, "0,0,0", "0,0,-2", ""),
                               FBX_LINK(2, 1)), &log);
    assert_logged(&log, "bad-index", "vertex 1");
    refuse_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "") FBX_GEOMETRY(2, "0,nan,0", "0,0,-1", ""),
                               FBX_LINK(2, 1)), &log);
    assert_logged(&log, "bad-position", "vertex 0");
}

#define CLUSTER(id, vertices, weights) FBX_OBJECT("Deformer", id, "", "Cluster",                   \
    FBX_ARRAY("Indexes", vertices) FBX_ARRAY("Weights", weights)                                   \
    FBX_ARRAY("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,-200,0,1"))

static void weights_sum_to_one_and_the_unweighted_follow_their_node(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE(FBX_P("UnitScaleFactor", "1"),
        FBX_NODE(1, "skin", FBX_P("GeometricTranslation", "100,0,0")) FBX_NODE(2, "hip", "")
        FBX_NODE(3, "knee", "") FBX_TRIANGLE(4)
        FBX_OBJECT("Deformer", 5, "", "Skin", "SkinningType: 'DualQuaternion'\n")
        CLUSTER(6, "0,1", "0.1,2.0") CLUSTER(7, "0", "0.3"),
        FBX_LINK(4, 1) FBX_LINK(5, 4) FBX_LINK(6, 5) FBX_LINK(7, 5) FBX_LINK(2, 6) FBX_LINK(3, 7)),
        NULL);
    const mt_model *mesh = scene->meshes->geometry;
    assert_indices(scene->skins->joints, 1, 2, 3);
    assert_int_equal(scene->nodes[3].skin, 0);
    assert_point_near(scene->skins->inverse_binds[0].origin, 1, -2, 0);
    assert_true(mt_daffine_is_identity(&scene->skins->inverse_binds[2]));
    assert_indices(mesh->weights.starts, 0, 2, 3, 4);
    assert_memory_equal(mesh->weights.joints, ((uint16_t[]){1, 0, 0, 2}), 8);
    assert_floats_near(mesh->weights.weights, FLOATS(0.75, 0.25, 1, 1), 4, 1e-6);
    assert_int_equal(mesh->blendings[1].blend, MT_BLEND_DUAL_QUATERNION);
    mt_scene_free(scene);
}

static void a_bind_pose_stands_in_for_a_clusters_matrices(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "skin", FBX_P("Lcl Translation", "1,0,0")) FBX_NODE(2, "hip", "")
            FBX_TRIANGLE(3)
        FBX_OBJECT("Deformer", 4, "", "Skin", "") FBX_OBJECT("Deformer", 5, "", "Cluster", "")
        FBX_OBJECT("Pose", 6, "", "BindPose",
                   "PoseNode: { Node: 2 " FBX_ARRAY("Matrix", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,5,1")
                       "}"),
        FBX_LINK(3, 1) FBX_LINK(4, 3) FBX_LINK(5, 4) FBX_LINK(2, 5)), NULL);
    assert_point_near(scene->skins->inverse_binds[0].origin, 1, 0, -5);
    mt_scene_free(scene);
}

#define SHAPE(id, name, vertices, offsets) FBX_OBJECT("Geometry", id, name, "Shape",               \
    FBX_ARRAY("Indexes", vertices) FBX_ARRAY("Vertices", offsets))

static void each_in_between_is_a_morph(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("", FBX_NODE(1, "a", "") FBX_TRIANGLE(2)
        FBX_OBJECT("Deformer", 3, "", "BlendShape", "")
        FBX_OBJECT("Deformer", 4, "smile", "BlendShapeChannel",
                   "DeformPercent: 40\n" FBX_ARRAY("FullWeights", "100,20"))
        SHAPE(5, "whole", "2,0", "0,0,2,0,0,1") SHAPE(6, "hint", "1", "3,0,0"),
        FBX_LINK(2, 1) FBX_LINK(3, 2) FBX_LINK(4, 3) FBX_LINK(5, 4) FBX_LINK(6, 4)), NULL);
    assert_string_equal(scene->meshes->morphs[0].name, "hint");
    assert_string_equal(scene->meshes->morphs[1].name, "smile");
    assert_values(scene->morph_weights, 0.75, 0.25);
    const mt_morph_target *whole = &scene->meshes->geometry->morph_targets[1];
    assert_indices(whole->elements, 0, 2);
    assert_values(whole->positions, 0, 0, 1, 0, 0, 2);
    mt_scene_free(scene);
}

/* clang-format on */

static void a_slider_fades_between_its_stops_and_goes_past_them(void **state) {
    static const double cases[][4] = {{0, 0, 0, 0},      {25, 0, 0.5, 0}, {50, 0, 1, 0},
                                      {75, 0, 0.5, 0.5}, {150, 0, -1, 2}, {-50, 0.5, 0, 0},
                                      {-200, 2, 0, 0}};
    double *stops = NULL;
    assert_ok(mt_append(stops, ((double[]){-100, 50, 100}), 3));
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        for (size_t shape = 0; shape < 3; shape++) {
            assert_near(mt_fbx_shape_weight(stops, shape, cases[i][0]), cases[i][1 + shape], 0);
        }
    }
    stops[0] = 100;
    mt_truncate(stops, 1);
    assert_near(mt_fbx_shape_weight(stops, 0, -50), -0.5, 0);
    assert_near(mt_fbx_shape_weight(stops, 0, 150), 1.5, 0);
    mt_release(stops);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mapping_reaches_the_corners),
        cmocka_unit_test(sets_go_by_their_numbers_and_equal_corners_share),
        cmocka_unit_test(a_binormal_gives_a_tangent_its_sign),
        cmocka_unit_test(smoothing_stands_in_for_normals),
        cmocka_unit_test(flaws_in_polygons_are_told),
        cmocka_unit_test(weights_sum_to_one_and_the_unweighted_follow_their_node),
        cmocka_unit_test(a_bind_pose_stands_in_for_a_clusters_matrices),
        cmocka_unit_test(each_in_between_is_a_morph),
        cmocka_unit_test(a_slider_fades_between_its_stops_and_goes_past_them),
    };
    return run_in_each_fbx_encoding(tests, MT_LENGTH(tests));
}
