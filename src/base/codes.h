/* The one table of diagnostic codes. Their names are a public contract. */
#ifndef MT_BASE_CODES_H
#define MT_BASE_CODES_H

/* clang-format off */

/* X(identifier, name, the status that it fails with) */
#define MT_ERROR_CODES(X) \
    X(BAD_ARGUMENT,       "bad-argument",       MT_BAD_REQUEST) \
    X(BAD_LAYOUT,         "bad-layout",         MT_BAD_REQUEST) \
    X(NOT_ON_TARGET,      "not-on-target",      MT_BAD_REQUEST) \
    X(DUPLICATE_OUTPUT,   "duplicate-output",   MT_BAD_REQUEST) \
    X(UNKNOWN_ENCODING,   "unknown-encoding",   MT_BAD_REQUEST) \
    X(NOT_A_MESH,         "not-a-mesh",         MT_INVALID_INPUT) \
    X(TRUNCATED,          "truncated",          MT_INVALID_INPUT) \
    X(MALFORMED,          "malformed",          MT_INVALID_INPUT) \
    X(BAD_ENCODING,       "bad-encoding",       MT_INVALID_INPUT) \
    X(BAD_JSON,           "bad-json",           MT_INVALID_INPUT) \
    X(BAD_NUMBER,         "bad-number",         MT_INVALID_INPUT) \
    X(BAD_INDEX,          "bad-index",          MT_INVALID_INPUT) \
    X(BAD_POSITION,       "bad-position",       MT_INVALID_INPUT) \
    X(BAD_RIG,            "bad-rig",            MT_INVALID_INPUT) \
    X(BAD_POSE,           "bad-pose",           MT_INVALID_INPUT) \
    X(BAD_REFERENCE,      "bad-reference",      MT_INVALID_INPUT) \
    X(NO_RIG,             "no-rig",             MT_INVALID_INPUT) \
    X(UNKNOWN_NAME,       "unknown-name",       MT_INVALID_INPUT) \
    X(UNSUPPORTED,        "unsupported",        MT_INVALID_INPUT) \
    X(TOO_LARGE,          "too-large",          MT_INVALID_INPUT) \
    X(NOTHING_SELECTED,   "nothing-selected",   MT_INVALID_INPUT) \
    X(MISSING_ATTRIBUTE,  "missing-attribute",  MT_INVALID_INPUT) \
    X(OUT_OF_RANGE,       "out-of-range",       MT_INVALID_INPUT) \
    X(TOO_IMPRECISE,      "too-imprecise",      MT_INVALID_INPUT) \
    X(CANNOT_REPRESENT,   "cannot-represent",   MT_INVALID_INPUT) \
    X(NOTHING_BOUND,      "nothing-bound",      MT_INVALID_INPUT) \
    X(CANNOT_RETARGET,    "cannot-retarget",    MT_INVALID_INPUT) \
    X(CANNOT_RIG,         "cannot-rig",         MT_INVALID_INPUT) \
    X(CANNOT_READ,        "cannot-read",        MT_IO_ERROR) \
    X(CANNOT_WRITE,       "cannot-write",       MT_IO_ERROR) \
    X(MISSING_DEPENDENCY, "missing-dependency", MT_IO_ERROR) \
    X(NO_DEVICE,          "no-device",          MT_IO_ERROR) \
    X(DEVICE_FAILED,      "device-failed",      MT_IO_ERROR)

