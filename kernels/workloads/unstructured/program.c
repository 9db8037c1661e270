/* Fits the mesh kernels to a problem and a device: block shapes, program text and memory. */
#include "kernels/workloads/unstructured/cpu_block.h"
#include "kernels/workloads/unstructured/patterns.h"
#include "reference/unstructured/unstructured.h"

#include <math.h>

extern const char unstructured_kernel_text[];
extern const eulermark_port MESH_INSTANCES(unstructured_driver_port);
typedef kernel_cost cost_model(const eulermark_problem *problem, const device_choice *choice,
                               const char *kernel);
extern cost_model MESH_INSTANCES(unstructured_cost_model);

static const eulermark_port *driver(const eulermark_problem *problem) {
  static const eulermark_port *const ports[] = MESH_INSTANCE_TABLE(unstructured_driver_port);
  return ports[unstructured_instance_index(problem)];
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  static cost_model *const models[] = MESH_INSTANCE_TABLE(unstructured_cost_model);
  return models[unstructured_instance_index(problem)](problem, choice, kernel);
}

/* Faces that the surface of a compact block cuts, with a margin. A block that needs more is halved. */
static double surface_faces(const eulermark_unstructured *part, double cells) {
  return part->dimensions == 2 ? 5.5 * sqrt(cells) + 8
                               : (part->faces == 4 ? 5.6 : 8) * pow(cells, 2.0 / 3) + 8;
}

static block_shape shape_for(const eulermark_unstructured *part, int cells, int items) {
  double surface = surface_faces(part, cells);
  int rows = cells + (int)surface, second_ring = (int)(1.2 * surface) + part->faces * part->faces;
  bool second_order = part->limiter != EULERMARK_FIRST_ORDER;
  return (block_shape){cells,
                       second_order ? rows : 0,
                       (int)most_index(rows + second_order * second_ring, items),
                       (int)((part->faces * cells + surface) / 2),
                       items,
                       2};
}

static int64_t local_bytes(const eulermark_problem *problem, block_shape shape) {
  const eulermark_unstructured *part = problem->details;
  return (int64_t)(shape.places + shape.faces) * (problem->field_count | 1) * problem->real_bytes +
         2L * shape.rows * part->faces + 16;
}

/* The largest block whose faces fill a whole number of rounds of the group, and that fits in local memory. */
static block_shape gpu_shape(const eulermark_problem *problem, const device_choice *choice) {
  enum { ROUNDS = 2 };
  const eulermark_unstructured *part = problem->details;
  int items = choice->group[0] ? choice->group[0] : map_group_size(&choice->info), cells = ROUNDS * items;
  if (choice->group[1]) return shape_for(part, choice->group[1], items);
  while (cells > 1 && (shape_for(part, cells, items).faces > ROUNDS * items ||
                       local_bytes(problem, shape_for(part, cells, items)) > choice->info.local_bytes))
    cells--;
  return shape_for(part, cells, items);
}

block_shape unstructured_block_shape(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_unstructured *part = problem->details;
  block_shape shape = {CPU_BLOCK_CELLS, CPU_BLOCK_PLACES, CPU_BLOCK_PLACES, CPU_BLOCK_FACES, 1, 4};
  if (choice->info.has_groups)
    shape = gpu_shape(problem, choice);
  else if (choice->group[0])
    shape.cells = (int)least_index(choice->group[0], CPU_BLOCK_PLACES);
  else if (choice->info.units > 1) /* enough blocks to keep each thread busy */
    shape.cells = (int)least_index(most_index(part->cells / (4L * choice->info.units), CPU_BLOCK_CELLS / 8),
                                   CPU_BLOCK_CELLS);
  if (!caches_blocks(part, choice)) shape.number_bytes = 4;
  return shape;
}

const char *unstructured_update_kernel(const eulermark_unstructured *part, const device_choice *choice,
                                       bool last) {
  if (follows_a_pattern(part, choice)) return pattern_update_kernel(choice->layout, last);
  if (unstructured_is_high_order(part) && !stores_fluxes(part, choice))
    return last ? "integrate_last" : "integrate";
  if (caches_blocks(part, choice)) return last ? "stage_last" : "stage";
  return last ? "update_last" : "update";
}

