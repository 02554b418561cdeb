#include "cli/options/options.h"

#include "cli/options/values.h"

#include <float.h>

#define ONLY(where) .scope = (where), .demands_scope = true
#define IN(member) offsetof(settings, member)

enum { MOST_FORMATS = 64 };

const char *read_formats[MOST_FORMATS], *written_formats[MOST_FORMATS];

void list_formats(void) {
    size_t read = 0;
    size_t written = 0;
    for (mt_format format = MT_FORMAT_OBJ; mt_format_name(format); format++) {
        if (mt_format_has(format, MT_TRAIT_READ)) {
            read_formats[read++] = mt_format_name(format);
        }
        if (mt_format_has(format, MT_TRAIT_WRITE)) {
            written_formats[written++] = mt_format_name(format);
        }
    }
}

static const char *const target_words[] = {"metal", "webgpu", "vulkan", "d3d12", NULL};
const char *const primitive_words[] = {"triangles", "lines", "points", NULL};

/* clang-format off */
const option_spec option_table[] = {
    {"json", NULL, JSON_OPTIONS, store_flag, IN(json), .help = "print the result as JSON"},
    {"quick", NULL, INFO_OPTIONS, store_flag, IN(quick),
     .help = "only count an OBJ's statements, in constant memory", .scope = FOR_QUICK_INPUT},
    {"animation-name", "NAME", CONVERT_OPTIONS, store_text, IN(animation_name),
     .help = "name the clip that is added to the output", .scope = FOR_POSES},
    {"keep", "WHAT,...", CONVERT_OPTIONS, store_keep,
     .help = "also store rig, morphs, clips, nodes, materials or all in a .meshbin", ONLY(FOR_MESHBIN),
     .repeats = true},
    {"max-texture-size", "N", CONVERT_OPTIONS, store_count, IN(max_texture_size),
     .help = "scale textures down to at most N pixels a side", .least = 1, .most = 16384, .scope = FOR_TEXTURES},
    {"bounds", NULL, SKIN_OPTIONS, store_flag, IN(bounds),
     .help = "print each pose's bounds as a JSON line; -o is then optional"},
    {"joints", NULL, SKIN_OPTIONS, store_flag, IN(joints),
     .help = "print each pose's joint matrices as a JSON line; -o is then optional"},
    {"skeleton", "humanoid|FILE", RIG_OPTIONS, store_path, IN(skeleton),
     .help = "fit a skeleton to a standing figure, or use the one in FILE"},
    {"weights-from", "FILE", RIG_OPTIONS, store_path, IN(weights_from),
     .help = "copy the skeleton and weights of a model of nearly the same shape"},
    {"max-triangles", "N", CHECK_OPTIONS, store_count, IN(max_triangles),
     .help = "fail above this many triangles", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-vertices", "N", CHECK_OPTIONS, store_count, IN(max_vertices),
     .help = "fail above this many vertices", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-submeshes", "N", CHECK_OPTIONS, store_count, IN(max_submeshes),
     .help = "fail above this many submeshes", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-joints", "N", CHECK_OPTIONS, store_count, IN(max_joints),
     .help = "fail above this many joints", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-weights", "N", CHECK_OPTIONS, store_count, IN(max_weights),
     .help = "fail above this many weights on a vertex", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-materials", "N", CHECK_OPTIONS, store_count, IN(max_materials),
     .help = "fail above this many materials", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-texture-size", "N", CHECK_OPTIONS, store_count, IN(texture_budget),
     .help = "fail if a texture has more pixels on a side", .most = 0x1p53, .scope = FOR_CHECKING},
    {"max-stretch", "RATIO", CHECK_OPTIONS, store_number, IN(max_stretch),
     .help = "let an edge stretch to this many times its length (default 8)", .least = 1, .most = 1e9,
     .scope = FOR_POSES},
    {"min-growth", "SHARE", CHECK_OPTIONS, store_number, IN(min_growth),
     .help = "let an edge grow by this share of the model's size (default 0.1)", .least = 1e-6,
     .most = 1e9, .scope = FOR_POSES},
    {"min-volume", "SHARE", CHECK_OPTIONS, store_number, IN(min_volume),
     .help = "let the skin shrink to this share of its volume (default 0.02)", .least = 1e-9, .most = 1,
     .scope = FOR_POSES},
    {"stray-distance", "SHARE", CHECK_OPTIONS, store_number, IN(stray_distance),
     .help = "let weights lie this share of the model from their bone (default 0.1)", .least = 1e-6,
     .most = 1e9, .scope = FOR_POSES},
    {"max-jump", "DEG", CHECK_OPTIONS, store_number, IN(max_jump),
     .help = "let a joint turn this far between two frames (default 75)", .least = 1e-3, .most = 1e9,
     .scope = FOR_CLIPS},
    {"max-seam", "DEG", CHECK_OPTIONS, store_number, IN(max_seam),
     .help = "let a loop end this far from its start (default 5)", .least = 1e-3, .most = 1e9,
     .scope = FOR_CLIPS},
    {"deny", "RULE", CHECK_OPTIONS, store_denied, .help = "fail if this rule is broken (repeatable)",
     .repeats = true},
    {"rules", NULL, CHECK_OPTIONS, store_flag, IN(rules), .help = "list the rules and their levels"},
    {"tolerance", "ATTRIBUTE=LIMIT,...", DIFF_OPTIONS, store_tolerances,
     .help = "allow differences up to these (default 1e-5, or 0.1deg for normals)", .repeats = true},
    {"surface", NULL, DIFF_OPTIONS, store_flag, IN(surface),
     .help = "compare only the shapes, however they are cut into triangles"},
    {"image", "FILE", DIFF_OPTIONS, store_pattern, IN(image),
     .help = "draw where the two differ, as a PNG"},
    {"report", NULL, CHECK_OPTIONS | DIFF_OPTIONS, store_choice, IN(report),
     .help = "print the findings for a CI service", WORDS("junit", "sarif", "github"),
     .scope = FOR_CHECKING},
    {"size", "N", RENDER_OPTIONS, store_count, IN(size),
     .help = "draw each picture N pixels square (default 512)", .least = 1, .most = 8192},
    {"mode", NULL, RENDER_OPTIONS, store_choice, IN(mode), .help = "choose what to show (default solid)",
     WORDS("solid", "wireframe", "points", "submeshes", "normals", "weights", "stretch")},
    {"joint", "NAME", RENDER_OPTIONS, store_text, IN(joint),
     .help = "show only this joint's weights; implies --mode weights"},
    {"view", "YAW,PITCH", RENDER_OPTIONS, store_view,
     .help = "0,0 looks from +Z, 90,0 from +X and 0,90 from above (default 30,15)"},
    {"show-skeleton", NULL, RENDER_OPTIONS, store_flag, IN(show_skeleton),
     .help = "draw the joints and bones over the model"},
    {"extent", "X,Y,Z", GENERATE_OPTIONS, store_extent, .help = "set the full size on each axis"},
    {"segments", "U,V", GENERATE_OPTIONS, store_segments, .help = "set the number of faces around and along"},
    {"target", NULL, FORMATS_OPTIONS, store_choice, IN(target),
     .help = "list only the formats that this API takes, with its names for them", target_words},

    {"output", "FILE", OUTPUT_OPTIONS, store_pattern, IN(output), .letter = 'o',
     .help = "write to FILE, whose extension picks the format; - is stdout"},
    {"depfile", "FILE", OUTPUT_OPTIONS, store_pattern, IN(depfile),
     .help = "list every file that was read, for Make or Ninja"},
    {"write-if-changed", NULL, OUTPUT_OPTIONS, store_flag, IN(write_if_changed),
     .help = "leave an output alone if it would not change", .scope = FOR_FILE_OUTPUT},
    {"to", NULL, FILE_OPTIONS, store_format, IN(to),
     .help = "write this format, whatever the extension", written_formats, .scope = FOR_OUTPUT},
    {"textures", NULL, FILE_OPTIONS, store_choice, IN(textures),
     .help = "fix their paths (default), keep their paths, copy them, or make DDS",
     WORDS("rebase", "keep", "copy", "bc"), .scope = FOR_TEXTURES},
    {"precision", "N", FILE_OPTIONS, store_count, IN(precision),
     .help = "write N decimals in an OBJ (default: the fewest that are exact)", .most = 17,
     ONLY(FOR_DECIMALS)},
    {"ascii", NULL, FILE_OPTIONS, store_flag, IN(ascii), .help = "write PLY or STL as text",
     ONLY(FOR_ASCII)},
    {"quantize", NULL, FILE_OPTIONS, store_flag, IN(quantize),
     .help = "round glTF's vertices and animation keys to fewer bits", ONLY(FOR_COMPRESSION)},
    {"compress", NULL, FILE_OPTIONS, store_choice, IN(compress), .help = "compress glTF's data, without loss",
     WORDS("none", "meshopt", "draco"), ONLY(FOR_COMPRESSION)},
    {"uv-origin", NULL, FILE_OPTIONS, store_choice, IN(uv_origin),
     .help = "choose where texcoords start in buffers (default: as in the input)",
     WORDS("bottom-left", "top-left"), .scope = FOR_BUFFERS},
    {"write-rig", "FILE", FILE_OPTIONS, store_pattern, IN(write_rig),
     .help = "also write the rig as JSON, and leave the mesh in bind space"},
    {"flatten", NULL, FILE_OPTIONS, store_flag, IN(flatten),
     .help = "bake all nodes and instances into one space", .scope = FOR_NODES},
    {"vertex-order", NULL, FILE_OPTIONS, store_choice, IN(vertex_order),
     .help = "source writes one vertex for each position (default for npy and pc2)",
     WORDS("indexed", "source"), .scope = FOR_OUTPUT},

    {"poses", "FILE", POSE_OPTIONS, store_paths, IN(pose_files),
     .help = "use the poses in a JSON or .vpd file (repeatable)", .repeats = true},
    {"animation", "CLIP|FILE[#CLIP]", POSE_OPTIONS, store_texts, IN(animations),
     .help = "use a clip by name or index, all clips, or those of a file (repeatable)"},
    {"retarget", NULL, POSE_OPTIONS, store_flag, IN(retarget),
     .help = "adapt clips that were made for another skeleton", .scope = FOR_CLIP_FILES},
    {"joint-map", "FILE", POSE_OPTIONS, store_path, IN(joint_map),
     .help = "retarget with the pairs of joints in a JSON file", .scope = FOR_CLIP_FILES},
    {"write-joint-map", "FILE", POSE_OPTIONS, store_pattern, IN(write_joint_map),
     .help = "write the pairs of joints that retargeting used", ONLY(FOR_CLIP_FILES)},
    {"in-place", NULL, POSE_OPTIONS, store_flag, IN(in_place),
     .help = "drop the root's horizontal travel", .scope = FOR_CLIPS},
    {"fps", "N", POSE_OPTIONS, store_number, IN(fps),
     .help = "take this many frames a second (default 30)", .least = 1e-6, .most = 1e6, .scope = FOR_FRAMES},
    {"frames", "A..B", POSE_OPTIONS, store_frames, .help = "take only the frames from A to B"},
    {"time", "T,...", POSE_OPTIONS, store_times, .help = "take only these times, in seconds",
     .repeats = true},
    {"no-ik", NULL, POSE_OPTIONS, store_flag, IN(no_ik), .help = "leave MMD's IK unsolved",
     .scope = FOR_IK},
    {"method", NULL, SKINNING_OPTIONS, store_choice, IN(method),
     .help = "choose how joints blend (default: as the file says, or else linear)",
     WORDS("auto", "linear", "dual-quaternion"), .scope = FOR_RIGS},
    {"device", NULL, SKINNING_OPTIONS, store_choice, IN(device),
     .help = "choose where to skin (default cpu)", WORDS("cpu", "gpu")},

    {"select", "KIND=GLOB", MESH_OPTIONS, store_selector,
     .help = "keep only the faces of a material, object or group (repeatable)", .repeats = true},
    {"weld", "EPS", MESH_OPTIONS, store_number, IN(weld),
     .help = "merge positions that are within EPS of each other", .most = DBL_MAX},
    {"subdivide", "N", MESH_OPTIONS, store_count, IN(subdivide),
     .help = "apply N levels of Catmull-Clark subdivision", .most = 1000},
    {"axes", "X,Y,Z", MESH_OPTIONS, store_axes,
     .help = "reorder the axes: x,z,-y turns Z up into Y up"},
    {"scale", "S", MESH_OPTIONS, store_scale, .help = "scale the model: 0.01 turns centimetres into metres"},
    {"translate", "X,Y,Z", MESH_OPTIONS, store_translation, .help = "move the model"},
    {"center", NULL, MESH_OPTIONS, store_flag, IN(placement.center),
     .help = "move the middle of the bounds to the origin"},
    {"flip-winding", NULL, MESH_OPTIONS, store_flag, IN(flip_winding),
     .help = "reverse each face's corners"},
    {"normals", NULL, MESH_OPTIONS, store_choice, IN(normals),
     .help = "replace or drop the normals (default keep)", WORDS("keep", "smooth", "flat", "none")},
    {"crease", "DEG", MESH_OPTIONS, store_number, IN(crease),
     .help = "make smooth normals, but keep edges sharper than DEG hard", .most = 180},
    {"triangulate", NULL, MESH_OPTIONS, store_flag, IN(triangulate),
     .help = "cut polygons into triangles, in formats that would keep them", .scope = FOR_POLYGONS},
    {"simplify", "RATIO", MESH_OPTIONS, store_number, IN(simplify),
     .help = "keep about this share of the triangles", .least = 1e-9, .most = 1},
    {"simplify-error", "E", MESH_OPTIONS, store_number, IN(simplify_error),
     .help = "stop before the surface moves by this share of the model's size", .least = 1e-9, .most = 1},
    {"simplify-hard", NULL, MESH_OPTIONS, store_flag, IN(simplify_hard),
     .help = "simplify across seams, borders and flat shading", .scope = FOR_SIMPLIFYING},
    {"optimize", NULL, MESH_OPTIONS, store_flag, IN(optimize),
     .help = "reorder triangles and vertices so that a GPU draws them faster"},
    {"primitive", NULL, MESH_OPTIONS, store_choice, IN(primitive),
     .help = "turn polygons into triangles, their edges or their points", primitive_words},

    {"layout", "interleaved|planar|FILE", BUFFER_OPTIONS, store_path, IN(layout),
     .help = "use one float32 buffer (default), one per attribute, or a JSON layout", ONLY(FOR_BUFFERS)},
    {"buffer", "ATTRIBUTE:FORMAT,...", BUFFER_OPTIONS, store_paths, IN(buffers),
     .help = "add a vertex buffer (repeatable); takes @OFFSET, +bias, +default, stride=N", ONLY(FOR_BUFFERS),
     .repeats = true},
    {"index", NULL, BUFFER_OPTIONS, store_choice, IN(index),
     .help = "choose the type of indices (default: uint16 if it fits)", WORDS("auto", "uint16", "uint32"),
     ONLY(FOR_BUFFERS)},
    {"split", NULL, BUFFER_OPTIONS, store_flag, IN(split),
     .help = "cut submeshes into ranges that fit uint16 indices", ONLY(FOR_BUFFERS)},
    {"target", NULL, BUFFER_OPTIONS, store_choice, IN(target),
     .help = "refuse a layout that this API cannot take", target_words, ONLY(FOR_BUFFERS)},
    {"max-error", "ATTRIBUTE=LIMIT,...", BUFFER_OPTIONS, store_error_limits,
     .help = "limit how much rounding may change an attribute", ONLY(FOR_QUANTIZING), .repeats = true},
    {"lod", "RATIO,...", BUFFER_OPTIONS, store_lod_ratios,
     .help = "add levels of detail with these shares of the triangles", ONLY(FOR_BUFFERS), .repeats = true},
    {"meshlets", "V,T", BUFFER_OPTIONS, store_meshlet_limits,
     .help = "add meshlets of at most V vertices and T triangles", ONLY(FOR_BUFFERS)},
    {"manifest", "FILE", BUFFER_OPTIONS, store_pattern, IN(manifest),
     .help = "also describe the buffers in a JSON file", ONLY(FOR_BUFFERS)},
    {"header", "FILE", BUFFER_OPTIONS, store_pattern, IN(header),
     .help = "also write the vertex structs as a C header", ONLY(FOR_BUFFERS)},

    {"from", NULL, INPUT_OPTIONS, store_format, IN(from),
     .help = "read this format, whatever the extension", read_formats},
    {"rig", "FILE", INPUT_OPTIONS, store_path, IN(rig), .help = "take joints and weights from a JSON file"},
    {"weights", "N|all", INPUT_OPTIONS, store_weights, IN(weights),
     .help = "keep N weights a vertex (default 4, or all from glTF to glTF)", .scope = FOR_RIGS},
    {"encoding", "NAME", INPUT_OPTIONS, store_path, IN(encoding),
     .help = "read text in this encoding, such as CP1252 or CP932", .scope = FOR_ENCODED_INPUT},
    {"search-path", "DIR", INPUT_OPTIONS, store_paths, IN(search_paths),
     .help = "also look here for material libraries and textures (repeatable)", .scope = FOR_LINKED_FILES,
     .repeats = true},
    {"confine", "DIR", INPUT_OPTIONS, store_path, IN(confine),
     .help = "refuse a model that names files outside this folder"},

    {"strict", NULL, GENERAL_OPTIONS, store_flag, IN(strict),
     .help = "on any warning, write nothing and exit with 3"},
    {"allow", "RULE", GENERAL_OPTIONS, store_allowed,
     .help = "ignore the warnings and notes with this code (repeatable)", .repeats = true},
    {"quiet", NULL, GENERAL_OPTIONS, store_flag, IN(quiet), .letter = 'q',
     .help = "show no warnings, notes or progress"},
    {"threads", "N", GENERAL_OPTIONS, store_count, IN(threads),
     .help = "use N threads (default: one for each CPU)", .most = 1024},
    {"help", NULL, GENERAL_OPTIONS, store_flag, IN(help), .letter = 'h', .help = "show this help"},
    {"version", NULL, GENERAL_OPTIONS, store_flag, IN(version), .help = "show the version"},
    {0},
};
/* clang-format on */

const char *group_title(option_group group) {
    switch (group) {
    case OUTPUT_OPTIONS:
    case FILE_OPTIONS:
        return "Output options";
    case POSE_OPTIONS:
    case SKINNING_OPTIONS:
        return "Pose and animation options";
    case MESH_OPTIONS:
        return "Mesh options, applied in this order";
    case BUFFER_OPTIONS:
        return "Buffer options, for .meshbin and .bin";
    case INPUT_OPTIONS:
        return "Input options";
    case GENERAL_OPTIONS:
        return "General options";
    default:
        return OWN_OPTIONS_TITLE;
    }
}

char *option_synopsis(const option_spec *spec) {
    char *words = joined_words(spec->value ? NULL : spec->words, "|");
    const char letter[] = {'-', spec->letter, ',', ' ', '\0'};
    char *synopsis = formatted("%s--%s%s%s", spec->letter ? letter : "", spec->name,
                               takes_value(spec) ? " " : "", spec->value ? spec->value : words);
    free(words);
    return synopsis;
}
