/* How kernels find a row's entries, and the vectors. */
#pragma once

#include "kernels/workloads/poisson/arguments.h"
#include "reference/poisson/element.h"

#define VECTOR(name) (b.vectors + (name)*p.spacing)

enum { SLICE = HAS_GROUPS ? GROUP_SLICE : TASK_SLICE };

/* Entries lie SLICE apart. */
typedef struct {
  index64 first;
  int width;
} matrix_row;

INLINE matrix_row row_at(GLOBAL const int *slice_starts, index64 row) {
  const unsigned long slice = (unsigned long)row / SLICE;
  const int start = slice_starts[slice];
  matrix_row found = {row + (start - (index64)slice) * SLICE, slice_starts[slice + 1] - start};
  return found;
}

INLINE index64 entry_at(matrix_row row, int n) { return row.first + (index64)n * SLICE; }
