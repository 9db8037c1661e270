/* Elementary functions in fp64 that give the same bits everywhere, as libm's do not. They use only operations
 * that IEEE 754 rounds exactly, and are good to a few ulps. */
#pragma once

#include "domain/index.h"

#include <math.h>

#define PI 3.141592653589793
#define LN2_HIGH 0x1.62e42feep-1 /* short enough that its multiples are exact */
#define LN2_LOW 0x1.a39ef35793c76p-33

INLINE double portable_exp(double x) {
  if (x < -746) return 0;
  double doublings = floor(x / LN2_HIGH + 0.5), rest = (x - doublings * LN2_HIGH) - doublings * LN2_LOW,
         sum = 1;
  for (int term = 14; term > 0; term--) sum = 1 + sum * rest / term;
  return ldexp(sum, doublings < 2000 ? (int)doublings : 2000);
}

/* For a positive x, by the series of 2 atanh((m - 1) / (m + 1)). */
INLINE double portable_log(double x) {
  int exponent;
  double mantissa = frexp(x, &exponent);
  if (mantissa < 0.7071) {
    mantissa *= 2;
    exponent--;
  }
  double ratio = (mantissa - 1) / (mantissa + 1), sum = 0;
  for (int term = 23; term > 0; term -= 2) sum = 1.0 / term + sum * ratio * ratio;
  return exponent * LN2_HIGH + (2 * ratio * sum + exponent * LN2_LOW);
}

INLINE double portable_pow(double base, double power) {
  return base > 0 ? portable_exp(power * portable_log(base)) : 0;
}

/* sin(2 pi turns). */
INLINE double portable_sin_turns(double turns) {
  double near = turns - floor(turns + 0.5);
  double angle = 2 * PI * (near > 0.25 ? 0.5 - near : near < -0.25 ? -0.5 - near : near), sum = 1;
  for (int term = 22; term > 0; term -= 2) sum = 1 - sum * angle * angle / (term * (term + 1));
  return angle * sum;
}
