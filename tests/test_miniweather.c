/* miniWeather: its pressure law, the original's results, and the same bits however it is run. */
#include "tests/support/device_checks.h"
#include "tests/support/testing.h"

#define REAL_BYTES 8
#include "reference/physics/host.h"

#include "reference/miniweather/physics.h"

#include <float.h>

/* Every cell moves from the first step on, and nothing is symmetric. */
#define STIRRED "$T/stirred.ini"
static void write_stirred_case(void) {
  write_scratch("stirred.ini", "[case]\nworkload = miniweather\n[grid]\ncells = 29x19\n[time]\nsteps = 3\n"
                               "[bubble]\namplitude = 20\ncentre = 3000 1000\nradius = 30000 20000\n"
                               "[bubble]\namplitude = -35\ncentre = 17000 8000\nradius = 5000 4000\n");
}

TEST(the_pressure_law_is_a_power_within_its_range_and_infinite_beyond) {
  for (int i = 0; i < 20000; i++) {
    double excess = random_between(-0.25, 0.25) / (i % 2 ? 1 : 1000);
    assert_near(pressure_slope(excess), expm1(1004.0 / 717 * log1p(excess)) / excess, 6 * DBL_EPSILON);
  }
  assert_true(isinf(pressure_slope(0.251)) && isinf(pressure_slope(-0.251)));
}

/* From runs of mrnorman/miniWeather, commit 7bfd5b4. `verify` compares the fields too. */
TEST(the_built_in_cases_end_with_the_original_totals) {
  static const double energies[] = {28335234253436.258, 28362070242819.9, 28259266852554.312};
  static const char *const names[] = {"thermal", "collision", "density-current"};
  for (int i = 0; i < COUNT_OF(names); i++)
    for (int fp32 = 0; fp32 < 2; fp32++) {
      const json_t *entry =
          result_at(expect(0, "$E run miniweather-%s --backend serial --precision fp%d --json -", names[i],
                           fp32 ? 32 : 64),
                    0);
      assert_near(number_at(entry, "steps"), 600, 0);
      assert_near(number_at(entry, "totals.mass") / 152576073.380131, 1, fp32 ? 1e-9 : 1e-13);
      assert_near(number_at(entry, "totals.energy") / energies[i], 1, fp32 ? 1e-8 : 1e-13);
    }
}

TEST(still_air_stays_exactly_still) {
  write_scratch("still.ini", "[case]\nworkload = miniweather\n[grid]\ncells = 6x7\n");
  const outcome *ran =
      expect(0, "$E run $T/still.ini --steps 9 --backend serial --output $T/still.csv >&2 && "
                "cut -d, -f3- $T/still.csv | tr -d - | uniq -c");
  assert_contains(ran->out, " 1 density_perturbation,momentum_x,momentum_y,rho_theta_perturbation\n");
  assert_contains(ran->out, " 42 0,0,0,0\n");
}

TEST(any_grid_cut_and_tile_give_the_reference_bits) {
  write_stirred_case();
  for (int i = 0; i < 24; i++) {
    int across = 1 + random_below(3), up = 1 + random_below(3);
    assert_verdicts(
        expect(0,
               "$E verify " STIRRED " --backend serial --variant fused,staged --cells %dx%d --parts %d "
               "--split %dx%d --group %dx%d --precision fp%d --json -",
               6 * across + random_below(i % 4 ? 12 : 400), 6 * up + random_below(20), across * up, across,
               up, 1 + random_below(250), 1 + random_below(16), i % 2 ? 32 : 64),
        2, "bitwise");
  }
}

TEST(every_check_passes_a_clipped_run_and_a_mixed_one) {
  write_stirred_case();
  assert_verdicts(expect(0, "$E verify " STIRRED
                            " --end 9 --place reference@1,serial@1,serial@1 --check lockstep --json -"),
                  1, "bitwise");
  assert_verdicts(expect(0, "$E verify " STIRRED " --cells 90x70 --backend serial --check cones --json -"), 1,
                  "bitwise");
  assert_verdicts(expect(0, "$E bench " STIRRED " --backend serial --check relay --repeats 9 --json -"), 1,
                  "bitwise");
}

