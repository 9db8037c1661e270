/* The arguments of the mesh kernels, as both kernels and driver see them. */
#pragma once

#include "kernels/device_clock.h"
#include "kernels/workloads/unstructured/table_form.h"
#include "reference/physics/high_order.h"

typedef struct {
  table_offsets at;
  index64 spacing; /* between the variables of a state */
  index64 first_ghost;
  ideal_gas gas;
  real weight, cfl;
  int slots, limiter, local_steps, blends;
  int members, points; /* for high order */
  real shares[MOST_POINTS];
} mesh_parameters;

typedef struct {
  BUFFER(real) input;       /* its ghosts are written */
  BUFFER(const real) start; /* of the step; the last stage overwrites it */
  BUFFER(real) output;
  BUFFER(real) maximum; /* the clock */
  BUFFER(const char) tables;
  BUFFER(const mesh_ghost) ghosts;
  BUFFER(real) primitives; /* where no block caches them; a cell's lie together, as do a face's fluxes */
  BUFFER(real) fluxes;     /* for `staged` */

} mesh_buffers;
