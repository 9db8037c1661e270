/* The fluxes of the 2.5D layout with the option "+nxo". A face sums the stencils of both its sides, whose weights
 * all its layers share, so no value at a point is stored. */
#pragma once

#include "kernels/workloads/unstructured/extruded_kernels.h"

INLINE state conserved_cell(index64 row, index64 layer, extruded_parameters p, mesh_buffers b) {
  return load_state(conserved_rows(p, b), p.at.primitive_spacing, row * p.at.pitch + SPAN_MARGIN + layer);
}

typedef struct {
  GLOBAL const int *rows;
  GLOBAL const real *weights;
} plane_stencil;

INLINE plane_stencil stencil_of_side(index64 face, int side, int members, extruded_parameters p, mesh_buffers b) {
  const index64 first = (2 * face + side) * members;
  plane_stencil found = {TABLE(int, members) + first, TABLE(real, weights) + first * PLANE_SUMS};
  return found;
}

INLINE stencil_sums sums_along_span(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b) {
  const index64 own = layer + side, way = 1 - 2 * side;
  const state centre = conserved_cell(column, own, p, b);
  return span_sums(difference(conserved_cell(column, own - 2 * way, p, b), centre),
                   difference(conserved_cell(column, own - way, p, b), centre),
                   difference(conserved_cell(column, own + way, p, b), centre),
                   difference(conserved_cell(column, own + 2 * way, p, b), centre));
}

#if HAS_GROUPS
INLINE stencil_sums add_plane_member(stencil_sums sums, plane_stencil stencil, int member, index64 layer,
                                     state centre, extruded_parameters p, mesh_buffers b) {
  const state change = difference(conserved_cell(stencil.rows[member], layer, p, b), centre);
  GLOBAL const real *weights = stencil.weights + member * PLANE_SUMS;
  EACH (point, PLANE_POINTS) sums.changes.at[point] = add_scaled(sums.changes.at[point], weights[point], change);
  sums.misfit = add_scaled(sums.misfit, weights[PLANE_POINTS], change);
  if (member < BASE_SLOTS) sums.variation = add_magnitudes(sums.variation, change);
  return sums;
}

INLINE point_values plane_points(index64 layer, index64 row, int side, extruded_parameters p, mesh_buffers b) {
  GLOBAL const plane_face *face = TABLE(plane_face, faces) + row;
  const plane_stencil stencil = stencil_of_side(row, side, MEMBERS, p, b);
  const state centre = conserved_cell(face->sides[side], layer, p, b);
  stencil_sums sums = empty_sums(stencil.rows[0] != face->sides[side]);
  EACH (member, BASE_SLOTS) sums = add_plane_member(sums, stencil, member, layer, centre, p, b);
  _Pragma("unroll 3") for (int member = BASE_SLOTS; member < MEMBERS; member++) sums =
      add_plane_member(sums, stencil, member, layer, centre, p, b);
  const judged_side judged = judge_side(sums, PLANE_POINTS, centre, p.stage.gas);
  return judged.doubt <= 1 ? judged.values : trusted_points(judged, PLANE_POINTS, plane_side(layer, face, side, p, b, LIMITER, BASE_SLOTS));
}

INLINE void plane_point_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  const point_values first = plane_points(i, j, 0, p, b), second = plane_points(i, j, 1, p, b);
  state flux = zero_state();
  EACH (point, PLANE_POINTS)
    flux = add_scaled(flux, p.stage.shares[point],
                      flux_across(first.at[point], second.at[point], TABLE(plane_face, faces)[j].is_wall,
                                  frame_of_row(j, p, b), p.stage.gas));
  put_span_flux(j, i, flux, p, b);
}
RESIDENT_MAP_KERNEL(plane_point_fluxes, 2, extruded_parameters, mesh_buffers)

INLINE state span_point(index64 layer, index64 column, int side, extruded_parameters p, mesh_buffers b) {
  const judged_side judged = judge_side(sums_along_span(layer, column, side, p, b), 1, conserved_cell(column, layer + side, p, b), p.stage.gas);
  return judged.doubt <= 1 ? judged.values.at[0] : trusted_value(span_side(layer, column, side, p, b, LIMITER), judged.values.at[0], judged.doubt);
}

