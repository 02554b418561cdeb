/* The sRGB curve (IEC 61966-2-1), with the same bits on any platform. Its straight part carries on
 * below 0, and its curved part above 1. */
#ifndef MT_BASE_MATH_SRGB_H
#define MT_BASE_MATH_SRGB_H

double mt_srgb_to_linear(double encoded);
double mt_srgb_from_linear(double linear);

#endif
