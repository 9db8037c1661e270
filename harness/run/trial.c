#include "harness/run/trial.h"

#include "harness/run/worker.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>
#include <unistd.h>

const char *const VERDICT_NAMES[] = {"failed", "skipped", "unchecked", "tolerance", "bitwise", NULL};

typedef struct {
  const trial *plan;
  result *found;
  const backend *backends[MOST_LOCAL_PARTS];
  const eulermark_port *user_port;
} shared_work;

device_choice trial_choice(const trial *plan, int local_part) {
  const target *place = &plan->targets[local_part];
  const trial_settings *settings = &plan->settings;
  device_choice choice = {.index = place->index,
                          .info = place->info,
                          .options = settings->options,
                          .variant = settings->variant,
                          .layout = settings->layout,
                          .group = {settings->group[0], settings->group[1], settings->group[2]}};
  choice.options.threads = place->info.units;
  choice.options.timed = settings->traced;
  choice.options.managed = settings->arrays != PLACE_ON_DEVICE;
  choice.arrays = settings->arrays;
  return choice;
}

/* Short enough for a lively progress bar, and long enough that a GPU is seldom waited for. */
static int64_t batch_steps(const trial *plan) {
  if (plan->method == CHECK_CONES) return LONGEST_ADVANCE;
  bool all_gpus = true;
  for (int i = 0; i < plan->local_parts; i++) all_gpus = all_gpus && plan->targets[i].info.is_gpu;
  return most_index((all_gpus ? 1L << 32 : 1L << 23) * partition_size(&plan->cut) / plan->job.cells, 1);
}

bool attempt_solve(attempt *self, int64_t limit) {
  double batch = (double)batch_steps(self->plan);
  /* This meeting also starts all members' clocks together. */
  if (!team_minimum(self->member, &batch)) return attempt_agree(self, true);
  if (progress_run(&self->bar, &self->port, limit, (int64_t)batch, self->why))
    return attempt_agree(self, true);
  team_abandon(self->member, self->why);
  return attempt_agree(self, false);
}

bool attempt_digest(attempt *self, uint64_t *digest) {
  survey seen;
  bool taken = survey_take(&self->port, &(survey_request){0}, &seen, self->why);
  *digest = seen.digest;
  return taken;
}

static bool open_port(attempt *self, const shared_work *work) {
  const trial *plan = self->plan;
  const sabotage *planted = &plan->settings.planted;
  instance *port = &self->port;
  int local = self->member->local, tile[3] = {0};
  if (!instance_describe_part(port, &plan->job, &plan->cut, self->member, self->why)) return false;
  const workload *kind = plan->job.kind;
  const eulermark_port *calls = work->user_port ? work->user_port : kind->reference(&port->problem);
  if (target_is_backend(&plan->targets[local])) {
    calls = kind->tuned->driver(&port->problem);
    port->harness.choice = trial_choice(plan, local);
    port->harness.choice.backend = work->backends[local];
    port->harness.direct_halos = plan->direct_halos;
    if (plan->settings.variant == VARIANT_FUSED && kind->tuned->tiles)
      memcpy(tile, kind->tuned->tiles(&port->problem, &port->harness.choice).tile, sizeof tile);
  }
  self->rule = criteria_for(port, tile, plan->tolerant ? tolerance_after(&plan->job, 0) : 0);
  return instance_open(port, planted->wrap_port ? planted->wrap_port(calls, planted) : calls, self->why);
}

typedef struct {
  char text[sizeof((result *)0)->device];
} device_names;

static void merge_names(void *into, const void *from, size_t bytes) {
  device_names *all = into;
  const device_names *other = from;
  if (!strstr(all->text, other->text)) TEXT_APPEND(all->text, " + %s", other->text);
}

static bool name_devices(attempt *self) {
  const char *name = self->port.port->device(self->port.solver);
  device_names names;
  TEXT_FORMAT(names.text, "%s", name ? name : "");
  bool merged = team_merge(self->member, &names, sizeof names, merge_names);
  TEXT_FORMAT(self->found->device, "%s", names.text);
  return attempt_agree(self, merged);
}

static bool run_attempt(attempt *self, const shared_work *work) {
  double start = host_seconds();
  const trial_settings *settings = &self->plan->settings;
  bool timed = settings->kind >= TRIAL_BENCH;
  if (!attempt_agree(self, open_port(self, work)) || !name_devices(self)) return false;
  if (settings->traced && !timed) attempt_start_trace(self);
  if (!attempt_agree(self, instance_reset(&self->port, self->why))) return false;
  self->found->setup_seconds = host_seconds() - start;
  if (!attempt_check(self)) return false;
  if (!timed) return !settings->traced || attempt_stop_trace(self);
  if (!attempt_time(self)) return false;
  return !result_is_verified(self->found) ||
         (attempt_measure_power(self) && (!settings->traced || attempt_profile(self)));
}

static void run_member(member *team_member, void *context) {
  const shared_work *work = context;
  result spare = {0}, *found = team_member->local == 0 ? work->found : &spare;
  attempt self = {work->plan, team_member, .found = found, .why = &found->why,
                  .bar = progress_start(work->plan->job.flow.name, target_name(&work->plan->targets[0]))};
  if (!run_attempt(&self, work))
    found->verdict = found->why.kind == FAILURE_UNAVAILABLE ? VERDICT_SKIPPED : VERDICT_FAILED;
  progress_end(&self.bar);
  instance_close(&self.port);
}

static bool load_targets(shared_work *work, failure *why) {
  const sabotage *planted = &work->plan->settings.planted;
  for (int i = 0; i < work->plan->local_parts; i++) {
    const target *place = &work->plan->targets[i];
    if (place->kind == TARGET_PORT && !(work->user_port = target_load_port(place, why))) return false;
    if (target_is_backend(place) && !(work->backends[i] = target_load_backend(place, why))) return false;
    if (planted->wrap_backend) work->backends[i] = planted->wrap_backend(work->backends[i]);
  }
  return true;
}

static void run_in_worker(const void *context, void *found) {
  shared_work work = {.plan = context, .found = found};
  failure why;
  bool loaded = load_targets(&work, &why);
  if (work.plan->ranks > 1) loaded = world_agree(loaded, &why);
  if (loaded && team_run(work.plan->local_parts, work.plan->ranks, run_member, &work, &why)) return;
  work.found->why = why;
}

/* A hundred times what the plain reference needs, and room to compile kernels. `run` has no limit of its own.
 */
static double time_limit(const trial *plan) {
  const double slowest_cell_steps = 3e4;
  const trial_settings *settings = &plan->settings;
  if (settings->timeout > 0 || settings->kind == TRIAL_RUN) return settings->timeout;
  double runs = settings->kind >= TRIAL_BENCH ? 4 + settings->repeats : 1;
  double work = (double)plan->job.cells * (1 + setup_expected_steps(&plan->job));
  return (plan->targets[0].kind == TARGET_PORT ? 20 : 300) + 2 * settings->budget +
         runs * work / slowest_cell_steps;
}

void trial_run(const trial *plan, result *found) {
  failure why;
  if (worker_run(run_in_worker, plan, found, sizeof *found, time_limit(plan), &why)) return;
  found->verdict = VERDICT_FAILED;
  found->why = why;
}
