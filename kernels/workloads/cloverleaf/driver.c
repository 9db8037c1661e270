/* Orders the CloverLeaf kernels into time steps, on any backend. */
#include "kernels/workloads/cloverleaf/cloverleaf_port.h"

#include "kernels/box_fields.h"
#include "kernels/workloads/cloverleaf/arguments.h"
#include "reference/cloverleaf/constants.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>

enum { CLOCK_HEADER = offsetof(batch_clock, lengths) };

typedef struct {
  const eulermark_problem *problem;
  const cloverleaf_problem *clover;
  const eulermark_harness *harness;
  box points, cells;
  launch_shape shape;
  step_parameters parameters;
  step_buffers buffers;
  session device;
  halo_link halos;
  box_fields mover;
  history past;
  bool ghosts_are_stale, kinetic_energy_is_stale;
} solver;

static void launch(solver *s, const char *kernel, box range) {
  session_tiles(&s->device, kernel, range, s->shape, ARGUMENTS(s->parameters, s->buffers));
}

static box_field array_at(const solver *s, int array) {
  return box_field_in(&s->mover, s->buffers.arrays, array, s->parameters.array, s->points);
}

static void exchange(solver *s, array_group group) {
  s->halos.fields = group.count;
  if (s->problem->parts > 1) halo_link_exchange(&s->halos, array_at(s, group.first).start, NULL, NULL);
}

static void reflect_at_walls(solver *s, array_group group) {
  wall_parameters p = {s->parameters.array, s->clover->place, group};
  /* A CPU takes all the lines of a few rows while those are in its cache. */
  const launch_shape task = {{256, 2 * RIM_LINES, 1}, 1};
  if (s->device.choice.info.has_groups)
    session_map(&s->device, "walls", rim_range(p.place), ARGUMENTS(p, s->buffers));
  else
    session_tiles(&s->device, "walls", rim_range(p.place), task, ARGUMENTS(p, s->buffers));
}

static void fill_ghosts(solver *s, array_group group) {
  exchange(s, group);
  reflect_at_walls(s, group);
}

static void show(solver *s, int stage, const char *kernel, cloverleaf_view view, int array) {
  if (!s->harness->inspect || session_error(&s->device)) return;
  const int64_t bytes = 2 * s->parameters.array.size * (int64_t)sizeof(real);
  void *copy = host_allocate(bytes, &s->device.error);
  session_read(&s->device, copy, array_at(s, array).start, bytes);
  if (!session_error(&s->device)) cloverleaf_show(s->problem, s->harness, stage, kernel, view, copy);
  free(copy);
}

static void move_with_the_gas(solver *s) {
  const bool fused = cloverleaf_fuses_motion(&s->device.choice);
  const char *for_cells = fused ? "lagrange" : "pdv_correct", *for_nodes = fused ? "lagrange" : "accelerate";
  exchange(s, stress_group());
  if (!fused) {
    launch(s, "pdv_predict", padded(s->points, 1, 1));
    reflect_at_walls(s, stress_group());
    show(s, 0, "viscosity or pdv_predict", SHOW_STRESS, STRESS);
    launch(s, for_nodes, padded(s->points, 0, 1));
  }
  launch(s, for_cells, s->points);
  fill_ghosts(s, moved_group());
  show(s, 0, for_nodes, SHOW_VELOCITY, MOVED_X);
  show(s, 0, for_cells, SHOW_VOLUME_FLUXES, VOLUME_FLUX_X);
  show(s, 0, for_cells, SHOW_GAS, MOVED_DENSITY);
}

static void remap(solver *s, sweep way) {
  const bool staged = s->device.choice.variant == VARIANT_STAGED;
  const int stage = 2 - way.is_first;
  const char *for_cells = staged ? "cell_update" : ADVECTION_KERNELS[0][way.is_first][way.axis],
             *for_nodes = staged ? "node_update" : ADVECTION_KERNELS[1][way.is_first][way.axis];
  s->parameters.way = way;
  if (staged) launch(s, "cell_fluxes", box_widened(s->cells, way.axis, 0, 1));
  launch(s, for_cells, staged ? s->cells : s->points); /* the last point has a face, though no cell */
  fill_ghosts(s, swept_group(way));
  show(s, stage, staged ? "cell_fluxes" : for_cells, SHOW_MASS_FLUX, way.mass_flux);
  show(s, stage, for_cells, SHOW_GAS, way.new_density);
  if (staged) launch(s, "node_masses", box_widened(s->points, way.axis, 1, 1));
  if (staged) launch(s, "node_fluxes", box_widened(s->points, way.axis, 1, 0));
  launch(s, for_nodes, s->points);
  show(s, stage, for_nodes, SHOW_VELOCITY, way.new_velocity);
}

static void take_step(solver *s, int first_axis) {
  move_with_the_gas(s);
  remap(s, sweep_of(first_axis, true));
  remap(s, sweep_of(!first_axis, false));
  fill_ghosts(s, velocity_group());
}

