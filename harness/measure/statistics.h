/* Repeated timings, and how far their median can be trusted. */
#pragma once

#include <stdbool.h>

enum { MOST_SAMPLES = 200 };

typedef struct {
  int count;
  double values[MOST_SAMPLES];
} sample_set;

/* The interval comes from the order of the samples, so it assumes no distribution. Its confidence is the
 * least at or above 95%, or the most that fewer than six samples allow. */
typedef struct {
  double median, low, high, confidence;
} estimate;

estimate estimate_of(const sample_set *samples);

/* Half the interval, over the median. */
static inline double estimate_spread(estimate middle) {
  return (middle.high - middle.low) / (2 * middle.median);
}
static inline bool estimate_is_noisy(estimate middle) { return estimate_spread(middle) > 0.03; }

bool samples_suffice(const sample_set *samples, double elapsed, double budget);
