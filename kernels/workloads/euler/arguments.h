/* The arguments of the Euler kernels, as both kernels and driver see them. */
#pragma once

#include "domain/box.h"
#include "kernels/device_clock.h"
#include "reference/physics/boundary.h"
#include "reference/physics/update.h"

typedef struct {
  layout array;
  index64 first[3], cells[3];
  ideal_gas gas;
  real time_fraction;
} boundary_parameters;

typedef struct {
  BUFFER(real) state;
  BUFFER(const boundary) sides;
  BUFFER(const device_clock) clock;
} boundary_buffers;

typedef struct {
  layout array;
  index64 axis_stride; /* `staged` runs some kernels once for each axis */
  scheme method;
  real weight;
  int axis, limiter, solids;
} stage_parameters;

typedef struct {
  BUFFER(const real) input;
  BUFFER(const real) start; /* of the step; the last stage overwrites it */
  BUFFER(real) output;
  BUFFER(const device_clock) clock;
  BUFFER(real) maximum;
  BUFFER(real) primitives; /* these two for `staged` only */
  BUFFER(real) slopes;
  BUFFER(real) fluxes; /* `staged`: a state array for each axis; `fused`: a scalar's flows of mass */
} stage_buffers;
