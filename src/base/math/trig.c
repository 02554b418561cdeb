#include "base/math/trig.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Taylor series for |x| <= pi / 4, then turned by `quarters` right angles. */
static mt_sin_cos sin_cos_near_zero(double x, double quarters) {
    const double square = x * x;
    double sine = 1;
    double cosine = 1;
#pragma GCC unroll 8
    for (int n = 16; n > 0; n -= 2) {
        sine = 1 - sine * square * (1.0 / (n * (n + 1)));
        cosine = 1 - cosine * square * (1.0 / (n * (n - 1)));
    }
    sine *= x;
    /* Subtracting from zero, unlike negating, never makes -0. */
    const mt_sin_cos turned[] = {
        {sine, cosine}, {cosine, 0 - sine}, {0 - sine, -cosine}, {-cosine, sine}};
    return turned[isfinite(quarters) ? (int64_t)quarters & 3 : 0];
}

mt_sin_cos mt_sin_cos_degrees(double degrees) {
    const double within_turn = fmod(degrees, 360);
    const double quarters = round(within_turn / 90);
    return sin_cos_near_zero((within_turn - quarters * 90) * (MT_PI / 180), quarters);
}

mt_sin_cos mt_sin_cos_radians(double radians) {
    /* Cody and Waite: the first part has few enough bits that its multiples are exact. */
    const double quarter_high = 0x1.921fb544p0;
    const double quarter_low = 0x1.0b4611a626331p-34;
    const double x = fabs(radians) < 1e6 ? radians : fmod(radians, 2 * MT_PI);
    const double quarters = round(x * (2 / MT_PI));
    return sin_cos_near_zero(x - quarters * quarter_high - quarters * quarter_low, quarters);
}

/* For 0 <= x <= 1: the angle of the nearest eighth, plus Gregory's series for what is left. */
static double atan_of_fraction(double x) {
    static const double of_eighths[] = {0.0,
                                        0.12435499454676144,
                                        0.24497866312686414,
                                        0.35877067027057225,
                                        0.4636476090008061,
                                        0.5585993153435624,
                                        0.6435011087932844,
                                        0.7188299996216245,
                                        0.7853981633974483};
    const int eighths = ((int)(x * 16) + 1) / 2;
    const double rest = (x - eighths * 0.125) / (1 + x * eighths * 0.125);
    double series = 0;
#pragma GCC unroll 7
    for (int n = 13; n > 0; n -= 2) {
        series = 1.0 / n - series * (rest * rest);
    }
    return of_eighths[eighths] + rest * series;
}

/* `angle`, or `whole - angle`. No CPU could predict which, so this has no branch. */
static double complement_if(bool wanted, double whole, double angle) {
    static const double signs[] = {1, -1};
    const double starts[] = {0, whole};
    return starts[wanted] + signs[wanted] * angle;
}

double mt_atan2(double y, double x) {
    const double width = fabs(x), height = fabs(y);
    if (width + height == 0) {
        return 0;
    }
    const double shorter = width < height ? width : height;
    const double longer = width > height ? width : height;
    const double fraction = shorter / longer;
    if (isnan(fraction) || isnan(x)) {
        return NAN;
    }
    const double in_quadrant = complement_if(height > width, MT_PI / 2, atan_of_fraction(fraction));
    return copysign(complement_if(x < 0, MT_PI, in_quadrant), y);
}

double mt_acos(double cosine) {
    const double x = cosine > 1 ? 1 : cosine < -1 ? -1 : cosine;
    return mt_atan2(sqrt((1 - x) * (1 + x)), x);
}
