/* Viscosity, the passive scalar and tracers on a grid. tests/test_random_cases.c mixes them with all else. */
#include "tests/support/device_checks.h"
#include "tests/support/random_case.h"
#include "tests/support/testing.h"

#include "harness/verify/solution.h"
#include "harness/verify/truth.h"
#include "reference/physics/elementary.h"

#define GAS "[state gas]\ndensity=1\npressure=1\n"
#define EVERYTHING "$T/everything.ini --cells 23x13x9 --steps 3"

static void write_everything(void) {
  write_scratch("everything.ini",
                "[grid]\ncells=8x8x8\n[gas]\nviscosity=0.002\ntracers=yes\n[boundary]\ndefault=periodic\n"
                "ylow=noslip\nyhigh=noslip temperature 2 velocity 1 0 0.5\n" GAS "velocity=6 0 1\nscalar=1\n"
                "[solid]\nsphere=0.5 0.5 0.5 0.2\n[noise]\namplitude=0.2\n");
}

static solution *solved(const char *text, int64_t steps) {
  failure why;
  overrides changes = NO_OVERRIDES;
  changes.steps = steps;
  solution *found = solution_of_text(&changes, &why, "%s", text);
  if (!found) fail_msg("%s", why.message);
  return found;
}

TEST(the_reference_meets_the_exact_solutions) {
  int count = 0;
  check_options(&(check_log){require_pass, &count});
  assert_int_equal(count, 8);
}

/* Shear flows do not compress the gas, so this alone weighs the normal stress. */
TEST(sound_dies_away_as_stokes_and_kirchhoff_say) {
  const double viscosity = 0.002, rate = 2 * PI * PI * viscosity * (4.0 / 3 + 0.4 / 0.72);
  solution *wave =
      solved("[grid]\ncells=256\n[gas]\nviscosity=0.002\n[time]\nend=1.6903\n[scheme]\nlimiter=mc\n"
             "[boundary]\ndefault=periodic\n" GAS "[wave]\namplitude=1e-6\nwavelengths=1\n",
             -1);
  double squares = 0;
  for (int i = 0; i < 256; i++) squares += pow(solution_at(wave, i, 0, 0).velocity[0], 2);
  assert_near(-log(sqrt(squares / 128 / 1.4) / 1e-6) / 1.6903, rate, 0.01 * rate);
  solution_release(wave);
}

TEST(an_obstacle_is_a_no_slip_wall_and_keeps_the_energy) {
#define CHANNEL "[gas]\nviscosity=0.05\n" GAS "velocity=1 0\n[boundary]\ndefault=periodic\n"
  solution *walls = solved("[grid]\ncells=2x8\n" CHANNEL "ylow=noslip\nyhigh=noslip\n", 50),
           *solid = solved("[grid]\ncells=2x10\nupper=1 1.25\n" CHANNEL "[solid]\nbox=0 1 1 2\n", 50);
  assert_true(solution_at(walls, 0, 0, 0).velocity[0] < 0.5);
  for (int j = 0; j < 8; j++) {
    assert_near(solution_at(solid, 0, j, 0).velocity[0], solution_at(walls, 0, j, 0).velocity[0], 1e-13);
    assert_near(solution_at(solid, 0, j, 0).pressure, solution_at(walls, 0, j, 0).pressure, 1e-13);
  }
  assert_near(solution_total(walls, "energy"), 3, 1e-14);
  solution_release(walls);
  solution_release(solid);
}

TEST(a_thick_gas_stays_stable_and_comes_to_rest) {
  solution *thick = solved("[grid]\ncells=12x6\n[gas]\nviscosity=10\nprandtl=3\n[time]\ncfl=0.9\n[boundary]\n"
                           "default=noslip temperature 1\n" GAS "[noise]\namplitude=0.3\n",
                           600);
  EACH_CELL (i, j, k, thick->solver.cells) assert_near(solution_at(thick, i, j, k).velocity[0], 0, 0.01);
  solution_release(thick);
}

