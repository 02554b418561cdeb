#include "buffers/pack/pack.h"

#include "base/array.h"
#include "support/testing.h"

static void assert_attribute(const mt_vertex_descriptor *layout, size_t i,
                             mt_vertex_attribute expected) {
    assert_int_equal(layout->attributes[i].semantic, expected.semantic);
    assert_int_equal(layout->attributes[i].format, expected.format);
    assert_int_equal(layout->attributes[i].buffer, expected.buffer);
    assert_int_equal(layout->attributes[i].offset, expected.offset);
    assert_int_equal(layout->attributes[i].bias, expected.bias);
}

static void assert_is_the_example(const mt_vertex_descriptor *layout) {
    assert_int_equal(mt_layout_attribute_count(layout), 4);
    assert_attribute(layout, 0, (mt_vertex_attribute){MT_POSITION, MT_FLOAT32X3, 0, 0, false});
    assert_attribute(layout, 1, (mt_vertex_attribute){MT_NORMAL, MT_UNORM8X3, 1, 8, true});
    assert_attribute(layout, 2, (mt_vertex_attribute){MT_TEXCOORD, MT_FLOAT16X2, 1, 0, false});
    assert_attribute(layout, 3, (mt_vertex_attribute){MT_BITANGENT, MT_SNORM16X3, 1, 12, false});
    assert_memory_equal(layout->strides, ((uint32_t[]){16, 20, 0}), 12);
}

static void text_pins_what_it_names_and_packs_the_rest(void **state) {
    mt_vertex_descriptor layout = {0};
    assert_ok(mt_layout_add_buffer(&layout, "stride=16, position ", NULL));
    assert_ok(mt_layout_add_buffer(
        &layout, "normal:unorm8x3@8+bias,texcoord:Half2@0,bitangent:snorm16x3", NULL));
    assert_is_the_example(&layout);
    assert_int_equal(mt_layout_attributes(&layout), MT_BIT(MT_POSITION) | MT_BIT(MT_NORMAL) |
                                                        MT_BIT(MT_TANGENT) | MT_BIT(MT_BITANGENT) |
                                                        MT_BIT(MT_TEXCOORD));
}

static void json_gives_the_same_layout(void **state) {
    const mt_input input = text_input(
        "l.json",
        "{\"buffers\": [{\"stride\": 16, \"attributes\": [{\"name\": \"position\"}]},"
        "{\"attributes\": ["
        "{\"name\": \"normal\", \"format\": \"unorm8x3\", \"offset\": 8.0, \"bias\": true},"
        "{\"name\": \"texcoord\", \"format\": \"half2\", \"offset\": 0, \"max_error\": 1},"
        "{\"name\": \"bitangent\", \"format\": \"snorm16x3\", \"ofset\": 40}]}]}");
    mt_vertex_descriptor layout;
    diagnostic_log log;
    assert_ok(mt_layout_read(&input, log_begin(&log), &layout));
    assert_is_the_example(&layout);
    assert_int_equal(log.count, 1);
    assert_logged(&log, "ignored-data",
                  "buffers[1].attributes[2]: unknown key 'ofset'; did you mean 'offset'?");
}

static void defaults_hold_what_the_mesh_has(void **state) {
    const uint32_t set = MT_BIT(MT_POSITION) | MT_BIT(MT_COLOR) | MT_BIT(MT_WEIGHTS);
    mt_vertex_descriptor layout;
    mt_layout_default(set, false, &layout);
    assert_attribute(&layout, 1, (mt_vertex_attribute){MT_COLOR, MT_FLOAT32X4, 0, 12, false});
    assert_memory_equal(layout.strides, ((uint32_t[]){28, 0}), 8);
    mt_layout_default(set, true, &layout);
    assert_attribute(&layout, 1, (mt_vertex_attribute){MT_COLOR, MT_FLOAT32X4, 1, 0, false});
    assert_memory_equal(layout.strides, ((uint32_t[]){12, 16, 0}), 12);
}

