/* Materials, and where their images come from. */
#include "support/fbx_files.h"

/* clang-format off */
/* These macros join strings. NOLINTBEGIN(bugprone-macro-parentheses) */

#define MATERIAL(id, name, properties)                                                             \
    FBX_OBJECT("Material", id, name, "", FBX_PROPERTIES(properties))
#define TEXTURE(id, path, properties)                                                              \
    FBX_OBJECT("Texture", id, "", "", "RelativeFilename: '" path "'\n" FBX_PROPERTIES(properties))
#define PAINTED(properties, objects, links) FBX_FILE("",                                           \
    FBX_NODE(1, "a", "") FBX_TRIANGLE(2) MATERIAL(3, "paint", properties) objects,                 \
    FBX_LINK(2, 1) FBX_LINK(3, 1) links)

static void materials_belong_to_the_instance(void **state) {
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "a", "") FBX_NODE(2, "b", "") FBX_NODE(3, "c", "")
        FBX_GEOMETRY(4, "0,0,0,1,0,0,0,1,0", "0,1,-3,2,1,-1",
            "LayerElementMaterial: 0 { MappingInformationType: 'ByPolygon'\n"
            FBX_ARRAY("Materials", "1,0") "}\n")
        MATERIAL(5, "red", "") MATERIAL(6, "red", ""),
        FBX_LINK(4, 1) FBX_LINK(4, 2) FBX_LINK(4, 3) FBX_LINK(4, 3) FBX_LINK(5, 1) FBX_LINK(6, 1)
        FBX_LINK(6, 2) FBX_LINK(5, 2) FBX_LINK(5, 3) FBX_LINK(6, 3)), NULL);
    assert_int_equal(mt_count(scene->nodes), 3);
    assert_int_equal(mt_count(scene->meshes), 2);
    assert_int_equal(scene->nodes[2].mesh, scene->nodes[0].mesh);
    assert_int_equal(scene->meshes[0].geometry->runs[0].material, 1);
    assert_int_equal(scene->meshes[0].geometry->runs[1].first_face, 1);
    assert_int_equal(scene->meshes[1].geometry->runs[0].material, 0);
    assert_string_equal(scene->model->materials[1].name, "red#1");
    mt_scene_free(scene);
}

static void phong_colours_take_their_factors(void **state) {
    mt_scene *scene = read_fbx(state, PAINTED(
        FBX_P("DiffuseColor", "1,0.5,0") FBX_P("DiffuseFactor", "0.5")
        FBX_P("EmissiveColor", "0,0,1") FBX_P("EmissiveFactor", "0.25")
        FBX_P("TransparentColor", "0.5,0.5,0.5") FBX_P("TransparencyFactor", "0.5"), "", ""), NULL);
    const mt_pbr_material *pbr = scene->model->materials->pbr;
    assert_near(pbr->base_color[1], 0.25, 0);
    assert_near(pbr->emission[2], 0.25, 0);
    assert_near(pbr->opacity, 0.75, 0);
    mt_scene_free(scene);
}

static void an_empty_uv_set_takes_no_number(void **state) {
    diagnostic_log log;
    mt_scene *scene = read_fbx(state, FBX_FILE("",
        FBX_NODE(1, "a", "")
        FBX_GEOMETRY(2, "0,0,0,1,0,0,0,1,0", "0,1,-3",
            "LayerElementUV: 0 { Name: 'map1'\nMappingInformationType: 'ByPolygonVertex'\n"
            "UV: *0 { a: }\n}\n"
            "LayerElementUV: 1 { Name: 'skin'\nMappingInformationType: 'ByPolygonVertex'\n"
            FBX_ARRAY("UV", "0,0,1,0,0,1") "}\n")
        MATERIAL(3, "paint", "") TEXTURE(4, "a.png", FBX_P("UVSet", "'skin'")),
        FBX_LINK(2, 1) FBX_LINK(3, 1) "C: 'OP',4,3,'DiffuseColor'\n"), &log);
    assert_string_equal(scene->meshes[0].geometry->streams[MT_STREAM_TEXCOORD].name, "skin");
    const mt_texture_slot *slot = &scene->model->materials->pbr->slots[MT_SLOT_BASE_COLOR];
    assert_non_null(slot->texture);
    assert_int_equal(slot->uv_set, 0);
    mt_scene_free(scene);
}

static void assert_metal(void **state, const char *text, double metallic, double roughness) {
    mt_scene *scene = read_fbx(state, text, NULL);
    assert_near(scene->model->materials->pbr->metallic, metallic, 1e-9);
    assert_near(scene->model->materials->pbr->roughness, roughness, 1e-9);
    mt_scene_free(scene);
}

