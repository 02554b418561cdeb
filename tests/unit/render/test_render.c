/* Pictures whose pixels can be worked out. From the front at 32 pixels, a model 28 units across
 * has one unit to the pixel, with a margin of two. */
#include "base/array.h"
#include "base/image/image.h"
#include "render/color.h"
#include "support/conversions.h"
#include "support/testing.h"

#include <meshtool/render.h>
#include <stdio.h>

#define CORNERS(z) "v 0 0 " z "\nv 28 0 " z "\nv 28 28 " z "\nv 0 28 " z "\n"
#define SQUARE(z) CORNERS(z) "f -4 -3 -2 -1\n"
#define MAPPED_SQUARE CORNERS("0") "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf -4/1 -3/2 -2/3 -1/4\n"
#define USE(material) "mtllib a.mtl\nusemtl " material "\n"

enum { BACKGROUND = 0x2B303B, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

static const mt_view front = {0, 0};
static mt_image picture;
static diagnostic_log messages;

static mt_model *obj(const char *text) {
    return load_text("a.obj", text, NULL);
}

static void draw_model(const mt_model *model, mt_render_options options) {
    options.size = options.size ? options.size : 32;
    options.view = options.view ? options.view : &front;
    assert_ok(mt_render(model, "a.png", &options, log_begin(&messages)));
    size_t size;
    char *file = read_file("a.png", &size);
    mt_image_free(&picture);
    assert_ok(mt_image_decode(file, size, NULL, &picture, NULL));
    free(file);
}

static void draw_with(const char *text, mt_render_options options) {
    mt_model *model = obj(text);
    draw_model(model, options);
    mt_model_free(model);
}

static void draw(const char *text) {
    draw_with(text, (mt_render_options){0});
}

static uint32_t at(size_t x, size_t y) {
    const uint8_t *pixel = picture.pixels + 4 * (y * picture.width + x);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static size_t count_of(uint32_t color) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++) {
        count += at(i, 0) == color;
    }
    return count;
}

static void write_texture(const char *path, uint32_t width, uint32_t height, const uint32_t *argb) {
    uint8_t pixels[4 * 256], *png = NULL;
    for (size_t i = 0; i < 4 * (size_t)width * height; i++) {
        pixels[i] = (uint8_t)(argb[i / 4] >> (i % 4 == 3 ? 24 : 16 - 8 * (i % 4)));
    }
    assert_ok(mt_image_encode_png(&(mt_image){width, height, pixels}, &png));
    write_bytes(path, png, mt_count(png));
    mt_release(png);
}

static int set_up(void **state) {
    const int status = enter_scratch_folder(state);
    write_texture("four.png", 2, 2, (uint32_t[]){0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFF808080});
    write_texture("half.png", 2, 1, (uint32_t[]){0xFF00FF00, 0x0000FF00});
    write_texture("mask.png", 2, 1, (uint32_t[]){0xFFFFFFFF, 0xFF000000});
    write_text("junk.png", "not an image");
    write_text(
        "a.mtl",
        "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\nnewmtl grey\nKd 0.5\n"
        "newmtl glass\nKd 0 1 0\nd 0.5\n"
        "newmtl lamp\nKd 1 0 0\nKe 0 1 0\n"
        "newmtl screen\nKd 0 0 0\nKe 0 0 0\nmap_Ke -clamp on four.png\n"
        "newmtl both\nKd 1 0 0\ndouble_sided 1\n"
        "newmtl four\nmap_Kd -clamp on four.png\n"
        "newmtl shifted\nKd 0 0 0\nmap_Kd -s 0 0 -o 1.75 -0.25 four.png\n"
        "newmtl turned\nuv_rotation_map_Kd 1.5707963\nmap_Kd -s 0.5 0.5 -o 0.25 0.25 four.png\n"
        "newmtl wrapped\nsampler_map_Kd 33648 33071\nmap_Kd -s 0 0 -o 1.25 1.25 four.png\n"
        "newmtl kept\nKd 0 1 0\nd 0.6\nalpha_cutoff 0.5\n"
        "newmtl stripes\nmap_Kd stripes.png\n"
        "newmtl leaf\nmap_Kd -clamp on half.png\n"
        "newmtl cut\nalpha_cutoff 0.5\nmap_Kd -clamp on half.png\n"
        "newmtl pbr\nPm 0\nmap_Kd half.png\n"
        "newmtl masked\nKd 0 1 0\nmap_d -clamp on mask.png\n"
        "newmtl no_matte\nKd 0 1 0\nmap_d -imfchan m mask.png\n"
        "newmtl broken\nKd 1 0 0\nmap_Kd junk.png\nmap_d junk.png\n");
    return status;
}

