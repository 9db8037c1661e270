/* Fits the Euler kernels to a problem and a device: group shapes, program text and memory. */
#include "kernels/workloads/euler/cpu_tile.h"
#include "kernels/workloads/euler/euler_port.h"
#include "reference/euler.h"
#include "support/text.h"

#include <string.h>

enum { RIM = 2 * EULER_GHOST_DEPTH };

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
  return models[euler_instance_index(problem)](problem, kernel);
}

const char *const MUSCL_KERNELS[] = {"muscl_minmod", "muscl_van_leer", "muscl_mc", "muscl_first_order"};
const char *const HLLC_KERNELS[] = {"hllc_x", "hllc_y", "hllc_z"};

const char *euler_update_kernel(kernel_variant variant, int integrator, int stage) {
  bool last = stage + 1 == integrator;
  if (variant == VARIANT_STAGED) return stage == 0 ? "update_first" : "update_later";
  if (stage == 0) return last ? "stage_only" : "stage_first";
  return last ? "stage_last" : "stage_middle";
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  const eulermark_euler *euler = problem->details;
  bool staged = choice->variant == VARIANT_STAGED;
  int count = 0, map = map_group_size(&choice->info);
  list_kernel(kernels, &count, "time_step", map);
  list_kernel(kernels, &count, "boundaries", map);
  if (staged) list_kernel(kernels, &count, "primitives", map);
  if (staged) list_kernel(kernels, &count, MUSCL_KERNELS[euler->limiter], map);
  for (int axis = 0; staged && axis < euler->dimensions && axis < COUNT_OF(HLLC_KERNELS); axis++)
    list_kernel(kernels, &count, HLLC_KERNELS[axis], map);
  for (int stage = 0; stage < euler->integrator; stage++)
    list_kernel(kernels, &count, euler_update_kernel(choice->variant, euler->integrator, stage),
                staged ? map : euler_fused_shape(problem, choice).group_size);
  if (staged) list_kernel(kernels, &count, "signal_speed_search", map);
  return count;
}

static int64_t group_local_bytes(const eulermark_problem *problem, int width, int height) {
  int rows = height == 1 ? 2 : height + (height - RIM) + (height - RIM + 1);
  return ((int64_t)rows * width + 1) * problem->field_count * problem->real_bytes;
}

static bool group_fits(const eulermark_problem *problem, const device_info *info, int width, int height) {
  return (int64_t)width * height <= info->group_limit &&
         group_local_bytes(problem, width, height) <= info->local_bytes;
}

/* Groups that a multiprocessor should hold at once; this caps the registers at 128 in fp64, and 80 in fp32.
 */
static int groups_on_a_unit(const eulermark_problem *problem, int group_size) {
  int items = problem->real_bytes == 8 ? 512 : 768;
  return (int)least_index(most_index(items / group_size, 1), 16);
}

/* The largest piece, up to `most`, that cuts `extent` evenly. */
static int even_piece(int64_t extent, int64_t most, int64_t multiple) {
  return (int)(divide_up(divide_up(extent, divide_up(extent, most)), multiple) * multiple);
}

/* Each tile starts with four layers of overhead, so tiles are as deep as keeps every unit busy. */
static int march_depth(const eulermark_euler *euler, const int tile[3], int64_t tiles_wanted, int deepest) {
  int64_t columns = divide_up(euler->cells[0], tile[0]) *
                    (euler->dimensions == 3 ? divide_up(euler->cells[1], tile[1]) : 1);
  int64_t layers = euler->cells[euler->dimensions - 1];
  return even_piece(layers, least_index(most_index(divide_up(layers * columns, tiles_wanted), 4), deepest),
                    1);
}

static launch_shape gpu_shape(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  bool has_rows = euler->dimensions == 3;
  int width = has_rows ? 32 : 128, height = has_rows ? (problem->real_bytes == 8 ? 15 : 24) : 1;
  while (width > 32 && euler->cells[0] + RIM <= width / 2) width /= 2;
  while (!group_fits(problem, &choice->info, width, height) && (height > RIM + 1 || width > 2 * RIM)) {
    if (height > RIM + 1)
      height--;
    else
      width /= 2;
  }
  if (choice->group[0]) width = choice->group[0];
  if (choice->group[1] && has_rows) height = choice->group[1];

  launch_shape shape = {{width - RIM, has_rows ? height - RIM : 1, 1}, width * height};
  int64_t resident = (int64_t)choice->info.units * groups_on_a_unit(problem, shape.group_size);
  if (euler->dimensions > 1 && shape.tile[0] > 0 && shape.tile[1] > 0)
    shape.tile[euler->dimensions - 1] = march_depth(euler, shape.tile, resident, has_rows ? 64 : 32);
  return shape;
}

