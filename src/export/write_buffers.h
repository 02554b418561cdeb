/* Writing the formats that are made from an indexed mesh: vertex buffers and point caches. */
#ifndef MT_EXPORT_WRITE_BUFFERS_H
#define MT_EXPORT_WRITE_BUFFERS_H

#include "export/output.h"

/* All poses go into one file, unless the path has {pose}. */
mt_status mt_write_buffers(const mt_output *output);

#endif
