/* Makes `real` a type whose arithmetic is counted, so that the physics can be run to find its own flops.
 *
 * C cannot overload operators, but it does call a routine for each operation on a 128-bit float, and the
 * linker's
 * --wrap sends those calls here. A file that includes this is compiled with -O0, so it counts the source as
 * written. */
#pragma once

#define COUNTS_FLOPS

#ifdef __SIZEOF_FLOAT128__
typedef __float128 real;
#else
typedef long double real;
#endif

extern _Thread_local long counted_flops;

real counted_fma(real a, real b, real c);
real counted_root(real a);

#define FMA counted_fma
#define SQRT counted_root
#define ABS(a) ((a) < 0 ? -(a) : (a))
