/* Fits the Euler kernels to a problem and a device: their names, program text and memory. */
#include "kernels/workloads/euler/euler_port.h"
#include "kernels/workloads/euler/shapes.h"
#include "support/text.h"

#include <string.h>

extern const char euler_kernel_text[];
extern const eulermark_port EULER_INSTANCES(euler_driver_port);
typedef kernel_cost cost_model(const eulermark_problem *problem, const char *kernel);
extern cost_model EULER_INSTANCES(euler_cost_model);

static const eulermark_port *driver(const eulermark_problem *problem) {
  static const eulermark_port *const ports[] = EULER_INSTANCE_TABLE(euler_driver_port);
  return ports[euler_instance_index(problem)];
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  static cost_model *const models[] = EULER_INSTANCE_TABLE(euler_cost_model);
  kernel_cost whole = models[euler_instance_index(problem)](problem, kernel);
  int indices = strcmp(kernel, "boundaries") == 0 ? euler_indices_for_a_line(choice) : 1;
  return (kernel_cost){whole.flops / indices, whole.bytes / indices};
}

const char *const MUSCL_KERNELS[] = {"muscl_minmod", "muscl_van_leer", "muscl_mc", "muscl_first_order"};
const char *const HLLC_KERNELS[] = {"hllc_x", "hllc_y", "hllc_z"};

const char *euler_update_kernel(kernel_variant variant, int integrator, int stage) {
  bool last = stage + 1 == integrator;
  if (variant == VARIANT_STAGED) return stage == 0 ? "update_first" : "update_later";
  if (integrator == EULERMARK_HANCOCK) return "stage_hancock";
  if (stage == 0) return last ? "stage_only" : "stage_first";
  return last ? "stage_last" : "stage_middle";
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  const eulermark_euler *euler = problem->details;
  bool staged = choice->variant == VARIANT_STAGED, predicts = euler->integrator == EULERMARK_HANCOCK;
  int count = 0, map = map_group_size(&choice->info);
  list_kernel(kernels, &count, "time_step", map);
  list_kernel(kernels, &count, "boundaries", map);
  if (predicts && euler->dimensions > 1) list_kernel(kernels, &count, "corners", map);
  if (staged) list_kernel(kernels, &count, "primitives", map);
  if (staged) list_kernel(kernels, &count, MUSCL_KERNELS[euler->limiter], map);
  if (staged && predicts) list_kernel(kernels, &count, "predictor", map);
  for (int axis = 0; staged && axis < euler->dimensions && axis < COUNT_OF(HLLC_KERNELS); axis++)
    list_kernel(kernels, &count, HLLC_KERNELS[axis], map);
  for (int stage = 0; stage < integrator_stages(euler->integrator); stage++)
    list_kernel(kernels, &count, euler_update_kernel(choice->variant, euler->integrator, stage),
                staged ? map : euler_fused_shape(problem, choice).group_size);
  if (staged) list_kernel(kernels, &count, "signal_speed_search", map);
  euler_list_option_kernels(problem, choice, kernels, &count);
  return count;
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  int arrays = euler_device_arrays(euler->integrator, euler->dimensions, choice->variant);
  int64_t cell_bytes = (int64_t)euler_grid_fields(euler) * problem->real_bytes,
          fields = arrays * (euler->dimensions + 2L);
  if (euler->scalar.wanted)
    fields += euler_scalar_arrays(euler->integrator, euler->dimensions, choice->variant);
  return fields * problem->halo.size * problem->real_bytes + euler_tracer_bytes(problem) +
         (problem->halo.send_count + problem->halo.receive_count) * (cell_bytes + (int64_t)sizeof(int64_t));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  int64_t largest = problem->halo.size * problem->field_count * problem->real_bytes *
                    (choice->variant == VARIANT_STAGED ? euler->dimensions : 1);
  largest = most_index(largest, euler_tracer_bytes(problem));
  if (!solver_fits_device(problem, info, device_bytes(problem, choice), largest, why)) return false;
  return !info->has_groups || choice->variant == VARIANT_STAGED || euler_group_fits(problem, choice, why);
}

static void define_fused_kernels(const eulermark_problem *problem, const device_choice *choice,
                                 kernel_source *source) {
  const eulermark_euler *euler = problem->details;
  euler_group group = euler_group_for(problem, choice);
  source_define(source, "GROUP_WIDTH", group.width);
  source_define(source, "GROUP_HEIGHT", group.height);
  source_define(source, "EDGE_ITEMS", group.has_edge_items);
  source_define(source, "GROUPS_ON_A_UNIT", group.on_a_unit);
  source->most_registers = euler_group_registers(group);
  source_define(source, "LIMITER", euler->limiter);
  source_define(source, "SOLIDS", euler->has_solids);
  source_define(source, "STAGES", integrator_stages(euler->integrator));
  source_define(source, "HANCOCK", euler->integrator == EULERMARK_HANCOCK);
}

void euler_kernel_source(const eulermark_problem *problem, const device_choice *choice,
                         kernel_source *source) {
  const eulermark_euler *euler = problem->details;
  source_for(source, "euler", euler_kernel_text, euler->dimensions, problem, &choice->info);
  if (!choice->info.has_groups) return;

  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
  euler_define_options(problem, choice, source);
  if (choice->variant == VARIANT_FUSED) define_fused_kernels(problem, choice, source);
  source_define_port_constants(source);
}

const tuned_solver EULER_SOLVER = {driver, device_bytes,     fits, euler_kernel_source, list_kernels,
                                   cost,   euler_fused_shape};
