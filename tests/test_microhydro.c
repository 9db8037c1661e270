/* MicroHydro: its geometry, the original's results, and the same bits everywhere. */
#include "tests/support/device_checks.h"
#include "tests/support/testing.h"

#define DIM 3
#define REAL_BYTES 8
#include "harness/workloads/microhydro.h"
#include "reference/microhydro/physics.h"

#define HEADER "[case]\nworkload = microhydro\n"
#define GAS "[state gas]\ndensity = 1\npressure = 1\n"

static vector corner_of(corner_vectors x, int n) {
  return (vector){{x.axis[0].at[n], x.axis[1].at[n], x.axis[2].at[n]}};
}

/* The original's definition: a corner takes 5/12 of each triangle that it touches, and 1/12 of the others on
 * its faces. */
static corner_vectors areas_by_triangles(corner_vectors x) {
  static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                  {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  corner_vectors areas = {0};
  for (int face = 0; face < 6; face++)
    for (int edge = 0; edge < 4; edge++) {
      const int *ring = faces[face], from = ring[edge], to = ring[(edge + 1) % 4];
      vector a = corner_of(x, from), b = corner_of(x, to);
      for (int axis = 0; axis < 3; axis++)
        for (int n = 0; n < 4; n++) {
          a.v[axis] -= x.axis[axis].at[ring[n]] / 4;
          b.v[axis] -= x.axis[axis].at[ring[n]] / 4;
        }
      for (int axis = 0; axis < 3; axis++)
        for (int n = 0; n < 4; n++)
          areas.axis[axis].at[ring[n]] +=
              (ring[n] == from || ring[n] == to ? 5 : 1) * cross_product(a, b, axis) / 24;
    }
  return areas;
}

TEST(warped_cells_have_the_areas_and_volume_of_their_24_triangles) {
  for (int trial = 0; trial < 100; trial++) {
    corner_vectors x;
    for (int axis = 0; axis < 3; axis++)
      for (int n = 0; n < CORNERS; n++) x.axis[axis].at[n] = (n >> axis & 1) + random_between(-0.3, 0.3);
    hexahedron shape = hexahedron_of(x), derivatives = volume_derivatives(shape);
    corner_vectors areas = area_vectors(derivatives), defined = areas_by_triangles(x);
    for (int axis = 0; axis < 3; axis++)
      for (int n = 0; n < CORNERS; n++) assert_near(areas.axis[axis].at[n], defined.axis[axis].at[n], 1e-15);
    assert_near(volume_of(shape, derivatives), expansion_of(defined, x) / 3, 1e-14);
  }
}

/* No published step is set by these limits. */
TEST(a_cell_that_is_squeezed_or_tiny_shortens_the_next_step) {
  const hydro_constants with = {1.4, 0.4, 1 / 0.3, 1e-3, 1e-6};
  const hydro_clock clock = {.now.dt = 1e-3, .steps = 2};
  const struct {
    double ratio, length, step;
  } cells[] = {{0.1, 1, 1.1e-3}, {0.4, 1, 0.25e-3}, {0, 1e-3, 0.3e-3}, {0, 1e-9, 1e-5}, {0, -1, 0}};
  for (int i = 0; i < COUNT_OF(cells); i++) {
    cell_gas gas = {1, copysign(1, cells[i].length), 1, cells[i].ratio};
    double rate = step_rate(gas, 1, cells[i].length, 1e3, with);
    assert_near(proposed_step(clock, rate, (step_limits){.longest_step = 1}, with), cells[i].step, 1e-18);
  }
}

TEST(the_reference_matches_arcane_and_converges_on_sods_tube) {
  int count = 0;
  microhydro_check_truth(&(check_log){require_pass, &count}, true);
  assert_int_equal(count, 8);
}

TEST(a_run_reports_the_published_ratio_and_writes_each_cell) {
  const json_t *entry =
      result_at(expect(0, "$E run microhydro --steps 50 --backend serial --output $T/tube.csv --json -"), 0);
  assert_near(number_at(entry, "totals.density_ratio_max") / 0.0543168109309979, 1, 1e-10);
  assert_near(number_at(entry, "totals.mass"), 0.09 * 1.125 / 2, 1e-15);
  assert_near(number_at(entry, "volume"), 0.09, 1e-15);
  assert_contains(expect(0, "head -1 $T/tube.csv")->out, "density,velocity_x,velocity_y,velocity_z,pressure");
  assert_int_equal(strtol(expect(0, "wc -l < $T/tube.csv")->out, NULL, 10), 1 + 100 * 15 * 15);
}

TEST(random_boxes_give_the_same_bits_in_any_parts) {
  for (int trial = 0; trial < 8; trial++) {
    int split[3], cells[3];
    for (int axis = 0; axis < 3; axis++) {
      split[axis] = 1 + random_below(2);
      cells[axis] = 1 + random_below(axis == 0 ? 40 : 7);
    }
    assert_verdicts(
        expect(0,
               "$E verify microhydro-bench --cells %dx%dx%d --parts %d --split %dx%dx%d --steps 5 "
               "--backend reference,serial --variant %s --precision %s --json -",
               cells[0], cells[1], cells[2], split[0] * split[1] * split[2], split[0], split[1], split[2],
               trial % 2 ? "staged" : "fused", trial % 4 < 2 ? "fp64" : "fp32"),
        2, "bitwise");
  }
}

/* It crosses a batch of steps, and on a device with groups the clock halts within the next. */
TEST(every_backend_lands_on_the_end_time) {
  const outcome *ran = expect(
      0, "$E verify microhydro --cells 61x3x2 --end 0.21 --variant fused,staged --backend serial%s --json -",
      has_backend("opencl") ? ",opencl" : "");
  assert_verdicts(ran, has_backend("opencl") ? 4 : 2, "bitwise");
  assert_in_range(number_at(result_at(ran, 0), "steps"), 129, 255);
  assert_near(number_at(result_at(ran, 0), "simulated_time"), 0.21, 0);
}

/* Thin cells far from the origin magnify the rounding of positions most. */
TEST(fast_math_stays_within_its_tolerance) {
  skip_unless(succeeds("$E run microhydro --cells 1 --steps 0 --math fast --backend serial"),
              "this build has no fast kernels");
  assert_verdicts(expect(0, "$E verify microhydro --cells 1000x3x3 --steps 130 --math fast --precision "
                            "fp64,fp32 --backend serial --json -"),
                  2, "tolerance");
}

TEST(timed_repeats_start_afresh_and_pass_by_relay) {
  assert_verdicts(expect(0, "$E bench microhydro-bench --cells 14 --steps 4 --backend serial --check relay "
                            "--repeats 9 --json -"),
                  1, "bitwise");
}

TEST(the_staged_kernels_bear_the_talks_names) {
  static const char *const names[] = {"computePressureAndCellPseudoViscosityForces",
                                      "computeForces",
                                      "computeVelocity",
                                      "computeViscosityWork",
                                      "applyBoundaryCondition",
                                      "moveNodes",
                                      "computeGeometricValues",
                                      "updateDensity",
                                      "applyEquationOfState",
                                      "computeDeltaT"};
  const json_t *entry = result_at(expect(0, "EULERMARK_PROFILE=1 $E run microhydro --cells 7 --steps 3 "
                                            "--variant staged --backend serial --json -"),
                                  0);
  for (int i = 0; i < COUNT_OF(names); i++)
    assert_true(number_at(kernel_named(entry, names[i]), "modelled_bytes") > 0);
  assert_near(number_at(kernel_named(entry, "moveNodes"), "modelled_flops"), 3 * 512 * 6, 0);
  assert_near(number_at(kernel_named(entry, "moveNodes"), "modelled_bytes"), 3 * 512 * 72, 0);
}

TEST(a_cell_that_turns_inside_out_stops_the_run) {
  write_scratch("crush.ini", HEADER "[grid]\ncells = 8x2x2\n[time]\nsteps = 9\n[steps]\nfirst = 1\n" GAS
                                    "velocity = 1 0 0\n");
  assert_contains(expect(1, "$E run $T/crush.ini --backend serial 2>&1")->out,
                  "left the physical range in step 1");
}

TEST(bad_cases_are_refused_with_their_cause) {
  static const char *const cases[][2] = {
      {"cells = 9x9\n" GAS, "cells = NXxNYxNZ"},
      {"cells = 4x4x4\n", "no [state NAME]"},
      {"cells = 4x4x4\n" GAS "[steps]\nshortest = 2\nlongest = 1\n", "bad.ini:8: the shortest step"},
      {"cells = 4x4x4\n" GAS "[steps]\nfirst = 0\n", "bad.ini:9: first must be greater than 0"},
      {"cells = 4x4x4\n" GAS "[boundary]\ndefault = periodic\n", "bad.ini:8: "},
      {"cells = 4x4x4\nlower = 1e6 0 0\nupper = 1000001 1 1\n" GAS, "too small for their distance"},
      {"cells = 4x4x4\nupper = 1e-14 1e-14 1e-14\n" GAS, "out of the range of fp32"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    char text[512];
    TEXT_FORMAT(text, HEADER "[grid]\n%s", cases[i][0]);
    write_scratch("bad.ini", text);
    assert_contains(expect(2, "$E run $T/bad.ini --steps 1 --precision fp32 --backend serial")->err,
                    cases[i][1]);
  }
}

TEST(oclgrind_finds_no_race_or_overrun) {
  assert_clean_under_oclgrind(
      "microhydro-bench --cells 9x3x3 --steps 2 --place opencl@1,serial@1 --variant fused");
  assert_clean_under_oclgrind(
      "microhydro-bench --cells 9x3x3 --steps 2 --place opencl@1,serial@1 --variant staged");
}

#define SMALL_BOX "microhydro-bench --cells 9x5x4 --steps 3"

TEST(cuda_has_no_spill_and_runs_on_a_stand_in) {
  assert_int_equal(assert_no_spills("cuda", "microhydro-bench --variant fused,staged"), 11);
  assert_bitwise_on_stand_in("cuda", SMALL_BOX " --parts 2 --halos device");
}

TEST(hip_has_no_spill_and_runs_on_a_stand_in) {
  assert_int_equal(assert_no_spills("hip", "microhydro-bench --variant fused,staged"), 11);
  assert_bitwise_on_stand_in("hip", SMALL_BOX " --variant staged");
}

RUN_TESTS(T(warped_cells_have_the_areas_and_volume_of_their_24_triangles),
          T(a_cell_that_is_squeezed_or_tiny_shortens_the_next_step),
          T(the_reference_matches_arcane_and_converges_on_sods_tube),
          T(a_run_reports_the_published_ratio_and_writes_each_cell),
          T(random_boxes_give_the_same_bits_in_any_parts), T(every_backend_lands_on_the_end_time),
          T(fast_math_stays_within_its_tolerance), T(timed_repeats_start_afresh_and_pass_by_relay),
          T(the_staged_kernels_bear_the_talks_names), T(a_cell_that_turns_inside_out_stops_the_run),
          T(bad_cases_are_refused_with_their_cause), T(oclgrind_finds_no_race_or_overrun),
          T(cuda_has_no_spill_and_runs_on_a_stand_in), T(hip_has_no_spill_and_runs_on_a_stand_in))
