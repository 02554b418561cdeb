/* Rewriting a DirectX text where assimp 5.2 would misread it. */
#ifndef MT_FORMATS_ASSIMP_DIRECTX_H
#define MT_FORMATS_ASSIMP_DIRECTX_H

#include "base/report.h"

/* assimp takes a mesh's nth reference to a material for the file's nth material, whatever it names,
 * so a copy of the material takes each reference's place. It also reads "1,0" as one number, so a
 * blank goes after such a comma. `*text` is an array that a NUL follows, and is replaced. */
mt_status mt_directx_rewrite(char **text, mt_place where, const mt_context *context);

#endif
