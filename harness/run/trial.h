/* One setup on one placement: solved, checked and perhaps timed, in a worker process. */
#pragma once

#include "harness/output/series.h"
#include "harness/run/census.h"
#include "harness/run/result.h"

typedef enum { TRIAL_RUN, TRIAL_VERIFY, TRIAL_BENCH, TRIAL_PROFILE } trial_kind;
typedef enum { HALOS_AUTO, HALOS_HOST, HALOS_DEVICE } halo_route;

/* How the self-test gets between the harness and a backend or a port. */
typedef struct sabotage {
  const backend *(*wrap_backend)(const backend *real);
  const eulermark_port *(*wrap_port)(const eulermark_port *real, const struct sabotage *planted);
  int fault;
  const char *kernel;
} sabotage;

/* What the command line says about how to run, as opposed to what to solve. */
typedef struct {
  trial_kind kind;
  kernel_variant variant;
  device_options options;
  int group[3], split[3];
  mesh_layout layout;
  bool layout_is_named; /* else the fastest that suits the mesh is taken */
  halo_route halos;
  array_placement arrays;
  bool traced;
  const char *timeline;
  check_method check;
  output_request outputs, differences;
  int repeats;            /* 0: until the interval is tight or the budget is spent */
  double budget, timeout; /* seconds; a timeout of 0 is derived from the size */
  sabotage planted;
} trial_settings;

typedef struct {
  setup job;
  trial_settings settings;
  int ranks, local_parts;
  const census *devices; /* null until it runs */
  target targets[MOST_LOCAL_PARTS];
  partition cut;
  bool tolerant, direct_halos;
  check_method method;
  const oracle *expected;
} trial;

/* The trial's ranks that share this host's cores and memory. */
static inline int trial_node_ranks(const trial *plan) {
  return (int)least_index(world()->node_ranks, plan->ranks);
}

device_choice trial_choice(const trial *plan, int local_part);

/* `found` comes zeroed, and so failed. */
void trial_run(const trial *plan, result *found);

/* The rest is for the files that make up a trial: the state of one of its members. */
typedef struct {
  const trial *plan;
  member *member;
  instance port;
  criteria rule;
  progress bar;
  result *found;
  failure *why;
} attempt;

/* Solves from the initial state to the end, or to step `limit`. */
bool attempt_solve(attempt *self, int64_t limit);

/* Reads the final state for its digest alone. */
bool attempt_digest(attempt *self, uint64_t *digest);

/* Solves once and gives the verdict. */
bool attempt_check(attempt *self);

/* Repeats a checked run against the clock; a repeat that differs from it fails the trial. */
bool attempt_time(attempt *self);

/* Each leaves its findings in the result. A trial that is not timed traces its checked run instead of a new
 * one. */
bool attempt_measure_power(attempt *self);
bool attempt_profile(attempt *self);
void attempt_start_trace(attempt *self);
bool attempt_stop_trace(attempt *self);

/* Narrows the result's mismatch to its first step, stage and cell, as far as that can be afforded. */
bool attempt_locate(attempt *self);

static inline bool attempt_agree(attempt *self, bool succeeded) {
  return team_agree(self->member, succeeded, self->why);
}
