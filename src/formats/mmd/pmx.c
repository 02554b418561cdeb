/* Reading PMX 2.0 and 2.1, as PMXEditor's specification lays them out. */
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/mmd/builder.h"

enum { BDEF1, BDEF2, BDEF4, SDEF, QDEF };
enum { DOUBLE_SIDED = 0x1, DRAWS_POINTS = 0x40, DRAWS_LINES = 0x80 };

enum {
    TAIL_IS_BONE = 0x1,
    HAS_IK = 0x20,
    LOCAL_APPEND = 0x80,
    APPENDS_ROTATION = 0x100,
    APPENDS_TRANSLATION = 0x200,
    FIXED_AXIS = 0x400,
    LOCAL_AXES = 0x800,
    AFTER_PHYSICS = 0x1000,
    EXTERNAL_PARENT = 0x2000
};

enum {
    GROUP_MORPH,
    VERTEX_MORPH,
    BONE_MORPH,
    UV_MORPH,
    MATERIAL_MORPH = 8,
    FLIP_MORPH,
    IMPULSE_MORPH
};

enum { VEC3 = 12, VEC4 = 16 };

/* In the header's order. */
typedef enum index_kind { VERTEX, TEXTURE, MATERIAL, BONE, MORPH, RIGID_BODY, KINDS } index_kind;

typedef struct pmx_reader {
    mt_mmd_builder builder; /* first, so that a record's reader can get back here */
    bool is_2_1;
    bool utf8;
    size_t widths[KINDS];
    uint32_t counts[KINDS];
    char **textures;
} pmx_reader;

static pmx_reader *reader_of(mt_mmd_builder *builder) {
    return (pmx_reader *)builder;
}

static mt_status skip_texts(mt_mmd_source *source, int count) {
    for (int i = 0; i < count; i++) {
        MT_TRY(mt_mmd_skip_list(source, 4, "bytes of text", 1, NULL));
    }
    return MT_OK;
}

/* The file states its encoding, so the option is only for text that belies it. */
static mt_status read_text(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    uint32_t size;
    MT_TRY(mt_mmd_skip_list(source, 4, "bytes of text", 1, &size));
    const char *bytes = (const char *)source->bytes + source->cursor.offset - size;
    const char *encoding = "UTF-16LE";
    if (reader_of(builder)->utf8) {
        free(builder->text);
        builder->text = strndup(bytes, size);
        MT_TRY(mt_allocated(builder->text));
        encoding = builder->options->encoding;
        if (!encoding || mt_text_is_utf8(builder->text)) {
            mt_warn_unless_utf8(source->context, mt_mmd_place(source), builder->text);
            return MT_OK;
        }
    }
    free(builder->text);
    return mt_text_decode(bytes, size, encoding, source->context, &builder->text);
}

/* The English name follows, and is seldom filled in. Motions bind by the first. */
static mt_status read_name(mt_mmd_builder *builder) {
    MT_TRY(read_text(builder));
    return skip_texts(&builder->source, 1);
}

static mt_status read_index(mt_mmd_builder *builder, index_kind kind, uint32_t *index) {
    const pmx_reader *pmx = reader_of(builder);
    return mt_mmd_index(&builder->source, pmx->widths[kind], kind == BONE ? "bone" : "morph",
                        pmx->counts[kind], index);
}

static mt_status read_header(mt_mmd_builder *builder) {
    pmx_reader *pmx = reader_of(builder);
    mt_mmd_source *source = &builder->source;
    const float version = mt_mmd_float(source);
    if (!(version > 1.99F && version < 2.11F)) {
        return mt_mmd_fail(source, MT_E_UNSUPPORTED, "the version is not PMX 2.0 or 2.1");
    }
    const uint32_t setting_count = mt_mmd_unsigned(source, 1);
    const uint8_t *settings = mt_cursor_take(&source->cursor, setting_count);
    if (!settings || setting_count < 2 + KINDS || settings[0] > 1 || settings[1] > 4) {
        return mt_mmd_fail(
            source, MT_E_MALFORMED,
            "expected 8 settings, an encoding of 0 or 1 and at most 4 additional UVs");
    }
    pmx->is_2_1 = version > 2.05F;
    pmx->utf8 = settings[0];
    builder->extras[MT_MMD_EXTRA_UV_SETS] = settings[1];
    for (size_t kind = 0; kind < KINDS; kind++) {
        const size_t width = pmx->widths[kind] = settings[2 + kind];
        if (width != 1 && width != 2 && width != 4) {
            return mt_mmd_fail(source, MT_E_MALFORMED, "an index has %zu bytes, not 1, 2 or 4",
                               width);
        }
    }
    MT_TRY(read_name(builder));
    return skip_texts(source, 2);
}

