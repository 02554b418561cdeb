/* Reading the header and GlobalSettings. */
#include "formats/fbx/settings.h"

#include "base/text/number_parse.h"
#include "base/text/text.h"
#include "formats/fbx/properties.h"

static double parse_or_zero(const char *text) {
    double value;
    return mt_parse_double(text, text + strlen(text), &value) ? value : 0;
}

static mt_daffine read_axes(fbx_properties properties) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double columns[3][3] = {{0}};
    for (size_t ours = 0; ours < 3; ours++) {
        const double theirs = mt_fbx_real(properties, names[ours][0], -1);
        if (theirs >= 0 && theirs <= 2) {
            columns[(size_t)theirs][ours] = mt_fbx_real(properties, names[ours][1], 1) > 0 ? 1 : -1;
        }
    }
    const mt_daffine axes = {.x = {columns[0][0], columns[0][1], columns[0][2]},
                             .y = {columns[1][0], columns[1][1], columns[1][2]},
                             .z = {columns[2][0], columns[2][1], columns[2][2]}};
    return mt_daffine_determinant(&axes) == 0 ? MT_DAFFINE_IDENTITY : axes;
}

static double read_metres(fbx_properties properties) {
    const double centimetres = mt_fbx_real(properties, "UnitScaleFactor", 1);
    return centimetres > 0 ? centimetres / 100 : 0.01;
}

static double read_frame_rate(const fbx_record *root, fbx_properties properties) {
    /* By TimeMode. The 0 is the mode whose rate is CustomFrameRate. */
    static const double rates[] = {30,         120,        100,        60, 50,   48,         30, 30,
                                   30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 0,  96,
                                   72,         60 / 1.001, 120 / 1.001};
    const double mode = mt_fbx_real(properties, "TimeMode", -1);
    const fbx_record *old =
        mt_fbx_child(mt_fbx_child(mt_fbx_child(root, "Version5"), "Settings"), "FrameRate");
    const size_t index = mode >= 0 && mode < 256 ? (size_t)mode : SIZE_MAX;
    double rate = mt_fbx_number(old, 0, parse_or_zero(mt_fbx_string(old, 0)));
    if (!(rate > 0) && index < MT_LENGTH(rates)) {
        rate = rates[index] > 0 ? rates[index] : mt_fbx_real(properties, "CustomFrameRate", 0);
    }
    return rate >= 1 && rate <= 1000 ? rate : 24;
}

/* Headers from version 1004 on can ask for a newer and coarser tick. */
static double read_tick_rate(const fbx_record *header) {
    enum { CLASSIC_TICKS = 127 };
    const double definition =
        mt_fbx_child_number(mt_fbx_child(header, "OtherFlags"), "TCDefinition", CLASSIC_TICKS);
    const bool is_new =
        mt_fbx_child_number(header, "FBXHeaderVersion", 0) >= 1004 && definition != CLASSIC_TICKS;
    return is_new ? 141120000 : 46186158000;
}

static double read_blender_version(const fbx_record *header) {
    static const char prefix[] = "Blender (stable FBX IO) - ";
    const char *creator = mt_fbx_child_string(header, "Creator");
    return mt_starts_with(creator, prefix) ? parse_or_zero(creator + strlen(prefix)) : 0;
}

fbx_settings mt_fbx_read_settings(const fbx_tree *tree) {
    const fbx_record *root = tree->records;
    const fbx_record *header = mt_fbx_child(root, "FBXHeaderExtension");
    const fbx_record *globals = mt_fbx_child(root, "GlobalSettings");
    if (!globals) {
        globals = mt_fbx_child(mt_fbx_child(root, "Objects"), "GlobalSettings");
    }
    const fbx_properties properties = {mt_fbx_property_list(globals), NULL};
    return (fbx_settings){.metres = read_metres(properties),
                          .axes = read_axes(properties),
                          .ticks_per_second = read_tick_rate(header),
                          .frames_per_second = read_frame_rate(root, properties),
                          .blender_version = read_blender_version(header)};
}
