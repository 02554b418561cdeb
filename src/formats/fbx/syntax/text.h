/* The text form: `Name: value, value { children }`. An array is `Name: *count { a: 1,2,3 }`. */
#ifndef MT_FORMATS_FBX_SYNTAX_TEXT_H
#define MT_FORMATS_FBX_SYNTAX_TEXT_H

#include "formats/fbx/syntax/tree.h"

/* Appends the records to a tree that has its root, and sets its version. */
mt_status mt_fbx_parse_text(fbx_tree *tree, fbx_window *window);

#endif
