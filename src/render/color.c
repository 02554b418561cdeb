/* The sRGB curve, and colours that tell things apart. */
#include "render/color.h"

#include "base/math/srgb.h"

void mt_srgb_init(mt_srgb *srgb) {
    size_t step = 0;
    for (int byte = 0; byte < 256; byte++) {
        srgb->linear[byte] = (float)mt_srgb_to_linear(byte / 255.0);
        const double end = byte < 255 ? mt_srgb_to_linear((byte + 0.5) / 255) : 1;
        while ((double)step <= end * MT_SRGB_STEPS) {
            srgb->bytes[step++] = (uint8_t)byte;
        }
    }
}

vec3s mt_srgb_decode(const mt_srgb *srgb, vec3s encoded) {
    vec3s color;
    for (int i = 0; i < 3; i++) {
        const float place = mt_saturate(encoded.raw[i]) * 255;
        const int below = place < 254 ? (int)place : 254;
        color.raw[i] = glm_lerp(srgb->linear[below], srgb->linear[below + 1], place - (float)below);
    }
    return color;
}

vec3s mt_distinct_color(uint32_t index) {
    /* Steps of the golden ratio spread hues evenly, however many there are. They run from red to
     * violet, which leaves magenta to back faces. */
    const uint32_t golden_turn = 0x9E3779B9, blue = 0xBC000000;
    const float hue = 0.78F * (float)((blue + index * golden_turn) >> 16) / 65536;
    vec3s color;
    for (int i = 0; i < 3; i++) {
        const float apart = fabsf(hue - (float)i / 3);
        const float share = mt_saturate(2 - 6 * glm_min(apart, 1 - apart));
        const float brightness = glm_lerp(0.3F, 0.88F, share);
        color.raw[i] = brightness * brightness;
    }
    return color;
}

vec3s mt_heat_color(float level) {
    static const vec3s stops[] = {{{0.02F, 0.06F, 0.7F}},
                                  {{0.08F, 0.35F, 0.75F}},
                                  {{0.36F, 0.37F, 0.4F}},
                                  {{0.95F, 0.62F, 0.03F}},
                                  {{0.85F, 0.015F, 0.01F}}};
    const float along = 4 * mt_saturate((level + 1) / 2);
    const size_t below = along < 3 ? (size_t)along : 3;
    return glms_vec3_lerp(stops[below], stops[below + 1], along - (float)below);
}
