/* Fits the kernels of viscosity, the scalar and tracers to a problem and a device. */
#include "kernels/workloads/euler/cpu_tile.h"
#include "kernels/workloads/euler/euler_port.h"
#include "kernels/workloads/euler/viscous_group.h"

launch_shape euler_viscous_shape(const eulermark_problem *problem, const device_choice *choice) {
  enum { FEWEST_LAYERS = 8, MOST_LAYERS = 32, GROUPS_FOR_A_UNIT = 16 };
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  const int axes = euler->dimensions, width = VISCOUS_WIDTH_IN(axes);
  if (!info->has_groups)
    return (launch_shape){
        {CPU_TILE_WIDTH_IN(axes), axes == 3 ? CPU_TILE_HEIGHT_IN(axes) : MOST_LAYERS, MOST_LAYERS}, 1};
  if (!euler_is_viscous(euler) || choice->variant != VARIANT_FUSED || axes == 1 ||
      info->group_limit < VISCOUS_ITEMS ||
      info->local_bytes < 4L * (axes + 2) * VISCOUS_ITEMS * problem->real_bytes)
    return (launch_shape){{0}};
  launch_shape shape = {{width - 2, axes == 3 ? VISCOUS_ITEMS / width - 2 : 1, 1}, VISCOUS_ITEMS};
  int64_t layers = euler->cells[2];
  for (int axis = 0; axis < 2; axis++) layers *= divide_up(euler->cells[axis], shape.tile[axis]);
  layers /= most_index(info->units, 1) * GROUPS_FOR_A_UNIT;
  shape.tile[axes == 3 ? 2 : 1] = (int)least_index(most_index(layers, FEWEST_LAYERS), MOST_LAYERS);
  return shape;
}

const char *euler_viscous_kernel(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  return euler_viscous_shape(problem, choice).group_size ? "viscous_march"
         : euler->has_solids                             ? "viscous_solids"
                                                         : "viscous";
}

void euler_define_options(const eulermark_problem *problem, const device_choice *choice,
                          kernel_source *source) {
  const eulermark_euler *euler = problem->details;
  source_define(source, "VISCOUS", euler_is_viscous(euler));
  source_define(source, "VISCOUS_MARCH", euler_viscous_shape(problem, choice).group_size > 0);
  source_define(source, "SCALAR", euler->scalar.wanted);
  source_define(source, "TRACERS", euler->tracers.wanted);
}

void euler_list_option_kernels(const eulermark_problem *problem, const device_choice *choice,
                               kernel_resources *kernels, int *count) {
  const eulermark_euler *euler = problem->details;
  const int map = map_group_size(&choice->info),
            viscous_group = euler_viscous_shape(problem, choice).group_size;
  bool viscous = euler_is_viscous(euler), scalar = euler->scalar.wanted;
  if (scalar) list_kernel(kernels, count, "scalar_values", map);
  if (scalar) list_kernel(kernels, count, "scalar_rim", map);
  for (int stage = 0; scalar && stage < integrator_stages(euler->integrator); stage++)
    list_kernel(kernels, count, euler_scalar_kernel(euler->integrator, stage), map);
  if (viscous || euler->tracers.wanted) list_kernel(kernels, count, "rim", map);
  if (viscous)
    list_kernel(kernels, count, euler_viscous_kernel(problem, choice), viscous_group ? viscous_group : map);
  if (viscous && scalar) list_kernel(kernels, count, "scalar_copy", map);
  if (euler->tracers.wanted) list_kernel(kernels, count, "tracers", map);
}
