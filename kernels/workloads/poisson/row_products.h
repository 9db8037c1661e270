/* The matrix times a vector, over the rows of a tile. A kernel calls `start_products`, and then `product_of`
 * for each of its rows. Either way a row adds its entries one by one, in order. */
#pragma once

#include "kernels/primitives/tile.h"
#include "kernels/workloads/poisson/matrix.h"

#if HAS_GROUPS
INLINE void start_products(real kept[SHARE], box cells, int vector, poisson_parameters p,
                           iteration_buffers b) {}

/* An item asks for several entries before it uses the first. */
INLINE real product_of(real kept[SHARE], index64 n, index64 i, int vector, poisson_parameters p,
                       iteration_buffers b) {
  enum { AT_ONCE = 4 };
  const matrix_row row = row_at(b.slice_starts, i);
  const real own = VECTOR(vector)[i];
  real sum = 0, weights[AT_ONCE];
  int columns[AT_ONCE];
  KEEP_LOOP for (int done = 0; done < row.width; done += AT_ONCE) {
    EACH (e, AT_ONCE) {
      const int is_there = e == 0 || done + e < row.width;
      columns[e] = is_there ? b.columns[entry_at(row, done + e)] : (int)i;
      weights[e] = is_there ? b.weights[entry_at(row, done + e)] : NO_WEIGHT;
    }
    EACH (e, AT_ONCE) sum = add_entry(sum, weights[e], own, VECTOR(vector)[columns[e]]);
  }
  return sum;
}
#else
enum { VECTORS_IN_A_SLICE = SLICE / WIDTH, ENTRIES_AHEAD = 256 };

/* The rows that pad the last slice are computed too, and nothing uses them. The processor's own prefetching
 * loses its way among the gathers. */
INLINE void start_products(real kept[SHARE], box cells, int vector, poisson_parameters p,
                           iteration_buffers b) {
  const real *x = VECTOR(vector);
  for (index64 i = cells.lower[0]; i < cells.upper[0]; i += SLICE) {
    const matrix_row row = row_at(b.slice_starts, i);
    lanes own[VECTORS_IN_A_SLICE], sums[VECTORS_IN_A_SLICE] = {0};
    __builtin_prefetch(x + i + SHARE);
    __builtin_prefetch(VECTOR(DIAGONAL) + i);
    __builtin_prefetch(VECTOR(PRODUCT) + i, 1);
    EACH (v, VECTORS_IN_A_SLICE) own[v] = lanes_at(x + i + (index64)v * WIDTH);
    for (index64 entry = row.first; entry < entry_at(row, row.width); entry += SLICE) {
      __builtin_prefetch(b.columns + entry + ENTRIES_AHEAD);
      __builtin_prefetch(b.weights + entry + ENTRIES_AHEAD);
      EACH (v, VECTORS_IN_A_SLICE) {
        const index64 first = entry + (index64)v * WIDTH;
        const real *others[WIDTH];
        EACH (lane, WIDTH) others[lane] = x + b.columns[first + lane];
        sums[v] =
            fused_lanes(lanes_at(b.weights + first), own[v] - gather_at(others, 0), sums[v]); /* add_entry */
      }
    }
    EACH (v, VECTORS_IN_A_SLICE) put_lanes(kept + (i - cells.lower[0]) + (index64)v * WIDTH, sums[v]);
  }
}

INLINE real product_of(real kept[SHARE], index64 n, index64 i, int vector, poisson_parameters p,
                       iteration_buffers b) {
  return kept[n];
}
#endif
