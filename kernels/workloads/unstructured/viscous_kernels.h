/* The viscous pass on a mesh, as map kernels. */
#pragma once

#include "kernels/workloads/unstructured/common.h"
#include "kernels/workloads/unstructured/viscous_arguments.h"

INLINE viscous_mesh viscous_mesh_of(viscous_parameters p, viscous_buffers b) {
  viscous_mesh m = {b.neighbours, b.geometry,    b.motions,   b.gradients, p.stride,
                    p.slots,      p.first_ghost, p.diffusion, p.gas};
  return m;
}

INLINE void motions_at(index64 i, index64 j, index64 k, viscous_parameters p, viscous_buffers b) {
  store_state(b.motions, 1, i * VARIABLES, motion_of(load_state(b.state, p.spacing, i), p.gas, 0));
}
MAP_KERNEL(motions, viscous_parameters, viscous_buffers)

INLINE void wall_motions_at(index64 i, index64 j, index64 k, viscous_parameters p, viscous_buffers b) {
  find_wall_motion(viscous_mesh_of(p, b), b.walls[i]);
}
MAP_KERNEL(wall_motions, viscous_parameters, viscous_buffers)

INLINE real viscous_rate_search_at(index64 i, index64 j, index64 k, viscous_parameters p, viscous_buffers b) {
  return viscous_signal_rate(viscous_mesh_of(p, b), i, load_state(b.state, p.spacing, i));
}
MAXIMUM_KERNEL(viscous_rate_search, viscous_parameters, viscous_buffers)

/* The CPUs' forms of the rest are in viscous_cpu.h. */
#if HAS_GROUPS
INLINE void gradients_at(index64 i, index64 j, index64 k, viscous_parameters p, viscous_buffers b) {
  find_gradient(viscous_mesh_of(p, b), i);
}
MAP_KERNEL(gradients, viscous_parameters, viscous_buffers)

INLINE real diffusion_at(index64 i, index64 j, index64 k, viscous_parameters p, viscous_buffers b) {
  if (HALTED(CLOCK(b))) return 0;
  state u = diffuse(viscous_mesh_of(p, b), i, load_state(b.state, p.spacing, i), CLOCK(b)->now.dt);
  store_state(b.state, p.spacing, i, u);
  return viscous_signal_rate(viscous_mesh_of(p, b), i, u);
}
MAXIMUM_KERNEL(diffusion, viscous_parameters, viscous_buffers)
#endif
