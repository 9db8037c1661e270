/* Orders the Euler kernels into time steps, on any backend. */
#include "kernels/workloads/euler/euler_port.h"

#include "kernels/box_fields.h"
#include "kernels/clock_driver.h"
#include "kernels/common_arguments.h"
#include "kernels/workloads/euler/arguments.h"
#include "kernels/workloads/euler/options_driver.h"
#include "reference/euler.h"
#include "reference/euler_constants.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>

typedef struct {
  const eulermark_problem *problem;
  const eulermark_euler *euler;
  const eulermark_harness *harness;
  session device;
  halo_link halos;
  launch_shape shape;
  box own, interior; /* the interior reads no ghost from another part */
  int stages, stage;
  bool predicts;
  stage_parameters parameters;
  stage_buffers buffers;
  device_buffer states[3]; /* the first holds the solution between steps */
  device_buffer sides, clock;
  box_fields fields;
  euler_options options;
  bool signal_is_stale;
} solver;

static int64_t state_bytes(const solver *s) {
  return VARIABLES * s->parameters.array.size * (int64_t)sizeof(real);
}

static void show(solver *s, int stage, const char *kernel, euler_array kind, int axis, device_buffer array) {
  if (!s->harness->inspect || session_error(&s->device)) return;
  int64_t bytes = state_bytes(s) / VARIABLES * (VARIABLES + (kind == SHOW_SCALAR));
  void *copy = host_allocate(bytes, &s->device.error);
  session_read(&s->device, copy, array, bytes);
  if (!session_error(&s->device)) euler_show(s->problem, s->harness, stage, kernel, kind, axis, copy);
  free(copy);
}

/* With `sides` false, only the corners: they are made from the ghosts that other parts send. */
static void apply_boundaries(solver *s, int stage, bool sides) {
  boundary_parameters p = {.array = s->parameters.array,
                           .gas = s->parameters.method.gas,
                           .time_fraction = stage_of(s->euler->integrator, stage).time_fraction};
  boundary_buffers b = {s->buffers.input, s->sides, s->clock};
  int64_t lines = 0, planes = 0;
  for (int axis = 0; axis < 3; axis++) {
    p.first[axis] = s->euler->first[axis];
    p.cells[axis] = s->euler->cells[axis];
    if (axis < DIM) lines += box_size(s->own) / p.cells[axis];
    if (2 - axis < DIM * (DIM - 1) / 2) planes += p.cells[axis];
  }
  if (sides)
    session_map(&s->device, "boundaries", range_of(lines * euler_indices_for_a_line(&s->device.choice)),
                ARGUMENTS(p, b));
  if (s->predicts) session_map(&s->device, "corners", range_of(planes), ARGUMENTS(p, b));
}

static void search_signal_speed(solver *s, device_buffer state, device_buffer start) {
  stage_buffers b = s->buffers;
  b.input = state;
  b.start = start;
  session_map(&s->device, "signal_speed_search", s->own, ARGUMENTS(s->parameters, b));
}

/* Runs a staged kernel along one axis, and gives the array of that axis's slopes. */
static device_buffer map_along(solver *s, const char *kernel, int axis, box cells) {
  stage_parameters p = s->parameters;
  stage_buffers b = s->buffers;
  p.axis = axis;
  p.axis_stride = p.array.stride[axis];
  if (s->predicts) b.slopes = buffer_at(b.slopes, axis * state_bytes(s));
  session_map(&s->device, kernel, cells, ARGUMENTS(p, b));
  return b.slopes;
}

static void find_slopes(solver *s, int axis, box cells) {
  const char *muscl = MUSCL_KERNELS[s->euler->limiter];
  show(s, s->stage, muscl, SHOW_SLOPES, axis, map_along(s, muscl, axis, cells));
}

