/* Arithmetic on the figures of records, such as `100 * step.kernels[name=hllc_*].share`.
 * docs/reproducing.md gives the grammar. */
#pragma once

#include "support/failure.h"

#include <jansson.h>

/* Gives the record of the run with this name; or null, with the cause. */
typedef const json_t *record_finder(void *context, const char *name, failure *why);

typedef struct {
  double value;
  char missing[200]; /* the first path that led to no number, and so made the value NaN */
} formula_result;

bool formula_evaluate(const char *text, record_finder *find, void *context, formula_result *found,
                      failure *why);

/* Whether a formula could refer to a run of this name. */
bool formula_accepts_name(const char *name);
