/* miniWeather's reference against the original program. */
#include "harness/workloads/miniweather.h"

#include "harness/verify/solution.h"

enum { FIELDS = 4 };

/* Runs of mrnorman/miniWeather (commit 7bfd5b4, c/miniWeather_serial.cpp) on 100x50 cells. Each field has its
 * least value, its greatest, and its root mean square at the end. The first two are the quick ones. */
typedef struct {
  const char *name;
  double end;
  int64_t steps;
  double mass, first_energy, energy;
  double fields[FIELDS][3];
} original_run;

static const original_run ORIGINAL[] = {{"miniweather-thermal",
                                         400,
                                         600,
                                         152576073.38012803,
                                         28336407811096.184,
                                         28335234253436.258,
                                         {{-0.0080717226812992, 0.0013666274567186, 0.0012390903576968},
                                          {-5.3259851087568, 5.3259851087569, 1.2701743854028},
                                          {-5.2274190630388, 12.197531298882, 1.952128935873},
                                          {-0.45514088573853, 0.40998823706597, 0.18844701301504}}},
                                        {"miniweather-collision",
                                         100,
                                         150,
                                         152576073.380129,
                                         28365368623373.65,
                                         28350379408964.72,
                                         {{-0.052353479800019, 0.053120919942701, 0.0096008672767009},
                                          {-10.921274922495, 10.921274922495, 3.0816250502462},
                                          {-15.674076520183, 24.31192031963, 3.9737434081916},
                                          {-4.5472021073592, 3.9443196631161, 1.5539629479899}}},
                                        {"miniweather-collision",
                                         400,
                                         600,
                                         152576073.3801284,
                                         28365368623373.65,
                                         28362070242819.9,
                                         {{-0.023633281894762, 0.028291684588927, 0.0063141418234153},
                                          {-30.809805084516, 30.809805084516, 6.9333276553656},
                                          {-11.732080504612, 18.474073514402, 4.6284474663561},
                                          {-2.7237736033911, 4.0968402746384, 1.5125521827641}}},
                                        {"miniweather-density-current",
                                         400,
                                         600,
                                         152576073.38012779,
                                         28232827653991.957,
                                         28259266852554.312,
                                         {{-0.00998662011155757, 0.0505822332714292, 0.00747606070490082},
                                          {-37.0317067822096, 37.0317067822093, 8.65032966574165},
                                          {-33.8596910580454, 17.4116254265292, 7.41406785371498},
                                          {-3.32246884137388, 2.87286667604141, 1.43638545770382}}}};

static solution *solve(const original_run *run, double end) {
  flow_case flow;
  failure why;
  overrides changes = NO_OVERRIDES;
  changes.end = end;
  return case_load(run->name, &flow, &why) ? solution_of_case(&flow, &changes, &why) : NULL;
}

/* As a share of the field's largest value. */
static double worst_field_error(const solution *solved, const original_run *run) {
  if (!solved) return NAN;
  const int64_t cells = solved->job.cells;
  double worst = 0;
  for (int field = 0; field < FIELDS; field++) {
    const double *expected = run->fields[field];
    double found[3] = {INFINITY, -INFINITY, 0};
    for (int64_t cell = 0; cell < cells; cell++) {
      double value = block_value(&solved->state, field, cell);
      found[0] = fmin(found[0], value);
      found[1] = fmax(found[1], value);
      found[2] += value * value / (double)cells;
    }
    found[2] = sqrt(found[2]);
    for (int n = 0; n < 3; n++)
      worst = fmax(worst, fabs(found[n] - expected[n]) / fmax(-expected[0], expected[1]));
  }
  return worst;
}

static void note(const check_log *log, const original_run *run, const char *what, double value,
                 double bound) {
  check_outcome check = {.value = value, .bound = bound};
  TEXT_FORMAT(check.name, "%s to %g s: %s", run->name, run->end, what);
  log->note(log->context, &check);
}

static double error_of_total(const solution *solved, const char *name, double expected) {
  return fabs(solution_total(solved, name) / expected - 1);
}

/* The bound on the drift of mass is that of the original's own test. Its bound on the thermal's loss of
 * energy, 4.5e-5, follows from matching both energies. */
static void check_run(const check_log *log, const original_run *run) {
  solution *first = solve(run, 0), *last = solve(run, run->end);
  note(log, run, "steps, against the original",
       last ? fabs((double)(last->solver.clock.steps - run->steps)) : NAN, 0);
  note(log, run, "fields, against the original", worst_field_error(last, run), 1e-10);
  note(log, run, "totals, against the original",
       error_of_total(first, "energy", run->first_energy) + error_of_total(last, "energy", run->energy) +
           error_of_total(last, "mass", run->mass),
       1e-13);
  note(log, run, "drift of mass", error_of_total(last, "mass", solution_total(first, "mass")), 1e-13);
  solution_release(first);
  solution_release(last);
}

void check_weather(const check_log *log, bool full) {
  for (int i = 0; i < (full ? COUNT_OF(ORIGINAL) : 2); i++) check_run(log, &ORIGINAL[i]);
}
