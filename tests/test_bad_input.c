#include "tests/support/testing.h"

TEST(each_gets_one_line_and_status_2) {
  static const char *const mistakes[][2] = {
      {"", "no command"},
      {"rnu sod", "the nearest is 'run'"},
      {"run", "needs a case"},
      {"run sod toro1", "does not expect 'toro1'"},
      {"run sodd", "the nearest is 'sod'"},
      {"run $T/absent.ini", "absent.ini: No such file"},
      {"run $T", "Is a directory"},
      {"run /dev/zero", "at most 1 MiB"},
      {"run $B/lib/backend-serial.so", "backend-serial.so: "},
      {"run sod --cell 5", "the nearest is '--cells'"},
      {"run sod --cells", "needs a value"},
      {"run sod --cells 0", "at least 1"},
      {"run sod --cells 5x", "whole numbers"},
      {"run sod --cells 99999999999999999999", "64 bits"},
      {"run blast3d --cells 3000000", "64-bit"},
      {"run blast3d --cells 8x8", "one or three"},
      {"run blast3d --cells 30000 --backend serial", "too large for the memory"},
      {"verify blast3d --cells 30000 --backend reference", "too large for the memory"},
      {"run sod --end nan", "not a finite number"},
      {"run sod --end -1", "negative"},
      {"run sod --steps 1.5", "whole number"},
      {"run sod --end 1 --steps 1", "not both"},
      {"run sod --backend cdua", "the nearest is 'cuda'"},
      {"run sod --backend ser", "unknown backend"},
      {"run sod --limiter vanleer --integrator euler", "unstable"},
      {"run vortex --integrator euler", "unstable"},
      {"run sod --full", "not an option of 'run'"},
      {"run sod --cells 7 --parts 4", "thinner than the halo"},
      {"run sod --parts 4 --split 3", "does not make"},
      {"run sod --place serial@1,serial", "every part"},
      {"run sod --output $T/a.txt", "extension"},
      {"run forward-step --end 1e6 --output $T/absent/a.csv", "cannot write"},
      {"run forward-step --end 1e6 --json $T", "cannot write"},
      {"run sod --backend serial,reference --output $T/a.csv", "overwrite"},
      {"run $T/cgs.ini --json $T/cgs.ini", "an input"},
      {"run $T/cgs.ini --precision fp32", "out of the range of fp32"},
      {"run $T/walled-in.ini", "no gas"},
      {"bench sod --steps 0", "nothing to time"},
      {"verify sod --backend serial --check tiling", "cannot be checked by tiling"},
      {"profile sod --arch hopper", "sm_90"}};
  write_scratch("cgs.ini",
                "[grid]\ncells = 9\n[time]\nsteps = 1\n[state a]\ndensity = 1e-50\npressure = 1e-45\n");
  write_scratch(
      "walled-in.ini",
      "[grid]\ncells = 9\n[time]\nend = 1\n[state a]\ndensity = 1\npressure = 1\n[solid]\nbox = 0 1\n");
  for (int i = 0; i < COUNT_OF(mistakes); i++) {
    const outcome *ran = expect(2, "timeout 60 $E %s", mistakes[i][0]);
    assert_contains(ran->err, mistakes[i][1]);
    assert_string_equal(strchr(ran->err, '\n'), "\n");
  }
}

TEST(help_version_and_listings_succeed) {
  assert_contains(expect(0, "$E --help")->out, "Examples:");
  assert_contains(expect(0, "$E bench --help")->out, "--sweep");
  assert_contains(expect(0, "$E --version")->out, "eulermark 0.");
  assert_contains(expect(0, "$E cases")->out, "forward-step");
  assert_true(*text_at(expect(0, "$E devices --json -")->record, "machine.backends.serial.devices.0.name"));
}

RUN_TESTS(T(each_gets_one_line_and_status_2), T(help_version_and_listings_succeed))
