/* The command line. */
#pragma once

#include "harness/run/experiment.h"

#include <stdio.h>

typedef enum {
  COMMAND_DEVICES,
  COMMAND_CASES,
  COMMAND_RUN,
  COMMAND_VERIFY,
  COMMAND_BENCH,
  COMMAND_PROFILE,
  COMMAND_SCALE,
  COMMAND_SCORE,
  COMMAND_REPRODUCE,
  COMMAND_COMPARE,
  COMMAND_REPORT,
  COMMAND_TUNE,
  COMMAND_NONE
} command_name;

extern const char *const COMMAND_NAMES[];

enum { MOST_OPERANDS = 256, MOST_CHOICES = 16 };

/* The values of an option that takes a comma list, and gives a run for each. */
typedef struct {
  int count, values[MOST_CHOICES];
} choices;

typedef struct {
  char **arguments;
  command_name command;
  bool wants_help, wants_version;
  const char *operands[MOST_OPERANDS];
  int operand_count;

  placement backends, place; /* `backends` is a list of runs, `place` a list of parts */
  const char *ports[MOST_CHOICES];
  int port_count, parts;
  choices precisions, maths, variants, layouts, limiters, integrators, reconstructions;
  overrides changes;
  trial_settings settings;

  bool full, self_test, sweep;
  const char *json, *junit, *benchmark_json, *architecture;
  double threshold; /* negative if not given */

  bool quick, list;
  const char *bundle, *launcher;
  int tier, price_count; /* the tier is negative if not given */
  double device_bytes, prices[MOST_OPERANDS];
} options;

/* `arguments` ends with a null. */
bool options_parse(char **arguments, options *parsed, failure *why);
void options_print_flags(command_name command, FILE *stream);
void print_help(command_name only, FILE *stream);
