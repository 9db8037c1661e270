/* The arguments of the viscous kernels on a mesh, as both kernels and driver see them. */
#pragma once

#include "kernels/device_clock.h"
#include "reference/unstructured/viscous_pass.h"

typedef struct {
  index64 spacing, stride;
  transport diffusion;
  ideal_gas gas;
  int slots, first_ghost;
} viscous_parameters;

typedef struct {
  BUFFER(real) state;
  BUFFER(real) maximum; /* the clock */
  BUFFER(const int) neighbours;
  BUFFER(const real) geometry;
  BUFFER(real) motions;
  BUFFER(real) gradients;
  BUFFER(const wall_ghost) walls;
} viscous_buffers;
