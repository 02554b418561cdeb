/* What each file format can do, so that no program needs a list of formats of its own. */
#ifndef MESHTOOL_FORMAT_H
#define MESHTOOL_FORMAT_H

#include <meshtool/model.h>

MT_BEGIN_DECLARATIONS

typedef enum mt_format_trait {
    MT_TRAIT_READ = 1 << 0,
    MT_TRAIT_WRITE = 1 << 1, /* by mt_export */

    /* What its files hold. */
    MT_TRAIT_GEOMETRY = 1 << 2,
    MT_TRAIT_POLYGONS = 1 << 3, /* faces of more than three corners */
    MT_TRAIT_TEXTURES = 1 << 4,
    MT_TRAIT_NODES = 1 << 5,
    MT_TRAIT_JOINTS = 1 << 6,
    MT_TRAIT_CLIPS = 1 << 7,
    MT_TRAIT_IK = 1 << 8,
    MT_TRAIT_BUFFERS = 1 << 9,      /* vertex buffers in any layout, for any number of poses */
    MT_TRAIT_POINT_CACHE = 1 << 10, /* nothing but positions, for any number of poses */

    /* How it is read. */
    MT_TRAIT_ANY_ENCODING = 1 << 11,  /* mt_read_options.encoding applies */
    MT_TRAIT_QUICK_SUMMARY = 1 << 12, /* mt_summarize_quickly takes it */

    /* How it is written. */
    MT_TRAIT_DECIMALS = 1 << 13,     /* mt_write_options.decimals applies */
    MT_TRAIT_ASCII = 1 << 14,        /* mt_write_options.ascii applies */
    MT_TRAIT_RENUMBERS = 1 << 15,    /* so the rows of a rig file no longer fit its vertices */
    MT_TRAIT_IMAGE_FILES = 1 << 16,  /* images lie beside it */
    MT_TRAIT_MAKES_IMAGES = 1 << 17, /* some may be new, because it packs two maps into one */
    MT_TRAIT_COMPRESSION = 1 << 18,  /* mt_write_options.quantize and .compression apply */
} mt_format_trait;

/* Whether the format has any of `traits`. MT_FORMAT_AUTO has none. */
MT_API bool mt_format_has(mt_format format, unsigned traits);

/* The `max_weights` to read with for a conversion: four, but all from glTF to glTF. */
MT_API uint32_t mt_default_weights(mt_format from, mt_format to);

MT_END_DECLARATIONS

#endif
