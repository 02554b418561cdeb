/* Stacks as the scene's clips. */
#ifndef MT_FORMATS_FBX_ANIMATION_CLIPS_H
#define MT_FORMATS_FBX_ANIMATION_CLIPS_H

#include "formats/fbx/reader.h"

/* Call once the nodes and sliders are in. A stack that neither has keys for them nor moves them is
 * left out. */
mt_status mt_fbx_read_clips(fbx_reader *reader);

#endif
