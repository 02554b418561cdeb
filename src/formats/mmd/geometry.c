/* The vertices, faces and materials of a PMX or PMD. */
#include "base/text/number_print.h"
#include "base/text/text.h"
#include "formats/mmd/builder.h"
#include "material/pbr.h"

mt_status mt_mmd_begin_vertices(mt_mmd_builder *builder, size_t count) {
    mt_model *model = builder->model;
    if (builder->text[0]) {
        uint32_t object;
        MT_TRY(mt_names_intern(&model->objects, builder->text, strlen(builder->text), &object));
    }
    MT_TRY(mt_resize(model->positions, count));
    MT_TRY(mt_weight_table_reserve(&model->weights, count, count));
    MT_TRY(mt_resize(model->streams[MT_STREAM_NORMAL].values, 3 * count));
    return mt_resize(model->streams[MT_STREAM_TEXCOORD].values, 2 * count);
}

/* Real models have a few NaN normals and UVs, so those become zeros and not errors. */
static bool read_attribute(mt_mmd_source *source, float *value, size_t width) {
    mt_cursor_copy(&source->cursor, value, width * sizeof *value);
    const bool finite = mt_floats_are_finite(value, width);
    if (!finite) {
        memset(value, 0, width * sizeof *value);
    }
    return finite;
}

void mt_mmd_read_surface(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    const size_t vertex = source->record_index;
    float *normal = builder->model->streams[MT_STREAM_NORMAL].values + 3 * vertex;
    float *texcoord = builder->model->streams[MT_STREAM_TEXCOORD].values + 2 * vertex;
    const vec3s position = mt_mmd_vector(source);
    builder->model->positions[vertex] = mt_dvec3_of_floats(position.raw);
    const bool good_normal = read_attribute(source, normal, 3);
    const bool good_texcoord = read_attribute(source, texcoord, 2);
    mt_mmd_mirror_vector(normal);
    if (!(good_normal && good_texcoord)) {
        mt_fault_note(&builder->bad_attributes, vertex);
    }
}

static mt_status set_blending(mt_mmd_builder *builder, const mt_mmd_skinning *skinning) {
    mt_model *model = builder->model;
    const size_t vertex = builder->source.record_index;
    MT_TRY(mt_resize_zeroed(model->blendings, mt_count(model->positions)));
    mt_blending *blending = &model->blendings[vertex];
    blending->blend = skinning->blend;
    if (skinning->blend == MT_BLEND_SDEF) {
        const vec3s ends[2] = {skinning->r0, skinning->r1};
        const vec3s middle = glms_vec3_lerp(ends[0], ends[1], skinning->weights[1]);
        mt_vec3_store(blending->center, skinning->center);
        for (size_t i = 0; i < 2; i++) {
            const vec3s end =
                ends[mt_influences_at(&model->weights, vertex).joints[i] != skinning->bones[0]];
            const vec3s half_way = glms_vec3_scale(glms_vec3_sub(end, middle), 0.5F);
            mt_vec3_store(blending->anchors[i], glms_vec3_add(skinning->center, half_way));
            builder->source.saw_non_finite |= !mt_floats_are_finite(blending->anchors[i], 3);
        }
    }
    return MT_OK;
}

mt_status mt_mmd_set_skinning(mt_mmd_builder *builder, const mt_mmd_skinning *skinning) {
    MT_TRY(mt_mmd_check(&builder->source));
    mt_joint_weight pairs[4];
    size_t count = 0;
    for (size_t i = 0; i < 4; i++) {
        const uint32_t bone = skinning->bones[i];
        if (bone == MT_NONE || skinning->weights[i] <= 0) {
            continue;
        }
        /* The bones come later in the file, so the highest is checked then. */
        if (bone >= builder->bones_needed) {
            builder->bones_needed = bone + 1;
            builder->neediest_vertex = builder->source;
        }
        pairs[count++] = (mt_joint_weight){MT_MIN(bone, MT_MAX_JOINTS - 1), skinning->weights[i]};
    }
    const size_t vertex = builder->source.record_index;
    MT_TRY(mt_weight_table_add(&builder->model->weights, pairs, count, &builder->weight_faults));
    const mt_influences influences = mt_influences_at(&builder->model->weights, vertex);

    /* With one bone, every kind of blending is the same rigid motion. */
    const bool is_linear = skinning->blend == MT_BLEND_LINEAR || influences.count < 2;
    return is_linear ? MT_OK : set_blending(builder, skinning);
}

mt_status mt_mmd_read_vertex_index(mt_mmd_builder *builder, size_t width, uint32_t *vertex) {
    const size_t count = mt_count(builder->model->positions);
    *vertex = mt_mmd_unsigned(&builder->source, width);
    if (*vertex >= count) {
        return mt_mmd_fail(&builder->source, MT_E_BAD_INDEX,
                           "vertex %d is out of range: there are %zu", (int32_t)*vertex, count);
    }
    return MT_OK;
}