static mt_status read_vertex(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    mt_mmd_read_surface(builder);
    mt_mmd_skip(source, builder->extras[MT_MMD_EXTRA_UV_SETS] * VEC4);
    const uint32_t type = mt_mmd_unsigned(source, 1);
    if (type > QDEF) {
        return mt_mmd_fail(source, MT_E_MALFORMED, "there is no skinning type %u", type);
    }
    const size_t bone_count = type == BDEF1 ? 1 : type == BDEF2 || type == SDEF ? 2 : 4;
    mt_mmd_skinning skinning = {.weights = {1}};
    for (size_t i = 0; i < bone_count; i++) {
        skinning.bones[i] = mt_mmd_optional_index(source, reader_of(builder)->widths[BONE]);
    }
    mt_mmd_floats(source, skinning.weights, bone_count == 4 ? 4 : bone_count - 1);
    if (bone_count == 2) {
        skinning.weights[1] = 1 - skinning.weights[0];
    }
    if (type == SDEF) {
        skinning.blend = MT_BLEND_SDEF;
        skinning.center = mt_mmd_vector(source);
        skinning.r0 = mt_mmd_vector(source);
        skinning.r1 = mt_mmd_vector(source);
    } else if (type == QDEF) {
        skinning.blend = MT_BLEND_DUAL_QUATERNION;
    }
    mt_mmd_skip(source, 4); /* outline width */
    return mt_mmd_set_skinning(builder, &skinning);
}

static mt_status read_texture(mt_mmd_builder *builder) {
    MT_TRY(read_text(builder));
    MT_TRY(mt_push(reader_of(builder)->textures, builder->text));
    builder->text = NULL;
    return MT_OK;
}

static mt_status read_material(mt_mmd_builder *builder) {
    const pmx_reader *pmx = reader_of(builder);
    mt_mmd_source *source = &builder->source;
    mt_mmd_look look;
    MT_TRY(read_name(builder));
    mt_mmd_floats(source, look.diffuse, 4);
    mt_mmd_floats(source, look.specular, 3);
    look.shininess = mt_mmd_float(source);
    mt_mmd_floats(source, look.ambient, 3);
    const uint32_t flags = mt_mmd_unsigned(source, 1);
    look.double_sided = flags & DOUBLE_SIDED;
    mt_mmd_skip(source, VEC4 + 4); /* outline */
    const uint32_t texture = mt_mmd_optional_index(source, pmx->widths[TEXTURE]);
    const uint32_t sphere_map = mt_mmd_optional_index(source, pmx->widths[TEXTURE]);
    const uint32_t sphere_mode = mt_mmd_unsigned(source, 1);
    const bool toon_is_shared = mt_mmd_unsigned(source, 1);
    mt_mmd_skip(source, toon_is_shared ? 1 : pmx->widths[TEXTURE]);
    MT_TRY(skip_texts(source, 1));
    const uint32_t corner_count = mt_mmd_unsigned(source, 4);

    builder->extras[MT_MMD_SPHERE_MAPS] += sphere_map != MT_NONE && sphere_mode != 0;
    const char *path = texture < mt_count(pmx->textures) ? pmx->textures[texture] : NULL;
    if (!path && texture != MT_NONE) {
        mt_warn(source->context, MT_W_BROKEN_REFERENCE, mt_mmd_place(source),
                "material %zu: texture %d is out of range, and is left out", source->record_index,
                (int32_t)texture);
    }
    const mt_primitive primitive = pmx->is_2_1 && flags & DRAWS_POINTS  ? MT_POINTS
                                   : pmx->is_2_1 && flags & DRAWS_LINES ? MT_LINES
                                                                        : MT_TRIANGLES;
    return mt_mmd_add_material(builder, &look, path, corner_count, primitive);
}

