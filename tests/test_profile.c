/* What a profile counts. No test here depends on how long anything takes. */
#include "tests/support/testing.h"

#include "harness/measure/device_limits.h"

#define TRACED "EULERMARK_PROFILE=1 $E run bench2d --cells 50x40 --steps 3 --backend serial "

static double per_call(const json_t *entry, const char *kernel, const char *figure) {
  return number_at(kernel_named(entry, kernel), figure) / number_at(kernel_named(entry, kernel), "calls");
}

TEST(a_fused_step_moves_five_states_and_does_the_staged_kernels_flops) {
  const outcome *ran = expect(0, TRACED "--variant fused,staged --json -");
  const json_t *fused = result_at(ran, 0), *staged = result_at(ran, 1);
  assert_near(per_call(fused, "stage_first", "modelled_bytes") +
                  per_call(fused, "stage_last", "modelled_bytes"),
              160 * 2000, 0);
  /* By the source: a division, two velocities, three for the kinetic energy, three for the pressure. */
  assert_near(per_call(staged, "primitives", "modelled_flops"), 9 * 54 * 44, 0);
  double slopes = 2 * 4, face = per_call(staged, "hllc_x", "modelled_flops") / (51 * 40),
         update = per_call(staged, "update_first", "modelled_flops") / 2000;
  assert_near(per_call(fused, "stage_first", "modelled_flops") / 2000, 9 + 2 * (slopes + face) + update, 0);
}

TEST(the_model_follows_limiter_and_precision) {
  const outcome *ran = expect(0, TRACED "--limiter minmod,vanleer --precision fp64,fp32 --json -");
  assert_true(per_call(result_at(ran, 1), "stage_last", "modelled_flops") >
              per_call(result_at(ran, 0), "stage_last", "modelled_flops"));
  assert_near(per_call(result_at(ran, 2), "stage_last", "modelled_bytes"),
              per_call(result_at(ran, 0), "stage_last", "modelled_bytes") / 2, 0);
}

TEST(a_profile_has_shares_ceilings_and_reasons_for_what_it_lacks) {
  const outcome *ran = expect(0, "$E profile bench2d --cells 64 --repeats 3 --backend %s --json -",
                              has_backend("opencl") ? "serial,opencl" : "serial");
  size_t index, place;
  const json_t *entry, *row;
  json_array_foreach (member_at(ran->record, "results"), index, entry) {
    double shares = 0;
    json_array_foreach (member_at(entry, "kernels"), place, row)
      shares += json_number_value(member_at(row, "share"));
    assert_near(shares, 1, 1e-9);
    assert_near(number_at(kernel_named(entry, "boundaries"), "calls"), 40, 0);
    assert_true(number_at(kernel_named(entry, "stage_last"), "roofline_share") > 0 &&
                *text_at(kernel_named(entry, "stage_last"), "limit"));
    assert_true(number_at(entry, "ceilings.triad_bytes_per_second") > 0 &&
                number_at(entry, "ceilings.fp32_flops_per_second") > 0);
    assert_true(*text_at(entry, "trace.no_counters") &&
                (*text_at(entry, "power.reason") || *text_at(entry, "power.source")));
    if (index == 1)
      assert_true(number_at(kernel_named(entry, "stage_last"), "shared_bytes") > 0 &&
                  number_at(entry, "ceilings.to_host_bytes_per_second") > 0);
  }
  assert_true(*text_at(ran->record, "build.flags") && (*text_at(ran->record, "machine.topology.binding") ||
                                                       *text_at(ran->record, "machine.topology.reason")));
}

