/* Reductions, the prefix sum, the filter and the partition, for any driver. Its program includes the kernels.
 * Nothing here waits for the device but `primitives_read` and `primitives_agree`. */
#pragma once

#include "kernels/solver.h"

#include "kernels/primitives/arguments.h"

typedef struct {
  session *device;
  device_buffer tiles;      /* room for the totals of each level of a scan */
  device_buffer reduced;    /* an accumulator */
  device_buffer host_limbs; /* its sums on their way to the other parts */
} primitives;

/* For a driver's `create`: opens the device with the solver's program, for lists of up to `longest` values.
 */
void primitives_open(primitives *self, session *device, const tuned_solver *solver,
                     const eulermark_problem *problem, const eulermark_harness *harness, int64_t longest);

/* Room for more than `count` values, such that arrays this far apart fall into different sets of a cache. */
static inline int64_t primitives_spacing(int64_t count) { return divide_up(count, 1024) * 1024 + 96; }

/* Launches a TILE_KERNEL. */
void primitives_launch(const primitives *self, const char *kernel, box range, kernel_arguments arguments);

/* A list of `count` integers, and one more. */
device_buffer primitives_allocate_list(const primitives *self, int64_t count);
int primitives_read(const primitives *self, device_buffer integers, int64_t index);
void primitives_clear(const primitives *self, device_buffer integers, int64_t count);

/* Gives each index the sum of the values before it, and one more index the total, which must fit an int. The
 * two buffers may be one. */
void primitives_prefix_sum(const primitives *self, device_buffer values, device_buffer sums, int64_t count);

/* Each flag is 0 or 1. Both list the flagged indices, rising, and put their number in `total`. A partition
 * goes on with the other indices, also rising. */
void primitives_filter(const primitives *self, device_buffer flags, device_buffer list, int64_t count,
                       device_buffer total);
void primitives_partition(const primitives *self, device_buffer flags, device_buffer list, int64_t count,
                          device_buffer total);

/* Makes the sum in `reduced` the one over all parts. */
void primitives_agree(const primitives *self, const eulermark_problem *problem,
                      const eulermark_harness *harness);

/* For a solver's `list_kernels`. A null ends the names. */
int primitives_list_kernels(const device_choice *choice, kernel_resources *kernels, const char *const *names);

/* Of one of these kernels, or of a common one; zeros for any other. */
kernel_cost primitives_cost(const char *kernel, int real_bytes, double flagged_share);
