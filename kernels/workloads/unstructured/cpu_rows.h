/* A CPU takes a mesh's faces and cells in chunks. A chunk's states are gathered into rows, and then worked on
 * in short SIMD loops. */
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/workloads/unstructured/common.h"
#include "kernels/workloads/unstructured/cpu_block.h"

enum { FEW_SLOTS = DIM + 1 };

typedef struct {
  _Alignas(64) real values[VARIABLES * CHUNK];
} row;

INLINE state get(const row *from, index64 i) { return load_state(from->values, CHUNK, i); }
INLINE void put(row *to, index64 i, state s) { store_state(to->values, CHUNK, i, s); }

INLINE void prefetch_span(const void *first, index64 bytes) {
  for (index64 offset = 0; offset < bytes; offset += 64) __builtin_prefetch((const char *)first + offset);
}

typedef struct {
  lanes v[VARIABLES];
} state_lanes;

/* Variable n of state number i is at from[(i >> shift) * step + n * spacing]. */
INLINE state_lanes gather_states(const real *from, index64 step, index64 spacing, const int *numbers,
                                 int shift) {
  const real *cells[WIDTH];
  state_lanes found;
  EACH (lane, WIDTH) cells[lane] = from + (index64)(numbers[lane] >> shift) * step;
  EACH (n, VARIABLES) {
    if (step == 1 || (n % 2 == 0 && n == VARIABLES - 1))
      found.v[n] = gather_at(cells, n * spacing);
    else if (n % 2 == 0)
      gather_pairs(cells, n, found.v + n);
  }
  return found;
}

/* It reads `numbers` up to a multiple of FACE_PADDING. */
INLINE void gather_with(real *to, index64 to_spacing, const real *from, index64 step, index64 spacing,
                        const int *numbers, int shift, index64 count) {
  for (index64 i = 0; i < count; i += WIDTH) {
    const state_lanes found = gather_states(from, step, spacing, numbers + i, shift);
    EACH (n, VARIABLES) put_lanes(to + n * to_spacing + i, found.v[n]);
  }
}

/* Writes whole vectors of a row as states that lie `step` apart. */
INLINE void scatter(real *to, index64 step, const real *from, index64 count) {
  for (index64 i = 0; i < count; i += WIDTH, to += WIDTH * step) {
    state_lanes values;
    EACH (n, VARIABLES) values.v[n] = lanes_at(from + (index64)n * CHUNK + i);
    EACH (n, VARIABLES / 2) scatter_pairs(to + 2L * n, step, values.v + 2L * n);
    EACH (lane, VARIABLES % 2 * WIDTH) to[lane * step + VARIABLES - 1] = values.v[VARIABLES - 1][lane];
  }
}

/* From states that lie one after another. */
static void gather(row *to, const real *from, const int *numbers, int shift, index64 count) {
  gather_with(to->values, CHUNK, from, VARIABLES, 1, numbers, shift, count);
}
