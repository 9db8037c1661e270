/* The reductions of a plain array. */
#pragma once

#include "kernels/primitives/reductions.h"

INLINE void sum_in(box cells, no_parameters p, reduction_buffers b, tile_slots slots) {
  real terms[SHARE];
  EACH_OWN (n, i, cells) terms[n] = b.values[i];
  add_tile_terms(terms, cells, b.into, slots);
}
TILE_KERNEL(sum, no_parameters, reduction_buffers)

INLINE void extremes_in(box cells, no_parameters p, reduction_buffers b, tile_slots slots) {
  index64 lowest = (index64)TOP_BIT, highest = (index64)TOP_BIT;
  EACH_OWN (n, i, cells) {
    lowest = most_index(lowest, extreme_rank(b.values[i], MINIMUM));
    highest = most_index(highest, extreme_rank(b.values[i], MAXIMUM));
  }
  lowest = group_highest(lowest, slots);
  highest = group_highest(highest, slots);
  if (ITEM != 0) return;
  raise_slot(&b.into->extremes[MINIMUM], key_of_rank(lowest));
  raise_slot(&b.into->extremes[MAXIMUM], key_of_rank(highest));
}
TILE_KERNEL(extremes, no_parameters, reduction_buffers)

#define NATIVE_REDUCTIONS NATIVE_MAP(sum), NATIVE_MAP(extremes)
