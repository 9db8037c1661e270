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
  int64_t points;                /* that were noted */
  exact_sum totals[MOST_FIELDS]; /* as the workload numbers them, as is `maxima`, which starts at zero */
  double maxima[MOST_FIELDS];
  /* The point with the least margin; with none above zero the state is not physical. */
  struct {
    double margin, watched[2];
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

static inline bool survey_is_physical(const survey *found) { return found->weakest.margin > 0; }

/* `margin` says how far within the physical range a point is, and is not NaN. In a list, `cell` is its id. */
static inline void survey_note_point(survey *found, const int64_t cell[3], double margin, double first,
                                     double second) {
  found->points++;
  if (margin >= found->weakest.margin) return;
  found->weakest.margin = margin;
  found->weakest.watched[0] = first;
  found->weakest.watched[1] = second;
  memcpy(found->weakest.cell, cell, sizeof found->weakest.cell);
}

/* The norms are means over the weights that were added, whose sum is `weights`. */
void survey_add_error(survey *found, int kind, double error, double weight);
error_norms survey_error(const survey *found, double weights, int kind);

/* The share of a digest of one field's values at `length` points. The first's key is 8 times its index, plus
 * the field. */
uint64_t digest_of_row(const char *values, int real_bytes, uint64_t first_key, int64_t length);
