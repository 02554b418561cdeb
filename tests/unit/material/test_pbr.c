/* The typed view: what statements mean, and what a reader's values become. */
#include "base/array.h"
#include "base/math/trig.h"
#include "material/pbr.h"
#include "material/sampler.h"
#include "material/statements.h"
#include "support/testing.h"

#include <math.h>

static mt_model *model;

static const mt_pbr_material *typed(const char *statements) {
    char text[512];
    snprintf(text, sizeof text, "newmtl m\n%s\n", statements);
    const mt_input input = text_input("a.mtl", text);
    mt_model_free(model);
    assert_ok(mt_model_read(&input, NULL, NULL, &model));
    return mt_model_material(model, 0)->pbr;
}

static void assert_color(const double color[3], double red, double green, double blue) {
    assert_near(color[0], red, 1e-9);
    assert_near(color[1], green, 1e-9);
    assert_near(color[2], blue, 1e-9);
}

static void classic_values_become_typed(void **state) {
    const mt_pbr_material *pbr = typed("Kd 0.1 0.2 1.8\nNs 250\nKe 0 2 0\nNi 1.2");
    assert_color(pbr->base_color, 0.1, 0.2, 1.8);
    assert_color(pbr->emission, 0, 2, 0);
    assert_near(pbr->roughness, 0.5, 0); /* 1000 (1 - 0.5)^2 is 250 */
    assert_near(pbr->metallic, 0, 0);
    assert_near(pbr->ior, 1.5, 0);
    assert_near(typed("Ni 1.2\nPr 0.3")->ior, 1.2, 0);
    assert_color(typed("")->base_color, 0.8, 0.8, 0.8);
}

static void black_under_a_texture_is_white_only_in_a_classic_material(void **state) {
    assert_color(typed("Kd 0 0 0\nmap_Kd a.png")->base_color, 1, 1, 1);
    assert_color(typed("Ke 0 0 0\nmap_Ke a.png")->emission, 1, 1, 1);
    assert_color(typed("Kd 0 0 0")->base_color, 0, 0, 0);
    assert_color(typed("Kd 0 0 0.5\nmap_Kd a.png")->base_color, 0, 0, 0.5);
    assert_color(typed("Kd 0 0 0\nPm 0\nmap_Kd a.png")->base_color, 0, 0, 0);
}

static void alpha_modes_follow_the_statements(void **state) {
    static const struct {
        const char *statements;
        mt_alpha_mode mode;
        mt_image_channel channel; /* RGB if the slot is empty */
    } cases[] = {{"Kd 1 0 0", MT_ALPHA_OPAQUE, MT_CHANNEL_RGB},
                 {"Tr 0.25", MT_ALPHA_BLEND, MT_CHANNEL_RGB},
                 {"map_Kd a.png", MT_ALPHA_AUTO, MT_CHANNEL_ALPHA},
                 {"map_Kd a.png\nPm 0", MT_ALPHA_OPAQUE, MT_CHANNEL_RGB},
                 {"map_Kd a.png\nmap_d a.png", MT_ALPHA_BLEND, MT_CHANNEL_ALPHA},
                 {"map_Kd a.png\nmap_d b.png", MT_ALPHA_BLEND, MT_CHANNEL_ALPHA_OR_GREY},
                 {"alpha_mode MASK\nmap_d -imfchan g b.png", MT_ALPHA_MASK, MT_CHANNEL_GREEN}};
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        const mt_pbr_material *pbr = typed(cases[i].statements);
        assert_int_equal(pbr->alpha_mode, cases[i].mode);
        assert_int_equal(pbr->slots[MT_SLOT_OPACITY].channel, cases[i].channel);
    }
}

static void slots_have_a_mapping_and_a_colour_space(void **state) {
    const mt_pbr_material *pbr = typed("map_Kd -s 2 4 -o 0.5 0.25 -clamp on a.png\nnorm n.png");
    const mt_texture_slot *color = &pbr->slots[MT_SLOT_BASE_COLOR];
    assert_string_equal(color->texture->path, "a.png");
    assert_int_equal(color->color_space, MT_COLOR_SPACE_SRGB);
    assert_int_equal(color->sampler.wrap[1], MT_WRAP_CLAMP);
    /* The top edge, v = 1, goes to 4.25 from the bottom, which is -3.25 from the top. */
    assert_near(color->transform.offset[1], -3.25, 0);
    assert_int_equal(pbr->slots[MT_SLOT_NORMAL].color_space, MT_COLOR_SPACE_LINEAR);
    assert_null(typed("map_Ka a.png")->slots[MT_SLOT_OCCLUSION].texture);
}

static void samplers_have_opengls_numbers(void **state) {
    const double given[] = {33648, 33071, 9728, 9986}; /* the last is NEAREST_MIPMAP_LINEAR */
    const mt_sampler sampler = mt_sampler_from_gl(given);
    const mt_sampler expected = {
        {MT_WRAP_MIRROR, MT_WRAP_CLAMP}, MT_FILTER_NEAREST, MT_FILTER_NEAREST, MT_FILTER_LINEAR};
    assert_memory_equal(&sampler, &expected, sizeof sampler);
    double back[MT_GL_SAMPLER_SIZE];
    mt_sampler_to_gl(sampler, back);
    assert_memory_equal(back, given, sizeof back);
}

