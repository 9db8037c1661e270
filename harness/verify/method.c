/* Chooses the cheapest check that still covers a run, and computes what it needs beforehand. */
#include "harness/run/experiment.h"

#include "harness/run/worker.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* About how many times as long the reference takes over a cell-step at high order. */
static double effort(const setup *job) {
  return job->flow.reconstruction == RECONSTRUCTION_MUSCL ? 1
                                                          : job->stages * (job->flow.dimensions == 2 ? 2 : 6);
}

/* Cell-steps of the reference that are worth waiting for. It does a few million a second. */
static double patience(const trial *plan) { return plan->settings.kind == TRIAL_VERIFY ? 1e8 : 2e7; }

static bool runs_native_kernels(const trial *plan) {
  for (int i = 0; i < plan->local_parts; i++)
    if (plan->targets[i].kind == TARGET_SERIAL || plan->targets[i].kind == TARGET_OPENMP) return true;
  return false;
}

/* The CPU backends share their kernels, so their relay runs the other variant. */
static kernel_variant relay_variant(const trial *plan) {
  return runs_native_kernels(plan) && plan->settings.variant == VARIANT_FUSED ? VARIANT_STAGED
                                                                              : VARIANT_FUSED;
}

static double cones_cost(const setup *job) {
  return job->kind->cones_cost ? job->kind->cones_cost(job) : INFINITY;
}

static bool fits_in_memory(const trial *plan, check_method method, const int64_t cells[3]) {
  const workload *kind = plan->job.kind;
  const partition uncut = {{cells[0], cells[1], cells[2]}, {1, 1, 1}, .ids = NULL};
  device_choice relay = {.variant = relay_variant(plan)}, own = trial_choice(plan, 0);
  instance whole;
  instance_outline(&whole, &plan->job, &uncut, 0);
  double state = (double)box_size(whole.cells) * plan->job.fields * plan->job.real_bytes;
  double solver = (double)(method == CHECK_RELAY ? kind->tuned->bytes(&whole.problem, &relay)
                                                 : kind->reference_bytes(&whole.problem));
  double port = own.info.is_gpu ? 0 : (double)kind->tuned->bytes(&whole.problem, &own);
  double needed = method == CHECK_LOCKSTEP
                      ? (solver + port) / plan->ranks
                      : state + fmax(solver, method == CHECK_TILING ? 0 : port / plan->ranks);
  return needed * trial_node_ranks(plan) < 0.9 * (double)host_available_memory();
}

/* Why a method cannot check this trial, or null. */
static const char *obstacle(laboratory *lab, const trial *plan, check_method method) {
  const setup *job = &plan->job;
  int64_t cells[3] = {job->points.cells[0], job->points.cells[1], job->points.cells[2]};
  if (method == CHECK_NONE) return NULL;
  if (plan->tolerant && method != CHECK_LOCKSTEP &&
      (job->flow.steps < 0 || job->flow.steps > steps_in_a_leg(job)))
    return "a tolerance holds for a few steps only; longer runs need lockstep";
  if (method == CHECK_CONES && !job->kind->cones_cost) return "this workload has no cones";
  if (method == CHECK_CONES) return isfinite(cones_cost(job)) ? NULL : "it needs --steps, at most 1024";
  if (method == CHECK_TILING && !oracle_tiling_cells(job, cells))
    return "it needs a number of steps, and noise on a single state of a grid";
  if (method == CHECK_RELAY && catalog_devices(&lab->catalog, TARGET_SERIAL)->count == 0)
    return "it needs a CPU backend";
  if (method == CHECK_RELAY && runs_native_kernels(plan) && !job->kind->has_variants)
    return "the relay would run the same kernels";
  if (method == CHECK_RELAY && job->kind->choose_layout &&
      !job->kind->choose_layout(job, relay_variant(plan), true, &(mesh_layout){LAYOUT_BLOCKS}, &(failure){0}))
    return "the relay's layout cannot solve this case";
  return fits_in_memory(plan, method, cells) ? NULL : "it is too large for the memory";
}

static check_method best_method(laboratory *lab, const trial *plan) {
  const setup *job = &plan->job;
  double cells = (double)job->cells, steps = (1 + setup_expected_steps(job)) * effort(job),
         enough = patience(plan);
  int64_t tiled[3];
  double tiled_cells = oracle_tiling_cells(job, tiled) ? (double)box_size(box_of_extents(tiled)) : INFINITY;
  /* Under MPI only a small grid is solved whole by every rank. */
  bool may_hold_all = plan->ranks == 1 || cells <= 0x1p20,
       cones_are_cheap = cones_cost(job) * effort(job) <= enough;
  const struct {
    check_method method;
    bool suits;
  } order[] = {{CHECK_REFERENCE, may_hold_all && cells * steps <= 2e6},
               {CHECK_TILING, tiled_cells < cells && tiled_cells * steps <= enough},
               {CHECK_REFERENCE, may_hold_all && cells * steps <= enough},
               {CHECK_CONES, cones_are_cheap && cells > (job->elements ? 0x1p19 : 0x1p27)},
               {CHECK_RELAY, may_hold_all},
               {CHECK_CONES, cones_are_cheap},
               {CHECK_LOCKSTEP, true},
               {CHECK_CONES, true}};
  for (int i = 0; i < COUNT_OF(order); i++)
    if (order[i].suits && !obstacle(lab, plan, order[i].method)) return order[i].method;
  return CHECK_LOCKSTEP;
}

