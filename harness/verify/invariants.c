/* What the reference must keep exactly, or to rounding, with every limiter and in both precisions. */
#include "harness/verify/truth.h"

#include "harness/verify/solution.h"
#include "support/text.h"

#include <float.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LIMITERS = 4 };

#define BLAST_2D                                                                                             \
  "[grid]\ncells=32x32\nlower=-1 -1\nupper=1 1\n[boundary]\ndefault=wall\n[state "                           \
  "a]\ndensity=1\npressure=0.1\n"                                                                            \
  "[state b]\nsphere=0 0 0.7\ndensity=3\npressure=10\n[solid c]\nsphere=0 0 0.2\n"
#define BLAST_3D                                                                                             \
  "[grid]\ncells=8x8x8\nlower=-1 -1 -1\nupper=1 1 1\n[boundary]\ndefault=periodic\n[state "                  \
  "a]\ndensity=1\npressure=0.1\n"                                                                            \
  "[state b]\nsphere=0 0 0 0.6\ndensity=3\npressure=10\n"
#define NOISE                                                                                                \
  "[grid]\ncells=19x13\n[boundary]\ndefault=periodic\n[state a]\ndensity=1\nvelocity=1 "                     \
  "-2\npressure=1\n[noise]\namplitude=0.5\n"
#define CONTACT                                                                                              \
  "[grid]\ncells=16x8\n[state a]\ndensity=1.4\npressure=0.7\n[state b]\nsphere=0.4 0.5 "                     \
  "0.3\ndensity=0.01\npressure=0.7\n"
#define UNIFORM                                                                                              \
  "[grid]\ncells=7x5x3\n[boundary]\ndefault=farfield a\nxlow=inflow a\nxhigh=outflow\n[state "               \
  "a]\ndensity=0.3\nvelocity=0.7 -3.1 0.1\npressure=1.9\n"

static int differs(gas_state a, gas_state b) {
  return a.density != b.density || a.pressure != b.pressure || a.velocity[0] != b.velocity[0] ||
         a.velocity[1] != b.velocity[1] || a.velocity[2] != b.velocity[2];
}

static double asymmetric_cells(const solution *start, const solution *end, bool diagonal) {
  const int64_t *size = end->job.mesh.cells;
  double count = 0;
  EACH_CELL (i, j, k, end->solver.cells)
    for (int axis = 0; axis < (diagonal ? 1 : end->job.mesh.dimensions); axis++) {
      int64_t twin[3] = {diagonal ? j : i, diagonal ? i : j, k};
      if (!diagonal) twin[axis] = size[axis] - 1 - twin[axis];
      gas_state w = solution_at(end, twin[0], twin[1], twin[2]), image = w;
      image.velocity[axis] = diagonal ? w.velocity[1] : -w.velocity[axis];
      if (diagonal) image.velocity[1] = w.velocity[0];
      count += differs(solution_at(end, i, j, k), image);
    }
  return count;
}

static double unmirrored_cells(const solution *start, const solution *end) {
  return asymmetric_cells(start, end, false);
}
static double untransposed_cells(const solution *start, const solution *end) {
  return asymmetric_cells(start, end, true);
}

static double changed_cells(const solution *start, const solution *end) {
  double count = 0;
  EACH_CELL (i, j, k, end->solver.cells)
    count += differs(solution_at(start, i, j, k), solution_at(end, i, j, k));
  return count;
}

/* In units of the precision's epsilon. Walls push, so momentum counts only where there are none. */
static double drift(const solution *start, const solution *end) {
  const setup *job = &end->job;
  double largest = 0;
  for (int field = 0; field < job->fields; field += setup_is_periodic(job, 0) ? 1 : job->fields - 1) {
    double before = exact_sum_value(&start->totals.totals[field]),
           after = exact_sum_value(&end->totals.totals[field]);
    largest = fmax(largest, fabs(after / before - 1));
  }
  return largest / (job->real_bytes == 8 ? DBL_EPSILON : FLT_EPSILON);
}

typedef struct {
  const char *name, *text, *unit;
  double (*measure)(const solution *start, const solution *end);
  double bound;
} invariant;

static const invariant INVARIANTS[] = {
    {"mirror symmetry, 2D", BLAST_2D, "cells differ", unmirrored_cells, 0},
    {"mirror symmetry, 3D", BLAST_3D, "cells differ", unmirrored_cells, 0},
    {"diagonal symmetry, 2D", BLAST_2D, "cells differ", untransposed_cells, 0},
    {"diagonal symmetry, 3D", BLAST_3D, "cells differ", untransposed_cells, 0},
    {"a stationary contact stays", CONTACT, "cells change", changed_cells, 0},
    {"uniform flow stays", UNIFORM, "cells change", changed_cells, 0},
    {"conservation, periodic", NOISE, "epsilons of drift", drift, 4},
    {"conservation, walls and an obstacle", BLAST_2D, "epsilons of drift", drift, 4},
};

