/* The reference's viscosity, scalar and tracers against exact solutions. */
#include "harness/verify/truth.h"

#include "harness/input/initial_state.h"
#include "harness/verify/solution.h"

#include <float.h>

#define PERIODIC "[scheme]\nlimiter=mc\n[boundary]\ndefault=periodic\n"
#define STILL_GAS "[state gas]\ndensity=1\npressure=1\n"
#define STREAM "[state gas]\ndensity=1\npressure=1\nvelocity=1 0.5\n"

typedef double error_measure(const solution *solved);

static double velocity_error(const solution *solved) { return solution_l1_error(solved, ERROR_VELOCITY); }
static double density_error(const solution *solved) { return solution_l1_error(solved, ERROR_DENSITY); }

static double field_at(const solution *solved, int beyond_energy, int64_t cell) {
  return block_value(&solved->state, solved->job.flow.dimensions + 2 + beyond_energy, cell);
}

static double scalar_at(const solution *solved, int64_t cell) {
  return field_at(solved, 0, cell) / block_value(&solved->state, 0, cell);
}

static void centre_of(const solution *solved, int64_t index, double place[3]) {
  int64_t cell[3];
  box_cell(solved->solver.cells, index, cell);
  for (int axis = 0; axis < 3; axis++) place[axis] = grid_centre(&solved->job.mesh, axis, cell[axis]);
}

static double drift_error(const solution *solved) {
  const setup *job = &solved->job;
  double sum = 0, place[3];
  for (int64_t cell = 0; cell < job->cells; cell++) {
    centre_of(solved, cell, place);
    sum += fabs(scalar_at(solved, cell) - scalar_in(job, job->flow.regions, place, job->flow.end));
  }
  return sum / (double)job->cells;
}

static double path_error(const solution *solved) {
  const setup *job = &solved->job;
  double sum = 0, place[3], moved[2];
  for (int64_t cell = 0; cell < job->cells; cell++) {
    centre_of(solved, cell, place);
    vortex_path(&job->flow.swirl, job->flow.regions->state, place, job->flow.end, moved);
    sum += hypot(field_at(solved, 0, cell) * job->mesh.spacing[0] - moved[0],
                 field_at(solved, 1, cell) * job->mesh.spacing[1] - moved[1]);
  }
  return sum / (double)job->cells;
}

/* A case is a [grid] and then `text`. Its `cells` are the coarse grid's, and those above 1 are doubled. */
static const struct {
  const char *name, *text;
  int64_t cells[3];
  error_measure *error;
} FLOWS[] = {
    {"Couette flow, isothermal walls",
     "[gas]\nviscosity=0.3\n[time]\nend=5\n" STILL_GAS PERIODIC
     "ylow=noslip temperature 1\nyhigh=noslip temperature 1.2 velocity 2 0\n",
     {1, 12},
     density_error},
    {"Couette flow, an adiabatic wall",
     "[gas]\nviscosity=0.3\n[time]\nend=16\n" STILL_GAS PERIODIC
     "xlow=noslip velocity 0 1\nxhigh=noslip temperature 1 velocity 0 -1\n",
     {8, 1},
     density_error},
    {"a shear wave, 2D",
     "[gas]\nviscosity=0.02\n[time]\nend=0.1\n" STREAM PERIODIC "[shear]\namplitude=1e-6\nwavelengths=1 2\n",
     {24, 32},
     velocity_error},
    {"a shear wave, 3D",
     "[gas]\nviscosity=0.1\n[time]\nend=0.01\n" STILL_GAS PERIODIC
     "[shear]\namplitude=1e-6\nwavelengths=1 1 1\n",
     {12, 14, 10},
     velocity_error},
    {"a drifting scalar",
     "[time]\nend=0.1\n" STREAM PERIODIC "[scalar]\namplitude=1\nwavelengths=1 1\n",
     {48, 48},
     drift_error},
    {"tracers in the vortex",
     "lower=-6 -6\nupper=6 6\n[gas]\ntracers=yes\n[time]\nend=1\n" STREAM PERIODIC
     "[vortex]\nstrength=5\nradius=1\ncentre=0 0\n",
     {40, 40},
     path_error},
};

static void check_flow(const check_log *log, int number) {
  check_outcome check = {.bound = 1.9, .is_least = true};
  short_text sizes[2];
  for (int fine = 0; fine < 2; fine++) {
    int64_t cells[3];
    for (int axis = 0; axis < 3; axis++) {
      cells[axis] = FLOWS[number].cells[axis] << (fine && FLOWS[number].cells[axis] > 1);
      check.cells[fine] = fmax(check.cells[fine], (double)cells[axis]);
    }
    failure why;
    sizes[fine] = text_of_extents(cells, cells[2] ? 3 : 2);
    solution *solved =
        solution_of_text(&NO_OVERRIDES, &why, "[grid]\ncells=%s\n%s", sizes[fine].text, FLOWS[number].text);
    check.errors[fine] = solved ? FLOWS[number].error(solved) : NAN;
    solution_release(solved);
  }
  check.value = log2(check.errors[0] / check.errors[1]);
  TEXT_FORMAT(check.name, "order on %s", FLOWS[number].name);
  TEXT_FORMAT(check.detail, "%.2f (least %g): L1 %.3e on %s cells, %.3e on %s", check.value, check.bound,
              check.errors[0], sizes[0].text, check.errors[1], sizes[1].text);
  log->note(log->context, &check);
}

/* A blast in a closed box throws a sharp patch of scalar around an obstacle. */
static solution *solve_blast(const char *integrator, int steps) {
  failure why;
  return solution_of_text(&NO_OVERRIDES, &why,
                          "[grid]\ncells=24x20\n[time]\nsteps=%d\n[scheme]\nlimiter=mc\nintegrator=%s\n["
                          "boundary]\ndefault=wall\n" STILL_GAS
                          "[state blast]\nsphere=0.3 0.4 0.2\ndensity=5\npressure=100\nscalar=1\n[solid "
                          "post]\nbox=0.6 0.7 0.3 0.6\n",
                          steps, integrator);
}

static void check_scalar_bounds(const check_log *log, const char *integrator) {
  solution *start = solve_blast(integrator, 0), *end = solve_blast(integrator, 80);
  double change = fabs(solution_total(end, "scalar") / solution_total(start, "scalar") - 1), beyond = 0;
  for (int64_t cell = 0; end && cell < end->job.cells; cell++)
    beyond = fmax(beyond, fmax(-scalar_at(end, cell), scalar_at(end, cell) - 1));
  check_outcome check = {.value = change + beyond, .bound = 16 * DBL_EPSILON};
  TEXT_FORMAT(check.name, "the scalar is conserved and bounded, %s", integrator);
  TEXT_FORMAT(check.detail, "its total changes by %.1e, and it leaves [0, 1] by %.1e", change, beyond);
  solution_release(start);
  solution_release(end);
  log->note(log->context, &check);
}

void check_options(const check_log *log) {
  for (int number = 0; number < COUNT_OF(FLOWS); number++) check_flow(log, number);
  check_scalar_bounds(log, "rk2");
  check_scalar_bounds(log, "hancock");
}
