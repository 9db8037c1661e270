/* Orders miniWeather's kernels into time steps, on any backend. The time step is fixed, so with one part the
 * host never waits between steps. */
#include "kernels/workloads/miniweather/weather_port.h"

#include "kernels/box_fields.h"
#include "reference/physics/host.h"

#include "kernels/workloads/miniweather/arguments.h"
#include "reference/miniweather/constants.h"
#include "reference/port_table.h"
#include "support/host.h"

typedef struct {
  const eulermark_problem *problem;
  const weather_problem *part;
  const eulermark_harness *harness;
  session device;
  halo_link halos;
  box_fields fields;
  sweep_parameters parameters;
  device_buffer rows, state, between, fluxes;
  bool is_loading;
} solver;

static int64_t state_bytes(const solver *s) {
  return AIR_FIELDS * s->parameters.array.size * (int64_t)sizeof(real);
}

static void show(solver *s, int stage, const char *kernel, bool fluxes, device_buffer array) {
  if (!s->harness->inspect || session_error(&s->device)) return;
  void *copy = host_allocate(state_bytes(s), &s->device.error);
  session_read(&s->device, copy, array, state_bytes(s));
  if (!session_error(&s->device)) weather_show(s->problem, s->harness, stage, kernel, fluxes, copy);
  free(copy);
}

static void staged_sweep(solver *s, int axis, int first_stage) {
  const weather_kernels *names = &WEATHER_KERNELS[axis];
  for (int n = 0, stage = first_stage; n < SWEEP_STAGES; n++, stage++) {
    const box cells = weather_stage_cells(s->part, axis, stage);
    const sweep_buffers b = {s->rows, s->state, n + 1 == SWEEP_STAGES ? s->state : s->between,
                             n == 0 ? s->state : s->between, s->fluxes};
    const kernel_arguments arguments = ARGUMENTS(s->parameters, b);
    s->parameters.stage = s->parameters.rates[n];
    for (int side = 0; side < 2; side++)
      session_map(&s->device, names->ghosts, weather_ghosts(s->part, cells, axis, side), arguments);
    session_map(&s->device, names->flux, box_widened(cells, axis, 0, 1), arguments);
    show(s, stage, names->flux, true, b.fluxes);
    session_map(&s->device, names->update, cells, arguments);
    show(s, stage, names->update, false, b.output);
  }
}

/* The first sweep of a step leaves its result in `between`, and the second brings it back. */
static void fused_sweep(solver *s, int axis, int first_stage) {
  const int last_stage = first_stage + SWEEP_STAGES - 1;
  const box cells = weather_stage_cells(s->part, axis, last_stage);
  const sweep_buffers b = {s->rows, first_stage ? s->between : s->state, first_stage ? s->state : s->between,
                           .input = {0}};
  session_tiles(&s->device, WEATHER_KERNELS[axis].sweep, cells,
                weather_sweep_shape(s->problem, &s->device.choice, axis, cells), ARGUMENTS(s->parameters, b));
  show(s, last_stage, WEATHER_KERNELS[axis].sweep, false, b.output);
}

static const char *take_step(void *handle, double dt, int first_axis) {
  solver *s = handle;
  if (s->problem->parts > 1) halo_link_exchange(&s->halos, s->state, NULL, NULL);
  for (int n = 0; n < 2; n++) {
    set_sweep_rates(&s->parameters, s->part, first_axis ^ n, dt);
    (s->device.choice.variant == VARIANT_STAGED ? staged_sweep : fused_sweep)(s, first_axis ^ n,
                                                                              n * SWEEP_STAGES);
  }
  return session_error(&s->device);
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  if (s->is_loading) session_prefetch(&s->device, s->state, state_bytes(s));
  s->is_loading = false;
  if (steps->count > 0) session_enter_phase(&s->device, PHASE_STEPS);
  const char *cause = weather_advance(s->problem, s->harness, steps, take_step, s);
  session_finish(&s->device, QUEUE_COMPUTE);
  return cause ? cause : session_error(&s->device);
}

static box_field field_of(const solver *s, int field) {
  return box_field_in(&s->fields, s->state, field, s->parameters.array, weather_own_cells(s->part));
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->is_loading = true;
  return box_fields_write(&s->fields, field_of(s, field), first, count, values);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  solver *s = handle;
  return box_fields_read(&s->fields, field_of(s, field), first, count, values);
}

static void allocate_buffers(solver *s) {
  session *device = &s->device;
  const int64_t length = s->parameters.array.size;
  s->state = session_allocate_reals(device, AIR_FIELDS, length);
  s->between = session_allocate_reals(device, AIR_FIELDS, length);
  if (device->choice.variant == VARIANT_STAGED)
    s->fluxes = session_allocate_reals(device, AIR_FIELDS, length);

  row_background *rows = background_rows(s->problem);
  if (!rows) session_fail(device, "out of memory");
  s->rows = session_allocate(device, MEMORY_DEVICE, background_bytes(s->part));
  session_write(device, s->rows, rows, background_bytes(s->part));
  free(rows);
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  driver_harness *link = (driver_harness *)harness;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem, problem->details, harness, .parameters = sweep_parameters_of(problem)};
  kernel_source source;
  WEATHER_SOLVER.source(problem, &link->choice, &source);
  session_open(&s->device, &link->choice, &source);
  link->device = &s->device;
  halo_link_open(&s->halos, problem, link, &s->device);
  box_fields_open(&s->fields, &s->device);
  allocate_buffers(s);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(weather_driver_port, "miniweather", weather_supports, device.choice.info.name);
