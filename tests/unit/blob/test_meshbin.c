/* The files in tests/data/v1 are never regenerated: every later version must open them. */
#include "material/material.h"
#include "mesh/model.h"
#include "support/testing.h"

#include <meshtool/layout.h>
#include <meshtool/meshbin.h>

#include <math.h>

#define V1 SOURCE_ROOT "/tests/data/v1/"

/* The vertex of flag.obj's third position, since the first has two: the face's and the line's. */
enum { CORNER = 3 };

typedef struct loaded {
    uint8_t *bytes;
    size_t size;
    meshbin_file file;
} loaded;

static loaded load(const char *path) {
    loaded in;
    in.bytes = (uint8_t *)read_file(path, &in.size);
    assert_int_equal(meshbin_open(&in.file, in.bytes, in.size), MESHBIN_OK);
    return in;
}

static mt_status read_model(const loaded *in, const mt_context *context, mt_model **model) {
    const mt_input input = {.path = V1 "any.meshbin", .data = in->bytes, .size = in->size};
    return mt_model_read(&input, &(mt_read_options){.keep_frames = true}, context, model);
}

static void the_records_and_formats_keep_their_sizes(void **state) {
    const size_t sizes[] = {1, 32, 32, 32, 24, 16, 16, 8, 112, 48, 24};
    for (uint32_t kind = 0; kind < MT_LENGTH(sizes); kind++) {
        assert_int_equal(meshbin_record_size(kind), sizes[kind]);
    }
    assert_int_equal(sizeof(meshbin_header), 96);
    assert_int_equal(sizeof(meshbin_section), 32);
    for (uint32_t format = 0; format < 60; format++) {
        const mt_vertex_format_info *info = mt_vertex_format_describe(format);
        assert_int_equal(meshbin_format_size(format), info ? info->size : 0);
    }
}

static void version_1_reads_as_the_model_that_it_was_made_from(void **state) {
    const loaded in = load(V1 "flag.meshbin");
    diagnostic_log log;
    mt_model *model;
    assert_ok(read_model(&in, log_begin(&log), &model));
    assert_int_equal(log.count, 1);
    assert_logged(&log, "missing-texture", "flag.png");

    assert_int_equal(mt_face_count(model), 3);
    assert_int_equal(model->runs[1].primitive, MT_LINES);
    assert_near(model->positions[CORNER].x, 2, 0);
    assert_int_equal(model->source_indices[CORNER], 2);
    assert_floats_near(model->streams[MT_STREAM_TEXCOORD].values + 2 * CORNER, FLOATS(1, 0.5f), 2,
                       0);
    assert_floats_near(mt_corner_value(model, MT_STREAM_NORMAL, 0), FLOATS(0, 0, 1), 3, 0.004);
    assert_floats_near(mt_corner_value(model, MT_STREAM_TANGENT, 0), FLOATS(1, 0, 0, 1), 4, 0);

    const mt_material *cloth = mt_model_material(model, model->runs[0].material);
    assert_string_equal(cloth->name, "cloth");
    assert_near(mt_material_number(cloth, "Kd", 2, -1), 0.1, 0);
    const mt_texture *texture = mt_material_texture(cloth, "map_Kd");
    assert_near(mt_texture_option(texture, "s")->numbers[1], 3, 0);
    assert_string_equal(mt_texture_option(texture, "clamp")->text, "on");

    const mt_joint *tip = mt_rig_joint(model->rig, 1);
    assert_string_equal(tip->name, "tip");
    assert_int_equal(tip->parent, 0);
    assert_floats_near(tip->inverse_bind + 12, FLOATS(-1, 0, 0, 1), 4, 0);
    const mt_influences row = mt_influences_at(&model->weights, CORNER);
    assert_int_equal(row.joints[0], 1);
    assert_int_equal(row.count, 2);
    assert_floats_near(row.weights, FLOATS(0.8f, 0.2f), 2, 1e-7);
    mt_model_free(model);
    free(in.bytes);
}

static void version_1_poses_and_layouts_still_open(void **state) {
    const loaded in = load(V1 "poses.meshbin");
    mt_model *model;
    assert_ok(read_model(&in, NULL, &model));
    assert_string_equal(model->frames[1].name, "raised");
    assert_near(model->frames[1].positions[CORNER].y, 1 + 0.8 * 5, 1e-6);
    mt_model_free(model);
    free(in.bytes);

    mt_vertex_descriptor layouts[2];
    assert_ok(mt_layout_read(&(mt_input){.path = V1 "layout.json"}, NULL, &layouts[0]));
    assert_ok(mt_layout_read(&(mt_input){.path = V1 "manifest.json"}, NULL, &layouts[1]));
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(layouts[i].strides, ((uint32_t[]){16, 12, 12, 0}), 16);
        assert_true(layouts[i].attributes[2].bias);
        assert_int_equal(layouts[i].attributes[3].format, MT_SNORM10_10_10_2);
    }
}

