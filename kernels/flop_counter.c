#include "kernels/flop_counter.h"

#include <math.h>

_Thread_local long counted_flops;

#define COUNTED(name, routine)                                                                               \
  real plain_##name(real a, real b) __asm__("__real_" routine);                                              \
  real counted_##name(real a, real b) __asm__("__wrap_" routine);                                            \
  __attribute__((used)) real counted_##name(real a, real b) {                                                \
    counted_flops++;                                                                                         \
    return plain_##name(a, b);                                                                               \
  }

COUNTED(sum, "__addtf3")
COUNTED(difference, "__subtf3")
COUNTED(product, "__multf3")
COUNTED(quotient, "__divtf3")

real counted_fma(real a, real b, real c) { return counted_sum(counted_product(a, b), c); }

real counted_root(real a) {
  counted_flops++;
  return sqrt((double)a);
}
