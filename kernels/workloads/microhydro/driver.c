/* Orders MicroHydro's kernels into time steps, on any backend. */
#include "kernels/workloads/microhydro/microhydro_port.h"

#include "kernels/box_fields.h"
#include "kernels/workloads/microhydro/arguments.h"
#include "reference/microhydro/constants.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>

enum { BATCH_HEADER = offsetof(batch_clock, time_steps) };

typedef struct {
  const eulermark_problem *problem;
  const microhydro_part *part;
  const eulermark_harness *harness;
  const hydro_schedule *schedule;
  hydro_parameters parameters;
  hydro_buffers buffers;
  session device;
  halo_link halos;
  box_fields fields;
  batch_clock batch; /* as last read */
  bool is_fresh;     /* fields have been written since the last step */
} solver;

static int64_t array_bytes(const solver *s) { return s->parameters.spacing * (int64_t)sizeof(real); }

static device_buffer field_buffer(const solver *s, int field) {
  return buffer_at(s->buffers.state, field * array_bytes(s));
}

static void launch(solver *s, const char *const *kernels) {
  box blocks = range_of(divide_up(box_size(s->part->held), WIDEST_BLOCK) * WIDEST_BLOCK);
  for (; *kernels; kernels++) session_map(&s->device, *kernels, blocks, ARGUMENTS(s->parameters, s->buffers));
}

static void exchange(solver *s, int first_field, int fields) {
  s->halos.fields = fields;
  if (s->problem->parts > 1) halo_link_exchange(&s->halos, field_buffer(s, first_field), NULL, NULL);
}

static void show(solver *s, const char *staged_kernel, const char *const *kernels, int field) {
  if (!s->harness->inspect || session_error(&s->device)) return;
  void *copy = host_allocate(array_bytes(s), &s->device.error);
  session_read(&s->device, copy, field_buffer(s, field), array_bytes(s));
  if (!session_error(&s->device))
    microhydro_show(s->problem, s->harness, kernels[1] ? staged_kernel : kernels[0],
                    MICROHYDRO_FIELD_NAMES[field], copy);
  free(copy);
}

static void take_step(solver *s) {
  launch(s, s->schedule->nodes);
  exchange(s, NODE_VELOCITY, 3);
  for (int axis = 0; axis < 3; axis++) show(s, "computeVelocity", s->schedule->nodes, NODE_VELOCITY + axis);
  launch(s, s->schedule->cells);
  show(s, "updateDensity", s->schedule->cells, CELL_DENSITY);
  show(s, "applyEquationOfState", s->schedule->cells, CELL_ENERGY);
}

/* False if the host knows that the clock has halted; a lone GPU is not asked. */
static bool start_step(solver *s) {
  hydro_parameters *p = &s->parameters;
  const bool has_peers = s->problem->parts > 1;
  if (has_peers) {
    session_read(&s->device, &s->batch, s->buffers.batch, BATCH_HEADER);
    double step = proposed_step(s->batch.clock, s->batch.highest_rate, p->limits, p->constants);
    if (session_error(&s->device) || s->harness->reduce_minimum(s->harness->context, &step))
      session_fail(&s->device, "the time step could not be reduced");
    p->agreed_step = (real)step;
  }
  session_map(&s->device, "time_step", range_of(1), ARGUMENTS(*p, s->buffers));
  if (session_error(&s->device)) return false;
  if (has_peers) return !s->batch.clock.now.finished && p->agreed_step > 0;
  return s->device.choice.info.has_groups || !((batch_clock *)s->buffers.batch.handle)->halted;
}

/* With one part, the host waits only at the end of a batch. */
static void run_batch(solver *s, int steps) {
  s->batch.taken = 0;
  session_write(&s->device, s->buffers.batch, &s->batch, BATCH_HEADER);
  for (int queued = 0; queued < steps && start_step(s); queued++) take_step(s);
  session_read(&s->device, &s->batch, s->buffers.batch, BATCH_HEADER + steps * (int64_t)sizeof(real));
  s->parameters.is_settling = true;
  if (s->batch.taken > 0) launch(s, s->schedule->settle);
  s->parameters.is_settling = false;
}

