#include "harness/verify/exact_sum.h"

#include <math.h>

void exact_sum_carry(exact_sum *sum) {
  for (int i = 0; i + 1 < SUM_LIMBS; i++) {
    sum->limbs[i + 1] += sum->limbs[i] >> SUM_LIMB_BITS;
    sum->limbs[i] &= UINT32_MAX;
  }
}

void exact_sum_merge(exact_sum *into, const exact_sum *from) {
  for (int i = 0; i < SUM_LIMBS; i++) into->limbs[i] += from->limbs[i];
  exact_sum_carry(into);
}

double exact_sum_value(const exact_sum *sum) {
  exact_sum magnitude = *sum;
  exact_sum_carry(&magnitude);
  int sign = magnitude.limbs[SUM_LIMBS - 1] < 0 ? -1 : 1;
  for (int i = 0; i < SUM_LIMBS; i++) magnitude.limbs[i] *= sign;
  exact_sum_carry(&magnitude);
  double value = 0;
  for (int i = 0; i < SUM_LIMBS; i++) value += ldexp((double)magnitude.limbs[i], i * SUM_LIMB_BITS - 1074);
  return sign * value;
}
