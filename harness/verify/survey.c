#include "harness/verify/survey.h"

#include "harness/workloads/workload.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With `ids`, a key is `first_key` plus the id's; else keys rise from `first_key`. */
INLINE uint64_t digest_row(const char *values, int real_bytes, uint64_t first_key, uint64_t spacing,
                           const int32_t *ids, int64_t length) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < length; i++) {
    const uint64_t key_and_bits[2] = {first_key + spacing * (ids ? ids[i] : i),
                                      bits_at(values + i * real_bytes, real_bytes)};
    sum += XXH3_64bits(key_and_bits, sizeof key_and_bits);
  }
  return sum;
}

uint64_t digest_of_row(const char *values, int real_bytes, uint64_t first_key, int64_t length) {
  return digest_row(values, real_bytes, first_key, 8, NULL, length);
}

/* A sum of hashes, so that parts and blocks can come in any order. */
static void add_slice_digest(survey *found, const cell_slice *source) {
  box whole = box_of_extents(source->job->points.cells);
  int real_bytes = source->block.real_bytes;
  uint64_t spacing = source->block.fields <= 8 ? 8 : MOST_FIELDS;
  for (row_run run = {0}; box_next_run(source->cells, source->first, source->count, &run);)
    for (int field = 0; field < source->block.fields; field++) {
      const char *values = block_at(&source->block, field, run.done);
      uint64_t key = spacing * (uint64_t)box_index(whole, run.cell) + field;
      found->digest +=
          source->ids ? digest_row(values, real_bytes, field, spacing, source->ids + run.cell[0], run.length)
          : real_bytes == 8 ? digest_row(values, 8, key, spacing, NULL, run.length)
                            : digest_row(values, 4, key, spacing, NULL, run.length);
    }
}

void survey_add_error(survey *found, int kind, double error, double weight) {
  if (!isfinite(weight * error * error)) return;
  exact_sum_add(&found->error_sums[kind], weight * error);
  exact_sum_add(&found->error_squares[kind], weight * error * error);
  found->error_maxima[kind] = fmax(found->error_maxima[kind], error);
}

static void carry_sums(survey *found) {
  for (int i = 0; i < MOST_FIELDS; i++) exact_sum_carry(&found->totals[i]);
  for (int kind = 0; kind < ERROR_QUANTITIES; kind++) {
    exact_sum_carry(&found->error_sums[kind]);
    exact_sum_carry(&found->error_squares[kind]);
  }
}

static void survey_merge(void *into, const void *from, size_t bytes) {
  survey *sum = into;
  const survey *other = from;
  sum->digest += other->digest;
  comparison_merge(&sum->compared, &other->compared, sizeof sum->compared);
  sum->points += other->points;
  if (other->weakest.margin < sum->weakest.margin ||
      (other->weakest.margin == sum->weakest.margin && cell_precedes(other->weakest.cell, sum->weakest.cell)))
    sum->weakest = other->weakest;
  for (int field = 0; field < MOST_FIELDS; field++) {
    exact_sum_merge(&sum->totals[field], &other->totals[field]);
    sum->maxima[field] = fmax(sum->maxima[field], other->maxima[field]);
  }
  for (int quantity = 0; quantity < ERROR_QUANTITIES; quantity++) {
    exact_sum_merge(&sum->error_sums[quantity], &other->error_sums[quantity]);
    exact_sum_merge(&sum->error_squares[quantity], &other->error_squares[quantity]);
    sum->error_maxima[quantity] = fmax(sum->error_maxima[quantity], other->error_maxima[quantity]);
  }
}

typedef struct {
  const survey_request *request;
  survey found[MOST_HELPERS];
} survey_work;

static void survey_slice(void *context, int helper, cell_slice *slice) {
  survey_work *work = context;
  const survey_request *request = work->request;
  survey *found = &work->found[helper];
  add_slice_digest(found, slice);
  if (request->wants_totals) slice->job->kind->survey(slice, request, found);
  carry_sums(found);
  if (request->expected) oracle_compare(request->expected, slice, request->rule, &found->compared);
}

bool survey_take(instance *source, const survey_request *request, survey *found, failure *why) {
  int helpers = instance_helpers(source);
  survey_work work;
  work.request = request;
  for (int i = 0; i < helpers; i++) work.found[i] = (survey){.weakest.margin = INFINITY};
  bool read = instance_visit(source, survey_slice, &work, why);
  *found = (survey){.weakest.margin = INFINITY};
  for (int i = 0; i < helpers; i++) survey_merge(found, &work.found[i], sizeof *found);
  return team_agree(source->member, read, why) &&
         team_agree(source->member, team_merge(source->member, found, sizeof *found, survey_merge), why);
}

error_norms survey_error(const survey *found, double weights, int kind) {
  return (error_norms){exact_sum_value(&found->error_sums[kind]) / weights,
                       sqrt(exact_sum_value(&found->error_squares[kind]) / weights),
                       found->error_maxima[kind]};
}
