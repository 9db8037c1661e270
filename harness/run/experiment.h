/* What a command asks for, and how that becomes a trial: devices, size, parts and the method of checking. */
#pragma once

#include "harness/run/trial.h"

typedef struct {
  int count; /* parts in each rank */
  target targets[MOST_LOCAL_PARTS];
  bool named; /* by the user, so that its absence is an error */
} placement;

typedef struct {
  const flow_case *flow;
  overrides changes;
  const placement *place;
  trial_settings settings;
  int ranks;       /* 0 for all */
  uint64_t golden; /* the digest that it must give, or 0 */
} experiment;

typedef struct {
  bool tried, valid;
  ceilings limits;
} known_ceilings;

/* What lasts from one experiment to the next. */
typedef struct {
  device_catalog catalog;
  census devices;
  oracle *expected;
  uint64_t expected_key;
  known_ceilings ceilings[TARGET_PORT][MOST_DEVICES];
} laboratory;

/* Does no long work. FAILURE_UNAVAILABLE leaves enough in `plan` to report a skip. */
bool experiment_plan(laboratory *lab, const experiment *request, trial *plan, failure *why);

/* For a placement that describes its devices itself, and will not be run. */
bool experiment_plan_without_device(const experiment *request, trial *plan, failure *why);

/* Plans and runs it. All that goes wrong ends up in `found`. */
void experiment_run(laboratory *lab, const experiment *request, trial *plan, result *found);

void laboratory_release(laboratory *lab);

/* Picks how a trial is checked, and refuses a method that cannot serve. */
bool choose_check(laboratory *lab, trial *plan, failure *why);

/* Computes the oracle that the trial's method needs, unless the last one serves. */
bool provide_oracle(laboratory *lab, trial *plan, failure *why);
