/* The sRGB curve. libm's pow() differs between platforms, so its powers are made of roots. */
#include "base/math/srgb.h"

#include <math.h>

/* Newton's method, for a finite x above 0. It starts above the root, and falls until it stalls. */
static double root_of(double x, int degree) {
    int exponent;
    (void)frexp(x, &exponent);
    double next = ldexp(1, (int)ceil((double)exponent / degree)), root;
    do {
        root = next;
        double power = root;
        for (int i = 2; i < degree; i++) {
            power *= root;
        }
        next = ((degree - 1) * root + x / power) / degree;
    } while (next < root);
    return root;
}

double mt_srgb_to_linear(double encoded) {
    if (!(encoded > 0.04045 && isfinite(encoded))) {
        return encoded / 12.92;
    }
    const double base = (encoded + 0.055) / 1.055;
    const double fifth_root = root_of(base, 5);
    return encoded == 1 ? 1 : base * base * fifth_root * fifth_root;
}

double mt_srgb_from_linear(double linear) {
    if (!(linear > 0.0031308 && isfinite(linear))) {
        return linear * 12.92;
    }
    /* 1 / 2.4 is 5 / 12: a third of 5 / 4. */
    return linear == 1 ? 1 : 1.055 * root_of(linear * sqrt(sqrt(linear)), 3) - 0.055;
}