/* Changes one field for one reading. A NULL `code` expects success. */
static void check_patch(const loaded *in, const void *field, const void *value, size_t size,
                        const char *code, const char *words) {
    uint8_t saved[16];
    memcpy(saved, field, size);
    memcpy((void *)field, value, size);
    diagnostic_log log;
    mt_model *model;
    const mt_status status = read_model(in, log_begin(&log), &model);
    assert_int_equal(status, model ? MT_OK : MT_INVALID_INPUT);
    if (code) {
        assert_logged(&log, code, words);
    } else {
        assert_ok(status);
    }
    mt_model_free(model);
    memcpy((void *)field, saved, size);
}

#define PATCH(field, value, code, words)                                                           \
    check_patch(&in, &(field), &(__typeof__(field)){value}, sizeof(field), code, words)
#define CORRUPT(field, value) PATCH(field, value, "malformed", "corrupt")

static const meshbin_section *sections_of(const loaded *in) {
    return (const meshbin_section *)(in->bytes + in->file.header->sections_offset);
}

static void every_offset_and_reference_is_checked(void **state) {
    const loaded in = load(V1 "poses.meshbin");
    const meshbin_file *file = &in.file;
    const meshbin_section *sections = sections_of(&in);
    PATCH(file->header->magic[0], 'm', "not-a-mesh", "MESHBIN");
    PATCH(file->header->file_size, in.size + 1, "truncated", "cut short");
    CORRUPT(file->header->version, 0);
    CORRUPT(file->header->section_count, 1000);
    CORRUPT(file->header->index_size, 1);
    CORRUPT(file->header->index_count, 1ull << 63);
    CORRUPT(file->header->vertex_count, 1ull << 62);
    CORRUPT(sections[MESHBIN_POSES].offset, sections[MESHBIN_POSES].offset + 4);
    CORRUPT(sections[MESHBIN_POSES].record_size, 40);
    CORRUPT(sections[MESHBIN_BOUNDS].count, 0);
    CORRUPT(sections[MESHBIN_STRINGS].count, sections[MESHBIN_STRINGS].count - 1);
    CORRUPT(sections[MESHBIN_TEXTURES].kind, MESHBIN_PROPERTIES);
    CORRUPT(meshbin_buffer_at(file, 0)->size, 16);
    CORRUPT(meshbin_buffer_at(file, 0)->stride, 0);
    CORRUPT(meshbin_buffer_at(file, 0)->pose_stride, 16);
    CORRUPT(meshbin_buffer_at(file, 0)->pose_stride, 1ull << 63);
    CORRUPT(meshbin_attribute_at(file, 0)->buffer, 9);
    CORRUPT(meshbin_attribute_at(file, 0)->offset, 5);
    CORRUPT(meshbin_submesh_at(file, 0)->first_index, UINT64_MAX);
    CORRUPT(meshbin_submesh_at(file, 0)->index_count, 5);
    CORRUPT(meshbin_submesh_at(file, 0)->primitive, 3);
    CORRUPT(meshbin_submesh_at(file, 0)->material, 7);
    CORRUPT(meshbin_material_at(file, 0)->name, MESHBIN_NONE);
    CORRUPT(meshbin_material_at(file, 0)->value_count, 99);
    CORRUPT(meshbin_material_at(file, 0)->first_texture, 1);
    CORRUPT(meshbin_texture_at(file, 0)->path, 9999);
    CORRUPT(meshbin_texture_at(file, 0)->option_count, 99);
    CORRUPT(meshbin_property_at(file, 0)->text, 9999);
    CORRUPT(meshbin_property_at(file, 0)->first_number, MESHBIN_NONE);
    CORRUPT(meshbin_joint_at(file, 0)->parent, 2);
    CORRUPT(meshbin_pose_at(file, 1)->name, 9999);

    meshbin_file other;
    for (size_t size = 0; size < in.size; size++) {
        assert_int_equal(meshbin_open(&other, in.bytes, size),
                         size < 8 ? MESHBIN_NOT_MESHBIN : MESHBIN_TRUNCATED);
    }
    memmove(in.bytes + 1, in.bytes, in.size);
    assert_int_equal(meshbin_open(&other, in.bytes + 1, in.size), MESHBIN_MISALIGNED);
    free(in.bytes);
}

