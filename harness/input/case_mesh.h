/* The mesh of a case: read from its file or cut from its grid, with its periodic boundaries joined. */
#pragma once

#include "harness/input/setup.h"

/* Sets `elements` and `cells`, makes the cells the points, and adds the mesh to the hash. A file also gives
 * the case its dimensions and bounds. Every name in the case's `named_sides` must be a boundary. */
bool setup_find_mesh(setup *job, failure *why);

/* The line of [boundary] that governs a boundary of the mesh. */
const named_side *setup_side_of(const setup *job, int boundary);

/* A list of `count` points. */
static inline grid points_in_list(int64_t count) { return (grid){1, {count, 1, 1}, .spacing = {1, 1, 1}}; }

static inline int shape_cells_in_a_box(int kind) {
  return kind == CELL_TRIANGLE || kind == CELL_PRISM ? 2 : kind == CELL_TETRAHEDRON ? 6 : 1;
}
