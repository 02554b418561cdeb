/* Finding a figure's joints in its silhouette. */
#ifndef MT_AUTORIG_HUMANOID_LANDMARKS_H
#define MT_AUTORIG_HUMANOID_LANDMARKS_H

#include "autorig/humanoid/silhouette.h"

/* Those of the trunk, and then those of one side. */
typedef enum mt_landmark {
    MT_AT_HIPS,
    MT_AT_SPINE,
    MT_AT_CHEST,
    MT_AT_NECK,
    MT_AT_HEAD,
    MT_AT_CLAVICLE,
    MT_AT_SHOULDER,
    MT_AT_ELBOW,
    MT_AT_WRIST,
    MT_AT_HIP,
    MT_AT_KNEE,
    MT_AT_ANKLE,
    MT_AT_TOES,
    MT_LANDMARKS
} mt_landmark;

typedef struct mt_landmarks {
    mt_dvec3 at[MT_LANDMARKS]; /* in the silhouette's pixels */
    const char *flaw;          /* why the shape is no figure, or NULL */
    bool faces_back;
} mt_landmarks;

/* Fails only for memory. */
mt_status mt_find_landmarks(const mt_silhouette *silhouette, mt_landmarks *found);

#endif
