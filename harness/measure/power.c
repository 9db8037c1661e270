/* The energy of a trial. A meter ticks too slowly for one repeat, so the steps run on, unbroken, for a while.
 */
#include "harness/run/trial.h"

#include "harness/measure/meter.h"
#include "support/host.h"

static void merge_readings(void *into, const void *from, size_t bytes) {
  power_reading *sum = into;
  const power_reading *other = from;
  sum->joules_per_cell_step += other->joules_per_cell_step;
  sum->watts += other->watts;
  sum->core_megahertz = fmin(sum->core_megahertz, other->core_megahertz);
  sum->memory_megahertz = fmin(sum->memory_megahertz, other->memory_megahertz);
  sum->throttle_reasons |= other->throttle_reasons;
}

/* The state goes on from where it was; only the clock starts again. */
static bool run_on(attempt *self, meter *gauge, double *steps, double *seconds) {
  const double long_enough = 1;
  double start = host_seconds(), last_read = 0;
  for (*seconds = 0; *seconds < long_enough;) {
    self->port.clock = (run_clock){0};
    if (!attempt_solve(self, self->found->steps)) return false;
    *steps += (double)self->port.clock.steps;
    *seconds = host_seconds() - start;
    if (!team_maximum(self->member, seconds)) return attempt_agree(self, true);
    if (*seconds < long_enough && *seconds < last_read + 0.25) continue;
    meter_read(gauge);
    last_read = *seconds;
  }
  return true;
}

bool attempt_measure_power(attempt *self) {
  const target *place = &self->plan->targets[self->member->local];
  power_reading *reading = &self->found->power;
  meter gauge = {0};
  bool opened = place->kind == TARGET_PORT
                    ? FAIL(&reading->absent, FAILURE_UNAVAILABLE, "the harness does not know a port's device")
                : self->plan->devices->count < self->member->parts
                    ? FAIL(&reading->absent, FAILURE_UNAVAILABLE, "parts share a device")
                    : meter_open(&gauge, &place->info, POWERCAP_FOLDER, &reading->absent);
  if (!team_agree(self->member, opened, &reading->absent)) return true;

  double steps = 0, seconds;
  if (!run_on(self, &gauge, &steps, &seconds)) return false;
  *reading = (power_reading){"",
                             gauge.joules / (steps * (double)self->plan->job.cells),
                             gauge.joules / seconds,
                             gauge.core_megahertz,
                             gauge.memory_megahertz,
                             gauge.throttle_reasons};
  TEXT_FORMAT(reading->source, "%s", gauge.source);
  return attempt_agree(self, team_merge(self->member, reading, sizeof *reading, merge_readings));
}
