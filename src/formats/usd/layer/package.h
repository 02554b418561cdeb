/* Reading the members of a package, a .usdz. Nothing is ever written to the disk. */
#ifndef MT_FORMATS_USD_LAYER_PACKAGE_H
#define MT_FORMATS_USD_LAYER_PACKAGE_H

#include "formats/usd/layer/layer.h"

/* Zeroed is empty. */
typedef struct usd_package {
    usd_bytes file;
    mt_names names;  /* in the archive's order, without folders' own entries */
    size_t *headers; /* where each one's entry in the directory is */
} usd_package;

mt_status mt_usd_package_open(usd_store *store, usd_bytes file, usd_package *package);

/* Sets `data` and `size`, after inflating the member if need be and checking its CRC. */
mt_status mt_usd_package_read(usd_store *store, const usd_package *package, uint32_t member,
                              usd_bytes *bytes);
void mt_usd_package_free(usd_package *package);

#endif
