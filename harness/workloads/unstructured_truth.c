/* The reference on meshes, against exact solutions and against the structured reference. */
#include "harness/workloads/unstructured_high_order.h"

#include "harness/verify/solution.h"
#include "harness/verify/truth.h"

#include <float.h>

static const char EVERY_BOUNDARY[] = "[grid]\n%s\n[time]\nsteps=12\n[boundary]\nxlow=inflow "
                                     "wind\nxhigh=outflow\nylow=wall\nyhigh=farfield wind\ndefault=periodic\n"
                                     "[state wind]\ndensity=1\nvelocity=0.7 0.2 %s\npressure=1\n[state "
                                     "ball]\nsphere=0.4 0.2 %s 0.31\ndensity=2.3\npressure=7\n";

static double largest_difference(const solution *a, const solution *b) {
  double largest = a && b ? 0 : NAN;
  for (int field = 0; a && b && field < a->job.fields; field++)
    for (int64_t cell = 0; cell < a->job.cells; cell++)
      largest =
          fmax(largest, fabs(block_value(&a->state, field, cell) - block_value(&b->state, field, cell)));
  return largest;
}

static void check_cartesian(const check_log *log, bool is_3d, int limiter) {
  const char *cells = is_3d ? "cells=11x7x6" : "cells=23x14";
  overrides changes = NO_OVERRIDES;
  changes.limiter = limiter;
  solution *solved[2];
  for (int on_mesh = 0; on_mesh < 2; on_mesh++) {
    failure why;
    short_text grid_text;
    TEXT_FORMAT(grid_text.text, "%s%s", cells,
                !on_mesh ? ""
                : is_3d  ? "\nshape=hexahedra"
                         : "\nshape=quadrilaterals");
    solved[on_mesh] = solution_of_text(&changes, &why, EVERY_BOUNDARY, grid_text.text, is_3d ? "0.1" : "",
                                       is_3d ? "0.1" : "");
  }
  check_outcome check = {.value = largest_difference(solved[0], solved[1]), .bound = 1e-12};
  TEXT_FORMAT(check.name, "a %dD Cartesian mesh is a grid, %s", 2 + is_3d, LIMITER_NAMES[limiter]);
  TEXT_FORMAT(check.detail, "values differ by at most %.1e (limit %g)", check.value, check.bound);
  solution_release(solved[0]);
  solution_release(solved[1]);
  log->note(log->context, &check);
}

static void check_uniform_flow(const check_log *log, const char *cells, const char *shape_name,
                               const char *velocity) {
  static const char text[] = "[grid]\ncells=%s\nshape=%s\n[time]\nsteps=%d\n[scheme]\nlimiter=vanleer\n["
                             "boundary]\nxlow=periodic\nxhigh=periodic\n"
                             "default=farfield wind\n[state wind]\ndensity=1\nvelocity=%s\npressure=1\n";
  failure why;
  solution *start = solution_of_text(&NO_OVERRIDES, &why, text, cells, shape_name, 0, velocity),
           *end = solution_of_text(&NO_OVERRIDES, &why, text, cells, shape_name, 40, velocity);
  check_outcome check = {.value = largest_difference(start, end) / DBL_EPSILON, .bound = 100};
  TEXT_FORMAT(check.name, "uniform flow on %s", shape_name);
  TEXT_FORMAT(check.detail, "it drifts by %.0f roundings in 40 steps (limit %g)", check.value, check.bound);
  solution_release(start);
  solution_release(end);
  log->note(log->context, &check);
}

