#include "cli/run/hints.h"

typedef struct hint {
    const char *code;
    const char *topic; /* what the message must mention, where a code has several causes */
    unsigned groups;   /* those of the options that the hint names */
    const char *text;
    unsigned file_traits; /* if not 0, the file at fault must have one of these */
} hint;

/* The first that fits is taken. */
static const hint hints[] = {
    {"non-utf8-name", "", INPUT_OPTIONS, .text = "say what it is with --encoding"},
    {"not-a-mesh", "UTF-16", INPUT_OPTIONS, .text = "see --encoding"},
    {"malformed", "UTF-16", INPUT_OPTIONS, .text = "see --encoding"},
    {"bad-reference", "is outside", INPUT_OPTIONS, .text = "--confine sets that limit"},
    {"cannot-rig", "figure", RIG_OPTIONS,
     .text = "--axes turns a figure upright, and --skeleton FILE rigs any shape"},
    {"poor-fit", "backwards", RIG_OPTIONS, .text = "--axes -x,y,-z turns it around"},
    {"no-rig", "no rig", INPUT_OPTIONS,
     .text = "give it one with --rig, or make one with `meshtool rig`"},
    {"missing-attribute", "weights", INPUT_OPTIONS, .text = "an OBJ gets them from --rig"},
    {"missing-attribute", "joints", INPUT_OPTIONS, .text = "an OBJ gets them from --rig"},
    {"missing-attribute", "the mesh has no", BUFFER_OPTIONS,
     .text = "leave it out of the layout, or put +default after it"},
    {"pose-jump", "", POSE_OPTIONS,
     .text = "if the clip only starts with a T pose, convert it with --frames 1.."},
    {"dropped-weight", "", INPUT_OPTIONS, .text = "--weights all keeps them"},
    {"lost-in-output", "vw weights", INPUT_OPTIONS, .text = "they need --rig"},
    {"precision-loss", "STL", MESH_OPTIONS, .text = "try --center or --ascii"},
    {"precision-loss", "", MESH_OPTIONS, .text = "--center would keep more precision"},
    {"out-of-range", "too large", MESH_OPTIONS, .text = "try --scale or --center"},
    {"too-large", "uint16 indices", BUFFER_OPTIONS, .text = "--split cuts it into ranges that fit"},
    {"out-of-range", "unit length", MESH_OPTIONS, .text = "--normals smooth makes such normals"},
    {"out-of-range", "position", MESH_OPTIONS, .text = "--center and --scale move positions"},
    {"simplify-limit", "", MESH_OPTIONS, .text = "--simplify-hard goes further"},
    {"bad-argument", "poses", RENDER_OPTIONS, .text = "choose fewer with --frames or --fps"},
    {"bad-argument", "pixels wide", RENDER_OPTIONS, .text = "use a smaller --size"},
    {"no-device", "", SKINNING_OPTIONS, .text = "or use --device cpu"},
    {"missing-dependency", "OpenCL", SKINNING_OPTIONS, .text = "or use --device cpu"},
    {"device-failed", "", SKINNING_OPTIONS, .text = "--device cpu needs no device"},
    {"not-a-mesh", "joints or clips", SKIN_OPTIONS, .text = "--joints prints its poses"},
    {"nothing-bound", "binds", POSE_OPTIONS, .text = "for another skeleton, try --retarget"},
    {"other-skeleton", "", POSE_OPTIONS, .text = "try --retarget"},
    {"unbound-name", "", POSE_OPTIONS, .text = "for another skeleton, try --retarget",
     MT_TRAIT_CLIPS},
    {"cannot-retarget", "", POSE_OPTIONS, .text = "pair the joints with --joint-map"},
    {"unused-option", "not optimized", MESH_OPTIONS,
     .text = "--optimize needs --vertex-order indexed"},
};

char *with_hint(const command *running, const mt_diagnostic *diagnostic) {
    for (const hint *each = hints; each < hints + LENGTH(hints); each++) {
        if (strcmp(each->code, diagnostic->code) == 0 && (running->groups & each->groups) &&
            strstr(diagnostic->message, each->topic) &&
            (!each->file_traits ||
             mt_format_has(mt_format_of_path(diagnostic->file), each->file_traits))) {
            return formatted("%s; %s", diagnostic->message, each->text);
        }
    }
    return copy_of(diagnostic->message);
}
