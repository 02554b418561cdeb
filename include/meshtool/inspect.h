/* Questions about models: what is in one, what is wrong with it, how two differ. */
#ifndef MESHTOOL_INSPECT_H
#define MESHTOOL_INSPECT_H

#include <meshtool/mesh.h>
#include <meshtool/scene.h>
#include <meshtool/skin.h>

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
    const uint64_t *max_joints;
    const uint64_t *max_weights; /* on one vertex, of those that were read */
    const uint64_t *max_materials;
    const uint64_t *max_texture_size; /* pixels along a side */
} mt_check_options;

/* Reports each rule that the model breaks as one warning, with a count. That is still MT_OK. What a
 * reader warns of is not repeated. Lines are known if the model was read with `keep_lines`. If the
 * context takes notes, a few bad normals, or faces that are doubled back to back, are only that. */
MT_API mt_status mt_check(const mt_model *model, const mt_check_options *options,
                          const mt_context *context);

/* The poses of one clip, or poses that belong to none. */
typedef struct mt_take {
    const char *animation; /* or NULL */
    const mt_poses *poses;
} mt_take;

/* export.h makes these from a request such as "all". */
typedef struct mt_takes {
    const mt_take *list;
    size_t count;
} mt_takes;

/* A limit of 0 means its default. A model's size is the diagonal of its bounds at rest. */
typedef struct mt_deformation_options {
    double max_stretch;    /* 8 times an edge's length at rest */
    double min_growth;     /* 0.1 of the size: an edge that grows by less is not stretched */
    double min_volume;     /* 0.02 of the volume at rest */
    double stray_distance; /* 0.1 of the size, from a weight to its joint's bone */
    double max_jump;       /* 75 degrees; moving by the size counts as 180 */
    double max_seam;       /* 5 degrees, likewise */
    mt_skin_method method;
    mt_device *device; /* NULL for the CPU */
} mt_deformation_options;

/* Judges how a rigged model deforms, in memory that does not grow with the number of poses. Each
 * broken rule is one warning, for its worst place and time. A negative limit, or poses of another
 * rig, is MT_BAD_REQUEST; it also fails as mt_skinner_create and mt_poses_evaluate do. */
MT_API mt_status mt_check_deformation(const mt_model *model, const mt_takes *takes,
                                      const mt_deformation_options *options,
                                      const mt_context *context);

typedef struct mt_tolerance {
    mt_attribute attribute;
    double limit; /* absolute; degrees for normals and tangents */
} mt_tolerance;

typedef struct mt_diff_options {
    const mt_tolerance *tolerances; /* others get 1e-5, or 0.1 degrees */
    size_t tolerance_count;
    /* With both set, each model is posed: at rest, and then in the takes that have the same name.
     * Joints, morphs and takes are compared too. Either list may be empty. */
    const mt_takes *takes[2];
    mt_skin_method method;
    mt_device *device; /* NULL for the CPU */
    bool keep_heat;    /* fill in the difference's `heat` */
    bool surface; /* compare only positions, by their distance from the other model's surface */
} mt_diff_options;

typedef struct mt_attribute_difference {
    mt_attribute attribute;
    bool in_degrees;
    bool within_tolerance;
    double tolerance;
    double max_error; /* infinite where either side is NaN */
    double rms_error;
    uint64_t compared;      /* corners, over all poses */
    const char *worst_pose; /* NULL unless the models are batches, or are posed */
    uint32_t worst_vertex;  /* in the first model's indexed mesh */
    mt_location worst;
} mt_attribute_difference;

typedef struct mt_mismatch {
    const char
        *kind; /* "topology", "material", "attribute", "poses", "joint", "morph" or "animation" */
    const char *message;
} mt_mismatch;

typedef struct mt_difference {
    bool equal;
    const mt_mismatch *mismatches;
    size_t mismatch_count;
    const mt_attribute_difference *attributes;
    size_t attribute_count;
    /* What to draw: the first attribute that is past its tolerance, or else the position. */
    struct {
        size_t attribute;        /* an index into `attributes` */
        size_t side;             /* 0 for the first model, and 1 for the second */
        const double *positions; /* xyz for each of that model's positions, in the worst pose */
        const float *errors;     /* one for each of those; both are NULL if nothing was compared */
    } heat;
} mt_difference;

/* Pairs corners in submesh order, so numbering does not matter. Differing is still MT_OK; a bad
 * tolerance is MT_BAD_REQUEST, and a texture that cannot be read MT_IO_ERROR. The difference owns
 * all its strings, and outlives the models. Batches must have been read with `keep_frames`. */
MT_API mt_status mt_diff(const mt_model *a, const mt_model *b, const mt_diff_options *options,
                         const mt_context *context, mt_difference **difference);
MT_API void mt_difference_free(mt_difference *difference);

MT_END_DECLARATIONS

#endif
