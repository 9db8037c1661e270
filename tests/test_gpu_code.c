/* The GPU kernels and backends, with no GPU: compiled for real cards, checked for races, and run on
 * stand-ins. */
#include "tests/support/testing.h"

#include "tests/support/device_checks.h"

#include "support/plugin.h"

#define CUDA "LD_PRELOAD=$B/emulator/libcuda.so.1 LD_LIBRARY_PATH=$B/emulator $E "
#define HIP "LD_PRELOAD=$B/emulator/libhip.so $E "

static void assert_ceilings_compile(const char *plugin, const char *architecture) {
  failure why;
  const compiler *tool = plugin_load(plugin, "compiler_entry", 0, &why);
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4) {
    kernel_source source = ceilings_kernel_source(&(device_info){.group_limit = 1024}, real_bytes);
    kernel_resources kernels[] = {{"stream_triad", 256, -1}, {"multiply_add", 256, -1}};
    if (!tool->resources(&source, architecture, kernels, COUNT_OF(kernels), &why))
      fail_msg("%s", why.message);
    assert_int_equal(kernels[0].private_bytes + kernels[1].private_bytes, 0);
  }
}

static void assert_grid_kernels_do_not_spill(const char *backend) {
  static const char *const runs[] = {"bench2d --limiter minmod,vanleer --precision fp64,fp32",
                                     "bench3d --limiter minmod,mc --precision fp64,fp32",
                                     "forward-step --integrator euler,rk3,hancock", "sod --math fast",
                                     "bench3d --integrator hancock --variant fused,staged"};
  for (int i = 0; i < COUNT_OF(runs); i++) assert_true(assert_no_spills(backend, runs[i]) >= 4U - (i == 2));
}

TEST(kernels_compile_for_sm_90_with_no_spill) {
  assert_grid_kernels_do_not_spill("cuda");
  assert_ceilings_compile("compiler-cuda", "sm_90");
}

TEST(kernels_compile_for_gfx90a_with_no_spill) {
  assert_grid_kernels_do_not_spill("hip");
  assert_ceilings_compile("compiler-hip", "gfx90a");
}

TEST(a_real_spill_is_seen_and_fails_compare) {
  skip_unless(succeeds("test -f $B/lib/compiler-cuda.so"), "the CUDA toolkit is not installed");
  const outcome *ran = expect(1, "$E profile bench2d --arch sm_90 --json $T/old.json && $E profile bench2d "
                                 "--arch sm_90 --group 760 --json $T/new.json &&"
                                 "$E compare $T/old.json $T/new.json");
  assert_contains(ran->out, "a new spill");
}

/* It exits with 0 whatever it finds, so its log must be empty. It is not thread-safe, so it gets one part. */
TEST(oclgrind_finds_no_race_or_overrun) {
  static const char *const runs[] = {
      "sod --cells 40 --group 16 --integrator euler --backend opencl",
      "forward-step --cells 23x10 --group 12x1x3 --integrator rk3 --backend opencl",
      "blast3d --cells 7x5x4 --group 8x7x3 --place opencl@1,serial@1",
      "implosion --cells 11x6 --group 12x1x4 --integrator hancock --backend opencl",
      "double-mach --cells 9x5 --variant staged --backend opencl"};
  for (int i = 0; i < COUNT_OF(runs); i++) {
    char run[256];
    TEXT_FORMAT(run, "%s --steps 2", runs[i]);
    assert_clean_under_oclgrind(run);
  }
}

static void assert_backend_runs(const char *program, const char *name) {
  assert_verdicts(expect(0,
                         "%s verify forward-step --cells 37x11 --end 0.02 --integrator euler --variant "
                         "fused,staged --backend %s:1 --json -",
                         program, name),
                  2, "bitwise");
  for (int on_device = 0; on_device < 2; on_device++) {
    const outcome *ran = expect(0,
                                "%s verify blast3d --cells 9 --steps 2 --precision fp32 --group 9x6 --parts "
                                "3 --halos %s --backend %s --json -",
                                program, on_device ? "device" : "host", name);
    assert_verdicts(ran, 1, "bitwise");
    assert_string_equal(text_at(result_at(ran, 0), "placement.halos"), on_device ? "device" : "host");
    assert_near(number_at(result_at(ran, 0), "placement.devices"), 2, 0);
    assert_true(json_is_true(member_at(result_at(ran, 0), "placement.shares_gpu")));
  }
  assert_contains(expect(2, "%s run bench2d --cells 4096 --backend %s", program, name)->err,
                  "too large for the memory");
}

