/* `verify` and `bench`: what passes, what fails, and what is said of it. */
#include "tests/support/testing.h"

#include "harness/verify/suite.h"
#include "harness/workloads/workload.h"

/* The suite's cases, counted once for each variant if `with_variants`. */
static size_t suite_size(bool with_variants) {
  size_t count = 0;
  suite_entry entry;
  for (suite_cursor cursor = {0}; suite_next(&cursor, &entry);) {
    flow_case flow;
    failure why;
    assert_true(case_load(entry.name, &flow, &why));
    bool is_only_fused = flow.mesh_shape == CELL_PRISM && flow.reconstruction != RECONSTRUCTION_MUSCL;
    count += 1 + (with_variants && flow.kind->has_variants && !is_only_fused);
  }
  assert_true(count >= 25);
  return count;
}

TEST(the_default_suite_passes_on_every_backend_found) {
  const outcome *ran = expect(0, "$E verify --json - --junit $T/junit.xml");
  size_t results = json_array_size(member_at(ran->record, "results")),
         absent = 5 - results / suite_size(false), checks = json_array_size(member_at(ran->record, "checks"));
  assert_true(results >= suite_size(false) && results % suite_size(false) == 0);
  assert_true(checks >= 70 + absent);
  assert_verdicts(ran, results, "bitwise");
  expect(0, "grep 'tests=\"%zu\" failures=\"0\" errors=\"0\" skipped=\"%zu\"' $T/junit.xml", results + checks,
         absent);
  expect(0, "test $(grep -c '<testcase' $T/junit.xml) = %zu", results + checks);
}

TEST(golden_digests_hold_at_each_isa_level) {
  static const char *const levels[] = {"base", "v3", "v4"};
  for (int i = 0; i < COUNT_OF(levels); i++)
    assert_verdicts(
        expect(0, "$E verify --backend serial --isa %s --precision fp64,fp32 --variant fused,staged --json -",
               levels[i]),
        2 * suite_size(true), "bitwise");
}

TEST(a_wrong_golden_digest_fails) {
  static laboratory lab = {.catalog.options.isa = ISA_V4};
  flow_case flow;
  trial plan;
  result found;
  assert_true(case_load("sod", &flow, &found.why));
  experiment request = {&flow,
                        NO_OVERRIDES,
                        &(placement){1, {{TARGET_SERIAL, -1, .weight = 0}}, true},
                        {TRIAL_VERIFY, .options = lab.catalog.options, .check = CHECK_AUTO},
                        .golden = 1};
  experiment_run(&lab, &request, &plan, &found);
  laboratory_release(&lab);
  assert_int_equal(found.verdict, VERDICT_FAILED);
  assert_contains(found.why.message, "golden digest");
}

TEST(the_full_matrix_has_every_stable_scheme) {
  assert_verdicts(expect(0, "$E verify implosion --cells 13 --steps 3 --full --backend serial --json -"), 56,
                  "bitwise");
}

TEST(the_self_test_catches_every_fault) {
  const outcome *ran = expect(0, "$E verify --self-test");
  assert_contains(ran->out, "catches a changed rounding mode");
  for (int i = 1; workload_at(i); i++) {
    short_text row;
    TEXT_FORMAT(row.text, "%s: catches missed launches", workload_at(i)->name);
    assert_contains(ran->out, row.text);
  }
}

TEST(every_method_passes_a_right_run) {
  static const char *const methods[] = {"reference", "tiling", "relay", "cones", "lockstep"};
  write_scratch("rough.ini", "[grid]\ncells = 157x65\n[time]\nsteps = 4\n[boundary]\ndefault = "
                             "periodic\nxlow = wall\nxhigh = outflow\n"
                             "[state a]\ndensity = 1\npressure = 1\n[noise]\namplitude = 0.3\nperiod = 13\n");
  for (int i = 0; i < 2 * COUNT_OF(methods); i++) {
    const outcome *ran =
        expect(0, "$E verify $T/rough.ini --backend serial --check %s --math %s --parts 3 --json -",
               methods[i / 2], i % 2 ? "fast" : "strict");
    assert_verdicts(ran, 1, i % 2 ? "tolerance" : "bitwise");
    assert_string_equal(text_at(result_at(ran, 0), "check.method"), methods[i / 2]);
    assert_int_equal(number_at(result_at(ran, 0), "check.coverage") == 1, i / 2 != 3);
  }
}

TEST(tiling_holds_at_any_size) {
  write_scratch("tiles.ini", "[grid]\ncells = 8x8\n[boundary]\ndefault = periodic\n[state a]\ndensity = "
                             "1\npressure = 1\n[noise]\namplitude = 0.3\nperiod = 7\n");
  for (int round = 0; round < 40; round++)
    expect(0, "$E verify $T/tiles.ini --backend serial --check tiling --cells %dx%d --steps %d",
           1 + random_below(90), 1 + random_below(90), random_below(5));
}

