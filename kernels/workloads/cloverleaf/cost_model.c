/* Finds each CloverLeaf kernel's flops by running its text at one point. A fused kernel costs what its stages
 * do, however often it repeats them. Neighbours come from the cache, so a kernel pays once for each array
 * that it reads, and once for each that it writes. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/cloverleaf/map_kernels.h"

#include <string.h>

typedef void stage_kernel(index64 i, index64 j, index64 k, step_parameters p, step_buffers b);

static double flops_of(stage_kernel *kernel, bool is_first) {
  const batch_clock clock = {.now.dt = 1};
  const step_parameters p = {{0, {1, 4, 0}, 0}, .way = sweep_of(0, is_first)};
  const step_buffers b = {sample_reals(), &clock, NULL};
  return FLOPS_OF(kernel(0, 0, 0, p, b));
}

/* `staged` has the same kernels in both sweeps. */
static double mean_flops(stage_kernel *kernel) {
  return (flops_of(kernel, true) + flops_of(kernel, false)) / 2;
}

static void viscosity_alone(index64 i, index64 j, index64 k, step_parameters p, step_buffers b) {
  viscosity_at(i, j, k, p, b);
}

kernel_cost INSTANCE(cloverleaf_cost_model)(const char *kernel) {
  const bool is_first = strstr(kernel, "_first");
  const double mean_group = 17.0 / 5; /* arrays in an exchange */
  const double cells = flops_of(cell_fluxes_at, is_first) + flops_of(cell_update_at, is_first),
               nodes = flops_of(node_masses_at, is_first) + flops_of(node_fluxes_at, is_first) +
                       flops_of(node_update_at, is_first);
  const struct {
    const char *prefix;
    double flops, arrays;
  } costs[] = {
      {"viscosity", mean_flops(viscosity_alone), 5},
      {"pdv_predict", mean_flops(pdv_predict_at), 6},
      {"accelerate", mean_flops(accelerate_at), 6},
      {"pdv_correct", mean_flops(pdv_correct_at), 11},
      {"lagrange", mean_flops(pdv_predict_at) + mean_flops(accelerate_at) + mean_flops(pdv_correct_at), 11},
      {"advect_cells", cells, 6 + is_first},
      {"advect_nodes", nodes, 6 + is_first},
      {"cell_fluxes", mean_flops(cell_fluxes_at), 5.5},
      {"cell_update", mean_flops(cell_update_at), 7.5},
      {"node_masses", mean_flops(node_masses_at), 5.5},
      {"node_fluxes", mean_flops(node_fluxes_at), 6},
      {"node_update", mean_flops(node_update_at), 8},
      {"kinetic_energy", mean_flops(kinetic_energy_at), 4},
      {"walls", 2 * mean_group, 2 * mean_group},
      {"pack", 0, 2 * mean_group + 8.0 / REAL_BYTES},
      {"unpack", 0, 2 * mean_group + 8.0 / REAL_BYTES}};
  for (int i = 0; i < COUNT_OF(costs); i++)
    if (strncmp(kernel, costs[i].prefix, strlen(costs[i].prefix)) == 0)
      return (kernel_cost){costs[i].flops, costs[i].arrays * REAL_BYTES};
  return (kernel_cost){0, 0};
}
