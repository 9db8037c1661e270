/* Reals as integers: their bits, their order, and their way into and out of a long sum. */
#pragma once

#include "reference/physics/host.h"
#include "reference/primitives/long_sum.h"

/* Left to itself a GPU compiler unrolls a whole loop over local memory, and loads it all into registers. */
#if HAS_GROUPS
#define UNROLL_A_LITTLE _Pragma("unroll 4")
#define KEEP_LOOP _Pragma("unroll 1")
#else
#define UNROLL_A_LITTLE
#define KEEP_LOOP
#define LOCAL_POINTER
#endif

#if REAL_BYTES == 8
typedef index64 real_word;
enum { FRACTION_BITS = 52, TOP_EXPONENT = 2047, LIMBS_IN_USE = 68 };
#else
typedef int real_word;
enum { FRACTION_BITS = 23, TOP_EXPONENT = 255, LIMBS_IN_USE = 12 };
#endif

typedef union {
  real value;
  real_word bits;
} real_and_word;

INLINE real_word word_of(real value) {
  real_and_word both;
  both.value = value;
  return both.bits;
}

INLINE real real_of(index64 bits) {
  real_and_word both;
  both.bits = (real_word)bits;
  return both.value;
}

INLINE int exponent_of(real value) { return (int)(word_of(value) >> FRACTION_BITS) & TOP_EXPONENT; }

/* Turns bits into an integer that orders as the reals do, with -0 below 0; and turns that back. */
INLINE index64 flip_negative(index64 bits) {
  return bits ^ (-(index64)(bits < 0) & (index64)(~0UL >> (65 - 8 * REAL_BYTES)));
}

/* Either extreme is the one with the highest key, and a key of zero is below all. With its top bit flipped a
 * key is a rank, which orders as a signed number. */
enum { MINIMUM, MAXIMUM };
#define TOP_BIT (1UL << 63)

INLINE index64 extreme_rank(real value, int which) {
  return which == MINIMUM ? ~flip_negative(word_of(value)) : flip_negative(word_of(value));
}

INLINE unsigned long key_of_rank(index64 rank) { return (unsigned long)rank ^ TOP_BIT; }

INLINE real extreme_of_key(unsigned long key, int which) {
  return real_of(flip_negative((index64)(key ^ (which == MINIMUM ? ~TOP_BIT : TOP_BIT))));
}

/* The place in a long sum of a real's last bit. */
INLINE int position_of(int exponent) { return exponent > 0 ? exponent - 1 : 0; }

INLINE limb_pieces pieces_of_real(real value) {
  const int exponent = exponent_of(value);
  const index64 size = word_of(ABS(value)) - ((index64)position_of(exponent) << FRACTION_BITS);
  const limb_pieces not_finite = {NOT_FINITE_SLOT - 2, {0, 0, 1}};
  return exponent == TOP_EXPONENT ? not_finite
                                  : pieces_of(word_of(value) < 0 ? -size : size, position_of(exponent));
}

/* Multiplies by `sign` and carries. Returns what leaves the top, which is -1 for a negative sum. */
INLINE index64 carry_limbs(LOCAL_POINTER index64 *limbs, index64 sign) {
  index64 carry = 0;
  UNROLL_A_LITTLE for (int i = 0; i < LIMBS_IN_USE; i++) {
    carry += sign * limbs[i];
    limbs[i] = carry & LIMB_MASK;
    carry >>= LIMB_BITS;
  }
  return carry;
}

/* The nearest real, ties to even; NaN if a term was not finite. It overwrites the limbs. */
INLINE real round_long_sum(LOCAL_POINTER index64 *limbs) {
  if (limbs[NOT_FINITE_SLOT]) return real_of(-1);
  const int is_negative = carry_limbs(limbs, 1) < 0;
  if (is_negative) carry_limbs(limbs, -1);
  int top = LIMBS_IN_USE - 1, length = 0;
  while (top > 0 && limbs[top] == 0) top--;
  while (limbs[top] >> length) length++;

  /* `kept` is the sum without its `dropped` lowest bits: a significand and the bit that rounds it. */
  const int excess = top * LIMB_BITS + length - (FRACTION_BITS + 1), dropped = excess > 0 ? excess - 1 : 0;
  const int low = dropped / LIMB_BITS, shift = dropped % LIMB_BITS;
  index64 kept = limbs[low] >> shift, rest = limbs[low] - (kept << shift);
  for (int i = low + 1; i <= top; i++) kept += limbs[i] << ((i - low) * LIMB_BITS - shift);
  for (int i = 0; i < low; i++) rest |= limbs[i];
  const index64 bits = excess <= 0                 ? kept
                       : excess > TOP_EXPONENT - 2 ? (index64)TOP_EXPONENT << FRACTION_BITS
                                                   : ((index64)excess << FRACTION_BITS) + (kept >> 1) +
                                                         (kept & ((kept >> 1) | (rest != 0)) & 1);
  return is_negative ? -real_of(bits) : real_of(bits);
}
