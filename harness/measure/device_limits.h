/* What is learned about a trial outside it: its device's ceilings, and what the compiler gave its kernels. */
#pragma once

#include "harness/run/experiment.h"

/* Adds ceilings where they mean something, and fails a result that is above them. */
void limits_apply(laboratory *lab, const trial *plan, result *found);

/* Compiles the trial's kernels for an architecture, with no GPU, and fills in or adds their rows. */
bool limits_describe_kernels(const trial *plan, const char *architecture, profile *table, failure *why);
