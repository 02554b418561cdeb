/* The inside of a joint map. */
#ifndef MT_RIG_JOINT_MAP_H
#define MT_RIG_JOINT_MAP_H

#include "rig/rig.h"

struct mt_joint_map {
    mt_names sources;
    char **targets; /* for each source; NULL if it drives nothing */
    char *file;     /* for messages, or NULL */
};

#endif
