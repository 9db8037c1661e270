/* Orders the kernels of viscosity, the scalar and tracers, for the Euler driver. */
#pragma once

#include "kernels/workloads/euler/euler_port.h"
#include "kernels/workloads/euler/option_arguments.h"
#include "reference/tracer_flock.h"

typedef struct {
  const eulermark_euler *euler;
  session *device;
  halo_link *halos;
  box own;
  rim_plan rim;
  rim_buffers sides;
  option_parameters parameters;
  option_buffers buffers;
  tracer_flock tracers;
  device_buffer list; /* of tracers */
  int64_t list_capacity;
  bool list_is_ahead; /* of the host's */
} euler_options;

/* `staged` has the flows of mass among its fluxes; `fused` keeps them where it finds an array for fluxes. */
static void open_scalar(euler_options *o, stage_buffers *stage) {
  const layout array = o->parameters.array;
  bool staged = o->device->choice.variant == VARIANT_STAGED;
  if (!staged) stage->fluxes = session_allocate_reals(o->device, 2 * DIM, array.size);
  o->buffers.flows = stage->fluxes;
  o->buffers.scalars = session_allocate_reals(o->device, 1, array.size);
  for (int face = 0; face < 2 * DIM; face++)
    o->parameters.flows[face] =
        staged ? face / 2 * array.size * VARIABLES + face % 2 * array.stride[face / 2] : face * array.size;
}

/* With viscosity the stages are not the last to change the state, so their signal speeds are set aside. */
static void options_open(euler_options *o, halo_link *halos, device_buffer sides, stage_buffers *stage) {
  const eulermark_problem *problem = halos->problem;
  const eulermark_euler *euler = problem->details;
  session *device = halos->device;
  *o =
      (euler_options){euler,
                      device,
                      halos,
                      box_of_extents(euler->cells),
                      rim_plan_of(problem),
                      {.sides = sides, .clock = stage->clock},
                      {euler_layout(problem), .method = scheme_of(euler), .viscous = grid_transport_of(euler),
                       .steepness = scalar_steepness(euler->limiter), .solids = euler->has_solids},
                      {.clock = stage->clock, .maximum = stage->maximum},
                      .list_capacity = 0};
  if (!euler_is_viscous(euler) && !euler->scalar.wanted && !euler->tracers.wanted) return;
  side_options options[2 * DIM];
  for (int side = 0; side < 2 * DIM; side++) options[side] = side_options_of(euler, side);
  o->sides.options = session_allocate(device, MEMORY_DEVICE, sizeof options);
  session_write(device, o->sides.options, options, sizeof options);
  if (euler_is_viscous(euler)) {
    stage->maximum = session_allocate(device, MEMORY_DEVICE, sizeof(real));
    session_write(device, stage->maximum, &(real){0}, sizeof(real));
  }
  if (euler->scalar.wanted) open_scalar(o, stage);
  if (euler->tracers.wanted && !flock_open(&o->tracers, problem, &halos->harness->callbacks))
    session_fail(device, "out of memory");
}

static void map_rim(euler_options *o, const char *kernel, device_buffer values, real time_fraction) {
  o->sides.values = values;
  for (int n = 0; n < o->rim.count; n++) {
    rim_parameters p = {o->rim.passes[n], o->parameters.method.gas, time_fraction};
    session_map(o->device, kernel, o->rim.lines[n], ARGUMENTS(p, o->sides));
  }
}

static void fill_rim(euler_options *o, device_buffer states) {
  if (o->halos->problem->parts > 1) halo_link_exchange(o->halos, states, NULL, NULL);
  map_rim(o, "rim", states, 1);
}

static void map_option(euler_options *o, const char *kernel, box cells) {
  session_map(o->device, kernel, cells, ARGUMENTS(o->parameters, o->buffers));
}

/* Follows a stage of the gas. Returns the kernel that wrote the scalar. */
static const char *carry_scalar(euler_options *o, int stage, const stage_buffers *gas) {
  const char *kernel = euler_scalar_kernel(o->euler->integrator, stage);
  o->buffers.input = gas->input;
  o->buffers.start = gas->start;
  o->buffers.output = gas->output;
  o->parameters.weight = stage_of(o->euler->integrator, stage).weight;
  map_option(o, "scalar_values", box_with_rim(o->own, GHOST_DEPTH));
  map_rim(o, "scalar_rim", o->buffers.scalars, stage_of(o->euler->integrator, stage).time_fraction);
  map_option(o, kernel, o->own);
  return kernel;
}

static void diffuse(euler_options *o, device_buffer from, device_buffer to) {
  o->buffers.input = from;
  o->buffers.output = to;
  fill_rim(o, from);
  const char *kernel = euler_viscous_kernel(o->halos->problem, &o->device->choice);
  launch_shape shape = euler_viscous_shape(o->halos->problem, &o->device->choice);
  if (shape.group_size)
    session_tiles(o->device, kernel, o->own, shape, ARGUMENTS(o->parameters, o->buffers));
  else
    map_option(o, kernel, o->own);
  if (o->euler->scalar.wanted) map_option(o, "scalar_copy", o->own);
}

static void fail_if(euler_options *o, const char *cause) {
  if (cause) session_fail(o->device, cause);
}

static void upload_tracers(euler_options *o) {
  if (o->list_capacity < o->tracers.count) {
    o->list_capacity = o->tracers.capacity;
    o->list = session_allocate(o->device, MEMORY_DEVICE, o->list_capacity * (int64_t)sizeof(tracer));
  }
  session_write(o->device, o->list, o->tracers.list, o->tracers.count * (int64_t)sizeof(tracer));
}

static void download_tracers(euler_options *o) {
  session_read(o->device, o->tracers.list, o->list, o->tracers.count * (int64_t)sizeof(tracer));
}

/* A lone part leaves its tracers on the device. */
static void move_tracers(euler_options *o, device_buffer states, bool moves) {
  tracer_parameters p = {o->tracers.frame, moves, o->euler->has_solids};
  tracer_buffers b = {states, o->list, o->buffers.clock};
  fill_rim(o, states);
  session_map(o->device, "tracers", range_of(o->tracers.count), ARGUMENTS(p, b));
  o->list_is_ahead = moves;
  if (o->halos->problem->parts == 1) return;
  download_tracers(o);
  if (!session_error(o->device)) fail_if(o, flock_migrate(&o->tracers));
  upload_tracers(o);
}

/* For a state that has just been written. */
static void options_start(euler_options *o, device_buffer states, step_clock now) {
  o->buffers.input = states;
  if (euler_is_viscous(o->euler)) map_option(o, "viscous_search", o->own);
  if (!o->euler->tracers.wanted || session_error(o->device)) return;
  session_write(o->device, buffer_at(o->buffers.clock, offsetof(device_clock, now)), &now, sizeof now);
  fail_if(o, flock_release(&o->tracers));
  upload_tracers(o);
  move_tracers(o, states, false);
}

static void report_tracers(euler_options *o) {
  if (!o->list_is_ahead) return;
  o->list_is_ahead = false;
  if (o->halos->problem->parts == 1) download_tracers(o);
  if (!session_error(o->device)) fail_if(o, flock_report_home(&o->tracers));
}

/* Parts are read one by one, so they must pass their tracers home while they are still together. */
static void options_pause(euler_options *o) {
  if (o->halos->problem->parts > 1) report_tracers(o);
}

/* Null unless the field is the tracers'. */
static real *tracer_field(euler_options *o, int field) {
  report_tracers(o);
  return field < euler_grid_fields(o->euler) ? NULL
                                             : flock_field(&o->tracers, field - euler_grid_fields(o->euler));
}
