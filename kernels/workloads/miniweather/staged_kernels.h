/* The `staged` variant: a map kernel for each loop of a stage, as in the original. */
#pragma once

#include "kernels/workloads/miniweather/arguments.h"

#define STAGED_KERNELS(suffix, axis)                                                                         \
  INLINE void ghosts_##suffix##_at(index64 i, index64 k, index64 layer, sweep_parameters p,                  \
                                   sweep_buffers b) {                                                        \
    fill_ghost(i, k, axis, p, b.rows, b.input);                                                              \
  }                                                                                                          \
  INLINE void flux_##suffix##_at(index64 i, index64 k, index64 layer, sweep_parameters p, sweep_buffers b) { \
    find_flux(i, k, axis, p, b.rows, b.input, b.fluxes);                                                     \
  }                                                                                                          \
  INLINE void update_##suffix##_at(index64 i, index64 k, index64 layer, sweep_parameters p,                  \
                                   sweep_buffers b) {                                                        \
    update_cell(i, k, axis, p, b.start, b.input, b.fluxes, b.output);                                        \
  }                                                                                                          \
  MAP_KERNEL(ghosts_##suffix, sweep_parameters, sweep_buffers)                                               \
  MAP_KERNEL(flux_##suffix, sweep_parameters, sweep_buffers)                                                 \
  MAP_KERNEL(update_##suffix, sweep_parameters, sweep_buffers)

STAGED_KERNELS(x, 0)
STAGED_KERNELS(z, 1)
