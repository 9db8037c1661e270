/* Fits the primitives' kernels to a problem and a device. */
#include "kernels/primitives/primitives.h"
#include "kernels/workloads/primitives/primitives_port.h"

#include <string.h>

extern const char primitives_kernel_text[];

static const eulermark_port *driver(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &primitives_driver_1d_8 : &primitives_driver_1d_4;
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  return primitives_spacing(problem->fields->count) * primitives_value_bytes(problem->real_bytes);
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  int64_t bytes = device_bytes(problem, choice),
          field_bytes = primitives_spacing(problem->fields->count) * LIST_FIELDS * problem->real_bytes;
  return solver_fits_device(problem, &choice->info, bytes, most_index(field_bytes, bytes - field_bytes), why);
}

static void kernel_source_of(const eulermark_problem *problem, const device_choice *choice,
                             kernel_source *source) {
  source_for(source, "primitives", primitives_kernel_text, 1, problem, &choice->info);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  return primitives_list_kernels(choice, kernels,
                                 (const char *const[]){"sum", "mark", "tile_totals", "prefix_sum", "filter",
                                                       "partition", "extremes", "take_reductions",
                                                       "note_places", "redraw", NULL});
}

/* Half the values pass the filter. */
static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  const double value = problem->real_bytes, integer = sizeof(int), passing = 0.5;
  if (strcmp(kernel, "mark") == 0) return (kernel_cost){0, 2 * value + 3 * integer};
  if (strcmp(kernel, "note_places") == 0) return (kernel_cost){0, (1 + passing) * (value + integer)};
  if (strcmp(kernel, "redraw") == 0) return (kernel_cost){0, 6 * value + integer};
  return primitives_cost(kernel, problem->real_bytes, passing);
}

const tuned_solver PRIMITIVES_SOLVER = {driver,       device_bytes, fits, kernel_source_of,
                                        list_kernels, cost,         NULL};
