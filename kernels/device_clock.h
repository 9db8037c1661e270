/* A clock that lives on the device, so that the host need not wait for each time step. */
#pragma once

#include "reference/physics/clock.h"

/* The host queues up to this many steps before it looks at the clock. */
#define STEPS_IN_A_BATCH 256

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
