#include "kernels/workloads/ceilings/ceilings.h"

#include "kernels/workloads/ceilings/arguments.h"
#include "support/host.h"

#include <math.h>

extern const char ceilings_kernel_text[];

typedef struct {
  session device;
  int64_t length; /* of each array */
  stream_buffers arrays;
  device_buffer pinned;
} bench;

double ceilings_bandwidth(const ceilings *limits) {
  return fmax(limits->copy, fmax(limits->triad, limits->update));
}

/* Seconds for one call of a kernel, or with no kernel, one copy of `count` bytes. */
static double best_time(bench *self, const char *kernel, copy_direction direction, int64_t count, int calls) {
  enum { TRIES = 5 };
  stream_parameters p = {self->length / STREAMS};
  bool up = direction == COPY_TO_DEVICE;
  double best = INFINITY;
  for (int attempt = 0; attempt < TRIES; attempt++) {
    double start = host_seconds();
    for (int call = 0; call < calls; call++) {
      if (kernel)
        session_map(&self->device, kernel, range_of(count), ARGUMENTS(p, self->arrays));
      else
        session_copy(&self->device, QUEUE_COMPUTE, direction, up ? self->arrays.c : self->pinned,
                     up ? self->pinned : self->arrays.c, count);
    }
    session_finish(&self->device, QUEUE_COMPUTE);
    best = fmin(best, (host_seconds() - start) / calls);
  }
  return best;
}

static double kernel_time(bench *self, const char *kernel, int64_t count, int calls) {
  return best_time(self, kernel, COPY_TO_DEVICE, count, calls);
}

kernel_source ceilings_kernel_source(const device_info *info, int real_bytes) {
  /* Nothing here needs exact division, which strict mode would demand of the device. */
  kernel_source source = {.text = ceilings_kernel_text, .real_bytes = real_bytes};
  source_find_native(&source, "ceilings", 1);
  source.fast_math = true;
  source_define_common(&source, info);
  return source;
}

static void open_bench(bench *self, const device_choice *choice, int real_bytes, int64_t array_bytes) {
  kernel_source source = ceilings_kernel_source(&choice->info, real_bytes);
  session_open(&self->device, choice, &source);

  /* Streams a little off a power of two apart do not fight for cache sets. */
  self->length = (array_bytes / real_bytes / STREAMS / 1024 * 1024 + 128) * STREAMS;
  device_buffer *each[] = {&self->arrays.a, &self->arrays.b, &self->arrays.c};
  for (int i = 0; i < 3; i++)
    *each[i] = session_allocate_reals(&self->device, STREAMS, self->length / STREAMS);
  stream_parameters p = {self->length / STREAMS};
  session_map(&self->device, "stream_fill", range_of(p.quarter), ARGUMENTS(p, self->arrays));
}

static void measure_memory(bench *self, ceilings *limits) {
  const device_info *info = &self->device.choice.info;
  int calls = info->is_gpu ? 20 : 1;
  int64_t quarter = self->length / STREAMS, array_bytes = self->length * self->device.real_bytes,
          message = least_index(array_bytes, 64 << 20);
  limits->copy = 2 * (double)array_bytes / kernel_time(self, "stream_copy", quarter, calls);
  limits->triad = 3 * (double)array_bytes / kernel_time(self, "stream_triad", quarter, calls);
  limits->update = 3 * (double)array_bytes / kernel_time(self, "stream_update", quarter, calls);
  limits->launch_seconds = kernel_time(self, "stream_copy", 1, 200);
  if (!info->has_groups) return;
  self->pinned = session_allocate(&self->device, MEMORY_PINNED, message);
  limits->to_host = (double)message / best_time(self, NULL, COPY_TO_HOST, message, 1);
  limits->to_device = (double)message / best_time(self, NULL, COPY_TO_DEVICE, message, 1);
}

static double measure_flops(bench *self) {
  const device_info *info = &self->device.choice.info;
  int64_t count =
      least_index(self->length, (int64_t)info->units << (info->has_groups && !info->is_gpu ? 12 : 16));
  return 2.0 * CHAINS * LINKS(info->has_groups) * (double)count / kernel_time(self, "multiply_add", count, 2);
}

bool ceilings_measure(const device_choice *choice, ceilings *limits, failure *why) {
  const device_info *info = &choice->info;
  int64_t array_bytes = most_index(info->is_gpu ? 1L << 30 : 64L << 20, 4 * info->cache_bytes);
  array_bytes = least_index(array_bytes, least_index(info->memory / 8, info->largest_buffer / 2));
  device_choice plain = *choice;
  plain.arrays = PLACE_ON_DEVICE;
  *limits = (ceilings){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  *why = (failure){0};
  for (int real_bytes = info->has_fp64 ? 8 : 4; real_bytes >= 4 && !why->kind; real_bytes /= 2) {
    bench self;
    bool first = isnan(limits->copy);
    open_bench(&self, &plain, real_bytes,
               first ? array_bytes : least_index(array_bytes, (int64_t)info->units << 18));
    if (first) measure_memory(&self, limits);
    *(real_bytes == 8 ? &limits->fp64_flops : &limits->fp32_flops) = measure_flops(&self);
    *why = self.device.error;
    session_close(&self.device);
  }
  return !why->kind;
}
