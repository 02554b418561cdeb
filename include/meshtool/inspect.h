/* Questions about models: what is in one, what is wrong with it, how two differ. */
#ifndef MESHTOOL_INSPECT_H
#define MESHTOOL_INSPECT_H

#include <meshtool/mesh.h>
#include <meshtool/scene.h>

MT_BEGIN_DECLARATIONS

typedef struct mt_part {
    const char *name;
    uint64_t triangles;
} mt_part;

typedef struct mt_summary {
    struct {
        uint64_t positions, texcoords, normals, faces;
    } source;
    uint64_t triangles, lines, points; /* `lines` counts segments */
    const mt_part *objects;
    size_t object_count;
    const mt_part *groups;
    size_t group_count;
    const mt_submesh *submeshes;
    size_t submesh_count;
    /* A quick summary leaves these zero. */
    uint64_t vertices;
    uint32_t attributes;
    mt_bounds bounds; /* of the used positions */
    double area;
} mt_summary;

/* The summary borrows its names from the model. */
MT_API mt_status mt_summarize(const mt_model *model, const mt_context *context,
                              mt_summary **summary);

/* Describes a node tree at rest as if it were flattened, but expands no instance. It frees the
 * scene, even if it fails. `outline` has the flattened model's names, materials and rig, but no
 * geometry. A scene without a tree gives its whole model, and that model's mt_summarize. */
MT_API mt_status mt_scene_summarize(mt_scene *scene, const mt_context *context, mt_model **outline,
                                    mt_summary **summary);

/* Counts an OBJ's statements in one pass, in memory that grows only with its distinct names, and
 * without checking numbers. `outline` is a model with names and materials but no geometry. */
MT_API mt_status mt_summarize_quickly(const mt_input *input, const mt_read_options *options,
                                      const mt_context *context, mt_model **outline,
                                      mt_summary **summary);
MT_API void mt_summary_free(mt_summary *summary);

typedef enum mt_rule_level { MT_RULE_OFF, MT_RULE_WARN, MT_RULE_DENY, MT_RULE_NOTE } mt_rule_level;

/* Every warning's code is a rule. The level is how `meshtool check` treats it by default. */
typedef struct mt_rule {
    const char *name;
    mt_rule_level level;
    const char *description;
} mt_rule;

/* Static data; NULL past the last rule. */
MT_API const mt_rule *mt_rule_at(size_t index);

typedef struct mt_check_options {
    /* Budgets, or NULL for none. */
    const uint64_t *max_triangles;
    const uint64_t *max_vertices;
    const uint64_t *max_submeshes;
} mt_check_options;

/* Reports each rule that the model breaks as one warning, with a count. That is still MT_OK. What a
 * reader warns of is not repeated. Lines are known if the model was read with `keep_lines`. */
MT_API mt_status mt_check(const mt_model *model, const mt_check_options *options,
                          const mt_context *context);

typedef struct mt_tolerance {
    mt_attribute attribute;
    double limit; /* absolute; degrees for normals and tangents */
} mt_tolerance;

typedef struct mt_diff_options {
    const mt_tolerance *tolerances; /* others get 1e-5, or 0.1 degrees */
    size_t tolerance_count;
} mt_diff_options;

typedef struct mt_attribute_difference {
    mt_attribute attribute;
    bool in_degrees;
    bool within_tolerance;
    double tolerance;
    double max_error; /* infinite where either side is NaN */
    double rms_error;
    uint64_t compared;      /* corners, over all poses */
    const char *worst_pose; /* NULL unless the models are batches */
    uint32_t worst_vertex;  /* in the first model's indexed mesh */
} mt_attribute_difference;

typedef struct mt_mismatch {
    const char *kind; /* "topology", "material", "attribute" or "poses" */
    const char *message;
} mt_mismatch;

typedef struct mt_difference {
    bool equal;
    const mt_mismatch *mismatches;
    size_t mismatch_count;
    const mt_attribute_difference *attributes;
    size_t attribute_count;
} mt_difference;

/* Pairs corners in submesh order, so numbering does not matter. Differing is still MT_OK; a bad
 * tolerance is MT_BAD_REQUEST, and a texture that cannot be read MT_IO_ERROR. The difference owns
 * all its strings, and outlives the models. Batches must have been read with `keep_frames`. */
MT_API mt_status mt_diff(const mt_model *a, const mt_model *b, const mt_diff_options *options,
                         const mt_context *context, mt_difference **difference);
MT_API void mt_difference_free(mt_difference *difference);

MT_END_DECLARATIONS

#endif
