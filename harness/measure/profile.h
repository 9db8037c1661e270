/* Where a run's time and energy go. */
#pragma once

#include "kernels/workloads/ceilings/ceilings.h"

enum { MOST_PROFILE_ROWS = 64 };

typedef enum { ROW_KERNEL, ROW_COPY, ROW_HOST } row_kind;

/* Totals over the run, and over all its parts. */
typedef struct {
  kernel_resources resources; /* with the row's name */
  row_kind kind;
  run_phase phase;
  int64_t calls;
  double seconds, flops, bytes; /* the last two are modelled */
  bool is_counted;
  kernel_counters counted;
} profile_row;

typedef struct {
  int row_count;
  profile_row rows[MOST_PROFILE_ROWS];
  bool is_cut_short;     /* the run made more calls than can be timed */
  double traced_seconds; /* of its steps */
  timing_notes notes;
  failure not_counted;
} profile;

typedef struct {
  char source[16];
  double joules_per_cell_step, watts, core_megahertz, memory_megahertz;
  uint64_t throttle_reasons;
  failure absent;
} power_reading;

/* A row's place under the ceilings. NaN where there is nothing to say. */
typedef struct {
  double bytes_per_second, flops_per_second, intensity, share;
  const char *limit; /* "memory", "arithmetic", "launch", "transfer" or null */
} roofline_point;

roofline_point roofline_of(const profile_row *row, const ceilings *limits, int real_bytes);

/* The seconds that the rows of the steps add up to. */
double profile_step_seconds(const profile *table);
