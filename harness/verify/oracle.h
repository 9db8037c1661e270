/* The expected final state of a run, computed once and shared by every port that is checked on that setup. */
#pragma once

#include "harness/verify/comparison.h"

/* docs/verification.md describes each. The first three compare every cell with an oracle. */
typedef enum {
  CHECK_REFERENCE,
  CHECK_TILING,
  CHECK_RELAY,
  CHECK_CONES,
  CHECK_LOCKSTEP,
  CHECK_NONE,
  CHECK_AUTO
} check_method;

extern const char *const CHECK_NAMES[];

static inline bool check_uses_oracle(check_method method) { return method <= CHECK_RELAY; }

/* It lives in shared memory, with its cells behind it. */
typedef struct {
  size_t bytes;
  int64_t cells[3]; /* of the grid that was solved, which tiling makes smaller than the run's */
  int64_t margin, period;
  run_clock clock;
  cell_block state;
} oracle;

/* The least grid in which every cell of the run has a twin, or false if the state does not repeat. */
bool oracle_tiling_cells(const setup *job, int64_t cells[3]);

oracle *oracle_allocate(const setup *job, check_method method, failure *why);
void oracle_release(oracle *expected);

/* Runs `port` to the end on the oracle's grid, and keeps its state. `choice` is for a built-in port. */
bool oracle_compute(oracle *expected, const setup *job, const device_choice *choice, failure *why);

void oracle_compare(const oracle *expected, const cell_slice *slice, const criteria *rule, comparison *seen);

bool oracle_has_same_steps(const oracle *expected, const instance *port, double tolerance);
