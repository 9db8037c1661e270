/* The option "+nxo" on a GPU. An item finds the values at the points of one side, and nearly all that it
 * reads is its own weights. POINTS is zero without the option. */
#pragma once

#include "kernels/workloads/unstructured/gpu_kernels.h"

#if POINTS
#include "kernels/workloads/unstructured/high_order_common.h"

typedef struct {
  state changes[POINTS], misfit;
} stencil_sums;

/* One side's columns of the tables. */
typedef struct {
  GLOBAL const int *members;
  GLOBAL const real *weights;
  GLOBAL const float *misfits;
} stencil_row;

/* The weights would push the states out of the caches. */
#ifdef HAS_PTX
#define READ_ONCE(address) __ldcs(address)
#else
#define READ_ONCE(address) (*(address))
#endif

INLINE state change_to(stencil_row row, int member, state centre, mesh_parameters p, mesh_buffers b) {
  return difference(load_state(b.input, p.spacing, row.members[member * STENCIL_TILE]), centre);
}

INLINE stencil_sums add_member(stencil_sums sums, stencil_row row, int member, state change) {
  EACH (point, POINTS) {
    real weight = READ_ONCE(row.weights + weight_index(0, 0, point, member, SLOTS, POINTS, MEMBERS, 1));
    sums.changes[point] = add_scaled(sums.changes[point], weight, change);
  }
  float misfit = READ_ONCE(row.misfits + weight_index(0, 0, 0, member, SLOTS, 1, MEMBERS, 1));
  sums.misfit = add_scaled(sums.misfit, misfit, change);
  return sums;
}

INLINE state muscl_at(index64 cell, int face, mesh_parameters p, mesh_buffers b) {
  cell_tables cells = {b.primitives, TABLE(block_number, neighbours)};
  return side_value(cells, slopes_at_face(face, SLOTS, p, b), cell, 0, cell,
                    SECOND_ORDER ? cells.neighbours[cell * SLOTS + face] : cell);
}

INLINE void reconstruct_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  const unsigned lane = (unsigned)i % STENCIL_TILE, face = (unsigned)i / STENCIL_TILE % SLOTS;
  const index64 tile = (unsigned)i / (STENCIL_TILE * SLOTS), cell = tile * STENCIL_TILE + lane;
  if (cell >= p.at.stencils.cells) return;
  const stencil_row row = {
      STENCIL_TABLE(int, members) + tile * MEMBERS * STENCIL_TILE + lane,
      STENCIL_TABLE(real, weights) + weight_index(tile, face, 0, 0, SLOTS, POINTS, MEMBERS, 1) + lane,
      STENCIL_TABLE(float, misfits) + weight_index(tile, face, 0, 0, SLOTS, 1, MEMBERS, 1) + lane};
  const state centre = load_state(b.input, p.spacing, cell);
  state variation = zero_state();
  stencil_sums sums;
  sums.misfit = zero_state();
  EACH (point, POINTS) sums.changes[point] = zero_state();
  EACH (member, SLOTS) {
    state change = change_to(row, member, centre, p, b);
    variation = add_magnitudes(variation, change);
    sums = add_member(sums, row, member, change);
  }
  _Pragma("unroll 4") for (int member = SLOTS; member < MEMBERS; member++) sums =
      add_member(sums, row, member, change_to(row, member, centre, p, b));

  const state w = primitive(centre, p.gas, 0), scales = point_scales(w);
  real doubt = doubt_in_fit(sums.misfit, misfit_scales(centre, variation), row.members[0] != cell);
  EACH (point, POINTS) {
    sums.changes[point] = point_value(centre, sums.changes[point], p.gas);
    doubt = doubt_in_point(doubt, w, scales, sums.changes[point]);
  }
  const state muscl = muscl_at(cell, face, p, b);
  EACH (point, POINTS) put_point(point, i, trusted_value(muscl, sums.changes[point], doubt), p, b);
}

KERNEL(reconstruct, MAP_GROUP_SIZE, 2, mesh_parameters, mesh_buffers) {
  TAKE_BUFFERS(mesh_buffers);
  FIND_ITEM_CELL();
  if (in_range) reconstruct_at(i, j, k, p, b);
}

INLINE state flux_of_points(index64 face, mesh_parameters p, mesh_buffers b) {
  const face_tables faces = faces_of(TABLE(block_header, headers)[0], p, b, SLOTS);
  const int first = faces.sides[face], second = faces.sides[faces.stride + face];
  const face_frame frame = frame_in(faces, face);
  state flux = zero_state();
  EACH (point, POINTS) {
    GLOBAL const real *values = values_of_point(point, p, b);
    flux = add_scaled(flux, p.shares[point],
                      flux_across(load_state(values, p.at.stencils.sides, first),
                                  load_state(values, p.at.stencils.sides, second >> 1), second & 1, frame,
                                  p.gas));
  }
  return flux;
}

#if STAGED
INLINE void point_fluxes_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  put(b.fluxes, i, flux_of_points(i, p, b));
}
MAP_KERNEL(point_fluxes, mesh_parameters, mesh_buffers)
#else
INLINE real integrate_cell(index64 cell, mesh_parameters p, mesh_buffers b, int last) {
  if (HALTED(CLOCK(b))) return 0;
  state outflow = zero_state();
  _Pragma("unroll 1") for (int slot = 0; slot < SLOTS; slot++) {
    int code = slot_code(cell, slot, p, b);
    outflow = add_face(outflow, code, flux_of_points(face_in_slot(code), p, b));
  }
  return advance_cell(cell, outflow, CLOCK(b)->now.dt, p, b, p.blends, LOCAL_STEPS, last);
}

INLINE void integrate_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  integrate_cell(i, p, b, 0);
}
MAP_KERNEL(integrate, mesh_parameters, mesh_buffers)

INLINE real integrate_last_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  return integrate_cell(i, p, b, 1);
}
MAXIMUM_KERNEL(integrate_last, mesh_parameters, mesh_buffers)
#endif
#endif
