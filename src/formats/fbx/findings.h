/* What is wrong with a file or left out of it, gathered so that each kind is reported once. */
#ifndef MT_FORMATS_FBX_FINDINGS_H
#define MT_FORMATS_FBX_FINDINGS_H

#include "formats/fbx/syntax/tree.h"

typedef enum fbx_flaw {
    FBX_FLAW_NAME,
    FBX_FLAW_SHORT_FACE,
    FBX_FLAW_MAPPING,
    FBX_FLAW_ATTRIBUTE_INDEX,
    FBX_FLAW_ATTRIBUTE_VALUE,
    FBX_FLAW_CLUSTER,
    FBX_FLAW_DEFORMER_ENTRY,
    FBX_FLAW_BLENDED_SKINNING,
    FBX_FLAW_LAYERED_TEXTURE,
    FBX_FLAW_KEY_ORDER,
    FBX_FLAW_LONG_CLIP,
    FBX_FLAW_COUNT
} fbx_flaw;

typedef enum fbx_omission {
    FBX_SKIPS_NURBS,
    FBX_SKIPS_LINES,
    FBX_SKIPS_POINTS,
    FBX_SKIPS_CONSTRAINTS,
    FBX_SKIPS_CACHES,
    FBX_SKIPS_AUDIO,
    FBX_SKIPS_SKINS,
    FBX_SKIPS_SETS,
    FBX_SKIPS_LIGHTS,
    FBX_SKIPS_TEXTURES,
    FBX_SKIPS_ANIMATION,
    FBX_OMISSION_COUNT
} fbx_omission;

/* Zeroed is none. */
typedef struct fbx_findings {
    struct {
        uint64_t count, first_offset;
    } flaws[FBX_FLAW_COUNT];
    bool skips[FBX_OMISSION_COUNT];
} fbx_findings;

void mt_fbx_note_flaw(fbx_findings *findings, fbx_flaw flaw, const fbx_record *record);
void mt_fbx_findings_add(fbx_findings *sum, const fbx_findings *more);
void mt_fbx_findings_report(const fbx_findings *findings, const fbx_source *source,
                            const mt_context *context);

#endif
