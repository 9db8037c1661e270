/* Fits the kernels of the two pattern layouts to a problem and a device. */
#include "kernels/workloads/unstructured/patterns.h"

/* On a multiprocessor at once. With more, the coarse cells' kernel spills. */
enum { RESIDENT_ITEMS = 512 };

/* With the work arrays. An estimate, for a mesh with few curved cells. */
int64_t pattern_table_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_unstructured *part = problem->details;
  double state = problem->field_count * problem->real_bytes;
  if (choice->layout == LAYOUT_HIERARCHICAL)
    return (int64_t)((double)part->cells * (500 + 2 * state) / part->refinement);
  double rows = 2 + unstructured_is_high_order(part) + part->base_faces / 2.0,
         stencils =
             (double)part->base_faces * part->stencils.members * (4 + PLANE_SUMS * problem->real_bytes);
  return (int64_t)((double)part->cells / part->layers *
                   (rows * state * (part->layers + 2 * SPAN_MARGIN) + stencils + 500));
}

bool pattern_fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  const eulermark_unstructured *part = problem->details;
  if (choice->layout == LAYOUT_EXTRUDED || !choice->info.has_groups) return true;
  if (hierarchy_items(choice) > choice->info.group_limit)
    return FAIL(why, FAILURE_INPUT, "a group of %d is too large: %s allows %d items", hierarchy_items(choice),
                choice->info.name, choice->info.group_limit);
  return hierarchy_lanes(problem, choice) > 0 ||
         FAIL(why, FAILURE_INPUT,
              "a coarse cell refined by %d does not fit the %d bytes of local memory of %s; refine less, or "
              "use --layout blocks",
              part->refinement, choice->info.local_bytes, choice->info.name);
}

void pattern_source(const eulermark_problem *problem, const device_choice *choice, kernel_source *source) {
  const eulermark_unstructured *part = problem->details;
  source_define(source, "BASE_SLOTS", choice->layout == LAYOUT_EXTRUDED ? part->base_faces : 0);
  const bool has_lanes = follows_a_pattern(part, choice) && choice->layout == LAYOUT_HIERARCHICAL;
  source_define(source, "REFINEMENT", has_lanes ? part->refinement : 0);
  if (!has_lanes) return;
  source_define(source, "GROUP_LANES", hierarchy_lanes(problem, choice));
  source_define(source, "GROUP_ITEMS", hierarchy_items(choice));
  source_define(source, "LANE_GROUPS_ON_A_UNIT",
                least_index(most_index(RESIDENT_ITEMS / hierarchy_items(choice), 1), 16));
}

void pattern_list_kernels(const device_choice *choice, kernel_resources *kernels, int *count) {
  static const char *const extruded[] = {"span_primitives", "span_margins", "plane_fluxes", "span_fluxes"};
  bool is_extruded = choice->layout == LAYOUT_EXTRUDED;
  int map = map_group_size(&choice->info);
  for (int i = 0; i < (is_extruded ? COUNT_OF(extruded) : 1); i++)
    list_kernel(kernels, count, is_extruded ? extruded[i] : "seams", map);
  for (int last = 0; last < 2; last++)
    list_kernel(kernels, count, pattern_update_kernel(choice->layout, last),
                is_extruded ? map : hierarchy_items(choice));
}
