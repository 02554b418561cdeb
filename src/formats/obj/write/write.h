/* What the OBJ and MTL writers share. */
#ifndef MT_FORMATS_OBJ_WRITE_WRITE_H
#define MT_FORMATS_OBJ_WRITE_WRITE_H

#include "mesh/model.h"
#include "mesh/texture_export.h"

typedef enum mt_obj_name_kind {
    MT_OBJ_MATERIAL_NAME,
    MT_OBJ_OBJECT_NAME,
    MT_OBJ_GROUP_NAME
} mt_obj_name_kind;

/* A list of names as a file can spell them. */
typedef struct mt_obj_spellings {
    char *const *list; /* the model's own list, or that of `changed` */
    mt_names changed;  /* empty unless some name had to change */
} mt_obj_spellings;

/* Turns what would not read back as the rest of a line into underscores, in place. */
void mt_obj_mend_text(char *text);

/* Distinct names stay distinct. Warns once of those that change. `spellings` starts zeroed, and the
 * caller frees its `changed`. */
mt_status mt_obj_spell_names(const mt_model *model, mt_obj_name_kind kind, const char *path,
                             const mt_context *context, mt_obj_spellings *spellings);

/* Both append to an array. The first adds a blank, and then text that must stay on its line. */
mt_status mt_obj_append_field(char **text, const char *field);
mt_status mt_mtl_append_material(char **text, const mt_material *material, const char *name,
                                 mt_texture_export *exporter);

/* Writes the library for the OBJ file at `path`, if it needs one, and appends the `mtllib` lines
 * that name its materials to the array `*text`. */
mt_status mt_obj_write_library(const mt_model *model, char *const *material_names, const char *path,
                               const mt_write_options *options, const mt_context *context,
                               char **text);

#endif
