/* What the CloverLeaf solvers of both precisions share. */
#include "reference/cloverleaf/cloverleaf.h"

#include <string.h>

extern const eulermark_port cloverleaf_reference_port_2d_8, cloverleaf_reference_port_2d_4;

const char *cloverleaf_supports(const eulermark_problem *problem) {
  return strcmp(problem->workload, "cloverleaf") == 0 ? NULL : "it solves CloverLeaf only";
}

const eulermark_port *cloverleaf_reference(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &cloverleaf_reference_port_2d_8 : &cloverleaf_reference_port_2d_4;
}

int64_t cloverleaf_reference_bytes(const eulermark_problem *problem) {
  return STAGED_ARRAYS * problem->halo.size * problem->real_bytes;
}

int cloverleaf_array_of(int field) {
  static const int arrays[CLOVERLEAF_FIELDS] = {CELL_DENSITY, CELL_ENERGY, VELOCITY_X, VELOCITY_Y,
                                                KINETIC_ENERGY};
  return arrays[field];
}

void cloverleaf_clear_edges(const eulermark_problem *problem, int field, int64_t first, int64_t count,
                            void *values) {
  if (problem->fields[field].location == EULERMARK_NODE) return;
  const part_place place = ((const cloverleaf_problem *)problem->details)->place;
  const box cells = own_cells(place);
  for (row_run run = {0}; box_next_run(own_points(place), first, count, &run);) {
    int64_t kept = run.cell[1] < cells.upper[1] ? least_index(cells.upper[0] - run.cell[0], run.length) : 0;
    memset((char *)values + (run.done + kept) * problem->real_bytes, 0,
           (size_t)((run.length - kept) * problem->real_bytes));
  }
}

layout cloverleaf_layout(const eulermark_problem *problem) {
  return (layout){problem->halo.origin, {1, problem->halo.stride[1], 0}, problem->halo.size};
}

void cloverleaf_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                     const char *kernel, cloverleaf_view view, const void *arrays) {
  static const char *const names[][2] = {[SHOW_STRESS] = {"pressure and viscosity"},
                                         [SHOW_MASS_FLUX] = {"mass flux"},
                                         [SHOW_VOLUME_FLUXES] = {"x volume flux", "y volume flux"},
                                         [SHOW_GAS] = {"density", "energy"},
                                         [SHOW_VELOCITY] = {"velocity_x", "velocity_y"}};
  const eulermark_halo *halo = &problem->halo;
  for (int n = 0; harness->inspect && n < 2 && names[view][n]; n++)
    harness->inspect(harness->context, stage, kernel, names[view][n],
                     (const char *)arrays + (n * halo->size + halo->origin) * problem->real_bytes,
                     halo->stride);
}
