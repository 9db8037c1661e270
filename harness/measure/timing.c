/* The timed repeats of a trial. */
#include "harness/run/trial.h"

#include "support/host.h"

#include <inttypes.h>
#include <stdlib.h>

/* A port that puts work off until it is read makes that read slower than one with nothing to put off. */
static bool check_read_back(attempt *self, double quickest_read) {
  const double negligible = 0.1 * estimate_of(&self->found->repeats).median + 2e-4;
  double idle_read = 0;
  for (int tries = 0; tries < 3 && quickest_read > 2 * idle_read + negligible; tries++) {
    uint64_t unused;
    self->port.read_seconds = 0;
    if (!attempt_agree(self, instance_reset(&self->port, self->why)) || !attempt_digest(self, &unused) ||
        !attempt_agree(self, team_maximum(self->member, &self->port.read_seconds)))
      return false;
    idle_read = fmax(idle_read, self->port.read_seconds);
  }
  return quickest_read <= 2 * idle_read + negligible ||
         FAIL(self->why, FAILURE_CHECK,
              "work is deferred into the read-back after step %" PRId64
              ": it takes %s then, and %s before any step",
              self->found->steps, text_of_seconds(quickest_read).text, text_of_seconds(idle_read).text);
}

/* No device reads and writes a state at 50 TB/s, and no core at 1 TB/s. */
static bool check_rate(attempt *self) {
  const trial *plan = self->plan;
  const target *place = &plan->targets[self->member->local];
  double ceiling = place->kind == TARGET_PORT || place->info.is_gpu ? 50e12 : 1e12 * place->info.units;
  double bytes = 2.0 * (double)box_size(self->port.cells) * (double)self->found->steps * plan->job.fields *
                 plan->job.real_bytes;
  double rate = bytes / estimate_of(&self->found->repeats).median;
  return attempt_agree(self, rate <= ceiling ||
                                 FAIL(self->why, FAILURE_CHECK,
                                      "the timing is impossible: it implies %.3g TB/s", rate / 1e12));
}

/* A port could otherwise keep its last answer, and have nothing to do. */
static bool check_restart(attempt *self) {
  instance *port = &self->port;
  if (self->plan->targets[self->member->local].kind != TARGET_PORT) return true;
  cell_block initial = port->block;
  bool read =
      (initial.data = host_allocate(block_bytes(&initial), self->why)) && instance_read(port, 0, self->why);
  if (read) instance_fill(port, &initial);
  bool same = read && memcmp(initial.data, port->block.data, (size_t)block_bytes(&initial)) == 0;
  free(initial.data);
  return same || (read && FAIL(self->why, FAILURE_CHECK,
                               "before a timed repeat, the port does not hold the state that was written"));
}

static bool repeat_once(attempt *self, double *quickest_read) {
  instance *port = &self->port;
  result *found = self->found;
  uint64_t digest;
  if (!attempt_agree(self, instance_reset(port, self->why) && check_restart(self)) ||
      !attempt_solve(self, found->steps))
    return false;
  port->read_seconds = 0;
  if (!attempt_digest(self, &digest)) return false;
  double *slowest[] = {&port->clock.seconds, &port->read_seconds, &port->exchange_seconds,
                       &port->reduce_seconds};
  for (int i = 0; i < COUNT_OF(slowest); i++)
    if (!team_maximum(self->member, slowest[i])) return attempt_agree(self, true);
  if (digest != found->digest || port->clock.steps != found->steps)
    return FAIL(self->why, FAILURE_CHECK,
                "timed repeat %d does not give the state of the run that was checked",
                found->repeats.count + 1);
  found->repeats.values[found->repeats.count++] = port->clock.seconds;
  found->exchange_seconds = port->exchange_seconds;
  found->reduce_seconds = port->reduce_seconds;
  *quickest_read = fmin(*quickest_read, port->read_seconds);
  return true;
}

/* The checked run was the warm-up. */
bool attempt_time(attempt *self) {
  const trial_settings *settings = &self->plan->settings;
  const sample_set *repeats = &self->found->repeats;
  double start = host_seconds(), quickest_read = INFINITY, elapsed = 0;
  self->bar.enabled = self->bar.enabled && self->found->solve_seconds > 1;
  while (settings->repeats > 0 ? repeats->count < settings->repeats
                               : !samples_suffice(repeats, elapsed, settings->budget)) {
    self->bar.started = host_seconds();
    if (!repeat_once(self, &quickest_read)) return false;
    elapsed = host_seconds() - start;
    if (!team_maximum(self->member, &elapsed)) return attempt_agree(self, true);
  }
  return check_read_back(self, quickest_read) && check_rate(self);
}
