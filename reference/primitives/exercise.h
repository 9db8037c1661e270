/* The workload that exercises the primitives: one part's problem, and the plain solver. A step reduces,
 * scans, filters and partitions a list, keeps each result in a field, and draws the next list from all of
 * them. */
#pragma once

#include "reference/primitives/unit_steps.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define PRIMITIVES_SCHEME_VERSION 1

enum { LIST_VALUE, LIST_PREFIX_SUM, LIST_FILTER_PLACE, LIST_PARTITION_PLACE, LIST_REDUCTIONS, LIST_FIELDS };

/* The field of reductions holds these, over and over. */
enum { REDUCED_SUM, REDUCED_MINIMUM, REDUCED_MAXIMUM, REDUCED_FILTER_COUNT, REDUCTIONS };

/* A part is a stretch of the list. */
typedef struct {
  int64_t first, count;
  int part;
} list_problem;

/* What each part finds of its own stretch, and the others must know. Extremes are keys, which rise with them.
 */
enum { OWN_WEIGHTS, OWN_FILTERED, OWN_FLAGGED, OWN_LOW_KEY, OWN_HIGH_KEY, OWN_RESULTS };

/* Gives the sums over the parts before this one, and over all; for the keys, `all` has the highest. */
bool list_share_results(const eulermark_problem *problem, const eulermark_harness *harness,
                        const int64_t own[OWN_RESULTS], int64_t before[OWN_RESULTS],
                        int64_t all[OWN_RESULTS]);

extern const eulermark_port primitives_reference_1d_8, primitives_reference_1d_4;
