/* The reductions of a plain array. */
#pragma once

#include "kernels/primitives/reductions.h"

INLINE void sum_in(box cells, no_parameters p, reduction_buffers b, tile_slots slots) {
  real terms[SHARE];
  EACH_OWN(n, i, cells) terms[n] = b.values[i];
  add_tile_terms(terms, cells, b.into, slots);
}
TILE_KERNEL(sum, no_parameters, reduction_buffers)

INLINE void extremes_in(box cells, no_parameters p, reduction_buffers b, tile_slots slots) {
  index64 ranks[2] = {(index64)TOP_BIT, (index64)TOP_BIT};
  EACH_OWN(n, i, cells)
  EACH (which, 2) ranks[which] = most_index(ranks[which], extreme_rank(b.values[i], which));
  EACH (which, 2) ranks[which] = group_highest(ranks[which], slots);
  if (ITEM == 0)
    EACH (which, 2) raise_slot(&b.into->extremes[which], key_of_rank(ranks[which]));
}
TILE_KERNEL(extremes, no_parameters, reduction_buffers)

#define NATIVE_REDUCTIONS NATIVE_MAP(sum), NATIVE_MAP(extremes)