static mt_status read_chain(mt_mmd_builder *builder, mt_ik_chain *chain) {
    mt_mmd_source *source = &builder->source;
    MT_TRY(read_index(builder, BONE, &chain->effector));
    const int32_t iterations = (int32_t)mt_mmd_unsigned(source, 4);
    chain->iterations = (uint32_t)MT_MAX(iterations, 0);
    chain->max_turn = mt_mmd_float(source);
    uint32_t count;
    MT_TRY(mt_mmd_count(source, 4, "IK links", reader_of(builder)->widths[BONE] + 1, &count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint;
        float limits[6];
        MT_TRY(read_index(builder, BONE, &joint));
        const bool limited = mt_mmd_unsigned(source, 1);
        mt_mmd_floats(source, limits, limited ? 6 : 0);
        MT_TRY(mt_mmd_add_link(builder, joint, limited ? limits : NULL));
    }
    return MT_OK;
}

static mt_status read_bone(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    uint32_t parent;
    MT_TRY(read_name(builder));
    const vec3s position = mt_mmd_vector(source);
    MT_TRY(read_index(builder, BONE, &parent));
    MT_TRY(mt_mmd_add_bone(builder, position, parent));
    const int32_t layer = (int32_t)mt_mmd_unsigned(source, 4);
    const uint32_t flags = mt_mmd_unsigned(source, 2);
    mt_mmd_skip(source, flags & TAIL_IS_BONE ? reader_of(builder)->widths[BONE] : VEC3);

    const int64_t stage = layer + (flags & AFTER_PHYSICS ? INT64_C(1) << 32 : 0);
    MT_TRY(mt_mmd_add_rule(builder, (uint32_t)source->record_index, stage));
    mt_bone_rule *rule = &mt_last(builder->rules).rule;
    rule->append.rotates = flags & APPENDS_ROTATION;
    rule->append.translates = flags & APPENDS_TRANSLATION;
    rule->append.in_model_space = flags & LOCAL_APPEND;
    if (rule->append.rotates || rule->append.translates) {
        MT_TRY(read_index(builder, BONE, &rule->append.source));
        rule->append.ratio = mt_mmd_float(source);
    }
    mt_mmd_skip(source, flags & FIXED_AXIS ? VEC3 : 0);
    mt_mmd_skip(source, flags & LOCAL_AXES ? 2 * VEC3 : 0);
    mt_mmd_skip(source, flags & EXTERNAL_PARENT ? 4 : 0);
    return flags & HAS_IK ? read_chain(builder, &rule->ik) : MT_OK;
}

static mt_status read_group_member(mt_mmd_builder *builder) {
    mt_group_member entry = {.group = (uint32_t)builder->source.record_index};
    MT_TRY(read_index(builder, MORPH, &entry.member));
    entry.ratio = mt_mmd_float(&builder->source);
    return entry.member == MT_NONE ? MT_OK : mt_push(builder->model->rig->mmd.group_members, entry);
}

static mt_status read_bone_offset(mt_mmd_builder *builder) {
    mt_bone_morph entry = {.morph = (uint32_t)builder->source.record_index};
    MT_TRY(read_index(builder, BONE, &entry.joint));
    mt_vec3_store(entry.translation, mt_mmd_vector(&builder->source));
    mt_quat_store(entry.rotation, mt_mmd_rotation(&builder->source));
    return entry.joint == MT_NONE ? MT_OK : mt_push(builder->model->rig->mmd.bone_morphs, entry);
}

static mt_status read_vertex_offset(mt_mmd_builder *builder) {
    uint32_t vertex;
    MT_TRY(mt_mmd_read_vertex_index(builder, reader_of(builder)->widths[VERTEX], &vertex));
    return mt_mmd_add_offset(builder, vertex, mt_mmd_vector(&builder->source));
}

static mt_status read_uv_offset(mt_mmd_builder *builder) {
    uint32_t vertex;
    vec3s delta = glms_vec3_zero();
    MT_TRY(mt_mmd_read_vertex_index(builder, reader_of(builder)->widths[VERTEX], &vertex));
    mt_mmd_floats(&builder->source, delta.raw, 2);
    mt_mmd_skip(&builder->source, 2 * sizeof(float));
    return mt_mmd_add_offset(builder, vertex, delta);
}

/* An entry is an index and `size` more bytes. A kind without `read` is counted as an `extra`. */
typedef struct morph_kind {
    index_kind index;
    size_t size;
    mt_mmd_record_reader *read;
    mt_mmd_extra extra;
} morph_kind;

static morph_kind morph_kind_of(uint32_t type) {
    switch (type) {
    case GROUP_MORPH:
        return (morph_kind){MORPH, 4, .read = read_group_member};
    case VERTEX_MORPH:
        return (morph_kind){VERTEX, VEC3, .read = read_vertex_offset};
    case BONE_MORPH:
        return (morph_kind){BONE, VEC3 + VEC4, .read = read_bone_offset};
    case UV_MORPH:
        return (morph_kind){VERTEX, VEC4, .read = read_uv_offset};
    case MATERIAL_MORPH:
        return (morph_kind){MATERIAL, 1 + 28 * 4, .extra = MT_MMD_MATERIAL_MORPHS};
    case FLIP_MORPH:
        return (morph_kind){MORPH, 4, .extra = MT_MMD_FLIP_MORPHS};
    case IMPULSE_MORPH:
        return (morph_kind){RIGID_BODY, 1 + 2 * VEC3, .extra = MT_MMD_IMPULSE_MORPHS};
    default:
        return (morph_kind){VERTEX, VEC4, .extra = MT_MMD_EXTRA_UV_MORPHS};
    }
}

static mt_status read_morph(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    MT_TRY(read_name(builder));
    MT_TRY(mt_mmd_add_morph(builder));
    mt_mmd_skip(source, 1); /* editor panel */
    const uint32_t type = mt_mmd_unsigned(source, 1);
    if (type > IMPULSE_MORPH) {
        return mt_mmd_fail(source, MT_E_MALFORMED, "there is no morph type %u", type);
    }
    const morph_kind kind = morph_kind_of(type);
    const size_t size = reader_of(builder)->widths[kind.index] + kind.size;
    if (!kind.read) {
        builder->extras[kind.extra]++;
        return mt_mmd_skip_list(source, 4, "morph entries", size, NULL);
    }
    uint32_t count;
    MT_TRY(mt_mmd_count(source, 4, "morph entries", size, &count));
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(kind.read(builder));
    }
    return mt_mmd_store_offsets(builder, type == UV_MORPH);
}

