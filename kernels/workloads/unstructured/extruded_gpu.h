/* A stage in the 2.5D layout on a GPU, as map kernels. */
#pragma once

#include "kernels/workloads/unstructured/extruded_kernels.h"

#if POINTS
INLINE stencil_sums add_plane_member(stencil_sums sums, plane_stencil stencil, int member, index64 layer,
                                     state centre, extruded_parameters p, mesh_buffers b) {
  const state change = difference(conserved_cell(stencil.rows[member], layer, p, b), centre);
  GLOBAL const real *weights = stencil.weights + member * PLANE_SUMS;
  EACH (point, PLANE_POINTS)
    sums.changes.at[point] = add_scaled(sums.changes.at[point], weights[point], change);
  sums.misfit = add_scaled(sums.misfit, weights[PLANE_POINTS], change);
  if (member < BASE_SLOTS) sums.variation = add_magnitudes(sums.variation, change);
  return sums;
}

INLINE point_values plane_points(index64 layer, index64 row, int side, extruded_parameters p,
                                 mesh_buffers b) {
  GLOBAL const plane_face *face = TABLE(plane_face, faces) + row;
  const plane_stencil stencil = stencil_of_side(row, side, MEMBERS, p, b);
  const state centre = conserved_cell(face->sides[side], layer, p, b);
  stencil_sums sums = empty_sums(stencil.rows[0] != face->sides[side]);
  EACH (member, BASE_SLOTS) sums = add_plane_member(sums, stencil, member, layer, centre, p, b);
  _Pragma("unroll 3") for (int member = BASE_SLOTS; member < MEMBERS; member++) sums =
      add_plane_member(sums, stencil, member, layer, centre, p, b);
  const judged_side judged = judge_side(sums, PLANE_POINTS, centre, p.stage.gas);
  return judged.doubt <= 1
             ? judged.values
             : trusted_points(judged, PLANE_POINTS, plane_side(layer, face, side, p, b, LIMITER, BASE_SLOTS));
}

INLINE void plane_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  const point_values first = plane_points(i, j, 0, p, b), second = plane_points(i, j, 1, p, b);
  state flux = zero_state();
  EACH (point, PLANE_POINTS)
    flux = add_scaled(flux, p.stage.shares[point],
                      flux_across(first.at[point], second.at[point], TABLE(plane_face, faces)[j].is_wall,
                                  frame_of_row(j, p, b), p.stage.gas));
  put_span_flux(j, i, flux, p, b);
}
RESIDENT_MAP_KERNEL(plane_fluxes, 2, extruded_parameters, mesh_buffers)

INLINE state span_point(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b) {
  const judged_side judged = judge_side(sums_along_span(layer, column, side, p, b), 1,
                                        conserved_cell(column, layer + side, p, b), p.stage.gas);
  return judged.doubt <= 1 ? judged.values.at[0]
                           : trusted_value(span_side(layer, column, side, p, b, LIMITER), judged.values.at[0],
                                           judged.doubt);
}

INLINE void span_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  const index64 row = p.at.plane_faces + j;
  const state solved = flux_across(span_point(i, j, 0, p, b), span_point(i, j, 1, p, b), 0,
                                   frame_of_row(row, p, b), p.stage.gas);
  state flux = zero_state();
  EACH (point, PLANE_POINTS) flux = add_scaled(flux, p.stage.shares[point], solved);
  put_span_flux(row, i, flux, p, b);
  wrap_span_flux(row, i, p, b);
}
RESIDENT_MAP_KERNEL(span_fluxes, 2, extruded_parameters, mesh_buffers)
#else
INLINE void plane_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  solve_plane_face(i, j, p, b, LIMITER, BASE_SLOTS);
}
RESIDENT_MAP_KERNEL(plane_fluxes, 2, extruded_parameters, mesh_buffers)

INLINE void span_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  solve_span_face(i, j, p, b, LIMITER);
  wrap_span_flux(p.at.plane_faces + j, i, p, b);
}
RESIDENT_MAP_KERNEL(span_fluxes, 4, extruded_parameters, mesh_buffers)
#endif

INLINE void span_update_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  if (!HALTED(CLOCK(b)))
    update_in_column(i, j, CLOCK(b)->now.dt, p, b, p.stage.blends, LOCAL_STEPS, 0, BASE_SLOTS);
}
MAP_KERNEL(span_update, extruded_parameters, mesh_buffers)

INLINE real span_update_last_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  return HALTED(CLOCK(b))
             ? 0
             : update_in_column(i, j, CLOCK(b)->now.dt, p, b, p.stage.blends, LOCAL_STEPS, 1, BASE_SLOTS);
}
MAXIMUM_KERNEL(span_update_last, extruded_parameters, mesh_buffers)
