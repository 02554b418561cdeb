/* Image files, built here byte by byte from their formats' descriptions. */
#include "base/array.h"
#include "base/image/image.h"
#include "support/testing.h"

/* Uncompressed true colour, 2 by 2 at 24 bits: the bottom row first, as blue, green, red. */
static const uint8_t tga[] = {0, 0,  2, 0, 0, 0, 0,  0,  0,  0, 0, 0, 2, 0, 2,
                              0, 24, 0, 9, 8, 7, 12, 11, 10, 3, 2, 1, 6, 5, 4};

/* The same, with a height of -2 to say that the top row is first. Rows are padded to 4 bytes. */
static const uint8_t bmp[] = {
    'B',  'M',  70, 0, 0,  0, 0, 0, 0, 0, 54, 0, 0, 0, 40, 0, 0, 0,  2,  0,  0, 0, 0xFE, 0xFF,
    0xFF, 0xFF, 1,  0, 24, 0, 0, 0, 0, 0, 16, 0, 0, 0, 0,  0, 0, 0,  0,  0,  0, 0, 0,    0,
    0,    0,    0,  0, 0,  0, 3, 2, 1, 6, 5,  4, 0, 0, 9,  8, 7, 12, 11, 10, 0, 0};

static const uint8_t four_pixels[] = {1, 2, 3, 255, 4, 5, 6, 255, 7, 8, 9, 255, 10, 11, 12, 255};

enum { JPEG_TABLE_COUNTS = 2 + 69 + 13 + 5 };

/* A baseline JPEG of one grey block. Its DC coefficient is 8, quantised by 64: 128 + 512 / 8. */
static uint8_t *grey_jpeg(void) {
    static const uint8_t start[] = {0xFF, 0xD8, 0xFF, 0xDB, 0, 67, 0};
    static const uint8_t frame[] = {0xFF, 0xC0, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0};
    static const uint8_t dc_table[22] = {0xFF, 0xC4, 0, 20, 0x00, 1, [21] = 4};
    static const uint8_t ac_table[22] = {0xFF, 0xC4, 0, 20, 0x10, 1, [21] = 0};
    static const uint8_t scan[] = {0xFF, 0xDA, 0, 8, 1, 1, 0, 0, 63, 0, 0x43, 0xFF, 0xD9};
    uint8_t *file = NULL, steps[64];
    memset(steps, 64, sizeof steps);
    assert_ok(mt_append(file, start, sizeof start));
    assert_ok(mt_append(file, steps, sizeof steps));
    assert_ok(mt_append(file, frame, sizeof frame));
    assert_ok(mt_append(file, dc_table, sizeof dc_table));
    assert_ok(mt_append(file, ac_table, sizeof ac_table));
    assert_ok(mt_append(file, scan, sizeof scan));
    return file;
}

static void assert_decodes(const void *file, size_t size, const mt_image *expected) {
    mt_image image;
    assert_ok(mt_image_decode(file, size, NULL, &image, NULL));
    assert_int_equal(image.width, expected->width);
    assert_int_equal(image.height, expected->height);
    assert_memory_equal(image.pixels, expected->pixels, 4 * image.width * image.height);
    mt_image_free(&image);
}

static void assert_refused(const void *file, size_t size, const char *words) {
    mt_image image;
    const char *problem = "";
    assert_int_equal(mt_image_decode(file, size, NULL, &image, &problem), MT_INVALID_INPUT);
    assert_null(image.pixels);
    assert_non_null(strstr(problem, words));
}

static void decodes_each_format_top_row_first(void **state) {
    const mt_image expected = {2, 2, (uint8_t *)four_pixels};
    assert_decodes(tga, sizeof tga, &expected);
    assert_decodes(bmp, sizeof bmp, &expected);

    uint8_t grey[8 * 8 * 4], *jpeg = grey_jpeg();
    for (size_t i = 0; i < sizeof grey; i++) {
        grey[i] = i % 4 == 3 ? 255 : 192;
    }
    assert_decodes(jpeg, mt_count(jpeg), &(mt_image){8, 8, grey});
    mt_release(jpeg);
}

