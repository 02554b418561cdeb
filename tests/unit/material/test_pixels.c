/* Packing channels, and the run's memory of the results. */
#include "base/array.h"
#include "base/io/files.h"
#include "material/pixels.h"
#include "support/testing.h"

/* Netpbm: two colours side by side, and one grey. */
static const char colors[] = "P6 2 1 255\n\x0A\x14\x1E\x28\x32\x3C", grey[] = "P5 1 1 255\n\x4D";

static mt_texture embedded(const char *file) {
    return (mt_texture){.path = "a", .data = file, .size = strlen(file)};
}

static void assert_packs(const mt_channel_packing *packing, const mt_context *context,
                         const uint8_t pixels[8], unsigned expected_unusable) {
    uint8_t *png = NULL;
    unsigned unusable;
    mt_image image;
    assert_ok(mt_pack_channels(packing, context, &png, &unusable));
    assert_int_equal(unusable, expected_unusable);
    assert_ok(mt_image_decode(png, mt_count(png), NULL, &image, NULL));
    assert_int_equal(mt_pixel_count(&image), 2);
    assert_memory_equal(image.pixels, pixels, 8);
    mt_image_free(&image);
    mt_release(png);
}

static void each_channel_comes_from_its_source(void **state) {
    const mt_texture a = embedded(colors), b = embedded(grey), junk = embedded("junk");
    const mt_channel_packing packing = {
        {&a, &a, &junk, &b},
        {MT_CHANNEL_BLUE, MT_CHANNEL_GREY, MT_CHANNEL_RED, MT_CHANNEL_ALPHA_OR_GREY}};
    assert_packs(&packing, NULL, (uint8_t[]){30, 20, 255, 77, 60, 50, 255, 77}, 1 << 2);
}

static void a_run_packs_the_same_bytes_once(void **state) {
    mt_context context = {0};
    assert_ok(mt_files_create(NULL, &context.files));
    const mt_cache *cache = mt_files_cache(context.files);
    char file[sizeof colors];
    memcpy(file, colors, sizeof colors);
    const mt_texture original = embedded(colors), copy = embedded(file);
    const uint8_t reds[] = {10, 255, 255, 255, 40, 255, 255, 255};
    assert_packs(&(mt_channel_packing){{&original}, {MT_CHANNEL_RED}}, &context, reds, 0);
    const size_t bytes = cache->bytes;
    assert_true(bytes > 0);
    assert_packs(&(mt_channel_packing){{&copy}, {MT_CHANNEL_RED}}, &context, reds, 0);
    assert_int_equal(cache->bytes, bytes);

    assert_packs(&(mt_channel_packing){{&copy}, {MT_CHANNEL_GREEN}}, &context,
                 (uint8_t[]){20, 255, 255, 255, 50, 255, 255, 255}, 0);
    *strchr(file, 40) = 90;
    assert_packs(&(mt_channel_packing){{&copy}, {MT_CHANNEL_RED}}, &context,
                 (uint8_t[]){10, 255, 255, 255, 90, 255, 255, 255}, 0);
    mt_files_free(context.files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_channel_comes_from_its_source),
        cmocka_unit_test(a_run_packs_the_same_bytes_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
