/* The map kernels for viscosity, the scalar and tracers. A program that is compiled for one problem holds
 * only those that it uses. */
#pragma once

#include "kernels/workloads/euler/option_arguments.h"
#include "kernels/workloads/euler/step_kernels.h"

#if !HAS_GROUPS || VISCOUS || TRACERS
INLINE void rim_at(index64 i, index64 j, index64 k, rim_parameters p, rim_buffers b) {
  rim_line line = rim_line_at(p.pass, b.sides, i, j, k, time_after(b.clock->now));
  fill_rim_ghosts(b.values, p.pass, line, &b.sides[line.side], b.options[line.side], p.gas);
}
MAP_KERNEL(rim, rim_parameters, rim_buffers)
#endif

#if !HAS_GROUPS || VISCOUS
/* A cell and its neighbours, x fastest. */
#define NEAR_STEP(axis) ((axis) == 0 ? 1 : (axis) == 1 ? 3 : 9)
#define NEAR_CENTRE (NEAR_STEP(DIM - 1) * 3 / 2)
typedef struct {
  state at[2 * NEAR_CENTRE + 1];
} neighbourhood;

/* Sets `near` to `value`, an expression of the offsets x, y and z. No stencil reads the corners of a cube. */
#define GATHER_NEIGHBOURS(near, value)                                                                       \
  EACH (layer, DIM > 2 ? 3 : 1)                                                                              \
    EACH (line, DIM > 1 ? 3 : 1)                                                                             \
      EACH (column, 3) {                                                                                     \
        const int x = column - 1, y = line - (DIM > 1), z = layer - (DIM > 2);                               \
        if (x * y * z == 0) (near).at[column + 3 * line + 9 * layer] = (value);                              \
      }

INLINE motion_profile profile_near(const neighbourhood *near, int place, int axis, int solids) {
  motion_profile profile = {near->at[place]};
  EACH (d, DIM)
    if (d != axis)
      profile.span[d] =
          motion_span(near->at[place - NEAR_STEP(d)], profile.centre, near->at[place + NEAR_STEP(d)], solids);
  return profile;
}

/* Finds each face's flux for both its cells, which costs less than passing it between them. */
INLINE state viscous_outflow(const neighbourhood *near, scheme method, transport gas, int solids) {
  state outflow = {{0}};
  EACH (d, DIM) {
    motion_profile own = profile_near(near, NEAR_CENTRE, d, solids);
    state net = difference(viscous_face_flux(own, profile_near(near, NEAR_CENTRE + NEAR_STEP(d), d, solids),
                                             d, method, gas, solids),
                           viscous_face_flux(profile_near(near, NEAR_CENTRE - NEAR_STEP(d), d, solids), own,
                                             d, method, gas, solids));
    outflow = d == 0 ? net : add_outflow(outflow, net, d, method);
  }
  return outflow;
}

/* Returns the cell's signal speed. */
INLINE real finish_diffusion(const neighbourhood *near, state start, index64 cell, real dt_over_dx,
                             option_parameters p, option_buffers b, int solids) {
  state u = viscous_step(start, viscous_outflow(near, p.method, p.viscous, solids), dt_over_dx, solids);
  store_state(b.output, p.array.size, cell, u);
  return viscous_signal_speed(u, start, p.method, p.viscous, solids);
}

#if HAS_GROUPS && !VISCOUS_MARCH
INLINE real diffuse_cell(index64 cell, option_parameters p, option_buffers b, int solids) {
  if (HALTED(b.clock)) return 0;
  neighbourhood near;
  GATHER_NEIGHBOURS(near, motion_of(load_state(b.input, p.array.size,
                                               cell + x + y * p.array.stride[1] + z * p.array.stride[2]),
                                    p.method.gas, solids))
  return finish_diffusion(&near, load_state(b.input, p.array.size, cell), cell, b.clock->now.dt_over_dx, p, b,
                          solids);
}

INLINE real viscous_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {
  return diffuse_cell(layout_index(p.array, i, j, k), p, b, 0);
}
MAXIMUM_KERNEL(viscous, option_parameters, option_buffers)

INLINE real viscous_solids_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {
  return diffuse_cell(layout_index(p.array, i, j, k), p, b, 1);
}
MAXIMUM_KERNEL(viscous_solids, option_parameters, option_buffers)
#endif

INLINE real viscous_search_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {
  state u = load_state(b.input, p.array.size, layout_index(p.array, i, j, k));
  return viscous_signal_speed(u, u, p.method, p.viscous, p.solids);
}
MAXIMUM_KERNEL(viscous_search, option_parameters, option_buffers)
#endif

#if !HAS_GROUPS || SCALAR
INLINE void scalar_values_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {
  index64 cell = layout_index(p.array, i, j, k);
  b.scalars[cell] = scalar_of(b.input, p.array.size, cell);
}
MAP_KERNEL(scalar_values, option_parameters, option_buffers)

INLINE void scalar_rim_at(index64 i, index64 j, index64 k, rim_parameters p, rim_buffers b) {
  rim_line line = rim_line_at(p.pass, b.sides, i, j, k, stage_time(b.clock->now, p.time_fraction));
  fill_scalar_ghosts(b.values, p.pass, line, b.sides[line.side].kind, b.options[line.side]);
}
MAP_KERNEL(scalar_rim, rim_parameters, rim_buffers)

INLINE void carry_scalar(index64 cell, option_parameters p, option_buffers b, int blends, int predicts) {
  if (HALTED(b.clock)) return;
  scalar_view view = {b.scalars, b.input, p.array, p.method, p.steepness, b.clock->now.dt_over_dx};
  real flows[2 * DIM];
  EACH (face, 2 * DIM) flows[face] = b.flows[cell + p.flows[face]];
  real amount = scalar_step(view, cell, flows, predicts);
  index64 place = SCALAR_FIELD * p.array.size + cell;
  b.output[place] = blends ? scalar_blend(b.start[place], amount, p.weight) : amount;
}

#define SCALAR_KERNEL(name, blends, predicts)                                                                \
  INLINE void name##_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {            \
    carry_scalar(layout_index(p.array, i, j, k), p, b, blends, predicts);                                    \
  }                                                                                                          \
  MAP_KERNEL(name, option_parameters, option_buffers)

SCALAR_KERNEL(scalar_first, 0, 0)
SCALAR_KERNEL(scalar_later, 1, 0)
SCALAR_KERNEL(scalar_hancock, 0, 1)

/* Takes the scalar along when viscosity moves the state to another array. */
INLINE void scalar_copy_at(index64 i, index64 j, index64 k, option_parameters p, option_buffers b) {
  index64 place = SCALAR_FIELD * p.array.size + layout_index(p.array, i, j, k);
  if (!HALTED(b.clock)) b.output[place] = b.input[place];
}
MAP_KERNEL(scalar_copy, option_parameters, option_buffers)
#endif

#if !HAS_GROUPS || TRACERS
INLINE void tracers_at(index64 i, index64 j, index64 k, tracer_parameters p, tracer_buffers b) {
  if (!HALTED(b.clock))
    b.list[i] = tracer_step(p.frame, b.states, b.list[i], p.moves ? b.clock->now.dt_over_dx : 0, p.solids);
}
MAP_KERNEL(tracers, tracer_parameters, tracer_buffers)
#endif
