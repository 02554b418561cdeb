/* The parts of turning an open .meshbin into a model. */
#ifndef MT_FORMATS_BLOB_MESHBIN_READ_H
#define MT_FORMATS_BLOB_MESHBIN_READ_H

#include "mesh/model.h"

#include <meshtool/meshbin.h>

typedef struct mt_meshbin_reader {
    meshbin_file file;
    const mt_read_options *options;
    const mt_context *context;
    mt_model *model;
    /* Bytes of records and strings that may yet be copied. Records can point at the same ones, and
     * must not make a small file into a huge model. */
    uint64_t allowance;
} mt_meshbin_reader;

/* The place of a record, or of any other byte of the file. */
static inline mt_place mt_meshbin_place(const mt_meshbin_reader *reader, const void *record) {
    return mt_at_byte(reader->model->path,
                      (uint64_t)((const unsigned char *)record - reader->file.bytes));
}

/* A string, charged to the allowance. */
mt_status mt_meshbin_take_string(mt_meshbin_reader *reader, uint32_t name, const char **text);

mt_status mt_meshbin_read_materials(mt_meshbin_reader *reader);
mt_status mt_meshbin_read_joints(mt_meshbin_reader *reader);

/* After the joints and the corners. Each vertex becomes one position. */
mt_status mt_meshbin_read_vertices(mt_meshbin_reader *reader);

#endif
