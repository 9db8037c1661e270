/* The arguments of the CloverLeaf kernels, as both kernels and driver see them. */
#pragma once

#include "reference/cloverleaf/pace.h"
#include "reference/cloverleaf/physics.h"
#include "reference/cloverleaf/walls.h"

/* The host queues up to this many steps before it looks at the clock. */
#define BATCH_LENGTH 64

enum { RUNNING, HALTED_AT_END, HALTED_BY_SHORT_STEP };

/* Lives on the device, so that the host need not wait for each time step. */
typedef struct {
  real squared_rate; /* first, so that the struct's buffer is also this maximum's */
  step_clock now;
  int taken, halted; /* once it has halted, the rest of the batch does nothing */
  real lengths[BATCH_LENGTH];
} batch_clock;

typedef struct {
  pace_rule rule;
  real agreed_step; /* when parts have reduced the step on the host; else negative */
} pace_parameters;

typedef struct {
  BUFFER(batch_clock) clock;
} pace_buffers;

typedef struct {
  layout array;
  part_place place;
  array_group group;
} wall_parameters;

typedef struct {
  layout array;
  part_place place;
  cell_metrics metrics;
  sweep way; /* for `staged`; a fused kernel knows its own */
} step_parameters;

typedef struct {
  BUFFER(real) arrays;
  BUFFER(const batch_clock) clock;
  BUFFER(real) maximum;
} step_buffers;
