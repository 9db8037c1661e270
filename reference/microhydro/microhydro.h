/* MicroHydro: Lagrangian gas dynamics on hexahedra. What its reference, kernels and harness share. */
#pragma once

#include "domain/grid.h"
#include "include/eulermark_port.h"
#include "reference/microhydro/fields.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define MICROHYDRO_SCHEME_VERSION 1

/* The problem's details. Its halo numbers the points of `held` with no gaps, x fastest. */
typedef struct {
  int64_t cells[3]; /* of the whole mesh */
  box own, held;    /* points; a part holds one more layer wherever it has a neighbour */
  double gamma, cfl, first_step, shortest_step, longest_step;
} microhydro_part;

extern const char *const MICROHYDRO_FIELD_NAMES[MICROHYDRO_FIELDS];

/* Files compiled for each precision name their exports with INSTANCE. */
#define MICROHYDRO_INSTANCES(name) name##_3d_8, name##_3d_4
#define MICROHYDRO_INSTANCE(name, problem) ((problem)->real_bytes == 8 ? &name##_3d_8 : &name##_3d_4)

const char *microhydro_supports(const eulermark_problem *problem);
const eulermark_port *microhydro_reference(const eulermark_problem *problem);
int64_t microhydro_reference_bytes(const eulermark_problem *problem);

/* Shows the harness an array of points, if it is tracing. */
void microhydro_show(const eulermark_problem *problem, const eulermark_harness *harness, const char *kernel,
                     const char *name, const void *array);
