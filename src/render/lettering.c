#include "render/lettering.h"

/* Each glyph joins the points of a numeric keypad, which has 7 at its top left and 3 at its bottom
 * right. A space lifts the pen. */
static const char *const glyphs[128] = {
    ['0'] = "71397",    ['1'] = "482",      ['2'] = "796413",     ['3'] = "7931 56",
    ['4'] = "746 93",   ['5'] = "974631",   ['6'] = "971364",     ['7'] = "792",
    ['8'] = "71397 46", ['9'] = "647931",   ['.'] = "22",         ['-'] = "46",
    ['+'] = "46 82",    ['A'] = "14863 46", ['B'] = "1795631 45", ['C'] = "9713",
    ['D'] = "178621",   ['E'] = "9713 45",  ['F'] = "971 45",     ['G'] = "971365",
    ['H'] = "71 93 46", ['I'] = "82 79 13", ['J'] = "9314",       ['K'] = "71 943",
    ['L'] = "713",      ['M'] = "17593",    ['N'] = "1739",       ['O'] = "71397",
    ['P'] = "17964",    ['Q'] = "71397 53", ['R'] = "179643",     ['S'] = "974631",
    ['T'] = "79 82",    ['U'] = "7139",     ['V'] = "729",        ['W'] = "71539",
    ['X'] = "73 91",    ['Y'] = "759 52",   ['Z'] = "7913"};

static const float glyph_width = 0.55F, glyph_advance = 0.9F; /* in heights */

static vec3s key_at(char key, vec2s start, float height) {
    const int column = (key - '1') % 3, row = (key - '1') / 3;
    return (vec3s){
        {start.x + (float)column * height * glyph_width / 2, start.y - (float)row * height / 2, 0}};
}

float mt_letter(const mt_canvas *canvas, const mt_pen *pen, vec2s start, float height,
                const char *text) {
    for (; *text; text++) {
        const int code = (unsigned char)*text - (*text >= 'a' && *text <= 'z' ? 'a' - 'A' : 0);
        for (const char *key = code < 128 ? glyphs[code] : NULL; key && key[1]; key++) {
            if (key[0] != ' ' && key[1] != ' ') {
                mt_stroke(canvas, pen, key_at(key[0], start, height),
                          key_at(key[1], start, height));
            }
        }
        start.x += glyph_advance * height;
    }
    return start.x;
}
