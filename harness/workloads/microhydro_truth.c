/* MicroHydro's reference against the original program's results, and against an exact solution. */
#include "harness/verify/solution.h"
#include "harness/workloads/microhydro.h"

/* After each iteration of the case `microhydro`. From arcane/extras/benchs/microhydro/MicroHydroModule.cc in
 * github.com/arcaneframework/framework (40cedf7), which does not give the last step. */
static const struct {
  double density_ratio, next_step;
} PUBLISHED[] = {{0.0160000000000123, 1.000000000000000e-04},  {0.00170124869728498, 1.100000000000000e-04},
                 {0.00204753556227649, 1.210000000000000e-04}, {0.00246464898229085, 1.331000000000000e-04},
                 {0.00296699303969296, 1.464100000000001e-04}, {0.00357184605321602, 1.610510000000001e-04},
                 {0.00429990753718348, 1.771561000000001e-04}, {0.00517593569890155, 1.948717100000001e-04},
                 {0.00622948244180328, 2.143588810000001e-04}, {0.00749572737143143, 2.357947691000002e-04},
                 {0.0090164010818345, 2.593742460100002e-04},  {0.0108407663681081, 2.853116706110002e-04},
                 {0.0130265854869945, 3.138428376721002e-04},  {0.0156409265893111, 3.452271214393103e-04},
                 {0.0187605241309118, 3.797498335832414e-04},  {0.0224711528439701, 4.177248169415655e-04},
                 {0.0268650034204973, 4.594972986357221e-04},  {0.0320341788827704, 5.054470284992944e-04},
                 {0.0380568426206173, 5.559917313492239e-04},  {0.0449697158584332, 6.115909044841464e-04},
                 {0.0527158336840399, 6.727499949325611e-04},  {0.0610493482313262, 7.400249944258172e-04},
                 {0.0693720874578793, 8.140274938683990e-04},  {0.0764829000430237, 8.954302432552390e-04},
                 {0.0802862351795616, 8.342344802558105e-04},  {0.0670829131533573, 7.832988697246865e-04},
                 {0.0597808473490852, 7.455699714960305e-04},  {0.0654293866188612, 7.189393815728784e-04},
                 {0.0698233985169538, 7.011461654789450e-04},  {0.0724886365903765, 6.900170474392408e-04},
                 {0.0728380430958174, 6.835626230429761e-04},  {0.0702035766339136, 6.800416216153530e-04},
                 {0.0641244580818233, 6.780401694886634e-04},  {0.0547358261067183, 6.765567003929260e-04},
                 {0.0568567736303723, 6.750478953733179e-04},  {0.06387075263142, 6.733949061097245e-04},
                 {0.0694149111684302, 6.717890229153485e-04},  {0.0726551742001545, 6.705765765568119e-04},
                 {0.072829643927776, 6.701124635250109e-04},   {0.0693970119163948, 6.706540214144399e-04},
                 {0.0622148000416855, 6.723370623794280e-04},  {0.0517264119336657, 6.751721250357102e-04},
                 {0.0592227788170703, 6.790835285303133e-04},  {0.0665696529262891, 6.783102389627785e-04},
                 {0.0717611469166364, 6.765647969871316e-04},  {0.0741457462067702, 6.753134577141526e-04},
                 {0.0730964375784472, 6.751179527299745e-04},  {0.0682069575016942, 6.762828720782492e-04},
                 {0.0596677042759776, 6.789494792300497e-04},  {0.0543168109309979, 0}};

static void note(const check_log *log, const char *name, double value, double bound, bool is_least,
                 const char *unit) {
  check_outcome check = {.value = value, .bound = bound, .is_least = is_least};
  TEXT_FORMAT(check.name, "microhydro: %s", name);
  TEXT_FORMAT(check.detail, "%.3g (%s %g): %s", value, is_least ? "least" : "most", bound, unit);
  log->note(log->context, &check);
}

/* Unlike fmax it keeps a NaN. */
static double worse(double worst, double value, double expected) {
  double error = fabs(value / expected - 1);
  return error > worst || isnan(error) ? error : worst;
}

static void check_published(const check_log *log) {
  flow_case flow;
  failure why;
  overrides changes = NO_OVERRIDES;
  changes.steps = 0;
  solution *run = case_load("microhydro", &flow, &why) ? solution_of_case(&flow, &changes, &why) : NULL;
  double ratio_error = 0, step_error = 0;
  if (run) run->job.flow.steps = COUNT_OF(PUBLISHED);
  for (int i = 0; i < COUNT_OF(PUBLISHED); i++) {
    bool ran = run && instance_advance(&run->solver, 1, &why) &&
               survey_take(&run->solver, &(survey_request){.wants_totals = true}, &run->totals, &why);
    ratio_error = worse(ratio_error, ran ? run->totals.maxima[0] : NAN, PUBLISHED[i].density_ratio);
    if (i > 0)
      step_error = worse(step_error, ran ? run->solver.time_steps[0] : NAN, PUBLISHED[i - 1].next_step);
  }
  solution_release(run);
  note(log, "Arcane's 50 density ratios", ratio_error, 1e-10, false, "the largest relative difference");
  note(log, "Arcane's 49 time steps", step_error, 1e-12, false, "the largest relative difference");
}

/* Sod's tube along an axis. It is wide, since the walls' viscous work spoils a narrow one. */
static solution *solve_tube(int axis, int cells) {
  static const char *const grids[] = {"cells=%dx1x1", "cells=1x%dx1", "cells=1x1x%d"};
  char grid_line[48];
  failure why;
  TEXT_FORMAT(grid_line, grids[axis], cells);
  return solution_of_text(
      &NO_OVERRIDES, &why,
      "[case]\nworkload=microhydro\n[grid]\n%s\n[time]\nend=0.2\n[state right]\ndensity=0.125\npressure=0.1\n"
      "[state left]\nhalfspace=%d %d %d 0.5\ndensity=1\npressure=1\n",
      grid_line, axis == 0, axis == 1, axis == 2);
}

static void check_tube(const check_log *log, int axis) {
  const double initial_energy = 0.5 * (1 + 0.1) / 0.4;
  solution *coarse = solve_tube(axis, 100), *fine = solve_tube(axis, 400);
  double energy = solution_total(fine, "internal_energy") + solution_total(fine, "kinetic_energy");
  char name[64];
  TEXT_FORMAT(name, "order on Sod's tube along %c", 'x' + axis);
  note(log, name,
       0.5 * log2(solution_l1_error(coarse, ERROR_DENSITY) / solution_l1_error(fine, ERROR_DENSITY)), 0.8,
       true, "of the L1 error in density, from 100 to 400 cells");
  TEXT_FORMAT(name, "energy in Sod's tube along %c", 'x' + axis);
  note(log, name, worse(0, energy, initial_energy), 1e-3, false, "the relative change on 400 cells");
  solution_release(coarse);
  solution_release(fine);
}

void microhydro_check_truth(const check_log *log, bool full) {
  check_published(log);
  for (int axis = 0; axis < (full ? 3 : 1); axis++) check_tube(log, axis);
}