TEST(the_cuda_backend_runs_on_a_stand_in) {
  skip_unless(succeeds("test -f $B/emulator/libcuda.so.1"), "the CUDA toolkit is not installed");
  assert_backend_runs(CUDA, "cuda");
  assert_verdicts(
      expect(0,
             CUDA "verify bench2d --cells 19 --steps 2 --place cuda:1@1,serial@2 --memory prefetch --json -"),
      1, "bitwise");
  assert_string_equal(text_at(result_at(expect(0, CUDA "run sod --steps 1 --json -"), 0), "backend"), "cuda");
}

/* The kernels begin each tile in their bounded forms, and must hand over where they meet the near vacuum. */
TEST(the_bounded_kernels_hand_over_to_the_plain_ones) {
  skip_unless(succeeds("test -f $B/emulator/libcuda.so.1"), "the CUDA toolkit is not installed");
  assert_verdicts(expect(0, CUDA
                         "verify tests/data/near-vacuum.ini --backend cuda --group 12x8x9 --precision fp32 "
                         "--limiter vanleer --integrator rk2,hancock --json -"),
                  2, "bitwise");
}

TEST(the_hip_backend_runs_on_a_stand_in) {
  skip_unless(succeeds("test -f $B/emulator/libhip.so"), "HIP is not installed");
  assert_backend_runs(HIP, "hip");
  const json_t *entry =
      result_at(expect(0, "EULERMARK_PROFILE=1 " HIP "run sod --steps 2 --backend hip --json -"), 0);
  assert_string_equal(text_at(entry, "trace.source"), "HIP events");
  assert_true(number_at(kernel_named(entry, "stage_last"), "seconds") > 0);
}

TEST(a_cuda_profile_takes_cupti_times_and_nvml_readings_without_counters) {
  skip_unless(succeeds("test -f $B/emulator/libcuda.so.1"), "the CUDA toolkit is not installed");
  /* Two parts, since the stand-in is too slow for the ceilings that one part would bring. */
  const json_t *entry = result_at(
      expect(0, CUDA "profile bench2d --cells 16 --steps 3 --repeats 1 --place cuda:0@1,cuda:1@1 --json -"),
      0);
  assert_string_equal(text_at(entry, "trace.source"), "CUPTI activity records");
  assert_near(number_at(kernel_named(entry, "pack"), "seconds"), 12e-3, 1e-9);
  assert_near(number_at(entry, "power.watts"), 500, 100);
  assert_near(number_at(entry, "power.memory_megahertz"), 2000, 0);
  assert_string_equal(text_at(entry, "power.throttling"), "power cap");
  assert_contains(text_at(entry, "trace.no_counters"), "one part");
}

/* The clock comes back once for each batch, and nothing else does. */
TEST(the_host_does_not_wait_for_each_step) {
  skip_unless(has_backend("opencl"), "there is no OpenCL device");
  const json_t *entry =
      result_at(expect(0, "EULERMARK_PROFILE=1 $E run sod --steps 500 --backend opencl --json -"), 0);
  assert_near(number_at(kernel_named(entry, "time_step"), "calls"), 500, 0);
  assert_near(number_at(kernel_named(entry, "device to host"), "calls"), 2, 0);
}

TEST(the_executable_needs_no_backends_library) {
  expect(1, "ldd $E | grep -iE 'cuda|nvrtc|hip|opencl|omp|mpi|hwloc'");
  const outcome *ran = expect(0, "cp $E $T/alone && $T/alone devices && $T/alone run sod");
  assert_contains(ran->out, "cuda cannot run: backend-cuda was left out");
}

RUN_TESTS(T(kernels_compile_for_sm_90_with_no_spill), T(kernels_compile_for_gfx90a_with_no_spill),
          T(a_real_spill_is_seen_and_fails_compare), T(oclgrind_finds_no_race_or_overrun),
          T(the_cuda_backend_runs_on_a_stand_in), T(the_bounded_kernels_hand_over_to_the_plain_ones),
          T(the_hip_backend_runs_on_a_stand_in),
          T(a_cuda_profile_takes_cupti_times_and_nvml_readings_without_counters),
          T(the_host_does_not_wait_for_each_step), T(the_executable_needs_no_backends_library))
