/* Finding and opening the files of a stage, on the disk or inside packages. Each is read once. */
#ifndef MT_FORMATS_USD_STAGE_FILES_H
#define MT_FORMATS_USD_STAGE_FILES_H

#include "formats/usd/layer/package.h"

#include <meshtool/model.h>

typedef struct usd_file {
    usd_bytes bytes;
    uint8_t *read;              /* the array that holds them, if it is not in a package */
    struct usd_file *container; /* the package that it is in, or NULL */
    const char *member;         /* its name there */
    usd_package package;
    usd_layer layer;
    bool is_package, is_parsed;
    const struct usd_layer_stack *stack; /* composition's, once it has been the root of one */
} usd_file;

/* Set the first two fields, and zero the rest. */
typedef struct usd_files {
    usd_store *store;
    const mt_read_options *options;
    mt_names names;
    usd_file **list;   /* one for each name */
    mt_names requests; /* for layers: who asked, and for what */
    usd_file **answers;
} usd_files;

/* Both give a parsed layer, which for a package is its first member. The second warns and gives
 * NULL if the asset is missing or in a format that is not USD. */
mt_status mt_usd_open_root(usd_files *files, const mt_input *input, usd_file **layer);
mt_status mt_usd_open_layer(usd_files *files, usd_file *from, const char *asset, usd_file **layer);

/* Gives the member of a package that `from` means by `asset`, or NULL if it means none. */
mt_status mt_usd_find_packaged(usd_files *files, usd_file *from, const char *asset,
                               usd_file **found);

/* The file on the disk that holds it, beside which other files are looked for. */
mt_place mt_usd_disk_place(const usd_file *file);

void mt_usd_files_free(usd_files *files);

#endif
