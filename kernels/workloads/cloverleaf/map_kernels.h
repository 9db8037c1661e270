/* The CloverLeaf kernels that are one stage of the reference each. `fused` replaces most of them. */
#pragma once

#include "kernels/workloads/cloverleaf/arguments.h"
#include "reference/cloverleaf/stages.h"

/* A GPU runs the rest of a batch after the clock halts. On a CPU the driver sees it at once, and stops. */
#define IS_IDLE(b) (HAS_GROUPS && (b).clock->halted)

INLINE point point_in(step_parameters p, step_buffers b, index64 i, index64 j, int axis) {
#ifdef FIXED_SIZE
  /* As constants the strides fold into the instructions. */
  p.array.size = FIXED_SIZE;
  p.array.stride[1] = FIXED_ROW;
#endif
  return point_at(b.arrays, p.array, i, j, axis);
}

/* Run at one index. */
INLINE void time_step_at(index64 i, index64 j, index64 k, pace_parameters p, pace_buffers b) {
  GLOBAL batch_clock *clock = b.clock;
  if (clock->halted) return;
  real dt = p.agreed_step >= 0 ? p.agreed_step : allowed_step(clock->squared_rate, clock->now, p.rule);
  clock->halted = clock->now.finished || dt == 0 ? HALTED_AT_END
                  : dt < p.rule.shortest_step    ? HALTED_BY_SHORT_STEP
                                                 : RUNNING;
  if (clock->halted) return;
  clock->now = after_step(clock->now, dt, p.rule);
  clock->lengths[clock->taken++] = dt;
  clock->squared_rate = 0;
}
MAP_KERNEL(time_step, pace_parameters, pace_buffers)

/* The CPUs' form is in walls_cpu.h. */
#if HAS_GROUPS
INLINE void walls_at(index64 i, index64 j, index64 k, wall_parameters p, step_buffers b) {
  if (!IS_IDLE(b)) reflect_rim_points(b.arrays, p.array, p.place, p.group, i, 1, j);
}
MAP_KERNEL(walls, wall_parameters, step_buffers)
#endif

INLINE real viscosity_at(index64 i, index64 j, index64 k, step_parameters p, step_buffers b) {
  return IS_IDLE(b) ? 0 : find_viscosity(point_in(p, b, i, j, 0), p.metrics);
}
MAXIMUM_KERNEL(viscosity, step_parameters, step_buffers)

INLINE void kinetic_energy_at(index64 i, index64 j, index64 k, step_parameters p, step_buffers b) {
  find_kinetic_energy(point_in(p, b, i, j, 0));
}
MAP_KERNEL(kinetic_energy, step_parameters, step_buffers)

#define STAGE_KERNEL(name, axis, stage, ...)                                                                 \
  INLINE void name##_at(index64 i, index64 j, index64 k, step_parameters p, step_buffers b) {                \
    if (!IS_IDLE(b)) stage(point_in(p, b, i, j, axis), __VA_ARGS__);                                         \
  }                                                                                                          \
  MAP_KERNEL(name, step_parameters, step_buffers)

#if !HAS_GROUPS || STAGED
STAGE_KERNEL(pdv_predict, 0, predict_stress, p.metrics, b.clock->now.dt)
STAGE_KERNEL(accelerate, 0, accelerate_node, p.metrics, b.clock->now.dt)
STAGE_KERNEL(pdv_correct, 0, correct_cell, p.metrics, b.clock->now.dt)

STAGE_KERNEL(cell_fluxes, p.way.axis, find_cell_flux, p.way, p.metrics)
STAGE_KERNEL(cell_update, p.way.axis, apply_cell_fluxes, p.way)
STAGE_KERNEL(node_masses, p.way.axis, find_node_masses, p.way)
STAGE_KERNEL(node_fluxes, p.way.axis, find_momentum_flux, p.way, p.metrics)
STAGE_KERNEL(node_update, p.way.axis, apply_momentum_fluxes, p.way)
#endif