/* Ranks may have different amounts of memory free; the later a method is listed, the less of it it needs. */
static void merge_methods(void *into, const void *from, size_t bytes) {
  if (*(const check_method *)from > *(check_method *)into)
    *(check_method *)into = *(const check_method *)from;
}

bool choose_check(laboratory *lab, trial *plan, failure *why) {
  plan->method = plan->settings.kind == TRIAL_RUN ? CHECK_NONE : plan->settings.check;
  if (plan->method == CHECK_AUTO) plan->method = best_method(lab, plan);
  world_merge(&plan->method, sizeof plan->method, merge_methods);
  const char *cause = obstacle(lab, plan, plan->method);
  return !cause ||
         FAIL(why, FAILURE_INPUT, "the run cannot be checked by %s: %s", CHECK_NAMES[plan->method], cause);
}

typedef struct {
  const setup *job;
  oracle *expected;
  const target *relay;
  device_choice choice;
} oracle_work;

static void compute_in_worker(const void *context, void *outcome) {
  oracle_work work = *(const oracle_work *)context;
  failure *why = outcome;
  if (work.relay && !(work.choice.backend = target_load_backend(work.relay, why))) return;
  if (oracle_compute(work.expected, work.job, work.relay ? &work.choice : NULL, why))
    why->kind = FAILURE_NONE;
}

/* The relay first passes against the reference itself, on the same case with a small grid. */
static bool qualify_relay(laboratory *lab, const trial *plan, placement *place, failure *why) {
  enum { STEPS = 8 };
  const grid *boxes = &plan->job.mesh;
  *place = (placement){
      1,
      {{catalog_devices(&lab->catalog, TARGET_OPENMP)->count ? TARGET_OPENMP : TARGET_SERIAL, .index = -1}},
      false};
  experiment small = {&plan->job.flow,
                      NO_OVERRIDES,
                      place,
                      {TRIAL_VERIFY, relay_variant(plan), lab->catalog.options, .check = CHECK_LOCKSTEP},
                      .ranks = 1};
  static const int64_t most[2][3][3] = {{{1009}, {283, 67}, {139, 19, 11}}, {{1009}, {67, 29}, {13, 11, 7}}};
  bool is_file = *plan->job.flow.mesh_path;
  small.changes.cell_counts = is_file ? 0 : boxes->dimensions;
  for (int axis = 0; axis < small.changes.cell_counts; axis++)
    small.changes.cells[axis] =
        least_index(boxes->cells[axis], most[plan->job.elements != NULL][boxes->dimensions - 1][axis]);
  small.changes.steps = is_file ? 2 : STEPS;
  small.changes.real_bytes = plan->job.real_bytes;
  trial qualifying;
  result found;
  experiment_run(lab, &small, &qualifying, &found);
  place->targets[0] = qualifying.targets[0];
  *why = found.why;
  return found.verdict == VERDICT_BITWISE ||
         FAIL_WITHIN(why, "the relay, %s, did not pass on a small grid", target_name(&place->targets[0]));
}

bool provide_oracle(laboratory *lab, trial *plan, failure *why) {
  if (!check_uses_oracle(plan->method)) return true;
  const setup *job = &plan->job;
  bool relays = plan->method == CHECK_RELAY;
  const int choices[] = {job->real_bytes,          job->flow.limiter, job->flow.integrator,
                         job->flow.reconstruction, plan->method,      relays && relay_variant(plan)};
  uint64_t key = XXH3_64bits_withSeed(choices, sizeof choices, job->hash);
  plan->expected = lab->expected;
  double is_kept = lab->expected && lab->expected_key == key;
  world_merge(&is_kept, sizeof is_kept, merge_minimum); /* a rank that sat out the last run has another */
  if (is_kept > 0) return true;

  laboratory_release(lab);
  placement relay;
  if (relays && !qualify_relay(lab, plan, &relay, why)) return false;
  oracle_work work = {job, oracle_allocate(job, plan->method, why), relays ? &relay.targets[0] : NULL, {0}};
  if (!work.expected) return false;
  if (relays)
    work.choice = (device_choice){
        .info = work.relay->info, .options = lab->catalog.options, .variant = relay_variant(plan)};
  failure outcome = {0};
  bool ran = worker_run(compute_in_worker, &work, &outcome, sizeof outcome, 0, why);
  if (!ran || outcome.kind) {
    if (ran) *why = outcome;
    oracle_release(work.expected);
    return FAIL_WITHIN(why, "the expected values could not be computed");
  }
  plan->expected = lab->expected = work.expected;
  lab->expected_key = key;
  return true;
}
