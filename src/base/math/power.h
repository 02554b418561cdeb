/* Powers from square roots alone, since pow() and exp2() differ between platforms. */
#ifndef MT_BASE_MATH_POWER_H
#define MT_BASE_MATH_POWER_H

#include <math.h>

/* For a base that is not negative, and an exponent from 0 to 1, of which 32 bits count. */
static inline double mt_fractional_power(double base, double exponent) {
    if (exponent >= 1) {
        return base;
    }
    double power = 1;
    for (int bit = 0; bit < 32 && exponent > 0; bit++) {
        base = sqrt(base);
        exponent *= 2;
        if (exponent >= 1) {
            power *= base;
            exponent -= 1;
        }
    }
    return power;
}

#endif
