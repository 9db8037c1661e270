/* The CUDA and HIP backends. The two APIs differ in little but names, which each folder's api.h supplies. */
#include "kernels/gpu/compile.h"
#include "support/host.h"

#include <stdlib.h>

#ifdef USE_HIP
#include "kernels/hip/api.h"
#else
#include "kernels/cuda/api.h"
#endif

struct device {
  int index;
  bool entered;
  device_info info;
  gpu_stream streams[QUEUES];
  gpu_event marker;
  gpu_module module;
};

static bool succeeded(gpu_result code, const char *call, failure *why) {
  if (code == 0) return true;
  if (code == GPU_OUT_OF_MEMORY) return FAIL(why, FAILURE_INPUT, "too large for the memory that is free on the device");
  return FAIL(why, FAILURE_CHECK, "%s: %s", call, gpu_error_text(code));
}
#define CALL(function, ...) succeeded(function(__VA_ARGS__), #function, why)

static bool describe(int index, device_info *info, failure *why) {
  *info = (device_info){.is_gpu = true, .has_groups = true, .has_addresses = true, .has_fp64 = true, .has_exact_fp32 = true};
  unsigned char uuid[16] = {0};
  if (!CALL(gpu_describe, index, info, uuid)) return false;
  info->largest_buffer = info->memory;
  for (int i = 0; i < 16; i++) TEXT_APPEND(info->uuid, "%s%02x", i == 0 ? "GPU-" : i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  return true;
}

static bool list(const device_options *options, device_info infos[MOST_DEVICES], int *count, failure *why) {
  gpu_result code = gpu_count_devices(count);
  if (code != 0 || *count == 0) return FAIL(why, FAILURE_UNAVAILABLE, "no device: %s", code ? gpu_error_text(code) : "the driver lists none");
  if (*count > MOST_DEVICES) *count = MOST_DEVICES;
  for (int i = 0; i < *count; i++)
    if (!describe(i, &infos[i], why)) return false;
  return true;
}

static bool open_device(int index, const device_options *options, device **opened, failure *why) {
  device *self = *opened = host_allocate(sizeof *self, why);
  if (!self) return false;
  *self = (device){.index = index};
  int count;
  self->entered = CALL(gpu_count_devices, &count) && describe(index, &self->info, why) && CALL(gpu_enter, index);
  return self->entered && CALL(gpu_create_stream, &self->streams[QUEUE_COMPUTE]) &&
         CALL(gpu_create_stream, &self->streams[QUEUE_TRANSFER]) && CALL(gpu_create_event, &self->marker, false);
}

static void close_device(device *self) {
  if (self->module) gpu_unload_module(self->module);
  if (self->marker) gpu_destroy_event(self->marker);
  for (int queue = 0; queue < QUEUES; queue++)
    if (self->streams[queue]) gpu_destroy_stream(self->streams[queue]);
  if (self->entered) gpu_leave(self->index);
  free(self);
}

static bool allocate(device *self, memory_kind kind, int64_t bytes, void **handle, failure *why) {
  return CALL(gpu_allocate, kind, (size_t)bytes, handle);
}

static void release(device *self, memory_kind kind, void *handle) { gpu_release(kind, handle); }

/* Addresses are unified, so the driver knows the direction, and the route between two devices. */
static bool copy(device *self, queue_name queue, copy_direction direction, device_buffer to, device_buffer from,
                 int64_t bytes, failure *why) {
  return CALL(gpu_copy, buffer_address(to), buffer_address(from), (size_t)bytes, self->streams[queue]);
}

static bool build(device *self, const kernel_source *source, failure *why) {
  compiled_program compiled;
  if (!gpu_compile(source, self->info.architecture, &compiled, why)) return false;
  bool loaded = CALL(gpu_load_module, &self->module, compiled.image);
  free(compiled.image);
  free(compiled.log);
  return loaded;
}

static bool find_kernel(device *self, const char *name, void **kernel, failure *why) {
  gpu_function function = NULL;
  bool found = CALL(gpu_find_function, &function, self->module, name);
  *kernel = function;
  return found;
}

static bool launch_kernel(device *self, void *kernel, const kernel_launch *launch, failure *why) {
  void *addresses[MOST_BUFFERS] = {0};
  for (int i = 0; i < launch->buffer_count; i++) addresses[i] = buffer_address(launch->buffers[i]);
  void *arguments[] = {(void *)&launch->tiles, (void *)launch->parameters, addresses};
  return CALL(gpu_launch, kernel, (unsigned)tile_count(launch->tiles), 1, 1, launch->group_size, 1, 1, 0,
              self->streams[QUEUE_COMPUTE], arguments, NULL);
}

static bool join(device *self, queue_name queue, failure *why) {
  return CALL(gpu_record_event, self->marker, self->streams[!queue]) && CALL(gpu_wait_for_event, self->streams[queue], self->marker, 0);
}

static bool finish(device *self, queue_name queue, failure *why) { return CALL(gpu_finish_stream, self->streams[queue]); }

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
                               .join = join,
                               .finish = finish};
