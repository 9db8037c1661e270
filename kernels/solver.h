/* What a workload's kernels offer the harness: a driver that runs them on any backend, and what they cost. */
#pragma once

#include "kernels/halo_link.h"

enum { MOST_LISTED_KERNELS = 48 };

/* The work of a kernel for each of its indices; docs/profiling.md gives the convention. */
typedef struct {
  double flops, bytes;
} kernel_cost;

typedef struct {
  /* Its `create` must be given the callbacks of a `driver_harness`. */
  const eulermark_port *(*driver)(const eulermark_problem *problem);
  /* The memory of the device that it needs. */
  int64_t (*bytes)(const eulermark_problem *problem, const device_choice *choice);
  /* Why the device cannot run the problem in this precision, memory or group shape. */
  bool (*fits)(const eulermark_problem *problem, const device_choice *choice, failure *why);
  void (*source)(const eulermark_problem *problem, const device_choice *choice, kernel_source *source);
  /* The names and group sizes of the kernels that a step launches. */
  int (*list_kernels)(const eulermark_problem *problem, const device_choice *choice,
                      kernel_resources *kernels);
  kernel_cost (*cost)(const eulermark_problem *problem, const device_choice *choice, const char *kernel);
  /* The tiles at whose seams a fault would show; null if there are none. */
  launch_shape (*tiles)(const eulermark_problem *problem, const device_choice *choice);
} tuned_solver;

/* The part of `fits` that all share: the precision, the memory, and the largest single buffer. */
bool solver_fits_device(const eulermark_problem *problem, const device_info *info, int64_t bytes,
                        int64_t largest, failure *why);

/* Starts the program of this name: its text with the common definitions and DIM, and its native kernels. */
void source_for(kernel_source *source, const char *name, const char *text, int dimensions,
                const eulermark_problem *problem, const device_info *info);

/* Appends to a list of kernels, unless the name is there already. */
void list_kernel(kernel_resources *kernels, int *count, const char *name, int group_size);

/* Defines the port header's limiters and boundaries, which the shared physics names. */
void source_define_port_constants(kernel_source *source);
