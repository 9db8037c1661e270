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

void assert_runs_on_stand_in(const char *backend, const char *run) {
  bool is_cuda = strcmp(backend, "cuda") == 0;
  skip_unless(succeeds(is_cuda ? "test -f $B/emulator/libcuda.so.1" : "test -f $B/emulator/libhip.so"),
              "the vendor's toolkit is not installed");
  size_t index;
  const json_t *row,
      *kernels = member_at(
          result_at(expect(0, "$E profile %s --arch %s --json -", run, is_cuda ? "sm_90" : "gfx90a"), 0),
          "kernels");
  assert_true(json_array_size(kernels) > 0);
  json_array_foreach (kernels, index, row)
    assert_near(number_at(row, "spill_bytes") + number_at(row, "private_bytes"), 0, 0);
  assert_verdicts(
      expect(0, "LD_PRELOAD=$B/emulator/%s LD_LIBRARY_PATH=$B/emulator $E verify %s --backend %s --json -",
             is_cuda ? "libcuda.so.1" : "libhip.so", run, backend),
      1, "bitwise");
}

/* The variables let Open MPI run as root, on few cores, in a container. */
void assert_bitwise_on_ranks(int ranks, const char *run) {
  skip_unless(succeeds("test -f $B/lib/network-mpi.so && command -v ${MPIRUN:-mpirun}"),
              "MPI is not installed");
  assert_verdicts(
      expect(0,
             "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
             "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo "
             "OMPI_MCA_mpi_yield_when_idle=1 "
             "timeout 200 ${MPIRUN:-mpirun} -n %d $E verify %s --json -",
             ranks, run),
      1, "bitwise");
}
