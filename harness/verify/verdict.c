/* The checked run of a trial. The port only computes; every judgement is made here. */
#include "harness/run/trial.h"

#include "harness/workloads/workload.h"
#include "support/host.h"

#include <inttypes.h>

static bool solve_in_lockstep(attempt *self, comparison *seen) {
  window beside;
  bool ran = attempt_agree(self, window_open_part(&beside, &self->port, &self->plan->cut,
                                                  self->plan->tolerant, self->why)) &&
             lockstep_run(&self->port, &beside, self->rule, steps_in_a_leg(self->port.job), INT64_MAX,
                          &self->bar, seen, &self->found->first, self->why);
  window_close(&beside);
  return ran;
}

/* All but the last frame, which is written only once the final state is known to be physical. */
static bool solve_with_frames(attempt *self, series *frames) {
  if (frames->request->watch) self->bar.enabled = false;
  for (int64_t next; !instance_is_done(&self->port);)
    if (!series_pause(frames, &next, self->why) || !attempt_solve(self, next)) return false;
  return true;
}

static bool read_final_state(attempt *self, survey *state, comparison *seen) {
  instance *port = &self->port;
  survey_request request = {true, .expected = self->plan->expected, .rule = &self->rule};
  if (self->plan->settings.kind <= TRIAL_BENCH)
    request.exact = exact_solution_of(port->job, instance_time(port));
  self->found->has_errors = request.exact.kind != EXACT_NONE;
  if (!survey_take(port, &request, state, self->why)) return false;
  if (request.expected) *seen = state->compared;
  return true;
}

static bool note_state(attempt *self, const survey *state) {
  result *found = self->found;
  found->has_state = survey_is_physical(state);
  found->has_errors = found->has_errors && found->has_state;
  found->steps = self->port.clock.steps;
  found->time = instance_time(&self->port);
  found->digest = state->digest;
  found->solve_seconds = self->port.clock.seconds;
  found->read_seconds = self->port.read_seconds;
  found->device_bytes = self->port.harness.device ? self->port.harness.device->device_bytes : 0;
  if (self->port.steady) found->residuals = self->port.steady->history;
  return !found->has_state ||
         attempt_agree(self, self->port.job->kind->summarise(&self->port, state, found, self->why));
}

static bool finish_comparison(attempt *self, comparison *seen) {
  const trial *plan = self->plan;
  if (plan->method == CHECK_LOCKSTEP || plan->method == CHECK_NONE) return true;
  if (plan->method == CHECK_CONES) {
    uint64_t unforeseen = (uint64_t)(host_seconds() * 1e9);
    if (!attempt_agree(self,
                       plan->job.kind->cones_check(&self->port, &self->rule, unforeseen, seen, self->why)) ||
        !attempt_agree(self, team_merge(self->member, seen, sizeof *seen, comparison_merge)))
      return false;
  }
  double same_steps =
      plan->method == CHECK_CONES || oracle_has_same_steps(plan->expected, &self->port, self->rule.tolerance);
  if (!attempt_agree(self, team_minimum(self->member, &same_steps))) return false;
  if (!same_steps || !comparison_passes(seen)) self->found->first = mismatch_from(seen, &self->port);
  return true;
}

static bool report_mismatch(attempt *self) {
  mismatch *first = &self->found->first;
  bool located = attempt_locate(self);
  if (first->has_cell && self->port.ids) first->cell[0] = self->port.ids[first->cell[0]];
  if (!located) return FAIL_WITHIN(self->why, "it differs from the reference, and tracing that failed");
  failure_set(self->why, FAILURE_CHECK, "%s differs from the reference %s step %" PRId64, first->field,
              first->at_first_step ? "in" : "by", first->step);
  if (first->has_cell)
    TEXT_APPEND(self->why->message, " at cell %s",
                text_of_cell(first->cell, self->port.job->points.dimensions).text);
  return false;
}

static bool report_breakdown(attempt *self, const survey *state) {
  const setup *job = self->port.job;
  const flow_case *flow = &job->flow;
  failure_set(self->why, FAILURE_CHECK,
              "the solution left the physical range %s step %" PRId64 " at cell %s: %s %g, %s %g",
              self->port.clock.stalled || job->kind->has_schemes ? "in" : "by", self->port.clock.steps,
              text_of_cell(state->weakest.cell, job->points.dimensions).text, job->kind->watched[0],
              state->weakest.watched[0], job->kind->watched[1], state->weakest.watched[1]);
  if (job->kind->has_schemes && flow->cfl > safe_cfl(flow->integrator))
    TEXT_APPEND(self->why->message, "; the safe cfl is %g", safe_cfl(flow->integrator));
  return false;
}

static bool solve_and_judge(attempt *self, series *frames) {
  const trial *plan = self->plan;
  result *found = self->found;
  survey state;
  comparison seen = {0};
  if (!(plan->method == CHECK_LOCKSTEP ? solve_in_lockstep(self, &seen) : solve_with_frames(self, frames)))
    return false;
  if (plan->tolerant)
    found->tolerance = self->rule.tolerance =
        tolerance_after(&plan->job, least_index(self->port.clock.steps, steps_in_a_leg(&plan->job)));
  if (!read_final_state(self, &state, &seen) || !finish_comparison(self, &seen) || !note_state(self, &state))
    return false;
  found->coverage = (double)seen.compared / (double)grid_size(&plan->job.points);
  found->tolerance_used = seen.worst;
  if (found->first.found) return report_mismatch(self);
  if (!survey_is_physical(&state) || self->port.clock.stalled) return report_breakdown(self, &state);
  if (self->port.steady && !steady_has_ended(self->port.steady, &plan->job, self->why)) return false;
  return series_finish(frames, found->digest, self->why);
}

bool attempt_check(attempt *self) {
  const trial *plan = self->plan;
  series frames = {&plan->settings.outputs, &plan->cut, &self->port, .frames = 0};
  failure closing;
  bool passed = attempt_agree(self,
                              output_request_suits(&plan->settings.outputs, &plan->job, self->why) &&
                                  output_request_suits(&plan->settings.differences, &plan->job, self->why)) &&
                solve_and_judge(self, &frames),
       closed = series_close(&frames, &closing);
  if (passed && !closed) *self->why = closing;
  if (passed && closed)
    self->found->verdict = plan->method == CHECK_NONE ? VERDICT_UNCHECKED
                           : plan->tolerant           ? VERDICT_TOLERANCE
                                                      : VERDICT_BITWISE;
  return passed && closed;
}
