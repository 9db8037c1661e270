/* Boxes of cells. Kernels include this too, so it keeps to the C that every dialect accepts. */
#pragma once

#include "domain/index.h"

/* From `lower` up to but not including `upper`. An unused axis spans [0, 1). */
typedef struct {
  index64 lower[3], upper[3];
} box;

/* Where cells sit in an array with room for ghosts. */
typedef struct {
  index64 origin, stride[3];
  index64 size;
} layout;

INLINE index64 least_index(index64 a, index64 b) { return a < b ? a : b; }
INLINE index64 most_index(index64 a, index64 b) { return a > b ? a : b; }
INLINE index64 divide_up(index64 a, index64 b) { return (a + b - 1) / b; }

INLINE index64 box_extent(box cells, int axis) { return cells.upper[axis] - cells.lower[axis]; }
INLINE index64 box_size(box cells) {
  return box_extent(cells, 0) * box_extent(cells, 1) * box_extent(cells, 2);
}

INLINE box box_widened(box cells, int axis, index64 below, index64 above) {
  cells.lower[axis] -= below;
  cells.upper[axis] += above;
  return cells;
}

INLINE index64 layout_index(layout array, index64 i, index64 j, index64 k) {
  return array.origin + i + j * array.stride[1] + k * array.stride[2];
}

#define EACH_ROW(j, k, cells)                                                                                \
  for (index64 k = (cells).lower[2]; (k) < (cells).upper[2]; (k)++)                                          \
    for (index64 j = (cells).lower[1]; (j) < (cells).upper[1]; (j)++)
#define EACH_CELL(i, j, k, cells)                                                                            \
  EACH_ROW (j, k, cells)                                                                                     \
    for (index64 i = (cells).lower[0]; (i) < (cells).upper[0]; (i)++)
