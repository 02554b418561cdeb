/* What a .meshbin adds to bare buffers: a head before them, and tables after. */
#ifndef MT_FORMATS_BLOB_MESHBIN_TABLES_H
#define MT_FORMATS_BLOB_MESHBIN_TABLES_H

#include "formats/blob/blob.h"

enum {
    MT_MESHBIN_HEAD_SIZE = sizeof(meshbin_header) + MESHBIN_SECTION_KINDS * sizeof(meshbin_section)
};

/* Zeroed is empty. */
typedef struct mt_meshbin_tables {
    uint8_t *records[MESHBIN_SECTION_KINDS]; /* arrays */
} mt_meshbin_tables;

/* Builds every table at its final size, and writes any images that go with the file. */
mt_status mt_meshbin_tables_build(mt_meshbin_tables *tables, const mt_blob *blob,
                                  const mt_context *context);
void mt_meshbin_tables_free(mt_meshbin_tables *tables);

void mt_meshbin_write_head(const mt_meshbin_tables *tables, const mt_blob *blob, mt_sink *sink);

/* Fills in the errors and bounds that streaming the data has found, then writes the tables. */
void mt_meshbin_write_tables(mt_meshbin_tables *tables, const mt_blob *blob, mt_sink *sink);

#endif
