/* Answers each row of a table on this machine, and prints the result. */
#pragma once

#include "harness/reproduce/table_run.h"

#include <stdio.h>

/* Hears of each run as it ends. `record` may be null; `outcome` is of no kind if the run passed. */
typedef struct {
  void (*note)(void *context, const char *line, const json_t *record, const failure *outcome);
  void *context;
  FILE *progress;
} run_log;

/* An element of a record's "tables". Each run is made once, and only if a row can use it. */
json_t *table_answer(const json_t *table, const facilities *here, run_log log);

void answers_print(const json_t *answers, FILE *stream);
