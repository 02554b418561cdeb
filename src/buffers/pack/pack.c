/* Packing a whole mesh on the thread pool, and reporting what did not fit. */
#include "buffers/pack/pack.h"

#include "base/cpu.h"
#include "base/threads/pipeline.h"
#include "buffers/layout/layout.h"
#include "buffers/pack/codec.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TASK_VERTICES = 8192 };

static const char *remedy(const mt_vertex_attribute *attribute, mt_number_kind kind, double value) {
    if (!isfinite(value)) {
        return "only float32 holds that";
    }
    if (attribute->semantic == MT_NORMAL) {
        return "generated normals have unit length";
    }
    if (value < 0 && !mt_number_is_signed(kind) && !attribute->bias) {
        return "use a signed format";
    }
    return attribute->semantic == MT_POSITION ? "use a wider format, or centre and scale the model"
                                              : "use a wider format";
}

mt_status mt_pack_report_finish(const mt_pack_report *report, const mt_vertex_descriptor *layout,
                                double *errors, const mt_context *context) {
    if (!report->out_of_range) {
        if (errors) {
            memcpy(errors, report->errors, mt_layout_attribute_count(layout) * sizeof *errors);
        }
        return MT_OK;
    }
    const mt_vertex_attribute *attribute = &layout->attributes[report->attribute];
    const mt_codec codec = mt_codec_of(attribute->format);
    const mt_number_kind kind = codec.row->kind;
    char range[64] = "";
    if (mt_number_is_norm(kind) || mt_number_is_integer(kind)) {
        snprintf(range, sizeof range, " (%.0f to %.0f)", attribute->bias ? -1 : codec.fields[0].low,
                 codec.fields[0].high);
    }
    return mt_fail(context, MT_E_OUT_OF_RANGE, MT_NOWHERE,
                   "%s of vertex %zu has the value %.9g, outside the range of %s%s%s; %s",
                   mt_attribute_name(attribute->semantic), report->vertex, report->value,
                   codec.row->info.name, attribute->bias ? "+bias" : "", range,
                   remedy(attribute, kind, report->value));
}

typedef struct packing {
    const mt_indexed_mesh *mesh;
    const mt_vertex_descriptor *layout;
    void *const *buffers;
    mt_kernel kernel;
    mt_pack_report *reports; /* per worker */
} packing;

static void pack_range(void *user, size_t begin, size_t end, unsigned worker) {
    const packing *job = user;
    const size_t buffer_count = mt_layout_buffer_count(job->layout);
    for (uint32_t buffer = 0; buffer < buffer_count; buffer++) {
        uint8_t *out = job->buffers[buffer];
        if (out) {
            mt_pack_range(job->mesh, begin, end - begin, job->layout, buffer, job->kernel,
                          out + begin * job->layout->strides[buffer], &job->reports[worker]);
        }
    }
}

mt_status mt_pack(const mt_indexed_mesh *mesh, const mt_vertex_descriptor *layout,
                  void *const *buffers, double *errors, const mt_context *context) {
    MT_TRY(mt_layout_validate(layout, MT_TARGET_ANY, context));
    MT_TRY(mt_layout_fits_mesh(layout, mesh, context));
    mt_pool *pool = mt_pool_of(context);
    packing job = {mesh, layout, buffers, mt_kernel_of(context),
                   calloc(mt_pool_size(pool), sizeof *job.reports)};
    MT_TRY(mt_allocated(job.reports));

    mt_parallel_for(pool, mesh->vertex_count, TASK_VERTICES, pack_range, &job);
    for (unsigned worker = 1; worker < mt_pool_size(pool); worker++) {
        mt_pack_report_merge(&job.reports[0], &job.reports[worker]);
    }
    const mt_status status = mt_pack_report_finish(&job.reports[0], layout, errors, context);
    free(job.reports);
    return status;
}
