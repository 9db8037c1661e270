#include "harness/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

estimate estimate_of(const sample_set *samples) {
  sample_set sorted = *samples;
  int n = sorted.count, trimmed = 0;
  if (n == 0) return (estimate){NAN, NAN, NAN, 0};
  qsort(sorted.values, (size_t)n, sizeof(double), ascending);
  /* The chance that at most `trimmed` samples fall below the true median is a binomial tail. */
  double term = ldexp(1, -n), tail = term;
  for (;; trimmed++) {
    term *= (double)(n - trimmed) / (trimmed + 1);
    if (tail + term > 0.025) break;
    tail += term;
  }
  return (estimate){(sorted.values[(n - 1) / 2] + sorted.values[n / 2]) / 2, sorted.values[trimmed],
                    sorted.values[n - 1 - trimmed], 1 - 2 * tail};
}

bool samples_suffice(const sample_set *samples, double elapsed, double budget) {
  if (samples->count == MOST_SAMPLES || (samples->count >= 3 && elapsed >= budget)) return true;
  return samples->count >= 6 && estimate_spread(estimate_of(samples)) <= 0.01;
}
