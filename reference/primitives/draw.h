/* What the primitives' workload asks of each value, and how it draws the next. */
#pragma once

#include "reference/primitives/real_bits.h"

/* From 0 to 3, for the prefix sum. */
INLINE int weight_of(real value) { return (int)(word_of(value) & 3); }
INLINE int passes_filter(real value) { return (int)(word_of(value) >> 2 & 1); }
INLINE int goes_first(real value) { return word_of(value) < 0; }

/* fp32 keeps a whole number's low 24 bits. */
INLINE real real_of_whole(int whole) {
  return (real)(REAL_BYTES == 4 && whole > 0 ? whole & 0xffffff : whole);
}

/* Either sign and 32 sizes, so that a rounded sum would depend on its order; and now and then a far smaller
 * one.
 */
INLINE real value_drawn_from(unsigned long seed) {
  const unsigned long product = (seed ^ seed >> 32) * 0x9e3779b97f4a7c15UL, bits = product ^ product >> 29;
  const unsigned long exponent = TOP_EXPONENT / 2 - (bits & 31) - 64UL * ((bits & 0x3fffc0) == 0);
  return real_of((index64)((bits & 32) << (8 * REAL_BYTES - 6) | exponent << FRACTION_BITS |
                           bits >> (64 - FRACTION_BITS)));
}

INLINE real next_value(real value, real prefix_sum, real filter_place, real partition_place, real reduced) {
  return value_drawn_from((unsigned long)word_of(value) + 3 * (unsigned long)word_of(prefix_sum) +
                          5 * (unsigned long)word_of(filter_place) +
                          9 * (unsigned long)word_of(partition_place) + 17 * (unsigned long)word_of(reduced));
}