static launch_shape cpu_shape(const eulermark_problem *problem, const device_choice *choice) {
  enum { WIDEST_VECTOR = 16 };
  const eulermark_euler *euler = problem->details;
  int width = CPU_TILE_WIDTH_IN(euler->dimensions), height = CPU_TILE_HEIGHT_IN(euler->dimensions);
  launch_shape shape = {
      {even_piece(euler->cells[0], width, WIDEST_VECTOR), even_piece(euler->cells[1], height, 1), 1}, 1};
  if (choice->group[0]) shape.tile[0] = (int)least_index(choice->group[0], width);
  if (choice->group[1]) shape.tile[1] = (int)least_index(choice->group[1], height);
  int threads = choice->info.units;
  if (euler->dimensions > 1)
    shape.tile[euler->dimensions - 1] = march_depth(euler, shape.tile, threads > 1 ? 4L * threads : 1, 128);
  return shape;
}

launch_shape euler_fused_shape(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  launch_shape shape = choice->info.has_groups ? gpu_shape(problem, choice) : cpu_shape(problem, choice);
  if (choice->group[2] && euler->dimensions > 1) shape.tile[euler->dimensions - 1] = choice->group[2];
  return shape;
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  int arrays =
      euler_state_arrays(euler->integrator) + (choice->variant == VARIANT_STAGED ? 2 + euler->dimensions : 0);
  int64_t cell_bytes = (int64_t)problem->field_count * problem->real_bytes;
  return arrays * problem->halo.size * cell_bytes +
         (problem->halo.send_count + problem->halo.receive_count) * (cell_bytes + (int64_t)sizeof(int64_t));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  int64_t largest = problem->halo.size * problem->field_count * problem->real_bytes *
                    (choice->variant == VARIANT_STAGED ? euler->dimensions : 1);
  if (!solver_fits_device(problem, info, device_bytes(problem, choice), largest, why)) return false;
  if (!info->has_groups || choice->variant == VARIANT_STAGED) return true;

  launch_shape shape = gpu_shape(problem, choice);
  int width = shape.tile[0] + RIM, height = shape.group_size / width;
  if (width <= RIM || (euler->dimensions == 3 && height <= RIM))
    return FAIL(why, FAILURE_INPUT, "a group of %dx%d is all rim: each side must be more than %d", width,
                height, RIM);
  if (!group_fits(problem, info, width, height))
    return FAIL(why, FAILURE_INPUT,
                "a group of %dx%d is too large: %s allows %d items and %d bytes of local memory", width,
                height, info->name, info->group_limit, info->local_bytes);
  return true;
}

static void define_fused_shape(const eulermark_problem *problem, const device_choice *choice,
                               kernel_source *source) {
  /* Below this a run is too short to repay a compilation for each size. */
  const int64_t large = 1 << 22;
  const eulermark_euler *euler = problem->details;
  launch_shape shape = gpu_shape(problem, choice);
  source_define(source, "GROUP_WIDTH", shape.tile[0] + RIM);
  source_define(source, "GROUP_HEIGHT", shape.group_size / (shape.tile[0] + RIM));
  source_define(source, "GROUPS_ON_A_UNIT", groups_on_a_unit(problem, shape.group_size));
  source_define(source, "LIMITER", euler->limiter);
  source_define(source, "SOLIDS", euler->has_solids);
  source_define(source, "STAGES", euler->integrator);
  if (problem->halo.size < large && !choice->group[0]) return;
  source_define(source, "FIXED_SIZE", problem->halo.size);
  source_define(source, "FIXED_ROW", problem->halo.stride[1]);
  source_define(source, "FIXED_PLANE", problem->halo.stride[2]);
}

void euler_kernel_source(const eulermark_problem *problem, const device_choice *choice,
                         kernel_source *source) {
  const eulermark_euler *euler = problem->details;
  source_for(source, "euler", euler_kernel_text, euler->dimensions, problem, &choice->info);
  if (!choice->info.has_groups) return;

  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
  if (choice->variant == VARIANT_FUSED) define_fused_shape(problem, choice, source);
  source_define_port_constants(source);
}

const tuned_solver EULER_SOLVER = {driver, device_bytes,     fits, euler_kernel_source, list_kernels,
                                   cost,   euler_fused_shape};
