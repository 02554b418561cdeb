/* Turning a pose's palette into the joint records of records.h. */
#ifndef MT_SKIN_KERNELS_JOINTS_H
#define MT_SKIN_KERNELS_JOINTS_H

#include "skin/skinner.h"

/* Fills mt_record_count records, and adds MT_WITH_NORMAL_MATRICES to `features` if they ask for
 * directions and the pose needs that. Returns false if a position would not be a finite float. */
bool mt_prepare_joints(const mt_skin_job *job, size_t pose, mt_joint_record *records,
                       int *features);

/* Whether a column-major 4x4 matrix turns space inside out. One that flattens it does not. */
bool mt_matrix_mirrors(const float *columns);

#endif
