#include "harness/verify/oracle.h"

#include "harness/input/initial_state.h"
#include "harness/output/progress.h"
#include "harness/run/worker.h"
#include "harness/workloads/workload.h"

const char *const CHECK_NAMES[] = {"reference", "tiling", "relay", "cones", "lockstep", "none", "auto", NULL};

static int64_t tiling_margin(const setup *job) {
  return job->halo.depth * least_index(job->flow.steps, INT32_MAX) * job->stages;
}

/* A cell's fate depends only on the cells within the margin. Away from the sides those repeat with the noise,
 * so whole periods can be cut out of the middle, down to one. The largest signal speed is then the same too.
 */
bool oracle_tiling_cells(const setup *job, int64_t cells[3]) {
  if (job->kind != &EULER_WORKLOAD || !initial_state_repeats(job) || job->flow.steps < 0) return false;
  for (int side = 0; side < 6; side++)
    if (job->flow.sides[side].patch_state != NO_STATE) return false;
  int64_t period = job->flow.roughness.period;
  for (int axis = 0; axis < 3; axis++) {
    int64_t size = job->mesh.cells[axis], middle = size - 2 * tiling_margin(job);
    bool seamless = setup_is_periodic(job, axis) && size % period == 0;
    cells[axis] = seamless ? period : middle > period ? size - (middle / period - 1) * period : size;
  }
  return true;
}

oracle *oracle_allocate(const setup *job, check_method method, failure *why) {
  oracle plan = {.cells = {job->points.cells[0], job->points.cells[1], job->points.cells[2]}};
  if (method == CHECK_TILING && oracle_tiling_cells(job, plan.cells)) {
    plan.margin = tiling_margin(job);
    plan.period = job->flow.roughness.period;
  }
  plan.state = block_for(job, box_size(box_of_extents(plan.cells)));
  plan.bytes = sizeof plan + (size_t)block_bytes(&plan.state);
  oracle *expected = worker_share(plan.bytes, why);
  if (!expected) return NULL;
  *expected = plan;
  expected->state.data = (char *)(expected + 1);
  return expected;
}

void oracle_release(oracle *expected) {
  if (expected) worker_unshare(expected, expected->bytes);
}

static bool solve_and_keep(oracle *expected, instance *solver, failure *why) {
  if (!instance_reset(solver, why)) return false;
  progress bar = progress_start(solver->job->flow.name, "expected values");
  bool solved =
      progress_run(&bar, solver, INT64_MAX, most_index((1 << 21) / box_size(solver->cells), 1), why);
  progress_end(&bar);
  expected->clock = solver->clock;
  return solved && instance_copy_state(solver, &expected->state, why);
}

bool oracle_compute(oracle *expected, const setup *job, const device_choice *choice, failure *why) {
  setup strict = *job;
  strict.fast_math = false;
  memcpy(strict.points.cells, expected->cells, sizeof strict.points.cells);
  if (expected->period) strict.mesh = strict.points;
  instance solver;
  bool computed = instance_describe(&solver, &strict, box_of_extents(expected->cells), NULL, why);
  if (choice) solver.harness.choice = *choice;
  computed = computed &&
             instance_open(
                 &solver, (choice ? job->kind->tuned->driver : job->kind->reference)(&solver.problem), why) &&
             solve_and_keep(expected, &solver, why);
  instance_close(&solver);
  return computed;
}

/* The twin of a cell along one axis; `length` is cut to the cells whose twins follow it. */
static int64_t twin_of(const oracle *expected, int64_t size, int axis, int64_t cell, int64_t *length) {
  int64_t kept = expected->cells[axis], margin = kept == expected->period ? 0 : expected->margin;
  if (kept == size) return cell;
  if (cell >= size - margin) return cell - (size - kept);
  int64_t twin = cell < margin ? cell : margin + (cell - margin) % expected->period;
  *length = least_index(*length, least_index(margin + expected->period - twin, size - margin - cell));
  return twin;
}

void oracle_compare(const oracle *expected, const cell_slice *slice, const criteria *rule, comparison *seen) {
  const int64_t *size = slice->job->points.cells;
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);)
    for (int64_t done = 0, length; done < run.length; done += length) {
      int64_t cell[3] = {run.cell[0] + done, run.cell[1], run.cell[2]}, twin[3], unused = 0;
      length = run.length - done;
      for (int axis = 0; axis < 3; axis++)
        twin[axis] = twin_of(expected, size[axis], axis, cell[axis], axis == 0 ? &length : &unused);
      if (slice->ids) {
        twin[0] = slice->ids[cell[0]];
        length = 1;
      }
      compare_row(seen, rule, cell, length, &slice->block, run.done + done, &expected->state,
                  box_index(box_of_extents(expected->cells), twin));
    }
}

bool oracle_has_same_steps(const oracle *expected, const instance *port, double tolerance) {
  const run_clock *truth = &expected->clock, *found = &port->clock;
  if (found->steps != truth->steps || found->finished != truth->finished) return false;
  double time = truth->time[0] + truth->time[1];
  return tolerance > 0 ? fabs(found->time[0] + found->time[1] - time) <= tolerance * time
                       : found->step_hash == truth->step_hash;
}
