/* Kernels that do nothing but move bytes, or nothing but multiply and add. */
#pragma once

#include "kernels/common_kernels.h"
#include "kernels/workloads/ceilings/arguments.h"
#include "reference/physics/each.h"

#define STREAM_KERNEL(name, target, value)                                                                   \
  INLINE void name##_at(index64 i, index64 j, index64 k, stream_parameters p, stream_buffers b) {            \
    struct {                                                                                                 \
      real v[STREAMS];                                                                                       \
    } loaded;                                                                                                \
    EACH (n, STREAMS) {                                                                                      \
      index64 at = i + n * p.quarter;                                                                        \
      loaded.v[n] = (value);                                                                                 \
    }                                                                                                        \
    EACH (n, STREAMS) b.target[i + n * p.quarter] = loaded.v[n];                                             \
  }                                                                                                          \
  MAP_KERNEL(name, stream_parameters, stream_buffers)

STREAM_KERNEL(stream_fill, a, (real)1 + (real)(int)(at & 0xffff) * (real)1e-5)
STREAM_KERNEL(stream_copy, b, b.a[at])
STREAM_KERNEL(stream_triad, c, FMA((real)0.4, b.a[at], b.b[at]))
/* In place, so that a CPU need not first read the lines that it will write. */
STREAM_KERNEL(stream_update, c, FMA((real)0.4, b.c[at], b.b[at]))

INLINE void multiply_add_at(index64 i, index64 j, index64 k, stream_parameters p, stream_buffers b) {
  struct {
    real v[2][CHAINS / 2];
  } chains;
  real seed = b.a[i], decay = seed * (real)0.25, sum = 0;
  EACH (side, 2)
    EACH (n, CHAINS / 2) chains.v[side][n] = seed + (real)(2 * n + side);
  EACH (outer, LINKS(HAS_GROUPS) / 8)
    EACH (inner, 8)
      EACH (side, 2)
        EACH (n, CHAINS / 2) chains.v[side][n] = FMA(chains.v[side][n], decay, seed);
  EACH (side, 2)
    EACH (n, CHAINS / 2) sum += chains.v[side][n];
  b.b[i] = sum;
}
MAP_KERNEL(multiply_add, stream_parameters, stream_buffers)
