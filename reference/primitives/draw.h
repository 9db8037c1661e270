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

INLINE unsigned long mixed(unsigned long bits) {
  bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15UL;
  return bits ^ bits >> 29;
}

/* Either sign and 32 sizes, so that a rounded sum would depend on its order; and now and then a far smaller
 * one.
 */
INLINE real value_drawn_from(unsigned long seed) {
  const unsigned long fraction = mixed(seed), rest = mixed(fraction + 1);
  const index64 exponent = TOP_EXPONENT / 2 - (index64)(rest & 31) - (rest >> 48 ? 0 : 64);
  const real size = real_of(exponent << FRACTION_BITS | (index64)(fraction >> (64 - FRACTION_BITS)));
  return rest & 32 ? -size : size;
}

INLINE real next_value(real value, real prefix_sum, real filter_place, real partition_place, real reduced) {
  return value_drawn_from((unsigned long)word_of(value) + 3 * (unsigned long)word_of(prefix_sum) +
                          5 * (unsigned long)word_of(filter_place) +
                          9 * (unsigned long)word_of(partition_place) + 17 * (unsigned long)word_of(reduced));
}
