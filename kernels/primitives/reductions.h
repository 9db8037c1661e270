/* Exact sums, minima and maxima, as pieces for any tile kernel. */
#pragma once

#include "kernels/primitives/atomics.h"
#include "kernels/primitives/tile.h"

enum { DIGITS = MOST_COMBINED, DIGIT_BITS = FRACTION_BITS - 1 };

INLINE void add_pieces(GLOBAL index64 *limbs, limb_pieces pieces) {
  EACH (i, 3)
    if (pieces.values[i]) add_to_slot(limbs + pieces.first + i, pieces.values[i]);
}

/* The first digit has room for the largest term. */
INLINE int digit_position(int largest_exponent, int digit) {
  const int position = position_of(largest_exponent) + 3 - digit * DIGIT_BITS;
  return position > 0 ? position : 0;
}

/* Adds each item's terms, exactly, and overwrites them. Adding 1.5 times a large power of two rounds a term
 * to a whole number of units, which then stands in the low bits; three such digits hold all but the tiniest
 * terms of a tile, and add as integers. What they miss goes to the long sum on its own. The idea is the
 * extraction of Rump, Ogita and Oishi, SIAM J. Sci. Comput. 31 (2008) 189. */
INLINE void add_tile_terms(real terms[SHARE], box cells, GLOBAL accumulator *into, tile_slots slots) {
  GLOBAL index64 *limbs = into->sums[tile_number(cells) % SUM_COPIES];
  int largest = 0;
  EACH_OWN (n, i, cells) largest = exponent_of(terms[n]) > largest ? exponent_of(terms[n]) : largest;
  largest = (int)group_highest(largest, slots);

  real rounders[DIGITS];
  index64 digits[DIGITS];
  EACH (d, DIGITS) {
    rounders[d] =
        real_of((2 * (index64)(digit_position(largest, d) % (TOP_EXPONENT - 1)) + 3) << (FRACTION_BITS - 1));
    digits[d] = 0;
  }
  real_word missed = digit_position(largest, 0) >= TOP_EXPONENT - 1; /* its rounder would overflow */
  if (!missed) {
    EACH_OWN (n, i, cells) {
      real rest = terms[n];
      EACH (d, DIGITS) {
        const real rounded = rest + rounders[d];
        digits[d] += word_of(rounded) - word_of(rounders[d]);
        rest -= rounded - rounders[d];
      }
      terms[n] = rest;
      missed |= word_of(ABS(rest));
    }
  }
  if (missed) {
    EACH_OWN (n, i, cells)
      if (terms[n] != 0 || exponent_of(terms[n])) add_pieces(limbs, pieces_of_real(terms[n]));
  }
  group_add_up(digits, DIGITS, slots);
  EACH_JOB (d, DIGITS) add_pieces(limbs, pieces_of(group_sum(d, slots), digit_position(largest, d)));
}

/* For a kernel of one tile. Item 0 gets the rounded sum. */
INLINE real take_sum(GLOBAL accumulator *from, tile_slots slots) {
  EACH_JOB (limb, LONG_SUM_SLOTS) {
    index64 sum = 0;
    EACH (copy, SUM_COPIES) sum += from->sums[copy][limb];
    EACH (copy, SUM_COPIES) from->sums[copy][limb] = 0;
    slots[limb] = sum;
  }
  BARRIER();
  return ITEM == 0 ? round_long_sum(slots) : 0;
}

/* For one item. */
INLINE real take_extreme(GLOBAL accumulator *from, int which) {
  const unsigned long key = from->extremes[which];
  from->extremes[which] = 0;
  return extreme_of_key(key, which);
}
