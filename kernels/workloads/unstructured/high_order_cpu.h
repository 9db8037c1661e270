/* The option "+nxo" on a CPU. SIMD lanes are a tile's cells, and the weights stream through in order. */
#pragma once

#include "domain/stencil.h"
#include "kernels/workloads/unstructured/high_order_common.h"
#include "kernels/workloads/unstructured/high_order_rows.h"

typedef struct {
  lanes v[VARIABLES];
} state_lanes;

typedef struct {
  mesh_scratch common;
  cell_rows cells;
  side_rows sides[FEW_SLOTS];
  state_lanes changes[MOST_MEMBERS];
} stencil_scratch;

/* How many sums fit in sixteen registers. */
enum { SUMS_AT_ONCE = 3, LINE = 64 };
#ifndef AHEAD
#define AHEAD 4096
#endif

/* Some lanes of a tile, and where their tables start. */
typedef struct {
  const real *states, *weights;
  const int *members;
  const float *misfits;
  index64 first; /* in the chunk */
} stencil_lanes;

INLINE void gather_changes(stencil_scratch *s, stencil_lanes at, const mesh_parameters *p) {
  state_lanes centre;
  EACH (n, VARIABLES) centre.v[n] = lanes_at(lanes_in(&s->cells.conserved, n, at.first));
  for (index64 member = 0; member < p->members; member++) {
    const int *members = at.members + member * STENCIL_TILE;
    __builtin_prefetch(members + 2L * STENCIL_TILE * p->members);
    EACH (n, VARIABLES)
      s->changes[member].v[n] = gathered_lanes(at.states + n * p->spacing, members) - centre.v[n];
  }
  _Pragma("GCC unroll 1") EACH_LANE (lane, 0, WIDTH) {
    state variation = zero_state();
    EACH (member, FEW_SLOTS)
      variation = add_magnitudes(variation, load_state((const real *)(s->changes + member), WIDTH, lane));
    put(&s->cells.variation, at.first + lane, variation);
  }
}

/* A side's sums from `first` up to `end`, where the one after its last point is its misfit. */
INLINE void sum_members(side_rows *to, const state_lanes *changes, stencil_lanes at, index64 members,
                        int points, int first, int end) {
  state_lanes sums[SUMS_AT_ONCE] = {0};
  for (index64 member = 0; member < members; member++)
    EACH (i, end - first) {
      const real *weights = at.weights + (member * points + first + i) * STENCIL_TILE;
      const float *misfits = at.misfits + member * STENCIL_TILE;
      const bool is_point = first + i < points;
      __builtin_prefetch(is_point ? (const char *)weights + AHEAD : (const char *)misfits + AHEAD / 4);
      const lanes weight = is_point ? lanes_at(weights) : widened_lanes(misfits);
      EACH (n, VARIABLES) sums[i].v[n] = fused_lanes(weight, changes[member].v[n], sums[i].v[n]);
    }
  EACH (i, end - first)
    EACH (n, VARIABLES)
      put_lanes(lanes_in(first + i < points ? &to->points[first + i] : &to->misfit, n, at.first), sums[i].v[n]);
}

INLINE void sum_sides(stencil_scratch *s, stencil_lanes at, index64 members, int points) {
  for (int face = 0; face < FEW_SLOTS; face++) {
    sum_members(&s->sides[face], s->changes, at, members, points, 0, DIM == 2 ? 3 : 2);
    if (DIM == 3) sum_members(&s->sides[face], s->changes, at, members, points, 2, points + 1);
    at.weights += members * points * STENCIL_TILE;
    at.misfits += members * STENCIL_TILE;
  }
}

static void sum_lanes(const mesh_work *work, stencil_scratch *s, index64 cell, index64 first) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  const index64 lane = cell % STENCIL_TILE;
  const tile_tables tile = tables_of_tile(cell / STENCIL_TILE, FEW_SLOTS, p.points, p.members, p, b);
  const stencil_lanes at = {b.input + cell - lane, tile.weights + lane, tile.members + lane,
                            tile.misfits + lane, first};
  EACH (i, WIDTH) s->cells.has_polynomial[first + i] = at.members[i] != lane + i;
  gather_changes(s, at, &p);
  if (p.points == MOST_POINTS)
    sum_sides(s, at, p.members, MOST_POINTS);
  else if (DIM == 3)
    sum_sides(s, at, p.members, MOST_POINTS - 1);
}

