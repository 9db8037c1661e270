/* What the commands share: their options, their record, and the running of a list of experiments. */
#pragma once

#include "harness/cli/options.h"
#include "harness/output/record.h"

typedef struct {
  options given;
  laboratory lab;
  json_t *record;
  FILE *out; /* for people; on other ranks than the first it leads nowhere */

  flow_case *flows;
  int flow_count, place_count, experiment_count;
  placement *places;
  experiment *experiments;

  int passed, failed, skipped, ports_verified;
  bool named_target_absent, checks_nothing;
  void *study; /* for a command's own `result_hook` */
} command_context;

/* Each returns false only for what ends the command. A failed check is counted, and the command goes on. */
typedef bool command_function(command_context *self, failure *why);
command_function command_devices, command_cases, command_run, command_verify, command_bench, command_profile,
    command_scale, command_score, command_reproduce, command_compare, command_report, command_tune;

/* The case lasts as long as the command. */
const flow_case *command_load_case(command_context *self, const char *name, failure *why);

/* Fills `places` from --backend, --port and --place; with none of them, the best backend or all that are
 * found. */
bool command_choose_places(command_context *self, bool all_found, failure *why);

experiment command_experiment(const command_context *self, const flow_case *flow, trial_kind kind);
bool command_add(command_context *self, const experiment *request, failure *why);

/* Adds `base` once for each place, and each value of the options that take lists. */
bool command_add_matrix(command_context *self, experiment base, failure *why);

/* Adds the matrix for each case that was named, or for bench2d and bench3d. */
bool command_add_benchmarks(command_context *self, bool all_found, failure *why);

/* Called with each result, after it is printed and recorded. */
typedef bool result_hook(command_context *self, const trial *plan, const result *found, json_t *entry,
                         failure *why);

/* Plans every experiment, so that bad input stops the command before any long work; then runs them. */
bool command_run_experiments(command_context *self, result_hook *hook, failure *why);

/* `compare`, when its operands are bundles; `records` holds each. */
bool rank_bundles(command_context *self, json_t *const *records, failure *why);

void print_absent_backends(const device_catalog *catalog, FILE *stream);
void command_note_check(void *context, const check_outcome *check);
void command_release(command_context *self);
