#include "harness/output/progress.h"

#include "support/host.h"

#include <stdio.h>
#include <unistd.h>

progress progress_start(const char *case_name, const char *activity) {
  progress bar = {.enabled = isatty(STDERR_FILENO) && world()->rank == 0, .started = host_seconds()};
  bar.last_drawn = bar.started + 0.2;
  TEXT_FORMAT(bar.label, "%.16s, %.16s", case_name, activity);
  return bar;
}

void progress_show(progress *bar, const instance *solver) {
  enum { WIDTH = 20 };
  const flow_case *flow = &solver->job->flow;
  double now = host_seconds();
  if (!bar->enabled || solver->member->part != 0 || now < bar->last_drawn + 0.1 || solver->clock.steps == 0)
    return;
  double done = fmin(1, flow->end > 0 ? instance_time(solver) / flow->end
                                      : (double)solver->clock.steps / setup_expected_steps(solver->job));
  fprintf(stderr, "\r%s [%-*.*s] %3.0f%%, %s left\033[K", bar->label, WIDTH, (int)(done * WIDTH),
          "====================", 100 * done,
          text_of_seconds(ceil((now - bar->started) * (1 - done) / done)).text);
  bar->last_drawn = now;
  bar->visible = true;
}

void progress_end(progress *bar) {
  if (bar->visible) fputs("\r\033[K", stderr);
  bar->visible = false;
}

bool progress_run(progress *bar, instance *solver, int64_t limit, int64_t batch, failure *why) {
  while (!instance_is_done(solver) && solver->clock.steps < limit) {
    if (!instance_advance(solver, least_index(batch, limit - solver->clock.steps), why)) return false;
    progress_show(bar, solver);
  }
  return true;
}
