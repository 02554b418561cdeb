/* Packing a range of vertices, for callers that bring their own threads and blocks. */
#ifndef MT_BUFFERS_PACK_PACK_H
#define MT_BUFFERS_PACK_PACK_H

#include "buffers/layout/layout.h"

/* What packing found, by layout attribute. Zeroed is nothing yet. */
typedef struct mt_pack_report {
    double errors[MT_MAX_ATTRIBUTES];
    bool out_of_range; /* if so, the rest tell of the lowest such vertex */
    uint32_t attribute;
    size_t vertex;
    double value;
} mt_pack_report;

/* Fails if the mesh lacks an array that the layout reads, and warns if weights will be cut. */
mt_status mt_layout_fits_mesh(const mt_vertex_descriptor *layout, const mt_indexed_mesh *mesh,
                              const mt_context *context);

/* Writes all of `slice` as one buffer of the layout, padding too: strides[buffer] bytes a vertex.
 * `first` is where the slice starts in its mesh. */
void mt_pack_slice(const mt_indexed_mesh *slice, size_t first, const mt_vertex_descriptor *layout,
                   uint32_t buffer, mt_kernel kernel, void *out, mt_pack_report *report);

/* The same for `count` of a mesh's vertices from `first`. The mesh may be a lazy one. */
void mt_pack_range(const mt_indexed_mesh *mesh, size_t first, size_t count,
                   const mt_vertex_descriptor *layout, uint32_t buffer, mt_kernel kernel, void *out,
                   mt_pack_report *report);

/* The result does not depend on the order of merging. */
void mt_pack_report_merge(mt_pack_report *into, const mt_pack_report *from);

/* Reports a value that was out of range; else fills `errors`, if given. */
mt_status mt_pack_report_finish(const mt_pack_report *report, const mt_vertex_descriptor *layout,
                                double *errors, const mt_context *context);

#endif
