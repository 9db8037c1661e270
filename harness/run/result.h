/* What one trial found. It holds no pointers, since it comes back from a worker process. */
#pragma once

#include "harness/measure/profile.h"
#include "harness/measure/statistics.h"
#include "harness/run/steady.h"
#include "harness/verify/lockstep.h"
#include "harness/verify/oracle.h"
#include "harness/verify/survey.h"

typedef enum {
  VERDICT_FAILED,
  VERDICT_SKIPPED,
  VERDICT_UNCHECKED,
  VERDICT_TOLERANCE,
  VERDICT_BITWISE
} verdict;

extern const char *const VERDICT_NAMES[];

typedef struct {
  char name[32];
  double value;
} named_total;

enum { MOST_WALLS = 32 };

/* Less that of the free stream's pressure. The coefficients are NaN where there is no stream. */
typedef struct {
  char name[128];
  double force[3], lift, drag;
} wall_force;

typedef struct {
  verdict verdict;
  failure why; /* of a failure or a skip */
  char device[256];

  bool has_state; /* it ran as far as it could, and was read back */
  int64_t steps;
  double time, volume;
  int total_count;
  named_total totals[MOST_FIELDS];
  uint64_t digest;
  int wall_count;
  wall_force walls[MOST_WALLS];
  residual_history residuals;
  int64_t device_bytes; /* that the first part allocated */
  bool has_errors;
  error_norms errors[ERROR_QUANTITIES];

  double coverage, tolerance, tolerance_used;
  mismatch first;

  double setup_seconds, solve_seconds, read_seconds;
  double exchange_seconds, reduce_seconds; /* of the last repeat, in the slowest part */
  sample_set repeats;                      /* seconds */
  power_reading power;
  profile kernels;
  bool has_limits;
  ceilings limits;
} result;

static inline void result_add_total(result *found, const char *name, double value) {
  TEXT_FORMAT(found->totals[found->total_count].name, "%s", name);
  found->totals[found->total_count++].value = value;
}

static inline bool result_is_verified(const result *found) { return found->verdict >= VERDICT_TOLERANCE; }

/* No pass, no speed. */
static inline bool result_has_speed(const result *found) {
  return result_is_verified(found) && found->repeats.count > 0;
}
