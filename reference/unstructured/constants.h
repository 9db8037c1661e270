/* Rounds a mesh problem's description, once, to the constants that the physics works with. */
#pragma once

#include "reference/euler_constants.h"
#include "reference/physics/multislope.h"
#include "reference/unstructured/unstructured.h"

/* A mesh counts lengths as they are, which is what a grid does whose cells are of width 1. */
INLINE eulermark_euler as_unit_grid(const eulermark_unstructured *part) {
  return (eulermark_euler){
      .spacing = {1, 1, 1}, .gamma = part->gamma, .cfl = part->cfl, .longest_step = part->longest_step};
}

INLINE ideal_gas mesh_gas(const eulermark_unstructured *part) {
  eulermark_euler unit = as_unit_grid(part);
  return scheme_of(&unit).gas;
}

INLINE step_limits mesh_limits(const eulermark_unstructured *part, double end) {
  eulermark_euler unit = as_unit_grid(part);
  return limits_of(&unit, end);
}

INLINE face_frame frame_at(const eulermark_unstructured *part, int64_t slot) {
  double exact[4];
  face_frame face;
  unstructured_frame(part, slot, exact);
  EACH (d, DIM) face.normal[d] = (real)exact[d];
  face.area = (real)exact[DIM];
  return face;
}

INLINE cell_size size_at(const eulermark_unstructured *part, int64_t cell) {
  double exact[4];
  unstructured_size(part, cell, exact);
  return (cell_size){(real)exact[0], (real)exact[1], {1, (real)exact[2], (real)exact[3]}};
}

INLINE mesh_ghost ghost_at(const eulermark_unstructured *part, int64_t number) {
  eulermark_ghost ghost = part->ghosts[number];
  boundary side = boundary_of(&part->boundaries[ghost.boundary]);
  return (mesh_ghost){side.outside, frame_at(part, (int64_t)ghost.cell * part->faces + ghost.face),
                      ghost.cell, side.kind};
}
