/* The arguments of the kernels around the primitives, as both kernels and the driver see them. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "reference/physics/host.h"

/* One buffer holds these lists of integers, and one the fields, `spacing` apart. */
enum { WEIGHTS, FILTER_FLAGS, PARTITION_FLAGS, PREFIX_SUMS, FILTERED, PARTITIONED, LISTS };
enum { VALUES, PREFIX_FIELD, FILTER_FIELD, PARTITION_FIELD, REDUCTIONS_FIELD };

typedef struct {
  real reduced[4];
  int filtered, flagged; /* in this part */
} step_results;

/* What the other parts add; zeros if there are none. */
typedef struct {
  index64 spacing;
  int first, weights_before, filtered_before, filtered_elsewhere, flagged_before, flagged_after;
} list_parameters;

typedef struct {
  BUFFER(real) fields;
  BUFFER(int) lists;
  BUFFER(step_results) results;
  BUFFER(accumulator) reduced;
} list_buffers;
