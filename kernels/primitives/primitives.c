#include "kernels/primitives/primitives.h"

#include <string.h>

static launch_shape tile_shape(const session *device) {
  const device_info *info = &device->choice.info;
  int items = info->has_groups ? map_group_size(info) : 1;
  return (launch_shape){{info->has_groups ? items * GROUP_SHARE : TASK_SHARE, 1, 1}, items};
}

static int64_t tiles_in(const primitives *self, int64_t count) {
  return divide_up(count, tile_shape(self->device).tile[0]);
}

device_buffer primitives_allocate_list(const primitives *self, int64_t count) {
  return session_allocate(self->device, MEMORY_DEVICE, (count + 1) * (int64_t)sizeof(int));
}

int primitives_read(const primitives *self, device_buffer integers, int64_t index) {
  int value = 0;
  session_read(self->device, &value, buffer_at(integers, index * (int64_t)sizeof value), sizeof value);
  return value;
}

void primitives_clear(const primitives *self, device_buffer integers, int64_t count) {
  no_parameters none = {0};
  integer_buffers b = {integers};
  session_map(self->device, "clear", range_of(count), ARGUMENTS(none, b));
}

void primitives_open(primitives *self, session *device, const tuned_solver *solver,
                     const eulermark_problem *problem, const eulermark_harness *harness, int64_t longest) {
  enum { MOST_LEVELS = 32 };
  static const accumulator empty;
  driver_harness *link = (driver_harness *)harness;
  kernel_source source;
  solver->source(problem, &link->choice, &source);
  session_open(device, &link->choice, &source);
  *self = (primitives){link->device = device};
  self->tiles = primitives_allocate_list(self, 2 * (tiles_in(self, longest) + MOST_LEVELS));
  self->reduced = session_allocate(device, MEMORY_DEVICE, sizeof empty);
  self->host_limbs = session_allocate(device, MEMORY_PINNED, sizeof empty.sums);
  session_write(device, self->reduced, &empty, sizeof empty);
}

void primitives_launch(const primitives *self, const char *kernel, box range, kernel_arguments arguments) {
  session_tiles(self->device, kernel, range, tile_shape(self->device), arguments);
}

/* The totals of the tiles are a shorter list, whose own totals lie after it. */
static void scan(const primitives *self, const char *kernel, scan_buffers b, int64_t count) {
  scan_parameters p = {count};
  int64_t tiles = tiles_in(self, count);
  if (tiles > 1 || strcmp(kernel, "prefix_sum") != 0) {
    primitives_launch(self, "tile_totals", range_of(count), ARGUMENTS(p, b));
    scan(self, "prefix_sum",
         (scan_buffers){b.tiles, b.tiles, buffer_at(b.tiles, (tiles + 1) * (int64_t)sizeof(int))}, tiles);
  }
  primitives_launch(self, kernel, range_of(count), ARGUMENTS(p, b));
}

void primitives_prefix_sum(const primitives *self, device_buffer values, device_buffer sums, int64_t count) {
  scan(self, "prefix_sum", (scan_buffers){values, sums, self->tiles}, count);
}

void primitives_filter(const primitives *self, device_buffer flags, device_buffer list, int64_t count,
                       device_buffer total) {
  scan(self, "filter", (scan_buffers){flags, list, self->tiles, total}, count);
}

void primitives_partition(const primitives *self, device_buffer flags, device_buffer list, int64_t count,
                          device_buffer total) {
  scan(self, "partition", (scan_buffers){flags, list, self->tiles, total}, count);
}

void primitives_agree(const primitives *self, const eulermark_problem *problem,
                      const eulermark_harness *harness) {
  const int64_t bytes = (int64_t)sizeof(index64) * SUM_COPIES * LONG_SUM_SLOTS;
  index64 *limbs = self->host_limbs.handle;
  if (problem->parts == 1) return;
  session_read(self->device, limbs, self->reduced, bytes);
  if (session_error(self->device)) return;
  for (int i = LONG_SUM_SLOTS; i < SUM_COPIES * LONG_SUM_SLOTS; i++) {
    limbs[i % LONG_SUM_SLOTS] += limbs[i];
    limbs[i] = 0;
  }
  if (harness->reduce_sums(harness->context, limbs, LONG_SUM_SLOTS))
    session_fail(self->device, "a sum could not be reduced");
  session_copy(self->device, QUEUE_COMPUTE, COPY_TO_DEVICE, self->reduced, self->host_limbs, bytes);
}

int primitives_list_kernels(const device_choice *choice, kernel_resources *kernels,
                            const char *const *names) {
  int count = 0;
  for (; *names; names++) list_kernel(kernels, &count, *names, map_group_size(&choice->info));
  return count;
}

kernel_cost primitives_cost(const char *kernel, int real_bytes, double flagged_share) {
  const double integer = sizeof(int), moved = 2.0 * real_bytes + sizeof(index64);
  const struct {
    const char *name;
    double bytes;
  } costs[] = {{"clear", integer},
               {"tile_totals", integer},
               {"prefix_sum", 2 * integer},
               {"filter", (1 + flagged_share) * integer},
               {"partition", 2 * integer},
               {"sum", real_bytes},
               {"extremes", real_bytes},
               {"pack", moved},
               {"unpack", moved}};
  for (int i = 0; i < COUNT_OF(costs); i++)
    if (strcmp(kernel, costs[i].name) == 0) return (kernel_cost){strcmp(kernel, "sum") == 0, costs[i].bytes};
  return (kernel_cost){0};
}
