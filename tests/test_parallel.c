/* Parts and ranks: the same digest for any decomposition, and a clean end when one of them fails. */
#include "tests/support/testing.h"

static const int COUNTS[] = {1, 2, 3, 4, 6, 7};

static const char EVERY_BOUNDARY[] = "[grid]\ncells = 37x23x15\n[time]\nsteps = 5\n[boundary]\nxlow = inflow "
                                     "a\nxhigh = outflow\nylow = wall\nyhigh = farfield a\n"
                                     "default = periodic\n[state a]\ndensity = 1\nvelocity = 1 0.3 "
                                     "-0.2\npressure = 1\n[noise]\namplitude = 0.2\n"
                                     "[solid]\nsphere = 0.5 0.5 0.45 0.27\n[patch]\nside = ylow\nstate = "
                                     "a\nbox = 0.3 0.6 0 1 0 0.7\nvelocity = 9 0 0\n";

static void assert_same_digest(const outcome *ran, short_text *digest) {
  size_t index;
  const json_t *entry;
  if (!*digest->text) TEXT_FORMAT(digest->text, "%s", text_at(result_at(ran, 0), "digest"));
  assert_int_equal(strlen(digest->text), 16);
  json_array_foreach (member_at(ran->record, "results"), index, entry)
    assert_string_equal(text_at(entry, "digest"), digest->text);
}

static const char *backends(void) {
  return has_backend("opencl") ? "reference,serial,openmp,opencl" : "reference,serial";
}

TEST(any_parts_give_one_digest) {
  short_text digest = {""};
  const char *all = backends();
  write_scratch("all.ini", EVERY_BOUNDARY);
  for (int i = 0; i < COUNT_OF(COUNTS); i++)
    assert_same_digest(expect(0, "$E run $T/all.ini --backend %s --parts %d --json -", all, COUNTS[i]),
                       &digest);
  assert_same_digest(
      expect(0,
             "$E run $T/all.ini --backend serial --variant fused,staged --parts 12 --split 3x2x2 --json -"),
      &digest);
  assert_same_digest(expect(0, "$E run $T/all.ini --place %s --json -", all), &digest);
  const outcome *ran = expect(0, "$E run $T/all.ini --place serial@3,reference@1 --json -");
  assert_same_digest(ran, &digest);
  assert_near(number_at(result_at(ran, 0), "placement.parts.0.cells"), 28 * 23 * 15, 0);
}

TEST(any_ranks_give_one_digest) {
  NEEDS_MPI();
  short_text digest = {""};
  const char *all = backends();
  write_scratch("all.ini", EVERY_BOUNDARY);
  for (int i = 0; i < COUNT_OF(COUNTS); i++) {
    const outcome *ran = expect(0, MPIRUN "-n %d $E verify $T/all.ini --backend %s --json -", COUNTS[i], all);
    assert_same_digest(ran, &digest);
    assert_near(number_at(result_at(ran, 0), "ranks"), COUNTS[i], 0);
    assert_near(number_at(result_at(ran, 0), "placement.devices"), 1, 0);
  }
  assert_same_digest(expect(0, MPIRUN "-n 2 $E verify $T/all.ini --place %s --json -", all), &digest);
}

TEST(ranks_check_by_every_method_and_time_together) {
  static const char *const methods[] = {"tiling", "cones", "lockstep", "relay"};
  NEEDS_MPI();
  for (int i = 0; i < COUNT_OF(methods); i++) {
    const outcome *ran = expect(
        0,
        MPIRUN "-n 3 $E bench bench2d --cells 150 --steps 4 --repeats 3 --backend serial --check %s --json -",
        methods[i]);
    assert_verdicts(ran, 1, "bitwise");
    assert_true(number_at(result_at(ran, 0), "timing.exchange_seconds") > 0);
  }
}

TEST(the_examples_run_under_mpi) {
  NEEDS_MPI();
  const outcome *ran = expect(0, MPIRUN "-n 4 $E verify vortex --cells 24 --steps 40 --port "
                                        "$B/examples/minimal.so --port $B/examples/openacc.so --json -");
  assert_string_equal(text_at(result_at(ran, 0), "verdict"), "bitwise");
  assert_string_equal(text_at(result_at(ran, 1), "verdict"), "tolerance");
}