static void follows_the_srgb_curve(void **state) {
    mt_srgb srgb;
    mt_srgb_init(&srgb);
    for (int byte = 0; byte < 256; byte++) {
        const double x = byte / 255.0;
        assert_near(srgb.linear[byte], x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4),
                    1e-7);
        assert_int_equal(mt_srgb_encode(&srgb, srgb.linear[byte]), byte);
    }
    assert_int_equal(mt_srgb_encode(&srgb, NAN), 0);
    assert_int_equal(mt_srgb_encode(&srgb, 7), 255);
}

static void frames_a_model_of_any_place_and_size(void **state) {
    static const char *const squares[] = {
        USE("red") SQUARE("0"),
        USE("red") "v 5e8 4e8 9\nv 500000001 4e8 9\nv 500000001 400000001 9\nv 5e8 400000001 9\n"
                   "f 1 2 3 4\n",
        USE("red") "v 0 0 0\nv 1e-60 0 0\nv 1e-60 1e-60 0\nv 0 1e-60 0\nf 1 2 3 4\n",
        USE("red") "v -1e308 -1e308 0\nv 1e308 -1e308 0\nv 1e308 1e308 0\nv -1e308 1e308 0\n"
                   "f 1 2 3 4\n",
    };
    for (size_t i = 0; i < MT_LENGTH(squares); i++) {
        draw(squares[i]);
        assert_int_equal(count_of(RED), 28 * 28);
        assert_int_equal(count_of(BACKGROUND), 32 * 32 - 28 * 28);
        assert_int_equal(at(2, 2), RED);
        assert_int_equal(messages.count, 0);
    }
}

/* Half of full light is 188 in sRGB, not 128. */
static void mixes_light_at_edges(void **state) {
    draw(USE("grey") SQUARE("0"));
    assert_int_equal(at(16, 16), 0xBCBCBC);
    draw(USE("red") SQUARE("0") "usemtl green\nv 0 0 1\nv 7.5 0 1\nv 7.5 28 1\nv 0 28 1\n"
                                "f -4 -3 -2 -1\n");
    assert_int_equal(count_of(GREEN), 7 * 28);
    assert_int_equal(count_of(0xBCBC00), 28);
    assert_int_equal(at(9, 16), 0xBCBC00);
}

/* A crack between two triangles of a jittered grid would let the background in. */
static void leaves_no_cracks(void **state) {
    uint64_t seed = 3;
    FILE *file = tmpfile();
    fputs(USE("red"), file);
    for (int y = 0; y <= 28; y++) {
        for (int x = 0; x <= 28; x++) {
            const double dx = x % 28 ? random_below(&seed, 3) / 8.0 - 0.125 : 0;
            const double dy = y % 28 ? random_between(&seed, -0.2, 0.2) : 0;
            fprintf(file, "v %g %g 0\n%s", x + dx, y + dy, x && y ? "f -31 -30 -1 -2\n" : "");
        }
    }
    size_t size;
    char *text = take_written(file, &size);
    draw(text);
    assert_int_equal(count_of(RED), 28 * 28);
    free(text);
}

static void the_nearest_face_shows(void **state) {
    draw(USE("red") SQUARE("1") "usemtl green\n" SQUARE("0"));
    assert_int_equal(count_of(RED), 28 * 28);
    draw(USE("red") SQUARE("0") "usemtl green\n" SQUARE("1"));
    assert_int_equal(count_of(GREEN), 28 * 28);
    /* Green passes through red at the middle, and is in front on the right. */
    draw(USE("red") SQUARE("0") "usemtl green\nv 0 0 -1\nv 28 0 1\nv 28 28 1\nv 0 28 -1\n"
                                "f -4 -3 -2 -1\n");
    assert_int_equal(count_of(RED), 14 * 28);
    assert_int_equal(at(15, 9), RED);
}

