/* Faults that the self-test plants in the serial backend and its port, for an fp64 case. Most need a 2D Euler
 * case. */
#pragma once

#include "harness/run/trial.h"

typedef enum {
  FAULT_NONE,
  FAULT_ONE_ULP,
  FAULT_STALE_GHOSTS,
  FAULT_SKIPPED_ROW,
  FAULT_EMPTY_KERNEL,
  FAULT_NAN,
  FAULT_UNWRITTEN_OUTPUT,
  FAULT_CONTRACTION,
  FAULT_FLUSHED_SUBNORMALS,
  FAULT_FP32,
  FAULT_WRONG_TIME_STEP,
  FAULT_SKIPPED_STEP,
  FAULT_DEFERRED_WORK,
  FAULT_TILE_SEAM,
  FAULT_DROPPED_HALO,
  FAULT_SWAPPED_HALO,
  FAULT_WRONG_LIMITER,
  FAULT_CRASH,
  FAULT_HANG,
  FAULT_ROUNDING_MODE,
  FAULT_MISSED_LAUNCH, /* of the kernel named, in any workload */
  FAULT_WRONG_READ     /* one ulp in one value, once a step has been taken */
} fault;

/* Faults that come and go strike in this step, and those of one cell at this cell. */
enum { FAULT_STEP = 3, FAULT_X = 17, FAULT_Y = 9 };

sabotage fault_plant(fault chosen, const char *kernel);
