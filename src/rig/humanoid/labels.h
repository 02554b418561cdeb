/* What a joint's name says about it, in any of the usual naming schemes. */
#ifndef MT_RIG_HUMANOID_LABELS_H
#define MT_RIG_HUMANOID_LABELS_H

#include "rig/humanoid/parts.h"

#include <stdbool.h>

/* A name may mean several: "Leg" is a shin to Mixamo and a thigh to VRChat. */
typedef enum mt_meaning {
    MT_MEANS_UPPER_ARM = 1 << 0,
    MT_MEANS_LOWER_ARM = 1 << 1,
    MT_MEANS_HAND = 1 << 2,
    MT_MEANS_UPPER_LEG = 1 << 3,
    MT_MEANS_LOWER_LEG = 1 << 4,
    MT_MEANS_FOOT = 1 << 5,
    MT_MEANS_CLAVICLE = 1 << 6,
    MT_MEANS_TOES = 1 << 7,
    MT_MEANS_HIPS = 1 << 8,
    MT_MEANS_NECK = 1 << 9,
    MT_MEANS_HEAD = 1 << 10
} mt_meaning;

static inline mt_meaning mt_limb_meaning(int kind, int joint) {
    return (mt_meaning)(1 << (kind * MT_LIMB_JOINTS + joint));
}

typedef struct mt_label {
    unsigned meanings;
    unsigned doubt; /* of two joints with one meaning, the one with less is the likelier */
    int side;       /* MT_SIDES for neither */
    int finger;     /* MT_FINGERS for none */
    bool is_twist;  /* it spreads a limb's twist */
    bool is_tip;    /* it only marks where its parent ends */
} mt_label;

mt_label mt_label_of(const char *name);

#endif
