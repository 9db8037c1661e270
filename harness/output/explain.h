/* Results in words: table rows, the address of a failure, and the command that replays it. */
#pragma once

#include "harness/output/table.h"
#include "harness/run/trial.h"

extern const char *const VARIANT_NAMES[], *const LAYOUT_NAMES[], *const ISA_NAMES[], *const MEMORY_NAMES[];

typedef struct {
  char text[6000];
} long_text;

/* A backend's name if all parts are on one; else a list such as "cuda:0,openmp". */
long_text explain_placement(const trial *plan);
long_text explain_replay(const trial *plan, const mismatch *first);
bool explain_shares_gpu(const trial *plan);

const char *explain_headings(trial_kind kind);

/* With no result it gives a row as wide as the real one is likely to be. */
table_row explain_row(const trial *plan, const result *found);

/* The lines under a row: why it failed or was skipped, where, and what else a reader must know. */
void explain_details(const trial *plan, const result *found, FILE *stream);
