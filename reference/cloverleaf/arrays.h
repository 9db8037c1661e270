/* The arrays of a CloverLeaf step. Each has a value at every node; a cell's value is at its low left node,
 * and a face's at its low end. */
#pragma once

#include "domain/box.h"

#define CLOVERLEAF_DEPTH 2
#define MOST_IN_A_GROUP 6

/* Arrays whose ghosts are filled together lie side by side. A y array follows its x array, and an energy its
 * density. */
enum {
  STRESS, /* the viscosity, and then the half step's pressure plus that */
  VELOCITY_X,
  VELOCITY_Y,
  VOLUME_FLUX_X,
  VOLUME_FLUX_Y,
  MOVED_X, /* the velocity after the Lagrangian step */
  MOVED_Y,
  SWEPT_X, /* the velocity after the first sweep */
  SWEPT_Y,
  CELL_DENSITY,
  CELL_ENERGY,
  FUSED_ARRAYS,
  NODE_FLUX = FUSED_ARRAYS,
  NODE_MASS_BEFORE,
  NODE_MASS_AFTER,
  MOMENTUM_FLUX_X,
  MOMENTUM_FLUX_Y,
  STAGED_ARRAYS,

  /* These take the place of arrays that are no longer needed. */
  MOVED_DENSITY = SWEPT_X,
  SWEPT_DENSITY = STRESS,
  FIRST_MASS_FLUX = VELOCITY_Y,
  SECOND_MASS_FLUX = MOVED_Y,
  ENERGY_FLUX = MOMENTUM_FLUX_X,
  KINETIC_ENERGY = STRESS
};

/* A sweep of the remap, with the arrays that it reads and writes. */
typedef struct {
  int axis, is_first;
  int density, velocity, new_density, new_velocity, mass_flux;
} sweep;

INLINE sweep sweep_of(int axis, int is_first) {
  sweep first = {axis, 1, MOVED_DENSITY, MOVED_X, SWEPT_DENSITY, SWEPT_X, FIRST_MASS_FLUX};
  sweep second = {axis, 0, SWEPT_DENSITY, SWEPT_X, CELL_DENSITY, VELOCITY_X, SECOND_MASS_FLUX};
  return is_first ? first : second;
}

/* A part's points within the whole grid of `cells`. */
typedef struct {
  index64 first[2], points[2], cells[2];
} part_place;

INLINE box own_points(part_place place) {
  box points = {{0, 0, 0}, {place.points[0], place.points[1], 1}};
  return points;
}

INLINE box own_cells(part_place place) {
  box cells = own_points(place);
  cells.upper[0] = least_index(place.points[0], place.cells[0] - place.first[0]);
  cells.upper[1] = least_index(place.points[1], place.cells[1] - place.first[1]);
  return cells;
}

INLINE box padded(box points, int below, int above) {
  return box_widened(box_widened(points, 0, below, above), 1, below, above);
}