static void bad_text_is_explained_and_changes_nothing(void **state) {
    const char *const cases[][2] = {
        {"postion:float3", "did you mean 'position'"},
        {"uv:half2", "did you mean 'texcoord'"},
        {"position:flaot32x3", "did you mean 'float32x3'"},
        {"position:", "unknown format ''"},
        {"normal:unorm8x4+bais", "did you mean '+bias'"},
        {"position@-4", "the offset '-4'"},
        {"position@", "the offset ''"},
        {"position@4@8", "the offset is given twice"},
        {"position,stride=99999999999999999999999", "up to 65536"},
        {"position,stride=0", "a stride of 0"},
        {"position,strid=16", "not 'strid=16'"},
        {"position,", "not ''"},
        {"stride=16", "at least one attribute"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        mt_vertex_descriptor layout = {0};
        diagnostic_log log;
        assert_int_equal(mt_layout_add_buffer(&layout, cases[i][0], log_begin(&log)),
                         MT_BAD_REQUEST);
        assert_logged(&log, "bad-layout", cases[i][1]);
        assert_int_equal(mt_layout_attribute_count(&layout), 0);
    }
}

#define ONE_ATTRIBUTE(keys) "{\"buffers\": [{\"attributes\": [{" keys "}]}]}"

static void bad_json_is_explained_with_its_path(void **state) {
    const char *const cases[][2] = {
        {"[]", "one or more \"buffers\""},
        {"{\"schema\": 2}", "\"schema\": 1"},
        {"{\"buffers\": [7]}", "buffers[0]: expected an object"},
        {"{\"buffers\": [{\"attributes\": [], \"stride\": 1.5}]}", "buffers[0].stride"},
        {ONE_ATTRIBUTE(""), "buffers[0].attributes[0]: expected an object with a \"name\""},
        {ONE_ATTRIBUTE("\"name\": \"color\", \"format\": 4"), "a string for \"format\""},
        {ONE_ATTRIBUTE("\"name\": \"color\", \"bias\": 1"), "true or false"},
        {ONE_ATTRIBUTE("\"name\": \"color\", \"offset\": -4"), "attributes[0].offset"},
        {ONE_ATTRIBUTE("\"name\": \"colour\""), "did you mean 'color'"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        const mt_input input = text_input("l.json", cases[i][0]);
        mt_vertex_descriptor layout;
        diagnostic_log log;
        assert_int_equal(mt_layout_read(&input, log_begin(&log), &layout), MT_BAD_REQUEST);
        assert_string_equal(assert_logged(&log, "bad-layout", cases[i][1])->file, "l.json");
    }
}

static void assert_invalid(const mt_vertex_descriptor *layout, const char *words) {
    diagnostic_log log;
    assert_int_equal(mt_layout_validate(layout, MT_TARGET_ANY, log_begin(&log)), MT_BAD_REQUEST);
    assert_logged(&log, "bad-layout", words);
}

static void a_layout_that_makes_no_sense_is_refused(void **state) {
    const char *const cases[][2] = {
        {"position,normal@11", "normal at offset 11 overlaps position, in bytes 0 to 11"},
        {"color:unorm8@4,position@0", "overlaps color"},
        {"position,stride=11", "the stride of 11 is too short"},
        {"position@65536", "over the limit"},
        {"normal:unorm8x4", "add +bias"},
        {"tangent:uint16x4", "a unorm one with +bias"},
        {"bitangent:ufloat11-11-10", "it is signed"},
        {"normal:snorm8x4+bias", "only for unorm"},
        {"weights:unorm8x4+bias", "never negative"},
        {"weights:uint8x4", "fractions"},
        {"joints:unorm8x4", "whole numbers"},
    };
    for (size_t i = 0; i < MT_LENGTH(cases); i++) {
        mt_vertex_descriptor layout = {0};
        assert_ok(mt_layout_add_buffer(&layout, cases[i][0], NULL));
        assert_invalid(&layout, cases[i][1]);
    }
    mt_vertex_descriptor layout = {.strides = {4, 4}};
    assert_invalid(&layout, "no attributes");
    layout.attributes[0].semantic = MT_COLOR;
    assert_invalid(&layout, "unknown semantic or format");
    layout.attributes[0].format = MT_UINT8;
    assert_invalid(&layout, "buffer 1 has no attributes");
    layout.attributes[0].offset = UINT32_MAX;
    assert_invalid(&layout, "too short");
    layout.attributes[0].buffer = 2;
    assert_invalid(&layout, "has no stride");
}

/* `accepted` has a letter for each target that takes `copies` of the buffer, and else a dash. */
static void assert_targets(const char *buffer, size_t copies, const char *accepted) {
    mt_vertex_descriptor layout = {0};
    for (size_t i = 0; i < copies; i++) {
        assert_ok(mt_layout_add_buffer(&layout, buffer, NULL));
    }
    assert_ok(mt_layout_validate(&layout, MT_TARGET_ANY, NULL));
    char actual[] = "MWVD";
    for (mt_target target = MT_TARGET_METAL; target <= MT_TARGET_D3D12; target++) {
        diagnostic_log log;
        if (mt_layout_validate(&layout, target, log_begin(&log)) != MT_OK) {
            assert_non_null(log_find(&log, "not-on-target"));
            actual[target - MT_TARGET_METAL] = '-';
        }
    }
    assert_string_equal(actual, accepted);
}

static void each_target_has_its_own_rules(void **state) {
    assert_targets("position:float16x3", 1, "M---");
    assert_targets("normal:snorm10-10-10-2", 1, "MW--");
    assert_targets("color:ufloat11-11-10", 1, "M--D");
    assert_targets("color:unorm8x2@2", 1, "-WVD");
    assert_targets("color:unorm8x4@1", 1, "--V-");
    assert_targets("color:unorm10-10-10-2@2", 1, "----");
    assert_targets("color:float16,stride=2", 1, "--VD");
    assert_targets("color:float16x2,stride=6", 1, "--V-");
    assert_targets("position,stride=2048", 1, "MWVD");
    assert_targets("position,stride=2052", 1, "M---");
    assert_targets("position,normal", 8, "MWVD");
    assert_targets("position", 9, "M-VD");
    assert_targets("position,normal,color", 6, "M--D");
    assert_targets("position", 31, "M--D");
    assert_int_equal(mt_layout_validate(&(mt_vertex_descriptor){0}, 5, NULL), MT_BAD_REQUEST);
}

static void the_thirty_second_attribute_is_refused(void **state) {
    mt_vertex_descriptor layout = {0};
    for (int i = 0; i < MT_MAX_BUFFERS; i++) {
        assert_ok(mt_layout_add_buffer(&layout, "position", NULL));
    }
    diagnostic_log log;
    assert_int_equal(mt_layout_add_buffer(&layout, "position", log_begin(&log)), MT_BAD_REQUEST);
    assert_logged(&log, "bad-layout", "at most 31");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_pins_what_it_names_and_packs_the_rest),
        cmocka_unit_test(json_gives_the_same_layout),
        cmocka_unit_test(defaults_hold_what_the_mesh_has),
        cmocka_unit_test(bad_text_is_explained_and_changes_nothing),
        cmocka_unit_test(bad_json_is_explained_with_its_path),
        cmocka_unit_test(a_layout_that_makes_no_sense_is_refused),
        cmocka_unit_test(each_target_has_its_own_rules),
        cmocka_unit_test(the_thirty_second_attribute_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