static void staged_stage(solver *s, int stage) {
  const char *update = euler_update_kernel(VARIANT_STAGED, s->euler->integrator, stage);
  kernel_arguments arguments = ARGUMENTS(s->parameters, s->buffers);
  session_map(&s->device, "primitives", box_with_rim(s->own, GHOST_DEPTH), arguments);
  show(s, stage, "primitives", SHOW_PRIMITIVES, 0, s->buffers.primitives);
  if (s->predicts) {
    for (int axis = 0; axis < DIM; axis++) find_slopes(s, axis, box_with_rim(s->own, 1));
    session_map(&s->device, "predictor", box_with_rim(s->own, 1), arguments);
    show(s, stage, "predictor", SHOW_PREDICTED, 0, s->buffers.primitives);
  }
  for (int axis = 0; axis < DIM; axis++) {
    if (!s->predicts) find_slopes(s, axis, box_widened(s->own, axis, 1, 1));
    map_along(s, HLLC_KERNELS[axis], axis, box_widened(s->own, axis, 0, 1));
    show(s, stage, HLLC_KERNELS[axis], SHOW_FLUXES, axis,
         buffer_at(s->buffers.fluxes, axis * state_bytes(s)));
  }
  session_map(&s->device, update, s->own, arguments);
  show(s, stage, update, SHOW_STATE, 0, s->buffers.output);
  if (stage + 1 == s->stages && !euler_is_viscous(s->euler))
    search_signal_speed(s, s->buffers.output, s->buffers.input);
}

static const char *fused_kernel(const solver *s, int stage) {
  return euler_update_kernel(VARIANT_FUSED, s->euler->integrator, stage);
}

static void fused_stage(solver *s, box cells) {
  session_tiles(&s->device, fused_kernel(s, s->stage), cells, s->shape, ARGUMENTS(s->parameters, s->buffers));
}

static void run_interior(void *handle) {
  solver *s = handle;
  apply_boundaries(s, s->stage, true);
  if (s->device.choice.variant == VARIANT_FUSED) fused_stage(s, s->interior);
}

/* The cells outside the interior, as a slab on each side. */
static void run_rind(solver *s) {
  box rest = s->own;
  for (int axis = DIM - 1; axis >= 0; axis--) {
    box low = rest, high = rest;
    rest.lower[axis] = low.upper[axis] = s->interior.lower[axis];
    rest.upper[axis] = high.lower[axis] = s->interior.upper[axis];
    fused_stage(s, low);
    fused_stage(s, high);
  }
}

/* Across the march a slab is a whole tile thick, since a thinner one would cost as much. */
static box find_interior(const solver *s) {
  box interior = s->own;
  for (int axis = 0; axis < DIM; axis++) {
    int64_t depth = axis == DIM - 1 ? GHOST_DEPTH : most_index(s->shape.tile[axis], GHOST_DEPTH);
    if (s->euler->boundary[2L * axis].kind == EULERMARK_EXCHANGE)
      interior.lower[axis] = least_index(depth, interior.upper[axis]);
    if (s->euler->boundary[2L * axis + 1].kind == EULERMARK_EXCHANGE)
      interior.upper[axis] = most_index(interior.upper[axis] - depth, interior.lower[axis]);
  }
  return interior;
}

static void run_stage(solver *s, int stage) {
  s->stage = stage;
  if (s->problem->parts > 1) {
    halo_link_exchange(&s->halos, s->buffers.input, run_interior, s);
    apply_boundaries(s, stage, false);
  } else {
    run_interior(s);
  }
  if (s->device.choice.variant == VARIANT_STAGED) {
    staged_stage(s, stage);
    return;
  }
  run_rind(s);
  show(s, stage, fused_kernel(s, stage), SHOW_STATE, 0, s->buffers.output);
}

static void swap_states(solver *s) {
  device_buffer kept = s->states[0];
  s->states[0] = s->states[1];
  s->states[1] = kept;
}

/* A step of one stage ends in the other array, and so does the pass for viscosity. */
static void forget_step(void *handle) {
  solver *s = handle;
  if ((s->stages == 1) != euler_is_viscous(s->euler)) swap_states(s);
}

/* A stage cannot overwrite its input, but the last may overwrite the start, of which it reads only its own
 * cell. */
