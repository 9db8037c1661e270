/* The arguments of the kernels for viscosity, the scalar and tracers, as both kernels and driver see them. */
#pragma once

#include "kernels/workloads/euler/arguments.h"
#include "reference/physics/rim.h"
#include "reference/physics/scalar.h"
#include "reference/physics/tracer.h"
#include "reference/physics/viscous_grid.h"

typedef struct {
  rim_pass pass;
  ideal_gas gas;
  real time_fraction;
} rim_parameters;

typedef struct {
  BUFFER(real) values; /* states, or scalars */
  BUFFER(const boundary) sides;
  BUFFER(const side_options) options;
  BUFFER(const device_clock) clock;
} rim_buffers;

typedef struct {
  layout array;
  index64 flows[2 * DIM]; /* from a cell's index to the flow of mass through each of its faces */
  scheme method;
  transport viscous;
  real weight, steepness;
  int solids;
} option_parameters;

typedef struct {
  BUFFER(const real) input;
  BUFFER(const real) start;
  BUFFER(real) output;
  BUFFER(const device_clock) clock;
  BUFFER(real) maximum;
  BUFFER(real) scalars;
  BUFFER(const real) flows;
} option_buffers;

typedef struct {
  tracer_frame frame;
  int moves, solids;
} tracer_parameters;

typedef struct {
  BUFFER(const real) states;
  BUFFER(tracer) list;
  BUFFER(const device_clock) clock;
} tracer_buffers;