static void each_program_has_its_own_names(void **state) {
    assert_metal(state, PAINTED(FBX_P("Maya|baseColor", "1,1,1") FBX_P("Maya|metalness", "0.1")
                                FBX_P("Maya|specularRoughness", "0.2"), "", ""), 0.1, 0.2);
    assert_metal(state, PAINTED(FBX_P("3dsMax|Parameters|base_color", "1,1,1,1")
                                FBX_P("3dsMax|Parameters|metalness", "0.3")
                                FBX_P("3dsMax|Parameters|roughness", "0.4")
                                FBX_P("3dsMax|Parameters|roughness_inv", "1"), "", ""), 0.3, 0.6);
    assert_metal(state, "; FBX 7.4.0 project file\n"
                        "FBXHeaderExtension: { Creator: 'Blender (stable FBX IO) - 3.4.1' }\n"
                        PAINTED(FBX_P("ReflectionFactor", "0.7") FBX_P("Shininess", "25"), "", ""),
                 0.7, 0.5);
}

static void an_embedded_image_is_shared_by_its_path(void **state) {
    mt_scene *scene = read_fbx(state, PAINTED(FBX_P("DiffuseColor", "0.1,0.1,0.1"),
        TEXTURE(4, "C:\\art\\skin.png", FBX_P("Scaling", "2,3,1") FBX_P("WrapModeV", "1"))
        TEXTURE(5, "C:\\art\\skin.png", "")
        FBX_OBJECT("Video", 6, "", "Clip", "RelativeFilename: 'C:\\art\\skin.png'\n"
                                           "Content: , 'YWJjZGVmZw==', 'aGlqa2xtbg=='\n"),
        FBX_LINK_TO(4, 3, "DiffuseColor") FBX_LINK_TO(5, 3, "NormalMap") FBX_LINK(6, 5)), NULL);
    const mt_pbr_material *pbr = scene->model->materials->pbr;
    const mt_texture_slot *color = &pbr->slots[MT_SLOT_BASE_COLOR];
    assert_near(pbr->base_color[0], 1, 0);
    assert_string_equal(color->texture->path, "skin.png");
    assert_int_equal(color->texture->size, 14);
    assert_memory_equal(color->texture->data, "abcdefghijklmn", 14);
    assert_ptr_equal(pbr->slots[MT_SLOT_NORMAL].texture->data, color->texture->data);
    assert_near(color->transform.scale[1], 3, 0);
    assert_int_equal(color->sampler.wrap[1], MT_WRAP_CLAMP);
    mt_scene_free(scene);
}

static void images_are_sought_in_the_usual_folders(void **state) {
    write_text("test.fbm/wood.png", "");
    diagnostic_log log;
    mt_scene *scene = read_fbx(state, PAINTED("",
        TEXTURE(4, "..\\Users\\wood.png", "") TEXTURE(5, "gone.png", "") TEXTURE(6, "sky.png", ""),
        FBX_LINK_TO(4, 3, "DiffuseColor") FBX_LINK_TO(5, 3, "Bump")
        FBX_LINK_TO(6, 3, "ReflectionColor")), &log);
    const mt_texture *wood = scene->model->materials->pbr->slots[MT_SLOT_BASE_COLOR].texture;
    assert_string_equal(wood->found_at, "test.fbm/wood.png");
    assert_logged(&log, "guessed-path", "wood.png");
    assert_logged(&log, "missing-texture", "gone.png");
    assert_logged(&log, "ignored-data", "textures");
    mt_scene_free(scene);
}

static void version_6100_lays_textures_on_faces(void **state) {
    write_text("b.png", "");
    mt_scene *scene = read_fbx(state, "; FBX 6.1.0 project file\n"
        "Objects: { Model: 'Model::a', 'Mesh' { Vertices: 0,0,0,1,0,0,0,1,0 "
            "PolygonVertexIndex: 0,1,-3\n"
        "LayerElementTexture: 0 { MappingInformationType: 'ByPolygon' TextureId: 1 } }\n"
        "Material: 'Material::m', '' Texture: 'Texture::a', '' { FileName: 'a.png' }\n"
        "Texture: 'Texture::b', '' { FileName: 'b.png' } }\n"
        "Connections: { Connect: 'OO', 'Material::m', 'Model::a'\n"
        "Connect: 'OO', 'Texture::a', 'Model::a' Connect: 'OO', 'Texture::b', 'Model::a' }\n",
            NULL);
    assert_string_equal(scene->model->materials->pbr->slots[MT_SLOT_BASE_COLOR].texture->path,
        "b.png");
    mt_scene_free(scene);
}

/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(materials_belong_to_the_instance),
        cmocka_unit_test(phong_colours_take_their_factors),
        cmocka_unit_test(an_empty_uv_set_takes_no_number),
        cmocka_unit_test(each_program_has_its_own_names),
        cmocka_unit_test(an_embedded_image_is_shared_by_its_path),
        cmocka_unit_test(images_are_sought_in_the_usual_folders),
        cmocka_unit_test(version_6100_lays_textures_on_faces),
    };
    return run_in_each_fbx_encoding(tests, MT_LENGTH(tests));
}
