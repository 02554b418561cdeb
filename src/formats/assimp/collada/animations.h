/* Gathering a Collada file's channels into clips. */
#ifndef MT_FORMATS_ASSIMP_COLLADA_ANIMATIONS_H
#define MT_FORMATS_ASSIMP_COLLADA_ANIMATIONS_H

#include "formats/assimp/collada/document.h"

/* Sets `clips`, and appends a library with an animation for each. The morphs must be listed. */
mt_status mt_collada_write_clips(collada_document *document);

#endif
