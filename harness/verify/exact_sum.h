/* A sum of doubles with no rounding, and so the same in any order and on any number of parts. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { SUM_LIMBS = 68, SUM_LIMB_BITS = 32 };

/* A fixed-point number in units of 2^-1074. Limbs have room for 2^30 terms between carries. */
typedef struct {
  int64_t limbs[SUM_LIMBS];
} exact_sum;

/* `value` must be finite. */
static inline void exact_sum_add(exact_sum *sum, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  unsigned exponent = bits >> 52 & 0x7ff, position = exponent ? exponent - 1 : 0,
           shift = position % SUM_LIMB_BITS;
  uint64_t mantissa = (bits & 0xfffffffffffff) | (uint64_t)(exponent != 0) << 52,
           above = mantissa >> (SUM_LIMB_BITS - shift);
  int64_t sign = 1 - 2 * (int64_t)(bits >> 63), *limb = sum->limbs + position / SUM_LIMB_BITS;
  limb[0] += sign * (uint32_t)(mantissa << shift);
  limb[1] += sign * (uint32_t)above;
  limb[2] += sign * (int64_t)(above >> SUM_LIMB_BITS);
}

void exact_sum_carry(exact_sum *sum);
void exact_sum_merge(exact_sum *into, const exact_sum *from);

/* Within an ulp of the true sum. */
double exact_sum_value(const exact_sum *sum);
