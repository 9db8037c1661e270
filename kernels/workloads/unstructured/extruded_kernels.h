/* A stage in the 2.5D layout, as map kernels whose first index is the layer. All items of a row share their
 * geometry and their neighbours' rows, so every access is to consecutive layers. */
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

INLINE void solve_in_row(index64 row, index64 layer, state first, state second, int is_wall,
                         extruded_parameters p, mesh_buffers b) {
  put_span_flux(row, layer, flux_across(first, second, is_wall, frame_of_row(row, p, b), p.stage.gas), p, b);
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

INLINE state plane_side(index64 layer, GLOBAL const plane_face *face, int side, extruded_parameters p,
                        mesh_buffers b, int limiter, int slots) {
  state centre = span_cell(face->sides[side], layer, p, b);
  return limiter == EULERMARK_FIRST_ORDER ? centre : face_value(centre, plane_slopes(layer, face, side, p, b, slots), limiter);
}

INLINE void solve_plane_face(index64 layer, index64 row, extruded_parameters p, mesh_buffers b, int limiter,
                             int slots) {
  GLOBAL const plane_face *face = TABLE(plane_face, faces) + row;
  solve_in_row(row, layer, plane_side(layer, face, 0, p, b, limiter, slots),
               plane_side(layer, face, 1, p, b, limiter, slots), face->is_wall, p, b);
}

/* Of the face above a layer. Its first side looks up the span, and its second down. */
INLINE slope_pair span_slopes(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b) {
  const index64 own = layer + side, way = 1 - 2 * side;
  const state centre = span_cell(column, own, p, b);
  slope_pair slopes = {difference(centre, span_cell(column, own - way, p, b)),
                       difference(span_cell(column, own + way, p, b), centre)};
  return slopes;
}

INLINE state span_side(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b, int limiter) {
  state centre = span_cell(column, layer + side, p, b);
  return limiter == EULERMARK_FIRST_ORDER ? centre : face_value(centre, span_slopes(layer, column, side, p, b), limiter);
}

INLINE void solve_span_face(index64 layer, index64 column, extruded_parameters p, mesh_buffers b,
                            int limiter) {
  solve_in_row(p.at.plane_faces + column, layer, span_side(layer, column, 0, p, b, limiter),
               span_side(layer, column, 1, p, b, limiter), 0, p, b);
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

#if HAS_GROUPS
#if !POINTS
INLINE void plane_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  solve_plane_face(i, j, p, b, LIMITER, BASE_SLOTS);
}
RESIDENT_MAP_KERNEL(plane_fluxes, 2, extruded_parameters, mesh_buffers)

INLINE void span_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  solve_span_face(i, j, p, b, LIMITER);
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
#else
#define ALONG_ROWS(call)                                                                                     \
  EACH_ROW (j, k, cells)                                                                                     \
    EACH_LANE (i, cells.lower[0], cells.upper[0]) (call)

static void plane_fluxes_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  WITH_LIMITER(p.stage.limiter, ALONG_ROWS(solve_plane_face(i, j, p, b, limiter, PLANE_SLOTS)));
}

static void span_fluxes_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  WITH_LIMITER(p.stage.limiter, ALONG_ROWS(solve_span_face(i, j, p, b, limiter)));
}

static void span_update_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  const real dt = CLOCK(b)->now.dt;
  WITH_UPDATE(p.stage, ALONG_ROWS(update_in_column(i, j, dt, p, b, blends, local_steps, 0, PLANE_SLOTS)));
}

INLINE real span_search_at(index64 layer, index64 column, index64 k, extruded_parameters p, mesh_buffers b) {
  return signal_rate(load_state(b.output, p.stage.spacing, column * p.at.layers + layer),
                     column_size(column, p, b), p.stage.gas);
}
MAXIMUM_KERNEL(span_search, extruded_parameters, mesh_buffers)

static void span_update_last_task(const native_task *task) {
  span_update_task(task);
  span_search_task(task);
}

#define EXTRUDED_NATIVE_KERNELS                                                                               \
  NATIVE_MAP(span_primitives), NATIVE_MAP(span_margins), NATIVE_MAP(plane_fluxes), NATIVE_MAP(span_fluxes),  \
      NATIVE_MAP(span_update), NATIVE_MAP(span_update_last)
#endif
