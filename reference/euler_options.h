/* The reference solver's options: viscosity, a passive scalar and tracers. docs/viscous.md has their schemes.
 */
#pragma once

#include "reference/euler_solver.h"
#include "reference/physics/scalar.h"
#include "reference/physics/viscous_grid.h"

static bool fill_rim(solver *s, real time) {
  if (!exchange_halos(s)) return false;
  for (int n = 0; n < s->rim.count; n++)
    EACH_CELL (i, j, k, s->rim.lines[n]) {
      rim_line line = rim_line_at(s->rim.passes[n], s->sides, i, j, k, time);
      fill_rim_ghosts(s->current, s->rim.passes[n], line, &s->sides[line.side],
                      side_options_of(s->euler, line.side), s->method.gas);
    }
  return true;
}

static motion_profile profile_across(const solver *s, const real *motions, index64 cell, int axis) {
  motion_profile profile = {get(s, motions, cell)};
  EACH (d, DIM)
    if (d != axis)
      profile.span[d] = motion_span(get(s, motions, cell - s->array.stride[d]), profile.centre,
                                    get(s, motions, cell + s->array.stride[d]), s->euler->has_solids);
  return profile;
}

/* One forward Euler step of the viscous terms alone. */
static void diffuse(solver *s, real dt_over_dx) {
  const int solids = s->euler->has_solids;
  real *motions = s->primitives;
  box cells = box_with_rim(s->own, 1);
  memcpy(s->start, s->current, VARIABLES * s->array.size * sizeof(real));
  EACH_CELL (i, j, k, cells)
    put(s, motions, at(s, i, j, k), motion_of(get(s, s->start, at(s, i, j, k)), s->method.gas, solids));
  for (int axis = 0; axis < DIM; axis++) {
    box faces = box_widened(s->own, axis, 0, 1);
    EACH_CELL (i, j, k, faces) {
      index64 cell = at(s, i, j, k);
      put(s, s->fluxes, cell,
          viscous_face_flux(profile_across(s, motions, cell - s->array.stride[axis], axis),
                            profile_across(s, motions, cell, axis), axis, s->method, s->viscous, solids));
    }
    sum_outflow(s, axis);
  }
  EACH_CELL (i, j, k, s->own) {
    index64 cell = at(s, i, j, k);
    put(s, s->current, cell,
        viscous_step(get(s, s->start, cell), get(s, s->outflow, cell), dt_over_dx, solids));
  }
  show(s, integrator_stages(s->euler->integrator), SHOW_STATE, 0, s->current);
}

/* One stage, on the flows of mass that the gas is about to take. */
static void carry_scalar(solver *s, int stage, real time, real dt_over_dx) {
  const index64 size = s->array.size;
  real *scalars = s->primitives, *amounts = s->current + SCALAR_FIELD * size;
  box cells = box_with_rim(s->own, GHOST_DEPTH);
  EACH_CELL (i, j, k, cells) scalars[at(s, i, j, k)] = scalar_of(s->current, size, at(s, i, j, k));
  for (int n = 0; n < s->rim.count; n++)
    EACH_CELL (i, j, k, s->rim.lines[n]) {
      rim_line line = rim_line_at(s->rim.passes[n], s->sides, i, j, k, time);
      fill_scalar_ghosts(scalars, s->rim.passes[n], line, s->sides[line.side].kind,
                         side_options_of(s->euler, line.side));
    }
  scalar_view view = {scalars,   s->current, s->array, s->method, scalar_steepness(s->euler->limiter),
                      dt_over_dx};
  EACH_CELL (i, j, k, s->own) {
    index64 cell = at(s, i, j, k);
    real flows[2 * DIM];
    EACH (face, 2 * DIM)
      flows[face] = s->mass_flows[face / 2 * size + cell + face % 2 * s->array.stride[face / 2]];
    real amount = scalar_step(view, cell, flows, s->euler->integrator == EULERMARK_HANCOCK);
    amounts[cell] = stage == 0 ? amount
                               : scalar_blend(s->start[SCALAR_FIELD * size + cell], amount,
                                              stage_of(s->euler->integrator, stage).weight);
  }
  show(s, stage, SHOW_SCALAR, 0, s->current);
}

static const char *move_tracers(solver *s, real time, real dt_over_dx) {
  tracer_flock *flock = &s->tracers;
  if (!fill_rim(s, time)) return "the halo exchange failed";
  for (tracer *t = flock->list; t < flock->list + flock->count; t++)
    *t = tracer_step(flock->frame, s->current, *t, dt_over_dx, s->euler->has_solids);
  return flock_migrate(flock);
}

static const char *start_tracers(solver *s, step_clock now) {
  const char *cause = flock_release(&s->tracers);
  return cause ? cause : move_tracers(s, time_after(now), 0);
}

/* What follows the last stage of a step. */
static const char *close_step(solver *s, step_clock now) {
  if (euler_is_viscous(s->euler)) {
    if (!fill_rim(s, time_after(now))) return "the halo exchange failed";
    diffuse(s, now.dt_over_dx);
  }
  return s->euler->tracers.wanted ? move_tracers(s, time_after(now), now.dt_over_dx) : NULL;
}
