/* The costs of the options' kernels, for cost_model.c. A cell is charged for one face along each axis,
 * however often a kernel finds that face's flux. */
#pragma once

#include "reference/option_constants.h"
#include "reference/physics/scalar.h"
#include "reference/physics/viscous_grid.h"

static double viscous_flops(const eulermark_euler *euler) {
  const scheme method = scheme_of(euler);
  const transport gas = grid_transport_of(euler);
  state u = load_state(sample_reals(), 1, 0), outflow = u;
  counted_flops = 0;
  motion_profile cell = {motion_of(u, method.gas, 0)};
  EACH (d, DIM > 1 ? DIM : 0) cell.span[d] = motion_span(u, u, u, 0);
  EACH (d, DIM) {
    state net = difference(viscous_face_flux(cell, cell, d, method, gas, 0), u);
    outflow = d == 0 ? net : add_outflow(outflow, net, d, method);
  }
  viscous_signal_speed(viscous_step(u, outflow, 1, 0), u, method, gas, 0);
  return (double)counted_flops;
}

static double scalar_flops(const eulermark_euler *euler, bool predicts, bool blends) {
  const real *ones = sample_reals();
  const scalar_view view = {ones, ones, {0, {1, 2, 4}, 8}, scheme_of(euler), 1, 1};
  double repeated = DIM * FLOPS_OF(scalar_flux(view, 0, 0, 1, predicts));
  double blending = blends ? FLOPS_OF(scalar_blend(ones[0], ones[1], ones[2])) : 0;
  return FLOPS_OF(scalar_step(view, 0, ones, predicts)) - repeated + blending;
}

static double tracer_flops(void) {
  tracer_frame frame = {{0, {1, 2, 4}, 8}, .cells = {1, 1, 1}, .grid = {1, 1, 1}};
  return FLOPS_OF(tracer_step(frame, sample_reals(), (tracer){{0}}, sample_reals()[0], 0));
}

static bool find_option_cost(const eulermark_problem *problem, const char *kernel, kernel_cost *cost) {
  const eulermark_euler *euler = problem->details;
  const double viscous = viscous_flops(euler);
  const struct {
    const char *name;
    double flops;
    int values; /* read and written */
  } costs[] = {{"rim", 0, 2 * GHOST_DEPTH * VARIABLES},
               {"viscous", viscous, 2 * VARIABLES},
               {"viscous_solids", viscous, 2 * VARIABLES},
               {"viscous_march", viscous, 2 * VARIABLES},
               {"viscous_search", 0, VARIABLES},
               {"scalar_values", 1, 3},
               {"scalar_rim", 0, 2 * GHOST_DEPTH},
               {"scalar_first", scalar_flops(euler, false, false), 3 + 2 * DIM},
               {"scalar_later", scalar_flops(euler, false, true), 4 + 2 * DIM},
               {"scalar_hancock", scalar_flops(euler, true, false), 4 + 3 * DIM},
               {"scalar_copy", 0, 2},
               {"tracers", tracer_flops(), 1 + DIM + 2 * DIM * (2 + 8 / REAL_BYTES)}};
  for (int i = 0; i < COUNT_OF(costs); i++) {
    *cost = (kernel_cost){costs[i].flops, costs[i].values * REAL_BYTES};
    if (strcmp(kernel, costs[i].name) == 0) return true;
  }
  return false;
}