INLINE void span_point_fluxes_at(index64 i, index64 j, index64 k, extruded_parameters p, mesh_buffers b) {
  const index64 row = p.at.plane_faces + j;
  const state solved = flux_across(span_point(i, j, 0, p, b), span_point(i, j, 1, p, b), 0, frame_of_row(row, p, b), p.stage.gas);
  state flux = zero_state();
  EACH (point, PLANE_POINTS) flux = add_scaled(flux, p.stage.shares[point], solved);
  put_span_flux(row, i, flux, p, b);
}
RESIDENT_MAP_KERNEL(span_point_fluxes, 2, extruded_parameters, mesh_buffers)
#else
typedef struct {
  mesh_scratch common;
  cell_rows cells;
  side_rows sides[2];
} span_scratch;

/* Consecutive layers of one row of fluxes. */
typedef struct {
  extruded_parameters p;
  mesh_buffers b;
  span_scratch *scratch;
  index64 row, first, count;
} span_chunk;

static void load_side(const span_chunk *chunk, int side, index64 row, index64 first, bool has_polynomial) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  span_scratch *s = chunk->scratch;
  EACH_LANE (i, 0, chunk->count) {
    put(&s->cells.conserved, i, conserved_cell(row, first + i, p, b));
    put(&s->common.centres[side], i, span_cell(row, first + i, p, b));
    s->cells.has_polynomial[i] = has_polynomial;
  }
}

/* The variables from `from` up to `to`: as many as leave their sums in registers. */
INLINE void sum_in_plane(const span_chunk *chunk, side_rows *sides, plane_stencil stencil, index64 own, index64 i,
                         int from, int to) {
  const index64 spacing = chunk->p.at.primitive_spacing, pitch = chunk->p.at.pitch;
  const real *states = conserved_rows(chunk->p, chunk->b) + SPAN_MARGIN + chunk->first + i + from * spacing;
  lanes centre[VARIABLES], sums[PLANE_SUMS][VARIABLES] = {0};
  EACH (n, to - from) centre[n] = lanes_at(states + n * spacing + own * pitch);
  for (int member = 0; member < chunk->p.stage.members; member++, stencil.weights += PLANE_SUMS)
    EACH (n, to - from) {
      const lanes change = lanes_at(states + n * spacing + stencil.rows[member] * pitch) - centre[n];
      EACH (sum, PLANE_SUMS) sums[sum][n] = fused_lanes(same_lanes(stencil.weights[sum]), change, sums[sum][n]);
    }
  EACH (sum, PLANE_SUMS)
    EACH (n, to - from)
      put_lanes(lanes_in(sum < PLANE_POINTS ? &sides->points[sum] : &sides->misfit, from + n, i), sums[sum][n]);
}

/* Whether any layer of the side needs its slopes. At first order it falls back at once. */
static bool needs_slopes(const span_chunk *chunk, int side, int points) {
  span_scratch *s = chunk->scratch;
  const row *centres = &s->common.centres[side];
  find_scales(&s->cells, centres, chunk->count);
  if (!judge_points(&s->sides[side], &s->cells, centres, points, chunk->count, chunk->p.stage.gas)) return false;
  if (chunk->p.stage.limiter != EULERMARK_FIRST_ORDER) return true;
  fall_back(&s->sides[side], centres, points, chunk->count);
  return false;
}

static void fall_back_on_slopes(const span_chunk *chunk, int side, int points) {
  span_scratch *s = chunk->scratch;
  limit_slopes(&s->common, side, chunk->count, chunk->p.stage.limiter);
  fall_back(&s->sides[side], &s->common.sides[side], points, chunk->count);
}

