/* What GPUs and CPUs share of a stage in the 2.5D layout. A kernel's first index is the layer. A row's layers
 * share their geometry and their neighbours' rows, so every access is to consecutive layers. At high order a
 * face sums the stencils of both its sides, and no value at a point is stored. */
#pragma once

#include "kernels/workloads/unstructured/common.h"
#include "kernels/workloads/unstructured/pattern_arguments.h"

INLINE state span_cell(index64 row, index64 layer, extruded_parameters p, mesh_buffers b) {
  return load_state(b.primitives, p.at.primitive_spacing, row * p.at.pitch + SPAN_MARGIN + layer);
}

INLINE state span_flux(index64 row, index64 layer, extruded_parameters p, mesh_buffers b) {
  return load_state(b.fluxes, p.at.flux_spacing, row * p.at.pitch + SPAN_MARGIN + layer);
}

INLINE face_frame frame_of_row(index64 row, extruded_parameters p, mesh_buffers b) {
  face_tables frames = {0, TABLE(real, frames) + 4 * row, 0, 1};
  return frame_in(frames, 0);
}

INLINE void put_span_flux(index64 row, index64 layer, state flux, extruded_parameters p, mesh_buffers b) {
  store_state(b.fluxes, p.at.flux_spacing, row * p.at.pitch + SPAN_MARGIN + layer, flux);
}

/* The face above a column's last layer is also the one below its first. */
INLINE void wrap_span_flux(index64 row, index64 layer, extruded_parameters p, mesh_buffers b) {
  if (layer == p.at.layers - 1) put_span_flux(row, -1, span_flux(row, layer, p, b), p, b);
}

INLINE GLOBAL real *conserved_rows(extruded_parameters p, mesh_buffers b) {
  return b.primitives + VARIABLES * p.at.primitive_spacing;
}

INLINE void copy_to_rows(index64 index, index64 spot, extruded_parameters p, mesh_buffers b) {
  const state u = load_state(b.input, p.stage.spacing, spot);
  store_state(b.primitives, p.at.primitive_spacing, index, primitive(u, p.stage.gas, 0));
  if (p.stage.points) store_state(conserved_rows(p, b), p.at.primitive_spacing, index, u);
}

INLINE void span_primitives_at(index64 layer, index64 column, index64 k, extruded_parameters p,
                               mesh_buffers b) {
  copy_to_rows(column * p.at.pitch + SPAN_MARGIN + layer, column * p.at.layers + layer, p, b);
}
MAP_KERNEL(span_primitives, extruded_parameters, mesh_buffers)

/* The ends of each row, and the rows of the halo and the ghosts. */
INLINE void span_margins_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  GLOBAL const int *pair = TABLE(int, copies) + 2 * i;
  copy_to_rows(pair[0], pair[1], p, b);
}
MAP_KERNEL(span_margins, extruded_parameters, mesh_buffers)

/* The neighbours along the span have no weight in the plane, but count toward roughness. */
INLINE slope_pair plane_slopes(index64 layer, GLOBAL const plane_face *face, int side, extruded_parameters p,
                               mesh_buffers b, int slots) {
  state centre = span_cell(face->sides[side], layer, p, b);
  neighbourhood around;
  EACH (slot, slots) {
    around.changes[slot] = difference(span_cell(face->neighbours[side][slot], layer, p, b), centre);
    around.upstream[slot] = face->weights[side][0][slot];
    around.downstream[slot] = face->weights[side][1][slot];
  }
  EACH (end, 2)
    around.changes[slots + end] =
        difference(span_cell(face->sides[side], layer + 2L * end - 1, p, b), centre);
  return weighted_slopes(centre, span_cell(face->sides[!side], layer, p, b), around, slots,
                         is_rough(centre, around, slots + 2));
}

/* Of the face above a layer. Its first side looks up the span, and its second down. */
INLINE slope_pair span_slopes(index64 layer, index64 column, int side, extruded_parameters p,
                              mesh_buffers b) {
  const index64 own = layer + side, way = 1 - 2 * side;
  const state centre = span_cell(column, own, p, b);
  slope_pair slopes = {difference(centre, span_cell(column, own - way, p, b)),
                       difference(span_cell(column, own + way, p, b), centre)};
  return slopes;
}

