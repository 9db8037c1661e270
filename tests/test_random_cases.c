/* Every option together, at awkward sizes: each backend must give the reference's bits. */
#include "tests/support/random_case.h"
#include "tests/support/testing.h"

static void verify_random_case(const char *backends, int backend_count, bool has_groups, bool with_options) {
  static const int sizes[] = {1, 1, 2, 3, 5, 7, 17, 31, 67, 131, 263};
  static const char *const schemes[] = {"minmod --integrator euler",
                                        "first-order --integrator euler",
                                        "minmod",
                                        "vanleer",
                                        "mc",
                                        "first-order",
                                        "minmod --integrator rk3",
                                        "vanleer --integrator rk3",
                                        "mc --integrator rk3",
                                        "minmod --integrator hancock",
                                        "vanleer --integrator hancock",
                                        "mc --integrator hancock",
                                        "first-order --integrator hancock"};
  int dimensions = 1 + random_below(3), cells[3];
  for (int axis = 0; axis < 3; axis++) cells[axis] = sizes[random_below(COUNT_OF(sizes) - axis * dimensions)];
  write_random_case(dimensions, cells, with_options);

  char options[200];
  TEXT_FORMAT(options, "--limiter %s --precision fp%d --threads %d", schemes[random_below(COUNT_OF(schemes))],
              32 << random_below(2), 1 + random_below(5));
  if (random_below(2))
    TEXT_APPEND(options, " --group %dx%dx%d", 4 * has_groups + 1 + random_below(30),
                4 * has_groups + 1 + random_below(6), 1 + random_below(9));
  if (cells[0] > 16 && random_below(2)) TEXT_APPEND(options, " --parts %d", 2 + random_below(6));
  if (random_below(2))
    TEXT_APPEND(options, " --steps %d", random_below(6));
  else
    TEXT_APPEND(options, " --end %g",
                0.1 / (cells[0] + (dimensions > 1) * cells[1] + (dimensions > 2) * cells[2]));
  assert_verdicts(
      expect(0,
             "cat $T/random.ini >&2; $E verify $T/random.ini --backend %s --variant fused,staged %s --json -",
             backends, options),
      2L * backend_count, "bitwise");
}

TEST(on_the_cpu_backends) {
  bool openmp = has_backend("openmp");
  for (int round = 0; round < 200; round += IS_SANITIZED ? 3 : 1)
    verify_random_case(openmp ? "serial,openmp" : "serial", 1 + openmp, false, round >= 130);
}

/* Each round compiles a program, so there are few. */
TEST(on_opencl) {
  skip_unless(has_backend("opencl"), "there is no OpenCL device");
  for (int round = 0; round < 13; round++) verify_random_case("opencl", 1, true, round >= 9);
}

/* The suite's golden digests are of each case's own integrator. */
TEST(hancock_keeps_its_digests) {
  static const char *const runs[][2] = {{"forward-step --cells 137x47 --steps 60", "43c618859f3b131f"},
                                        {"blast3d --cells 31x23x19 --steps 12", "a613d38129c717fc"}};
  for (int i = 0; i < COUNT_OF(runs); i++)
    assert_string_equal(
        text_at(
            result_at(expect(0, "$E run %s --integrator hancock --backend serial --json -", runs[i][0]), 0),
            "digest"),
        runs[i][1]);
}

RUN_TESTS(T(hancock_keeps_its_digests), T(on_the_cpu_backends), T(on_opencl))
