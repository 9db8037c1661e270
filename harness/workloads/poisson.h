/* What the files of the Poisson workload share. */
#pragma once

#include "harness/workloads/workload.h"

/* The `kind` of a line of [boundary]. */
enum { SIDE_ZERO_FLUX, SIDE_FIXED };

/* A node's rule: it is free; or no cell uses it; or the default, or a line of [boundary], fixes it. */
enum { RULE_FREE, RULE_UNUSED, RULE_DEFAULT, RULE_FIRST_NAMED, RULES = RULE_FIRST_NAMED + MOST_NAMED_SIDES };

typedef struct {
  double source, tolerance, fixed_values[RULES];
  bool is_manufactured;

  /* `prepare` sets the rest. */
  const uint8_t *rules; /* of each node */
  double guess, anchor; /* where free nodes start; the value of some fixed node */
  double size, spread;  /* about how large the solution is, and how much it varies */
} poisson_case;

static inline poisson_case *poisson_case_of(const flow_case *flow) { return (poisson_case *)flow->own.bytes; }

extern const section_kind POISSON_SECTIONS[];
void poisson_start_case(flow_case *flow);

/* The longest side of the mesh's bounding box. */
double poisson_length(const mesh *cells);

double poisson_manufactured_at(const mesh *cells, int64_t node);
double poisson_source_at(const setup *job, int64_t node);

/* Refuses a mesh on which the problem has no single solution. The result is kept on the shelf. */
const uint8_t *poisson_find_rules(const setup *job, failure *why);

bool poisson_assign_parts(const setup *job, int parts, const double *weights, int weight_count,
                          int32_t *owners, const char **method, failure *why);
bool poisson_describe(instance *self, failure *why);
void poisson_release(instance *self);

void poisson_check_truth(const check_log *log, bool full);
