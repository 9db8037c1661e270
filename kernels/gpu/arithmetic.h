/* Arithmetic in all GPU dialects.
 *
 * A compiler's division and root branch to a slow path for zeros and extreme operands, and no other work
 * overlaps a branch. The `bounded_` forms are the same Newton steps with no test. They are correctly rounded
 * if the caller knows that operands and result are normal numbers, and that what is divided or rooted is at
 * least 2^-960 (2^-100 in fp32). A numerator may be zero too, though -0 over a positive number gives +0. */
#pragma once

#define FMA(a, b, c) fma((real)(a), (real)(b), (real)(c))
#define ABS fabs

/* `scale`, a small whole number, if the signs of a and b are alike, and else zero. One multiplication makes
 * both words of it from the sign bit. */
INLINE real if_same_sign(real a, real b, real scale) {
  unsigned alike = ~(HIGH_WORD(a) ^ HIGH_WORD(b)) & 0x80000000U;
#ifdef HAS_PTX
  index64 bits;
  asm("mul.wide.u32 %0, %1, %2;" : "=l"(bits) : "r"(alike), "r"(2U * HIGH_WORD(scale)));
  return REAL_OF_BITS(REAL_BYTES == 8 ? bits : bits >> 32);
#else
  return alike ? scale : 0;
#endif
}

#if !defined(HAS_PTX) || (FAST_MATH && REAL_BYTES == 4)
#define bounded_reciprocal(x) ((real)1 / (x))
#define bounded_quotient(a, b) ((a) / (b))
#define bounded_root sqrt

#elif REAL_BYTES == 8
/* The hardware's seeds have 20 bits, and a cubic step gives the rest. The seed's last bit is set so that the
 * reciprocal of a mantissa of all ones, which lies next to a tie, is approached from above. Fast math leaves
 * out the steps that settle the last bit. */
INLINE double bounded_reciprocal(double x) {
  double seed;
  asm("{ .reg .b32 low, high; rcp.approx.ftz.f64 %0, %1; mov.b64 {low, high}, %0; mov.b64 %0, {1, high}; }"
      : "=d"(seed)
      : "d"(x));
  double error = fma(-x, seed, 1.0), close = fma(seed, fma(error, error, error), seed);
  return FAST_MATH ? close : fma(close, fma(-x, close, 1.0), close);
}

INLINE double bounded_root(double x) {
  double seed;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  double error = fma(-x, seed * seed, 1.0), inverse = fma(fma(error, 0.375, 0.5), seed * error, seed);
  double root = x * inverse;
  return FAST_MATH ? root : fma(fma(-root, root, x), 0.5 * inverse, root);
}

#else
INLINE float bounded_reciprocal(float x) {
  float seed;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(seed) : "f"(x));
  return fma(seed, fma(-x, seed, 1.0f), seed);
}

INLINE float bounded_root(float x) {
  float inverse;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
  float root = x * inverse;
  return fma(fma(-root, root, x), 0.5f * inverse, root);
}
#endif

#ifndef bounded_quotient
INLINE real bounded_quotient(real a, real b) {
  real reciprocal = bounded_reciprocal(b), close = a * reciprocal;
  return FAST_MATH ? close : fma(fma(-b, close, a), reciprocal, close);
}
#endif

/* NVIDIA's own fast math leaves fp64 alone. */
#if FAST_MATH
#define DIVIDE(a, b) bounded_quotient(a, b)
#define SQRT bounded_root
#else
#define DIVIDE(a, b) ((a) / (b))
#define SQRT sqrt
#endif