static bool is_uncached(const eulermark_unstructured *part, const device_choice *choice) {
  return !caches_blocks(part, choice) && !follows_a_pattern(part, choice);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  const eulermark_unstructured *part = problem->details;
  int count = 0, map = map_group_size(&choice->info),
      update = caches_blocks(part, choice) ? unstructured_block_shape(problem, choice).items : map;
  list_kernel(kernels, &count, "time_step", map);
  list_kernel(kernels, &count, "boundaries", map);
  if (follows_a_pattern(part, choice)) pattern_list_kernels(choice, kernels, &count);
  if (is_uncached(part, choice)) list_kernel(kernels, &count, "primitives", map);
  if (is_uncached(part, choice) && unstructured_is_high_order(part)) {
    list_kernel(kernels, &count, "ghost_points", map);
    list_kernel(kernels, &count, "reconstruct", map);
  }
  if (part->integrator == EULERMARK_RK4) list_kernel(kernels, &count, "restart", map);
  if (stores_fluxes(part, choice)) list_kernel(kernels, &count, unstructured_flux_kernel(part), map);
  if (part->integrator > 1 || unstructured_is_viscous(part))
    list_kernel(kernels, &count, unstructured_update_kernel(part, choice, false), update);
  static const char *const viscous[] = {"motions", "wall_motions", "gradients", "diffusion"};
  for (int i = 0; i < COUNT_OF(viscous) && unstructured_is_viscous(part); i++)
    list_kernel(kernels, &count, viscous[i], map);
  if (!unstructured_is_viscous(part))
    list_kernel(kernels, &count, unstructured_update_kernel(part, choice, true), update);
  return count;
}

/* Before the blocks are cut this can only be an estimate, and it errs high. */
static int64_t table_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_unstructured *part = problem->details;
  if (follows_a_pattern(part, choice)) return pattern_table_bytes(problem, choice);
  block_shape shape = unstructured_block_shape(problem, choice);
  double surface = caches_blocks(part, choice) ? surface_faces(part, shape.cells) / shape.cells : 0,
         reals = (part->dimensions + 1) * problem->real_bytes;
  bool second_order = part->limiter != EULERMARK_FIRST_ORDER;
  double face = 2 * shape.number_bytes + reals + second_order * 16 * part->faces;
  double cell = reals + part->faces * shape.number_bytes * (1 + second_order * (1 + surface)) +
                4 * surface * (1 + second_order);
  cell += own_stencil_share(part, choice) * part->stencils.members *
          (4 + part->faces * (4 + part->stencils.points * problem->real_bytes));
  return (int64_t)((double)part->cells * (cell + face * (part->faces + surface) / 2));
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_unstructured *part = problem->details;
  int states = unstructured_states(part) +
               is_uncached(part, choice) * (1 + part->faces * part->stencils.points) +
               stores_fluxes(part, choice) * (part->faces + 1) / 2;
  if (unstructured_is_viscous(part)) states += 2 + part->dimensions + 2 * part->faces;
  return table_bytes(problem, choice) +
         states * problem->halo.size * problem->field_count * problem->real_bytes;
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_unstructured *part = problem->details;
  const device_info *info = &choice->info;
  if (!solver_fits_device(problem, info, device_bytes(problem, choice), table_bytes(problem, choice), why))
    return false;
  if (part->cells * part->faces > 1L << 29)
    return FAIL(why, FAILURE_INPUT,
                "a part of this mesh is too large for 32-bit face numbers; use more --parts");
  if (follows_a_pattern(part, choice)) return pattern_fits(problem, choice, why);
  block_shape shape = unstructured_block_shape(problem, choice);
  if (!info->has_groups || !caches_blocks(part, choice) ||
      (shape.items <= info->group_limit && local_bytes(problem, shape) <= info->local_bytes))
    return true;
  return FAIL(
      why, FAILURE_INPUT,
      "a group of %d for blocks of %d cells is too large: %s allows %d items and %d bytes of local memory",
      shape.items, shape.cells, info->name, info->group_limit, info->local_bytes);
}

static void kernel_text(const eulermark_problem *problem, const device_choice *choice,
                        kernel_source *source) {
  const eulermark_unstructured *part = problem->details;
  block_shape shape = unstructured_block_shape(problem, choice);
  /* Items that a multiprocessor should hold at once, which caps their registers. */
  int resident = part->limiter == EULERMARK_FIRST_ORDER || problem->real_bytes == 4 ? 768 : 512;
  source_for(source, "unstructured", unstructured_kernel_text, part->dimensions, problem, &choice->info);
  source_define_port_constants(source);
  pattern_source(problem, choice, source);
  source_define(source, "VISCOUS", unstructured_is_viscous(part));
  source_define(source, "SLOTS", part->faces);
  source_define(source, "MEMBERS", part->stencils.members);
  source_define(source, "POINTS", part->stencils.points);
  source_define(source, "LIMITER", part->limiter);
  source_define(source, "LOCAL_STEPS", part->local_steps);
  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
  source_define(source, "CACHED", caches_blocks(part, choice));
  source_define(source, "ITEMS", shape.items);
  source_define(source, "GROUPS_ON_A_UNIT", least_index(most_index(resident / shape.items, 1), 16));
  source_define(source, "MOST_ROWS", shape.rows);
  source_define(source, "MOST_PLACES", shape.places);
  source_define(source, "MOST_BLOCK_FACES", shape.faces);
}

const tuned_solver UNSTRUCTURED_SOLVER = {driver, device_bytes, fits, kernel_text, list_kernels, cost, NULL};