TEST(a_result_above_its_ceiling_fails_unless_it_fits_in_cache) {
  static laboratory lab = {
      .ceilings[TARGET_SERIAL][0] = {true, true, {1e9, 1e9, 1e9, 1e12, 1e12, NAN, NAN, 1e-6}}};
  static trial plan = {.job = {.real_bytes = 8, .fields = 4},
                       .ranks = 1,
                       .local_parts = 1,
                       .targets = {{TARGET_SERIAL, 0, .weight = 0}}};
  static const struct {
    int64_t side;
    double bytes_per_second;
    verdict verdict;
  } runs[] = {{4096, 0.9e9, VERDICT_BITWISE}, {4096, 2e9, VERDICT_FAILED}, {1024, 2e9, VERDICT_BITWISE}};
  for (int i = 0; i < COUNT_OF(runs); i++) {
    plan.job.points = plan.job.mesh = (grid){2, {runs[i].side, runs[i].side, 1}};
    result found = {VERDICT_BITWISE, .steps = 1,
                    .repeats = {1, {64.0 * (double)grid_size(&plan.job.mesh) / runs[i].bytes_per_second}}};
    limits_apply(&lab, &plan, &found);
    assert_int_equal(found.verdict, runs[i].verdict);
  }
}

TEST(parts_show_pack_wait_and_reduction_apart) {
  const json_t *entry = result_at(expect(0, TRACED "--parts 2 --json -"), 0);
  assert_near(number_at(kernel_named(entry, "pack"), "calls"), 12, 0);
  assert_near(number_at(kernel_named(entry, "wait for halos"), "calls"), 12, 0);
  assert_near(number_at(kernel_named(entry, "reduce the time step"), "calls"), 6, 0);
}

TEST(nothing_is_traced_unless_asked) {
  assert_int_equal(
      json_array_size(member_at(result_at(expect(0, "$E run sod --backend serial --json -"), 0), "kernels")),
      0);
}

TEST(the_timeline_has_each_launch_in_order) {
  const outcome *ran =
      expect(0, "$E run sod --steps 4 --backend serial --parts 2 --trace $T/t.json >&2; cat $T/t.json");
  size_t index;
  const json_t *event;
  double before = -1;
  int steps = 0;
  json_array_foreach (member_at(ran->record, "traceEvents"), index, event) {
    if (strcmp(text_at(event, "name"), "time_step") != 0 || number_at(event, "pid") != 2) continue;
    assert_true(number_at(event, "ts") > before && number_at(event, "dur") >= 0);
    before = number_at(event, "ts");
    steps++;
  }
  assert_int_equal(steps, 4);
}

TEST(a_sweep_grows_to_the_given_size) {
  const outcome *ran =
      expect(0, "$E bench bench2d --sweep --cells 130 --steps 2 --repeats 2 --backend serial --json -");
  assert_verdicts(ran, 3, "bitwise");
  assert_near(number_at(result_at(ran, 0), "cells"), 32 * 32, 0);
  assert_near(number_at(result_at(ran, 2), "cells"), 130 * 130, 0);
}

TEST(the_standard_sizes_keep_to_their_bytes_a_cell) {
  static const struct {
    const char *run;
    double most;
  } sizes[] = {{"bench2d --cells 1024", 70}, {"bench3d --cells 200", 90}};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const json_t *entry =
        result_at(expect(0, "$E run %s --steps 0 --backend serial --json -", sizes[i].run), 0);
    assert_true(number_at(entry, "placement.parts.0.device_bytes") / number_at(entry, "cells") <
                sizes[i].most);
  }
}

TEST(google_benchmarks_own_tool_reads_our_timings) {
  skip_unless(succeeds("test -f /usr/share/benchmark/compare.py && /usr/bin/python3 -c 'import scipy'"),
              "libbenchmark-tools is not installed");
  const outcome *ran =
      expect(0, "$E bench sod --backend serial --repeats 9 --benchmark-json $T/b.json >&2 &&"
                "/usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks $T/b.json $T/b.json");
  assert_contains(ran->out, "sod/400/serial/fp64/strict/fused/minmod/rk2_pvalue");
}

RUN_TESTS(T(a_fused_step_moves_five_states_and_does_the_staged_kernels_flops),
          T(the_model_follows_limiter_and_precision),
          T(a_profile_has_shares_ceilings_and_reasons_for_what_it_lacks),
          T(a_result_above_its_ceiling_fails_unless_it_fits_in_cache),
          T(parts_show_pack_wait_and_reduction_apart), T(nothing_is_traced_unless_asked),
          T(the_timeline_has_each_launch_in_order), T(a_sweep_grows_to_the_given_size),
          T(the_standard_sizes_keep_to_their_bytes_a_cell), T(google_benchmarks_own_tool_reads_our_timings))
