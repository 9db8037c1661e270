/* The primitives as a workload. Its cells are the values of a list; see reference/primitives/exercise.h. */
#include "harness/verify/solution.h"
#include "harness/workloads/workload.h"
#include "kernels/workloads/primitives/primitives_port.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Weights reach 3, and their sum must fit an int. */
enum { LONGEST_LIST = 1 << 29 };

static const char *const FIELD_NAMES[LIST_FIELDS] = {"value", "prefix_sum", "filter_place", "partition_place",
                                                     "reductions"};

static bool prepare(setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  if (flow->dimensions != 1 || job->cells > LONGEST_LIST)
    return FAIL(why, FAILURE_INPUT, "the primitives work on a list: 'cells' is one number, at most %d",
                LONGEST_LIST);
  if (flow->end >= 0 || flow->cfl >= 0)
    return FAIL(why, FAILURE_INPUT, "the primitives have no time, so no end or cfl; give 'steps' or --steps");
  HASH(&job->hash, (double)flow->roughness.seed);
  job->halo.depth = 1; /* so that no part is empty */
  job->fields = LIST_FIELDS;
  for (int field = 0; field < LIST_FIELDS; field++) {
    job->field_table[field] = (eulermark_field){FIELD_NAMES[field], EULERMARK_CELL, 0};
    job->quantities[field] = (quantity){FIELD_NAMES[field], false};
  }
  return true;
}

static void start_case(flow_case *flow) { flow->steps = 10; }

static double expected_steps(const setup *job) { return (double)job->flow.steps; }

/* From -1 to 1. */
static double first_value(const setup *job, int64_t index) {
  return (double)(XXH3_64bits_withSeed(&index, sizeof index, (uint64_t)job->flow.roughness.seed) >> 11) *
             0x1p-52 -
         1;
}

static void fill(cell_slice *slice) {
  for (int64_t i = 0; i < slice->count; i++)
    block_set(&slice->block, i, (const double[MOST_FIELDS]){first_value(slice->job, slice_id(slice, i))});
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  return (double)primitives_value_bytes(changes->real_bytes);
}

static bool describe(instance *self, failure *why) {
  *INSTANCE_DETAILS(self, list_problem) =
      (list_problem){self->cells.lower[0], box_size(self->cells), self->part};
  return true;
}

static const eulermark_port *reference(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &primitives_reference_1d_8 : &primitives_reference_1d_4;
}

static int64_t reference_bytes(const eulermark_problem *problem) {
  return problem->fields->count * LIST_FIELDS * problem->real_bytes;
}

/* The first few values of the field of reductions are the totals. */
static void survey_values(const cell_slice *slice, const survey_request *request, survey *found) {
  for (int64_t i = 0; i < slice->count; i++) {
    const int64_t index[3] = {slice_id(slice, i)};
    double value = block_value(&slice->block, LIST_VALUE, i),
           reduced = block_value(&slice->block, LIST_REDUCTIONS, i);
    survey_note_point(found, index, isfinite(value + reduced), value, reduced);
    if (*index < REDUCTIONS && isfinite(reduced)) exact_sum_add(&found->totals[*index], reduced);
  }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  static const char *const names[REDUCTIONS] = {"sum", "minimum", "maximum", "filtered"};
  found->volume = (double)source->job->cells;
  for (int i = 0; i < REDUCTIONS && i < source->job->cells; i++)
    result_add_total(found, names[i], exact_sum_value(&state->totals[i]));
  return true;
}

static void field_scales(const setup *job, double scales[MOST_FIELDS]) {
  for (int field = 0; field < LIST_FIELDS; field++) scales[field] = 1;
}

/* The quantities are the fields. */
static void present(const setup *job, double values[MOST_FIELDS]) {}

/* Ports share the reference's long sum, so this holds it against the harness's own. */
static void check_truth(const check_log *log, bool full) {
  const int64_t count = full ? 1000003 : 10007;
  failure why;
  solution *solved =
      solution_of_text(&NO_OVERRIDES, &why,
                       "[case]\nworkload=primitives\n[grid]\ncells=%" PRId64 "\n[time]\nsteps=1\n", count);
  exact_sum sum = {0};
  for (int64_t i = 0; solved && i < count; i++) exact_sum_add(&sum, first_value(&solved->job, i));
  check_outcome check = {"primitives: the exact sum",
                         .value = ulps_between(solution_total(solved, "sum"), exact_sum_value(&sum), 8),
                         .bound = 1};
  solution_release(solved);
  TEXT_FORMAT(check.detail, "%g ulps from a second exact sum of %" PRId64 " values (limit 1)", check.value,
              count);
  log->note(log->context, &check);
}

const workload PRIMITIVES_WORKLOAD = {
    .name = "primitives",
    .scheme_version = PRIMITIVES_SCHEME_VERSION,
    .sections = (const section_kind[]){{0}},
    .start_case = start_case,
    .prepare = prepare,
    .expected_steps = expected_steps,
    .fill = fill,
    .benchmark_sides = {{1024}, {2896}, {4096}, {8192}},
    .box_bytes = box_bytes,
    .describe = describe,
    .reference = reference,
    .reference_bytes = reference_bytes,
    .tuned = &PRIMITIVES_SOLVER,
    .survey = survey_values,
    .watched = {"value", "reduction"},
    .summarise = summarise,
    .field_scales = field_scales,
    .present = present,
    .check_truth = check_truth,
    .self_test_case = "[case]\nworkload=primitives\n[grid]\ncells=2503\n[time]\nsteps=4\n",
    .self_test_kernels = KEYS("sum", "extremes", "filter", "partition")};
