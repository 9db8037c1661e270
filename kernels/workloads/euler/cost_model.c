/* Finds each Euler kernel's flops and bytes by running its text at one index, with counting arithmetic and
 * counting loads and stores. A fused stage costs what the staged kernels do, less the arrays that it never
 * stores. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/euler/euler_port.h"
#include "reference/physics/gas.h"

#include <string.h>

enum {
  SPACING = 64,
  CENTRE = SPACING / 2,
  INPUT = 0,
  START,
  OUTPUT,
  PRIMITIVES,
  SLOPES,
  FLUXES = SLOPES + DIM,
  ARRAYS = FLUXES + DIM
};

/* Neighbours come from the cache, so a kernel pays once for each array that it reads, and once for each that
 * it writes. */
static _Thread_local struct {
  real arrays[ARRAYS][VARIABLES * SPACING];
  bool read[ARRAYS], written[ARRAYS];
  int accesses;
} memory;

static void note_access(bool *arrays, const real *address) {
  arrays[(address - memory.arrays[0]) / ((long)VARIABLES * SPACING)] = true;
  memory.accesses++;
}

#define load_state(array, spacing, cell) (note_access(memory.read, array), load_state(array, spacing, cell))
#define store_state(array, spacing, cell, value)                                                             \
  (note_access(memory.written, array), store_state(array, spacing, cell, value))

#include "kernels/workloads/euler/staged_kernels.h"
#include "reference/euler_constants.h"

#undef load_state
#undef store_state
#include "kernels/workloads/euler/option_costs.h"

/* Whether `part` of the staged variant is `kernel` itself, or is one of the pieces of that fused kernel. */
static bool includes(const char *kernel, const char *part, bool in_fused) {
  return strcmp(kernel, part) == 0 || (in_fused && strncmp(kernel, "stage_", 6) == 0);
}

static void run_pieces(const eulermark_euler *euler, const char *kernel, stage_parameters p,
                       stage_buffers b) {
  bool predicts = strcmp(kernel, "stage_hancock") == 0;
  bool first = strcmp(kernel, "stage_first") == 0, only = predicts || strcmp(kernel, "stage_only") == 0,
       last = strcmp(kernel, "stage_last") == 0;
  if (includes(kernel, "primitives", true)) primitives_at(0, 0, 0, p, b);
  for (int axis = 0; axis < DIM; axis++) {
    if (includes(kernel, axis == 0 ? MUSCL_KERNELS[euler->limiter] : "", true))
      muscl_at(CENTRE, p, b, euler->limiter);
    if (includes(kernel, HLLC_KERNELS[axis], true)) hllc_at(CENTRE, p, b, axis);
  }
  if (includes(kernel, "predictor", predicts)) predictor_at(0, 0, 0, p, b);
  if (includes(kernel, "update_first", first || only)) update_first_at(0, 0, 0, p, b);
  if (includes(kernel, "update_later", !first && !only)) update_later_at(0, 0, 0, p, b);
  if (includes(kernel, "signal_speed_search", last || only)) signal_speed_search_at(0, 0, 0, p, b);
}

static void run_boundaries(const eulermark_euler *euler, stage_parameters p) {
  const boundary sides[2 * DIM] = {boundary_of(&euler->boundary[0]), boundary_of(&euler->boundary[1])};
  const device_clock clock = {0};
  counted_flops = 0;
  fill_line((grid_line){0}, 0, 0, LINE_GHOSTS,
            (boundary_parameters){p.array, {0}, {GHOST_DEPTH, 1, 1}, p.method.gas},
            (boundary_buffers){memory.arrays[INPUT], sides, &clock});
}

kernel_cost INSTANCE(euler_cost_model)(const eulermark_problem *problem, const char *kernel) {
  const eulermark_euler *euler = problem->details;
  const double state_bytes = VARIABLES * REAL_BYTES;
  kernel_cost of_option;
  if (find_option_cost(problem, kernel, &of_option)) return of_option;
  device_clock clock = {0};
  stage_parameters p = {{CENTRE, {1, 2, 4}, SPACING}, 1, scheme_of(euler), .weight = HALF};
  stage_buffers b = {memory.arrays[INPUT],      memory.arrays[START],  memory.arrays[OUTPUT], &clock, NULL,
                     memory.arrays[PRIMITIVES], memory.arrays[SLOPES], memory.arrays[FLUXES]};
  memset(&memory, 0, sizeof memory);
  for (int i = 0; i < ARRAYS * VARIABLES * SPACING; i++)
    memory.arrays[i / (VARIABLES * SPACING)][i % (VARIABLES * SPACING)] = 1;
  counted_flops = 0;

  if (strcmp(kernel, "pack") == 0 || strcmp(kernel, "unpack") == 0)
    return (kernel_cost){0, 2 * state_bytes + sizeof(index64)};
  if (strcmp(kernel, "corners") == 0) return (kernel_cost){0, 8 * state_bytes};
  if (strcmp(kernel, "boundaries") == 0) {
    run_boundaries(euler, p);
    return (kernel_cost){(double)counted_flops, memory.accesses * state_bytes};
  }
  run_pieces(euler, kernel, p, b);
  int arrays = 0;
  for (int i = 0; i < (includes(kernel, "", true) ? PRIMITIVES : ARRAYS); i++)
    arrays += memory.read[i] + memory.written[i];
  return (kernel_cost){(double)counted_flops, arrays * state_bytes};
}
