#include "kernels/session.h"

#include "kernels/common_arguments.h"
#include "kernels/probe.h"
#include "support/host.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const PHASE_NAMES[] = {"load", "steps", "read-back", NULL};

static bool healthy(const session *self) { return self->error.kind == FAILURE_NONE; }

const char *session_error(const session *self) { return healthy(self) ? NULL : self->error.message; }

void session_fail(session *self, const char *cause) {
  if (healthy(self)) failure_set(&self->error, FAILURE_CHECK, "%s", cause);
}

void source_define(kernel_source *source, const char *name, int64_t value) {
  TEXT_APPEND(source->definitions, "#define %s %" PRId64 "\n", name, value);
}

int map_group_size(const device_info *info) {
  int size = MAP_GROUP_SIZE;
  while (size > info->group_limit && size > 1) size /= 2;
  return size;
}

void source_define_common(kernel_source *source, const device_info *info) {
  source_define(source, "REAL_BYTES", source->real_bytes);
  source_define(source, "FAST_MATH", source->fast_math);
  source_define(source, "MAP_GROUP_SIZE", map_group_size(info));
}

void session_open(session *self, const device_choice *choice, const kernel_source *source) {
  *self = (session){.choice = *choice, .real_bytes = source->real_bytes, .phase = PHASES};
  const backend *calls = choice->backend;
  if (calls->open(choice->index, &choice->options, &self->device, &self->error) &&
      calls->build(self->device, source, &self->error) && !source->fast_math)
    probe_arithmetic(self);
}

void session_close(session *self) {
  if (!self->device) return;
  const backend *calls = self->choice.backend;
  failure ignored;
  for (int queue = 0; queue < QUEUES; queue++) calls->finish(self->device, queue, &ignored);
  for (int i = 0; i < self->buffer_count; i++)
    calls->release(self->device, self->buffers[i].kind, self->buffers[i].handle);
  calls->close(self->device);
  free(self->trace);
  self->device = NULL;
}

device_buffer session_allocate(session *self, memory_kind kind, int64_t bytes) {
  device_buffer buffer = {0};
  if (self->buffer_count == SESSION_CAPACITY) session_fail(self, "too many buffers");
  if (healthy(self) && bytes > 0 &&
      self->choice.backend->allocate(self->device, kind, bytes, &buffer.handle, &self->error)) {
    self->device_bytes += kind == MEMORY_PINNED ? 0 : bytes;
    self->buffers[self->buffer_count].kind = kind;
    self->buffers[self->buffer_count++].handle = buffer.handle;
  }
  return buffer;
}

device_buffer session_allocate_reals(session *self, int arrays, int64_t length) {
  device_buffer all =
      session_allocate(self, self->choice.arrays == PLACE_ON_DEVICE ? MEMORY_DEVICE : MEMORY_MANAGED,
                       arrays * length * self->real_bytes);
  /* One array at a time, so that each thread first touches the pages that it will work on. */
  for (int array = 0; array < arrays; array++) {
    no_parameters none = {0};
    array_buffers one = {buffer_at(all, array * length * self->real_bytes)};
    session_map(self, "poison", range_of(length), ARGUMENTS(none, one));
  }
  return all;
}

static void trace_call(session *self, const char *name, trace_entry entry, double start) {
  if (self->trace_count == MOST_TIMED_CALLS) return;
  entry.span = (time_span){start, host_seconds()};
  entry.phase = self->phase;
  TEXT_FORMAT(entry.name, "%s", name);
  self->trace[self->trace_count++] = entry;
}

void session_copy(session *self, queue_name queue, copy_direction direction, device_buffer to,
                  device_buffer from, int64_t bytes) {
  static const char *const names[] = {"host to device", "device to host", "device to device"};
  if (!healthy(self) || bytes == 0) return;
  double start = self->trace ? host_seconds() : 0;
  self->choice.backend->copy(self->device, queue, direction, to, from, bytes, &self->error);
  if (self->trace && self->choice.info.has_groups) /* a CPU has no transfers */
    trace_call(self, names[direction], (trace_entry){.is_copy = true, .queue = queue, .amount = bytes},
               start);
}

void session_write(session *self, device_buffer to, const void *from, int64_t bytes) {
  session_copy(self, QUEUE_COMPUTE, COPY_TO_DEVICE, to, host_buffer(from), bytes);
  session_finish(self, QUEUE_COMPUTE);
}

device_buffer session_upload(session *self, const void *from, int64_t bytes) {
  device_buffer there = session_allocate(self, MEMORY_DEVICE, bytes);
  session_write(self, there, from, bytes);
  return there;
}

void session_read(session *self, void *to, device_buffer from, int64_t bytes) {
  session_copy(self, QUEUE_COMPUTE, COPY_TO_HOST, host_buffer(to), from, bytes);
  session_finish(self, QUEUE_COMPUTE);
}

