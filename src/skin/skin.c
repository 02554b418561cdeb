/* A skin job: checking it, handing it to the CPU or a device, and reporting what it found. */
#include "skin/cpu_job.h"
#include "skin/gpu/gpu.h"

static mt_status check_job(const mt_skin_job *job, const mt_context *context) {
    if (!job->skinner) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "a skin job needs a skinner");
    }
    if (!job->palettes && job->pose_count > 0 && job->skinner->joint_count > 0) {
        return mt_fail(context, MT_E_BAD_ARGUMENT, MT_NOWHERE, "a skin job needs palettes");
    }
    if (job->layout) {
        MT_TRY(mt_layout_validate(job->layout, MT_TARGET_ANY, context));
        MT_TRY(mt_layout_fits_mesh(job->layout, job->skinner->mesh, context));
    }
    return MT_OK;
}

static mt_status run_job(const mt_skin_job *job, mt_skin_findings *findings,
                         const mt_context *context) {
    for (size_t pose = 0; pose < mt_count(findings->boxes); pose++) {
        findings->boxes[pose] = MT_EMPTY_BOX;
    }
    MT_TRY(job->skinner->gpu ? mt_gpu_skin(job, findings, context)
                             : mt_cpu_skin(job, findings, context));
    if (findings->invalid_pose != SIZE_MAX) {
        return mt_fail(context, MT_E_BAD_POSE, MT_NOWHERE,
                       "pose %zu of the list is not finite, or moves vertices beyond the range of "
                       "float32",
                       job->first_pose + findings->invalid_pose);
    }
    for (size_t pose = 0; pose < mt_count(findings->boxes); pose++) {
        job->bounds[pose] = mt_box_bounds(findings->boxes[pose]);
    }
    return job->layout ? mt_pack_report_finish(&findings->report, job->layout, job->errors, context)
                       : MT_OK;
}

mt_status mt_skin(const mt_skin_job *job, const mt_context *context) {
    MT_TRY(check_job(job, context));
    mt_skin_findings findings = {.invalid_pose = SIZE_MAX};
    if (job->bounds) {
        MT_TRY(mt_resize(findings.boxes, job->pose_count));
    }
    const mt_status status = run_job(job, &findings, context);
    mt_release(findings.boxes);
    return status;
}
