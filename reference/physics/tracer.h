/* Massless tracers on a grid: Heun's method on the velocity interpolated between cell centres. Lengths are in
 * cells, and a place is kept as the way from where the tracer began, so its bits do not depend on the part.
 */
#pragma once

#include "domain/box.h"
#include "reference/physics/gas.h"

typedef struct {
  index64 home[DIM]; /* the cell of the whole grid at whose centre it began */
  real moved[DIM], velocity[DIM];
} tracer;

/* A part's place in the whole grid. */
typedef struct {
  layout array;
  index64 first[3], cells[3], grid[3];
  real aspect[3];
  int periodic[3];
} tracer_frame;

INLINE index64 rounded_down(real x) {
  index64 whole = (index64)x;
  return whole - ((real)whole > x);
}

INLINE index64 cells_moved(real moved) { return rounded_down(moved + HALF); }

/* The tracer's cell along an axis, counted from the part's first. One that has left the grid stays with the
 * last cell. */
INLINE index64 tracer_cell(tracer_frame f, tracer t, int axis) {
  index64 cell = t.home[axis] + cells_moved(t.moved[axis]), within = cell - f.first[axis],
          grid = f.grid[axis];
  if (!f.periodic[axis]) return least_index(most_index(cell, 0), grid - 1) - f.first[axis];
  return within >= 0 && within < grid ? within : (within % grid + grid) % grid;
}

INLINE int tracer_has_left(tracer_frame f, tracer t) {
  int left = 0;
  EACH (d, DIM) {
    index64 cell = t.home[d] + cells_moved(t.moved[d]);
    left |= (f.periodic[d] == 0) & ((cell < 0) | (cell >= f.grid[d]));
  }
  return left;
}

/* Never beyond the ghosts, even where rounding has made a long way coarse. */
INLINE index64 offset_within_ghosts(tracer_frame f, index64 cell, int axis) {
  return least_index(most_index(cell, -2), f.cells[axis]) * f.array.stride[axis];
}

/* `home` is counted from the part's first cell, around periodic sides. A solid is at rest. */
INLINE void interpolate_velocity(tracer_frame f, GLOBAL const real *states, const index64 home[DIM],
                                 const real moved[DIM], real velocity[DIM]) {
  index64 lowest = f.array.origin;
  real share[DIM];
  EACH (d, DIM) {
    index64 whole = rounded_down(moved[d]);
    lowest += offset_within_ghosts(f, home[d] + whole, d);
    share[d] = moved[d] - (real)whole;
    velocity[d] = 0;
  }
  EACH (corner, 1 << DIM) {
    index64 cell = lowest;
    real weight = 1;
    EACH (d, DIM) {
      cell += corner >> d & 1 ? f.array.stride[d] : 0;
      weight *= corner >> d & 1 ? share[d] : 1 - share[d];
    }
    weight = DIVIDE(weight, states[cell] == 0 ? 1 : states[cell]);
    EACH (d, DIM) velocity[d] = FMA(weight, states[VELOCITY(d) * f.array.size + cell], velocity[d]);
  }
  EACH (d, DIM) velocity[d] *= f.aspect[d];
}

/* A stable step is well within this; a NaN gives a cell too. */
INLINE real at_most_a_cell(real way) { return greater(lesser(way, 1), -1); }

/* `states` are those at the step's end. A step of zero finds the velocity that the first step needs. */
INLINE tracer tracer_step(tracer_frame f, GLOBAL const real *states, tracer t, real dt_over_dx, int solids) {
  if (tracer_has_left(f, t)) return t;
  index64 home[DIM];
  real guess[DIM], ahead[DIM];
  EACH (d, DIM) {
    home[d] = tracer_cell(f, t, d) - cells_moved(t.moved[d]);
    guess[d] = t.moved[d] + at_most_a_cell(dt_over_dx * t.velocity[d]);
  }
  interpolate_velocity(f, states, home, guess, ahead);
  /* It slides along an obstacle: the part of a move that would end in one is not made. */
  EACH (axis, DIM) {
    real moved = t.moved[axis] + at_most_a_cell(HALF * dt_over_dx * (t.velocity[axis] + ahead[axis]));
    index64 cell = f.array.origin;
    EACH (d, DIM) cell += offset_within_ghosts(f, home[d] + cells_moved(d == axis ? moved : t.moved[d]), d);
    if (dt_over_dx > 0 && !(solids && states[cell] == 0)) t.moved[axis] = moved;
  }
  interpolate_velocity(f, states, home, t.moved, t.velocity);
  return t;
}
