#include "harness/verify/lockstep.h"

#include "support/text.h"

mismatch mismatch_from(const comparison *seen, const instance *port) {
  mismatch first = {.found = true,
                    .step_is_last = port->clock.finished,
                    .step = port->clock.steps,
                    .has_cell = seen->differing > 0,
                    .expected = seen->expected,
                    .value = seen->found,
                    .extent = *seen};
  memcpy(first.cell, seen->cell, sizeof first.cell);
  TEXT_FORMAT(first.field, "%s", first.has_cell ? port->fields[seen->field].name : "time step");
  return first;
}

/* Members may be waiting for this one inside an exchange. */
static bool abandon(const instance *port, const failure *why) {
  team_abandon(port->member, why);
  return false;
}

static bool compare_now(instance *port, window *beside, const criteria *rule, comparison *seen,
                        failure *why) {
  *seen = (comparison){0};
  return team_agree(port->member,
                    compare_instances(seen, rule, window_valid(beside), port, &beside->reference, why),
                    why) &&
         team_merge(port->member, seen, sizeof *seen, comparison_merge);
}

/* In fp32 a rounding error now and then tips a sharp limiter's switch to minmod, which moves a few cells by
 * far more than rounding. So as many cells are excused as lie in jumps steep enough for that; a smooth flow
 * has none. */
static bool blame_the_switch(instance *port, window *beside, const comparison *seen, bool *excused,
                             failure *why) {
  if (port->job->real_bytes == 8 || !limiter_is_sharp(port->job->flow.limiter) || !isfinite(seen->worst))
    return true;
  uint64_t steep = 0;
  bool counted = team_agree(port->member, window_count_steep_cells(beside, &steep, why), why) &&
                 team_merge(port->member, &steep, sizeof steep, merge_sum);
  *excused = (uint64_t)seen->differing <= steep;
  return counted;
}

static void merge_wrong_step(void *into, const void *from, size_t bytes) {
  wrong_step *first = into;
  const wrong_step *other = from;
  if (other->step > 0 && (first->step == 0 || other->step < first->step)) *first = *other;
}

bool lockstep_run(instance *port, window *beside, criteria rule, int64_t stride, int64_t limit, progress *bar,
                  comparison *seen, mismatch *first, failure *why) {
  bool tolerant = rule.tolerance > 0, adopts = tolerant && !window_is_cone(beside) &&
                                               box_size(port->cells) == box_size(beside->reference.cells);
  wrong_step wrong = {0};
  double worst = 0;
  *first = (mismatch){0};
  for (int64_t leg_start = 0;;) {
    if (tolerant) rule.tolerance = tolerance_after(port->job, port->clock.steps - leg_start);
    if (!compare_now(port, beside, &rule, seen, why)) return false;
    bool excused = false;
    if (adopts && !comparison_passes(seen) && !blame_the_switch(port, beside, seen, &excused, why))
      return false;
    seen->worst = worst = excused ? worst : fmax(worst, seen->worst);
    if (wrong.step > 0 || !(excused || comparison_passes(seen))) break;
    if (instance_is_done(port) || port->clock.steps >= limit) return true;
    if (adopts && port->clock.steps - leg_start >= steps_in_a_leg(port->job)) {
      if (!window_adopt(beside, port, why)) return abandon(port, why);
      leg_start = port->clock.steps;
    }
    double step_tolerance = tolerant ? tolerance_after(port->job, port->clock.steps + stride - leg_start) : 0;
    if (!instance_advance(port, least_index(stride, limit - port->clock.steps), why) ||
        !window_follow(beside, port, step_tolerance, &wrong, why))
      return abandon(port, why);
    if (!team_merge(port->member, &wrong, sizeof wrong, merge_wrong_step))
      return team_agree(port->member, true, why);
    progress_show(bar, port);
  }

  *first = mismatch_from(seen, port);
  first->at_first_step = stride == 1 || port->clock.steps == 0;
  if (wrong.step == 0) return true;
  first->step = wrong.step;
  first->has_cell = false;
  first->expected = wrong.expected;
  first->value = wrong.found;
  TEXT_FORMAT(first->field, "time step");
  return true;
}