TEST(the_scalar_and_tracers_leave_the_gas_as_it_is) {
#define JET                                                                                                  \
  "[grid]\ncells=20x12\n[boundary]\ndefault=wall\nxlow=inflow jet\nxhigh=outflow\n" GAS                      \
  "velocity=3 0\n[solid]\nbox=0.5 0.7 0.3 0.6\n[state jet]\ndensity=2\npressure=1\nvelocity=3 0\n"
  solution *plain = solved(JET, 400), *marked = solved(JET "scalar=1\n[gas]\ntracers=yes\n", 400);
  assert_memory_equal(plain->state.data, marked->state.data, block_bytes(&plain->state));
  /* The jet has flushed the channel. No tracer has entered the obstacle or crossed a wall. */
  assert_near(solution_total(marked, "scalar") / solution_total(marked, "mass"), 1, 0.02);
  int left = 0;
  EACH_CELL (i, j, k, marked->solver.cells) {
    int64_t x = llround((double)i + block_value(&marked->state, 5, i + 20 * j)),
            y = llround((double)j + block_value(&marked->state, 6, i + 20 * j));
    assert_true(x >= 0 && x <= 20 && y >= 0 && y < 12);
    left += x == 20;
    assert_true(x == 20 ||
                (solution_at(marked, x, y, 0).density == 0) == (solution_at(marked, i, j, 0).density == 0));
  }
  assert_true(left > 200);
  solution_release(plain);
  solution_release(marked);
}

static void widen_to_scalars(const solution *found, double range[2]) {
  for (int64_t cell = 0; cell < found->job.cells; cell++) {
    double value = block_value(&found->state, found->job.flow.dimensions + 2, cell) /
                   block_value(&found->state, 0, cell);
    range[0] = fmin(range[0], value); /* which passes over the NaN of a solid */
    range[1] = fmax(range[1], value);
  }
}

TEST(the_scalar_keeps_within_its_first_values) {
  for (int tried = 0; tried < 150;) {
    write_random_case(1 + random_below(3),
                      (const int[]){5 + random_below(20), 1 + random_below(9), 1 + random_below(4)}, true);
    size_t size;
    char *text = read_scratch("random.ini", &size), whole[4096];
    TEXT_FORMAT(whole, "%s[scheme]\nlimiter=mc\nintegrator=%s\n", text,
                INTEGRATOR_NAMES[1 + random_below(3)]);
    free(text);
    if (!strstr(whole, "scalar")) continue;
    solution *start = solved(whole, 0), *end = solved(whole, 1 + random_below(12));
    double entering = start->job.flow.regions[1].scalar, allowed[2] = {fmin(entering, 0), fmax(entering, 0)},
           found[2] = {0, 0};
    widen_to_scalars(start, allowed);
    widen_to_scalars(end, found);
    if (found[0] < allowed[0] - 1e-14 || found[1] > allowed[1] + 1e-14)
      fail_msg("out of bounds in\n%s", whole);
    solution_release(start);
    solution_release(end);
    tried++;
  }
}

TEST(tracers_go_around_the_box_through_every_part) {
  assert_verdicts(expect(0, "$E verify vortex-tracers --cells 16x14 --end 12 --backend reference,serial "
                            "--split 3x2 --parts 6 --json -"),
                  2, "bitwise");
  const outcome *ran =
      expect(0, "$E run vortex-tracers --cells 16 --end 12 --parts 4 --output $T/v.csv >&2 && "
                "head -1 $T/v.csv && awk -F, 'NR == 2 { printf \"%%.0f %%.0f\", $8, $9 }' $T/v.csv");
  assert_contains(ran->out, "pressure,scalar,displacement_x,displacement_y\n12 12");
}