/* The same faces are drawn alone, and then with enough hidden ones to turn culling on. */
static void culling_changes_no_pixel(void **state) {
    static const char *const materials[] = {"red", "green", "grey", "glass", "leaf"};
    enum { SIZE = 48, PICTURE_BYTES = 4 * SIZE * SIZE };
    for (uint64_t round = 1, seed = 1; round <= 10; round++) {
        FILE *file = tmpfile();
        fputs(USE("red") "vt 0 0\nvt 1 0\nvt 1 1\n" SQUARE("-1"), file);
        for (int face = 0; face < 60; face++) {
            fprintf(file, "usemtl %s\n", materials[random_below(&seed, MT_LENGTH(materials))]);
            for (int corner = 0; corner < 3; corner++) {
                fprintf(file, "v %g %g %g\n", random_between(&seed, 0, 28),
                        random_between(&seed, 0, 28), random_between(&seed, 0, 280));
            }
            fputs("f -3/1 -2/2 -1/3\n", file);
        }
        fputs("usemtl green\n" SQUARE("-2"), file);
        char *text = take_written(file, NULL);
        draw_with(text, (mt_render_options){.size = SIZE});
        uint8_t plain[PICTURE_BYTES];
        memcpy(plain, picture.pixels, sizeof plain);
        file = tmpfile();
        fputs(text, file);
        free(text);
        for (int layer = 0; layer < 50; layer++) {
            fputs("f -4 -3 -2 -1\n", file);
        }
        text = take_written(file, NULL);
        draw_with(text, (mt_render_options){.size = SIZE});
        assert_memory_equal(picture.pixels, plain, sizeof plain);
        free(text);
    }
}

static void back_faces_stand_out(void **state) {
    draw(USE("green") CORNERS("0") "f 4 3 2 1\n");
    for (size_t x = 2; x < 30; x++) {
        assert_true((at(x, 16) >> 16) > 170 && (at(x, 16) >> 8 & 255) < 60);
    }
    draw(USE("both") CORNERS("0") "f 4 3 2 1\n");
    assert_int_equal(count_of(RED), 28 * 28);
    draw(USE("red") CORNERS("0") "f 4 3 2 1\nf 1 2 3 4\n");
    assert_int_equal(count_of(RED), 28 * 28);
}

static void shows_vertex_colors_and_emission(void **state) {
    draw("v 0 0 0 .2 .4 .6\nv 28 0 0 .2 .4 .6\nv 0 28 0 .2 .4 .6\nf 1 2 3\n");
    assert_int_equal(at(8, 24), 0x336699);
    assert_int_equal(at(24, 8), BACKGROUND);
    draw(USE("lamp") SQUARE("0"));
    assert_int_equal(at(16, 16), RED | GREEN);
    draw(USE("screen") MAPPED_SQUARE);
    assert_int_equal(at(4, 4), RED);
    assert_int_equal(at(27, 27), 0x808080);
}

static void maps_textures(void **state) {
    draw(USE("four") MAPPED_SQUARE);
    assert_int_equal(at(4, 4), RED);
    assert_int_equal(at(27, 4), GREEN);
    assert_int_equal(at(4, 27), BLUE);
    assert_int_equal(at(27, 27), 0x808080);
    draw(USE("shifted") MAPPED_SQUARE);
    assert_int_equal(count_of(GREEN), 28 * 28);

    uint32_t stripes[256];
    for (size_t i = 0; i < 256; i++) {
        stripes[i] = i % 2 ? 0xFFFFFFFF : 0xFF000000;
    }
    write_texture("stripes.png", 16, 16, stripes);
    draw_with(USE("stripes") MAPPED_SQUARE, (mt_render_options){.size = 5});
    assert_int_equal(count_of(0xBCBCBC), 3 * 3);
}

/* four.png is red and green above blue and grey. */
static void follows_gltf_settings(void **state) {
    /* The top left stays on red's centre, and a quarter turn takes the left edge on to green's. */
    draw(USE("turned") MAPPED_SQUARE);
    assert_true(at(2, 2) >> 16 > 0xF0 && (at(2, 29) >> 8 & 0xFF) > 0xF0 &&
                (at(29, 2) & 0xFF) > 0xF0);
    /* Mirrored, 1.25 is 0.75; clamped, it is 1. Repeating would give blue. */
    draw(USE("wrapped") MAPPED_SQUARE);
    assert_int_equal(count_of(GREEN), 28 * 28);
    draw(USE("kept") SQUARE("0"));
    assert_int_equal(count_of(GREEN), 28 * 28);
}

static void a_broken_texture_warns_once(void **state) {
    draw(USE("broken") MAPPED_SQUARE);
    assert_logged(&messages, "bad-texture", "'junk.png' is not drawn");
    assert_int_equal(messages.count, 1);
    assert_int_equal(count_of(RED), 28 * 28);
}

