#include "reference/primitives/exercise.h"

#include <stdlib.h>
#include <string.h>

/* Each part fills its own row of a table of zeros, so that the sum of the tables holds them all. */
bool list_share_results(const eulermark_problem *problem, const eulermark_harness *harness,
                        const int64_t own[OWN_RESULTS], int64_t before[OWN_RESULTS],
                        int64_t all[OWN_RESULTS]) {
  const int self = ((const list_problem *)problem->details)->part;
  int64_t(*table)[OWN_RESULTS] = calloc((size_t)problem->parts, sizeof *table);
  if (table) memcpy(table[self], own, sizeof *table);
  bool shared = table && !harness->reduce_sums(harness->context, *table, problem->parts * OWN_RESULTS);
  for (int n = 0; n < OWN_RESULTS; n++) before[n] = all[n] = 0;
  for (int part = 0; shared && part < problem->parts; part++)
    for (int n = 0; n < OWN_RESULTS; n++) {
      if (part == self) before[n] = all[n];
      if (n < OWN_LOW_KEY)
        all[n] += table[part][n];
      else if ((uint64_t)table[part][n] > (uint64_t)all[n])
        all[n] = table[part][n];
    }
  free(table);
  return shared;
}
