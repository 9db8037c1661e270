/* CloverLeaf: the original's results and decks, and the same bits on every port. */
#include "tests/support/device_checks.h"
#include "tests/support/testing.h"

#include "harness/workloads/cloverleaf_case.h"

#define SHAPES "tests/fuzz/seeds/shapes.in"
#define TWO_STATES                                                                                           \
  "state 1 density=0.2 energy=1\nstate 2 density=1 energy=2.5 geometry=rectangle xmax=50 ymax=20\n"

static void assert_close(const json_t *entry, const char *path, double expected) {
  assert_near(number_at(entry, path), expected, 1e-11 * expected);
}

TEST(the_reference_gives_the_originals_summaries) {
  int count = 0;
  cloverleaf_check_truth(&(check_log){require_pass, &count}, false);
  assert_int_equal(count, 4);
}

/* The figures are those of CloverLeaf_ref (commit 0fdb917) on this deck, printed with 17 digits. */
TEST(a_deck_with_every_shape_and_moving_walls_gives_the_originals_result) {
  const json_t *entry = result_at(expect(0, "$E run " SHAPES " --backend serial --steps 0 --json -"), 0);
  assert_close(entry, "totals.mass", 12.109375000000094);
  assert_close(entry, "totals.kinetic_energy", 0.53460042968749799);
  entry = result_at(expect(0, "$E run " SHAPES " --backend serial --json -"), 0);
  assert_near(number_at(entry, "steps"), 85, 0);
  assert_close(entry, "simulated_time", 4.0170246672091654);
  assert_close(entry, "volume", 24);
  assert_close(entry, "totals.mass", 13.732035100487035);
  assert_close(entry, "totals.internal_energy", 30.332410234136741);
  assert_close(entry, "totals.kinetic_energy", 1.2987771994479416);
}

static short_text digest_of(const char *text) {
  short_text digest;
  write_scratch("clover.in", text);
  TEXT_FORMAT(digest.text, "%s",
              text_at(result_at(expect(0, "$E run $T/clover.in --backend reference --json -"), 0), "digest"));
  return digest;
}

TEST(a_deck_may_be_typed_in_any_of_the_originals_ways_or_as_a_case_file) {
  static const char *const same[] = {
      "\xef\xbb\xbf*CLOVER\r\nSTATE 2, Density = 1.0D0, energy 25e-1 geometry=Rectangle \\\r\n xmax=50 "
      "ymax=20 ! hot\r\n"
      "\tstate 1 density=.2 energy=1.\r\nend_step\r\n7 ; steps\r\n*EndClover\r\n",
      "A title\n*clover\n" TWO_STATES
      "end_step=7 test_problem 1 use_c_kernels profiler_on\n*endclover\nend_step=9",
      "[case]\nworkload=cloverleaf\n[grid]\ncells=10x10\nupper=100 100\n[time]\nsteps=7\n"
      "[state a]\ndensity=0.2\nenergy=1\n[state b]\ndensity=1\nenergy=2.5\nbox=0 50 0 20\n"};
  const short_text plain = digest_of("*clover\n" TWO_STATES "end_step=7\n*endclover\n");
  for (int i = 0; i < COUNT_OF(same); i++) assert_string_equal(digest_of(same[i]).text, plain.text);
  assert_string_not_equal(digest_of("*clover\n" TWO_STATES "end_step=6\n*endclover\n").text, plain.text);
}

TEST(a_bad_deck_is_refused_with_its_line_and_cause) {
  static const char *const rows[][2] = {
      {"x_cels=4", "4: unknown keyword 'x_cels'"},
      {"x_cells=0", "4: x_cells: "},
      {"end_time=soon", "4: end_time: "},
      {"end_time=1,5", "4: unknown keyword '5'"},
      {"max_timestep=-1", "4: max_timestep must be greater than 0"},
      {"ymax=", "4: ymax needs a value"},
      {"xmin=100", "4: xmax must be greater than xmin"},
      {"state 2 density=1", "4: state 2 was already given on line 3"},
      {"state 65 density=1", "4: state: "},
      {"state 3 energy=1", "4: state 3 needs a density"},
      {"state 3 density=1", "4: state 3 needs a geometry"},
      {"state 3 density=1 geometry=circle", "4: state 3 needs a radius"},
      {"state 3 density=1 geometry=square", "4: unknown geometry 'square'"},
      {"state 3 density=1 energy=1e200 geometry=point", "4: this state is out of the range of fp64"},
      {"state 4 density=1 geometry=point", "5: the deck has no state 3"}};
  char text[512];
  for (int i = 0; i < COUNT_OF(rows); i++) {
    TEXT_FORMAT(text, "*clover\n" TWO_STATES "%s\n*endclover\n", rows[i][0]);
    write_scratch("bad.in", text);
    TEXT_FORMAT(text, "bad.in:%s", rows[i][1]);
    assert_contains(expect(2, "$E run $T/bad.in --backend reference")->err, text);
  }
  write_scratch("bad.in", "*clover\n" TWO_STATES);
  assert_contains(expect(2, "$E run $T/bad.in --backend reference")->err, "without *endclover");
}