static void reconstruct_in_plane(const span_chunk *chunk, int side) {
  enum { NEIGHBOURS = 3 };
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  span_scratch *s = chunk->scratch;
  const plane_face *face = TABLE(plane_face, faces) + chunk->row;
  const plane_stencil stencil = stencil_of_side(chunk->row, side, p.stage.members, p, b);
  const index64 own = face->sides[side], first = chunk->first;
  load_side(chunk, side, own, first, stencil.rows[0] != own);
  for (index64 i = 0; i < chunk->count; i += WIDTH) {
    sum_in_plane(chunk, &s->sides[side], stencil, own, i, 0, 3);
    sum_in_plane(chunk, &s->sides[side], stencil, own, i, 3, VARIABLES);
  }
  EACH_LANE (i, 0, chunk->count) {
    state variation = zero_state();
    EACH (member, NEIGHBOURS)
      variation = add_magnitudes(variation, difference(conserved_cell(stencil.rows[member], first + i, p, b), get(&s->cells.conserved, i)));
    put(&s->cells.variation, i, variation);
  }
  if (!needs_slopes(chunk, side, PLANE_POINTS)) return;
  EACH_LANE (i, 0, chunk->count) put_slopes(&s->common, i, plane_slopes(first + i, face, side, p, b, NEIGHBOURS));
  fall_back_on_slopes(chunk, side, PLANE_POINTS);
}

static void reconstruct_along_span(const span_chunk *chunk, int side) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  span_scratch *s = chunk->scratch;
  const index64 column = chunk->row - p.at.plane_faces, first = chunk->first;
  load_side(chunk, side, column, first + side, true);
  EACH_LANE (i, 0, chunk->count) {
    const stencil_sums sums = sums_along_span(first + i, column, side, p, b);
    put(&s->sides[side].points[0], i, sums.changes.at[0]);
    put(&s->sides[side].misfit, i, sums.misfit);
    put(&s->cells.variation, i, sums.variation);
  }
  if (!needs_slopes(chunk, side, 1)) return;
  EACH_LANE (i, 0, chunk->count) put_slopes(&s->common, i, span_slopes(first + i, column, side, p, b));
  fall_back_on_slopes(chunk, side, 1);
}

/* A face of the span has the same values at both points. */
static void solve_span_chunk(const span_chunk *chunk) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  mesh_scratch *s = &chunk->scratch->common;
  const side_rows *sides = chunk->scratch->sides;
  const bool in_plane = chunk->row < p.at.plane_faces;
  const int is_wall = in_plane && TABLE(plane_face, faces)[chunk->row].is_wall;
  for (int side = 0; side < 2; side++) (in_plane ? reconstruct_in_plane : reconstruct_along_span)(chunk, side);
  const face_frame frame = frame_of_row(chunk->row, p, b);
  EACH_LANE (i, 0, chunk->count) put_loose_face(s, i, frame, is_wall);
  for (int point = 0; point < PLANE_POINTS; point++) {
    if (in_plane || point == 0)
      solve_sides(s, &sides[0].points[point], &sides[1].points[point], loose_faces(s), chunk->count, p.stage.gas,
                  s->solved.values, CHUNK);
    add_point(&s->outflow, &s->solved, point, p.stage.shares[point], chunk->count);
  }
  EACH_LANE (i, 0, chunk->count) put_span_flux(chunk->row, chunk->first + i, get(&s->outflow, i), p, b);
}

static void solve_rows(const native_task *task, bool along_span) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  span_chunk chunk = {p, b, task->scratch};
  for (chunk.first = cells.lower[0]; chunk.first < cells.upper[0]; chunk.first += CHUNK)
    for (index64 row = cells.lower[1]; row < cells.upper[1]; row++) {
      chunk.row = row + along_span * p.at.plane_faces;
      chunk.count = least_index(CHUNK, cells.upper[0] - chunk.first);
      solve_span_chunk(&chunk);
    }
}

static void plane_point_fluxes_task(const native_task *task) { solve_rows(task, false); }
static void span_point_fluxes_task(const native_task *task) { solve_rows(task, true); }

#define PATTERN_NATIVE_KERNELS                                                                               \
  EXTRUDED_NATIVE_KERNELS, NATIVE_TILE(plane_point_fluxes, span_scratch), NATIVE_TILE(span_point_fluxes, span_scratch)
#endif
