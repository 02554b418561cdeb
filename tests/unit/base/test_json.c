/* The read-only JSON tree and the printer, held to jansson. */
#include "base/array.h"
#include "base/text/json_printer.h"
#include "base/text/json_tree.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

static const char sample[] =
    "{\"a\": [0, -0, 10, -2.5e-3, 1E+2, 12345678901234567890, 1e30, true, false, null, {}, []],\r\n"
    "\t\"b\": {\"a\": \"x\\n\\\"\\\\\\/\\u0000\\u001f\\ud83d\\ude00\", \"\": \"caf\xC3\xA9\"},"
    "\"c\": 1, \"\\u0063\": [[\"\"]]}";

/* Returns whether the text is JSON. The copy has no NUL after it, for the sanitizers' sake. */
static bool check_against_jansson(const char *text, size_t size) {
    char *copy = memcpy(malloc(size), text, size);
    json_t *expected;
    mt_json_tree tree;
    const mt_status status = mt_json_parse(copy, size, NULL, NULL, &expected);
    assert_int_equal(mt_json_tree_parse(copy, size, NULL, NULL, &tree), status);
    if (status == MT_OK) {
        json_t *value = mt_json_value_of(tree.root);
        assert_true(json_equal(value, expected));
        json_decref(value);
    }
    json_decref(expected);
    mt_json_tree_free(&tree);
    free(copy);
    return status == MT_OK;
}

static void damaged_text_is_judged_as_jansson_judges_it(void **state) {
    static const char patches[] = "{}[]\",:\\ \n0019.-+eEtnu/#x\x01\x7F\xC3\xFF";
    assert_true(check_against_jansson(sample, strlen(sample)));
    for (size_t size = 1; size < strlen(sample); size++) {
        assert_false(check_against_jansson(sample, size));
    }
    uint64_t seed = 1;
    size_t valid = 0;
    for (int i = 0; i < 20000; i++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof text);
        for (int k = 0; k <= i % 3; k++) {
            text[random_below(&seed, sizeof text - 1)] =
                patches[random_below(&seed, sizeof patches - 1)];
        }
        valid += check_against_jansson(text, strlen(text));
    }
    assert_true(valid > 500);
    assert_false(check_against_jansson("[1e999]", 7));
    assert_false(check_against_jansson("{\"\\u0000\":1}", 12));
    assert_false(check_against_jansson("1", 1));
}

static void depth_is_limited(void **state) {
    char text[2 * (JSON_PARSER_MAX_DEPTH + 1)];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    assert_false(check_against_jansson(text, sizeof text));
    assert_true(check_against_jansson(text + 1, sizeof text - 2));
}

static void the_last_member_of_a_name_is_found_at_any_length(void **state) {
    uint64_t seed = 2;
    for (unsigned count = 1; count < 150; count++) {
        char text[2000] = "{", key[16];
        unsigned last[60] = {0};
        for (unsigned i = 1; i <= count; i++) {
            const unsigned name = random_below(&seed, MT_LENGTH(last));
            last[name] = i;
            sprintf(text + strlen(text), "\"%u\":%u%c", name, i, i < count ? ',' : '}');
        }
        mt_json_tree tree;
        assert_ok(mt_json_tree_parse(text, strlen(text), NULL, NULL, &tree));
        size_t distinct = 0;
        for (unsigned name = 0; name < MT_LENGTH(last); name++) {
            sprintf(key, "%u", name);
            assert_near(mt_json_number_of(mt_json_member(tree.root, key)), last[name], 0);
            distinct += last[name] > 0;
        }
        assert_int_equal(mt_json_member_count(tree.root), distinct);
        for (size_t i = 1; i < distinct; i++) {
            assert_true(tree.root->children[i - 1].number < tree.root->children[i].number);
        }
        mt_json_tree_free(&tree);
    }
}

static void equality_ignores_the_order_of_members(void **state) {
    const char text[] = "[{\"a\":[1,\"x\"],\"b\":null}, {\"b\":null,\"a\":[1.0,\"x\"]},"
                        "{\"a\":[1,\"x\"]}, {\"a\":[1,\"y\"],\"b\":null},"
                        "{\"a\":[1,\"x\",2],\"b\":null}, {\"a\":[1,\"x\"],\"b\":false}]";
    mt_json_tree tree;
    assert_ok(mt_json_tree_parse(text, strlen(text), NULL, NULL, &tree));
    for (size_t i = 0; i <= mt_json_element_count(tree.root); i++) {
        const mt_json_node *first = mt_json_element(tree.root, 0);
        assert_int_equal(mt_json_equal(first, mt_json_element(tree.root, i)), i < 2);
        assert_int_equal(mt_json_equal(mt_json_element(tree.root, i), first), i < 2);
    }
    mt_json_tree_free(&tree);
}

static void assert_printed(mt_json_printer *printer, const char *expected) {
    assert_ok(printer->status);
    assert_ok(mt_push(printer->text, '\0'));
    assert_string_equal(printer->text, expected);
    mt_release(printer->text);
}

static void values_are_laid_out_as_jansson_lays_them_out(void **state) {
    json_t *value = json_pack("{s[ib{}[]n] s{ss%}}", "a", -12, true, "b\t", "",
                              "\"\\/\b\f\n\r\x1F\0\x7F\xC3\xA9", (size_t)12);
    for (unsigned indented = 0; indented < 2; indented++) {
        mt_json_printer printer = {.indented_levels = 9 * indented};
        mt_json_put(&printer, NULL, value);
        char *expected = json_dumps(value, indented ? JSON_INDENT(1) : JSON_COMPACT);
        assert_printed(&printer, expected);
        free(expected);
    }
    json_decref(value);
}

static void numbers_are_short(void **state) {
    json_t *reals = json_pack("[ffffff]", 3.0, 0.1 + 0.2, -1.25e-5, 1e-7, 0.0001, 0x1p53);
    mt_json_printer printer = {0};
    mt_json_open(&printer, NULL, '[');
    mt_json_put(&printer, NULL, reals);
    mt_json_put_float(&printer, NULL, 0.1F);
    mt_json_put_float(&printer, NULL, 1.5e-20F);
    mt_json_put_float(&printer, NULL, NAN);
    mt_json_close(&printer, ']');
    assert_printed(&printer, "[[3,0.3,-1.25e-5,1e-7,0.0001,9007199254740992],0.1,1.5e-20,null]");
    json_decref(reals);
}

static void reals_of_15_digits_come_back(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        char text[40];
        sprintf(text, "%.*e", i % 15, random_between(&seed, -10, 10) * pow(10, i % 61 - 30));
        json_t *real = json_real(strtod(text, NULL));
        mt_json_printer printer = {0};
        mt_json_put(&printer, NULL, real);
        assert_ok(mt_push(printer.text, '\0'));
        assert_true(strtod(printer.text, NULL) == json_real_value(real));
        mt_release(printer.text);
        json_decref(real);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_text_is_judged_as_jansson_judges_it),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(the_last_member_of_a_name_is_found_at_any_length),
        cmocka_unit_test(equality_ignores_the_order_of_members),
        cmocka_unit_test(values_are_laid_out_as_jansson_lays_them_out),
        cmocka_unit_test(numbers_are_short),
        cmocka_unit_test(reals_of_15_digits_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
