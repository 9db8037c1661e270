/* Checks that any workload's kernels must pass. `run` is a case with its options. Each skips the test if its
 * tool is absent. */
#pragma once

#include <stddef.h>

/* It is not thread-safe, so only one part may be on OpenCL. */
void assert_clean_under_oclgrind(const char *run);

/* Compiles for sm_90 or gfx90a. Returns how many kernels the last result has. */
size_t assert_no_spills(const char *backend, const char *run);

/* On the stand-in of that vendor's library. */
void assert_bitwise_on_stand_in(const char *backend, const char *run);

/* Both of those. */
void assert_runs_on_stand_in(const char *backend, const char *run);

void assert_bitwise_on_ranks(int ranks, const char *run);
