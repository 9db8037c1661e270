/* The reference solver. It is written to be read, from `take_step` near the end back to the loops above it.
 *
 * The Euler equations say that mass, momentum and energy, U, change only by what flows between cells:
 *
 *     dU/dt = -sum over axes of (F at the high face - F at the low face) / width.
 *
 * One evaluation of the right-hand side is a stage:
 *   1. fill two layers of ghost cells, from the boundary conditions and the neighbouring parts;
 *   2. change to the primitive variables W: density, velocity and pressure;
 *   3. along each axis give W a limited slope in every cell (MUSCL), and so a value at each face;
 *   4. solve the Riemann problem between the two values at a face for the flux F (HLLC);
 *   5. add up the flux differences of all axes at once, with no splitting, and advance U.
 * A time step is one stage (forward Euler), or two or three (strong-stability-preserving Runge-Kutta).
 * MUSCL-Hancock is one stage, in which W moves half a step on by its slopes before the faces are taken.
 * Viscosity, a passive scalar and tracers are options, in euler_options.h. */
#include "reference/euler.h"

#include "reference/euler_options.h"
#include "reference/physics/hancock.h"
#include "reference/physics/hllc.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(GHOST_DEPTH == EULER_GHOST_DEPTH, "the harness lays out the ghosts that MUSCL needs");

static void apply_boundaries(solver *s, real time) {
  const int64_t *first = s->euler->first;
  for (int axis = 0; axis < DIM; axis++) {
    box line_starts = s->own;
    line_starts.upper[axis] = 1;
    EACH_CELL (i, j, k, line_starts)
      fill_some_ghosts(s->current + at(s, i, j, k), s->array.size, s->array.stride[axis], s->own.upper[axis],
                       s->sides, axis, first[0] + i, first[1] + j, first[2] + k, time, s->method.gas, 0,
                       LINE_GHOSTS);
  }
}

static void fill_corners(solver *s, real time) {
  const int64_t *first = s->euler->first;
  for (int second = 1; second < DIM; second++)
    for (int axis = 0; axis < second; axis++) {
      box plane_starts = s->own;
      plane_starts.upper[axis] = plane_starts.upper[second] = 1;
      EACH_CELL (i, j, k, plane_starts)
        fill_corner_ghosts(s->current + at(s, i, j, k), s->array.size, s->array.stride, s->own.upper,
                           s->sides, axis, second, first[0] + i, first[1] + j, first[2] + k, time,
                           s->method.gas);
    }
}

static void find_primitives(solver *s) {
  box cells = box_with_rim(s->own, GHOST_DEPTH);
  EACH_CELL (i, j, k, cells) {
    index64 cell = at(s, i, j, k);
    put(s, s->primitives, cell, primitive(get(s, s->current, cell), s->method.gas, s->euler->has_solids));
  }
}

static void find_slopes(solver *s, int stage, int axis, box cells) {
  index64 next = s->array.stride[axis];
  EACH_CELL (i, j, k, cells) {
    index64 cell = at(s, i, j, k);
    state below = get(s, s->primitives, cell - next), above = get(s, s->primitives, cell + next);
    put(s, s->slopes[axis], cell,
        limited_slope(below, get(s, s->primitives, cell), above, axis, s->euler->limiter,
                      s->euler->has_solids));
  }
  show(s, stage, SHOW_SLOPES, axis, s->slopes[axis]);
}

static void take_half_step(solver *s, real dt_over_dx) {
  box cells = box_with_rim(s->own, 1);
  EACH (axis, DIM) find_slopes(s, 0, axis, cells);
  EACH_CELL (i, j, k, cells) {
    index64 cell = at(s, i, j, k);
    cell_profile profile = {get(s, s->primitives, cell)};
    EACH (axis, DIM) profile.slope[axis] = get(s, s->slopes[axis], cell);
    profile = predict(profile, dt_over_dx, s->method, s->euler->has_solids);
    put(s, s->primitives, cell, profile.centre);
    EACH (axis, DIM) put(s, s->slopes[axis], cell, profile.slope[axis]);
  }
  show(s, 0, SHOW_PREDICTED, 0, s->primitives);
}

/* A cell holds the flux through its low face. */
static void find_fluxes(solver *s, int axis) {
  box cells = box_widened(s->own, axis, 0, 1);
  EACH_CELL (i, j, k, cells) {
    index64 cell = at(s, i, j, k), below = cell - s->array.stride[axis];
    state left = high_face(get(s, s->primitives, below), get(s, s->slopes[axis], below));
    state right = low_face(get(s, s->primitives, cell), get(s, s->slopes[axis], cell));
    put(s, s->fluxes, cell, hllc_flux(left, right, axis, s->method.gas, s->euler->has_solids));
    if (s->euler->scalar.wanted) s->mass_flows[axis * s->array.size + cell] = s->fluxes[cell];
  }
}

static void update(solver *s, int stage, real dt_over_dx) {
  real weight = stage_of(s->euler->integrator, stage).weight;
  EACH_CELL (i, j, k, s->own) {
    index64 cell = at(s, i, j, k);
    state u =
        euler_step(get(s, s->current, cell), get(s, s->outflow, cell), dt_over_dx, s->euler->has_solids);
    put(s, s->current, cell, stage == 0 ? u : blend(get(s, s->start, cell), u, weight));
  }
}

