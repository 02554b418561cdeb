/* What PMX and PMD share: building a model from their vertices, materials, bones and morphs,
 * which come in that order. */
#ifndef MT_FORMATS_MMD_BUILDER_H
#define MT_FORMATS_MMD_BUILDER_H

#include "formats/mmd/source.h"
#include "mesh/model.h"
#include "rig/rig.h"

/* A bone's append or chain, before they are put in deform order. */
typedef struct mt_mmd_staged_rule {
    mt_bone_rule rule;
    int64_t stage; /* lower goes first, and the file's order settles ties */
    size_t offset;
} mt_mmd_staged_rule;

/* What one entry of a vertex or UV morph adds. */
typedef struct mt_mmd_offset {
    uint32_t vertex;
    uint32_t sequence;
    float delta[3];
} mt_mmd_offset;

/* What a file can hold that a model cannot. */
typedef enum mt_mmd_extra {
    MT_MMD_EXTRA_UV_SETS,
    MT_MMD_SPHERE_MAPS,
    MT_MMD_EXTRA_UV_MORPHS,
    MT_MMD_MATERIAL_MORPHS,
    MT_MMD_FLIP_MORPHS,
    MT_MMD_IMPULSE_MORPHS,
    MT_MMD_EXTRA_COUNT
} mt_mmd_extra;

typedef struct mt_mmd_builder {
    mt_mmd_source source;
    const mt_read_options *options;
    mt_model *model;
    char *text; /* the name that was read last */
    size_t extras[MT_MMD_EXTRA_COUNT];

    mt_weight_faults weight_faults;
    mt_fault bad_attributes;
    uint32_t bones_needed; /* one past the highest that a vertex uses */
    mt_mmd_source neediest_vertex;

    uint32_t *corners;
    size_t corners_used;

    vec3s *bone_positions;
    mt_mmd_staged_rule *rules;
    mt_mmd_offset *offsets; /* of the morph that is being read */
} mt_mmd_builder;

/* Opens the file, has `read` walk it, and finishes the model. */
mt_status mt_mmd_build(mt_mmd_builder *builder, const mt_input *input, const char *magic,
                       const char *format, const mt_context *context,
                       mt_status (*read)(mt_mmd_builder *builder));

/* A record of a list, which is the source's current one. */
typedef mt_status mt_mmd_record_reader(mt_mmd_builder *builder);

/* Reads `count` records of one kind, and checks each. */
mt_status mt_mmd_read_records(mt_mmd_builder *builder, const char *kind, uint32_t count,
                              mt_mmd_record_reader *read);

/* Gives `text` a stand-in, such as "bone3", if it is empty or NULL. */
mt_status mt_mmd_name_record(mt_mmd_builder *builder);

/* Geometry. */

typedef struct mt_mmd_skinning {
    mt_blend blend;
    uint32_t bones[4]; /* unchecked, or MT_NONE */
    float weights[4];
    vec3s center, r0, r1; /* for SDEF */
} mt_mmd_skinning;

typedef struct mt_mmd_look {
    float diffuse[4], specular[3], shininess, ambient[3];
    bool double_sided;
} mt_mmd_look;

/* Names the model's one object after `text`, and makes room for its vertices. */
mt_status mt_mmd_begin_vertices(mt_mmd_builder *builder, size_t count);

/* Reads the position, normal and UV that start the current vertex. */
void mt_mmd_read_surface(mt_mmd_builder *builder);
mt_status mt_mmd_set_skinning(mt_mmd_builder *builder, const mt_mmd_skinning *skinning);

/* A vertex index is unsigned, and never "none". */
mt_status mt_mmd_read_vertex_index(mt_mmd_builder *builder, size_t width, uint32_t *vertex);
mt_status mt_mmd_read_corners(mt_mmd_builder *builder, size_t width);

/* Adds a material named after `text`, which takes the next `corner_count` corners. */
mt_status mt_mmd_add_material(mt_mmd_builder *builder, const mt_mmd_look *look, const char *texture,
                              uint32_t corner_count, mt_primitive primitive);
mt_status mt_mmd_finish_geometry(mt_mmd_builder *builder);

/* Bones. */

/* Adds a bone named after `text`. */
mt_status mt_mmd_add_bone(mt_mmd_builder *builder, vec3s position, uint32_t parent);

/* Adds a rule that does nothing, for the caller to fill in as mt_last(builder->rules).rule. */
mt_status mt_mmd_add_rule(mt_mmd_builder *builder, uint32_t joint, int64_t stage);

/* Adds a link, with MMD's own limits or NULL for none, to the last rule's chain. */
mt_status mt_mmd_add_link(mt_mmd_builder *builder, uint32_t joint, const float *limits);
mt_status mt_mmd_finish_bones(mt_mmd_builder *builder);

/* Morphs. */

/* Adds a morph named after `text`, which as yet does nothing. */
mt_status mt_mmd_add_morph(mt_mmd_builder *builder);
mt_status mt_mmd_add_offset(mt_mmd_builder *builder, uint32_t vertex, vec3s delta);

/* Moves the offsets into the last morph's target, as positions or as texcoords. */
mt_status mt_mmd_store_offsets(mt_mmd_builder *builder, bool are_texcoords);
mt_status mt_mmd_order_groups(mt_mmd_builder *builder);

#endif
