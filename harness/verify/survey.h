/* What the harness learns from one pass over a final state: digest, totals, errors, and whether it is
 * physical. */
#pragma once

#include "harness/run/instance.h"
#include "harness/verify/exact_solution.h"
#include "harness/verify/exact_sum.h"
#include "harness/verify/oracle.h"

enum { ERROR_DENSITY, ERROR_VELOCITY, ERROR_PRESSURE, ERROR_QUANTITIES };

typedef struct {
  double l1, l2, maximum;
} error_norms;

typedef struct {
  uint64_t digest;
  int64_t fluid_cells;
  exact_sum totals[MOST_FIELDS];
  /* The cell whose pressure is the smallest share of its energy; with no share above zero it is not physical.
   */
  struct {
    double share, density, pressure;
    int64_t cell[3];
  } weakest;
  exact_sum error_sums[ERROR_QUANTITIES], error_squares[ERROR_QUANTITIES];
  double error_maxima[ERROR_QUANTITIES];
  comparison compared; /* with the oracle */
} survey;

/* The digest is always taken; alone it is several times faster than the rest. */
typedef struct {
  bool wants_totals;
  exact_solution exact;
  const oracle *expected;
  const criteria *rule;
} survey_request;

/* Of the whole grid: every member of the instance's team calls it. */
bool survey_take(instance *source, const survey_request *request, survey *found, failure *why);

static inline bool survey_is_physical(const survey *found) { return found->weakest.share > 0; }
error_norms survey_error(const survey *found, const setup *job, int quantity);
