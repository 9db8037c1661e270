/* The oracle of the primitives: one loop counts, and one gives each value its places. */
#include "reference/port_table.h"
#include "reference/primitives/draw.h"
#include "reference/primitives/exercise.h"
#include "reference/primitives/plain_sum.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const list_problem *list;
  const eulermark_harness *harness;
  short_text processor;
  real *fields[LIST_FIELDS];
} solver;

static bool reduce(const solver *s, int64_t before[OWN_RESULTS], int64_t all[OWN_RESULTS],
                   real reduced[REDUCTIONS]) {
  const real *values = s->fields[LIST_VALUE];
  int64_t own[OWN_RESULTS] = {0};
  plain_sum sum = {0};
  real lowest = values[0], highest = values[0];
  for (int64_t i = 0; i < s->list->count; i++) {
    plain_sum_add(&sum, values[i]);
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
    own[OWN_WEIGHTS] += weight_of(values[i]);
    own[OWN_FILTERED] += passes_filter(values[i]);
    own[OWN_FLAGGED] += goes_first(values[i]);
  }
  own[OWN_LOW_KEY] = (int64_t)key_of_rank(extreme_rank(lowest, MINIMUM));
  own[OWN_HIGH_KEY] = (int64_t)key_of_rank(extreme_rank(highest, MAXIMUM));
  if (!plain_sum_total(&sum, s->harness, &reduced[REDUCED_SUM]) ||
      !list_share_results(s->problem, s->harness, own, before, all))
    return false;
  reduced[REDUCED_MINIMUM] = extreme_of_key(all[OWN_LOW_KEY], MINIMUM);
  reduced[REDUCED_MAXIMUM] = extreme_of_key(all[OWN_HIGH_KEY], MAXIMUM);
  reduced[REDUCED_FILTER_COUNT] = real_of_whole((int)all[OWN_FILTERED]);
  return true;
}

static bool take_step(const solver *s) {
  int64_t before[OWN_RESULTS], all[OWN_RESULTS];
  real reduced[REDUCTIONS], *const *f = s->fields;
  if (!reduce(s, before, all, reduced)) return false;
  int weights = (int)before[OWN_WEIGHTS], filtered = (int)before[OWN_FILTERED],
      first = (int)before[OWN_FLAGGED],
      second = (int)(all[OWN_FLAGGED] + s->list->first - before[OWN_FLAGGED]);
  for (int64_t i = 0; i < s->list->count; i++) {
    real value = f[LIST_VALUE][i];
    f[LIST_PREFIX_SUM][i] = real_of_whole(weights);
    weights += weight_of(value);
    f[LIST_FILTER_PLACE][i] = real_of_whole(passes_filter(value) ? filtered++ : -1);
    f[LIST_PARTITION_PLACE][i] = real_of_whole(goes_first(value) ? first++ : second++);
    f[LIST_REDUCTIONS][i] = reduced[(s->list->first + i) % REDUCTIONS];
    f[LIST_VALUE][i] = next_value(value, f[LIST_PREFIX_SUM][i], f[LIST_FILTER_PLACE][i],
                                  f[LIST_PARTITION_PLACE][i], f[LIST_REDUCTIONS][i]);
  }
  return true;
}

static const char *advance(void *handle, eulermark_steps *steps) {
  const solver *s = handle;
  const int64_t wanted = steps->count;
  bool agreed = agree_on_unit_steps(s->problem, s->harness);
  for (steps->count = 0; steps->count < wanted && (agreed = agreed && take_step(s));) note_unit_step(steps);
  return agreed ? NULL : "the other parts could not be reached";
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  memcpy(((solver *)handle)->fields[field] + first, values, count * sizeof(real));
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  memcpy(values, ((solver *)handle)->fields[field] + first, count * sizeof(real));
  return NULL;
}

/* One allocation: the solver, then its fields. */
static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const list_problem *list = problem->details;
  solver *s = *handle = malloc(sizeof *s + LIST_FIELDS * list->count * sizeof(real));
  if (!s) return "out of memory";
  *s = (solver){problem, list, harness, host_processor_name()};
  for (int field = 0; field < LIST_FIELDS; field++) s->fields[field] = (real *)(s + 1) + field * list->count;
  return NULL;
}

static void destroy(void *handle) { free(handle); }

DEFINE_PORT(primitives_reference, "reference", supports_any_problem, processor.text);
