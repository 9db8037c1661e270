/* The host's side of the two layouts that repeat a pattern: the order of their cells, and their tables. */
#pragma once

#include "kernels/workloads/unstructured/arrangement.h"
#include "kernels/workloads/unstructured/pattern_form.h"

typedef struct {
  char *tables;
  int64_t table_bytes;
  extruded_offsets extruded;
  hierarchy_offsets hierarchy;
  int64_t primitive_count, flux_count; /* the states that the two work arrays hold */
  int64_t copy_count, seam_count, group_count;
} pattern_tables;

/* These set the arrangement's spots and its shift. The caller frees `tables`, on failure too. */
bool extruded_arrange(arrangement *order, pattern_tables *made, failure *why);
bool hierarchy_arrange(arrangement *order, int lanes, pattern_tables *made, failure *why);

/* The coarse cells of a group; 0 if not even one fits in the device's local memory. */
int hierarchy_lanes(const eulermark_problem *problem, const device_choice *choice);

static inline int64_t reserve_table(pattern_tables *made, int64_t count, int64_t bytes_each) {
  int64_t offset = made->table_bytes;
  made->table_bytes += divide_up(count * bytes_each, 256) * 256;
  return offset;
}

static inline int hierarchy_items(const device_choice *choice) {
  return !choice->info.has_groups ? 1
         : choice->group[0]       ? 1 << (31 - __builtin_clz(choice->group[0]))
                                  : map_group_size(&choice->info);
}

static inline const char *pattern_update_kernel(mesh_layout kind, bool last) {
  if (kind == LAYOUT_EXTRUDED) return last ? "span_update_last" : "span_update";
  return last ? "coarse_stage_last" : "coarse_stage";
}

/* These serve the members of `tuned_solver` that they are named after. */
int64_t pattern_table_bytes(const eulermark_problem *problem, const device_choice *choice);
bool pattern_fits(const eulermark_problem *problem, const device_choice *choice, failure *why);
void pattern_source(const eulermark_problem *problem, const device_choice *choice, kernel_source *source);
void pattern_list_kernels(const device_choice *choice, kernel_resources *kernels, int *count);
