/* The reader's warnings. */
#include "formats/fbx/findings.h"

#include <stdio.h>

static const struct {
    mt_warning_code code;
    const char *message;
} flaws[FBX_FLAW_COUNT] = {
    [FBX_FLAW_NAME] = {MT_W_NON_UTF8_NAME, "a name is not UTF-8, and its encoding was not given"},
    [FBX_FLAW_SHORT_FACE] = {MT_W_SHORT_FACE,
                             "a polygon has fewer than three corners, and is dropped"},
    [FBX_FLAW_MAPPING] = {MT_W_UNUSABLE_STATEMENT,
                          "a mesh's layer has no known mapping, and is skipped"},
    [FBX_FLAW_ATTRIBUTE_INDEX] = {MT_W_BAD_ATTRIBUTE_INDEX,
                                  "a corner names a value that its layer does not have"},
    [FBX_FLAW_ATTRIBUTE_VALUE] = {MT_W_NON_FINITE_ATTRIBUTE,
                                  "a mesh's layer has a number that is not finite; 0 stands in"},
    [FBX_FLAW_CLUSTER] = {MT_W_BROKEN_REFERENCE, "a skin's cluster has no bone, and is skipped"},
    [FBX_FLAW_DEFORMER_ENTRY] = {MT_W_BROKEN_REFERENCE,
                                 "a weight or an offset has no vertex or no usable value, and is "
                                 "skipped"},
    [FBX_FLAW_BLENDED_SKINNING] = {MT_W_APPROXIMATED,
                                   "a skin mixes linear and dual-quaternion blending; each vertex "
                                   "takes the one that it has more of"},
    [FBX_FLAW_LAYERED_TEXTURE] = {MT_W_APPROXIMATED,
                                  "only the first layer of a layered texture is read"},
    [FBX_FLAW_KEY_ORDER] = {MT_W_REPAIRED,
                            "a key is earlier than the one before it, and takes that one's time"},
    [FBX_FLAW_LONG_CLIP] = {MT_W_APPROXIMATED, "a clip is too long to be sampled at every frame"}};

static const char *const omissions[FBX_OMISSION_COUNT] = {
    [FBX_SKIPS_NURBS] = "NURBS",
    [FBX_SKIPS_LINES] = "lines",
    [FBX_SKIPS_POINTS] = "meshes that have only vertices",
    [FBX_SKIPS_CONSTRAINTS] = "constraints",
    [FBX_SKIPS_CACHES] = "geometry caches",
    [FBX_SKIPS_AUDIO] = "audio",
    [FBX_SKIPS_SKINS] = "skins after a mesh's first",
    [FBX_SKIPS_SETS] = "UV and colour sets past the 32nd",
    [FBX_SKIPS_LIGHTS] = "area and volume lights",
    [FBX_SKIPS_TEXTURES] = "textures that no material slot can show",
    [FBX_SKIPS_ANIMATION] = "animation of anything but transforms and blend shapes"};

static void add_flaws(fbx_findings *findings, size_t flaw, uint64_t count, uint64_t offset) {
    if (count > 0 &&
        (findings->flaws[flaw].count == 0 || offset < findings->flaws[flaw].first_offset)) {
        findings->flaws[flaw].first_offset = offset;
    }
    findings->flaws[flaw].count += count;
}

void mt_fbx_note_flaw(fbx_findings *findings, fbx_flaw flaw, const fbx_record *record) {
    add_flaws(findings, flaw, 1, record->offset);
}

void mt_fbx_findings_add(fbx_findings *sum, const fbx_findings *more) {
    for (size_t i = 0; i < FBX_FLAW_COUNT; i++) {
        add_flaws(sum, i, more->flaws[i].count, more->flaws[i].first_offset);
    }
    for (size_t i = 0; i < FBX_OMISSION_COUNT; i++) {
        sum->skips[i] |= more->skips[i];
    }
}

void mt_fbx_findings_report(const fbx_findings *findings, const fbx_source *source,
                            const mt_context *context) {
    for (size_t i = 0; i < FBX_FLAW_COUNT; i++) {
        if (findings->flaws[i].count > 0) {
            mt_warn_times(context, flaws[i].code,
                          mt_fbx_place(source, findings->flaws[i].first_offset),
                          findings->flaws[i].count, "%s", flaws[i].message);
        }
    }
    char list[512];
    size_t length = 0;
    for (size_t i = 0; i < FBX_OMISSION_COUNT; i++) {
        if (findings->skips[i]) {
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                       length > 0 ? "; " : "", omissions[i]);
        }
    }
    if (length > 0) {
        mt_warn(context, MT_W_IGNORED_DATA, mt_in_file(source->name), "skipped: %s", list);
    }
}
