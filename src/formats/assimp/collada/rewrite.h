/* Rewriting a Collada file as document.h describes. */
#ifndef MT_FORMATS_ASSIMP_COLLADA_REWRITE_H
#define MT_FORMATS_ASSIMP_COLLADA_REWRITE_H

#include "formats/assimp/collada/document.h"

/* Sets `rewritten`, `morphs` and `clips`. */
mt_status mt_collada_rewrite(collada_document *document);

#endif
