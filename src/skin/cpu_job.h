/* Running a skin job on the CPU's threads. */
#ifndef MT_SKIN_CPU_JOB_H
#define MT_SKIN_CPU_JOB_H

#include "skin/output.h"

/* What a job found, on either kind of device. */
typedef struct mt_skin_findings {
    mt_pack_report report;
    mt_box *boxes;     /* one per pose, to grow; or NULL */
    size_t unfit_pose; /* the first that mt_prepare_joints refused, or SIZE_MAX */
} mt_skin_findings;

mt_status mt_cpu_skin(const mt_skin_job *job, mt_skin_findings *findings,
                      const mt_context *context);

#endif
