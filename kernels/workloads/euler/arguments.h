/* The arguments of the Euler kernels, as both kernels and driver see them. */
#pragma once

#include "domain/box.h"
#include "reference/physics/boundary.h"
#include "reference/physics/clock.h"
#include "reference/physics/update.h"

/* The host queues up to this many steps before it looks at the clock. */
#define STEPS_IN_A_BATCH 256

/* Lives on the device, so that the host need not wait for each time step. */
typedef struct {
  real fastest_signal; /* first, so that the struct's buffer is also this maximum's */
  step_clock now;
  int taken;  /* steps of this batch */
  int halted; /* the rest of the batch does nothing */
  real time_steps[STEPS_IN_A_BATCH];
} device_clock;

typedef struct {
  step_limits limits;
  real agreed_step; /* when parts have reduced the step on the host; else negative */
} clock_parameters;

typedef struct {
  BUFFER(device_clock) clock;
} clock_buffers;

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
  BUFFER(real) primitives; /* these three for `staged` only */
  BUFFER(real) slopes;
  BUFFER(real) fluxes; /* one state array for each axis */
} stage_buffers;
