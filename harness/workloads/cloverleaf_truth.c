/* The CloverLeaf reference against the original's results. */
#include "harness/verify/solution.h"
#include "harness/workloads/cloverleaf_case.h"

static const char *const TOTALS[] = {"mass", "internal_energy", "kinetic_energy"};

/* Field summaries of CloverLeaf_ref (commit 0fdb917, Fortran kernels), printed with 17 digits. */
static const struct {
  const char *name;
  int64_t cells, steps; /* the case's own where not positive */
  double time, totals[COUNT_OF(TOTALS)];
} SUMMARIES[] = {
    {"cloverleaf-test1",
     0,
     -1,
     3.0000000000000018,
     {12.000000000000018, 25.061971119107394, 1.8228036731025794}},
    {"cloverleaf", 60, 87, 3.480000000000002, {27.999999984859006, 37.879316317140926, 5.00451706672939}},
    {"cloverleaf", 120, 87, 3.473067189436105, {27.999999999957048, 37.851049706164616, 5.056626019896635}}};

/* From the original's field_summary.f90, as is the bound. Problems 3 to 5 take the reference too long. */
static const struct {
  const char *name;
  double kinetic_energy;
} PUBLISHED[] = {{"cloverleaf-test1", 1.82280367310258}, {"cloverleaf-test2", 1.19316898756307}};

static solution *solve(const char *name, int64_t cells, int64_t steps) {
  overrides changes = NO_OVERRIDES;
  changes.cells[0] = cells;
  changes.cell_counts = cells > 0;
  changes.steps = steps;
  flow_case flow;
  failure why = {0};
  return case_load(name, &flow, &why) ? solution_of_case(&flow, &changes, &why) : NULL;
}

static void check_summary(const check_log *log, int row) {
  solution *solved = solve(SUMMARIES[row].name, SUMMARIES[row].cells, SUMMARIES[row].steps);
  check_outcome check = {
      .value = solved ? fabs(instance_time(&solved->solver) / SUMMARIES[row].time - 1) : NAN, .bound = 1e-11};
  for (int i = 0; solved && i < COUNT_OF(TOTALS); i++)
    check.value = fmax(check.value, fabs(solution_total(solved, TOTALS[i]) / SUMMARIES[row].totals[i] - 1));
  TEXT_FORMAT(check.name, "field summary of %s, %s", SUMMARIES[row].name,
              solved ? setup_size_text(&solved->job).text : "unsolved");
  TEXT_FORMAT(check.detail, "within %.1e of the original's (limit %g)", check.value, check.bound);
  solution_release(solved);
  log->note(log->context, &check);
}

static void check_published(const check_log *log, int row) {
  solution *solved = solve(PUBLISHED[row].name, 0, -1);
  check_outcome check = {
      .value = fabs(solution_total(solved, "kinetic_energy") / PUBLISHED[row].kinetic_energy - 1),
      .bound = 1e-5};
  TEXT_FORMAT(check.name, "kinetic energy of %s", PUBLISHED[row].name);
  TEXT_FORMAT(check.detail, "within %.1e of the published value (limit %g)", check.value, check.bound);
  solution_release(solved);
  log->note(log->context, &check);
}

void cloverleaf_check_truth(const check_log *log, bool full) {
  for (int row = 0; row < COUNT_OF(SUMMARIES); row++) check_summary(log, row);
  for (int row = 0; row < (full ? COUNT_OF(PUBLISHED) : 1); row++) check_published(log, row);
}
