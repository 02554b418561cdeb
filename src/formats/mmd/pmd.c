/* Reading PMD, MMD's first model format. */
#include "base/io/path.h"
#include "base/math/trig.h"
#include "formats/formats.h"
#include "formats/mmd/builder.h"

enum { NAME_SIZE = 20, COMMENT_SIZE = 256, GROUP_NAME_SIZE = 50, TOON_NAMES_SIZE = 1000 };
enum { FOLLOWS_ROTATION = 5, SHARES_ROTATION = 9 };

/* PMD has no deform layers. These are the ones that its bones get when made into a PMX. */
enum { BEFORE_IK, IK_STAGE, AFTER_IK };

typedef struct pmd_reader {
    mt_mmd_builder builder; /* first, so that a record's reader can get back here */
    uint32_t bone_count;
    uint32_t *base_vertices;
} pmd_reader;

static pmd_reader *reader_of(mt_mmd_builder *builder) {
    return (pmd_reader *)builder;
}

static mt_status read_text(mt_mmd_builder *builder) {
    const char *encoding = builder->options->encoding;
    free(builder->text);
    return mt_mmd_fixed_text(&builder->source, NAME_SIZE, encoding ? encoding : MT_MMD_ENCODING,
                             &builder->text);
}

static mt_status read_bone_index(mt_mmd_builder *builder, uint32_t *bone) {
    return mt_mmd_index(&builder->source, 2, "bone", reader_of(builder)->bone_count, bone);
}

static mt_status read_vertex(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    mt_mmd_skinning skinning = {0};
    mt_mmd_read_surface(builder);
    skinning.bones[0] = mt_mmd_optional_index(source, 2);
    skinning.bones[1] = mt_mmd_optional_index(source, 2);
    const float percent = (float)mt_mmd_unsigned(source, 1);
    skinning.weights[0] = percent / 100;
    skinning.weights[1] = (100 - percent) / 100;
    mt_mmd_skip(source, 1); /* outline */
    return mt_mmd_set_skinning(builder, &skinning);
}

/* The field is "texture", "sphere map" or "texture*sphere map". */
static const char *pick_texture(mt_mmd_builder *builder, char *field) {
    const char *texture = NULL;
    for (const char *path; (path = strsep(&field, "*"));) {
        const char *extension = mt_path_extension(path);
        if (texture || strcasecmp(extension, "sph") == 0 || strcasecmp(extension, "spa") == 0) {
            builder->extras[MT_MMD_SPHERE_MAPS] += path[0] != '\0';
        } else {
            texture = path;
        }
    }
    return texture;
}

static mt_status read_material(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    mt_mmd_look look;
    mt_mmd_floats(source, look.diffuse, 4);
    look.shininess = mt_mmd_float(source);
    mt_mmd_floats(source, look.specular, 3);
    mt_mmd_floats(source, look.ambient, 3);
    look.double_sided = look.diffuse[3] < 1; /* MMD culls only opaque faces */
    mt_mmd_skip(source, 2);                  /* toon and outline */
    const uint32_t corner_count = mt_mmd_unsigned(source, 4);
    MT_TRY(read_text(builder));
    char *field = builder->text;
    builder->text = NULL; /* the material has no name */
    const mt_status status = mt_mmd_add_material(builder, &look, pick_texture(builder, field),
                                                 corner_count, MT_TRIANGLES);
    free(field);
    return status;
}

/* The type says what the two numbers around it mean. */
static mt_status read_append(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    const uint32_t tail = mt_mmd_optional_index(source, 2);
    const uint32_t type = mt_mmd_unsigned(source, 1);
    mt_append_rule append = {.source = tail, .ratio = 1, .rotates = true};
    if (type == FOLLOWS_ROTATION) {
        append.source = mt_mmd_optional_index(source, 2);
    } else {
        append.ratio = (float)(int16_t)mt_mmd_unsigned(source, 2) / 100;
    }
    if (type != FOLLOWS_ROTATION && type != SHARES_ROTATION) {
        return MT_OK;
    }
    MT_TRY(mt_mmd_check_index(source, "bone", append.source, reader_of(builder)->bone_count));
    MT_TRY(mt_mmd_add_rule(builder, (uint32_t)source->record_index,
                           type == FOLLOWS_ROTATION ? AFTER_IK : BEFORE_IK));
    mt_last(builder->rules).rule.append = append;
    return MT_OK;
}

static mt_status read_bone(mt_mmd_builder *builder) {
    uint32_t parent;
    MT_TRY(read_text(builder));
    MT_TRY(read_bone_index(builder, &parent));
    MT_TRY(read_append(builder));
    return mt_mmd_add_bone(builder, mt_mmd_vector(&builder->source), parent);
}

static mt_status read_chain(mt_mmd_builder *builder) {
    static const float knee_limits[6] = {(float)-MT_PI, 0, 0, (float)(-MT_PI / 360), 0, 0};
    mt_mmd_source *source = &builder->source;
    uint32_t goal;
    MT_TRY(read_bone_index(builder, &goal));
    if (goal == MT_NONE) {
        return mt_mmd_fail(source, MT_E_BAD_INDEX, "it belongs to no bone");
    }
    MT_TRY(mt_mmd_add_rule(builder, goal, IK_STAGE));
    mt_ik_chain *chain = &mt_last(builder->rules).rule.ik;
    MT_TRY(read_bone_index(builder, &chain->effector));
    const uint32_t link_count = mt_mmd_unsigned(source, 1);
    chain->iterations = mt_mmd_unsigned(source, 2);
    chain->max_turn = 4 * mt_mmd_float(source);
    for (uint32_t i = 0; i < link_count; i++) {
        uint32_t link;
        MT_TRY(read_bone_index(builder, &link));
        const mt_joint *joint = mt_rig_joint(builder->model->rig, link);
        const bool is_knee = joint && strstr(joint->name, "ひざ");
        MT_TRY(mt_mmd_add_link(builder, link, is_knee ? knee_limits : NULL));
    }
    return MT_OK;
}

