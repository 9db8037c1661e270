/* The `staged` variant: a map kernel for each part of a stage, as in Clauzon's 2009 solver. Every
 * intermediate array reaches memory, which is slow but pins a difference on one kernel. */
#pragma once

#include "kernels/workloads/euler/step_kernels.h"
#include "reference/physics/hancock.h"
#include "reference/physics/hllc.h"

INLINE void primitives_at(index64 i, index64 j, index64 k, stage_parameters p, stage_buffers b) {
  index64 cell = layout_index(p.array, i, j, k), spacing = p.array.size;
  store_state(b.primitives, spacing, cell,
              primitive(load_state(b.input, spacing, cell), p.method.gas, p.solids));
}
MAP_KERNEL(primitives, stage_parameters, stage_buffers)

INLINE void muscl_at(index64 cell, stage_parameters p, stage_buffers b, int limiter) {
  index64 spacing = p.array.size;
  state below = load_state(b.primitives, spacing, cell - p.axis_stride);
  state above = load_state(b.primitives, spacing, cell + p.axis_stride);
  store_state(
      b.slopes, spacing, cell,
      limited_slope(below, load_state(b.primitives, spacing, cell), above, p.axis, limiter, p.solids));
}

/* In place. Here `slopes` holds a state array for each axis. */
INLINE void predict_at(index64 cell, stage_parameters p, stage_buffers b, int solids) {
  index64 spacing = p.array.size;
  cell_profile profile = {load_state(b.primitives, spacing, cell)};
  EACH (d, DIM) profile.slope[d] = load_state(b.slopes + spacing * VARIABLES * d, spacing, cell);
  profile = predict(profile, b.clock->now.dt_over_dx, p.method, solids);
  store_state(b.primitives, spacing, cell, profile.centre);
  EACH (d, DIM) store_state(b.slopes + spacing * VARIABLES * d, spacing, cell, profile.slope[d]);
}

INLINE void hllc_at(index64 cell, stage_parameters p, stage_buffers b, int axis) {
  index64 spacing = p.array.size, below = cell - p.axis_stride;
  state left = high_face(load_state(b.primitives, spacing, below), load_state(b.slopes, spacing, below));
  state right = low_face(load_state(b.primitives, spacing, cell), load_state(b.slopes, spacing, cell));
  store_state(b.fluxes + spacing * VARIABLES * axis, spacing, cell,
              hllc_flux(left, right, axis, p.method.gas, p.solids));
}

INLINE void update_at(index64 cell, stage_parameters p, stage_buffers b, int blends) {
  index64 spacing = p.array.size;
  state outflow = difference(load_state(b.fluxes, spacing, cell + 1), load_state(b.fluxes, spacing, cell));
  EACH (d, DIM - 1) {
    GLOBAL const real *fluxes = b.fluxes + spacing * VARIABLES * (d + 1);
    state net = difference(load_state(fluxes, spacing, cell + p.array.stride[d + 1]),
                           load_state(fluxes, spacing, cell));
    outflow = add_outflow(outflow, net, d + 1, p.method);
  }
  state u = euler_step(load_state(b.input, spacing, cell), outflow, b.clock->now.dt_over_dx, p.solids);
  if (blends) u = blend(load_state(b.start, spacing, cell), u, p.weight);
  store_state(b.output, spacing, cell, u);
}

/* A kernel that is one of the functions above with its last argument a constant. */
#define STAGED_KERNEL(name, function, constant)                                                              \
  INLINE void name##_at(index64 i, index64 j, index64 k, stage_parameters p, stage_buffers b) {              \
    if (!HALTED(b.clock)) function(layout_index(p.array, i, j, k), p, b, constant);                          \
  }                                                                                                          \
  MAP_KERNEL(name, stage_parameters, stage_buffers)

STAGED_KERNEL(muscl_minmod, muscl_at, EULERMARK_MINMOD)
STAGED_KERNEL(muscl_van_leer, muscl_at, EULERMARK_VAN_LEER)
STAGED_KERNEL(muscl_mc, muscl_at, EULERMARK_MC)
STAGED_KERNEL(muscl_first_order, muscl_at, EULERMARK_FIRST_ORDER)
STAGED_KERNEL(predictor, predict_at, 1)
STAGED_KERNEL(hllc_x, hllc_at, 0)
STAGED_KERNEL(hllc_y, hllc_at, 1 % DIM)
STAGED_KERNEL(hllc_z, hllc_at, 2 % DIM)
STAGED_KERNEL(update_first, update_at, 0)
STAGED_KERNEL(update_later, update_at, 1)