static void run_stages(void *handle) {
  solver *s = handle;
  int stages = s->stages;
  for (int stage = 0; stage < stages; stage++) {
    s->parameters.weight = stage_of(s->euler->integrator, stage).weight;
    s->buffers.start = s->states[0];
    s->buffers.input = s->states[stage];
    s->buffers.output = s->states[stages == 1 ? 1 : (stage + 1) % stages];
    run_stage(s, stage);
    if (s->euler->scalar.wanted)
      show(s, stage, carry_scalar(&s->options, stage, &s->buffers), SHOW_SCALAR, 0, s->buffers.output);
  }
  if (stages == 1) swap_states(s);
  if (euler_is_viscous(s->euler)) {
    diffuse(&s->options, s->states[0], s->states[1]);
    swap_states(s);
    show(s, stages, euler_viscous_kernel(s->problem, &s->device.choice), SHOW_STATE, 0, s->states[0]);
  }
  if (s->euler->tracers.wanted) move_tracers(&s->options, s->states[0], true);
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  const clock_driver clock = {&s->device, s->problem, s->harness, s->clock, run_stages, forget_step, s};
  if (s->signal_is_stale) {
    session_prefetch(&s->device, s->states[0], state_bytes(s));
    clock_driver_clear(&clock);
    search_signal_speed(s, s->states[0], s->states[0]);
    options_start(&s->options, s->states[0], clock_of(steps));
    session_finish(&s->device, QUEUE_COMPUTE);
    s->signal_is_stale = false;
  }
  clock_driver_advance(&clock, limits_of(s->euler, steps->end), steps);
  options_pause(&s->options);
  return session_error(&s->device);
}

static box_field field_of(solver *s, int field) {
  return box_field_in(&s->fields, s->states[0], field, s->parameters.array, s->own);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->signal_is_stale = true;
  real *moved = tracer_field(&s->options, field);
  if (moved) memcpy(moved + first, values, count * sizeof(real));
  return moved ? session_error(&s->device)
               : box_fields_write(&s->fields, field_of(s, field), first, count, values);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  solver *s = handle;
  const real *moved = tracer_field(&s->options, field);
  if (moved) memcpy(values, moved + first, count * sizeof(real));
  return moved ? session_error(&s->device)
               : box_fields_read(&s->fields, field_of(s, field), first, count, values);
}

static void allocate_buffers(solver *s) {
  session *device = &s->device;
  int64_t length = s->parameters.array.size;
  for (int i = 0; i < euler_state_arrays(s->euler->integrator); i++)
    s->states[i] = session_allocate_reals(device, euler_grid_fields(s->euler), length);
  if (device->choice.variant == VARIANT_STAGED) {
    s->buffers.primitives = session_allocate_reals(device, VARIABLES, length);
    s->buffers.slopes =
        session_allocate_reals(device, euler_slope_arrays(s->euler->integrator, DIM) * VARIABLES, length);
    s->buffers.fluxes = session_allocate_reals(device, DIM * VARIABLES, length);
  }
  s->buffers.maximum = s->buffers.clock = s->clock =
      session_allocate(device, MEMORY_DEVICE, sizeof(device_clock));
  box_fields_open(&s->fields, device);

  boundary sides[2 * DIM];
  for (int side = 0; side < 2 * DIM; side++) sides[side] = boundary_of(&s->euler->boundary[side]);
  s->sides = session_allocate(device, MEMORY_DEVICE, sizeof sides);
  session_write(device, s->sides, sides, sizeof sides);
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const eulermark_euler *euler = problem->details;
  driver_harness *link = (driver_harness *)harness;
  const device_choice *choice = &link->choice;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                euler,
                harness,
                .shape = euler_fused_shape(problem, choice),
                .stages = integrator_stages(euler->integrator),
                .predicts = euler->integrator == EULERMARK_HANCOCK,
                .own = box_of_extents(euler->cells),
                .parameters = {.array = euler_layout(problem),
                               .method = scheme_of(euler),
                               .limiter = euler->limiter,
                               .solids = euler->has_solids}};
  kernel_source source;
  euler_kernel_source(problem, choice, &source);
  session_open(&s->device, choice, &source);
  link->device = &s->device;
  s->interior = find_interior(s);
  halo_link_open_for(&s->halos, problem, link, &s->device, euler_grid_fields(euler));
  allocate_buffers(s);
  options_open(&s->options, &s->halos, s->sides, &s->buffers);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  flock_close(&((solver *)handle)->options.tracers);
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(euler_driver_port, "euler", euler_supports, device.choice.info.name);
