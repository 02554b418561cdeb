/* Selecting, extracting and rebuilding: what is attached to faces and positions follows them. */
#include "material/material.h"
#include "mesh/edit/rebuild.h"
#include "support/conversions.h"

#include <meshtool/edit.h>

static diagnostic_log log_;

static const char scene[] = "# scene\n"
                            "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 2 0 0 0 0 1\nv 3 0 0 1 1 0\n"
                            "vt 0 0 5\nvt 1 1 6\nvn 0 0 1\nvw 0 7 1\nvw 3 8 1\n"
                            "o left\ng wall front\nusemtl red\nf 1/1/1 2/1/1 3/1/1\n"
                            "usemtl blue[2]\nl 1 2\n"
                            "o right\ng roof\nusemtl red\nf 2/2 3/2 4/2\n"
                            "o\ng\nusemtl\np 4\n";

static void selection_keeps_only_what_its_faces_use(void **state) {
    mt_model *model = load_text("a.obj", scene, NULL);
    assert_ok(mt_model_select(model, &(mt_selector){MT_SELECT_OBJECT, "r*"}, 1, NULL));
    assert_obj_is(model, "# scene\nv 1 0 0 0 1 0\nv 2 0 0 0 0 1\nv 3 0 0 1 1 0\nvt 1 1 6\n"
                         "vw 2 8 1\no right\ng roof\nusemtl red\nf 1/1 2/1 3/1\n");
    assert_memory_equal(model->source_indices, ((uint32_t[]){1, 2, 3}), 3 * sizeof(uint32_t));
    assert_int_equal(mt_count(model->materials), 1);
    assert_null(model->streams[MT_STREAM_NORMAL].indices);
    mt_model_free(model);
}

static void selectors_add_up(void **state) {
    static const struct {
        mt_selector selectors[2];
        size_t faces;
    } cases[] = {{{{MT_SELECT_GROUP, "front"}, {MT_SELECT_GROUP, "wall"}}, 2},
                 {{{MT_SELECT_MATERIAL, "blue[2]"}, {MT_SELECT_GROUP, "roo?"}}, 2},
                 {{{MT_SELECT_MATERIAL, "*"}, {MT_SELECT_OBJECT, "*"}}, 3}};
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        mt_model *model = load_text("a.obj", scene, NULL);
        assert_ok(mt_model_select(model, cases[i].selectors, 2, log_begin(&log_)));
        assert_int_equal(mt_face_count(model), cases[i].faces);
        assert_int_equal(log_.count, 0);
        mt_model_free(model);
    }
}

static void a_selector_that_matches_nothing_is_reported(void **state) {
    mt_model *model = load_text("a.obj", scene, NULL);
    const mt_selector selectors[] = {
        {MT_SELECT_MATERIAL, "Red"}, {MT_SELECT_GROUP, "roof"}, {MT_SELECT_GROUP, NULL}};
    assert_int_equal(mt_model_select(model, selectors, 3, NULL), MT_BAD_REQUEST);
    assert_int_equal(mt_model_select(model, selectors, 1, log_begin(&log_)), MT_INVALID_INPUT);
    assert_logged(&log_, "nothing-selected", "");
    assert_ok(mt_model_select(model, selectors, 2, log_begin(&log_)));
    assert_logged(&log_, "unmatched-selector", "nearest name is 'red'");
    mt_model_free(model);
}

static mt_model *rigged_scene(void) {
    mt_model *model = load_text("a.obj", scene, NULL);
    add_plain_rig(model);
    model->weights.weights[3] = 0.5f;
    mt_morph_target *smile = &model->morph_targets[0];
    assert_ok(mt_append(smile->elements, ((const uint32_t[]){0, 3}), 2));
    assert_ok(mt_append(smile->positions, FLOATS(1, 2, 3, 4, 5, 6), 6));
    return model;
}

static void a_part_outlives_its_model(void **state) {
    mt_model *model = rigged_scene();
    assert_ok(mt_resize_zeroed(model->images, 1));
    assert_ok(mt_append(model->images[0], (const uint8_t *)"image", 6));
    for (int i = 0; i < 2; i++) {
        mt_texture *texture;
        assert_ok(mt_material_add_texture(&model->materials[0], "map_Kd", "a.png", &texture));
        texture->data = model->images[0];
        texture->size = 6;
    }
    mt_model *red, *point;
    assert_ok(mt_model_extract(model, 0, MT_TRIANGLES, &red));
    assert_ok(mt_model_extract(model, MT_NONE, MT_POINTS, &point));
    mt_model_free(model);

    assert_int_equal(mt_face_count(red), 2);
    assert_int_equal(mt_count(red->images), 1);
    assert_string_equal(red->materials[0].textures[1].data, "image");
    assert_obj_is(point, "# scene\nv 3 0 0 1 1 0\nvw 0 8 1\n");
    assert_string_equal(mt_rig_joint(point->rig, 0)->name, "root");
    assert_near(point->weights.weights[0], 0.5, 0);
    assert_int_equal(mt_count(point->morph_targets[0].elements), 1);
    assert_floats_near(point->morph_targets[0].positions, FLOATS(4, 5, 6), 3, 0);
    mt_model_free(red);
    mt_model_free(point);
}

static void reordered_positions_keep_their_morphs_in_order(void **state) {
    mt_model *model = rigged_scene();
    assert_ok(mt_resize_zeroed(model->frames, 1));
    assert_ok(mt_append_all(model->frames[0].positions, model->positions));
    const uint32_t backwards[] = {3, 2, 1, 0};
    assert_ok(mt_model_replace_positions(model, backwards, 4, backwards));
    assert_memory_equal(model->corner_positions, ((uint32_t[]){3, 2, 1}), 3 * sizeof(uint32_t));
    assert_memory_equal(model->morph_targets[0].elements, ((uint32_t[]){0, 3}), 8);
    assert_floats_near(model->morph_targets[0].positions, FLOATS(4, 5, 6, 1, 2, 3), 6, 0);
    assert_near(model->frames[0].positions[0].x, 3, 0);

    assert_ok(mt_model_select(model, &(mt_selector){MT_SELECT_MATERIAL, "b*"}, 1, NULL));
    assert_memory_equal(model->source_indices, ((uint32_t[]){1, 0}), 2 * sizeof(uint32_t));
    assert_near(model->frames[0].positions[0].x, 1, 0);
    assert_non_null(model->rig);
    mt_model_free(model);
}

static void new_faces_inherit_their_runs_in_any_order(void **state) {
    mt_model *model = load_text("a.obj", scene, NULL);
    mt_face_list faces = {0};
    assert_ok(mt_face_list_add(&faces, 3, (const uint32_t[]){8}, 1));
    assert_ok(mt_face_list_add(&faces, 2, (const uint32_t[]){7, 6}, 2));
    assert_ok(mt_model_replace_faces(model, &faces, MT_LINES));
    assert_ok(mt_model_drop_unused(model));
    assert_obj_is(model, "# scene\nv 2 0 0 0 0 1\nv 3 0 0 1 1 0\nvt 1 1 6\nvw 1 8 1\n"
                         "p 2\no right\ng roof\nusemtl red\nl 2/1 1/1\n");
    mt_face_list_free(&faces);
    mt_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selection_keeps_only_what_its_faces_use),
        cmocka_unit_test(selectors_add_up),
        cmocka_unit_test(a_selector_that_matches_nothing_is_reported),
        cmocka_unit_test(a_part_outlives_its_model),
        cmocka_unit_test(reordered_positions_keep_their_morphs_in_order),
        cmocka_unit_test(new_faces_inherit_their_runs_in_any_order),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
