#include "harness/measure/device_limits.h"

#include "harness/run/worker.h"
#include "harness/workloads/workload.h"
#include "support/plugin.h"

typedef struct {
  ceilings limits;
  failure why;
} measured;

static void measure_in_worker(const void *plan, void *outcome) {
  measured *found = outcome;
  device_choice choice = trial_choice(plan, 0);
  choice.options.timed = choice.options.managed = false;
  if ((choice.backend = target_load_backend(&((const trial *)plan)->targets[0], &found->why)))
    ceilings_measure(&choice, &found->limits, &found->why);
}

static const ceilings *ceilings_of(laboratory *lab, const trial *plan) {
  const target *place = &plan->targets[0];
  known_ceilings *known = &lab->ceilings[place->kind][place->index];
  if (!known->tried) {
    measured found = {0};
    known->tried = true;
    known->valid =
        worker_run(measure_in_worker, plan, &found, sizeof found, 300, &found.why) && !found.why.kind;
    known->limits = found.limits;
  }
  return known->valid ? &known->limits : NULL;
}

/* The bytes that a run moves if it reads and writes the state just once in each step. */
static double least_bytes(const trial *plan, const result *found) {
  return 2.0 * (double)grid_size(&plan->job.points) * plan->job.fields * plan->job.real_bytes *
         (double)found->steps;
}

/* The margin is for the noise of the ceiling itself. */
static void check_against_ceilings(const trial *plan, result *found) {
  const double margin = plan->targets[0].info.is_gpu ? 1.1 : 1.5,
               bandwidth = ceilings_bandwidth(&found->limits);
  const char *name = "the run";
  double share = least_bytes(plan, found) / estimate_of(&found->repeats).median / bandwidth;
  for (const profile_row *row = found->kernels.rows;
       row < found->kernels.rows + found->kernels.row_count && !(share > margin); row++) {
    name = row->resources.name;
    if (row->kind == ROW_KERNEL && row->bytes >= least_bytes(plan, found))
      share = roofline_of(row, &found->limits, plan->job.real_bytes).share;
  }
  if (!(share > margin)) return;
  found->verdict = VERDICT_FAILED;
  failure_set(&found->why, FAILURE_CHECK,
              "%s is at %.0f%% of the device's measured ceiling, so a timing or a count is wrong", name,
              100 * share);
}

void limits_apply(laboratory *lab, const trial *plan, result *found) {
  const target *place = &plan->targets[0];
  if (!result_has_speed(found) || plan->ranks * plan->local_parts > 1 || !target_is_backend(place)) return;
  double state_bytes = (double)grid_size(&plan->job.points) * plan->job.fields * plan->job.real_bytes;
  bool leaves_cache = state_bytes >= (double)most_index(place->info.cache_bytes, 32 << 20);
  const ceilings *limits = leaves_cache || plan->settings.traced ? ceilings_of(lab, plan) : NULL;
  found->has_limits = limits;
  if (limits) found->limits = *limits;
  if (limits && state_bytes >= 4 * (double)most_index(place->info.cache_bytes, 32 << 20))
    check_against_ceilings(plan, found);
}

typedef struct {
  const trial *plan;
  const char *architecture;
} compilation;

typedef struct {
  int count;
  kernel_resources kernels[MOST_LISTED_KERNELS];
  failure why;
} compiled;

static void compile_in_worker(const void *context, void *outcome) {
  const compilation *work = context;
  compiled *found = outcome;
  instance part;
  kernel_source source;
  device_choice choice = trial_choice(work->plan, 0);
  const tuned_solver *tuned = work->plan->job.kind->tuned;
  instance_outline(&part, &work->plan->job, &work->plan->cut, 0);
  tuned->source(&part.problem, &choice, &source);
  found->count = tuned->list_kernels(&part.problem, &choice, found->kernels);
  const compiler *tool =
      plugin_load(architecture_is_amd(work->architecture) ? "compiler-hip" : "compiler-cuda",
                  "compiler_entry", 0, &found->why);
  if (tool) tool->resources(&source, work->architecture, found->kernels, found->count, &found->why);
}

bool limits_describe_kernels(const trial *plan, const char *architecture, profile *table, failure *why) {
  compiled found = {0};
  if (!worker_run(compile_in_worker, &(compilation){plan, architecture}, &found, sizeof found, 300, why))
    return FAIL_WITHIN(why, "the compiler may not know %s", architecture);
  *why = found.why;
  bool adds_rows = table->row_count == 0;
  for (int i = 0; i < found.count && !why->kind; i++) {
    if (adds_rows)
      table->rows[table->row_count++] = (profile_row){found.kernels[i], ROW_KERNEL, PHASE_STEPS, .calls = 0};
    for (profile_row *row = table->rows; row < table->rows + table->row_count; row++)
      if (strcmp(row->resources.name, found.kernels[i].name) == 0) row->resources = found.kernels[i];
  }
  return !why->kind;
}
