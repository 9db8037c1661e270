/* The reference's flows against theory and against Athena++. `eulermark verify` holds the rest. */
#include "tests/support/testing.h"

#include "harness/verify/solution.h"
#include "harness/verify/truth.h"

static solution *solve_built_in(const char *name, int64_t nx, int64_t ny, double end, int limiter) {
  flow_case flow;
  failure why;
  overrides changes = {{nx, ny}, 2, end, -1, -1, limiter, -1, 8, false};
  assert_true(case_load(name, &flow, &why));
  solution *solved = solution_of_case(&flow, &changes, &why);
  assert_non_null(solved);
  return solved;
}

static solution *solve_text(const char *text) {
  failure why;
  solution *solved = solution_of_text(&NO_OVERRIDES, &why, "%s", text);
  if (!solved) fail_msg("%s", why.message);
  return solved;
}

static double mean_difference_from(const char *path, solution *solved) {
  FILE *file = fopen(path, "r");
  char line[1024];
  double sum = 0;
  int rows = 0;
  assert_non_null(file);
  while (fgets(line, sizeof line, file)) {
    char *at = line;
    for (int i = 0; i < 64 && *line != '#'; i++)
      sum += fabs(strtod(at, &at) - solution_at(solved, i, rows, 0).density);
    rows += *line != '#';
  }
  fclose(file);
  solution_release(solved);
  assert_int_equal(rows, 64);
  return sum / (64 * 64);
}

#define BLAST(limiter)                                                                                       \
  "[grid]\ncells=64x64\nlower=-0.5 -0.5\nupper=0.5 "                                                         \
  "0.5\n[gas]\ngamma=1.6666666666666667\n[time]\nend=0.1\n[scheme]\nlimiter=" limiter                        \
  "\n[boundary]\ndefault=periodic\n[state a]\ndensity=1\npressure=0.1\n[state b]\nsphere=0 0 "               \
  "0.1\ndensity=1\npressure=10\n"

/* A change of limiter shows the size of the truncation error; the same limiter must come much closer than
 * that. */
TEST(the_blast_and_the_implosion_are_athenas) {
  double blast = mean_difference_from("tests/data/athena_blast.txt", solve_text(BLAST("vanleer")));
  assert_near(blast, 0, mean_difference_from("tests/data/athena_blast.txt", solve_text(BLAST("minmod"))) / 2);
  assert_near(blast, 0, 0.01);
  double implosion = mean_difference_from("tests/data/athena_implosion.txt",
                                          solve_built_in("implosion", 64, 64, 0.1, EULERMARK_VAN_LEER));
  assert_near(implosion, 0,
              mean_difference_from("tests/data/athena_implosion.txt",
                                   solve_built_in("implosion", 64, 64, 0.1, EULERMARK_MINMOD)) /
                  2);
  assert_near(implosion, 0, 0.003);
}

TEST(the_wedge_gives_the_oblique_shock_relations) {
  solution *solved = solve_built_in("wedge", 60, 40, 2.5, EULERMARK_MINMOD);
  gas_state behind = solution_at(solved, 48, 12, 0);
  assert_near(behind.pressure, 2.1946531336076687, 0.01);
  assert_near(behind.density / 1.4, 1.7289223315067432, 0.01);
  solution_release(solved);
}

/* The value is that of a steady flow, so on this coarse grid at t = 4 it is only a guide. */
TEST(the_forward_step_reaches_the_stagnation_pressure) {
  solution *solved = solve_built_in("forward-step", 90, 30, 4, EULERMARK_MINMOD);
  assert_near(solution_at(solved, 17, 0, 0).pressure, 12.060964701266618, 0.05 * 12.06);
  assert_near(solution_at(solved, 18, 0, 0).density, 0, 0);
  solution_release(solved);
}

TEST(the_double_mach_shock_follows_its_moving_patch) {
  solution *solved = solve_built_in("double-mach", 160, 40, 0.2, EULERMARK_MC);
  int cell = 159;
  while (solution_at(solved, cell, 39, 0).density < 4.7) cell--;
  assert_near((cell + 1) / 40.0, 3.0534180126147956, 0.03);
  solution_release(solved);
}