INLINE state plane_side(index64 layer, GLOBAL const plane_face *face, int side, extruded_parameters p,
                        mesh_buffers b, int limiter, int slots) {
  state centre = span_cell(face->sides[side], layer, p, b);
  return limiter == EULERMARK_FIRST_ORDER
             ? centre
             : face_value(centre, plane_slopes(layer, face, side, p, b, slots), limiter);
}

INLINE state span_side(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b,
                       int limiter) {
  state centre = span_cell(column, layer + side, p, b);
  return limiter == EULERMARK_FIRST_ORDER
             ? centre
             : face_value(centre, span_slopes(layer, column, side, p, b), limiter);
}

INLINE void solve_in_row(index64 row, index64 layer, state first, state second, int is_wall,
                         extruded_parameters p, mesh_buffers b) {
  put_span_flux(row, layer, flux_across(first, second, is_wall, frame_of_row(row, p, b), p.stage.gas), p, b);
}

INLINE void solve_plane_face(index64 layer, index64 row, extruded_parameters p, mesh_buffers b, int limiter,
                             int slots) {
  GLOBAL const plane_face *face = TABLE(plane_face, faces) + row;
  solve_in_row(row, layer, plane_side(layer, face, 0, p, b, limiter, slots),
               plane_side(layer, face, 1, p, b, limiter, slots), face->is_wall, p, b);
}

INLINE void solve_span_face(index64 layer, index64 column, extruded_parameters p, mesh_buffers b,
                            int limiter) {
  solve_in_row(p.at.plane_faces + column, layer, span_side(layer, column, 0, p, b, limiter),
               span_side(layer, column, 1, p, b, limiter), 0, p, b);
}

INLINE state conserved_cell(index64 row, index64 layer, extruded_parameters p, mesh_buffers b) {
  return load_state(conserved_rows(p, b), p.at.primitive_spacing, row * p.at.pitch + SPAN_MARGIN + layer);
}

typedef struct {
  GLOBAL const int *rows;
  GLOBAL const real *weights;
} plane_stencil;

INLINE plane_stencil stencil_of_side(index64 face, int side, int members, extruded_parameters p,
                                     mesh_buffers b) {
  const index64 first = (2 * face + side) * members;
  plane_stencil found = {TABLE(int, members) + first, TABLE(real, weights) + first * PLANE_SUMS};
  return found;
}

INLINE stencil_sums sums_along_span(index64 layer, index64 column, int side, extruded_parameters p,
                                    mesh_buffers b) {
  const index64 own = layer + side, way = 1 - 2 * side;
  const state centre = conserved_cell(column, own, p, b);
  return span_sums(difference(conserved_cell(column, own - 2 * way, p, b), centre),
                   difference(conserved_cell(column, own - way, p, b), centre),
                   difference(conserved_cell(column, own + way, p, b), centre),
                   difference(conserved_cell(column, own + 2 * way, p, b), centre));
}

INLINE cell_size column_size(index64 column, extruded_parameters p, mesh_buffers b) {
  return size_in(TABLE(real, sizes) + 4 * column, 1);
}

INLINE real update_in_column(index64 layer, index64 column, real dt, extruded_parameters p, mesh_buffers b,
                             int blends, int local_steps, int last, int slots) {
  state outflow = zero_state();
  EACH (slot, slots) {
    int code = TABLE(int, column_faces)[PLANE_SLOTS * column + slot];
    outflow = add_face(outflow, code, span_flux(face_in_slot(code), layer, p, b));
  }
  EACH (end, 2)
    outflow =
        add_scaled(outflow, (real)(2 * end - 1), span_flux(p.at.plane_faces + column, layer + end - 1, p, b));
  return advance_sized(column * p.at.layers + layer, column_size(column, p, b), outflow, dt, p.stage, b,
                       blends, local_steps, last);
}