/* A tube of tetrahedra has more cells than a line of its boxes, and should do about as well. */
static void check_tube(const check_log *log, int number, int boxes, int limiter, int reconstruction) {
  flow_case flow;
  failure why;
  short_text name;
  TEXT_FORMAT(name.text, "toro%d", number);
  case_load(name.text, &flow, &why);
  overrides line = {{boxes}, 1, -1, -1, -1, limiter, -1, 8, false, NULL}, tube = line;
  solution *plain = solution_of_case(&flow, &line, &why), *meshed = NULL;
  tube.cell_counts = 3;
  tube.cells[1] = tube.cells[2] = 2;
  setup extruded;
  if (setup_create(&flow, &tube, &extruded, &why)) {
    extruded.flow.mesh_shape = CELL_TETRAHEDRON;
    for (int side = 2; side < 6; side++) {
      named_side *added = &extruded.flow.named_sides[extruded.flow.named_side_count++];
      *added = (named_side){.kind = EULERMARK_PERIODIC, .state = NO_STATE};
      TEXT_FORMAT(added->name, "%s", SIDE_NAMES[side]);
    }
    tube.reconstruction = reconstruction + 1;
    extruded.flow.names_integrator = false;
    extruded.flow.cfl = flow.cfl;
    meshed = solution_of_case(&extruded.flow, &tube, &why);
  }
  check_outcome check = {.value = solution_l1_error(meshed, ERROR_DENSITY) /
                                  solution_l1_error(plain, ERROR_DENSITY),
                         .bound = 1.4};
  TEXT_FORMAT(check.name, "Toro's problem 4.%d on tetrahedra, %s", number,
              reconstruction == RECONSTRUCTION_MUSCL ? LIMITER_NAMES[limiter]
                                                     : RECONSTRUCTION_NAMES[reconstruction]);
  TEXT_FORMAT(check.detail, "L1 error %.2f times that on a grid of its boxes (limit %g)", check.value,
              check.bound);
  solution_release(plain);
  solution_release(meshed);
  log->note(log->context, &check);
}

static const char COUETTE[] = "[grid]\ncells=2x%d\nupper=%.17g "
                              "1\nshape=triangles\n[gas]\nviscosity=0.2\n[scheme]\nlimiter=vanleer\n[time]"
                              "\nend=9\n[boundary]\ndefault=periodic\n"
                              "ylow=noslip temperature 1\nyhigh=noslip temperature 1.2 velocity 1 0\n[state "
                              "gas]\ndensity=1\npressure=1\n";
static const char SHEAR_WAVE[] =
    "[grid]\ncells=%dx%.0f\nshape=triangles\n[gas]\nviscosity=0.01\n[scheme]\nlimiter=vanleer\n[time]\nend=0."
    "25\n[boundary]\ndefault=periodic\n"
    "[state gas]\ndensity=1\npressure=1\n[shear]\namplitude=1e-4\nwavelengths=1 1\n";

static void check_viscous_order(const check_log *log, bool is_couette, int boxes) {
  double errors[2];
  for (int fine = 0; fine < 2; fine++) {
    failure why;
    int side = boxes / (2 - fine);
    solution *solved = is_couette ? solution_of_text(&NO_OVERRIDES, &why, COUETTE, side, 2.0 / side)
                                  : solution_of_text(&NO_OVERRIDES, &why, SHEAR_WAVE, side, (double)side);
    errors[fine] = solution_l1_error(solved, is_couette ? ERROR_DENSITY : ERROR_VELOCITY);
    solution_release(solved);
  }
  check_outcome check = {.value = log2(errors[0] / errors[1]), .bound = 1.8, .is_least = true};
  TEXT_FORMAT(check.name, "order on triangles, %s", is_couette ? "Couette flow" : "a viscous shear wave");
  TEXT_FORMAT(check.detail, "%.2f (least %g): L1 %.3e with %d boxes across, %.3e with %d", check.value,
              check.bound, errors[0], boxes / 2, errors[1], boxes);
  log->note(log->context, &check);
}

void unstructured_check_truth(const check_log *log, bool full) {
  for (int limiter = 0; LIMITER_NAMES[limiter]; limiter++) {
    if (!full && limiter != EULERMARK_VAN_LEER) continue;
    check_cartesian(log, false, limiter);
    check_cartesian(log, true, limiter);
    for (int number = 1; number <= 5; number++)
      check_tube(log, number, full ? 64 : 24, limiter, RECONSTRUCTION_MUSCL);
  }
  check_uniform_flow(log, "13x11", "triangles", "0.7 -0.4");
  check_uniform_flow(log, "5x4x3", "tetrahedra", "0.7 -0.4 0.2");

  check_viscous_order(log, true, full ? 20 : 12);
  check_viscous_order(log, false, full ? 64 : 24);

  flow_case flow;
  failure why;
  overrides fine = {{full ? 128 : 64, full ? 128 : 64}, 2, full ? 1 : 0.5, -1, -1, -1, -1, 8, false, NULL};
  case_load("vortex-tri", &flow, &why);
  check_order(log, &flow, fine, 1.8);

  high_order_check_truth(log, full);
  for (int number = 1; number <= 5 && full; number++)
    for (int wide = RECONSTRUCTION_NXO3; wide <= RECONSTRUCTION_NXO4; wide++)
      check_tube(log, number, 16, EULERMARK_VAN_LEER, wide);
}