static mt_status read_base_entry(mt_mmd_builder *builder) {
    uint32_t vertex;
    MT_TRY(mt_mmd_read_vertex_index(builder, 4, &vertex));
    mt_mmd_skip(&builder->source, 3 * sizeof(float)); /* repeats the vertex's position */
    return mt_push(reader_of(builder)->base_vertices, vertex);
}

static mt_status read_morph_entry(mt_mmd_builder *builder) {
    const uint32_t *base = reader_of(builder)->base_vertices;
    const uint32_t entry = mt_mmd_unsigned(&builder->source, 4);
    if (entry >= mt_count(base)) {
        return mt_mmd_fail(&builder->source, MT_E_BAD_INDEX,
                           "entry %u of the base morph is out of range: there are %zu", entry,
                           mt_count(base));
    }
    return mt_mmd_add_offset(builder, base[entry], mt_mmd_vector(&builder->source));
}

/* The first is the base: a list of the vertices that the others may move. */
static mt_status read_morph(mt_mmd_builder *builder) {
    const bool is_base = builder->source.record_index == 0;
    uint32_t count;
    MT_TRY(read_text(builder));
    MT_TRY(mt_mmd_count(&builder->source, 4, "morph entries", 16, &count));
    mt_mmd_skip(&builder->source, 1); /* editor panel */
    MT_TRY(is_base ? MT_OK : mt_mmd_add_morph(builder));
    for (uint32_t i = 0; i < count; i++) {
        MT_TRY(is_base ? read_base_entry(builder) : read_morph_entry(builder));
    }
    return mt_mmd_store_offsets(builder, false);
}

/* Nothing here is used, but walking it shows whether the file is whole. Each version of MMD added
 * a part, so a file may end before any of them. */
static mt_status skip_tail(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    const mt_rig *rig = builder->model->rig;
    uint32_t groups = 0;
    if (!mt_mmd_at_end(source)) {
        MT_TRY(mt_mmd_skip_list(source, 1, "displayed morphs", 2, NULL));
        MT_TRY(mt_mmd_skip_list(source, 1, "bone groups", GROUP_NAME_SIZE, &groups));
        MT_TRY(mt_mmd_skip_list(source, 4, "displayed bones", 3, NULL));
    }
    mt_mmd_begin(source, "the English and toon names", SIZE_MAX);
    if (!mt_mmd_at_end(source) && mt_mmd_unsigned(source, 1)) {
        const size_t names = 1 + mt_count(rig->joints) + mt_count(rig->morphs);
        mt_mmd_skip(source, COMMENT_SIZE + names * NAME_SIZE + (size_t)groups * GROUP_NAME_SIZE);
    }
    mt_mmd_skip(source, mt_mmd_at_end(source) ? 0 : TOON_NAMES_SIZE);
    if (!mt_mmd_at_end(source)) {
        MT_TRY(mt_mmd_skip_list(source, 4, "rigid bodies", 83, NULL));
        MT_TRY(mt_mmd_skip_list(source, 4, "physics joints", 124, NULL));
    }
    return MT_OK;
}

static mt_status read_pmd(mt_mmd_builder *builder) {
    mt_mmd_source *source = &builder->source;
    if (mt_mmd_float(source) != 1) {
        return mt_mmd_fail(source, MT_E_UNSUPPORTED, "the version is not PMD 1.0");
    }
    MT_TRY(read_text(builder));
    mt_mmd_skip(source, COMMENT_SIZE);

    uint32_t count;
    MT_TRY(mt_mmd_count(source, 4, "vertices", 38, &count));
    MT_TRY(mt_mmd_begin_vertices(builder, count));
    MT_TRY(mt_mmd_read_records(builder, "vertex", count, read_vertex));
    MT_TRY(mt_mmd_read_corners(builder, 2));
    MT_TRY(mt_mmd_count(source, 4, "materials", 70, &count));
    MT_TRY(mt_mmd_read_records(builder, "material", count, read_material));
    MT_TRY(mt_mmd_count(source, 2, "bones", 39, &reader_of(builder)->bone_count));
    MT_TRY(mt_mmd_read_records(builder, "bone", reader_of(builder)->bone_count, read_bone));
    MT_TRY(mt_mmd_count(source, 2, "IK chains", 11, &count));
    MT_TRY(mt_mmd_read_records(builder, "IK chain", count, read_chain));
    MT_TRY(mt_mmd_count(source, 2, "morphs", 25, &count));
    MT_TRY(mt_mmd_read_records(builder, "morph", count, read_morph));
    return skip_tail(builder);
}

mt_status mt_pmd_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    pmd_reader pmd = {.builder = {.options = options, .model = model}};
    const mt_status status = mt_mmd_build(&pmd.builder, input, "Pmd", "PMD", context, read_pmd);
    mt_release(pmd.base_vertices);
    return status;
}
