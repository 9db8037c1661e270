/* Fits miniWeather's kernels to a problem and a device: group shapes, program text and memory. */
#include "kernels/workloads/miniweather/cpu_tile.h"
#include "kernels/workloads/miniweather/weather_port.h"
#include "reference/miniweather/problem.h"

#define REAL_BYTES 8
#include "reference/physics/host.h"

#include "reference/miniweather/physics.h"

enum { RIM = 2 * SWEEP_REACH };

/* For each sweep on a GPU: the cells of an item, and the items that a multiprocessor should hold, which caps
 * the registers. */
enum { X_RUN = 1, X_RESIDENT = 1024, Z_RUN = 2, Z_RESIDENT = 512 };

extern const char miniweather_kernel_text[];
extern const eulermark_port weather_driver_port_2d_8, weather_driver_port_2d_4;
kernel_cost weather_cost_model_2d_8(const char *kernel), weather_cost_model_2d_4(const char *kernel);

const weather_kernels WEATHER_KERNELS[2] = {{"sweep_x", "ghosts_x", "flux_x", "update_x"},
                                            {"sweep_z", "ghosts_z", "flux_z", "update_z"}};

static const eulermark_port *driver(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &weather_driver_port_2d_8 : &weather_driver_port_2d_4;
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  return (problem->real_bytes == 8 ? weather_cost_model_2d_8 : weather_cost_model_2d_4)(kernel);
}

/* Along z a group is `columns` by `turns` items. Along x the same items lie in one row. */
typedef struct {
  int columns, turns;
} group_plan;

static int group_items(group_plan group) { return group.columns * group.turns; }

static int64_t group_local_bytes(const eulermark_problem *problem, group_plan group) {
  return (Z_RUN + 1L) * AIR_FIELDS * group_items(group) * problem->real_bytes;
}

static bool group_fits(const eulermark_problem *problem, const device_info *info, group_plan group) {
  return (int64_t)group.columns * group.turns <= info->group_limit &&
         group_local_bytes(problem, group) <= info->local_bytes;
}

static group_plan plan_group(const eulermark_problem *problem, const device_choice *choice) {
  group_plan group = {8, 32};
  while (!group_fits(problem, &choice->info, group) && group.turns > 8) group.turns /= 2;
  if (choice->group[0]) group.columns = choice->group[0];
  if (choice->group[1]) group.turns = choice->group[1];
  return group;
}

/* The largest piece, up to `most`, that cuts `extent` evenly. It is a multiple of `multiple` if `most`
 * allows. */
static int even_piece(int64_t extent, int64_t most, int64_t multiple) {
  return (int)least_index(divide_up(divide_up(extent, divide_up(extent, most)), multiple) * multiple, most);
}

static launch_shape gpu_shape(group_plan group, int axis, box cells) {
  const int items = group_items(group);
  if (axis == 0)
    return (launch_shape){{even_piece(box_extent(cells, 0), items * X_RUN - RIM, 4), 1, 1}, items};
  return (launch_shape){{group.columns, even_piece(box_extent(cells, 1), group.turns * Z_RUN - RIM, 1), 1},
                        items};
}

/* A march along z starts with a rim of overhead, so tiles are as tall as keeps every thread busy. */
static launch_shape cpu_shape(const device_choice *choice, int axis, box cells) {
  enum { WIDEST_VECTOR = 16, TALLEST = 1 << 12 };
  const int threads = choice->info.units;
  int width = even_piece(box_extent(cells, 0), CPU_SWEEP_WIDTH, WIDEST_VECTOR);
  if (choice->group[0]) width = (int)least_index(choice->group[0], CPU_SWEEP_WIDTH);
  int64_t rows = box_extent(cells, 1), columns = divide_up(box_extent(cells, 0), width);
  int64_t share = divide_up(rows * columns, threads > 1 ? 2L * threads : 1);
  int height = axis == 0 ? 1 : even_piece(rows, least_index(most_index(share, RIM), TALLEST), 1);
  return (launch_shape){{width, choice->group[1] ? choice->group[1] : height, 1}, 1};
}

launch_shape weather_sweep_shape(const eulermark_problem *problem, const device_choice *choice, int axis,
                                 box cells) {
  return choice->info.has_groups ? gpu_shape(plan_group(problem, choice), axis, cells)
                                 : cpu_shape(choice, axis, cells);
}

/* A sweep can go wrong where its own axis is cut. */
static launch_shape seams(const eulermark_problem *problem, const device_choice *choice) {
  const box own = weather_own_cells(problem->details);
  launch_shape shape = weather_sweep_shape(problem, choice, 0, own);
  shape.tile[1] = weather_sweep_shape(problem, choice, 1, own).tile[1];
  return shape;
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  int count = 0, map = map_group_size(&choice->info);
  for (const weather_kernels *names = WEATHER_KERNELS; names < WEATHER_KERNELS + 2; names++) {
    if (choice->variant == VARIANT_FUSED) {
      list_kernel(kernels, &count, names->sweep, seams(problem, choice).group_size);
      continue;
    }
    list_kernel(kernels, &count, names->ghosts, map);
    list_kernel(kernels, &count, names->flux, map);
    list_kernel(kernels, &count, names->update, map);
  }
  return count;
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_halo *halo = &problem->halo;
  const int64_t cell = (int64_t)AIR_FIELDS * problem->real_bytes;
  return weather_state_arrays(choice->variant) * halo->size * cell +
         (halo->send_count + halo->receive_count) * (cell + (int64_t)sizeof(int64_t));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const device_info *info = &choice->info;
  if (!solver_fits_device(problem, info, device_bytes(problem, choice),
                          problem->halo.size * AIR_FIELDS * problem->real_bytes, why))
    return false;
  if (!info->has_groups || choice->variant == VARIANT_STAGED) return true;
  group_plan group = plan_group(problem, choice);
  if (!group_fits(problem, info, group))
    return FAIL(why, FAILURE_INPUT,
                "a group of %dx%d is too large: %s allows %d items and %d bytes of local memory",
                group.columns, group.turns, info->name, info->group_limit, info->local_bytes);
  return (group_items(group) * X_RUN > RIM && group.turns * Z_RUN > RIM) ||
         FAIL(why, FAILURE_INPUT,
              "a group of %dx%d is all rim: it needs more than %d items, in more than %d rows", group.columns,
              group.turns, RIM / X_RUN, RIM / Z_RUN);
}

static int64_t groups_on_a_unit(group_plan group, int resident) {
  return least_index(most_index(resident / group_items(group), 1), 16);
}

static void source(const eulermark_problem *problem, const device_choice *choice, kernel_source *program) {
  const group_plan group = plan_group(problem, choice);
  source_for(program, "miniweather", miniweather_kernel_text, 2, problem, &choice->info);
  source_define(program, "STAGED", choice->variant == VARIANT_STAGED);
  source_define(program, "ITEMS", group_items(group));
  source_define(program, "X_GROUPS", groups_on_a_unit(group, X_RESIDENT));
  source_define(program, "Z_GROUPS", groups_on_a_unit(group, Z_RESIDENT));
  source_define(program, "X_RUN", X_RUN);
  source_define(program, "Z_RUN", Z_RUN);
  source_define(program, "Z_LINES", group.columns);
}

const tuned_solver WEATHER_SOLVER = {driver, device_bytes, fits, source, list_kernels, cost, seams};
