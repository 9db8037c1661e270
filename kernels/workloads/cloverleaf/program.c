/* Fits the CloverLeaf kernels to a problem and a device. */
#include "kernels/workloads/cloverleaf/cloverleaf_port.h"
#include "support/text.h"

extern const char cloverleaf_kernel_text[];
extern const eulermark_port cloverleaf_driver_port_2d_8, cloverleaf_driver_port_2d_4;
typedef kernel_cost cost_model(const char *kernel);
extern cost_model cloverleaf_cost_model_2d_8, cloverleaf_cost_model_2d_4;

const char *const ADVECTION_KERNELS[2][2][2] = {
    {{"advect_cells_x2", "advect_cells_y2"}, {"advect_cells_x1", "advect_cells_y1"}},
    {{"advect_nodes_x2", "advect_nodes_y2"}, {"advect_nodes_x1", "advect_nodes_y1"}}};

static const eulermark_port *driver(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &cloverleaf_driver_port_2d_8 : &cloverleaf_driver_port_2d_4;
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  return (problem->real_bytes == 8 ? cloverleaf_cost_model_2d_8 : cloverleaf_cost_model_2d_4)(kernel);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  static const char *const common[] = {"viscosity", "time_step",  "pdv_predict",
                                       "walls",     "accelerate", "pdv_correct"};
  static const char *const staged[] = {"cell_fluxes", "cell_update", "node_masses", "node_fluxes",
                                       "node_update"};
  const int size = map_group_size(&choice->info);
  int count = 0;
  for (int i = 0; i < COUNT_OF(common); i++) list_kernel(kernels, &count, common[i], size);
  for (int i = 0; choice->variant == VARIANT_STAGED && i < COUNT_OF(staged); i++)
    list_kernel(kernels, &count, staged[i], size);
  for (int i = 0; choice->variant == VARIANT_FUSED && i < 8; i++)
    list_kernel(kernels, &count, ADVECTION_KERNELS[i % 2][i < 4][i / 2 % 2], size);
  return count;
}

static int64_t array_bytes(const eulermark_problem *problem, const device_choice *choice) {
  return cloverleaf_array_count(choice->variant) * problem->halo.size * problem->real_bytes;
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const int64_t traded = problem->halo.send_count + problem->halo.receive_count;
  return array_bytes(problem, choice) +
         traded * (MOST_IN_A_GROUP * problem->real_bytes + (int)sizeof(int64_t));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  return solver_fits_device(problem, &choice->info, device_bytes(problem, choice),
                            array_bytes(problem, choice), why);
}

static void find_source(const eulermark_problem *problem, const device_choice *choice,
                        kernel_source *source) {
  source_for(source, "cloverleaf", cloverleaf_kernel_text, 2, problem, &choice->info);
  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
}

const tuned_solver CLOVERLEAF_SOLVER = {driver, device_bytes, fits, find_source, list_kernels, cost, NULL};
