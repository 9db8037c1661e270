/* The exact solution of the Riemann problem for an ideal gas, vacuum included. */
#pragma once

#include "reference/exact/gas_state.h"

/* A wave's head is its outer edge; for a shock the tail is the same. */
typedef struct {
  gas_state outer, star;
  double head, tail;
} riemann_side;

/* Where a vacuum opens, both star states have zero density and move with its edges. */
typedef struct {
  riemann_side left, right;
  double gamma;
  int axis;
} riemann_solution;

/* Either state, but not both, may be a vacuum. */
riemann_solution riemann_solve(gas_state left, gas_state right, int axis, double gamma);

/* The state at distance / time = `speed`. */
gas_state riemann_sample(const riemann_solution *solution, double speed);
