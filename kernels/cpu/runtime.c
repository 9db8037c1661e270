#include "kernels/cpu/runtime.h"

#include "support/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct device {
  int threads, isa;
  const native_kernel *kernels;
  char *scratch;
  int64_t scratch_bytes;
};

static int isa_level_for(const device_options *options) {
  int level = ISA_BASE;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    level = ISA_V3;
  if (level == ISA_V3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    level = ISA_V4;
#endif
  return level < options->isa ? level : options->isa;
}

/* The last-level caches that these threads can reach between them. */
static int64_t cache_bytes_for(int threads) {
  char mask[512] = "";
  int sharing = 0;
  host_read_value("/sys/devices/system/cpu/cpu0/cache/index3/shared_cpu_map", "", mask, sizeof mask);
  for (const char *digit = mask; *digit; digit++)
    sharing += __builtin_popcountl(strtoul((const char[]){*digit, 0}, NULL, 16));
  int64_t caches = sharing ? divide_up(sysconf(_SC_NPROCESSORS_ONLN), sharing) : 1;
  return most_index(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE)) *
         least_index(caches, threads);
}

static bool list(const device_options *options, device_info infos[MOST_DEVICES], int *count, failure *why) {
  static const char *const isa_names[ISA_LEVELS] = {"base", "x86-64-v3", "x86-64-v4"};
  int64_t memory = host_available_memory();
  *count = 1;
  *infos = (device_info){.has_fp64 = true,
                         .has_exact_fp32 = true,
                         .units = cpu_thread_count(options),
                         .memory = memory,
                         .largest_buffer = memory,
                         .cache_bytes = cache_bytes_for(cpu_thread_count(options))};
  TEXT_FORMAT(infos->name, "%s", host_processor_name().text);
  TEXT_FORMAT(infos->architecture, "%s", isa_names[isa_level_for(options)]);
  return true;
}

static bool open_device(int index, const device_options *options, device **opened, failure *why) {
  if (!(*opened = host_allocate(sizeof(device), why))) return false;
  **opened = (device){.threads = cpu_thread_count(options), .isa = isa_level_for(options)};
  return true;
}

static void close_device(device *self) {
  free(self->scratch);
  free(self);
}

static bool allocate(device *self, memory_kind kind, int64_t bytes, void **handle, failure *why) {
  *handle = host_allocate(bytes, why);
  return *handle;
}

static void release(device *self, memory_kind kind, void *handle) { free(handle); }

static bool copy(device *self, queue_name queue, copy_direction direction, device_buffer to,
                 device_buffer from, int64_t bytes, failure *why) {
  memcpy((char *)to.handle + to.offset, (char *)from.handle + from.offset, (size_t)bytes);
  return true;
}

static bool build(device *self, const kernel_source *source, failure *why) {
  self->kernels = source->native[self->isa];
  if (!self->kernels)
    return FAIL(why, FAILURE_UNAVAILABLE, "this build has no kernels for this ISA level and math");
  for (const native_kernel *kernel = self->kernels; kernel->name; kernel++)
    self->scratch_bytes = most_index(self->scratch_bytes, divide_up(kernel->scratch_bytes, 4096) * 4096);
  self->scratch = host_allocate(self->scratch_bytes * self->threads, why);
  /* Spare SIMD lanes read this, and a stray subnormal would slow them. */
  if (self->scratch) memset(self->scratch, 0, (size_t)(self->scratch_bytes * self->threads));
  return self->scratch;
}

static bool find_kernel(device *self, const char *name, void **found, failure *why) {
  for (const native_kernel *kernel = self->kernels; kernel->name; kernel++)
    if (strcmp(kernel->name, name) == 0) {
      *found = (void *)kernel;
      return true;
    }
  return FAIL(why, FAILURE_CHECK, "there is no kernel %s", name);
}

void cpu_run_task(const cpu_job *job, int64_t task, int thread) {
  job->kernel->run(&(native_task){.cells = tile_at(job->launch->tiles, (unsigned)task),
                                  .parameters = job->launch->parameters,
                                  .buffers = job->buffers,
                                  .scratch = job->scratch + thread * job->scratch_bytes});
}

static bool launch_kernel(device *self, void *kernel, const kernel_launch *launch, failure *why) {
  cpu_job job = {
      .kernel = kernel, .launch = launch, .scratch = self->scratch, .scratch_bytes = self->scratch_bytes};
  for (int i = 0; i < launch->buffer_count; i++) job.buffers[i] = buffer_address(launch->buffers[i]);
  cpu_run_job(&job, self->threads);
  return true;
}

static bool already_done(device *self, queue_name queue, failure *why) { return true; }

const backend backend_entry = {.version = BACKEND_VERSION,
                               .list = list,
                               .open = open_device,
                               .close = close_device,
                               .allocate = allocate,
                               .release = release,
                               .copy = copy,
                               .build = build,
                               .find_kernel = find_kernel,
                               .launch = launch_kernel,
                               .join = already_done,
                               .finish = already_done};