/* False if the host knows that the clock has halted; a lone GPU is not asked. */
static bool start_step(solver *s, pace_rule rule) {
  pace_parameters p = {rule, -1};
  pace_buffers b = {s->buffers.clock};
  batch_clock clock = {0};
  launch(s, "viscosity", s->cells);
  if (s->problem->parts > 1) {
    session_read(&s->device, &clock, b.clock, CLOCK_HEADER);
    double dt = allowed_step(clock.squared_rate, clock.now, rule);
    if (session_error(&s->device) || s->harness->reduce_minimum(s->harness->context, &dt))
      session_fail(&s->device, "the time step could not be reduced");
    p.agreed_step = (real)dt;
  }
  session_map(&s->device, "time_step", range_of(1), ARGUMENTS(p, b));
  if (session_error(&s->device)) return false;
  if (s->problem->parts > 1) return !clock.now.finished && p.agreed_step >= rule.shortest_step;
  return s->device.choice.info.has_groups || !((batch_clock *)b.clock.handle)->halted;
}

/* Queues a batch of steps and then reads the clock; with one part that is the only time the host waits. */
static int run_batch(solver *s, int length, eulermark_steps *steps) {
  const pace_rule rule = pace_of(s->clover, steps->end);
  batch_clock clock = {.now = s->past.now};
  session_write(&s->device, s->buffers.clock, &clock, CLOCK_HEADER);
  for (int queued = 0; queued < length && start_step(s, rule); queued++)
    take_step(s, (s->past.first_axis + queued) % 2);
  session_read(&s->device, &clock, s->buffers.clock, CLOCK_HEADER + length * (int64_t)sizeof(real));
  for (int i = 0; i < clock.taken; i++) steps->time_steps[steps->count++] = clock.lengths[i];
  s->past = (history){clock.now, (s->past.first_axis + clock.taken) % 2};
  return clock.halted;
}

static void finish_loading(solver *s) {
  const batch_clock running = {0};
  session_prefetch(&s->device, s->buffers.arrays, array_at(s, FUSED_ARRAYS).start.offset);
  session_write(&s->device, s->buffers.clock, &running, CLOCK_HEADER);
  fill_ghosts(s, gas_group());
  fill_ghosts(s, velocity_group());
  session_finish(&s->device, QUEUE_COMPUTE);
  s->ghosts_are_stale = false;
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  const int64_t wanted = steps->count;
  int halted = RUNNING;
  s->past = resume(s->past, s->clover, steps);
  if (s->ghosts_are_stale) finish_loading(s);
  if (wanted > 0) session_enter_phase(&s->device, PHASE_STEPS);
  for (steps->count = 0; steps->count < wanted && !halted && !session_error(&s->device);)
    halted = run_batch(s, (int)least_index(wanted - steps->count, BATCH_LENGTH), steps);
  s->kinetic_energy_is_stale = true;
  report_time(s->past.now, steps);
  return halted == HALTED_BY_SHORT_STEP ? STEP_TOO_SHORT : session_error(&s->device);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->ghosts_are_stale = true;
  if (field == FIELD_KINETIC_ENERGY) return NULL;
  return box_fields_write(&s->mover, array_at(s, cloverleaf_array_of(field)), first, count, values);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  solver *s = handle;
  if (field == FIELD_KINETIC_ENERGY && s->kinetic_energy_is_stale) {
    session_enter_phase(&s->device, PHASE_READ_BACK);
    launch(s, "kinetic_energy", s->cells);
    session_finish(&s->device, QUEUE_COMPUTE);
    s->kinetic_energy_is_stale = false;
  }
  const char *cause =
      box_fields_read(&s->mover, array_at(s, cloverleaf_array_of(field)), first, count, values);
  cloverleaf_clear_edges(s->problem, field, first, count, values);
  return cause;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const cloverleaf_problem *clover = problem->details;
  driver_harness *link = (driver_harness *)harness;
  solver *s = *handle = malloc(sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                clover,
                harness,
                own_points(clover->place),
                own_cells(clover->place),
                CLOVERLEAF_SOLVER.tiles(problem, &link->choice),
                .parameters = {.array = cloverleaf_layout(problem),
                               .place = clover->place,
                               .metrics = metrics_of(clover)}};
  kernel_source source;
  CLOVERLEAF_SOLVER.source(problem, &link->choice, &source);
  session *device = link->device = &s->device;
  session_open(device, &link->choice, &source);
  halo_link_open_for(&s->halos, problem, link, device, MOST_IN_A_GROUP);
  box_fields_open(&s->mover, device);
  s->buffers.arrays =
      session_allocate_reals(device, cloverleaf_array_count(link->choice.variant), problem->halo.size);
  s->buffers.maximum = s->buffers.clock = session_allocate(device, MEMORY_DEVICE, sizeof(batch_clock));
  return session_error(device);
}

static void destroy(void *handle) {
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(cloverleaf_driver_port, "cloverleaf", cloverleaf_supports, device.choice.info.name);
