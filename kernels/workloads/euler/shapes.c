/* The tiles and groups of the fused kernels. */
#include "kernels/workloads/euler/shapes.h"

#include "kernels/workloads/euler/cpu_tile.h"

#include <string.h>

enum { RIM = 2 * EULER_GHOST_DEPTH, WARP = 32 };

static bool may_have_edge_items(const eulermark_problem *problem, const device_info *info) {
  const eulermark_euler *euler = problem->details;
  return euler->dimensions == 3 && euler->integrator != EULERMARK_HANCOCK &&
         strncmp(info->architecture, "sm_", 3) == 0;
}

static euler_group group_of(const eulermark_problem *problem, const device_info *info, int width,
                            int height) {
  int64_t cells = (int64_t)(width - RIM) * (height - RIM);
  bool edges = may_have_edge_items(problem, info) && cells % WARP == 0;
  int64_t items = edges ? cells + (width - RIM) + (height - RIM) : (int64_t)width * height;
  /* That leaves 128 registers for an item in fp64, and 80 in fp32. */
  int64_t groups = (problem->real_bytes == 8 ? 512 : 768) / most_index(items, 1);
  return (euler_group){width, height, edges, (int)least_index(items, INT32_MAX),
                       (int)least_index(most_index(groups, 1), 16)};
}

static bool is_within_limits(const eulermark_problem *problem, const device_info *info, euler_group group) {
  int64_t width = group.width, height = group.height;
  int64_t slots = group.has_edge_items ? (3 * (height - 2) + 1) * (width - 2)
                                       : (height == 1 ? 2 : height + 2 * (height - RIM) + 1) * width;
  return group.items <= info->group_limit &&
         (slots + 2) * (((const eulermark_euler *)problem->details)->dimensions + 2) * problem->real_bytes <=
             info->local_bytes;
}

euler_group euler_group_for(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  bool has_rows = euler->dimensions == 3;
  int width = has_rows ? 32 : 128, height = has_rows ? (problem->real_bytes == 8 ? 15 : 24) : 1;
  if (may_have_edge_items(problem, info)) {
    width = 16 + RIM;
    height = 14 + RIM;
  }
  if (has_rows && euler->integrator == EULERMARK_HANCOCK) {
    width = 16 + RIM;
    height = 15 + RIM;
  }
  /* A CPU keeps each variable of all the items together, and a power of two puts those in one set of its
   * cache. */
  if (!info->is_gpu) {
    width = has_rows ? 20 : 136;
    height = has_rows ? 20 : 1;
  }
  while (width > WARP && euler->cells[0] + RIM <= width / 2) width /= 2;
  while (!is_within_limits(problem, info, group_of(problem, info, width, height)) &&
         (height > RIM + 1 || width > 2 * RIM)) {
    if (height > RIM + 1)
      height--;
    else
      width /= 2;
  }
  return group_of(problem, info, choice->group[0] ? choice->group[0] : width,
                  choice->group[1] && has_rows ? choice->group[1] : height);
}

/* On NVIDIA's cards each quarter of a multiprocessor has 512 registers for a lane, given in eights. */
int euler_group_registers(euler_group group) {
  return (int)least_index(512 / divide_up(divide_up(group.items, WARP) * group.on_a_unit, 4) / 8 * 8, 255);
}

bool euler_group_fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_euler *euler = problem->details;
  const device_info *info = &choice->info;
  euler_group group = euler_group_for(problem, choice);
  if (group.width <= RIM || (euler->dimensions == 3 && group.height <= RIM))
    return FAIL(why, FAILURE_INPUT, "a group of %dx%d is all rim: each side must be more than %d",
                group.width, group.height, RIM);
  return is_within_limits(problem, info, group) ||
         FAIL(why, FAILURE_INPUT,
              "a group of %dx%d is too large: %s allows %d items and %d bytes of local memory", group.width,
              group.height, info->name, info->group_limit, info->local_bytes);
}

/* The largest piece, up to `most`, that cuts `extent` evenly. */
static int even_piece(int64_t extent, int64_t most, int64_t multiple) {
  return (int)(divide_up(divide_up(extent, divide_up(extent, most)), multiple) * multiple);
}

static int64_t tiles_in_a_layer(const eulermark_euler *euler, const int tile[3]) {
  return divide_up(euler->cells[0], tile[0]) *
         (euler->dimensions == 3 ? divide_up(euler->cells[1], tile[1]) : 1);
}

/* Each tile starts with four layers of overhead, so tiles are as deep as keeps every thread busy. */
static int cpu_march_depth(const eulermark_euler *euler, const int tile[3], int64_t tiles_wanted) {
  int64_t layers = euler->cells[euler->dimensions - 1];
  int64_t depth = divide_up(layers * tiles_in_a_layer(euler, tile), tiles_wanted);
  return even_piece(layers, least_index(most_index(depth, 4), 128), 1);
}

/* Groups run in waves of `resident`, each as long as its march and about two layers more. Beyond `deepest`
 * neighbours drift apart, and no longer find each other's cells in the cache. */
static int gpu_march_depth(const eulermark_euler *euler, const int tile[3], int64_t resident, int deepest) {
  int64_t layers = euler->cells[euler->dimensions - 1], shortest = INT64_MAX;
  int best = 1;
  for (int depth = 2; depth <= deepest; depth++) {
    int64_t turns =
        divide_up(divide_up(layers, depth) * tiles_in_a_layer(euler, tile), resident) * (depth + 2);
    if (turns < shortest) best = depth;
    shortest = least_index(shortest, turns);
  }
  return best;
}

static launch_shape gpu_shape(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  bool has_rows = euler->dimensions == 3;
  euler_group group = euler_group_for(problem, choice);
  launch_shape shape = {{group.width - RIM, has_rows ? group.height - RIM : 1, 1}, group.items};
  int64_t resident = (int64_t)choice->info.units * group.on_a_unit;
  if (euler->dimensions > 1 && shape.tile[0] > 0 && shape.tile[1] > 0)
    shape.tile[euler->dimensions - 1] =
        gpu_march_depth(euler, shape.tile, most_index(resident, 1), has_rows ? 64 : 40);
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
    shape.tile[euler->dimensions - 1] = cpu_march_depth(euler, shape.tile, threads > 1 ? 4L * threads : 1);
  return shape;
}

launch_shape euler_fused_shape(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_euler *euler = problem->details;
  launch_shape shape = choice->info.has_groups ? gpu_shape(problem, choice) : cpu_shape(problem, choice);
  if (choice->group[2] && euler->dimensions > 1) shape.tile[euler->dimensions - 1] = choice->group[2];
  return shape;
}