TEST(ranks_write_one_data_set) {
  NEEDS_MPI();
  expect(0, "$E run implosion --cells 300 --steps 2 --backend serial --output $T/one.vti &&" MPIRUN
            "-n 3 $E run implosion --cells 300 --steps 2 --backend serial --output $T/many.vti --output "
            "$T/many.pvti --trace $T/t.json &&"
            "cmp $T/one.vti $T/many.vti && test -s $T/many.part2.vti && grep -q 'part 2' $T/t.json");
}

static void assert_said_once(const outcome *ran, const char *cause) {
  assert_contains(ran->err, cause);
  assert_null(strstr(strstr(ran->err, cause) + 1, cause));
}

TEST(an_error_on_any_rank_ends_all_with_one_message) {
  NEEDS_MPI();
  assert_said_once(expect(2, MPIRUN "-n 3 $E run sod --cell 4"), "unknown option");
  assert_said_once(
      expect(2, "$E cases sod > $T/0.ini;" MPIRUN "-n 1 $E run $T/0.ini : -n 1 $E run $T/absent.ini"),
      "No such file");
  assert_said_once(expect(2, MPIRUN "-n 3 $E run sod --cells 5"), "thinner than the halo");
  assert_said_once(expect(2, MPIRUN "-n 1 $E run bench2d --cells 9000 --backend serial : -n 1 sh -c 'ulimit "
                                    "-v 2000000; exec $E run bench2d --cells 9000 --backend serial'"),
                   "too large for the memory");
  assert_said_once(expect(1, "$E cases toro3 | sed 's/^end.*/&\\ncfl = 3/' > $T/wild.ini;" MPIRUN
                             "-n 3 $E run $T/wild.ini --backend serial"),
                   "left the physical range");
  assert_said_once(expect(3, MPIRUN "-n 2 $E run sod --backend serial --halos device"),
                   "--halos device needs");
}

static void assert_scaling(const outcome *ran) {
  assert_verdicts(ran, 6, "bitwise");
  assert_near(number_at(ran->record, "scaling.strong.2.parts"), 3, 0);
  assert_near(number_at(ran->record, "scaling.strong.2.cells"), 300 * 300, 0);
  assert_near(number_at(ran->record, "scaling.weak.2.cells"), 3 * 300 * 300, 0);
  const json_t *two = member_at(ran->record, "scaling.strong.1");
  assert_near(number_at(two, "speed_up"),
              number_at(result_at(ran, 1), "cell_steps_per_second") /
                  number_at(result_at(ran, 0), "cell_steps_per_second"),
              1e-9);
  assert_near(number_at(two, "efficiency"), number_at(two, "speed_up") / 2, 0);
  if (json_is_true(member_at(two, "shares_device"))) return; /* on one core there is nothing to fit */
  assert_true(json_is_true(member_at(ran->record, "scaling.weak.6.projection")) &&
              isfinite(number_at(two, "model_error")));
  assert_near(number_at(ran->record, "scaling.weak.6.parts"), 4096, 0);
  assert_contains(ran->err, "PROJECTION");
}

TEST(scale_runs_over_parts) {
  assert_scaling(
      expect(0, "$E scale bench2d --cells 300 --steps 2 --repeats 3 --parts 3 --backend serial --json -"));
}

TEST(scale_runs_over_ranks) {
  NEEDS_MPI();
  assert_scaling(
      expect(0, MPIRUN "-n 3 $E scale bench2d --cells 300 --steps 2 --repeats 3 --backend serial --json -"));
}

RUN_TESTS(T(any_parts_give_one_digest), T(any_ranks_give_one_digest),
          T(ranks_check_by_every_method_and_time_together), T(the_examples_run_under_mpi),
          T(ranks_write_one_data_set), T(an_error_on_any_rank_ends_all_with_one_message),
          T(scale_runs_over_parts), T(scale_runs_over_ranks))
