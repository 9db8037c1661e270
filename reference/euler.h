/* The oracle: a plain serial solver of the Euler equations on a structured grid. */
#pragma once

#include "domain/grid.h"
#include "include/eulermark_port.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define EULER_SCHEME_VERSION 1
#define EULER_GHOST_DEPTH 2

/* Passes over the state in a step, each after a halo exchange. */
static inline int integrator_stages(int integrator) {
  return integrator == EULERMARK_HANCOCK ? 1 : integrator;
}

/* MUSCL-Hancock needs the slopes along all axes at once. */
static inline int euler_slope_arrays(int integrator, int dimensions) {
  return integrator == EULERMARK_HANCOCK ? dimensions : 1;
}

static inline bool euler_is_viscous(const eulermark_euler *euler) { return euler->viscous.viscosity > 0; }

/* The fields that have ghosts: all but the tracers'. */
static inline int euler_grid_fields(const eulermark_euler *euler) {
  return euler->dimensions + 2 + euler->scalar.wanted;
}

/* The list of a part's tracers, as it starts. */
int64_t euler_tracer_bytes(const eulermark_problem *problem);

/* A file compiled for each dimension and precision names its exports with INSTANCE. These declare all six,
 * and pick the one for a problem. */
#define EULER_INSTANCES(name) name##_1d_8, name##_2d_8, name##_3d_8, name##_1d_4, name##_2d_4, name##_3d_4
#define EULER_INSTANCE_TABLE(name)                                                                           \
  { &name##_1d_8, &name##_2d_8, &name##_3d_8, &name##_1d_4, &name##_2d_4, &name##_3d_4 }
int euler_instance_index(const eulermark_problem *problem);

const char *euler_supports(const eulermark_problem *problem);
const eulermark_port *euler_reference(const eulermark_problem *problem);
int64_t euler_reference_values(const eulermark_problem *problem); /* in its arrays over the grid */
int64_t euler_reference_bytes(const eulermark_problem *problem);

layout euler_layout(const eulermark_problem *problem);
const char *euler_field_name(int dimensions, int field);
const char *euler_primitive_name(int dimensions, int field);

/* Shows the harness an intermediate array in the problem's layout, if it is tracing. Solvers that are
 * compared must name their arrays alike, so all go through this. Fluxes are those at low faces. */
typedef enum {
  SHOW_PRIMITIVES,
  SHOW_SLOPES,
  SHOW_PREDICTED,
  SHOW_FLUXES,
  SHOW_STATE,
  SHOW_SCALAR
} euler_array;
void euler_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                const char *kernel, euler_array kind, int axis, const void *array);
