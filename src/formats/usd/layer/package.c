#include "formats/usd/layer/package.h"

#include "base/io/cursor.h"
#include "base/io/path.h"
#include "formats/usd/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#define fail_at(code, offset, ...)                                                                 \
    mt_fail(store->context, code, mt_at_byte(package->file.name, offset), __VA_ARGS__)

/* The last record may be followed by a comment. */
static mt_status find_end(usd_store *store, const usd_package *package, zip_end *end) {
    const size_t size = package->file.size;
    for (size_t back = sizeof *end; back <= MT_MIN(size, sizeof *end + UINT16_MAX); back++) {
        memcpy(end, package->file.data + size - back, sizeof *end);
        if (end->signature == ZIP_END) {
            return end->directory_offset == UINT32_MAX || end->member_count == UINT16_MAX
                       ? fail_at(MT_E_UNSUPPORTED, size - back, "a ZIP64 package cannot be read")
                       : MT_OK;
        }
    }
    return fail_at(MT_E_TRUNCATED, size, "the package ends before its directory does");
}

static mt_status add_member(usd_package *package, const uint8_t *name, size_t length,
                            size_t header) {
    char *written = strndup((const char *)name, length);
    MT_TRY(mt_allocated(written));
    mt_path_use_slashes(written);
    char *plain = mt_path_normalized(written);
    free(written);
    MT_TRY(mt_allocated(plain));
    uint32_t index;
    const mt_status status = mt_names_intern(&package->names, plain, strlen(plain), &index);
    free(plain);
    MT_TRY(status);
    return index == mt_count(package->headers) ? mt_push(package->headers, header) : MT_OK;
}

mt_status mt_usd_package_open(usd_store *store, usd_bytes file, usd_package *package) {
    package->file = file;
    zip_end end = {0};
    MT_TRY(find_end(store, package, &end));
    mt_cursor at = mt_cursor_at(package->file.data, package->file.size, end.directory_offset);
    for (size_t i = 0; i < end.member_count; i++) {
        const size_t offset = at.offset;
        zip_central_header header;
        mt_cursor_copy(&at, &header, sizeof header);
        const size_t length = header.member.name_size;
        const uint8_t *name = mt_cursor_take(&at, length);
        mt_cursor_take(&at, (size_t)header.member.extra_size + header.comment_size);
        if (!name || at.overrun || header.signature != ZIP_CENTRAL) {
            return fail_at(MT_E_MALFORMED, offset, "the package's directory is damaged");
        }
        if (length > 0 && name[length - 1] != '/') {
            MT_TRY(add_member(package, name, length, offset));
        }
    }
    return MT_OK;
}

/* MT_INVALID_INPUT, unreported, unless it gives exactly the stated size. */
static mt_status inflate_member(const uint8_t *packed, zip_description member, uint8_t *out) {
    z_stream stream = {.next_in = packed, .avail_in = member.packed_size, .avail_out = member.size};
    stream.next_out = out;
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
        return MT_OUT_OF_MEMORY;
    }
    const int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    return result == Z_MEM_ERROR                             ? MT_OUT_OF_MEMORY
           : result == Z_STREAM_END && stream.avail_out == 0 ? MT_OK
                                                             : MT_INVALID_INPUT;
}

mt_status mt_usd_package_read(usd_store *store, const usd_package *package, uint32_t member,
                              usd_bytes *bytes) {
    const char *name = package->names.list[member];
    zip_central_header header;
    zip_local_header local;
    memcpy(&header, package->file.data + package->headers[member], sizeof header);
    const zip_description about = header.member;
    if (about.flags & ZIP_ENCRYPTED ||
        (about.method != ZIP_STORED && about.method != ZIP_DEFLATED)) {
        return fail_at(MT_E_UNSUPPORTED, package->headers[member],
                       "'%s' is encrypted, or compressed by a method other than deflate", name);
    }
    mt_cursor at = mt_cursor_at(package->file.data, package->file.size, header.local_offset);
    mt_cursor_copy(&at, &local, sizeof local);
    mt_cursor_take(&at, (size_t)local.member.name_size + local.member.extra_size);
    bytes->data = mt_cursor_take(&at, about.packed_size);
    bytes->size = about.packed_size;
    mt_status status = bytes->data && local.signature == ZIP_LOCAL ? MT_OK : MT_INVALID_INPUT;
    if (status == MT_OK) {
        /* Members may overlap, so each counts even if it takes no memory. */
        MT_TRY(mt_usd_spend(store, bytes->size, 1));
    }
    if (status == MT_OK && about.method == ZIP_DEFLATED) {
        uint8_t *out;
        MT_TRY(mt_usd_new(store, out, about.size));
        status = inflate_member(bytes->data, about, out);
        bytes->data = out;
        bytes->size = about.size;
    }
    /* Some writers leave the CRC out, since OpenUSD never looks at it. */
    if (status == MT_INVALID_INPUT ||
        (status == MT_OK && about.crc != 0 && crc32_z(0, bytes->data, bytes->size) != about.crc)) {
        return fail_at(MT_E_MALFORMED, header.local_offset, "'%s' is damaged", name);
    }
    return status;
}

void mt_usd_package_free(usd_package *package) {
    mt_names_free(&package->names);
    mt_release(package->headers);
}
