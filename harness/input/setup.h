/* A case with the command line's overrides applied: all that decides the answer. */
#pragma once

#include "harness/input/case.h"

#define MOST_FIELDS 5

/* Negative, or zero cell counts, leave the case's own value. */
typedef struct {
  int64_t cells[3];
  int cell_counts;
  const char *mesh_path;
  double end;
  int64_t steps, seed;
  int limiter, integrator;
  int real_bytes;
  bool fast_math;
} overrides;

#define NO_OVERRIDES                                                                                         \
  ((overrides){.end = -1, .steps = -1, .seed = -1, .limiter = -1, .integrator = -1, .real_bytes = 8})

typedef struct {
  flow_case flow;
  grid mesh;
  int real_bytes, fields;
  bool fast_math, has_solids;
  uint64_t hash; /* of the physical problem, its grid and its end; not of the scheme or the precision */
} setup;

/* The default. At 0.4 forward Euler loses about one random shock tube in forty. */
static inline double safe_cfl(int integrator) { return integrator == EULERMARK_FORWARD_EULER ? 0.2 : 0.4; }

static inline bool limiter_is_sharp(int limiter) {
  return limiter == EULERMARK_VAN_LEER || limiter == EULERMARK_MC;
}

/* Forward Euler amplifies even smooth flow unless the limiter is as diffusive as minmod. */
static inline bool scheme_is_stable(int limiter, int integrator) {
  return integrator != EULERMARK_FORWARD_EULER || !limiter_is_sharp(limiter);
}

bool setup_create(const flow_case *flow, const overrides *changes, setup *job, failure *why);

static inline bool setup_is_periodic(const setup *job, int axis) {
  return job->flow.sides[2L * axis].kind == EULERMARK_PERIODIC;
}

/* The port's description of `cells`, with the grid's own boundaries on every side. */
eulermark_euler setup_describe(const setup *job, box cells);

/* The given steps, or a guess from the end and the initial speeds. */
double setup_expected_steps(const setup *job);
