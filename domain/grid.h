/* Uniform Cartesian grids, and the arrays that hold a part of one. */
#pragma once

#include "domain/box.h"
#include "support/failure.h"

typedef struct {
  int dimensions;
  int64_t cells[3];
  double lower[3], spacing[3];
} grid;

/* Refuses a grid whose arrays could not be indexed in 64 bits. */
bool grid_create(int dimensions, const int64_t cells[3], const double lower[3], const double upper[3],
                 grid *mesh, failure *why);

box box_of_extents(const int64_t cells[3]);
box box_intersection(box a, box b);

/* The coordinates of the cell that comes `index`th in a box, x fastest. */
void box_cell(box cells, int64_t index, int64_t cell[3]);

static inline int64_t box_index(box cells, const int64_t cell[3]) {
  int64_t row = (cell[2] - cells.lower[2]) * box_extent(cells, 1) + (cell[1] - cells.lower[1]);
  return row * box_extent(cells, 0) + (cell[0] - cells.lower[0]);
}

static inline bool cell_precedes(const int64_t a[3], const int64_t b[3]) {
  return a[2] != b[2] ? a[2] < b[2] : a[1] != b[1] ? a[1] < b[1] : a[0] < b[0];
}

/* The cells within `reach` of one, along each of the first `dimensions` axes. */
box box_around(const int64_t cell[3], int dimensions, int64_t reach);

static inline int64_t grid_size(const grid *mesh) { return mesh->cells[0] * mesh->cells[1] * mesh->cells[2]; }

static inline double grid_centre(const grid *mesh, int axis, int64_t cell) {
  return mesh->lower[axis] + ((double)cell + 0.5) * mesh->spacing[axis];
}

double grid_cell_volume(const grid *mesh);

/* Room for `depth` ghosts on both sides of each axis in use, with long rows aligned. */
layout layout_with_ghosts(int dimensions, const int64_t cells[3], int depth);

/* A stretch of cells that are neighbours along x. */
typedef struct {
  int64_t cell[3], length;
  int64_t done; /* cells that came before it */
} row_run;

/* Walks `count` cells of a box from its `first`, a row at a time; start with a zeroed `run`. */
bool box_next_run(box cells, int64_t first, int64_t count, row_run *run);