static void sees_through_cut_outs_and_glass(void **state) {
#define OVER_RED(material) USE("red") SQUARE("-1") "usemtl " material "\n" MAPPED_SQUARE
    static const char *const halves[] = {OVER_RED("leaf"), OVER_RED("masked"), OVER_RED("cut")};
    for (size_t i = 0; i < MT_LENGTH(halves); i++) {
        draw(halves[i]);
        assert_int_equal(at(4, 16), GREEN);
        assert_int_equal(at(27, 16), RED);
    }
    assert_int_equal(count_of(GREEN), 14 * 28);
    draw(OVER_RED("glass"));
    assert_int_equal(count_of(0xBCBC00), 28 * 28);
    draw(OVER_RED("pbr"));
    assert_int_equal(count_of(GREEN), 28 * 28);
    draw(OVER_RED("no_matte"));
    assert_int_equal(count_of(GREEN), 28 * 28);
}

static void wireframe_shows_visible_polygon_edges(void **state) {
    const mt_render_options wires = {.mode = MT_RENDER_WIREFRAME};
#define INNER(z) "v 7 7 " z "\nv 21 7 " z "\nv 7 21 " z "\nf -3 -2 -1\n"
    draw_with(SQUARE("0") INNER("-5"), wires);
    const uint32_t fill = at(5, 16);
    assert_int_equal(count_of(fill), 26 * 26); /* no diagonal, and nothing of the triangle */
    assert_true((at(2, 16) & 255) > 200);
    draw_with(SQUARE("0") INNER("5"), wires);
    assert_true((at(9, 16) & 255) > 200);
}

static void draws_lines_and_points(void **state) {
    draw(USE("red") "v 0 0.5 0\nv 28 0.5 0\nl 1 2\n");
    assert_int_equal(at(16, 15) >> 16, at(16, 16) >> 16);
    assert_true(at(16, 15) >> 16 > 200);
    assert_int_equal(count_of(BACKGROUND), 32 * 32 - 2 * 28);
    draw(USE("red") SQUARE("0") "usemtl green\nv 0 14.5 0\nv 28 14.5 0\nl -1 -2\n");
    assert_int_equal(count_of(GREEN), 28);
    draw(USE("red") "v 0 0 0\nv 0 0 5\nl 1 2\n");
    assert_int_equal(count_of(BACKGROUND), 32 * 32 - 4);

    draw("v 3 3 3 0 1 0\n");
    assert_int_equal(at(16, 16), GREEN);
    draw_with(SQUARE("0"), (mt_render_options){.mode = MT_RENDER_POINTS});
    assert_int_equal(at(16, 16), BACKGROUND);
    assert_int_not_equal(at(2, 29), BACKGROUND);
}

static void normals_are_in_model_space(void **state) {
    static const struct {
        mt_view view;
        int channel, value;
    } sides[] = {{{0, 0}, 2, 255}, {{90, 0}, 0, 255}, {{180, 0}, 2, 0}, {{0, 90}, 1, 255}};
    mt_model *cube;
    assert_ok(
        mt_model_read(&(mt_input){.path = SOURCE_ROOT "/samples/cube.obj"}, NULL, NULL, &cube));
    for (size_t i = 0; i < MT_LENGTH(sides); i++) {
        draw_model(cube, (mt_render_options){.mode = MT_RENDER_NORMALS, .view = &sides[i].view});
        for (int channel = 0; channel < 3; channel++) {
            assert_near(picture.pixels[4 * (16 * 32 + 16) + channel],
                        channel == sides[i].channel ? sides[i].value : 127.5, 0.5);
        }
    }
    mt_model_free(cube);
    /* Without normals of its own, this face has (0, -0.6, 0.8). */
    draw_with("v 0 0 0\nv 4 0 0\nv 4 4 3\nv 0 4 3\nf 1 2 3 4\n",
              (mt_render_options){.mode = MT_RENDER_NORMALS});
    assert_int_equal(at(16, 16) >> 8 & 255, 51);
}

static void submeshes_get_their_own_colors(void **state) {
    draw_with(CORNERS("0") "usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n",
              (mt_render_options){.mode = MT_RENDER_SUBMESHES});
    assert_int_equal(count_of(at(24, 24)), 27 * 28 / 2);
    assert_int_equal(count_of(at(8, 8)), 27 * 28 / 2);
}

/* A square 14 across, whose joint slides it 14 to the right in the second pose. */
static mt_model *slider(mt_poses **poses) {
    mt_model *model = obj(USE("red") "v 0 0 0\nv 14 0 0\nv 14 14 0\nv 0 14 0\nf 1 2 3 4\n");
    const mt_input rig = text_input("rig.json", "{\"schema\": 1, \"joints\": [{\"name\": \"a\"}],"
                                                "\"weights\": [[[0,1]],[[0,1]],[[0,1]],[[0,1]]]}");
    const mt_input slide = text_input("poses.json", "{\"schema\": 1, \"poses\": [{\"joints\": "
                                                    "{\"a\": {\"translation\": [14, 0, 0]}}}]}");
    assert_ok(mt_model_read_rig(model, &rig, NULL));
    assert_ok(mt_poses_create(mt_model_rig(model), NULL, poses));
    assert_ok(mt_poses_add_rest(*poses));
    assert_ok(mt_poses_read(*poses, &slide, NULL));
    return model;
}

