#include "harness/verify/survey.h"

#include "harness/input/initial_state.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

INLINE uint64_t digest_row(const char *values, int real_bytes, uint64_t first_key, int64_t length) {
  uint64_t sum = 0;
  for (int64_t i = 0; i < length; i++) {
    const uint64_t key_and_bits[2] = {first_key + 8 * i, bits_at(values + i * real_bytes, real_bytes)};
    sum += XXH3_64bits(key_and_bits, sizeof key_and_bits);
  }
  return sum;
}

/* A sum of hashes, so that parts and blocks can come in any order. */
static void add_slice_digest(survey *found, const cell_slice *source) {
  box whole = box_of_extents(source->job->mesh.cells);
  for (row_run run = {0}; box_next_run(source->cells, source->first, source->count, &run);)
    for (int field = 0; field < source->block.fields; field++) {
      const char *values = block_at(&source->block, field, run.done);
      uint64_t key = 8 * (uint64_t)box_index(whole, run.cell) + field;
      found->digest += source->block.real_bytes == 8 ? digest_row(values, 8, key, run.length)
                                                     : digest_row(values, 4, key, run.length);
    }
}

static void add_cell(survey *found, const setup *job, const double u[MOST_FIELDS], const int64_t cell[3]) {
  if (u[0] == 0 && initial_state_is_solid(job, cell)) return;
  gas_state w = gas_from_conserved(u, job->mesh.dimensions, job->flow.gamma);
  bool physical = w.density > 0 && w.pressure > 0 && w.density < INFINITY && w.pressure < INFINITY;
  double share = physical ? w.pressure / u[job->fields - 1] : 0;
  if (share < found->weakest.share) {
    found->weakest.share = share;
    found->weakest.density = w.density;
    found->weakest.pressure = w.pressure;
    memcpy(found->weakest.cell, cell, sizeof found->weakest.cell);
  }
  found->fluid_cells++;
  for (int field = 0; field < job->fields && physical; field++)
    exact_sum_add(&found->totals[field], u[field]);
}

static void add_slice_totals(survey *found, const cell_slice *source) {
  for (row_run run = {0}; box_next_run(source->cells, source->first, source->count, &run);)
    for (int64_t i = 0; i < run.length; i++) {
      double u[MOST_FIELDS] = {0};
      block_get(&source->block, run.done + i, u);
      add_cell(found, source->job, u, (const int64_t[]){run.cell[0] + i, run.cell[1], run.cell[2]});
    }
  for (int field = 0; field < MOST_FIELDS; field++) exact_sum_carry(&found->totals[field]);
}

static void add_error(survey *found, int quantity, double error) {
  if (!isfinite(error * error)) return;
  exact_sum_add(&found->error_sums[quantity], error);
  exact_sum_add(&found->error_squares[quantity], error * error);
  found->error_maxima[quantity] = fmax(found->error_maxima[quantity], error);
}

static void add_slice_errors(survey *found, const cell_slice *source, const exact_solution *exact) {
  const setup *job = source->job;
  for (row_run run = {0}; box_next_run(source->cells, source->first, source->count, &run);)
    for (int64_t i = 0; i < run.length; i++) {
      double u[MOST_FIELDS] = {0}, squared = 0;
      block_get(&source->block, run.done + i, u);
      gas_state w = gas_from_conserved(u, job->mesh.dimensions, job->flow.gamma);
      gas_state truth =
          exact_solution_at(exact, (const int64_t[]){run.cell[0] + i, run.cell[1], run.cell[2]});
      for (int axis = 0; axis < 3; axis++)
        squared += (w.velocity[axis] - truth.velocity[axis]) * (w.velocity[axis] - truth.velocity[axis]);
      add_error(found, ERROR_DENSITY, fabs(w.density - truth.density));
      add_error(found, ERROR_VELOCITY, truth.density > 0 ? sqrt(squared) : 0); /* a vacuum has no velocity */
      add_error(found, ERROR_PRESSURE, fabs(w.pressure - truth.pressure));
    }
  for (int quantity = 0; quantity < ERROR_QUANTITIES; quantity++) {
    exact_sum_carry(&found->error_sums[quantity]);
    exact_sum_carry(&found->error_squares[quantity]);
  }
}

static void survey_merge(void *into, const void *from, size_t bytes) {
  survey *sum = into;
  const survey *other = from;
  sum->digest += other->digest;
  comparison_merge(&sum->compared, &other->compared, sizeof sum->compared);
  sum->fluid_cells += other->fluid_cells;
  if (other->weakest.share < sum->weakest.share ||
      (other->weakest.share == sum->weakest.share && cell_precedes(other->weakest.cell, sum->weakest.cell)))
    sum->weakest = other->weakest;
  for (int field = 0; field < MOST_FIELDS; field++)
    exact_sum_merge(&sum->totals[field], &other->totals[field]);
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
  if (request->wants_totals) add_slice_totals(found, slice);
  if (request->exact.kind != EXACT_NONE) add_slice_errors(found, slice, &request->exact);
  if (request->expected) oracle_compare(request->expected, slice, request->rule, &found->compared);
}

bool survey_take(instance *source, const survey_request *request, survey *found, failure *why) {
  int helpers = instance_helpers(source);
  survey_work work;
  work.request = request;
  for (int i = 0; i < helpers; i++) work.found[i] = (survey){.weakest.share = INFINITY};
  bool read = instance_visit(source, survey_slice, &work, why);
  *found = (survey){.weakest.share = INFINITY};
  for (int i = 0; i < helpers; i++) survey_merge(found, &work.found[i], sizeof *found);
  return team_agree(source->member, read, why) &&
         team_agree(source->member, team_merge(source->member, found, sizeof *found, survey_merge), why);
}

error_norms survey_error(const survey *found, const setup *job, int quantity) {
  double cells = (double)grid_size(&job->mesh);
  return (error_norms){exact_sum_value(&found->error_sums[quantity]) / cells,
                       sqrt(exact_sum_value(&found->error_squares[quantity]) / cells),
                       found->error_maxima[quantity]};
}
