/* CloverLeaf's problem as its ports see it, and the oracle that solves it. docs/cloverleaf.md gives the
 * method. */
#pragma once

#include "domain/grid.h"
#include "include/eulermark_port.h"
#include "reference/cloverleaf/arrays.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define CLOVERLEAF_SCHEME_VERSION 1
#define CLOVERLEAF_GAMMA 1.4
#define CLOVERLEAF_EXCHANGES 5 /* in a step */

/* Energy is specific and internal. The kinetic energy, in a unit of volume, follows from the rest. */
enum {
  FIELD_DENSITY,
  FIELD_ENERGY,
  FIELD_VELOCITY_X,
  FIELD_VELOCITY_Y,
  FIELD_KINETIC_ENERGY,
  CLOVERLEAF_FIELDS
};

typedef struct {
  double initial, rise, longest;
} step_bounds;

typedef struct {
  part_place place;
  double spacing[2];
  step_bounds steps;
} cloverleaf_problem;

const char *cloverleaf_supports(const eulermark_problem *problem);
const eulermark_port *cloverleaf_reference(const eulermark_problem *problem);
int64_t cloverleaf_reference_bytes(const eulermark_problem *problem);

layout cloverleaf_layout(const eulermark_problem *problem);
int cloverleaf_array_of(int field);

/* Zeroes what a read has found in the last row and column, if the field is one of cells. */
void cloverleaf_clear_edges(const eulermark_problem *problem, int field, int64_t first, int64_t count,
                            void *values);

/* Shows a tracing harness one or two neighbouring arrays. Solvers that are compared must name theirs alike,
 * so all go through this. Stage 0 is the Lagrangian step, and the two sweeps follow. */
typedef enum { SHOW_STRESS, SHOW_MASS_FLUX, SHOW_VOLUME_FLUXES, SHOW_GAS, SHOW_VELOCITY } cloverleaf_view;
void cloverleaf_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                     const char *kernel, cloverleaf_view view, const void *arrays);