TEST(a_state_that_is_hashed_on_threads_has_the_digest_of_its_parts) {
  short_text digest;
  const json_t *whole =
      result_at(expect(0, "$E verify bench2d --cells 2099x2003 --steps 1 --backend serial --json -"), 0);
  double mass = number_at(whole, "totals.mass");
  TEXT_FORMAT(digest.text, "%s", text_at(whole, "digest"));
  const json_t *cut = result_at(
      expect(0, "$E run bench2d --cells 2099x2003 --steps 1 --backend serial --parts 2 --json -"), 0);
  assert_string_equal(text_at(cut, "digest"), digest.text);
  assert_near(number_at(cut, "totals.mass"), mass, 0);
}

TEST(a_long_fast_run_is_checked_in_legs) {
  const outcome *ran = expect(0, "$E verify forward-step --cells 60x20 --math fast --precision fp64,fp32 "
                                 "--limiter minmod,mc --backend serial --json -");
  assert_verdicts(ran, 4, "tolerance");
  assert_string_equal(text_at(result_at(ran, 0), "check.method"), "lockstep");
}

TEST(a_users_tube_gets_its_errors_and_a_smooth_case_its_order) {
  const outcome *ran = expect(0, "$E cases sod | sed 's/0 0.5/0 0.4/' > $T/mine.ini; $E verify $T/mine.ini "
                                 "sound-wave --backend serial --json -");
  const json_t *density = member_at(result_at(ran, 0), "errors.density");
  assert_true(number_at(density, "l1") > 1e-3 && number_at(density, "l1") < number_at(density, "l2") &&
              number_at(density, "l2") < number_at(density, "maximum"));
  assert_near(number_at(density, "l1"), 0, 4e-3);
  assert_near(number_at(ran->record, "checks.0.value"), 1.95, 0.02);
}

TEST(only_a_checked_run_has_a_speed) {
  const json_t *entry =
      result_at(expect(0, "$E bench bench2d --cells 40 --repeats 4 --backend serial --json -"), 0);
  assert_near(number_at(entry, "cell_steps_per_second") * number_at(entry, "timing.seconds"), 40 * 40 * 20,
              1e-6);
  assert_int_equal(json_array_size(member_at(entry, "timing.samples")), 4);
  const outcome *ran = expect(1, "$E bench bench2d --cells 40 --check none --backend serial --json -");
  assert_verdicts(ran, 1, "unchecked");
  assert_true(json_is_null(member_at(result_at(ran, 0), "cell_steps_per_second")) &&
              !member_at(result_at(ran, 0), "timing"));
  assert_contains(ran->err, "no check ran");
}

TEST(a_backend_that_cannot_run_is_never_replaced) {
  assert_verdicts(expect(3, "$E run sod --backend serial:1 --json -"), 1, "skipped");
  expect(1, "$E verify sod --backend serial:1");
  expect(1, "$E scale sod --backend serial:1 --parts 2");
  expect(1, "$E bench bench2d --sweep --backend serial:1");
  expect(3, "$E verify sod --backend serial,serial:1 --junit $T/junit.xml");
  expect(0, "grep '<skipped message=\"there is no device 1' $T/junit.xml");
}

TEST(a_breakdown_stops_with_its_step_and_cell) {
  char first[300] = "";
  expect(0, "$E cases toro3 | sed 's/^end.*/&\\ncfl = 3/' > $T/wild.ini; echo old > $T/wild.csv");
  static const char *const places[] = {"reference", "serial", "serial --variant staged --parts 3", "opencl"};
  for (int i = 0; i < COUNT_OF(places) - !has_backend("opencl"); i++) {
    const json_t *entry =
        result_at(expect(1, "$E run $T/wild.ini --backend %s --output $T/wild.csv --json -", places[i]), 0);
    assert_contains(text_at(entry, "reason"), "left the physical range in step 1 at cell (");
    if (i == 0)
      TEXT_FORMAT(first, "%.*s", (int)strcspn(text_at(entry, "reason"), ":"), text_at(entry, "reason"));
    assert_contains(text_at(entry, "reason"), first);
  }
  expect(0, "grep -x old $T/wild.csv");
  assert_verdicts(expect(1, "$E bench $T/wild.ini --backend serial --json -"), 1, "failed");
}

RUN_TESTS(T(the_default_suite_passes_on_every_backend_found), T(golden_digests_hold_at_each_isa_level),
          T(a_wrong_golden_digest_fails), T(the_full_matrix_has_every_stable_scheme),
          T(the_self_test_catches_every_fault), T(every_method_passes_a_right_run),
          T(tiling_holds_at_any_size), T(a_state_that_is_hashed_on_threads_has_the_digest_of_its_parts),
          T(a_long_fast_run_is_checked_in_legs), T(a_users_tube_gets_its_errors_and_a_smooth_case_its_order),
          T(only_a_checked_run_has_a_speed), T(a_backend_that_cannot_run_is_never_replaced),
          T(a_breakdown_stops_with_its_step_and_cell))
