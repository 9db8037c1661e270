/* A case with the command line's overrides applied: all that decides the answer. */
#pragma once

#include "domain/halo.h"
#include "harness/input/case.h"
#include "support/text.h"

#define MOST_FIELDS 16

/* Negative, or zero cell counts, leave the case's own value. */
typedef struct {
  int64_t cells[3];
  int cell_counts;
  double end;
  int64_t steps, seed;
  int limiter, integrator;
  int real_bytes;
  bool fast_math;
  const char *mesh_path;
  int reconstruction; /* 1 more than its constant, so that zero leaves the case's */
} overrides;

#define NO_OVERRIDES                                                                                         \
  ((overrides){.end = -1, .steps = -1, .seed = -1, .limiter = -1, .integrator = -1, .real_bytes = 8})

/* What output files hold: a scalar, or a vector with a component for each axis of the case. */
typedef struct {
  const char *name;
  bool is_vector;
} quantity;

typedef struct {
  flow_case flow;
  const workload *kind;
  grid mesh; /* the case's cells; the boxes of a generated mesh; one box around a mesh file */
  int real_bytes;
  bool fast_math;
  uint64_t hash; /* of the physical problem, its grid and its end; not of the scheme or the precision */

  /* The workload's `prepare` sets the rest, and adds to the hash. `cells` and `points` start as the grid's.
   */
  int64_t cells; /* that a cell-step counts */
  /* The state is a value of each field at each point. Points are the cells; or the nodes of a staggered grid,
   * whose cells are the lower `mesh.cells` of them; or, along x, a list of the cells or nodes of `elements`.
   */
  grid points;
  const mesh *elements;
  int fields;
  eulermark_field field_table[MOST_FIELDS]; /* names and locations */
  quantity quantities[MOST_FIELDS];         /* a null name ends them; a picture shows the first */
  halo_shape halo;
  int stages;          /* exchanges in a step, which also scales the tolerance */
  double conditioning; /* how many times a step magnifies a rounding error; it scales the tolerance, and
                          starts at 1 */
  int leg_steps;       /* the most steps that a tolerance may span, if rounding grows fast; else zero */
  double host_bytes;   /* of each point, that a part takes of the host beside its solver's memory */
  bool has_solids;
} setup;

bool setup_create(const flow_case *flow, const overrides *changes, setup *job, failure *why);

static inline int reconstruction_of(const flow_case *flow, const overrides *changes) {
  return changes->reconstruction > 0 ? changes->reconstruction - 1 : flow->reconstruction;
}

/* Unless one is named, a high-order reconstruction takes the integrator of its order. */
int integrator_of(const flow_case *flow, const overrides *changes);

/* Why the reconstruction does not go with the case or the integrator, or null. */
const char *reconstruction_conflict(const flow_case *flow, const overrides *changes);

static inline bool setup_is_periodic(const setup *job, int axis) { return job->halo.periodic[axis]; }

/* The given steps, or the workload's guess. */
double setup_expected_steps(const setup *job);

/* "400x100", or for a mesh its number of cells. */
short_text setup_size_text(const setup *job);

/* Of the values, so that names, comments and spelling do not count. */
void hash_numbers(uint64_t *hash, const double *values, size_t bytes);
#define HASH(hash, ...)                                                                                      \
  hash_numbers(hash, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))
#define THREE(array) (double)(array)[0], (double)(array)[1], (double)(array)[2]

/* Whether a number that is not zero keeps its size in the setup's precision. */
bool setup_can_hold(const setup *job, double value);

/* The default. At 0.4 forward Euler loses about one random shock tube in forty. RK4 keeps what forward Euler
 * does over a step 1.5 times as long. */
static inline double safe_cfl(int integrator) {
  return integrator == EULERMARK_FORWARD_EULER ? 0.2 : integrator == EULERMARK_RK4 ? 0.6 : 0.4;
}

static inline bool limiter_is_sharp(int limiter) {
  return limiter == EULERMARK_VAN_LEER || limiter == EULERMARK_MC;
}

/* Forward Euler amplifies even smooth flow unless the limiter is as diffusive as minmod. */
static inline bool scheme_is_stable(int limiter, int integrator) {
  return integrator != EULERMARK_FORWARD_EULER || !limiter_is_sharp(limiter);
}