TEST(cones_tiling_and_tolerances_hold) {
  write_everything();
  write_scratch("noise.ini",
                "[grid]\ncells=150x90\n[gas]\nviscosity=0.002\ntracers=yes\n[time]\nsteps=4\n[boundary]\n"
                "default=periodic\nylow=noslip\nyhigh=outflow\n" GAS
                "scalar=1\nvelocity=-5 0\n[noise]\namplitude=0.2\nperiod=7\n");
  assert_verdicts(expect(0, "$E verify $T/noise.ini --backend serial --check cones --parts 2 --json -"), 1,
                  "bitwise");
  assert_verdicts(expect(0, "$E verify $T/noise.ini --backend serial --check tiling --json -"), 1, "bitwise");
  skip_unless(succeeds("$E run sod --backend serial --math fast"), "this build has no fast math");
  assert_verdicts(expect(0, "$E verify $T/everything.ini --steps 80 --backend serial --parts 2 --math fast "
                            "--precision fp64,fp32 --json -"),
                  2, "tolerance");
}

TEST(the_profile_has_their_kernels) {
  write_everything();
  const outcome *ran = expect(0, "$E profile " EVERYTHING " --backend serial --repeats 1 --json -");
  static const char *const kernels[] = {"viscous_march", "scalar_first", "scalar_later", "tracers"};
  for (int i = 0; i < COUNT_OF(kernels); i++) {
    const json_t *row = kernel_named(result_at(ran, 0), kernels[i]);
    assert_true(number_at(row, "modelled_flops") > 0 && number_at(row, "modelled_bytes") > 0);
  }
}

TEST(a_port_of_the_euler_equations_is_not_given_them) {
  skip_unless(succeeds("test -f $B/examples/minimal.so"), "the example ports are not built");
  assert_contains(expect(3, "$E run couette --port $B/examples/minimal.so 2>&1")->out, "does not support");
}

TEST(bad_cases_are_refused) {
  static const char *const cases[][2] = {
      {"[boundary]\nylow=noslip\n", "needs a viscosity"},
      {"[gas]\nviscosity=-1\n", "cannot be negative"},
      {"[gas]\nviscosity=1\n[boundary]\nylow=noslip velocity 1 1\n", "can only slide"},
      {"[gas]\nviscosity=1\n[boundary]\nylow=noslip temperature 0\n", "greater than 0"},
      {"[gas]\nviscosity=1\n[boundary]\nylow=noslip temperature\n", "needs a value"},
      {"[gas]\nviscosity=1\n[boundary]\nylow=noslip temprature 1\n", "the nearest is 'temperature'"},
      {"[taylor-green]\nspeed=2\n", "vacuum"},
      {"shape=triangles\n[gas]\ntracers=yes\n", "a mesh takes no tracers"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    failure why;
    assert_null(
        solution_of_text(&NO_OVERRIDES, &why, "[grid]\ncells=4x4\n%s[time]\nsteps=1\n" GAS, cases[i][0]));
    assert_contains(why.message, cases[i][1]);
  }
}

TEST(on_ranks) {
  write_everything();
  assert_bitwise_on_ranks(2, EVERYTHING " --backend serial");
}

TEST(under_oclgrind) {
  write_scratch("small.ini",
                "[grid]\ncells=5x6\n[gas]\nviscosity=0.01\ntracers=yes\n[boundary]\nylow=noslip\n" GAS
                "scalar=1\n[noise]\namplitude=0.2\n");
  assert_clean_under_oclgrind("$T/small.ini --steps 1 --backend opencl");
}

TEST(on_the_cuda_stand_in) {
  write_everything();
  assert_runs_on_stand_in("cuda", EVERYTHING);
}

TEST(on_the_hip_stand_in) {
  write_everything();
  assert_runs_on_stand_in("hip", EVERYTHING);
}

RUN_TESTS(T(the_reference_meets_the_exact_solutions), T(sound_dies_away_as_stokes_and_kirchhoff_say),
          T(an_obstacle_is_a_no_slip_wall_and_keeps_the_energy),
          T(a_thick_gas_stays_stable_and_comes_to_rest), T(the_scalar_and_tracers_leave_the_gas_as_it_is),
          T(the_scalar_keeps_within_its_first_values), T(tracers_go_around_the_box_through_every_part),
          T(cones_tiling_and_tolerances_hold), T(the_profile_has_their_kernels),
          T(a_port_of_the_euler_equations_is_not_given_them), T(bad_cases_are_refused), T(on_ranks),
          T(under_oclgrind), T(on_the_cuda_stand_in), T(on_the_hip_stand_in))
