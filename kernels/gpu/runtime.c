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
  bool starts_early; /* see TAKE_BUFFERS; not while calls are timed, since the wait would count */
  device_info info;
  gpu_stream streams[QUEUES];
  gpu_event marker;
  gpu_module module;
  int64_t managed_room;
  uint64_t peers_tried; /* a bit for each device */
  gpu_event *events;    /* a pair for each timed call; null unless calls are being timed */
  int event_count;
  vendor_tools tools;
};

static bool succeeded(gpu_result code, const char *call, failure *why) {
  if (code == 0) return true;
  if (code == GPU_OUT_OF_MEMORY)
    return FAIL(why, FAILURE_INPUT, "too large for the memory that is free on the device");
  return FAIL(why, FAILURE_CHECK, "%s: %s", call, gpu_error_text(code));
}
#define CALL(function, ...) succeeded(function(__VA_ARGS__), #function, why)

static bool describe(int index, device_info *info, failure *why) {
  *info = (device_info){
      .is_gpu = true, .has_groups = true, .has_addresses = true, .has_fp64 = true, .has_exact_fp32 = true};
  unsigned char uuid[16] = {0};
  if (!CALL(gpu_describe, index, info, uuid)) return false;
  info->largest_buffer = info->memory;
  device_set_uuid(info, uuid);
  return true;
}

static bool list(const device_options *options, device_info infos[MOST_DEVICES], int *count, failure *why) {
  gpu_result code = gpu_count_devices(count);
  if (code != 0 || *count == 0)
    return FAIL(why, FAILURE_UNAVAILABLE, "no device: %s",
                code ? gpu_error_text(code) : "the driver lists none");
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
  size_t free_bytes = 0, total_bytes;
  if (!CALL(gpu_count_devices, &count) || !describe(index, &self->info, why)) return false;
  self->starts_early = gpu_can_start_early(index);
  if (options->timed) tools_prepare(&self->tools, options->managed);
  self->entered = CALL(gpu_enter, index);
  if (!self->entered || !CALL(gpu_memory_left, &free_bytes, &total_bytes)) return false;
  self->managed_room = (int64_t)free_bytes;
  return CALL(gpu_create_stream, &self->streams[QUEUE_COMPUTE]) &&
         CALL(gpu_create_stream, &self->streams[QUEUE_TRANSFER]) &&
         CALL(gpu_create_event, &self->marker, false);
}

static void drop_events(device *self) {
  while (self->event_count > 0) gpu_destroy_event(self->events[--self->event_count]);
  free(self->events);
  self->events = NULL;
}

static bool stamp(device *self, queue_name queue, failure *why) {
  if (!self->events || self->event_count == 2 * MOST_TIMED_CALLS) return true;
  return CALL(gpu_create_event, &self->events[self->event_count], true) &&
         CALL(gpu_record_event, self->events[self->event_count++], self->streams[queue]);
}

static void close_device(device *self) {
  drop_events(self);
  tools_mark_phase(&self->tools, NULL);
  if (self->module) gpu_unload_module(self->module);
  if (self->marker) gpu_destroy_event(self->marker);
  for (int queue = 0; queue < QUEUES; queue++)
    if (self->streams[queue]) gpu_destroy_stream(self->streams[queue]);
  if (self->entered) gpu_leave(self->index);
  free(self);
}

static bool allocate(device *self, memory_kind kind, int64_t bytes, void **handle, failure *why) {
  /* More managed memory than the card holds would be granted, and can hang it. */
  if (kind == MEMORY_MANAGED && (self->managed_room -= bytes) < 0)
    return succeeded(GPU_OUT_OF_MEMORY, "", why);
  return CALL(gpu_allocate, kind, (size_t)bytes, handle);
}

static void release(device *self, memory_kind kind, void *handle) { gpu_release(kind, handle); }

/* Addresses are unified, so the driver knows the direction, and the route between two devices. */
static bool copy(device *self, queue_name queue, copy_direction direction, device_buffer to,
                 device_buffer from, int64_t bytes, failure *why) {
  if (direction == COPY_BETWEEN_DEVICES)
    gpu_reach_peer(self->index, buffer_address(from), &self->peers_tried);
  return stamp(self, queue, why) &&
         CALL(gpu_copy, buffer_address(to), buffer_address(from), (size_t)bytes, self->streams[queue]) &&
         stamp(self, queue, why);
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
  return stamp(self, QUEUE_COMPUTE, why) &&
         CALL(gpu_launch, kernel, (unsigned)tile_count(launch->tiles), launch->group_size,
              self->streams[QUEUE_COMPUTE], arguments, self->starts_early && !self->events) &&
         stamp(self, QUEUE_COMPUTE, why);
}

static bool join(device *self, queue_name queue, failure *why) {
  return CALL(gpu_record_event, self->marker, self->streams[!queue]) &&
         CALL(gpu_wait_for_event, self->streams[queue], self->marker, 0);
}

static bool finish(device *self, queue_name queue, failure *why) {
  return CALL(gpu_finish_stream, self->streams[queue]);
}

static bool start_timing(device *self, failure *why) {
  self->events = host_allocate(2L * MOST_TIMED_CALLS * (int64_t)sizeof(gpu_event), why);
  tools_start_timing(&self->tools);
  return self->events;
}

/* Events bracket each call, launch gap and all. Where a vendor's tool has the true times, they replace these.
 */
static bool stop_timing(device *self, time_span *spans, int count, timing_notes *notes, failure *why) {
  bool read = true;
  for (int i = 0; i < count && read; i++) {
    float start = 0, length = 0;
    read = CALL(gpu_elapsed_milliseconds, &start, self->events[0], self->events[2L * i]) &&
           CALL(gpu_elapsed_milliseconds, &length, self->events[2L * i], self->events[2L * i + 1]);
    spans[i] = (time_span){1e-3 * start, 1e-3 * start + 1e-3 * length};
  }
  drop_events(self);
  tools_stop_timing(&self->tools, self->streams, spans, count, notes);
  return read;
}

static bool start_counting(device *self, int count, failure *why) {
  return tools_start_counting(&self->tools, self->index, count, why);
}

static bool stop_counting(device *self, kernel_counters *counters, int count, failure *why) {
  return tools_stop_counting(&self->tools, counters, count, why);
}

static bool prefetch(device *self, device_buffer managed, int64_t bytes, failure *why) {
  return CALL(gpu_prefetch, buffer_address(managed), (size_t)bytes, self->index,
              self->streams[QUEUE_COMPUTE]);
}

static void mark_phase(device *self, const char *name) { tools_mark_phase(&self->tools, name); }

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
                               .finish = finish,
                               .start_timing = start_timing,
                               .stop_timing = stop_timing,
                               .start_counting = start_counting,
                               .stop_counting = stop_counting,
                               .prefetch = prefetch,
                               .mark_phase = mark_phase};
