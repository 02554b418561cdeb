/* Writing the formats that are made from an indexed mesh: vertex buffers and point caches. */
#ifndef MT_EXPORT_WRITE_BUFFERS_H
#define MT_EXPORT_WRITE_BUFFERS_H

#include "export/output.h"
#include "formats/blob_tree.h"

/* All poses go into one file, unless the path has {pose}. */
mt_status mt_write_buffers(const mt_output *output);

/* The two halves of that, for a mesh that is built elsewhere. `present` is the set of attributes
 * that the source has. `tree` may be NULL. */
mt_status mt_choose_layout(const mt_output *output, uint32_t present, uint32_t most_weights,
                           mt_vertex_descriptor *layout);
mt_status mt_write_indexed_mesh(const mt_output *output, const mt_indexed_mesh *mesh,
                                const mt_vertex_descriptor *layout, const mt_blob_tree *tree);

#endif
