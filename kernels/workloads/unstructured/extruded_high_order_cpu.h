/* The fluxes of the 2.5D layout at high order, on a CPU. A chunk of one face's layers goes through the short
 * loops of the general layouts. */
#pragma once

#include "kernels/workloads/unstructured/extruded_kernels.h"
#include "kernels/workloads/unstructured/high_order_rows.h"

enum { TRIANGLE_SLOTS = 3 };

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
  const plane_face *face; /* null along the span */
  index64 row, first, count;
} span_chunk;

INLINE index64 row_of_side(const span_chunk *chunk, int side) {
  return chunk->face ? chunk->face->sides[side] : chunk->row - chunk->p.at.plane_faces;
}

/* From the primitives, or from the conserved states. */
INLINE void load_side(const span_chunk *chunk, int side, const real *rows, row *to) {
  const index64 spacing = chunk->p.at.primitive_spacing;
  rows +=
      row_of_side(chunk, side) * chunk->p.at.pitch + SPAN_MARGIN + chunk->first + (chunk->face ? 0 : side);
  for (index64 i = 0; i < chunk->count; i += WIDTH)
    EACH (n, VARIABLES) put_lanes(lanes_in(to, n, i), lanes_at(rows + n * spacing + i));
}

/* The side's values at second order, or at first. */
static const row *muscl_of_side(const span_chunk *chunk, int side) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  mesh_scratch *s = &chunk->scratch->common;
  const plane_face *face = chunk->face;
  const index64 own = row_of_side(chunk, side), first = chunk->first;
  if (p.stage.limiter == EULERMARK_FIRST_ORDER) return &s->centres[side];
  if (!face)
    EACH_LANE (i, 0, chunk->count) put_slopes(s, i, span_slopes(first + i, own, side, p, b));
  else
    EACH_LANE (i, 0, chunk->count)
      put_slopes(s, i, plane_slopes(first + i, face, side, p, b, TRIANGLE_SLOTS));
  limit_slopes(s, side, chunk->count, p.stage.limiter);
  return &s->sides[side];
}

/* The variables from `from` up to `to`: as many as leave their sums in registers. */
INLINE void sum_in_plane(const span_chunk *chunk, side_rows *sides, plane_stencil stencil, index64 own,
                         index64 i, int from, int to) {
  const index64 spacing = chunk->p.at.primitive_spacing, pitch = chunk->p.at.pitch;
  const real *states = conserved_rows(chunk->p, chunk->b) + SPAN_MARGIN + chunk->first + i + from * spacing;
  lanes centre[VARIABLES], sums[PLANE_SUMS][VARIABLES] = {0};
  EACH (n, to - from) centre[n] = lanes_at(states + n * spacing + own * pitch);
  for (int member = 0; member < chunk->p.stage.members; member++, stencil.weights += PLANE_SUMS)
    EACH (n, to - from) {
      const lanes change = lanes_at(states + n * spacing + stencil.rows[member] * pitch) - centre[n];
      EACH (sum, PLANE_SUMS)
        sums[sum][n] = fused_lanes(same_lanes(stencil.weights[sum]), change, sums[sum][n]);
    }
  EACH (sum, PLANE_SUMS)
    EACH (n, to - from)
      put_lanes(lanes_in(sum < PLANE_POINTS ? &sides->points[sum] : &sides->misfit, from + n, i),
                sums[sum][n]);
}

static void sum_plane_side(const span_chunk *chunk, int side) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  span_scratch *s = chunk->scratch;
  const plane_stencil stencil = stencil_of_side(chunk->row, side, p.stage.members, p, b);
  const index64 own = row_of_side(chunk, side), first = chunk->first;
  for (index64 i = 0; i < chunk->count; i += WIDTH) {
    sum_in_plane(chunk, &s->sides[side], stencil, own, i, 0, 3);
    sum_in_plane(chunk, &s->sides[side], stencil, own, i, 3, VARIABLES);
  }
  EACH_LANE (i, 0, chunk->count) {
    state variation = zero_state();
    EACH (member, TRIANGLE_SLOTS)
      variation = add_magnitudes(variation, difference(conserved_cell(stencil.rows[member], first + i, p, b),
                                                       get(&s->cells.conserved, i)));
    put(&s->cells.variation, i, variation);
    s->cells.has_polynomial[i] = stencil.rows[0] - own;
  }
}

static void sum_span_side(const span_chunk *chunk, int side) {
  const extruded_parameters p = chunk->p;
  const mesh_buffers b = chunk->b;
  span_scratch *s = chunk->scratch;
  const index64 own = row_of_side(chunk, side), first = chunk->first;
  EACH_LANE (i, 0, chunk->count) {
    const stencil_sums sums = sums_along_span(first + i, own, side, p, b);
    put(&s->sides[side].points[0], i, sums.changes.at[0]);
    put(&s->sides[side].misfit, i, sums.misfit);
    put(&s->cells.variation, i, sums.variation);
    s->cells.has_polynomial[i] = sums.has_polynomial;
  }
}

/* A face along the span has the same values at both its points. */
static void solve_points(const span_chunk *chunk, real *fluxes) {
  span_scratch *s = chunk->scratch;
  const ideal_gas gas = chunk->p.stage.gas;
  const index64 count = chunk->count, spacing = chunk->p.at.flux_spacing;
  const int points = chunk->face ? PLANE_POINTS : 1;
  for (int side = 0; side < 2; side++) {
    load_side(chunk, side, conserved_rows(chunk->p, chunk->b), &s->cells.conserved);
    (chunk->face ? sum_plane_side : sum_span_side)(chunk, side);
    find_scales(&s->cells, &s->common.centres[side], count);
    if (judge_points(&s->sides[side], &s->cells, &s->common.centres[side], points, count, gas))
      fall_back(&s->sides[side], muscl_of_side(chunk, side), points, count);
  }
  for (int point = 0; point < PLANE_POINTS; point++) {
    if (point < points)
      solve_sides(&s->common, &s->sides[0].points[point], &s->sides[1].points[point], loose_faces(&s->common),
                  count, gas, s->common.solved.values, CHUNK);
    add_point(&s->common.outflow, &s->common.solved, point, chunk->p.stage.shares[point], count);
  }
  EACH_LANE (i, 0, count) store_state(fluxes, spacing, i, get(&s->common.outflow, i));
}

static void solve_span_chunk(const span_chunk *chunk) {
  mesh_scratch *s = &chunk->scratch->common;
  const face_frame frame = frame_of_row(chunk->row, chunk->p, chunk->b);
  const int is_wall = chunk->face && chunk->face->is_wall;
  real *fluxes = chunk->b.fluxes + chunk->row * chunk->p.at.pitch + SPAN_MARGIN + chunk->first;
  EACH_LANE (i, 0, padded_faces(chunk->count)) put_loose_face(s, i, frame, is_wall);
  for (int side = 0; side < 2; side++) load_side(chunk, side, chunk->b.primitives, &s->centres[side]);
  solve_points(chunk, fluxes);
}

static void solve_point_rows(const native_task *task, bool along_span) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  span_chunk chunk = {p, b, task->scratch};
  for (index64 row = cells.lower[1]; row < cells.upper[1]; row++)
    for (chunk.first = cells.lower[0]; chunk.first < cells.upper[0]; chunk.first += CHUNK) {
      chunk.face = along_span ? NULL : TABLE(plane_face, faces) + row;
      chunk.row = along_span ? p.at.plane_faces + row : row;
      chunk.count = least_index(CHUNK, cells.upper[0] - chunk.first);
      solve_span_chunk(&chunk);
    }
}
