/* Running a skin job on the CPU's threads. */
#ifndef MT_SKIN_CPU_JOB_H
#define MT_SKIN_CPU_JOB_H

#include "skin/output.h"

mt_status mt_cpu_skin(const mt_skin_job *job, mt_skin_findings *findings,
                      const mt_context *context);

#endif