static mt_uv_transform random_transform(uint64_t *seed) {
    return (mt_uv_transform){{random_between(seed, -2, 2), random_between(seed, -2, 2)},
                             {random_between(seed, -2, 2), random_between(seed, -2, 2)},
                             random_between(seed, -3, 3)};
}

static void a_flipped_transform_finds_the_same_texel(void **state) {
    uint64_t seed = 5;
    for (int round = 0; round < 100; round++) {
        const mt_uv_transform up = random_transform(&seed), down = mt_uv_transform_flip(up);
        const double u = random_between(&seed, 0, 1), v = random_between(&seed, 0, 1);
        const double c = cos(up.rotation), s = sin(up.rotation);
        const double x = up.scale[0] * u, y = up.scale[1] * v, top_y = up.scale[1] * (1 - v);
        assert_near(c * x + s * top_y + down.offset[0], c * x - s * y + up.offset[0], 1e-12);
        assert_near(c * top_y - s * x + down.offset[1], 1 - (s * x + c * y + up.offset[1]), 1e-12);
    }
}

static mt_pbr_material random_pbr(uint64_t *seed, const mt_texture *image) {
    mt_pbr_material pbr = mt_default_pbr;
    pbr.base_color[1] = random_between(seed, 0, 1);
    pbr.emission[2] = random_below(seed, 3);
    pbr.opacity = random_below(seed, 2) ? 1 : 0.5;
    pbr.metallic = random_between(seed, 0, 1);
    pbr.roughness = random_between(seed, 0, 1);
    pbr.alpha_mode = random_below(seed, 4);
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        if (random_below(seed, 2)) {
            pbr.slots[i] = mt_slot_of(image);
            pbr.slots[i].uv_set = random_below(seed, 3);
            pbr.slots[i].transform = random_transform(seed);
            pbr.slots[i].sampler.wrap[0] = random_below(seed, 3);
            pbr.slots[i].sampler.wrap[1] = random_below(seed, 3);
        }
    }
    return pbr;
}

static void assert_same_pbr(const mt_pbr_material *a, const mt_pbr_material *b) {
    assert_memory_equal(a, b, offsetof(mt_pbr_material, alpha_mode));
    assert_int_equal(a->alpha_mode, b->alpha_mode);
    for (size_t i = 0; i < MT_SLOT_COUNT; i++) {
        const mt_texture_slot *first = &a->slots[i], *second = &b->slots[i];
        assert_int_equal(first->texture != NULL, second->texture != NULL);
        assert_int_equal(first->channel, second->channel);
        assert_int_equal(first->uv_set, second->uv_set);
        assert_near(first->transform.offset[1], second->transform.offset[1], 1e-12);
        assert_near(first->transform.rotation, second->transform.rotation, 0);
        assert_memory_equal(&first->sampler, &second->sampler, sizeof first->sampler);
    }
}

/* This is what lets a .meshbin, which stores only statements, keep any material. */
static void statements_say_what_the_typed_values_do(void **state) {
    const mt_texture image = {.path = "a.png"};
    uint64_t seed = 9;
    for (int round = 0; round < 300; round++) {
        const mt_pbr_material pbr = random_pbr(&seed, &image);
        mt_material material = mt_material_named("m"), copy = mt_material_named("m");
        assert_ok(mt_material_define_pbr(&material, &pbr, MT_NOWHERE));
        assert_ok(mt_material_copy(&material, &copy));
        assert_same_pbr(material.pbr, copy.pbr);
        assert_ok(mt_material_define_from_statements(&copy, MT_NOWHERE));
        assert_same_pbr(material.pbr, copy.pbr);
        mt_material_clear(&material);
        mt_material_clear(&copy);
    }
}

static void phong_values_fill_both_views(void **state) {
    write_text("here/wood.png", "");
    const mt_texture wood = {.path = "C:\\Users\\me\\wood.png"};
    const mt_phong_material phong = {
        .shininess = 250, .opacity = 0.5, .slots[MT_SLOT_BASE_COLOR] = mt_slot_of(&wood)};
    const mt_place place = mt_in_file("here/a.fbx");
    mt_material material = mt_material_named("m");
    assert_ok(mt_material_define_phong(&material, &phong, place));
    assert_ok(mt_material_locate_textures(&material, place, NULL, NULL));
    assert_true(material.defined);
    assert_near(mt_material_number(&material, "Kd", 0, -1), 0, 0);
    assert_color(material.pbr->base_color, 1, 1, 1);
    assert_near(material.pbr->roughness, 0.5, 0);
    assert_int_equal(material.pbr->alpha_mode, MT_ALPHA_BLEND);
    assert_string_equal(material.pbr->slots[MT_SLOT_BASE_COLOR].texture->found_at, "here/wood.png");
    mt_material_clear(&material);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_values_become_typed),
        cmocka_unit_test(black_under_a_texture_is_white_only_in_a_classic_material),
        cmocka_unit_test(alpha_modes_follow_the_statements),
        cmocka_unit_test(slots_have_a_mapping_and_a_colour_space),
        cmocka_unit_test(samplers_have_opengls_numbers),
        cmocka_unit_test(a_flipped_transform_finds_the_same_texel),
        cmocka_unit_test(statements_say_what_the_typed_values_do),
        cmocka_unit_test(phong_values_fill_both_views),
    };
    const int failed = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    mt_model_free(model);
    return failed;
}