/* X(identifier, name, its default level as a rule, what it means) */
#define MT_WARNING_CODES(X) \
    X(MISSING_LIBRARY,      "missing-library",      DENY, "a material library cannot be found") \
    X(MISSING_MATERIAL,     "missing-material",     DENY, "faces use a material that nothing defines") \
    X(MISSING_TEXTURE,      "missing-texture",      DENY, "a texture file cannot be found") \
    X(BAD_TEXTURE,          "bad-texture",          DENY, "a texture is not an image that can be used") \
    X(BAD_ATTRIBUTE_INDEX,  "bad-attribute-index",  DENY, "a corner names a texcoord or normal that does not exist") \
    X(BROKEN_REFERENCE,     "broken-reference",     DENY, "an index or a cycle in a rig or material had to be ignored") \
    X(GUESSED_PATH,         "guessed-path",         WARN, "a file was found only by its base name") \
    X(NON_UTF8_NAME,        "non-utf8-name",        WARN, "a name is not UTF-8") \
    X(DECIMAL_COMMA,        "decimal-comma",        WARN, "numbers have decimal commas") \
    X(NUL_PADDING,          "nul-padding",          WARN, "the text is padded with NUL bytes") \
    X(NON_FINITE_ATTRIBUTE, "non-finite-attribute", WARN, "a normal, texcoord or colour is NaN or infinite") \
    X(SHORT_FACE,           "short-face",           WARN, "a face has fewer than three corners, or a line fewer than two") \
    X(FREE_FORM,            "free-form",            WARN, "free-form curves and surfaces are skipped") \
    X(UNKNOWN_STATEMENT,    "unknown-statement",    WARN, "a line is not a statement of the format") \
    X(UNUSABLE_STATEMENT,   "unusable-statement",   WARN, "a statement lacks what it needs, and is skipped") \
    X(DUPLICATE_MATERIAL,   "duplicate-material",   WARN, "a material or one of its keys is defined twice") \
    X(OPACITY_CONFLICT,     "opacity-conflict",     WARN, "d and Tr disagree") \
    X(IGNORED_DATA,         "ignored-data",         WARN, "the file holds something that is not read") \
    X(UNKNOWN_KEY,          "unknown-key",          WARN, "a rig or pose file has a key that means nothing") \
    X(DROPPED_WEIGHT,       "dropped-weight",       NOTE, "a vertex has more weights than are kept") \
    X(WEIGHT_SUM,           "weight-sum",           WARN, "a vertex's weights are more than 1% from summing to 1") \
    X(UNWEIGHTED_VERTEX,    "unweighted-vertex",    WARN, "a vertex of a rigged model has no weight") \
    X(UNBOUND_NAME,         "unbound-name",         WARN, "a motion or pose names bones or morphs that the model lacks") \
    X(BOUND_TRACKS,         "bound-tracks",         NOTE, "how much of a clip from another file was used") \
    X(OTHER_SKELETON,       "other-skeleton",       WARN, "a clip was bound by name, but made for another rest pose") \
    X(POOR_FIT,             "poor-fit",             WARN, "a skeleton, or the source of weights, does not fit the mesh") \
    X(UNMATCHED_SELECTOR,   "unmatched-selector",   WARN, "a selector matches no face") \
    X(PRECISION_LOSS,       "precision-loss",       WARN, "positions lose visible precision as float32") \
    X(LOST_IN_OUTPUT,       "lost-in-output",       WARN, "the output cannot hold something that the model has") \
    X(RENAMED,              "renamed",              WARN, "a name or a companion file had to be changed") \
    X(SIMPLIFY_LIMIT,       "simplify-limit",       WARN, "simplifying stopped well short of the ratio") \
    X(OPEN_SEAM,            "open-seam",            WARN, "subdividing opens a crack where colours meet") \
    X(NOT_A_GPU,            "not-a-gpu",            WARN, "the OpenCL device is not a GPU") \
    X(INEXACT_DEVICE,       "inexact-device",       WARN, "the OpenCL device cannot give the CPU's exact bits") \
    X(REPAIRED,             "repaired",             WARN, "a file has a small flaw, and its meaning is not in doubt") \
    X(CLAMPED,              "clamped",              NOTE, "a value is outside its range, and was moved to the nearest end") \
    X(APPROXIMATED,         "approximated",         WARN, "something can be read or written only approximately") \
    X(FLATTENED,            "flattened",            NOTE, "a scene had to be baked into one space") \
    X(UNUSED_OPTION,        "unused-option",        NOTE, "an option has no effect here") \
    X(DEGENERATE_FACE,      "degenerate-face",      NOTE, "a face has no area") \
    X(DUPLICATE_FACE,       "duplicate-face",       WARN, "two faces have the same corners") \
    X(INCONSISTENT_WINDING, "inconsistent-winding", WARN, "neighbouring faces wind opposite ways") \
    X(INSIDE_OUT,           "inside-out",           WARN, "a closed shell faces inwards") \
    X(NON_MANIFOLD_EDGE,    "non-manifold-edge",    NOTE, "more than two faces share an edge") \
    X(OPEN_EDGE,            "open-edge",            OFF,  "an edge has only one face") \
    X(BAD_NORMAL,           "bad-normal",           WARN, "a normal is zero, or points against its face") \
    X(UNUSED_VERTEX,        "unused-vertex",        NOTE, "nothing uses a position") \
    X(UNUSED_MATERIAL,      "unused-material",      OFF,  "nothing uses a material") \
    X(STRETCHED_EDGE,       "stretched-edge",       WARN, "a pose pulls an edge to many times its length") \
    X(COLLAPSED_VOLUME,     "collapsed-volume",     WARN, "a pose twists or folds the skin flat") \
    X(STRAY_WEIGHT,         "stray-weight",         WARN, "a weight is on a joint far from the vertex and its other joints") \
    X(POSE_JUMP,            "pose-jump",            WARN, "a joint jumps between two frames") \
    X(LOOP_SEAM,            "loop-seam",            OFF,  "a clip does not end as it begins") \
    X(MAX_JOINTS,           "max-joints",           DENY, "there are more joints than the budget") \
    X(MAX_WEIGHTS,          "max-weights",          DENY, "a vertex has more weights than the budget") \
    X(MAX_MATERIALS,        "max-materials",        DENY, "there are more materials than the budget") \
    X(MAX_TEXTURE_SIZE,     "max-texture-size",     DENY, "a texture is wider or taller than the budget") \
    X(MAX_TRIANGLES,        "max-triangles",        DENY, "there are more triangles than the budget") \
    X(MAX_VERTICES,         "max-vertices",         DENY, "there are more vertices than the budget") \
    X(MAX_SUBMESHES,        "max-submeshes",        DENY, "there are more submeshes than the budget")

#define MT_AS_ERROR(identifier, ...) MT_E_##identifier,
#define MT_AS_WARNING(identifier, ...) MT_W_##identifier,
typedef enum mt_error_code { MT_ERROR_CODES(MT_AS_ERROR) MT_ERROR_CODE_COUNT } mt_error_code;
typedef enum mt_warning_code { MT_WARNING_CODES(MT_AS_WARNING) MT_WARNING_CODE_COUNT } mt_warning_code;

/* clang-format on */

#endif