/* Compression and then the flow limit these steps, and sound does not. The time is CloverLeaf_ref's. */
TEST(cold_jets_take_the_originals_steps_until_an_energy_is_negative) {
  write_scratch(
      "jets.in",
      "*clover\nx_cells=20 y_cells=24 initial_timestep=1\nstate 1 density=1 energy=0.1\n"
      "state 2 density=1 energy=0.1 geometry=rectangle xmin=20 xmax=50 ymin=30 ymax=70 xvel=3 yvel=1\n"
      "state 3 density=2 energy=0.2 geometry=rectangle xmin=55 xmax=80 ymin=40 ymax=80 xvel=-3 "
      "yvel=-4\n*endclover\n");
  assert_near(number_at(result_at(expect(0, "$E run $T/jets.in --steps 5 --backend serial --json -"), 0),
                        "simulated_time"),
              1.8833805, 1e-7);
  assert_contains(expect(1, "$E run $T/jets.in --backend serial 2>&1")->out,
                  "left the physical range in step 6");
}

TEST(a_run_whose_step_collapses_fails) {
  write_scratch("short.in", "*clover\n" TWO_STATES "timestep_rise=0.1\n*endclover\n");
  assert_contains(expect(1, "$E run $T/short.in --backend serial 2>&1")->out, "fell below 1e-7");
  assert_contains(expect(1, "$E run $T/short.in --backend reference 2>&1")->out, "fell below 1e-7");
}

/* Parts as thin as their halos, and tiles as small as a point, put every seam beside a wall. */
TEST(random_grids_parts_and_tiles_give_the_references_bits) {
  for (int round = 0; round < 12; round++) {
    int across = 1 + random_below(3), up = 1 + random_below(3);
    assert_verdicts(
        expect(0,
               "$E verify " SHAPES " --cells %dx%d --steps 9 --parts %d --split %dx%d --group %dx%d "
               "--variant fused,staged --precision %s --backend serial --json -",
               2 * across - 1 + random_below(round + 1), 2 * up - 1 + random_below(round + 1), across * up,
               across, up, 1 + random_below(9), 1 + random_below(4), round % 3 ? "fp64" : "fp32"),
        2, "bitwise");
  }
}

TEST(fast_math_passes_where_the_viscosity_magnifies_rounding) {
  skip_unless(succeeds("$E run sod --steps 1 --backend serial --math fast"), "this build has no fast math");
  assert_verdicts(
      expect(0, "$E verify " SHAPES " --cells 200x150 --steps 32 --math fast --backend serial --json -"), 1,
      "tolerance");
}

/* An odd number of steps would leave a repeat with the wrong sweep first, if a reset forgot it. */
TEST(timed_repeats_start_afresh) {
  const outcome *ran = expect(0, "$E bench " SHAPES " --steps 7 --repeats 20 --backend serial --json -");
  assert_verdicts(ran, 1, "bitwise");
  assert_true(number_at(result_at(ran, 0), "cell_steps_per_second") > 0);
}

TEST(fields_are_written_for_cells) {
  expect(0, "$E run cloverleaf-test1 --steps 0 --backend serial --output $T/cells.csv");
  assert_string_equal(expect(0, "sed -n '1p;2p;$=' $T/cells.csv | cut -d, -f1-5,7")->out,
                      "x,y,density,velocity_x,velocity_y,energy\n0.5,0.5,1,0,0,2.5\n21\n");
}

/* The run ends within the second batch, whose remaining steps must do nothing. */
TEST(the_gpu_kernels_have_no_race_and_stop_at_the_end) {
  skip_unless(has_backend("opencl"), "there is no OpenCL device");
  assert_verdicts(expect(0, "$E verify " SHAPES " --backend opencl --json -"), 1, "bitwise");
  assert_clean_under_oclgrind(SHAPES " --cells 5x4 --steps 2 --place opencl@1,serial@1");
}

TEST(the_kernels_suit_cuda) { assert_int_equal(assert_no_spills("cuda", "cloverleaf"), 12); }

TEST(the_kernels_suit_hip) {
  assert_int_equal(assert_no_spills("hip", "cloverleaf"), 12);
  assert_bitwise_on_stand_in("hip", SHAPES " --cells 7x5 --steps 2");
}

RUN_TESTS(T(the_reference_gives_the_originals_summaries),
          T(a_deck_with_every_shape_and_moving_walls_gives_the_originals_result),
          T(a_deck_may_be_typed_in_any_of_the_originals_ways_or_as_a_case_file),
          T(a_bad_deck_is_refused_with_its_line_and_cause),
          T(cold_jets_take_the_originals_steps_until_an_energy_is_negative),
          T(a_run_whose_step_collapses_fails), T(random_grids_parts_and_tiles_give_the_references_bits),
          T(fast_math_passes_where_the_viscosity_magnifies_rounding), T(timed_repeats_start_afresh),
          T(fields_are_written_for_cells), T(the_gpu_kernels_have_no_race_and_stop_at_the_end),
          T(the_kernels_suit_cuda), T(the_kernels_suit_hip))
