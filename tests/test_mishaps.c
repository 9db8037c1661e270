/* Bad days: each ends with a clear message, no half-written file and no stray process. */
#include "tests/support/testing.h"

/* A long run in its own folder, as $run, once its worker is there as $worker. */
#define START_A_RUN                                                                                          \
  "rm -rf $T/run && mkdir $T/run; env --default-signal=INT $E run vortex --end 1e9 --backend serial "        \
  "--output $T/run/a.csv --json $T/run/a.json & run=$!; "                                                    \
  "until sleep 0.2; worker=$(cat /proc/$run/task/*/children); [ -n \"$worker\" ] && [ $(cut -d' ' -f14 "     \
  "/proc/${worker%% }/stat) -gt 5 ]; do :; done; "
#define WORKER_ENDS                                                                                          \
  "for try in $(seq 100); do grep -qs '^State:.[^Z]' /proc/${worker%% }/status || exit $status; sleep 0.1; " \
  "done; exit 99"

TEST(an_interrupt_leaves_no_file_and_no_worker) {
  expect(130, START_A_RUN "kill -INT $run; wait $run; status=$?; " WORKER_ENDS);
  assert_string_equal(expect(0, "ls -A $T/run")->out, "");
}

TEST(a_killed_program_takes_its_worker_along) {
  expect(137, START_A_RUN "kill -KILL $run; wait $run; status=$?; " WORKER_ENDS);
}

TEST(a_killed_worker_fails_its_result_and_the_record_says_so) {
  assert_contains(expect(1, START_A_RUN "kill -KILL $worker; wait $run")->err, "it crashed: Killed");
  assert_string_equal(expect(0, "ls -A $T/run")->out, "a.json\n");
  assert_verdicts(expect(0, "cat $T/run/a.json"), 1, "failed");
}

TEST(a_full_disk_is_named) {
  static const char *const commands[] = {"run sod --backend serial --json",
                                         "verify sod --backend serial --junit",
                                         "run sod --backend serial --trace"};
  for (int i = 0; i < COUNT_OF(commands); i++)
    assert_contains(expect(2, "$E %s /dev/full", commands[i])->err, "No space left");
  assert_contains(expect(2, "$E cases sod >/dev/full")->err, "No space left");
}

TEST(a_memory_cap_is_met_with_a_message) {
  skip_unless(succeeds("ulimit -v 600000 && $E --version"), "the address sanitizer cannot run under a cap");
  static const char *const cases[] = {"bench3d --cells 300",   "bench-tet --cells 90",
                                      "bench-tet --cells 62",  "cloverleaf --cells 4000",
                                      "poisson --cells 3000",  "miniweather-thermal --cells 4000",
                                      "microhydro --cells 200"};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_contains(expect(2, "ulimit -v 600000; $E run %s --steps 1 --backend serial", cases[i])->err,
                    "too large for the memory");
}

TEST(a_comma_decimal_locale_changes_nothing) {
  skip_unless(succeeds("localedef -i de_DE -f ISO-8859-1 $T/de_DE"), "the locales package is not installed");
  assert_string_equal(expect(0, "LOCPATH=$T LC_ALL=de_DE env printf %%.1f 1")->out, "1,0");
  expect(0, "$E run sod --backend serial --output $T/plain.csv && LOCPATH=$T LC_ALL=de_DE $E run sod --end "
            "0.25 --backend serial --output $T/comma.csv && "
            "cmp $T/plain.csv $T/comma.csv");
}

TEST(two_runs_on_one_output_leave_one_whole_file) {
  expect(0, "mkdir \"$T/two runs\" && for steps in 1 2; do $E run bench2d --cells 200 --steps $steps "
            "--backend serial --output $T/$steps.csv || exit; done; "
            "for steps in 1 2; do $E run bench2d --cells 200 --steps $steps --backend serial --output "
            "\"$T/two runs/a b.csv\" & done; wait; "
            "cmp -s \"$T/two runs/a b.csv\" $T/1.csv || cmp \"$T/two runs/a b.csv\" $T/2.csv");
  assert_string_equal(expect(0, "ls -A \"$T/two runs\"")->out, "a b.csv\n");
}

RUN_TESTS(T(an_interrupt_leaves_no_file_and_no_worker), T(a_killed_program_takes_its_worker_along),
          T(a_killed_worker_fails_its_result_and_the_record_says_so), T(a_full_disk_is_named),
          T(a_memory_cap_is_met_with_a_message), T(a_comma_decimal_locale_changes_nothing),
          T(two_runs_on_one_output_leave_one_whole_file))
