/* Registers, spills and occupancy of CUDA kernels, from the assembler's log, with no GPU. */
#include "kernels/gpu/compile.h"
#include "support/text.h"

#include <cuda_occupancy.h>
#include <stdlib.h>
#include <string.h>

/* From the CUDA C++ Programming Guide's table of technical specifications by compute capability. */
typedef struct {
  int capability, threads, shared_kib;
} multiprocessor;

static const multiprocessor MULTIPROCESSORS[] = {{70, 2048, 96},  {75, 1024, 64},   {80, 2048, 164},
                                                 {86, 1536, 100}, {87, 1536, 164},  {89, 1536, 100},
                                                 {90, 2048, 228}, {100, 2048, 228}, {120, 1536, 100}};

/* The number just before `label` in one kernel's part of the log, or 0 if it has none. */
static int number_before(const char *section, const char *label) {
  const char *found = strstr(section, label), *next = strstr(section + 1, "Compiling entry function");
  if (!found || (next && found > next)) return 0;
  while (found > section && strchr("0123456789", found[-1])) found--;
  return (int)strtol(found, NULL, 10);
}

static void find_occupancy(const multiprocessor *unit, kernel_resources *kernel) {
  enum { WARP = 32 };
  size_t reserved = unit->capability >= 80 ? 1024 : 0, shared = (size_t)unit->shared_kib * 1024;
  cudaOccDeviceProp card = {.computeMajor = unit->capability / 10,
                            .computeMinor = unit->capability % 10,
                            .maxThreadsPerBlock = 1024,
                            .maxThreadsPerMultiprocessor = unit->threads,
                            .regsPerBlock = 65536,
                            .regsPerMultiprocessor = 65536,
                            .warpSize = WARP,
                            .sharedMemPerBlock = 49152,
                            .sharedMemPerMultiprocessor = shared,
                            .numSms = 1,
                            .sharedMemPerBlockOptin = shared - reserved,
                            .reservedSharedMemPerBlock = reserved};
  cudaOccFuncAttributes function = {.maxThreadsPerBlock = 1024,
                                    .numRegs = kernel->registers,
                                    .sharedSizeBytes = (size_t)kernel->local_bytes,
                                    .numBlockBarriers = 1};
  cudaOccDeviceState state = {.cacheConfig = CACHE_PREFER_NONE, .carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
  cudaOccResult result;
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &function, &state, kernel->group_size, 0) !=
      CUDA_OCC_SUCCESS)
    return;
  kernel->occupancy =
      (double)(result.activeBlocksPerMultiprocessor * divide_up(kernel->group_size, WARP) * WARP) /
      unit->threads;
  TEXT_FORMAT(kernel->occupancy_limit, "%s",
              result.limitingFactors & OCC_LIMIT_WARPS           ? "warps"
              : result.limitingFactors & OCC_LIMIT_REGISTERS     ? "registers"
              : result.limitingFactors & OCC_LIMIT_SHARED_MEMORY ? "shared memory"
                                                                 : "groups");
}

static bool read_kernel(const char *log, const char *architecture, kernel_resources *kernel, failure *why) {
  char heading[96];
  TEXT_FORMAT(heading, "Compiling entry function '%s'", kernel->name);
  const char *section = strstr(log, heading);
  if (!section)
    return FAIL(why, FAILURE_CHECK, "the assembler's log does not mention kernel %s", kernel->name);
  kernel->registers = number_before(section, " registers");
  kernel->spill_bytes = number_before(section, " bytes spill stores");
  kernel->private_bytes = number_before(section, " bytes stack frame");
  kernel->local_bytes = number_before(section, " bytes smem");
  for (int i = 0; i < COUNT_OF(MULTIPROCESSORS); i++)
    if (MULTIPROCESSORS[i].capability == strtol(architecture + strlen("sm_"), NULL, 10))
      find_occupancy(&MULTIPROCESSORS[i], kernel);
  return true;
}

static bool resources(const kernel_source *source, const char *architecture, kernel_resources *kernels,
                      int count, failure *why) {
  /* A program that comes from NVRTC's cache has no log. */
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  compiled_program compiled;
  if (!gpu_compile(source, architecture, &compiled, why)) return false;
  bool found = true;
  for (int i = 0; i < count && found; i++) found = read_kernel(compiled.log, architecture, &kernels[i], why);
  free(compiled.image);
  free(compiled.log);
  return found;
}

const compiler compiler_entry = {BACKEND_VERSION, resources};
