#include "harness/run/steady.h"

#include "harness/verify/survey.h"
#include "support/host.h"

#include <float.h>
#include <inttypes.h>

steady_watch *steady_start(int64_t cells, failure *why) {
  return host_allocate((int64_t)sizeof(steady_watch) + cells * (int64_t)sizeof(double), why);
}

static bool is_measured(int64_t step) { return step == 1 || (step > 0 && step % RESIDUAL_INTERVAL == 0); }

int64_t steady_steps_to_look(int64_t steps_taken) {
  return is_measured(steps_taken + 1) ? 1 : RESIDUAL_INTERVAL - 1 - steps_taken % RESIDUAL_INTERVAL;
}

typedef struct {
  steady_watch *watch;
  bool measures;
  exact_sum squares[MOST_HELPERS];
} look;

static void look_at_slice(void *context, int helper, cell_slice *slice) {
  look *self = context;
  double *kept = self->watch->densities + slice->first;
  for (int64_t i = 0; i < slice->count; i++) {
    double density = block_value(&slice->block, 0, i), change = self->measures ? density / kept[i] - 1 : 0;
    exact_sum_add(&self->squares[helper], fmin(change * change, 1));
    kept[i] = density;
  }
}

static void merge_squares(void *into, const void *from, size_t bytes) { exact_sum_merge(into, from); }

static void note_residual(residual_history *history, int64_t step, double value) {
  if (history->count == MOST_RESIDUALS) {
    history->count /= 2;
    history->thinned++;
    for (int i = 0; i < history->count; i++) history->entries[i] = history->entries[2L * i];
  }
  history->largest = fmax(history->largest, history->latest = value);
  if (value == history->largest || value < 0.9 * history->low) {
    history->low = value;
    history->low_step = step;
  }
  if (step / RESIDUAL_INTERVAL % (1L << history->thinned) != 0) return;
  history->entries[history->count].step = step;
  history->entries[history->count++].value = value;
}

/* A sharp limiter keeps a shock trembling for ever. That is as steady as it gets, once the residual is small
 * and has not fallen for a good share of the run. */
static bool is_limit_cycle(const residual_history *history, int64_t step) {
  return history->latest <= 0.01 * history->largest &&
         step - history->low_step >= most_index(10L * RESIDUAL_INTERVAL, step / 4);
}

bool steady_look(instance *source, failure *why) {
  const setup *job = source->job;
  residual_history *history = &source->steady->history;
  int64_t step = source->clock.steps;
  look self = {source->steady, is_measured(step), {{{0}}}};
  if (step == 0) *history = (residual_history){0};
  if (!self.measures && !is_measured(step + 1)) return true;
  if (!instance_visit(source, look_at_slice, &self, why)) return false;
  if (!self.measures) return true;
  for (int helper = 1; helper < MOST_HELPERS; helper++) exact_sum_merge(self.squares, &self.squares[helper]);
  if (!team_merge(source->member, self.squares, sizeof *self.squares, merge_squares))
    return FAIL(why, FAILURE_CHECK, "the residual could not be reduced");
  note_residual(history, step, sqrt(exact_sum_value(self.squares) / (double)job->cells));
  /* A flow can start with no change of density, and rounding keeps any residual above its own size. */
  double rounding = job->real_bytes == 8 ? DBL_EPSILON : FLT_EPSILON;
  bool is_low = step > 1 && history->latest <= fmax(job->flow.steady.residual * history->largest, rounding);
  history->cycles = !is_low && is_limit_cycle(history, step);
  source->clock.converged = history->converged = is_low || history->cycles;
  return true;
}

bool steady_has_ended(const steady_watch *watch, const setup *job, failure *why) {
  return watch->history.converged || !job->flow.steady.must_converge ||
         FAIL(why, FAILURE_CHECK,
              "it is not steady after %" PRId64 " steps: the residual fell to %.2g of its largest, not %g; "
              "ask less of [steady], or set the steps yourself",
              job->flow.steps, watch->history.latest / watch->history.largest, job->flow.steady.residual);
}
