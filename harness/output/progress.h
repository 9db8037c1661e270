/* A progress bar with the time left. It shows only on a terminal, and only once a run has taken a moment. */
#pragma once

#include "harness/run/instance.h"

typedef struct {
  char label[64];
  bool enabled, visible;
  double started, last_drawn;
} progress;

progress progress_start(const char *case_name, const char *activity);
void progress_show(progress *bar, const instance *solver);
void progress_end(progress *bar);

/* Advances in batches to the end, or to step `limit`, showing the way. */
bool progress_run(progress *bar, instance *solver, int64_t limit, int64_t batch, failure *why);