mt_status mt_mmd_read_corners(mt_mmd_builder *builder, size_t width) {
    uint32_t count;
    mt_mmd_begin(&builder->source, "the faces", SIZE_MAX);
    MT_TRY(mt_mmd_count(&builder->source, 4, "face indices", width, &count));
    if (count % 3 != 0) {
        return mt_mmd_fail(&builder->source, MT_E_MALFORMED, "%u indices are not whole triangles",
                           count);
    }
    MT_TRY(mt_resize(builder->corners, count));
    for (size_t i = 0; i < count; i++) {
        mt_mmd_begin(&builder->source, "face", i / 3);
        MT_TRY(mt_mmd_read_vertex_index(builder, width, &builder->corners[i]));
    }
    return MT_OK;
}

/* The mirror turns faces inside out, so their corners are reversed. */
static mt_status add_faces(mt_mmd_builder *builder, uint32_t material, size_t corner_count,
                           mt_primitive primitive) {
    if (corner_count == 0) {
        return MT_OK;
    }
    mt_run run = MT_PLAIN_RUN;
    run.material = material;
    run.primitive = primitive;
    run.object = mt_count(builder->model->objects.list) > 0 ? 0 : MT_NONE;
    MT_TRY(mt_model_begin_run(builder->model, run));
    for (size_t i = 0; i < corner_count; i += 3) {
        const uint32_t *corners = builder->corners + builder->corners_used + i;
        const uint32_t loop[4] = {corners[2], corners[1], corners[0], corners[2]};
        MT_TRY(mt_model_add_face(builder->model, loop, primitive == MT_LINES ? 4 : 3));
    }
    builder->corners_used += corner_count;
    return MT_OK;
}

static mt_status add_value(mt_material *material, const char *key, const float *floats,
                           size_t count) {
    double numbers[3];
    for (size_t i = 0; i < count; i++) {
        numbers[i] = mt_float_as_decimal(floats[i]);
    }
    return mt_material_add_numbers(material, key, numbers, count);
}

static mt_status define_material(const mt_mmd_builder *builder, const mt_mmd_look *look,
                                 const char *texture, mt_material *material) {
    const mt_place place = mt_mmd_place(&builder->source);
    MT_TRY(add_value(material, "Ka", look->ambient, 3));
    MT_TRY(add_value(material, "Kd", look->diffuse, 3));
    MT_TRY(add_value(material, "Ks", look->specular, 3));
    MT_TRY(add_value(material, "Ns", &look->shininess, 1));
    MT_TRY(add_value(material, "d", &look->diffuse[3], 1));
    MT_TRY(look->double_sided ? add_value(material, "double_sided", &(float){1}, 1) : MT_OK);
    if (!texture || !texture[0]) {
        return mt_material_define_from_statements(material, place);
    }
    if (look->diffuse[3] >= 1) {
        /* MMD obeys a texture's alpha. A cut-out, unlike blending, needs no sorting of faces. */
        MT_TRY(
            mt_material_add_value(material, &(mt_property){.key = "alpha_mode", .text = "MASK"}));
    }
    mt_texture *map;
    MT_TRY(mt_material_add_texture(material, "map_Kd", texture, &map));
    MT_TRY(mt_texture_locate(map, place, builder->options, builder->source.context));
    return mt_material_define_from_statements(material, place);
}

mt_status mt_mmd_add_material(mt_mmd_builder *builder, const mt_mmd_look *look, const char *texture,
                              uint32_t corner_count, mt_primitive primitive) {
    mt_model *model = builder->model;
    MT_TRY(mt_mmd_check(&builder->source));
    const size_t corners_left = mt_count(builder->corners) - builder->corners_used;
    if (corner_count % 3 != 0 || corner_count > corners_left) {
        return mt_mmd_fail(
            &builder->source, MT_E_BAD_INDEX,
            "it takes %d face indices, which are not whole triangles of the %zu left",
            (int32_t)corner_count, corners_left);
    }
    uint32_t material;
    MT_TRY(mt_mmd_name_record(builder));
    MT_TRY(mt_model_add_material(model, builder->text, &material));
    MT_TRY(define_material(builder, look, texture, &mt_last(model->materials)));
    return add_faces(builder, material, corner_count, primitive);
}

mt_status mt_mmd_finish_geometry(mt_mmd_builder *builder) {
    mt_model *model = builder->model;
    const mt_context *context = builder->source.context;
    const mt_place file = mt_in_file(builder->source.file);
    if (builder->bones_needed > 0) {
        MT_TRY(mt_mmd_check_index(&builder->neediest_vertex, "bone", builder->bones_needed - 1,
                                  mt_count(model->rig->joints)));
    }
    const size_t corners_left = mt_count(builder->corners) - builder->corners_used;
    if (corners_left > 0) {
        mt_warn_times(context, MT_W_MISSING_MATERIAL, file, corners_left / 3,
                      "no material takes the faces from %zu on", builder->corners_used / 3);
    }
    if (builder->bad_attributes.count > 0) {
        mt_warn_times(context, MT_W_NON_FINITE_ATTRIBUTE, file, builder->bad_attributes.count,
                      "vertex %zu has a normal or UV that is NaN or infinite, and is read as zero",
                      builder->bad_attributes.first);
    }
    mt_weight_faults_report(&builder->weight_faults, file, context);
    MT_TRY(add_faces(builder, MT_NONE, corners_left, MT_TRIANGLES));
    MT_TRY(mt_append_all(model->streams[MT_STREAM_NORMAL].indices, model->corner_positions));
    return mt_append_all(model->streams[MT_STREAM_TEXCOORD].indices, model->corner_positions);
}
