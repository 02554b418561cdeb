/* Naming what a model has that only MMD's formats can hold. */
#ifndef MT_MESH_MMD_FEATURES_H
#define MT_MESH_MMD_FEATURES_H

#include "mesh/model.h"

typedef struct mt_mmd_features {
    char text[64]; /* such as "SDEF, IK, append"; empty if it has none */
} mt_mmd_features;

mt_mmd_features mt_model_mmd_features(const mt_model *model);

#endif
