/* URIs as glTF uses them: percent-encoded paths (RFC 3986) and data URIs (RFC 2397).
 * Arrays are base/array.h's. */
#ifndef MT_FORMATS_GLTF_URI_H
#define MT_FORMATS_GLTF_URI_H

#include "base/status.h"

typedef enum mt_uri_kind { MT_URI_PATH, MT_URI_DATA, MT_URI_REMOTE } mt_uri_kind;

mt_uri_kind mt_uri_kind_of(const char *uri);

/* These two fill an empty array, and are MT_INVALID_INPUT, unreported, for a malformed URI. */
mt_status mt_uri_to_path(const char *uri, char **path); /* ends in a NUL */
mt_status mt_uri_to_data(const char *uri, uint8_t **bytes);

/* These two fill an empty array with text that ends in a NUL. */
mt_status mt_uri_of_path(const char *path, char **uri);
mt_status mt_uri_of_data(const uint8_t *bytes, size_t size, char **uri);

#endif
