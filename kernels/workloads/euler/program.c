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

/* Weak, because a build may leave out ISA levels. */
#define DECLARE_FLAVOUR(flavour)                                                                             \
  extern const native_kernel __attribute__((weak)) EULER_INSTANCES(euler_kernels_##flavour)
DECLARE_FLAVOUR(base_strict);
DECLARE_FLAVOUR(v3_strict);
DECLARE_FLAVOUR(v4_strict);
DECLARE_FLAVOUR(base_fast);
DECLARE_FLAVOUR(v3_fast);
DECLARE_FLAVOUR(v4_fast);

const eulermark_port *euler_driver(const eulermark_problem *problem) {
  static const eulermark_port *const ports[] = EULER_INSTANCE_TABLE(euler_driver_port);
  return ports[euler_instance_index(problem)];
}

kernel_cost euler_kernel_cost(const eulermark_problem *problem, const char *kernel) {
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

static void add_kernel(kernel_resources *kernels, int *count, const char *name, int group_size) {
  if (*count > 0 && strcmp(kernels[*count - 1].name, name) == 0) return;
  kernel_resources *added = &kernels[(*count)++];
  *added = resources_unknown();
  added->group_size = group_size;
  TEXT_FORMAT(added->name, "%s", name);
}

int euler_list_kernels(const eulermark_problem *problem, const device_choice *choice,
                       kernel_resources *kernels) {
  const eulermark_euler *euler = problem->details;
  bool staged = choice->variant == VARIANT_STAGED;
  int count = 0, map = map_group_size(&choice->info);
  add_kernel(kernels, &count, "time_step", map);
  add_kernel(kernels, &count, "boundaries", map);
  if (staged) add_kernel(kernels, &count, "primitives", map);
  if (staged) add_kernel(kernels, &count, MUSCL_KERNELS[euler->limiter], map);
  for (int axis = 0; staged && axis < euler->dimensions && axis < COUNT_OF(HLLC_KERNELS); axis++)
    add_kernel(kernels, &count, HLLC_KERNELS[axis], map);
  for (int stage = 0; stage < euler->integrator; stage++)
    add_kernel(kernels, &count, euler_update_kernel(choice->variant, euler->integrator, stage),
               staged ? map : euler_fused_shape(problem, choice).group_size);
  if (staged) add_kernel(kernels, &count, "signal_speed_search", map);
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

int64_t euler_driver_bytes(const eulermark_problem *problem, kernel_variant variant) {
  const eulermark_euler *euler = problem->details;
  int arrays =
      euler_state_arrays(euler->integrator) + (variant == VARIANT_STAGED ? 2 + euler->dimensions : 0);
  int64_t cell_bytes = (int64_t)problem->field_count * problem->real_bytes;
  return arrays * problem->halo.size * cell_bytes +
         (problem->halo.send_count + problem->halo.receive_count) * (cell_bytes + (int64_t)sizeof(int64_t));
}

bool euler_driver_fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  if (problem->real_bytes == 8 && !info->has_fp64)
    return FAIL(why, FAILURE_UNAVAILABLE, "%s has no fp64", info->name);
  if (problem->real_bytes == 4 && !problem->fast_math && !info->has_exact_fp32)
    return FAIL(why, FAILURE_UNAVAILABLE, "%s lacks IEEE fp32 division or subnormals; use --math fast",
                info->name);

  int64_t bytes = euler_driver_bytes(problem, choice->variant);
  int64_t largest = problem->halo.size * problem->field_count * problem->real_bytes *
                    (choice->variant == VARIANT_STAGED ? euler->dimensions : 1);
  if (bytes > info->memory)
    return FAIL(why, FAILURE_INPUT, "too large for the memory: it needs %s, and %s has %s free",
                text_of_bytes((double)bytes).text, info->name, text_of_bytes((double)info->memory).text);
  if (largest > info->largest_buffer)
    return FAIL(why, FAILURE_INPUT, "too large for the memory: it needs a buffer of %s, and %s allows %s",
                text_of_bytes((double)largest).text, info->name,
                text_of_bytes((double)info->largest_buffer).text);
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
  static const native_kernel *const native[2][ISA_LEVELS][6] = {
      {EULER_INSTANCE_TABLE(euler_kernels_base_strict), EULER_INSTANCE_TABLE(euler_kernels_v3_strict),
       EULER_INSTANCE_TABLE(euler_kernels_v4_strict)},
      {EULER_INSTANCE_TABLE(euler_kernels_base_fast), EULER_INSTANCE_TABLE(euler_kernels_v3_fast),
       EULER_INSTANCE_TABLE(euler_kernels_v4_fast)}};
  const eulermark_euler *euler = problem->details;
  *source = (kernel_source){
      .text = euler_kernel_text, .real_bytes = problem->real_bytes, .fast_math = problem->fast_math};
  for (int isa = 0; isa < ISA_LEVELS; isa++)
    source->native[isa] = native[source->fast_math][isa][euler_instance_index(problem)];
  if (!choice->info.has_groups) return;

  source_define_common(source, &choice->info);
  source_define(source, "DIM", euler->dimensions);
  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
  if (choice->variant == VARIANT_FUSED) define_fused_shape(problem, choice, source);
#define DEFINE_CONSTANT(name) source_define(source, #name, name)
  DEFINE_CONSTANT(EULERMARK_MINMOD);
  DEFINE_CONSTANT(EULERMARK_VAN_LEER);
  DEFINE_CONSTANT(EULERMARK_MC);
  DEFINE_CONSTANT(EULERMARK_FIRST_ORDER);
  DEFINE_CONSTANT(EULERMARK_WALL);
  DEFINE_CONSTANT(EULERMARK_PERIODIC);
  DEFINE_CONSTANT(EULERMARK_INFLOW);
  DEFINE_CONSTANT(EULERMARK_FAR_FIELD);
  DEFINE_CONSTANT(EULERMARK_EXCHANGE);
}