static real fastest_signal(const solver *s) {
  real fastest = 0;
  EACH_CELL (i, j, k, s->own) {
    index64 cell = at(s, i, j, k);
    state u = get(s, s->current, cell), start = get(s, s->start, cell);
    fastest =
        greater(fastest, euler_is_viscous(s->euler)
                             ? viscous_signal_speed(u, start, s->method, s->viscous, s->euler->has_solids)
                             : signal_speed(u, start, s->method, s->euler->has_solids));
  }
  return fastest;
}

static const char *take_step(solver *s, step_clock now) {
  bool predicts = s->euler->integrator == EULERMARK_HANCOCK;
  memcpy(s->start, s->current, s->fields * s->array.size * sizeof(real));
  for (int stage = 0; stage < integrator_stages(s->euler->integrator); stage++) {
    real time = stage_time(now, stage_of(s->euler->integrator, stage).time_fraction);
    if (!exchange_halos(s)) return "the halo exchange failed";
    apply_boundaries(s, time);
    if (predicts) fill_corners(s, time);
    find_primitives(s);
    show(s, stage, SHOW_PRIMITIVES, 0, s->primitives);
    if (predicts) take_half_step(s, now.dt_over_dx);
    EACH (axis, DIM) {
      if (!predicts) find_slopes(s, stage, axis, box_widened(s->own, axis, 1, 1));
      find_fluxes(s, axis);
      show(s, stage, SHOW_FLUXES, axis, s->fluxes);
      sum_outflow(s, axis);
    }
    if (s->euler->scalar.wanted) carry_scalar(s, stage, time, now.dt_over_dx);
    update(s, stage, now.dt_over_dx);
    show(s, stage, SHOW_STATE, 0, s->current);
  }
  return close_step(s, now);
}

USES_FMA static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  step_limits limits = limits_of(s->euler, steps->end);
  step_clock now = clock_of(steps);
  int64_t wanted = steps->count;
  const char *cause = s->was_written && s->euler->tracers.wanted ? start_tracers(s, now) : NULL;
  s->was_written = false;
  for (steps->count = 0; steps->count < wanted && !now.finished && !cause; steps->count++) {
    double stable = stable_step(fastest_signal(s), limits);
    if (s->problem->parts > 1 && s->harness->reduce_minimum(s->harness->context, &stable))
      return "the time step could not be reduced";
    if (stable == 0) break;
    now = begin_step(now, (real)stable, limits);
    steps->time_steps[steps->count] = now.dt;
    cause = take_step(s, now);
  }
  report_clock(now, steps);
  return cause || !s->euler->tracers.wanted ? cause : flock_report_home(&s->tracers);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->was_written = true;
  if (field >= s->fields) {
    memcpy(flock_field(&s->tracers, field - s->fields) + first, values, count * sizeof(real));
    return NULL;
  }
  for (row_run run = {0}; box_next_run(s->own, first, count, &run);) {
    index64 row = field * s->array.size + at(s, run.cell[0], run.cell[1], run.cell[2]);
    for (index64 i = 0; i < run.length; i++)
      s->start[row + i] = s->current[row + i] = ((const real *)values)[run.done + i];
  }
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  if (field >= s->fields) {
    memcpy(values, flock_field(&s->tracers, field - s->fields) + first, count * sizeof(real));
    return NULL;
  }
  for (row_run run = {0}; box_next_run(s->own, first, count, &run);) {
    index64 row = field * s->array.size + at(s, run.cell[0], run.cell[1], run.cell[2]);
    memcpy((real *)values + run.done, s->current + row, run.length * sizeof(real));
  }
  return NULL;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const eulermark_euler *euler = problem->details;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                euler,
                harness,
                scheme_of(euler),
                .own = box_of_extents(euler->cells),
                .array = euler_layout(problem),
                .fields = euler_grid_fields(euler),
                .processor = host_processor_name(),
                .viscous = grid_transport_of(euler),
                .rim = rim_plan_of(problem)};
  if (euler->tracers.wanted && !flock_open(&s->tracers, problem, harness)) return "out of memory";
  for (int side = 0; side < 2 * DIM; side++) s->sides[side] = boundary_of(&euler->boundary[side]);

  index64 length = s->fields * s->array.size, sent = s->fields * problem->halo.send_count;
  size_t bytes =
      (euler_reference_values(problem) + sent + s->fields * problem->halo.receive_count) * sizeof(real);
  if (!(s->start = malloc(bytes))) return "out of memory";
  memset(s->start, 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  s->current = s->start + length;
  s->primitives = s->current + length;
  s->fluxes = s->primitives + length;
  s->outflow = s->fluxes + length;
  EACH (axis, DIM)
    s->slopes[axis] = s->outflow + (1 + axis % euler_slope_arrays(euler->integrator, DIM)) * length;
  s->mass_flows = s->slopes[DIM - 1] + length;
  s->sent = s->mass_flows + (euler->scalar.wanted ? DIM * s->array.size : 0);
  s->received = s->sent + sent;
  return NULL;
}

static void destroy(void *handle) {
  flock_close(&((solver *)handle)->tracers);
  free(((solver *)handle)->start);
  free(handle);
}

DEFINE_PORT(euler_reference_port, "reference", euler_supports, processor.text);
