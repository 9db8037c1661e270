#include "domain/grid.h"

#include "support/text.h"

#include <math.h>

bool grid_create(int dimensions, const int64_t cells[3], const double lower[3], const double upper[3],
                 grid *mesh, failure *why) {
  /* Leaves room for ghosts, padding and a few hundred bytes a cell. */
  const double most_cells = 0x1p52;
  double padded = 1;
  *mesh = (grid){.dimensions = dimensions, .cells = {1, 1, 1}, .spacing = {1, 1, 1}};
  for (int axis = 0; axis < dimensions; axis++) {
    mesh->cells[axis] = cells[axis];
    mesh->lower[axis] = lower[axis];
    mesh->spacing[axis] = (upper[axis] - lower[axis]) / (double)cells[axis];
    padded *= (double)cells[axis] + 16;
    if (!isnormal(mesh->spacing[axis]))
      return FAIL(why, FAILURE_INPUT, "cells of width %g along %c are out of range", mesh->spacing[axis],
                  'x' + axis);
  }
  if (padded > most_cells)
    return FAIL(why, FAILURE_INPUT, "a grid of %s cells is too large for 64-bit sizes",
                text_of_extents(cells, dimensions).text);
  return true;
}

box box_of_extents(const int64_t cells[3]) { return (box){.upper = {cells[0], cells[1], cells[2]}}; }

box box_intersection(box a, box b) {
  for (int axis = 0; axis < 3; axis++) {
    a.lower[axis] = most_index(a.lower[axis], b.lower[axis]);
    a.upper[axis] = most_index(a.lower[axis], least_index(a.upper[axis], b.upper[axis]));
  }
  return a;
}

box box_around(const int64_t cell[3], int dimensions, int64_t reach) {
  box cells = {{cell[0], cell[1], cell[2]}, {cell[0] + 1, cell[1] + 1, cell[2] + 1}};
  for (int axis = 0; axis < dimensions; axis++) cells = box_widened(cells, axis, reach, reach);
  return cells;
}

void box_cell(box cells, int64_t index, int64_t cell[3]) {
  for (int axis = 0; axis < 3; axis++) {
    cell[axis] = cells.lower[axis] + index % box_extent(cells, axis);
    index /= box_extent(cells, axis);
  }
}

double grid_cell_volume(const grid *mesh) { return mesh->spacing[0] * mesh->spacing[1] * mesh->spacing[2]; }

layout layout_with_ghosts(int dimensions, const int64_t cells[3], int depth) {
  /* An odd number of STAGGERs apart, the fields of one cell fall into different cache sets. */
  enum { ALIGNMENT = 8, SHORT_ROW = 56, STAGGER = 144, PAGE = 1024 };
  int64_t row = cells[0] + 2L * depth, rows = cells[1] + (dimensions > 1 ? 2 * depth : 0);
  if (row > SHORT_ROW) row = divide_up(row, ALIGNMENT) * ALIGNMENT;
  layout array = {.origin = 2L * ALIGNMENT, .stride = {1, row, row * rows}};
  int64_t used = cells[0] + depth;
  for (int axis = 1; axis < dimensions && axis < 3; axis++) {
    array.origin += depth * array.stride[axis];
    used += (cells[axis] + depth - 1) * array.stride[axis];
  }
  array.size = divide_up(array.origin + used, PAGE) * PAGE + STAGGER;
  return array;
}

bool box_next_run(box cells, int64_t first, int64_t count, row_run *run) {
  run->done += run->length;
  if (run->done == count) return false;
  if (run->done == 0) {
    box_cell(cells, first, run->cell);
  } else {
    run->cell[0] = cells.lower[0];
    if (++run->cell[1] == cells.upper[1]) {
      run->cell[1] = cells.lower[1];
      run->cell[2]++;
    }
  }
  run->length = least_index(cells.upper[0] - run->cell[0], count - run->done);
  return true;
}
