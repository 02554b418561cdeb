/* Trigonometry from + - * / and sqrt alone. libm's last bit differs between platforms, and
 * output bytes must not. Results are within a few units in the last place of a double. */
#ifndef MT_BASE_MATH_TRIG_H
#define MT_BASE_MATH_TRIG_H

#define MT_PI 3.14159265358979323846

typedef struct mt_sin_cos {
    double sin, cos;
} mt_sin_cos;

/* Exact at multiples of 90 degrees. */
mt_sin_cos mt_sin_cos_degrees(double degrees);
mt_sin_cos mt_sin_cos_radians(double radians);

/* In radians. The cosine is first clamped to [-1, 1]. */
double mt_acos(double cosine);
double mt_atan2(double y, double x);

#endif