static void keep_worst(check_outcome *check, double value) {
  if (!isnan(check->value) && !(value <= check->value)) check->value = value;
}

static void check_invariant(const check_log *log, const invariant *rule) {
  check_outcome check = {.bound = rule->bound};
  for (int scheme = 0; scheme < 4 * LIMITERS; scheme++) {
    overrides changes = NO_OVERRIDES;
    changes.limiter = scheme % LIMITERS;
    changes.real_bytes = scheme / LIMITERS % 2 ? 4 : 8;
    changes.integrator = scheme >= 2 * LIMITERS                     ? EULERMARK_HANCOCK
                         : changes.limiter == EULERMARK_MC          ? EULERMARK_RK3
                         : changes.limiter == EULERMARK_FIRST_ORDER ? EULERMARK_FORWARD_EULER
                                                                    : EULERMARK_RK2;
    failure why;
    changes.steps = 0;
    solution *start = solution_of_text(&changes, &why, "%s", rule->text);
    changes.steps = 30;
    solution *end = solution_of_text(&changes, &why, "%s", rule->text);
    keep_worst(&check, start && end ? rule->measure(start, end) : NAN);
    solution_release(start);
    solution_release(end);
  }
  TEXT_FORMAT(check.name, "%s", rule->name);
  TEXT_FORMAT(check.detail, "%.2g %s (limit %g)", check.value, rule->unit, check.bound);
  log->note(log->context, &check);
}

static void check_rescaling(const check_log *log, int real_bytes) {
  static const double scales[] = {1, 1e20, 1e-20};
  check_outcome check = {.bound = real_bytes == 8 ? 1e-11 : 1e-3};
  overrides changes = NO_OVERRIDES;
  changes.real_bytes = real_bytes;
  changes.end = 0.2;
  for (changes.limiter = 0; changes.limiter < LIMITERS; changes.limiter++) {
    double unscaled[ERROR_QUANTITIES] = {0};
    for (int i = 0; i < COUNT_OF(scales); i++) {
      double scale = scales[i];
      solution *solved = solution_of_tube(&changes, 100, 0.5, (const double[]){scale, 0, scale},
                                          (const double[]){0.125 * scale, 0, 0.1 * scale});
      for (int quantity = 0; quantity < ERROR_QUANTITIES; quantity++) {
        double error = solution_l1_error(solved, quantity) / (quantity == ERROR_VELOCITY ? 1 : scale);
        if (i == 0) unscaled[quantity] = error;
        keep_worst(&check, fabs(error / unscaled[quantity] - 1));
      }
      solution_release(solved);
    }
  }
  TEXT_FORMAT(check.name, "rescaling by 1e20 and 1e-20, fp%d", 8 * real_bytes);
  TEXT_FORMAT(check.detail, "relative errors change by %.1e (limit %.0e)", check.value, check.bound);
  log->note(log->context, &check);
}

void check_invariants(const check_log *log) {
  for (int i = 0; i < COUNT_OF(INVARIANTS); i++) check_invariant(log, &INVARIANTS[i]);
  check_rescaling(log, 8);
  check_rescaling(log, 4);
}

/* From -1 to 1. */
static double drawn(int tube, int draw) {
  const int key[2] = {tube, draw};
  return (double)(XXH3_64bits(key, sizeof key) >> 11) * 0x1p-52 - 1;
}

/* Densities and pressures span six decades; speeds reach Mach 30 in half the tubes, and 10 in the rest. */
static void draw_state(int tube, int side, double w[3]) {
  w[0] = pow(10, 3 * drawn(tube, 3 * side));
  w[2] = pow(10, 3 * drawn(tube, 3 * side + 2));
  w[1] = drawn(tube, 3 * side + 1) * (tube % 2 ? 30 * sqrt(1.4 * w[2] / w[0]) : 10);
}

void check_random_tubes(const check_log *log, int tubes) {
  for (int scheme = 0; scheme < EULERMARK_HANCOCK * LIMITERS; scheme++) {
    overrides changes = NO_OVERRIDES;
    changes.limiter = scheme % LIMITERS;
    changes.integrator = 1 + scheme / LIMITERS;
    changes.steps = 50;
    if (!scheme_is_stable(changes.limiter, changes.integrator)) continue;
    check_outcome check = {.bound = 0};
    for (int tube = 0; tube < tubes; tube++) {
      double left[3], right[3];
      draw_state(tube, 0, left);
      draw_state(tube, 1, right);
      solution *solved = solution_of_tube(&changes, 32, 0.5, left, right);
      check.value += !solved;
      solution_release(solved);
    }
    TEXT_FORMAT(check.name, "random shock tubes, %s %s", LIMITER_NAMES[changes.limiter],
                INTEGRATOR_NAMES[changes.integrator - 1]);
    TEXT_FORMAT(check.detail, "%g of %d leave the physical range", check.value, tubes);
    log->note(log->context, &check);
  }
}