static mt_status skip_display_frame(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    uint32_t count;
    MT_TRY(skip_texts(source, 2));
    mt_mmd_skip(source, 1);
    MT_TRY(mt_mmd_count(source, 4, "display entries", 2, &count));
    for (uint32_t i = 0; i < count; i++) {
        mt_mmd_skip(source, reader_of(builder)->widths[mt_mmd_unsigned(source, 1) ? MORPH : BONE]);
    }
    return MT_OK;
}

static mt_status skip_rigid_body(mt_mmd_builder *builder) {
    MT_TRY(skip_texts(&builder->source, 2));
    mt_mmd_skip(&builder->source, reader_of(builder)->widths[BONE] + 61);
    return MT_OK;
}

static mt_status skip_spring(mt_mmd_builder *builder) {
    MT_TRY(skip_texts(&builder->source, 2));
    mt_mmd_skip(&builder->source, 2 * reader_of(builder)->widths[RIGID_BODY] + 97);
    return MT_OK;
}

/* No record is shorter than a text's length field, which bounds the count. */
static mt_status read_list(mt_mmd_builder *builder, const char *one, const char *many,
                           uint32_t *count, mt_mmd_record_reader *read) {
    MT_TRY(mt_mmd_count(&builder->source, 4, many, 4, count));
    return mt_mmd_read_records(builder, one, *count, read);
}

/* Nothing here is used, but walking it shows whether the file is whole. */
static mt_status skip_tail(mt_mmd_builder *builder) {
    uint32_t count;
    if (mt_mmd_at_end(&builder->source)) {
        return MT_OK;
    }
    MT_TRY(read_list(builder, "display frame", "display frames", &count, skip_display_frame));
    MT_TRY(read_list(builder, "rigid body", "rigid bodies", &count, skip_rigid_body));
    return read_list(builder, "physics joint", "physics joints", &count, skip_spring);
}

static mt_status read_pmx(mt_mmd_builder *builder) {
    enum { SMALLEST_VERTEX = 38 };
    uint32_t *counts = reader_of(builder)->counts;
    MT_TRY(read_header(builder));
    MT_TRY(mt_mmd_count(&builder->source, 4, "vertices", SMALLEST_VERTEX, &counts[VERTEX]));
    MT_TRY(mt_mmd_begin_vertices(builder, counts[VERTEX]));
    MT_TRY(mt_mmd_read_records(builder, "vertex", counts[VERTEX], read_vertex));
    MT_TRY(mt_mmd_read_corners(builder, reader_of(builder)->widths[VERTEX]));
    MT_TRY(read_list(builder, "texture", "textures", &counts[TEXTURE], read_texture));
    MT_TRY(read_list(builder, "material", "materials", &counts[MATERIAL], read_material));
    MT_TRY(read_list(builder, "bone", "bones", &counts[BONE], read_bone));
    MT_TRY(read_list(builder, "morph", "morphs", &counts[MORPH], read_morph));
    return skip_tail(builder);
}

mt_status mt_pmx_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    pmx_reader pmx = {.builder = {.options = options, .model = model}};
    const mt_status status = mt_mmd_build(&pmx.builder, input, "PMX ", "PMX", context, read_pmx);
    mt_release_strings(pmx.textures);
    return status;
}
