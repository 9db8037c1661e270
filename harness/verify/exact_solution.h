/* Recognises the cases that have an exact solution. */
#pragma once

#include "harness/input/setup.h"
#include "reference/exact/riemann.h"
#include "reference/exact/viscous_flows.h"

typedef enum { EXACT_NONE, EXACT_RIEMANN, EXACT_SMOOTH, EXACT_COUETTE } exact_kind;

typedef struct {
  exact_kind kind;
  const setup *job;
  double time, interface;
  riemann_solution riemann;
  couette_flow couette;
  int gap_axis;
} exact_solution;

/* Two states that meet in one plane, while no wave has met a side that sends anything back; or a sound wave
 * or a vortex alone in a periodic box. With viscosity: a shear wave alone in a periodic box, or gas between
 * two no-slip walls once it has settled. */
exact_solution exact_solution_of(const setup *job, double time);

gas_state exact_solution_at(const exact_solution *exact, const int64_t cell[3]);
gas_state exact_solution_at_place(const exact_solution *exact, const double place[3]);
