/* A layer: what one file says about each path, before any composition. */
#ifndef MT_FORMATS_USD_LAYER_LAYER_H
#define MT_FORMATS_USD_LAYER_LAYER_H

#include "base/distinct.h"
#include "formats/usd/layer/value.h"

/* The fields that are kept, with their names in a crate. All others are passed over. */
#define USD_KEYS(X)                                                                                \
    X(ACTIVE, "active")                                                                            \
    X(BINDING_STRENGTH, "bindMaterialAs")                                                          \
    X(CHILDREN, "primChildren")                                                                    \
    X(CLIPS, "clips")                                                                              \
    X(CONNECTIONS, "connectionPaths")                                                              \
    X(DEFAULT, "default")                                                                          \
    X(DEFAULT_PRIM, "defaultPrim")                                                                 \
    X(DISPLAY_NAME, "displayName")                                                                 \
    X(ELEMENT_SIZE, "elementSize")                                                                 \
    X(END_TIME, "endTimeCode")                                                                     \
    X(FRAME_RATE, "framesPerSecond")                                                               \
    X(INACTIVE_IDS, "inactiveIds")                                                                 \
    X(INHERITS, "inheritPaths")                                                                    \
    X(INSTANCEABLE, "instanceable")                                                                \
    X(INTERPOLATION, "interpolation")                                                              \
    X(LAYER_DATA, "customLayerData")                                                               \
    X(LAYER_RELOCATES, "layerRelocates")                                                           \
    X(METERS_PER_UNIT, "metersPerUnit")                                                            \
    X(PAYLOAD, "payload")                                                                          \
    X(PROPERTIES, "properties")                                                                    \
    X(REFERENCES, "references")                                                                    \
    X(RELOCATES, "relocates")                                                                      \
    X(SPECIALIZES, "specializes")                                                                  \
    X(SPECIFIER, "specifier")                                                                      \
    X(SPLINE, "spline")                                                                            \
    X(START_TIME, "startTimeCode")                                                                 \
    X(SUBLAYERS, "subLayers")                                                                      \
    X(SUBLAYER_OFFSETS, "subLayerOffsets")                                                         \
    X(TARGETS, "targetPaths")                                                                      \
    X(TIME_RATE, "timeCodesPerSecond")                                                             \
    X(TIME_SAMPLES, "timeSamples")                                                                 \
    X(TYPE_NAME, "typeName")                                                                       \
    X(UP_AXIS, "upAxis")                                                                           \
    X(VARIANT_SELECTION, "variantSelection")                                                       \
    X(VARIANT_SETS, "variantSetNames")

#define USD_AS_KEY(identifier, name) USD_KEY_##identifier,
typedef enum usd_key { USD_KEYS(USD_AS_KEY) USD_KEY_COUNT } usd_key;

typedef enum usd_specifier { USD_DEF, USD_OVER, USD_CLASS } usd_specifier;

/* A list of at most USD_KEY_COUNT. */
typedef struct usd_field {
    usd_key key;
    const usd_value *value;
    struct usd_field *next;
} usd_field;

typedef struct usd_spec {
    usd_path path;
    usd_field *fields;
} usd_spec;

/* Zeroed is empty. */
typedef struct usd_layer {
    usd_spec *specs;
    mt_distinct paths; /* of the specs, in the same order */
} usd_layer;

/* The contents of a file. They must outlive the layer, whose values point into them. */
typedef struct usd_bytes {
    const char *name; /* for messages */
    const uint8_t *data;
    size_t size;
} usd_bytes;

/* USD_KEY_COUNT for a field that is not kept. */
usd_key mt_usd_key_named(const char *name, size_t length);

/* NULL if the layer says nothing of the path, which may be MT_NONE. */
const usd_spec *mt_usd_find_spec(const usd_layer *layer, usd_path path);

/* Finds the spec, or appends an empty one. */
mt_status mt_usd_add_spec(usd_layer *layer, usd_path path, uint32_t *index);

/* NULL if the spec is, or if it lacks the field. */
const usd_value *mt_usd_field(const usd_spec *spec, usd_key key);

/* A dictionary's string, or NULL. */
const char *mt_usd_entry(const usd_value *dictionary, const char *key);

/* Makes a value of an array of samples with finite times, in any order. */
mt_status mt_usd_keep_samples(usd_store *store, usd_sample *samples, usd_value *value);

void mt_usd_layer_free(usd_layer *layer);

#endif