static void start_run(solver *s, const eulermark_steps *steps) {
  s->batch = (batch_clock){.clock = resumed(s->batch.clock, steps)};
  session_prefetch(&s->device, s->buffers.state, MICROHYDRO_FIELDS * array_bytes(s));
  session_write(&s->device, s->buffers.batch, &s->batch, sizeof s->batch);
  exchange(s, 0, MICROHYDRO_FIELDS);
  launch(s, s->schedule->start);
  session_read(&s->device, &s->batch, s->buffers.batch, BATCH_HEADER);
  s->is_fresh = false;
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  s->parameters.limits = hydro_limits_of(s->part, steps->end);
  if (s->is_fresh) start_run(s, steps);
  int64_t wanted = steps->count;
  if (wanted > 0) session_enter_phase(&s->device, PHASE_STEPS);
  for (steps->count = 0; steps->count < wanted && !s->batch.halted && !session_error(&s->device);) {
    run_batch(s, (int)least_index(wanted - steps->count, HYDRO_BATCH));
    for (int i = 0; i < s->batch.taken; i++) steps->time_steps[steps->count++] = s->batch.time_steps[i];
  }
  session_finish(&s->device, QUEUE_COMPUTE);
  report_clock(s->batch.clock.now, steps);
  return session_error(&s->device);
}

static box_field own_points(const solver *s, int field) {
  const eulermark_halo *halo = &s->problem->halo;
  const box own = s->part->own;
  return (box_field){field_buffer(s, field),
                     {halo->origin, {1, halo->stride[1], halo->stride[2]}, halo->size},
                     {.upper = {box_extent(own, 0), box_extent(own, 1), box_extent(own, 2)}}};
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->is_fresh = true;
  return box_fields_write(&s->fields, own_points(s, field), first, count, values);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  solver *s = handle;
  return box_fields_read(&s->fields, own_points(s, field), first, count, values);
}

static void allocate_buffers(solver *s) {
  session *device = &s->device;
  const int64_t points = s->parameters.spacing, index_bytes = points * (int64_t)sizeof(int);
  s->buffers.state = session_allocate_reals(device, MICROHYDRO_FIELDS, points);
  s->buffers.derived = session_allocate_reals(device, s->schedule->derived_arrays, points);
  s->buffers.corners = session_allocate_reals(device, 3, CORNERS * points);
  s->buffers.cell_nodes = session_allocate(device, MEMORY_DEVICE, CORNERS * index_bytes);
  s->buffers.node_corners = session_allocate(device, MEMORY_DEVICE, CORNERS * index_bytes);
  s->buffers.walls = session_allocate(device, MEMORY_DEVICE, index_bytes);
  s->buffers.maximum = s->buffers.batch = session_allocate(device, MEMORY_DEVICE, sizeof s->batch);
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const microhydro_part *part = problem->details;
  driver_harness *link = (driver_harness *)harness;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem, part, harness, &HYDRO_SCHEDULES[link->choice.variant],
                .parameters = {problem->halo.size,
                               part->held,
                               {part->cells[0], part->cells[1], part->cells[2]},
                               hydro_constants_of(part),
                               .agreed_step = -1}};
  kernel_source source;
  const device_choice choice = microhydro_choice(&link->choice);
  MICROHYDRO_SOLVER.source(problem, &choice, &source);
  session_open(&s->device, &choice, &source);
  link->device = &s->device;
  halo_link_open(&s->halos, problem, link, &s->device);
  box_fields_open(&s->fields, &s->device);
  allocate_buffers(s);
  launch(s, (const char *const[]){"connectMesh", NULL});
  session_finish(&s->device, QUEUE_COMPUTE);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(microhydro_driver_port, "microhydro", microhydro_supports, device.choice.info.name);
