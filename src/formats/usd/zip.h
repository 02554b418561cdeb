/* The records of a zip archive, which is what a package is. */
#ifndef MT_FORMATS_USD_ZIP_H
#define MT_FORMATS_USD_ZIP_H

#include <stdint.h>

enum { ZIP_LOCAL = 0x04034B50, ZIP_CENTRAL = 0x02014B50, ZIP_END = 0x06054B50 };
enum { ZIP_STORED = 0, ZIP_DEFLATED = 8, ZIP_ENCRYPTED = 1 << 0 };

/* What both headers of a member say. */
typedef struct __attribute__((packed)) zip_description {
    uint16_t version_needed, flags, method, time, date;
    uint32_t crc, packed_size, size;
    uint16_t name_size, extra_size;
} zip_description;

typedef struct __attribute__((packed)) zip_local_header {
    uint32_t signature;
    zip_description member;
} zip_local_header;

typedef struct __attribute__((packed)) zip_central_header {
    uint32_t signature;
    uint16_t version_made;
    zip_description member;
    uint16_t comment_size, disk, internal_attributes;
    uint32_t external_attributes, local_offset;
} zip_central_header;

typedef struct __attribute__((packed)) zip_end {
    uint32_t signature;
    uint16_t disk, directory_disk, disk_member_count, member_count;
    uint32_t directory_size, directory_offset;
    uint16_t comment_size;
} zip_end;

#endif
