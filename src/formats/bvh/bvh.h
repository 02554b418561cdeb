/* What the BVH reader and writer agree on. */
#ifndef MT_FORMATS_BVH_BVH_H
#define MT_FORMATS_BVH_BVH_H

/* An End Site is a joint with its parent's name and this. */
#define MT_BVH_END_SUFFIX "_End"

#endif
