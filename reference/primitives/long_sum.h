/* A sum with no rounding, for any compiler: one long fixed-point number, whose unit is the least subnormal.
 * Integers add in any order, so tiles, devices and ranks may each add their share. */
#pragma once

#include "domain/index.h"

/* A limb holds 32 bits, and has room for 2^30 additions. The last slot counts terms that are not finite. */
enum { LIMB_BITS = 32, LONG_SUM_SLOTS = 72, NOT_FINITE_SLOT = LONG_SUM_SLOTS - 1 };

#define LIMB_MASK 0xffffffffL

/* What to add to three limbs, from the `first`. */
typedef struct {
  int first;
  index64 values[3];
} limb_pieces;

/* Of digit * 2^position. */
INLINE limb_pieces pieces_of(index64 digit, int position) {
  const int shift = position % LIMB_BITS;
  const index64 above = digit >> (LIMB_BITS - shift);
  limb_pieces pieces = {position / LIMB_BITS,
                        {(digit & LIMB_MASK) << shift & LIMB_MASK, above & LIMB_MASK, above >> LIMB_BITS}};
  return pieces;
}