static void png_keeps_every_byte(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        uint8_t pixels[40 * 40 * 4], *png = NULL;
        const mt_image image = {1 + random_below(&seed, 40), 1 + random_below(&seed, 40), pixels};
        for (size_t i = 0; i < sizeof pixels; i++) {
            pixels[i] = (uint8_t)random_bits(&seed);
        }
        assert_ok(mt_image_encode_png(&image, &png));
        assert_decodes(png, mt_count(png), &image);
        assert_refused(png, mt_count(png) / 2, "cut short");
        mt_release(png);
    }
}

static void refuses_what_is_not_an_image(void **state) {
    assert_refused("", 0, "not a PNG");
    assert_refused("version https://git-lfs.github.com/spec/v1", 42, "not a PNG");
    assert_refused(tga, sizeof tga - 6, "cut short");
    assert_refused(bmp, sizeof bmp - 8, "cut short");
}

static void refuses_a_cut_jpeg_or_webp(void **state) {
    uint8_t *jpeg = grey_jpeg();
    assert_refused(jpeg, mt_count(jpeg) - 3, "cut short");
    mt_release(jpeg);
    assert_refused("RIFF\x1A\0\0\0WEBPVP8L\x0D\0\0\0\x2F\0\0\0\x10", 25, "cut short");
}

static void checks_dimensions_before_decoding(void **state) {
    uint8_t file[sizeof tga];
    memcpy(file, tga, sizeof tga);
    file[13] = 0x40;
    assert_refused(file, sizeof file, "16384");
    file[13] = file[15] = 0x3F; /* a gigabyte of pixels in 30 bytes */
    assert_refused(file, sizeof file, "damaged");
}

static void refuses_an_overfull_huffman_table(void **state) {
    uint8_t *jpeg = grey_jpeg();
    memset(jpeg + JPEG_TABLE_COUNTS, 255, 16);
    assert_refused(jpeg, mt_count(jpeg), "damaged");
    mt_release(jpeg);
}

static void damage_each_byte(uint8_t *file, size_t size) {
    static const uint8_t patches[] = {0, 1, 0x7F, 0x80, 0xFF};
    for (size_t at = 0; at < size; at++) {
        const uint8_t kept = file[at];
        for (size_t i = 0; i <= sizeof patches; i++) {
            mt_image image;
            file[at] = i < sizeof patches ? patches[i] : kept;
            const mt_status status =
                mt_image_decode(file, i < sizeof patches ? size : at, NULL, &image, NULL);
            assert_int_equal(status, image.pixels ? MT_OK : MT_INVALID_INPUT);
            mt_image_free(&image);
        }
    }
}

static void survives_cuts_and_patches(void **state) {
    uint8_t copy[sizeof bmp], *jpeg = grey_jpeg(), *png = NULL;
    damage_each_byte(memcpy(copy, tga, sizeof tga), sizeof tga);
    damage_each_byte(memcpy(copy, bmp, sizeof bmp), sizeof bmp);
    damage_each_byte(jpeg, mt_count(jpeg));
    assert_ok(mt_image_encode_png(&(mt_image){2, 2, (uint8_t *)four_pixels}, &png));
    damage_each_byte(png, mt_count(png));
    mt_release(png);
    mt_release(jpeg);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_each_format_top_row_first),
        cmocka_unit_test(png_keeps_every_byte),
        cmocka_unit_test(refuses_what_is_not_an_image),
        cmocka_unit_test(refuses_a_cut_jpeg_or_webp),
        cmocka_unit_test(checks_dimensions_before_decoding),
        cmocka_unit_test(refuses_an_overfull_huffman_table),
        cmocka_unit_test(survives_cuts_and_patches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
