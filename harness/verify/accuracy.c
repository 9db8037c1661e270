/* How close the reference comes to exact solutions. */
#include "harness/verify/truth.h"

#include "harness/verify/solution.h"
#include "support/text.h"

#include <float.h>

/* Toro, "Riemann Solvers and Numerical Methods for Fluid Dynamics", table 4.1 and section 10.8, with the L1
 * errors of Athena++ (commit ed4d1e3: van Leer, HLLC, RK2, CFL 0.4). States are density, velocity and
 * pressure. */
static const struct {
  const char *name;
  int cells;
  double interface, end, left[3], right[3], athena[ERROR_QUANTITIES];
} TORO[] = {
    {"4.1", 256, 0.5, 0.25, {1, 0, 1}, {0.125, 0, 0.1}, {2.41217e-3, 4.34055e-3, 1.55652e-3}},
    {"4.2", 200, 0.5, 0.15, {1, -2, 0.4}, {1, 2, 0.4}, {6.04338e-3, 1.47999e-2, 2.46697e-3}},
    {"4.3", 200, 0.5, 0.012, {1, 0, 1000}, {1, 0, 0.01}, {8.82040e-2, 0.236927, 4.54694}},
    {"4.4", 200, 0.5, 0.035, {1, 0, 0.01}, {1, 0, 100}, {8.25375e-2, 6.44888e-2, 0.389018}},
    {"4.5",
     200,
     0.5,
     0.035,
     {5.99924, 19.5975, 460.894},
     {5.99242, -6.19633, 46.095},
     {0.253535, 7.13376e-2, 7.24608}},
    {"10.1", 200, 0.3, 0.2, {1, 0.75, 1}, {0.125, 0, 0.1}, {3.60382e-3, 6.48796e-3, 2.01905e-3}},
    {"10.2", 200, 0.5, 0.15, {1, -2, 0.4}, {1, 2, 0.4}, {6.04338e-3, 1.47999e-2, 2.46697e-3}},
    {"10.3", 200, 0.5, 0.012, {1, 0, 1000}, {1, 0, 0.01}, {8.82040e-2, 0.236927, 4.54694}},
    {"10.4",
     200,
     0.4,
     0.035,
     {5.99924, 19.5975, 460.894},
     {5.99242, -6.19633, 46.095},
     {0.253535, 7.13376e-2, 7.24608}},
    {"10.5", 200, 0.8, 0.012, {1, -19.59745, 1000}, {1, -19.59745, 0.01}, {2.95471e-2, 0.173822, 4.02872}},
    {"10.6", 200, 0.5, 2, {1.4, 0, 1}, {1, 0, 1}, {0, 0, 0}},
    {"10.7", 200, 0.5, 2, {1.4, 0.1, 1}, {1, 0.1, 1}, {3.30194e-3, 2.20657e-16, 1.42109e-16}},
};

static void check_toro(const check_log *log, int number) {
  /* Errors at the level of rounding, the exact solver's included, are all alike. */
  const double rounding = 4 * DBL_EPSILON;
  overrides changes = NO_OVERRIDES;
  changes.limiter = EULERMARK_VAN_LEER;
  changes.end = TORO[number].end;
  solution *solved = solution_of_tube(&changes, TORO[number].cells, TORO[number].interface, TORO[number].left,
                                      TORO[number].right);
  check_outcome check = {.bound = 1.4};
  for (int quantity = 0; quantity < ERROR_QUANTITIES; quantity++) {
    double ratio = solution_l1_error(solved, quantity) / fmax(TORO[number].athena[quantity], rounding);
    if (!(ratio <= check.value)) check.value = ratio;
  }
  TEXT_FORMAT(check.name, "Toro's problem %s", TORO[number].name);
  TEXT_FORMAT(check.detail, "L1 errors at most %.2f times Athena++'s (limit 1.4)", check.value);
  solution_release(solved);
  log->note(log->context, &check);
}

/* In density, which a shear wave leaves as it is; there, in velocity. */
static double smooth_error(const flow_case *flow, const overrides *changes) {
  failure why;
  solution *solved = solution_of_case(flow, changes, &why);
  double error = solution_l1_error(solved, flow->shear.amplitude != 0 ? ERROR_VELOCITY : ERROR_DENSITY);
  solution_release(solved);
  return error;
}

void check_order(const check_log *log, const flow_case *flow, overrides fine, double least) {
  overrides coarse = fine;
  for (int axis = 0; axis < fine.cell_counts; axis++) coarse.cells[axis] = divide_up(fine.cells[axis], 2);
  double coarse_error = smooth_error(flow, &coarse), fine_error = smooth_error(flow, &fine);
  check_outcome check = {.value = log2(coarse_error / fine_error) /
                                  log2((double)fine.cells[0] / (double)coarse.cells[0]),
                         .bound = least,
                         .is_least = true,
                         .cells = {(double)coarse.cells[0], (double)fine.cells[0]},
                         .errors = {coarse_error, fine_error}};
  TEXT_FORMAT(check.name, "order on %s, %s%s", flow->name,
              reconstruction_of(flow, &fine) != RECONSTRUCTION_MUSCL
                  ? RECONSTRUCTION_NAMES[reconstruction_of(flow, &fine)]
                  : LIMITER_NAMES[fine.limiter >= 0 ? fine.limiter : flow->limiter],
              fine.integrator == EULERMARK_HANCOCK ? " hancock" : "");
  TEXT_FORMAT(check.detail, "%.2f (least %g): L1 %.3e on %s cells, %.3e on %s", check.value, least,
              coarse_error, text_of_extents(coarse.cells, fine.cell_counts).text, fine_error,
              text_of_extents(fine.cells, fine.cell_counts).text);
  log->note(log->context, &check);
}

void check_accuracy(const check_log *log) {
  /* Beyond 1D a whole period on grids this fine would take the reference minutes. */
  static const struct {
    const char *name;
    int cells;
    double end;
  } smooth[] = {
      {"sound-wave", 256, 1}, {"sound-wave-2d", 128, 0.1}, {"sound-wave-3d", 64, 0.03}, {"vortex", 128, 1}};
  for (int number = 0; number < COUNT_OF(TORO); number++) check_toro(log, number);
  for (int i = 0; i < COUNT_OF(smooth); i++) {
    flow_case flow;
    failure why;
    case_load(smooth[i].name, &flow, &why);
    overrides changes = NO_OVERRIDES;
    while (changes.cell_counts < flow.dimensions) changes.cells[changes.cell_counts++] = smooth[i].cells;
    changes.end = smooth[i].end;
    check_order(log, &flow, changes, 1.9);
    changes.integrator = EULERMARK_HANCOCK;
    check_order(log, &flow, changes, 1.9);
  }
}

void check_order_of(const check_log *log, const flow_case *flow, const overrides *changes) {
  const double affordable = 3e7, fewest_cells = 32;
  overrides fine = *changes;
  fine.real_bytes = 8;
  fine.fast_math = false;
  setup job;
  failure why;
  if (!setup_create(flow, &fine, &job, &why) || job.flow.end <= 0 || *job.flow.mesh_path ||
      exact_solution_of(&job, 0).kind != EXACT_SMOOTH)
    return;
  if ((double)job.mesh.cells[0] < fewest_cells || (double)job.cells * setup_expected_steps(&job) > affordable)
    return;
  memcpy(fine.cells, job.mesh.cells, sizeof fine.cells);
  fine.cell_counts = job.mesh.dimensions;
  /* A user's grid need not be fine enough for the design order, but refining it must help. */
  check_order(log, flow, fine, 0);
}
