/* The fast way through a text array. mt_fbx_parse_word gives the same numbers, and takes the rest.
 */
#ifndef MT_FORMATS_FBX_SYNTAX_PLAIN_NUMBERS_H
#define MT_FORMATS_FBX_SYNTAX_PLAIN_NUMBERS_H

#include "formats/fbx/syntax/source.h"

/* Steps over up to `most` numbers, for as long as each is digits with an optional sign and point,
 * and has a comma straight after it. Returns how many there were. */
size_t mt_fbx_parse_plain_numbers(fbx_bytes *bytes, double *numbers, size_t most);

#endif
