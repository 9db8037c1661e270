/* `bench`: verified timings, at one size or across all. */
#include "harness/cli/command.h"

#include "harness/workloads/workload.h"

/* The most cells along each axis: most of a GPU, or on a CPU far beyond any cache. */
static double longest_side(command_context *self, const experiment *request) {
  const int dimensions = request->flow->dimensions;
  if (request->changes.cell_counts > 0) return (double)request->changes.cells[0];
  target first = request->place->targets[0];
  failure why;
  if (!target_resolve(&self->lab.catalog, 0, &first, &why)) return 0;
  double cell_bytes = workload_of(request->flow, &request->changes)
                          ->box_bytes(request->flow, &request->changes, request->settings.variant);
  double cells =
      fmin(0.8 * (double)first.info.memory, 2 * (double)first.info.largest_buffer) / (1.1 * cell_bytes);
  bool is_tuned = first.kind == TARGET_SERIAL || first.kind == TARGET_OPENMP;
  if (!first.info.is_gpu)
    cells = fmin(cells / 2, (is_tuned ? 0x1p22 : 0x1p19) * first.info.units * fmin(1, 400 / cell_bytes));
  return floor(pow(cells, 1.0 / dimensions) + 1e-6);
}

/* Replaces each experiment by a series in which the cells grow about fourfold. */
static bool expand_sweep(command_context *self, failure *why) {
  int originals = self->experiment_count;
  for (int i = 0; i < originals; i++) {
    experiment request = self->experiments[i];
    if (request.changes.mesh_path || *request.flow->mesh_path)
      return FAIL(why, FAILURE_INPUT, "--sweep cannot resize a mesh file");
    double longest = longest_side(self, &request), growth = pow(4, 1.0 / request.flow->dimensions),
           side = fmin(pow(1024, 1.0 / request.flow->dimensions), longest);
    world_merge(&longest, sizeof longest, merge_minimum);
    for (bool last = false; !last; side *= growth) {
      last = side * sqrt(growth) >= longest;
      request.changes.cell_counts = longest > 0;
      request.changes.cells[0] = llround(last ? longest : side);
      if (!command_add(self, &request, why)) return false;
    }
  }
  memmove(self->experiments, self->experiments + originals,
          (self->experiment_count -= originals) * sizeof *self->experiments);
  return true;
}

bool command_add_benchmarks(command_context *self, bool all_found, failure *why) {
  options *given = &self->given;
  if (given->operand_count == 0) {
    given->operands[given->operand_count++] = "bench2d";
    given->operands[given->operand_count++] = "bench3d";
  }
  int count = given->operand_count;
  for (int i = 0; i < count; i++)
    if (!command_load_case(self, given->operands[i], why)) return false;
  if (!command_choose_places(self, all_found, why)) return false;
  for (int i = 0; i < count; i++)
    if (!command_add_matrix(self, command_experiment(self, &self->flows[i], TRIAL_BENCH), why)) return false;
  return true;
}

bool command_bench(command_context *self, failure *why) {
  return command_add_benchmarks(self, true, why) && (!self->given.sweep || expand_sweep(self, why)) &&
         command_run_experiments(self, NULL, why);
}
