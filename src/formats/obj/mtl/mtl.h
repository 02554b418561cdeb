/* Reading material libraries. */
#ifndef MT_FORMATS_OBJ_MTL_MTL_H
#define MT_FORMATS_OBJ_MTL_MTL_H

#include "formats/obj/lines.h"
#include "mesh/model.h"

/* Adds the materials of each library that the text of one `mtllib` statement names. A library that
 * is missing or unreadable only warns. `seen` holds the files that are already read. */
mt_status mt_mtl_read_libraries(const char *names, mt_place where, const mt_read_options *options,
                                const mt_context *context, mt_names *seen, mt_model *model);

/* Adds the materials in `text`, an array as mt_input_read_text gives it, and changes the text. */
mt_status mt_mtl_parse(char *text, const char *file, const mt_read_options *options,
                       const mt_context *context, mt_model *model);

enum { MT_MTL_MAX_FIELDS = 128 };

/* A map statement, taken apart. */
typedef struct mt_mtl_map {
    mt_span path;
    struct mt_mtl_option {
        mt_span key;
        mt_span arguments;
    } options[MT_MTL_MAX_FIELDS];
    size_t option_count;
} mt_mtl_map;

/* False if what follows the keyword is not one file name with options before or after it. */
bool mt_mtl_split_map(mt_span rest, mt_mtl_map *map);

/* Some exporters put a backslash before each blank or backslash of a path, as for a shell. */
void mt_mtl_unescape_path(char *path);

#endif
