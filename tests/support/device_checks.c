#include "tests/support/device_checks.h"

#include "tests/support/testing.h"

void assert_clean_under_oclgrind(const char *run) {
  skip_unless(succeeds("command -v oclgrind && test -f $B/lib/backend-opencl.so"),
              "oclgrind is not installed");
  const outcome *ran = expect(0,
                              "oclgrind --data-races --check-api --log $T/log $E verify %s --json - && cat "
                              "$T/log >&2 && ! test -s $T/log",
                              run);
  assert_verdicts(ran, 1, "bitwise");
  assert_contains(text_at(result_at(ran, 0), "device"), "Oclgrind");
}

size_t assert_no_spills(const char *backend, const char *run) {
  const bool is_cuda = strcmp(backend, "cuda") == 0;
  skip_unless(succeeds(is_cuda ? "test -f $B/lib/compiler-cuda.so" : "test -f $B/lib/compiler-hip.so"),
              "the vendor's toolkit is not installed");
  const outcome *ran = expect(0, "$E profile %s --arch %s --json -", run, is_cuda ? "sm_90" : "gfx90a");
  size_t index, place, count = 0;
  const json_t *entry, *row;
  json_array_foreach (member_at(ran->record, "results"), index, entry) {
    count = json_array_size(member_at(entry, "kernels"));
    json_array_foreach (member_at(entry, "kernels"), place, row) {
      assert_true(number_at(row, "registers") > 0 && number_at(row, "occupancy") > 0 &&
                  *text_at(row, "occupancy_limit"));
      if (number_at(row, "spill_bytes") + number_at(row, "private_bytes") != 0)
        fail_msg("%s spills in %s", text_at(row, "name"), record_label(entry).text);
    }
  }
  assert_true(count > 0);
  return count;
}

void assert_bitwise_on_stand_in(const char *backend, const char *run) {
  const bool is_cuda = strcmp(backend, "cuda") == 0;
  skip_unless(succeeds(is_cuda ? "test -f $B/emulator/libcuda.so.1" : "test -f $B/emulator/libhip.so"),
              "the vendor's toolkit is not installed");
  assert_verdicts(
      expect(0, "LD_PRELOAD=$B/emulator/%s LD_LIBRARY_PATH=$B/emulator $E verify %s --backend %s --json -",
             is_cuda ? "libcuda.so.1" : "libhip.so", run, backend),
      1, "bitwise");
}

void assert_runs_on_stand_in(const char *backend, const char *run) {
  assert_no_spills(backend, run);
  assert_bitwise_on_stand_in(backend, run);
}

void assert_bitwise_on_ranks(int ranks, const char *run) {
  NEEDS_MPI();
  assert_verdicts(expect(0, MPIRUN "-n %d $E verify %s --json -", ranks, run), 1, "bitwise");
}
