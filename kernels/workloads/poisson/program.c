/* Fits the Poisson kernels to a problem and a device. */
#include "kernels/primitives/primitives.h"
#include "kernels/workloads/poisson/poisson_port.h"
#include "kernels/workloads/poisson/storage.h"

extern const char poisson_kernel_text[];

static const eulermark_port *driver(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &poisson_driver_1d_8 : &poisson_driver_1d_4;
}

static int64_t vector_bytes(const eulermark_problem *problem) {
  return ((const poisson_problem *)problem->details)->nodes * VECTORS * problem->real_bytes;
}

static int64_t neighbour_bytes(const poisson_problem *part) {
  return poisson_corner_count(part) * part->dimensions * (int64_t)sizeof(int);
}

/* With a quarter more entries for the padding of slices. */
static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  enum { LISTS_OF_ROWS = 7 };
  const poisson_problem *part = problem->details;
  return vector_bytes(problem) + neighbour_bytes(part) +
         (2 * poisson_corner_count(part) + LISTS_OF_ROWS * part->rows) * (int64_t)sizeof(int) +
         part->entries * 5 / 4 * (problem->real_bytes + (int64_t)sizeof(int));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  return solver_fits_device(problem, &choice->info, device_bytes(problem, choice),
                            most_index(vector_bytes(problem), neighbour_bytes(problem->details)), why);
}

static void kernel_source_of(const eulermark_problem *problem, const device_choice *choice,
                             kernel_source *source) {
  source_for(source, "poisson", poisson_kernel_text, 1, problem, &choice->info);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  return primitives_list_kernels(choice, kernels,
                                 (const char *const[]){"multiply", "step_length", "update_residual",
                                                       "next_norm", "update_direction", "find_neighbours",
                                                       "assemble_rows", "first_residual", NULL});
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  kernel_cost own =
      (problem->real_bytes == 8 ? poisson_cost_1d_8 : poisson_cost_1d_4)(problem->details, kernel);
  return own.bytes > 0 ? own : primitives_cost(kernel, problem->real_bytes, 0);
}

const tuned_solver POISSON_SOLVER = {driver, device_bytes, fits, kernel_source_of, list_kernels, cost, NULL};
