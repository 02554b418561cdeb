#include "cli/options/options.h"

#include "cli/options/values.h"

#include <float.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define IN(member) offsetof(settings, member)

static const char *const format_words[] = {"obj", "mtl", "gltf",    "glb", "pmx", "pmd",
                                           "ply", "stl", "meshbin", "bin", NULL};
static const char *const target_words[] = {"metal", "webgpu", "vulkan", "d3d12", NULL};
const char *const primitive_words[] = {"triangles", "lines", "points", NULL};

/* clang-format off */
const option_spec option_table[] = {
    {"json", NULL, JSON_OPTIONS, store_flag, IN(json), .help = "print JSON"},
    {"quick", NULL, INFO_OPTIONS, store_flag, IN(quick),
     .help = "only count an OBJ's statements, in constant memory"},
    {"animation-name", "NAME", CONVERT_OPTIONS, store_text, IN(animation_name),
     .help = "name the glTF animation that the poses become"},
    {"bounds", NULL, SKIN_OPTIONS, store_flag, IN(bounds),
     .help = "print each pose's bounds as a JSON line; -o is then optional"},
    {"max-triangles", "N", CHECK_OPTIONS, store_count, IN(max_triangles),
     .help = "fail above this many triangles", .most = 0x1p53},
    {"max-vertices", "N", CHECK_OPTIONS, store_count, IN(max_vertices),
     .help = "fail above this many vertices", .most = 0x1p53},
    {"max-submeshes", "N", CHECK_OPTIONS, store_count, IN(max_submeshes),
     .help = "fail above this many submeshes", .most = 0x1p53},
    {"deny", "RULE", CHECK_OPTIONS, store_denied, .help = "fail on this rule (repeatable)"},
    {"allow", "RULE", CHECK_OPTIONS, store_allowed, .help = "ignore this rule (repeatable)"},
    {"rules", NULL, CHECK_OPTIONS, store_flag, IN(rules), .help = "list the rules"},
    {"tolerance", "ATTRIBUTE=LIMIT,...", DIFF_OPTIONS, store_tolerances,
     .help = "absolute limits (default 1e-5, and 0.1deg for directions)"},
    {"size", "N", RENDER_OPTIONS, store_count, IN(size),
     .help = "pixels along each side of a picture (default 512)", .least = 1, .most = 8192},
    {"mode", NULL, RENDER_OPTIONS, store_choice, IN(mode), .help = "what to show (default solid)",
     WORDS("solid", "wireframe", "points", "submeshes", "normals", "weights")},
    {"view", "YAW,PITCH", RENDER_OPTIONS, store_view,
     .help = "degrees: 0,0 looks from +Z, 90,0 from +X, 0,90 from above"},
    {"extent", "X,Y,Z", GENERATE_OPTIONS, store_extent, .help = "the full size on each axis"},
    {"segments", "U,V", GENERATE_OPTIONS, store_segments, .help = "faces around and along"},
    {"target", NULL, FORMATS_OPTIONS, store_choice, IN(target),
     .help = "list only what this API takes, with its names", target_words},

    {"output", "FILE", OUTPUT_OPTIONS, store_path, IN(output), .letter = 'o',
     .help = "- is stdout; may hold {stem}, {folder}, {pose} and {submesh}"},
    {"depfile", "FILE", OUTPUT_OPTIONS, store_path, IN(depfile),
     .help = "list every file read, for Make or Ninja"},
    {"write-if-changed", NULL, OUTPUT_OPTIONS, store_flag, IN(write_if_changed),
     .help = "leave files alone that would stay the same"},
    {"to", "FORMAT", FILE_OPTIONS, store_choice, IN(to),
     .help = "obj, mtl, gltf, glb, ply, stl, meshbin or bin, whatever the name", format_words},
    {"textures", NULL, FILE_OPTIONS, store_choice, IN(textures),
     .help = "make paths resolve from the output (default), or not, or copy",
     WORDS("rebase", "keep", "copy")},
    {"precision", "N", FILE_OPTIONS, store_count, IN(precision),
     .help = "decimals in an OBJ (default: the shortest exact text)", .most = 17},
    {"ascii", NULL, FILE_OPTIONS, store_flag, IN(ascii), .help = "write PLY or STL as text"},
    {"uv-origin", NULL, FILE_OPTIONS, store_choice, IN(uv_origin),
     .help = "for buffers (default: the source's); other formats keep theirs",
     WORDS("bottom-left", "top-left")},
    {"write-rig", "FILE", FILE_OPTIONS, store_path, IN(write_rig),
     .help = "write the rig as JSON, and leave the mesh in bind space"},

    {"poses", "FILE", POSE_OPTIONS, store_paths, IN(pose_files),
     .help = "poses as JSON or .vpd (repeatable)"},
    {"animation", "NAME|INDEX|FILE.vmd", POSE_OPTIONS, store_text, IN(animation),
     .help = "sample a clip, by default all of it"},
    {"fps", "N", POSE_OPTIONS, store_number, IN(fps),
     .help = "frames a second (default 30)", .least = 1e-6, .most = 1e6},
    {"frames", "A..B", POSE_OPTIONS, store_frames, .help = "only these frames, inclusive"},
    {"time", "T,...", POSE_OPTIONS, store_times, .help = "only these times, in seconds"},
    {"no-ik", NULL, POSE_OPTIONS, store_flag, IN(no_ik), .help = "leave MMD's IK unsolved"},
    {"method", NULL, SKINNING_OPTIONS, store_choice, IN(method),
     .help = "how joints blend (default: as the file says, else linear)",
     WORDS("auto", "linear", "dual-quaternion")},
    {"device", NULL, SKINNING_OPTIONS, store_choice, IN(device),
     .help = "where to skin (default cpu)", WORDS("cpu", "gpu")},

    {"select", "KIND=GLOB", MESH_OPTIONS, store_selector,
     .help = "keep a material's, object's or group's faces (repeatable)"},
    {"weld", "EPS", MESH_OPTIONS, store_number, IN(weld),
     .help = "merge positions this close together", .most = DBL_MAX},
    {"subdivide", "N", MESH_OPTIONS, store_count, IN(subdivide),
     .help = "levels of Catmull-Clark subdivision", .most = 1000},
    {"axes", "X,Y,Z", MESH_OPTIONS, store_axes,
     .help = "the source of each axis: x,z,-y turns Z up into Y up"},
    {"scale", "S", MESH_OPTIONS, store_scale, .help = "multiply positions"},
    {"translate", "X,Y,Z", MESH_OPTIONS, store_translation, .help = "move positions"},
    {"center", NULL, MESH_OPTIONS, store_flag, IN(placement.center),
     .help = "move the middle of the bounds to the origin"},
    {"flip-winding", NULL, MESH_OPTIONS, store_flag, IN(flip_winding),
     .help = "reverse each face's corners"},
    {"normals", NULL, MESH_OPTIONS, store_choice, IN(normals),
     .help = "replace or drop the normals (default keep)", WORDS("keep", "smooth", "flat", "none")},
    {"crease", "DEG", MESH_OPTIONS, store_number, IN(crease),
     .help = "smooth normals that break at sharper edges", .most = 180},
    {"triangulate", NULL, MESH_OPTIONS, store_flag, IN(triangulate),
     .help = "for OBJ and PLY, which otherwise keep polygons"},
    {"simplify", "RATIO", MESH_OPTIONS, store_number, IN(simplify),
     .help = "keep about this share of the triangles", .least = 1e-9, .most = 1},
    {"optimize", NULL, MESH_OPTIONS, store_flag, IN(optimize),
     .help = "order for the vertex cache, overdraw and fetch"},
    {"primitive", NULL, MESH_OPTIONS, store_choice, IN(primitive),
     .help = "turn polygons into triangles, their edges or their points", primitive_words},

    {"layout", "interleaved|planar|FILE", BUFFER_OPTIONS, store_path, IN(layout),
     .help = "float32 in one buffer (default) or one each, or a JSON layout"},
    {"buffer", "ATTRIBUTE:FORMAT,...", BUFFER_OPTIONS, store_paths, IN(buffers),
     .help = "one buffer (repeatable); also takes @OFFSET, +bias and stride=N"},
    {"index", NULL, BUFFER_OPTIONS, store_choice, IN(index),
     .help = "the index type (default: uint16 if it fits)", WORDS("auto", "uint16", "uint32")},
    {"split", NULL, BUFFER_OPTIONS, store_flag, IN(split),
     .help = "cut submeshes into ranges that fit uint16"},
    {"target", NULL, BUFFER_OPTIONS, store_choice, IN(target),
     .help = "refuse a layout that this API cannot take", target_words},
    {"max-error", "ATTRIBUTE=LIMIT,...", BUFFER_OPTIONS, store_error_limits,
     .help = "fail if quantising loses more than this"},
    {"manifest", "FILE", BUFFER_OPTIONS, store_path, IN(manifest),
     .help = "describe the buffers in JSON"},
    {"header", "FILE", BUFFER_OPTIONS, store_path, IN(header),
     .help = "write the vertex structs in C"},

    {"from", "FORMAT", INPUT_OPTIONS, store_choice, IN(from),
     .help = "obj, mtl, gltf, glb, pmx, pmd, ply, stl or meshbin", format_words},
    {"rig", "FILE", INPUT_OPTIONS, store_path, IN(rig), .help = "joints and weights, as JSON"},
    {"encoding", "NAME", INPUT_OPTIONS, store_path, IN(encoding),
     .help = "of text that is not UTF-8, such as CP1252"},
    {"search-path", "DIR", INPUT_OPTIONS, store_paths, IN(search_paths),
     .help = "look here too for libraries and textures (repeatable)"},
    {"confine", "DIR", INPUT_OPTIONS, store_path, IN(confine),
     .help = "refuse a model that names files outside this folder"},

    {"strict", NULL, GENERAL_OPTIONS, store_flag, IN(strict),
     .help = "on any warning, write nothing and exit with 3"},
    {"quiet", NULL, GENERAL_OPTIONS, store_flag, IN(quiet), .letter = 'q',
     .help = "show no warnings or progress"},
    {"threads", "N", GENERAL_OPTIONS, store_count, IN(threads),
     .help = "default, or 0: one for each usable CPU", .most = 1024},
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
        return "Pose options";
    case MESH_OPTIONS:
        return "Mesh options, applied in this order";
    case BUFFER_OPTIONS:
        return "Buffer options, for .meshbin and .bin";
    case INPUT_OPTIONS:
        return "Input options";
    case GENERAL_OPTIONS:
        return "General options";
    default:
        return "Options";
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
