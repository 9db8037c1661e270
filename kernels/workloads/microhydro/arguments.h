/* The arguments of MicroHydro's kernels, as both kernels and driver see them. */
#pragma once

#include "domain/box.h"
#include "kernels/workloads/microhydro/arrays.h"
#include "reference/microhydro/physics.h"

/* The host queues up to this many steps before it looks at the clock. */
#define HYDRO_BATCH 128

/* Lives on the device, so that the host need not wait for each time step. */
typedef struct {
  real highest_rate; /* first, so that the struct's buffer is also this maximum's */
  hydro_clock clock;
  real owed_step; /* `fused` moves the nodes a step late */
  int taken;      /* steps of this batch */
  int halted;     /* the rest of the batch does nothing */
  real time_steps[HYDRO_BATCH];
} batch_clock;

typedef struct {
  index64 spacing; /* between the arrays of points in a buffer; CORNERS times that for corners */
  box held;
  index64 cells[3];
  hydro_constants constants;
  step_limits limits;
  real agreed_step; /* when parts have reduced the step on the host; else negative */
  int is_settling;  /* the move that `fused` owes is being made, even if the clock has halted */
} hydro_parameters;

typedef struct {
  BUFFER(real) state;
  BUFFER(real) derived;
  BUFFER(real) corners; /* for each axis, the corners' areas in `staged` and their forces in `fused` */
  BUFFER(int) cell_nodes;
  BUFFER(int) node_corners;
  BUFFER(int) walls; /* three bits for each corner of a point's cell: the axes along which it cannot move */
  BUFFER(batch_clock) batch;
  BUFFER(real) maximum;
} hydro_buffers;

/* Within a kernel. */
#define STATE(field) (b.state + (field)*p.spacing)
#define DERIVED(array) (b.derived + (array)*p.spacing)
#define CORNER_ARRAY(axis) (b.corners + (axis)*p.spacing * CORNERS)

/* An array of corners has two halves, for the cells' lower and upper faces, so that a layer of nodes reads
 * one half of each layer of cells from end to end. A half holds a block of points' first corners, then their
 * second, and so on. */
#define CORNER_IN_BLOCK(block, lane, n)                                                                      \
  ((n) / 4 * p.spacing * 4 + (block)*4 + (index64)((n) % 4 * BLOCK_POINTS) + (lane))