TEST(the_time_step_sums_over_axes) {
  solution *solved = solve_text("[grid]\ncells=4x10\nupper=2 1\n[time]\nsteps=1\ncfl=0.3\n[state "
                                "a]\ndensity=1.4\nvelocity=2 -3\npressure=1\n");
  assert_near(instance_time(&solved->solver), 0.3 / (3 / 0.5 + 4 / 0.1), 1e-17);
  solution_release(solved);
}

TEST(a_fast_inflow_limits_the_first_step) {
  solution *solved =
      solve_text("[grid]\ncells=50\n[time]\nend=0.005\n[boundary]\nxlow=inflow jet\n[state "
                 "a]\ndensity=1\npressure=1\n[state jet]\ndensity=1\nvelocity=100\npressure=1\n");
  assert_near(solution_at(solved, 2, 0, 0).velocity[0], 100, 1e-6);
  solution_release(solved);
}

TEST(an_obstacle_is_a_wall) {
#define GAS                                                                                                  \
  "[time]\nsteps=60\n[scheme]\nlimiter=mc\n[boundary]\ndefault=wall\n[state a]\ndensity=1\nvelocity=1 "      \
  "0.5\npressure=1\n[noise]\namplitude=0.3\n"
  solution *walled = solve_text("[grid]\ncells=8x4\nupper=8 4\n" GAS);
  solution *blocked =
      solve_text("[grid]\ncells=11x5\nupper=11 5\n[solid]\nbox=8 11 0 5\n[solid]\nbox=0 11 4 5\n" GAS);
  EACH_CELL (i, j, k, walled->solver.cells)
    assert_near(solution_at(blocked, i, j, k).pressure, solution_at(walled, i, j, k).pressure, 0);
  solution_release(walled);
  solution_release(blocked);
}

/* Under 1% of each half of the pulse may stay behind. */
TEST(a_pulse_leaves_through_a_far_field) {
  solution *solved = solve_text("[grid]\ncells=100\n[time]\nend=1.2\n[boundary]\ndefault=farfield a\n[state "
                                "a]\ndensity=1.4\nvelocity=0.2\npressure=1\n"
                                "[state b]\nbox=0.4 0.6\ndensity=1.5\nvelocity=0.2\npressure=1.1\n");
  for (int i = 0; i < 100; i++) assert_near(solution_at(solved, i, 0, 0).pressure, 1, 0.01 * 0.05);
  solution_release(solved);
}

TEST(only_undisturbed_two_state_cases_have_an_exact_solution) {
#define TUBE(more)                                                                                           \
  "[grid]\ncells=4x100\n[state a]\ndensity=1\npressure=1\n[state b]\nbox=0 1 0.5 "                           \
  "1\ndensity=0.125\npressure=0.1\n" more
  static const struct {
    const char *text;
    bool exact;
  } cases[] = {{TUBE("[time]\nend=0.2\n[boundary]\ndefault=wall\n"), true},
               {TUBE("[time]\nend=0.4\n[boundary]\ndefault=wall\n"), false},
               {TUBE("[time]\nend=0.2\n[boundary]\ndefault=periodic\n"), false},
               {TUBE("[time]\nend=0.2\n[state c]\nbox=0 0.5 0 1\ndensity=2\npressure=1\n"), false}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    solution *solved = solve_text(cases[i].text);
    assert_int_equal(solved->has_exact_solution, cases[i].exact);
    if (cases[i].exact) assert_near(solution_l1_error(solved, ERROR_DENSITY), 0.008, 0.003);
    solution_release(solved);
  }
}

TEST(thousands_of_random_tubes_survive_every_scheme) {
  int schemes = 0;
  check_random_tubes(&(check_log){require_pass, &schemes}, 2000);
  assert_int_equal(schemes, 14);
}

RUN_TESTS(T(the_blast_and_the_implosion_are_athenas), T(the_wedge_gives_the_oblique_shock_relations),
          T(the_forward_step_reaches_the_stagnation_pressure),
          T(the_double_mach_shock_follows_its_moving_patch), T(the_time_step_sums_over_axes),
          T(a_fast_inflow_limits_the_first_step), T(an_obstacle_is_a_wall),
          T(a_pulse_leaves_through_a_far_field), T(only_undisturbed_two_state_cases_have_an_exact_solution),
          T(thousands_of_random_tubes_survive_every_scheme))
