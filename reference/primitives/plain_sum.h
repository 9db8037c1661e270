/* How the references add: a term at a time, into a long sum that starts as zeros. */
#pragma once

#include "reference/primitives/real_bits.h"

typedef struct {
  index64 limbs[LONG_SUM_SLOTS];
} plain_sum;

INLINE void plain_sum_add(plain_sum *sum, real term) {
  limb_pieces pieces = pieces_of_real(term);
  for (int i = 0; i < 3; i++) sum->limbs[pieces.first + i] += pieces.values[i];
}

/* Over all parts. False if they could not be reached. */
INLINE int plain_sum_total(plain_sum *sum, const eulermark_harness *harness, real *total) {
  int failed = harness->reduce_sums(harness->context, sum->limbs, LONG_SUM_SLOTS);
  *total = round_long_sum(sum->limbs);
  return !failed;
}
