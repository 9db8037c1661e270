/* The regression gate, on a kept record and on changed copies of it. */
#include "tests/support/testing.h"

#define KEPT "tests/data/record-format-1.json"

static json_t *record, *entry;

/* Its samples lie within `noise` of the speed, either way. */
static void load_as(double speed, double noise, bool gpu) {
  json_decref(record);
  record = json_load_file(KEPT, 0, NULL);
  entry = (json_t *)member_at(record, "results.0");
  json_object_set_new(entry, "cell_steps_per_second", json_real(speed));
  json_object_set_new((json_t *)member_at(entry, "timing"), "interval",
                      json_pack("[ff]", speed * (1 - noise), speed * (1 + noise)));
  json_object_update_new((json_t *)member_at(entry, "timing"),
                         json_pack("{sf s[fff]}", "seconds", 1 / speed, "samples", 1 / speed,
                                   1 / speed / (1 - noise), 1 / speed / (1 + noise)));
  json_object_set_new((json_t *)member_at(entry, "placement"), "gpu", json_boolean(gpu));
}

static void save(const char *name) {
  char *text = json_dumps(record, 0);
  write_scratch(name, text);
  free(text);
}

static const outcome *compare_with_old(int status) {
  save("new.json");
  return expect(status, "$E compare $T/old.json $T/new.json --junit $T/j.xml");
}

static void start_from(double noise, bool gpu) {
  load_as(1e7, noise, gpu);
  save("old.json");
}

TEST(a_record_of_format_1_opens_and_its_results_still_hold) {
  expect(0, "$E compare " KEPT " " KEPT);
  expect(0, "$E bench bench2d --cells 32 --repeats 3 --backend serial --json $T/now.json && $E compare " KEPT
            " $T/now.json --threshold 100");
}

TEST(a_slowdown_fails_only_beyond_threshold_and_noise) {
  static const struct {
    double ratio, noise;
    bool gpu;
    int status;
  } runs[] = {{0.5, 0.1, false, 1},   {0.75, 0.01, false, 0}, {0.95, 0.005, true, 1},
              {0.98, 0.005, true, 0}, {0.95, 0.08, true, 0},  {2, 0, true, 0}};
  for (int i = 0; i < COUNT_OF(runs); i++) {
    start_from(runs[i].noise, runs[i].gpu);
    load_as(1e7 * runs[i].ratio, runs[i].noise, runs[i].gpu);
    assert_int_equal(strstr(compare_with_old(runs[i].status)->out, "slower") != NULL, runs[i].status);
  }
}

TEST(a_busy_machine_that_slows_most_repeats_raises_no_alarm) {
  start_from(0, false);
  load_as(5e6, 0, false);
  json_object_set_new((json_t *)member_at(entry, "timing"), "samples",
                      json_pack("[fffff]", 2e-7, 1e-7, 2e-7, 1e-7, 3e-7));
  compare_with_old(0);
}

TEST(a_changed_lost_or_failed_result_fails) {
  static const char *const changes[][3] = {{"digest", "0123456789abcdef", "digest has changed"},
                                           {"limiter", "mc", "missing"},
                                           {"case_hash", "1", "missing"},
                                           {"verdict", "failed", "did not pass"},
                                           {"verdict", "skipped", "did not pass"},
                                           {"verdict", "unchecked", "no longer checked"}};
  for (int i = 0; i < COUNT_OF(changes); i++) {
    start_from(0, false);
    json_object_set_new(entry, changes[i][0], json_string(changes[i][1]));
    assert_contains(compare_with_old(1)->out, changes[i][2]);
    expect(0, "grep '<failure' $T/j.xml");
  }
  json_array_clear(json_object_get(record, "results"));
  save("old.json");
  assert_contains(compare_with_old(1)->out, "no check ran");
}

TEST(another_machine_gets_a_ratio_and_no_alarm) {
  start_from(0.1, false);
  load_as(2.5e6, 0.1, false);
  json_object_set_new(json_object_get(record, "machine"), "processor", json_string("another"));
  assert_contains(compare_with_old(0)->out, "x0.250 (0.205 to 0.306)");
}

TEST(another_backend_matches_only_on_another_gpu) {
  start_from(0, true);
  for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
    load_as(2.5e6, 0, is_gpu);
    json_object_set_new(entry, "backend", json_string("hip"));
    assert_contains(compare_with_old(1)->out, "missing");
    json_object_set_new(entry, "device", json_string("another"));
    assert_contains(compare_with_old(!is_gpu)->out, is_gpu ? "x0.250" : "missing");
  }
}

TEST(what_is_no_record_is_bad_input) {
  assert_contains(expect(2, "head -c 300 " KEPT " > $T/cut.json; $E compare " KEPT " $T/cut.json")->err,
                  "not a whole JSON record");
  assert_contains(expect(2, "echo '{\"format\": 2}' > $T/r.json; $E compare $T/r.json " KEPT)->err,
                  "format 2");
  assert_contains(expect(2, "echo '[1]' > $T/r.json; $E compare $T/r.json " KEPT)->err,
                  "not an eulermark record");
  assert_contains(
      expect(2, "echo '{\"format\": 1, \"results\": [3]}' > $T/r.json; $E compare $T/r.json " KEPT)->err,
      "result 1 lacks");
}

RUN_TESTS(T(a_record_of_format_1_opens_and_its_results_still_hold),
          T(a_slowdown_fails_only_beyond_threshold_and_noise),
          T(a_busy_machine_that_slows_most_repeats_raises_no_alarm), T(a_changed_lost_or_failed_result_fails),
          T(another_machine_gets_a_ratio_and_no_alarm), T(another_backend_matches_only_on_another_gpu),
          T(what_is_no_record_is_bad_input))
