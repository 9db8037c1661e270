/* Fits the CloverLeaf kernels to a problem and a device. */
#include "kernels/workloads/cloverleaf/cloverleaf_port.h"
#include "kernels/workloads/cloverleaf/cpu_tile.h"
#include "support/text.h"

extern const char cloverleaf_kernel_text[];
extern const eulermark_port cloverleaf_driver_port_2d_8, cloverleaf_driver_port_2d_4;
typedef kernel_cost cost_model(const char *kernel);
extern cost_model cloverleaf_cost_model_2d_8, cloverleaf_cost_model_2d_4;

const char *const ADVECTION_KERNELS[2][2][2] = {
    {{"advect_cells_x_second", "advect_cells_y_second"}, {"advect_cells_x_first", "advect_cells_y_first"}},
    {{"advect_nodes_x_second", "advect_nodes_y_second"}, {"advect_nodes_x_first", "advect_nodes_y_first"}}};

static const eulermark_port *driver(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &cloverleaf_driver_port_2d_8 : &cloverleaf_driver_port_2d_4;
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  return (problem->real_bytes == 8 ? cloverleaf_cost_model_2d_8 : cloverleaf_cost_model_2d_4)(kernel);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  static const char *const motion[] = {"pdv_predict", "accelerate", "pdv_correct"};
  static const char *const staged[] = {"cell_fluxes", "cell_update", "node_masses", "node_fluxes",
                                       "node_update"};
  const int size = map_group_size(&choice->info);
  int count = 0;
  list_kernel(kernels, &count, "viscosity", size);
  list_kernel(kernels, &count, "time_step", size);
  for (int i = 0; i < COUNT_OF(motion); i++)
    list_kernel(kernels, &count, cloverleaf_fuses_motion(choice) ? "lagrange" : motion[i], size);
  list_kernel(kernels, &count, "walls", size);
  for (int i = 0; choice->variant == VARIANT_STAGED && i < COUNT_OF(staged); i++)
    list_kernel(kernels, &count, staged[i], size);
  for (int i = 0; choice->variant == VARIANT_FUSED && i < 8; i++)
    list_kernel(kernels, &count, ADVECTION_KERNELS[i % 2][i < 4][i / 2 % 2], size);
  return count;
}

/* A group is several rows high, so that its items share their neighbours along y in the nearest cache. */
static launch_shape gpu_tiles(const device_choice *choice) {
  const int size = map_group_size(&choice->info),
            width = choice->group[0] ? choice->group[0] : (int)least_index(size, 64);
  return (launch_shape){{width, size / width, 1}, size};
}

/* They cut the width evenly, with room for the two points that some ranges add, and are as tall as leaves a
 * few for each thread. */
static launch_shape cpu_tiles(const eulermark_problem *problem, const device_choice *choice) {
  enum { LEAST_POINTS = 4096 };
  const box points = own_points(((const cloverleaf_problem *)problem->details)->place);
  const int64_t width = points.upper[0] + 2, columns = divide_up(width, SWEEP_TILE_WIDTH),
                threads = choice->info.units;
  const int64_t layers = threads > 1 ? divide_up(4 * threads, columns) : 1;
  const int64_t height =
      most_index(divide_up(points.upper[1] + 2, layers), divide_up(LEAST_POINTS * columns, width));
  launch_shape shape = {{(int)divide_up(width, 8 * columns) * 8, (int)height, 1}, 1};
  if (choice->group[0]) shape.tile[0] = (int)least_index(choice->group[0], SWEEP_TILE_WIDTH);
  if (choice->group[1]) shape.tile[1] = choice->group[1];
  return shape;
}

static launch_shape tiles(const eulermark_problem *problem, const device_choice *choice) {
  return choice->info.has_groups ? gpu_tiles(choice) : cpu_tiles(problem, choice);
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
  const int size = map_group_size(&choice->info), width = choice->group[0], height = choice->group[1];
  if (choice->info.has_groups && width && (size % width || (height && (int64_t)width * height != size)))
    return FAIL(why, FAILURE_INPUT, "a CloverLeaf group has %d items on %s, such as %dx2", size,
                choice->info.name, size / 2);
  return solver_fits_device(problem, &choice->info, device_bytes(problem, choice),
                            array_bytes(problem, choice), why);
}

static void find_source(const eulermark_problem *problem, const device_choice *choice,
                        kernel_source *source) {
  source_for(source, "cloverleaf", cloverleaf_kernel_text, 2, problem, &choice->info);
  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
  if (problem->halo.size < 1 << 19) return; /* too small to repay a compilation for each size */
  source_define(source, "FIXED_SIZE", problem->halo.size);
  source_define(source, "FIXED_ROW", problem->halo.stride[1]);
}

const tuned_solver CLOVERLEAF_SOLVER = {driver, device_bytes, fits, find_source, list_kernels, cost, tiles};
