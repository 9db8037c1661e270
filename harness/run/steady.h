/* The residual of a steady run, and its stopping rule. The harness measures it from the port's states. */
#pragma once

#include "harness/input/setup.h"

enum { RESIDUAL_INTERVAL = 100, MOST_RESIDUALS = 512 };

/* A residual is the root mean square of the density's relative change in one step. */
typedef struct {
  int count, thinned; /* a full history drops every other entry */
  struct {
    int64_t step;
    double value;
  } entries[MOST_RESIDUALS];
  double largest, latest;
  double low; /* a residual counts as a new low once it is a tenth below this */
  int64_t low_step;
  bool converged, cycles; /* it has ended; and did so in a limit cycle */
} residual_history;

typedef struct {
  residual_history history;
  double densities[]; /* a step before the next residual */
} steady_watch;

/* Release it with `free`. */
steady_watch *steady_start(int64_t cells, failure *why);

/* The state is read before and after the first step, and every RESIDUAL_INTERVAL'th. */
int64_t steady_steps_to_look(int64_t steps_taken);

/* After each advance. Every member of the instance's team calls it. */
struct instance;
bool steady_look(struct instance *source, failure *why);

/* Fails for a run that gave up at a limit that the user did not set. */
bool steady_has_ended(const steady_watch *watch, const setup *job, failure *why);
