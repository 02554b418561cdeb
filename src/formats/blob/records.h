/* A blob's tables while they grow. */
#ifndef MT_FORMATS_BLOB_RECORDS_H
#define MT_FORMATS_BLOB_RECORDS_H

#include "base/array.h"
#include "formats/blob/blob.h"

typedef struct mt_records {
    const mt_blob *blob;
    const mt_context *context;
    uint8_t *sections[MESHBIN_SECTION_KINDS]; /* arrays */
} mt_records;

static inline uint32_t mt_record_count(const mt_records *out, uint32_t kind) {
    return (uint32_t)(mt_count(out->sections[kind]) / meshbin_record_size(kind));
}

static inline mt_status mt_add_records(mt_records *out, uint32_t kind, const void *records,
                                       size_t count) {
    if (count >= MESHBIN_NONE - mt_record_count(out, kind)) {
        return mt_fail(out->context, MT_E_TOO_LARGE, mt_in_file(out->blob->job->path),
                       "a .meshbin's table holds fewer than 2^32 records, or bytes of names");
    }
    return mt_append(out->sections[kind], (const uint8_t *)records,
                     count * meshbin_record_size(kind));
}

static inline mt_status mt_add_string(mt_records *out, const char *text, uint32_t *name) {
    *name = text ? mt_record_count(out, MESHBIN_STRINGS) : MESHBIN_NONE;
    return text ? mt_add_records(out, MESHBIN_STRINGS, text, strlen(text) + 1) : MT_OK;
}

/* Adds the materials, and writes any images that go with the file. */
mt_status mt_add_material_records(mt_records *out);

/* Adds the joints, and what the job keeps of morphs, clips and nodes. */
mt_status mt_add_rig_records(mt_records *out);

#endif
