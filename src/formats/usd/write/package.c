#include "formats/usd/write/package.h"

#include "formats/usd/zip.h"

#include <zlib.h>

/* The padding is an extra field with OpenUSD's id. The date is the earliest that zip has. */
enum { ALIGNMENT = 64, PADDING_ID = 0x1986, ZIP_VERSION = 10, FIRST_DAY = 1 << 5 | 1 };

typedef struct archive {
    mt_sink *sink;
    uint64_t offset;
    uint8_t *directory;
} archive;

static mt_status add_member(archive *zip, const char *name, const uint8_t *bytes, size_t size) {
    const size_t length = strlen(name);
    const uint64_t header_end = zip->offset + sizeof(zip_local_header) + length;
    const uint16_t padding[2] = {PADDING_ID, (uint16_t)(-(header_end + 4) % ALIGNMENT)};
    const zip_description member = {.version_needed = ZIP_VERSION,
                                    .date = FIRST_DAY,
                                    .crc = (uint32_t)crc32_z(0, bytes, size),
                                    .packed_size = (uint32_t)size,
                                    .size = (uint32_t)size,
                                    .name_size = (uint16_t)length};
    zip_local_header local = {ZIP_LOCAL, member};
    const zip_central_header central = {ZIP_CENTRAL, ZIP_VERSION, member,
                                        .local_offset = (uint32_t)zip->offset};
    local.member.extra_size = (uint16_t)(sizeof padding + padding[1]);
    mt_sink_write(zip->sink, &local, sizeof local);
    mt_sink_write(zip->sink, name, length);
    mt_sink_write(zip->sink, padding, sizeof padding);
    mt_sink_pad_to(zip->sink, header_end + local.member.extra_size);
    mt_sink_write(zip->sink, bytes, size);
    zip->offset = header_end + local.member.extra_size + size;
    MT_TRY(mt_append(zip->directory, (const uint8_t *)&central, sizeof central));
    return mt_append(zip->directory, (const uint8_t *)name, length);
}

static mt_status write_archive(const usd_writer *writer, archive *zip) {
    const usd_member *images = writer->images;
    const size_t count = 1 + mt_count(images);
    MT_TRY(add_member(zip, "model.usda", (const uint8_t *)writer->text.bytes,
                      mt_count(writer->text.bytes)));
    for (size_t i = 0; i < mt_count(images); i++) {
        MT_TRY(add_member(zip, images[i].name, images[i].bytes, mt_count(images[i].bytes)));
    }
    if (zip->offset >= UINT32_MAX || count >= UINT16_MAX) {
        return mt_fail(writer->context, MT_E_CANNOT_REPRESENT, mt_in_file(writer->path),
                       "a package holds less than 4 GiB, in fewer than %d files", UINT16_MAX);
    }
    const zip_end end = {ZIP_END, .disk_member_count = (uint16_t)count,
                         .member_count = (uint16_t)count,
                         .directory_size = (uint32_t)mt_count(zip->directory),
                         .directory_offset = (uint32_t)zip->offset};
    mt_sink_write(zip->sink, zip->directory, mt_count(zip->directory));
    mt_sink_write(zip->sink, &end, sizeof end);
    return MT_OK;
}

mt_status mt_usd_write_package(const usd_writer *writer, mt_sink *sink) {
    archive zip = {.sink = sink};
    const mt_status status = write_archive(writer, &zip);
    mt_release(zip.directory);
    return status;
}
