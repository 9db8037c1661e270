/* The arguments of the Poisson kernels, as both kernels and the driver see them. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "kernels/workloads/poisson/storage.h"
#include "reference/physics/host.h"

typedef struct {
  index64 spacing, rows;
  int dimensions;
  real norm_scale, tolerance;
} poisson_parameters;

typedef struct {
  real norm, threshold; /* squares of the residual: now, and at convergence */
  real length, carried; /* of the direction: into the solution, and into the next direction */
  int iterations, converged, halted;
} iteration_state;

typedef struct {
  BUFFER(const int) corners;
  BUFFER(const int) is_free;
  BUFFER(int) counts;      /* of each row: its cells, and later its entries */
  BUFFER(int) cell_starts; /* of each row in `row_cells` */
  BUFFER(int) row_cells;   /* places in `corners` */
  BUFFER(int) neighbours;  /* `dimensions` places for each of `row_cells` */
  BUFFER(const int) listed_rows;
} sparsity_buffers;

typedef struct {
  BUFFER(const int) counts;
  BUFFER(const int) cell_starts;
  BUFFER(const int) neighbours;
  BUFFER(int) slice_starts;
  BUFFER(int) columns;
  BUFFER(real) weights;
} column_buffers;

typedef struct {
  BUFFER(const int) listed_rows;
  BUFFER(const int) corners;
  BUFFER(const int) cell_starts;
  BUFFER(const int) row_cells;
  BUFFER(const int) slice_starts;
  BUFFER(const int) columns;
  BUFFER(real) weights;
  BUFFER(real) vectors;
} assembly_buffers;

typedef struct {
  BUFFER(const int) slice_starts;
  BUFFER(const int) columns;
  BUFFER(const real) weights;
  BUFFER(real) vectors;
  BUFFER(iteration_state) state;
  BUFFER(accumulator) reduced;
} iteration_buffers;
