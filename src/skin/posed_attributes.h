/* Which attributes a pose can change. */
#ifndef MT_SKIN_POSED_ATTRIBUTES_H
#define MT_SKIN_POSED_ATTRIBUTES_H

#include <meshtool/skin.h>

/* A set of MT_BIT()s. A buffer that holds none of them is the same in every pose. */
uint32_t mt_skinner_posed_attributes(const mt_skinner *skinner);

#endif
