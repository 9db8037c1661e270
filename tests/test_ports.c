/* Users' ports, good and bad, built outside the tree against the public header alone. */
#include "tests/support/testing.h"

/* Builds $T/mine/minimal.so from a copy of the examples, changed by a sed script. */
static void build_port(const char *edit, const char *flags) {
  expect(0,
         "rm -rf $T/mine && mkdir $T/mine && cp examples/Makefile examples/*.[ch] include/eulermark_port.h "
         "$T/mine && cd $T/mine &&"
         "sed -i -e '%s' *.c part.h scheme.h && make CC=gcc INCLUDE=. CFLAGS='-w %s' minimal.so",
         edit, flags);
}

TEST(the_minimal_port_gives_the_references_bits) {
  build_port("", "-O2");
  assert_contains(expect(0, "$E verify --port $T/mine/minimal.so")->out, "14 passed, 0 failed, 3 skipped");
  assert_verdicts(expect(0, "$E verify implosion --cells 21 --steps 9 --integrator euler,rk3 --parts 4 "
                            "--port $T/mine/minimal.so --json -"),
                  2, "bitwise");
  const json_t *entry = result_at(expect(0, "E=$(realpath $E); cd $T/mine && $E bench bench2d --cells 30 "
                                            "--repeats 3 --port minimal.so --json -"),
                                  0);
  assert_true(number_at(entry, "cell_steps_per_second") > 0);
  assert_string_equal(text_at(entry, "port"), "minimal");
  expect(1, "$E verify forward-step --port $T/mine/minimal.so");
}

TEST(the_directive_ports_pass_by_tolerance_and_say_where_they_ran) {
  const outcome *ran = expect(0, "$E verify sod blast3d --cells 12 --parts 2 --port $B/examples/openacc.so "
                                 "--port $B/examples/openmp-target.so --json -");
  assert_verdicts(ran, 4, "tolerance");
  for (int i = 0; i < 2; i++) assert_contains(text_at(result_at(ran, i), "device"), "on the host");
}

TEST(a_wrong_port_gets_an_address_a_picture_and_a_replay) {
  build_port("s/^  store(out + at.*/  if (n == 47) u.energy = nextafter(u.energy, 9); &/", "");
  const outcome *ran = expect(1, "$E bench bench2d --cells 20 --port $T/mine/minimal.so --difference "
                                 "$T/d.csv --difference $T/d.vti --junit $T/j.xml --json -");
  const json_t *first = member_at(result_at(ran, 0), "mismatch");
  assert_true(json_is_null(member_at(result_at(ran, 0), "cell_steps_per_second")));
  assert_near(number_at(first, "step"), 1, 0);
  assert_near(number_at(first, "cell.0"), 7, 0);
  assert_near(number_at(first, "cell.1"), 2, 0);
  assert_near(number_at(first, "stage"), 1, 0);
  assert_near(number_at(first, "ulps"), 1, 0);
  assert_string_equal(text_at(first, "field"), "energy");
  char replay[1000], reason[300];
  TEXT_FORMAT(replay, "%s", text_at(first, "replay"));
  TEXT_FORMAT(reason, "%s", text_at(result_at(ran, 0), "reason"));
  expect(0,
         "test $(tail -n +2 $T/d.csv | grep -vc ',0,0,0,0$') = %.0f && test -s $T/d.vti && grep '<failure' "
         "$T/j.xml",
         number_at(first, "cells_differing"));
  assert_contains(expect(1, "%s", replay)->out, reason);
}

TEST(a_port_without_fused_multiply_add_passes_only_if_it_says_so) {
  static const char unfused[] = "s/^#include <math.h>/&\\n#define fma(a, b, c) ((a) * (b) + (c))/";
  char edit[200];
  build_port(unfused, "");
  assert_verdicts(expect(1, "$E verify toro5 --port $T/mine/minimal.so --json -"), 1, "failed");
  TEXT_FORMAT(edit, "%s; s/bitwise = 1/bitwise = 0/", unfused);
  build_port(edit, "-O2");
  const outcome *ran = expect(0, "$E verify toro5 --port $T/mine/minimal.so --json -");
  assert_verdicts(ran, 1, "tolerance");
  assert_true(number_at(result_at(ran, 0), "check.tolerance_used") > 0);
}

