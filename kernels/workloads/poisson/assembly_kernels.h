/* From the cells' corners to the matrix. Each row gathers from its cells by rising id, so no real is added
 * atomically. */
#pragma once

#include "kernels/primitives/atomics.h"
#include "kernels/workloads/poisson/matrix.h"

/* These two run at each corner of each cell. Its ticket waits in `neighbours`. */
INLINE void count_cells_at(index64 place, index64 j, index64 k, poisson_parameters p, sparsity_buffers b) {
  const int node = b.corners[place];
  b.neighbours[place] = node < p.rows && b.is_free[node] ? take_ticket(b.counts + node) : -1;
}
MAP_KERNEL(count_cells, poisson_parameters, sparsity_buffers)

INLINE void list_cells_at(index64 place, index64 j, index64 k, poisson_parameters p, sparsity_buffers b) {
  const int ticket = b.neighbours[place];
  if (ticket >= 0) b.row_cells[b.cell_starts[b.corners[place]] + ticket] = (int)place;
}
MAP_KERNEL(list_cells, poisson_parameters, sparsity_buffers)

/* Tickets are taken in any order, but nearly the right one. */
INLINE void sort_few(GLOBAL int *values, int count) {
  for (int i = 1; i < count; i++) {
    const int moving = values[i];
    int to = i;
    for (; to > 0 && values[to - 1] > moving; to--) values[to] = values[to - 1];
    if (to < i) values[to] = moving;
  }
}

INLINE void find_row_neighbours(int row, int dimensions, sparsity_buffers b) {
  const int first = b.cell_starts[row], cells = b.counts[row];
  GLOBAL int *found = b.neighbours + (index64)first * dimensions;
  int count = 0;
  sort_few(b.row_cells + first, cells);
  for (int cell = first; cell < first + cells; cell++)
    EACH (n, dimensions) {
      const int node = b.corners[corner_after(b.row_cells[cell], n, dimensions)];
      int at = count - 1;
      while (at >= 0 && found[at] != node) at--;
      if (at < 0) found[count++] = node;
    }
  b.counts[row] = count;
}

INLINE void find_neighbours_at(index64 i, index64 j, index64 k, poisson_parameters p, sparsity_buffers b) {
  if (p.dimensions == 2)
    find_row_neighbours(b.listed_rows[i], 2, b);
  else
    find_row_neighbours(b.listed_rows[i], 3, b);
}
MAP_KERNEL(find_neighbours, poisson_parameters, sparsity_buffers)

INLINE void slice_widths_at(index64 slice, index64 j, index64 k, poisson_parameters p, column_buffers b) {
  int width = 0;
  for (index64 row = slice * SLICE; row < least_index((slice + 1) * SLICE, p.rows); row++)
    width = b.counts[row] > width ? b.counts[row] : width;
  b.slice_starts[slice] = width;
}
MAP_KERNEL(slice_widths, poisson_parameters, column_buffers)

INLINE void fill_columns_at(index64 i, index64 j, index64 k, poisson_parameters p, column_buffers b) {
  const matrix_row row = row_at(b.slice_starts, i);
  const int count = i < p.rows ? b.counts[i] : 0, own = (int)least_index(i, p.rows - 1);
  GLOBAL const int *found = b.neighbours + (index64)b.cell_starts[own] * p.dimensions;
  for (int n = 0; n < row.width; n++) {
    b.columns[entry_at(row, n)] = n < count ? found[n] : own;
    b.weights[entry_at(row, n)] = NO_WEIGHT;
  }
}
MAP_KERNEL(fill_columns, poisson_parameters, column_buffers)

/* Leaves the load in the residual's place. */
INLINE void assemble_row(int i, int dimensions, poisson_parameters p, assembly_buffers b) {
  const matrix_row row = row_at(b.slice_starts, i);
  real determinants = 0, diagonal = 0;
  for (int cell = b.cell_starts[i], end = b.cell_starts[i + 1]; cell < end; cell++) {
    const int place = b.row_cells[cell];
    const corner_share share = share_of_corner(place, dimensions, b.corners, VECTOR(POSITIONS));
    determinants += share.determinant;
    EACH (n, 3) {
      if (n == dimensions) break;
      const int node = b.corners[corner_after(place, n, dimensions)];
      index64 entry = row.first;
      while (b.columns[entry] != node) entry += SLICE;
      b.weights[entry] += share.couplings[n];
    }
  }
  for (int n = 0; n < row.width; n++) diagonal += b.weights[entry_at(row, n)];
  const real inverse = DIVIDE((real)1, diagonal);
  for (int n = 0; n < row.width; n++) b.weights[entry_at(row, n)] *= inverse;
  VECTOR(RESIDUAL)[i] = row_load(VECTOR(SOURCES)[i], determinants, inverse, dimensions);
  VECTOR(DIAGONAL)[i] = diagonal * p.norm_scale;
}

INLINE void assemble_rows_at(index64 i, index64 j, index64 k, poisson_parameters p, assembly_buffers b) {
  if (p.dimensions == 2)
    assemble_row(b.listed_rows[i], 2, p, b);
  else
    assemble_row(b.listed_rows[i], 3, p, b);
}
MAP_KERNEL(assemble_rows, poisson_parameters, assembly_buffers)

/* A row with no entries and no residual never moves. */
INLINE void fix_rows_at(index64 i, index64 j, index64 k, poisson_parameters p, assembly_buffers b) {
  VECTOR(RESIDUAL)[b.listed_rows[i]] = VECTOR(DIAGONAL)[b.listed_rows[i]] = 0;
}
MAP_KERNEL(fix_rows, poisson_parameters, assembly_buffers)