/* The kernel's place in the session's table, or -1. */
static int find_kernel(session *self, const char *name) {
  for (int i = 0; i < self->kernel_count; i++)
    if (strcmp(self->kernels[i].name, name) == 0) return i;
  if (self->kernel_count == SESSION_CAPACITY) session_fail(self, "too many kernels");
  if (!healthy(self) || !self->choice.backend->find_kernel(
                            self->device, name, &self->kernels[self->kernel_count].handle, &self->error))
    return -1;
  TEXT_FORMAT(self->kernels[self->kernel_count].name, "%s", name);
  return self->kernel_count++;
}

void session_tiles(session *self, const char *kernel, box range, launch_shape shape,
                   kernel_arguments arguments) {
  if (!healthy(self) || box_size(range) == 0) return;
  kernel_launch launch = {.tiles.range = range,
                          .group_size = shape.group_size,
                          .parameters = arguments.parameters,
                          .parameter_bytes = arguments.parameter_bytes,
                          .buffers = arguments.buffers,
                          .buffer_count = (int)(arguments.buffer_bytes / sizeof(device_buffer)),
                          .indices = shape.indices ? shape.indices : box_size(range)};
  int64_t count = 1;
  for (int axis = 0; axis < 3; axis++) {
    int64_t tiles = divide_up(box_extent(range, axis), shape.tile[axis]);
    count *= tiles;
    launch.tiles.tile[axis] = shape.tile[axis];
    launch.tiles.tiles[axis] = (int)tiles;
  }
  if (count > INT_MAX)
    failure_set(&self->error, FAILURE_INPUT, "kernel %s needs too many groups of this shape", kernel);
  int found = find_kernel(self, kernel);
  double start = self->trace ? host_seconds() : 0;
  if (healthy(self) &&
      !self->choice.backend->launch(self->device, self->kernels[found].handle, &launch, &self->error))
    failure_prefix(&self->error, "kernel %s", kernel);
  if (self->trace)
    trace_call(self, kernel, (trace_entry){.group_size = shape.group_size, .amount = launch.indices}, start);
}

void session_map(session *self, const char *kernel, box range, kernel_arguments arguments) {
  enum { CELLS_IN_A_TASK = 4096 };
  const device_info *info = &self->choice.info;
  launch_shape shape = {.group_size = info->has_groups ? map_group_size(info) : 1};
  int cells_left = info->has_groups ? shape.group_size : CELLS_IN_A_TASK;
  for (int axis = 0; axis < 3; axis++) {
    shape.tile[axis] = 1;
    for (; cells_left > 1 && (shape.tile[axis] < box_extent(range, axis) || axis == 2); cells_left /= 2)
      shape.tile[axis] *= 2;
  }
  session_tiles(self, kernel, range, shape, arguments);
}

void session_prefetch(session *self, device_buffer arrays, int64_t bytes) {
  const backend *calls = self->choice.backend;
  if (healthy(self) && self->choice.arrays == PLACE_PREFETCHED && calls->prefetch)
    calls->prefetch(self->device, arrays, bytes, &self->error);
}

void session_enter_phase(session *self, run_phase phase) {
  if (healthy(self) && phase != self->phase && self->choice.backend->mark_phase)
    self->choice.backend->mark_phase(self->device, PHASE_NAMES[phase]);
  self->phase = phase;
}

void session_start_trace(session *self) {
  self->trace_count = 0;
  if (healthy(self))
    self->trace = host_allocate(MOST_TIMED_CALLS * (int64_t)sizeof *self->trace, &self->error);
  if (healthy(self) && self->choice.backend->start_timing)
    self->choice.backend->start_timing(self->device, &self->error);
}

/* The device's clock is set against the host's so that no call starts before it was made. */
static void take_device_times(session *self, timing_notes *notes) {
  time_span *spans = host_allocate(self->trace_count * (int64_t)sizeof *spans, &self->error);
  if (spans &&
      self->choice.backend->stop_timing(self->device, spans, self->trace_count, notes, &self->error)) {
    double shift = -INFINITY;
    for (int i = 0; i < self->trace_count; i++)
      shift = fmax(shift, self->trace[i].span.start - spans[i].start);
    for (int i = 0; i < self->trace_count; i++)
      self->trace[i].span = (time_span){spans[i].start + shift, spans[i].end + shift};
  }
  free(spans);
}

trace_entry *session_stop_trace(session *self, int *count, timing_notes *notes) {
  *notes = (timing_notes){.source = "the monotonic clock"};
  for (int queue = 0; queue < QUEUES; queue++) session_finish(self, queue);
  if (healthy(self) && self->choice.backend->stop_timing) take_device_times(self, notes);
  trace_entry *entries = self->trace;
  *count = healthy(self) ? self->trace_count : 0;
  self->trace = NULL;
  return entries;
}

void session_describe_kernel(session *self, kernel_resources *resources) {
  int found = self->choice.backend->describe_kernel ? find_kernel(self, resources->name) : -1;
  if (found >= 0) self->choice.backend->describe_kernel(self->device, self->kernels[found].handle, resources);
}

void session_join(session *self, queue_name queue) {
  if (healthy(self)) self->choice.backend->join(self->device, queue, &self->error);
}

void session_finish(session *self, queue_name queue) {
  if (healthy(self)) self->choice.backend->finish(self->device, queue, &self->error);
}