/* The last tile's spare lanes repeat the last cell. */
static void gather_neighbours(const mesh_work *work, index64 first, index64 count) {
  mesh_scratch *s = work->scratch;
  for (int slot = 0; slot < FEW_SLOTS; slot++) {
    for (index64 i = 0; i < count; i++)
      s->numbers[i] = work->neighbours[least_index(first + i, work->p.at.stencils.cells - 1) * FEW_SLOTS + slot];
    gather(&s->neighbours[slot], work->primitives, s->numbers, 0, count);
  }
}

static const row *muscl_at(const mesh_work *work, int face, index64 first, index64 count, bool *has_neighbours) {
  mesh_scratch *s = work->scratch;
  if (work->p.limiter == EULERMARK_FIRST_ORDER) return &s->centres[0];
  face_tables slopes = slopes_at_face(face, FEW_SLOTS, work->p, work->b);
  slopes.weights += first;
  for (index64 weight = 0; weight < 2L * FEW_SLOTS; weight++)
    prefetch_span(slopes.weights + weight * slopes.stride + CHUNK, CHUNK * sizeof(float));
  if (!*has_neighbours) gather_neighbours(work, first, count);
  *has_neighbours = true;
  s->centres[1] = s->neighbours[face];
  limit_sides(s, slopes, 0, count, FEW_SLOTS, work->p.limiter);
  return &s->sides[0];
}

static void reconstruct_chunk(const mesh_work *work, stencil_scratch *s, index64 first, index64 count) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  row *centres = &s->common.centres[0];
  bool has_neighbours = false;
  EACH_LANE (i, 0, count) {
    const state u = load_state(b.input, p.spacing, first + i);
    put(&s->cells.conserved, i, u);
    put(centres, i, primitive(u, p.gas, 0));
  }
  for (index64 i = 0; i < count; i += WIDTH) sum_lanes(work, s, first + i, i);
  find_scales(&s->cells, centres, count);
  for (int face = 0; face < FEW_SLOTS; face++) {
    side_rows *sides = &s->sides[face];
    if (judge_points(sides, &s->cells, centres, p.points, count, p.gas))
      fall_back(sides, muscl_at(work, face, first, count, &has_neighbours), p.points, count);
  }
  for (index64 tile = 0; tile < count; tile += STENCIL_TILE)
    for (int face = 0; face < FEW_SLOTS; face++)
      for (int point = 0; point < p.points; point++) {
        real *to = values_of_point(point, p, b) + side_of(first + tile, face, FEW_SLOTS) * VARIABLES;
        _Pragma("GCC unroll 1") EACH_LANE (lane, 0, STENCIL_TILE)
          store_state(to, 1, lane * VARIABLES, get(&s->sides[face].points[point], tile + lane));
      }
}

/* A task takes the tiles that start among its sides. */
static void reconstruct_task(const native_task *task) {
  face_tables unused;
  const mesh_work work = work_in_memory(task, &unused);
  const index64 sides = (index64)STENCIL_TILE * FEW_SLOTS,
                end = divide_up(task->cells.upper[0], sides) * STENCIL_TILE;
  for (index64 first = divide_up(task->cells.lower[0], sides) * STENCIL_TILE; first < end; first += CHUNK)
    reconstruct_chunk(&work, task->scratch, first, least_index(CHUNK, end - first));
}

/* Seen from a face, each point is a first-order scheme whose cells are the sides. */
static void point_fluxes_task(const native_task *task) {
  face_tables faces;
  mesh_work work = work_in_memory(task, &faces);
  mesh_scratch *s = work.scratch;
  work.p.limiter = EULERMARK_FIRST_ORDER;
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += CHUNK) {
    const index64 count = least_index(CHUNK, task->cells.upper[0] - first);
    for (int point = 0; point < work.p.points; point++) {
      work.primitives.values = values_of_point(point, work.p, work.b);
      solve_faces(&work, faces_from(faces, first), padded_faces(count), s->solved.values, CHUNK);
      add_point(&s->outflow, &s->solved, point, work.p.shares[point], padded_faces(count));
    }
    real *fluxes = work.b.fluxes + first * VARIABLES;
    EACH_LANE (i, 0, count) store_state(fluxes, 1, i * VARIABLES, get(&s->outflow, i));
  }
}

#define HIGH_ORDER_NATIVE_KERNELS                                                                            \
  NATIVE_MAP(ghost_points), NATIVE_MAP(restart), NATIVE_TILE(reconstruct, stencil_scratch),                  \
      NATIVE_TILE(point_fluxes, mesh_scratch)
