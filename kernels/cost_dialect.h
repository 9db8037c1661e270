/* The dialect in which a workload's cost_model.c includes its kernels, to run them once and count their
 * flops:
 *
 *     #include "kernels/cost_dialect.h"       first; then the kernels' text
 *     FLOPS_OF(update_at(0, 0, 0, p, b))      with buffers from `sample_reals` and `sample_zeros` */
#pragma once

#include "kernels/flop_counter.h"

#include "kernels/solver.h"
#include "reference/physics/host.h"

#undef BUFFER
#define BUFFER(type) type *
#define HAS_GROUPS 0
#define MAP_KERNEL(...)
#define MAXIMUM_KERNEL(...)

#define FLOPS_OF(call) (counted_flops = 0, (void)(call), (double)counted_flops)

enum { SAMPLE_REACH = 256 };

/* Ones, up to SAMPLE_REACH either side. All calls give the same array, filled afresh, so that every buffer of
 * a kernel may be this one. */
static inline real *sample_reals(void) {
  static _Thread_local real values[2 * SAMPLE_REACH];
  for (int i = 0; i < 2 * SAMPLE_REACH; i++) values[i] = 1;
  return values + SAMPLE_REACH;
}

/* The same for indices and flags. */
static inline void *sample_zeros(void) {
  static _Thread_local int64_t values[2 * SAMPLE_REACH];
  for (int i = 0; i < 2 * SAMPLE_REACH; i++) values[i] = 0;
  return values + SAMPLE_REACH;
}
