#include "harness/verify/solution.h"

#include "harness/output/progress.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool solve(solution *solved, failure *why) {
  instance *solver = &solved->solver;
  const setup *job = &solved->job;
  solved->state = block_for(job, grid_size(&job->points));
  progress bar = progress_start("reference", "exact solutions");
  bool ran = instance_describe(solver, job, box_of_extents(job->points.cells), NULL, why) &&
             (solved->state.data = host_allocate(block_bytes(&solved->state), why)) &&
             instance_open(solver, job->kind->reference(&solver->problem), why) &&
             instance_reset(solver, why) && progress_run(&bar, solver, INT64_MAX, 16, why);
  progress_end(&bar);
  survey_request request = {true, .exact = exact_solution_of(job, instance_time(solver))};
  ran = ran && survey_take(solver, &request, &solved->totals, why) &&
        instance_copy_state(solver, &solved->state, why) &&
        job->kind->summarise(solver, &solved->totals, &solved->summary, why);
  solved->has_exact_solution = request.exact.kind != EXACT_NONE;
  return ran && ((survey_is_physical(&solved->totals) && !solver->clock.stalled) ||
                 FAIL(why, FAILURE_CHECK, "it left the physical range"));
}

solution *solution_of_case(const flow_case *flow, const overrides *changes, failure *why) {
  solution *solved = calloc(1, sizeof *solved);
  if (!solved) failure_set(why, FAILURE_INPUT, "out of memory");
  if (solved && setup_create(flow, changes, &solved->job, why) && solve(solved, why)) return solved;
  solution_release(solved);
  return NULL;
}

solution *solution_of_text(const overrides *changes, failure *why, const char *format, ...) {
  char text[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  flow_case flow;
  return case_parse(text, "check", &flow, why) ? solution_of_case(&flow, changes, why) : NULL;
}

solution *solution_of_tube(const overrides *changes, int cells, double interface, const double left[3],
                           const double right[3]) {
  failure why;
  return solution_of_text(changes, &why,
                          "[grid]\ncells=%d\n[state r]\ndensity=%.17g\nvelocity=%.17g\npressure=%.17g\n"
                          "[state l]\nbox=0 %.17g\ndensity=%.17g\nvelocity=%.17g\npressure=%.17g\n",
                          cells, right[0], right[1], right[2], interface, left[0], left[1], left[2]);
}

void solution_release(solution *solved) {
  if (!solved) return;
  instance_close(&solved->solver);
  free(solved->state.data);
  free(solved);
}

double solution_l1_error(const solution *solved, int kind) {
  return solved && solved->has_exact_solution ? solved->summary.errors[kind].l1 : NAN;
}

gas_state solution_at(const solution *solved, int64_t i, int64_t j, int64_t k) {
  double conserved[MOST_FIELDS] = {0};
  block_get(&solved->state, box_index(solved->solver.cells, (const int64_t[]){i, j, k}), conserved);
  return gas_from_conserved(conserved, solved->job.flow.dimensions, solved->job.flow.gamma);
}

double solution_total(const solution *solved, const char *name) {
  for (int i = 0; solved && i < solved->summary.total_count; i++)
    if (strcmp(solved->summary.totals[i].name, name) == 0) return solved->summary.totals[i].value;
  return NAN;
}