static void poses_share_one_camera(void **state) {
    mt_poses *poses;
    mt_model *model = slider(&poses);
    draw_model(model, (mt_render_options){.poses = poses});
    assert_int_equal(picture.width, 64);
    assert_int_equal(picture.height, 32);
    assert_int_equal(count_of(RED), 2 * 14 * 14);
    assert_int_equal(at(2, 9), RED);
    assert_int_equal(at(32 + 29, 22), RED);

    draw_model(model, (mt_render_options){.poses = poses, .first_pose = 1, .pose_count = 1});
    assert_int_equal(count_of(RED), 28 * 28);
    draw_model(model, (mt_render_options){.mode = MT_RENDER_WEIGHTS});
    assert_int_equal(count_of(at(16, 16)), 28 * 28);

    for (int i = 0; i < 3; i++) {
        assert_ok(mt_poses_add_rest(poses));
    }
    draw_model(model, (mt_render_options){.poses = poses});
    assert_int_equal(picture.width, 3 * 32);
    assert_int_equal(picture.height, 2 * 32);
    assert_int_equal(count_of(RED), 5 * 14 * 14);
    mt_poses_free(poses);
    mt_model_free(model);
}

static void assert_refused(const mt_model *model, mt_render_options options, const char *code,
                           const char *words) {
    assert_int_not_equal(mt_render(model, "no.png", &options, log_begin(&messages)), MT_OK);
    assert_logged(&messages, code, words);
    assert_false(file_exists("no.png"));
}

static void refuses_what_it_cannot_draw(void **state) {
    mt_poses *poses;
    mt_model *model = slider(&poses), *plain = obj(SQUARE("0"));
    const char *bad = "bad-argument";
    assert_refused(plain, (mt_render_options){.mode = MT_RENDER_WEIGHTS}, "missing-attribute", "");
    assert_refused(plain, (mt_render_options){.mode = 99}, bad, "mode");
    assert_refused(plain, (mt_render_options){.view = &(mt_view){NAN, 0}}, bad, "finite");
    assert_refused(plain, (mt_render_options){.size = 8193}, bad, "size of 8192");
    assert_refused(model, (mt_render_options){.poses = poses, .size = 4097}, bad, "size of 4096");
    assert_refused(model, (mt_render_options){.poses = poses, .pose_count = 3}, bad, "among the 2");
    mt_poses *foreign;
    assert_ok(mt_poses_create(NULL, NULL, &foreign));
    assert_ok(mt_poses_add_rest(foreign));
    assert_refused(model, (mt_render_options){.poses = foreign}, bad, "the poses are for 0 joints");
    mt_poses_free(foreign);
    while (mt_poses_count(poses) <= 1024) {
        assert_ok(mt_poses_add_rest(poses));
    }
    assert_refused(model, (mt_render_options){.poses = poses, .size = 1}, bad, "at most 1024");
    assert_int_equal(mt_render(plain, "a.mtl/a.png", NULL, NULL), MT_IO_ERROR);
    mt_poses_free(poses);
    mt_model_free(model);
    mt_model_free(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_srgb_curve),
        cmocka_unit_test(frames_a_model_of_any_place_and_size),
        cmocka_unit_test(mixes_light_at_edges),
        cmocka_unit_test(leaves_no_cracks),
        cmocka_unit_test(the_nearest_face_shows),
        cmocka_unit_test(culling_changes_no_pixel),
        cmocka_unit_test(back_faces_stand_out),
        cmocka_unit_test(shows_vertex_colors_and_emission),
        cmocka_unit_test(maps_textures),
        cmocka_unit_test(follows_gltf_settings),
        cmocka_unit_test(a_broken_texture_warns_once),
        cmocka_unit_test(sees_through_cut_outs_and_glass),
        cmocka_unit_test(wireframe_shows_visible_polygon_edges),
        cmocka_unit_test(draws_lines_and_points),
        cmocka_unit_test(normals_are_in_model_space),
        cmocka_unit_test(submeshes_get_their_own_colors),
        cmocka_unit_test(poses_share_one_camera),
        cmocka_unit_test(refuses_what_it_cannot_draw),
    };
    const int failed = cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
    mt_image_free(&picture);
    return failed;
}