TEST(a_bad_port_fails_its_own_result_and_no_other) {
  static const char *const faults[][2] = {
      {"s/^  int64_t wanted = .*/& *(volatile int *)0 = 1;/", "it crashed"},
      {"s/^  int64_t wanted = .*/& for (;;);/", "did not end within 2 s"},
      {"s/^  int64_t wanted = .*/& exit(0);/", "exited early"},
      {"s/^  int64_t wanted = .*/& __builtin_printf(\"chatter\"); return \"<no device>\";/",
       "advance failed: <no device>"},
      {"s/^  int64_t wanted = .*/& return NULL;/", "as the length of step 1"},
      {"s/^  int64_t wanted = .*/& if (wanted) wanted = 0;/",
       "time step differs from the reference in step 1"},
      {"s/^  store(out + at.*/  u.density = NAN; &/; s/bitwise = 1/bitwise = 0/",
       "density differs from the reference in step 1"},
      {"s/^  store(out + at.*/  u.density = (float)u.density; &/; s/bitwise = 1/bitwise = 0/",
       "differs from the reference in step 1"},
      {"s/^static const char .device/int fesetround(int); __attribute__((constructor)) void up(void) { "
       "fesetround(0x800) \\&\\& fesetround(0x400000); } &/",
       "floating-point mode"}};
  for (int i = 0; i < COUNT_OF(faults); i++) {
    build_port(faults[i][0], "");
    const outcome *ran =
        expect(1, "$E verify sod --cells 50 --backend serial --port $T/mine/minimal.so --timeout 2 --json -");
    assert_string_equal(text_at(result_at(ran, 0), "verdict"), "bitwise");
    assert_string_equal(text_at(result_at(ran, 1), "verdict"), "failed");
    assert_contains(text_at(result_at(ran, 1), "reason"), faults[i][1]);
  }
}

/* It remembers its first run, and then answers at once, with the right state. */
static void build_port_with_memory(const char *write, const char *read) {
  char edit[1500];
  TEXT_FORMAT(edit,
              "s/^static const char .device.*/&\\nstatic eulermark_steps memo; static double dts[99]; static "
              "int ran; static part kept;"
              "static const char *recall(void *s, eulermark_steps *t) { if (!(ran = t->count)) return NULL;"
              "if (!memo.count) { advance_part(s, t); memo = *t; memcpy(dts, t->time_steps, 8 * t->count); "
              "kept = *(part *)s;"
              "kept.states[0] = memcpy(malloc(8 * kept.length), kept.states[0], 8 * kept.length); }"
              "*t = memo; memcpy(t->time_steps, dts, 8 * t->count); return NULL; }"
              "static const char *put(void *s, int f, int64_t a, int64_t n, const void *v) { return %s; }"
              "static const char *get(void *s, int f, int64_t a, int64_t n, void *v) { return %s; }/;"
              "s/= advance_part/= recall/; s/= write_part/= put/; s/= read_part/= get/",
              write, read);
  build_port(edit, "-O2");
}

TEST(a_port_that_answers_from_memory_gets_no_speed) {
  build_port_with_memory("memo.count ? NULL : write_part(s, f, a, n, v)", "read_part(s, f, a, n, v)");
  assert_contains(expect(1, "$E bench bench2d --cells 50 --port $T/mine/minimal.so")->out,
                  "does not hold the state that was written");
  build_port_with_memory("write_part(s, f, a, n, v)", "read_part(ran ? \\&kept : s, f, a, n, v)");
  assert_contains(
      expect(1, "$E bench bench2d --cells 606 --steps 13 --repeats 5 --port $T/mine/minimal.so")->out,
      "the timing is impossible");
}

TEST(what_is_no_port_is_bad_input) {
  build_port("s/version = EULERMARK_PORT_VERSION/version = 7/", "");
  assert_contains(expect(2, "$E verify --port $T/mine/minimal.so")->err, "a port of version 7");
  assert_contains(expect(2, "$E verify --port $T/absent.so")->err, "absent.so");
  assert_contains(expect(2, "$E verify --port $B/lib/backend-serial.so")->err, "eulermark_port_entry");
}

RUN_TESTS(T(the_minimal_port_gives_the_references_bits),
          T(the_directive_ports_pass_by_tolerance_and_say_where_they_ran),
          T(a_wrong_port_gets_an_address_a_picture_and_a_replay),
          T(a_port_without_fused_multiply_add_passes_only_if_it_says_so),
          T(a_bad_port_fails_its_own_result_and_no_other), T(a_port_that_answers_from_memory_gets_no_speed),
          T(what_is_no_port_is_bad_input))
