/* What the command line asked for. Arrays are stb_ds's, and strings point into argv. */
#ifndef MT_CLI_OPTIONS_SETTINGS_H
#define MT_CLI_OPTIONS_SETTINGS_H

#include "cli/exit_code.h"
#include "cli/memory.h"

#include <meshtool/meshtool.h>

/* A command takes a set of these. */
typedef enum option_group {
    GENERAL_OPTIONS = 1 << 0,
    INPUT_OPTIONS = 1 << 1,
    OUTPUT_OPTIONS = 1 << 2,
    FILE_OPTIONS = 1 << 3,
    MESH_OPTIONS = 1 << 4,
    BUFFER_OPTIONS = 1 << 5,
    POSE_OPTIONS = 1 << 6,
    SKINNING_OPTIONS = 1 << 7,
    JSON_OPTIONS = 1 << 8,
    INFO_OPTIONS = 1 << 9,
    CONVERT_OPTIONS = 1 << 10,
    SKIN_OPTIONS = 1 << 11,
    CHECK_OPTIONS = 1 << 12,
    DIFF_OPTIONS = 1 << 13,
    RENDER_OPTIONS = 1 << 14,
    GENERATE_OPTIONS = 1 << 15,
    FORMATS_OPTIONS = 1 << 16,
    RIG_OPTIONS = 1 << 17
} option_group;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct settings settings;

typedef struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *examples;           /* lines, each without "meshtool " */
    const char *const *first_words; /* the choices for the first operand, if it is not a file */
    size_t least_operands;
    size_t most_operands;
    const char *const *common; /* the options that help shows first, ending in NULL; or NULL */
    unsigned groups;
    /* Optional: completes and checks the settings, before idle options are looked for. */
    void (*settle)(settings *given);
    exit_code (*run)(settings *given);
} command;

typedef struct optional_count {
    bool given;
    uint64_t value;
} optional_count;

typedef struct optional_number {
    bool given;
    double value;
} optional_number;

/* `value` indexes the option's words, which are in the order of the library's enum. */
typedef struct choice {
    bool given;
    unsigned value;
} choice;

typedef struct rule_setting {
    const char *rule;
    mt_rule_level level;
} rule_setting;

typedef struct given_option {
    const struct option_spec *spec;
    const char *text; /* NULL for a flag */
} given_option;

/* The words of --normals: "keep", and then those of mt_normals. */
enum { NORMALS_KEEP, NORMALS_SMOOTH };

/* The words of --textures: those of mt_texture_mode, and then "bc". */
enum { TEXTURES_BC = MT_TEXTURES_COPY + 1 };

struct settings {
    const command *command;
    const command *const *all_commands; /* ends in NULL */
    const char **operands;
    char **expanded;       /* owns the operands */
    unsigned first_word;   /* an index into the command's, which is then not among the operands */
    given_option *options; /* in the order given */

    bool help, version, quiet, strict, json;
    optional_count threads;
    mt_kernel kernel;

    mt_format from;
    optional_count weights;
    const char *encoding, *rig, *confine;
    const char **search_paths;

    const char *output, *depfile, *write_rig;
    bool write_if_changed, ascii, flatten, quantize;
    mt_format to;
    mt_format output_format; /* settled by the command; MT_FORMAT_AUTO if it writes no model */
    choice textures, compress, uv_origin, vertex_order;
    optional_count precision, max_texture_size;

    mt_selector *selectors;
    mt_placement placement;
    choice normals, primitive;
    optional_number crease, weld, simplify, simplify_error;
    optional_count subdivide;
    bool triangulate, flip_winding, optimize, simplify_hard;

    const char *layout, *manifest, *header;
    const char **buffers;
    choice index, target;
    bool split;
    mt_error_limit *error_limits;
    unsigned keep; /* mt_keep's bits */
    double *lod_ratios;
    uint32_t meshlet_limits[2]; /* vertices and triangles */

    const char **pose_files;
    const char **animations;
    const char *animation_name, *joint_map, *write_joint_map;
    optional_number fps;
    optional_count first_frame, last_frame;
    double *times;
    choice method, device;
    bool no_ik, retarget, in_place, bounds, joints;

    const char *skeleton, *weights_from;

    bool quick, rules;
    optional_count max_triangles, max_vertices, max_submeshes;
    optional_count max_joints, max_weights, max_materials, texture_budget;
    optional_number max_stretch, min_growth, min_volume, stray_distance, max_jump, max_seam;
    rule_setting *rule_settings; /* the last for a rule counts */
    mt_tolerance *tolerances;
    const char *image;
    bool surface;
    choice report;

    optional_count size;
    choice mode;
    const char *joint;
    bool has_view, show_skeleton;
    mt_view view;

    mt_shape_options shape;
};

static inline mt_format input_format(const settings *given, const char *path) {
    const mt_format format = given->from ? given->from : mt_format_of_path(path);
    return format == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : format;
}

static inline bool asks_for_poses(const settings *given) {
    return given->pose_files || given->animations;
}

/* --target has no word for MT_TARGET_ANY. */
static inline mt_target target_chosen(const settings *given) {
    return given->target.given ? (mt_target)(MT_TARGET_METAL + given->target.value) : MT_TARGET_ANY;
}

#endif
