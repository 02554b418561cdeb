/* What a .meshbin adds to its buffers: a head before them, and tables after. */
#ifndef MT_FORMATS_BLOB_MESHBIN_TABLES_H
#define MT_FORMATS_BLOB_MESHBIN_TABLES_H

#include "formats/blob/blob.h"

/* Builds every table at its final size, and writes any images that go with the file. */
mt_status mt_blob_build_tables(mt_blob *blob, const mt_context *context);

void mt_blob_write_head(const mt_blob *blob, mt_sink *sink);

/* Fills in the errors and bounds that streaming the data has found, then writes the tables. */
void mt_blob_write_tables(const mt_blob *blob, mt_sink *sink);

#endif