TEST(a_step_is_two_launches_that_read_and_write_the_state_once) {
  const json_t *entry = result_at(
      expect(0, "EULERMARK_PROFILE=1 $E run miniweather-thermal --steps 5 --backend serial --json -"), 0);
  assert_int_equal(json_array_size(member_at(entry, "kernels")), 2);
  const json_t *row = kernel_named(entry, "sweep_z");
  assert_near(number_at(row, "calls"), 5, 0);
  assert_near(number_at(row, "modelled_bytes"), 5 * 5000 * 64, 0);
  assert_near(number_at(row, "modelled_flops") / (5 * 5000 * 3), 92, 10);
}

TEST(the_gpu_kernels_have_no_race_at_seams_walls_or_cuts) {
  write_stirred_case();
  assert_clean_under_oclgrind(STIRRED
                              " --cells 14x13 --steps 2 --group 2x9 --place opencl@1,serial@1 --split 2x1");
}

#define IN_TWO_PARTS STIRRED " --steps 2 --group 2x9 --parts 2 --split 1x2"

TEST(cuda_has_no_spill_and_runs_on_a_stand_in) {
  assert_int_equal(assert_no_spills("cuda", "miniweather-thermal --precision fp64,fp32"), 2);
  write_stirred_case();
  assert_bitwise_on_stand_in("cuda", IN_TWO_PARTS " --memory prefetch");
}

TEST(hip_has_no_spill_and_runs_on_a_stand_in) {
  assert_int_equal(assert_no_spills("hip", "miniweather-thermal --precision fp64,fp32"), 2);
  write_stirred_case();
  assert_bitwise_on_stand_in("hip", IN_TWO_PARTS);
}

#define BUBBLE(amplitude, radius) "[bubble]\namplitude = " amplitude "\ncentre = 0 0\nradius = " radius "\n"

TEST(bad_cases_are_refused_with_their_cause) {
  static const char *const cases[][2] = {
      {"cells = 40\n", "needs a 2D grid"},
      {"cells = 40x5\n", "at least 6 cells"},
      {"cells = 9x9\nupper = 100 29000\n", "between the heights 0 and 30000"},
      {"cells = 9x9\n[time]\ncfl = 2\n", "unstable"},
      {"cells = 9x9\n[bubble]\namplitude = 1\n", "bad.ini:5: "},
      {"cells = 9x9\n" BUBBLE("1", "5 0"), "bad.ini:8: each radius"},
      {"cells = 9x9\n" BUBBLE("-61", "5 5"), "bad.ini:6: amplitude"},
      {"cells = 9x9\n" BUBBLE("40", "5 5") BUBBLE("40", "5 5"), "bad.ini:10: amplitude"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char text[512];
    TEXT_FORMAT(text, "[case]\nworkload = miniweather\n[grid]\n%s", cases[i][0]);
    write_scratch("bad.ini", text);
    const outcome *ran = expect(2, "$E run $T/bad.ini --steps 1 --backend serial");
    assert_contains(ran->err, cases[i][1]);
  }
}

RUN_TESTS(T(the_pressure_law_is_a_power_within_its_range_and_infinite_beyond),
          T(the_built_in_cases_end_with_the_original_totals), T(still_air_stays_exactly_still),
          T(any_grid_cut_and_tile_give_the_reference_bits),
          T(every_check_passes_a_clipped_run_and_a_mixed_one),
          T(a_step_is_two_launches_that_read_and_write_the_state_once),
          T(the_gpu_kernels_have_no_race_at_seams_walls_or_cuts), T(cuda_has_no_spill_and_runs_on_a_stand_in),
          T(hip_has_no_spill_and_runs_on_a_stand_in), T(bad_cases_are_refused_with_their_cause))
