/* The arguments of the primitives' kernels, as both kernels and drivers see them. */
#pragma once

#include "kernels/common_arguments.h"
#include "reference/primitives/long_sum.h"

/* The indices of a tile that fall to each item of a group, and to a CPU's task. */
enum { GROUP_SHARE = 4, TASK_SHARE = 1024 };

/* Tiles take turns among the copies of a sum, so that their atomics seldom meet. */
enum { SUM_COPIES = 8 };

/* What the tiles of a reduction add to. It starts as zeros, and the kernel that takes the result clears it.
 */
typedef struct {
  index64 sums[SUM_COPIES][LONG_SUM_SLOTS];
  unsigned long extremes[2]; /* keys of the minimum and the maximum */
} accumulator;

typedef struct {
  BUFFER(const real) values;
  BUFFER(accumulator) into;
} reduction_buffers;

typedef struct {
  BUFFER(int) values;
} integer_buffers;

typedef struct {
  index64 count;
} scan_parameters;

typedef struct {
  BUFFER(const int) input;
  BUFFER(int) output;
  BUFFER(int) tiles; /* each tile's total; later the sum of the totals before it, and at the end of all */
  BUFFER(int) total;
} scan_buffers;