static void impossible_contents_are_refused_with_their_place(void **state) {
    const loaded in = load(V1 "flag.meshbin");
    const meshbin_file *file = &in.file;
    const float *positions = meshbin_vertices(file, 0, 0);
    const uint16_t *texcoords = meshbin_vertices(file, 1, 0);
    const uint8_t *joints = meshbin_vertices(file, 2, 0);
    PATCH(meshbin_submesh_at(file, 0)->base_vertex, 6, "bad-index", "names vertex 6 of 6");
    PATCH(positions[5], NAN, "bad-position", "vertex 1");
    PATCH(texcoords[0], 0x7C00, "non-finite-attribute", "texcoord");
    PATCH(joints[0], 2, "bad-rig", "joints");
    PATCH(meshbin_attribute_at(file, 5)->flags, MESHBIN_BIAS, "bad-rig", "weights");
    PATCH(meshbin_attribute_at(file, 6)->flags, MESHBIN_BIAS, "bad-index", "source_index");
    PATCH(meshbin_attribute_at(file, 0)->semantic, MESHBIN_COLOR, "missing-attribute", "positions");
    PATCH(meshbin_joint_at(file, 0)->parent, 1, "bad-rig", "");
    PATCH(meshbin_joint_at(file, 1)->scale[2], INFINITY, "bad-rig", "'tip'");
    check_patch(&in, meshbin_joint_at(file, 1)->rotation, (float[4]){0}, sizeof(float[4]),
                "bad-rig", "zero quaternion");
    PATCH(*meshbin_numbers(file, meshbin_property_at(file, 0)), NAN, "bad-number", "not finite");
    PATCH(meshbin_material_at(file, 1)->name, meshbin_material_at(file, 0)->name, "malformed",
          "two materials");

    ((meshbin_attribute *)meshbin_attribute_at(file, 0))->flags = MESHBIN_BIAS; /* doubles them */
    PATCH(positions[5], 3e38F, "bad-position", "vertex 1");

    assert_true(meshbin_indices_valid(file));
    ((meshbin_submesh *)meshbin_submesh_at(file, 1))->base_vertex = UINT32_MAX;
    assert_false(meshbin_indices_valid(file));
    free(in.bytes);
}

static void what_a_later_writer_adds_is_skipped_unless_it_is_required(void **state) {
    const loaded in = load(V1 "flag.meshbin");
    meshbin_section *sections = (meshbin_section *)sections_of(&in);
    PATCH(in.file.header->version, 2, "unsupported", "newer meshtool");
    PATCH(sections[MESHBIN_TEXTURES].record_size, 24, NULL, NULL);
    PATCH(meshbin_attribute_at(&in.file, 1)->format, 54, "ignored-data", "does not know");
    PATCH(meshbin_attribute_at(&in.file, 1)->semantic, 99, "ignored-data", "does not know");
    PATCH(sections[MESHBIN_JOINTS].kind, 1000, NULL, NULL);
    sections[MESHBIN_JOINTS].flags = MESHBIN_REQUIRED;
    PATCH(sections[MESHBIN_JOINTS].kind, 1000, "unsupported", "newer meshtool");
    free(in.bytes);
}

/* Each texture lists every property as an option, so the model would grow as the square. */
static void tables_that_share_their_records_cannot_fill_memory(void **state) {
    enum { COUNT = 200 };
    loaded in = load(V1 "flag.meshbin");
    const size_t end = in.size;
    in.size += COUNT * (sizeof(meshbin_property) + sizeof(meshbin_texture));
    const meshbin_property property = *meshbin_property_at(&in.file, 0);
    meshbin_texture texture = *meshbin_texture_at(&in.file, 0);
    texture.first_option = 0;
    texture.option_count = COUNT;

    const uint64_t textures = end + COUNT * sizeof property;
    meshbin_section *sections = (meshbin_section *)sections_of(&in);
    sections[MESHBIN_PROPERTIES].offset = end;
    sections[MESHBIN_TEXTURES].offset = textures;
    sections[MESHBIN_PROPERTIES].count = sections[MESHBIN_TEXTURES].count = COUNT;
    ((meshbin_material *)meshbin_material_at(&in.file, 0))->texture_count = COUNT;
    ((meshbin_header *)in.bytes)->file_size = in.size;
    uint8_t *longer = realloc(in.bytes, in.size);
    assert_non_null(longer);
    in.bytes = longer;
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(in.bytes + end + i * sizeof property, &property, sizeof property);
        memcpy(in.bytes + textures + i * sizeof texture, &texture, sizeof texture);
    }
    mt_model *model;
    assert_int_equal(meshbin_open(&in.file, in.bytes, in.size), MESHBIN_OK);
    assert_int_equal(read_model(&in, NULL, &model), MT_INVALID_INPUT);
    free(in.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_records_and_formats_keep_their_sizes),
        cmocka_unit_test(version_1_reads_as_the_model_that_it_was_made_from),
        cmocka_unit_test(version_1_poses_and_layouts_still_open),
        cmocka_unit_test(every_offset_and_reference_is_checked),
        cmocka_unit_test(impossible_contents_are_refused_with_their_place),
        cmocka_unit_test(what_a_later_writer_adds_is_skipped_unless_it_is_required),
        cmocka_unit_test(tables_that_share_their_records_cannot_fill_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
