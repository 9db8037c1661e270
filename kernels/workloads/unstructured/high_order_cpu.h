/* The option "+nxo" on a CPU. SIMD lanes are a tile's cells, and the weights come in a stream for each point.
 */
#pragma once

#include "domain/stencil.h"
#include "kernels/workloads/unstructured/cpu_kernels.h"
#include "kernels/workloads/unstructured/high_order_common.h"
#include "kernels/workloads/unstructured/high_order_rows.h"

typedef struct {
  mesh_scratch common;
  cell_rows cells;
  side_rows sides[FEW_SLOTS];
  state_lanes changes[MOST_MEMBERS];
} stencil_scratch;

/* How many sums fit in sixteen registers. */
enum { SUMS_AT_ONCE = 3 };

/* Some lanes of a tile, and where their tables start. */
typedef struct {
  const real *states, *weights;
  const int *members;
  const float *misfits;
  index64 point_step;
  index64 first; /* in the chunk */
} stencil_lanes;

INLINE void gather_changes(stencil_scratch *s, stencil_lanes at, const mesh_parameters *p) {
  state_lanes centre;
  EACH (n, VARIABLES) centre.v[n] = lanes_at(lanes_in(&s->cells.conserved, n, at.first));
  for (index64 member = 0; member < p->members; member++) {
    const int *members = at.members + member * STENCIL_TILE;
    __builtin_prefetch(members + 2L * STENCIL_TILE * p->members);
    state_lanes found;
    if (p->at.stencils.models && counts_up(members))
      EACH (n, VARIABLES) found.v[n] = lanes_at(at.states + n * p->spacing + *members);
    else
      found = gather_states(at.states, 1, p->spacing, members, 0);
    EACH (n, VARIABLES) s->changes[member].v[n] = found.v[n] - centre.v[n];
  }
  _Pragma("GCC unroll 1") EACH_LANE (lane, 0, WIDTH) {
    state variation = zero_state();
    EACH (member, FEW_SLOTS)
      variation = add_magnitudes(variation, load_state((const real *)(s->changes + member), WIDTH, lane));
    put(&s->cells.variation, at.first + lane, variation);
  }
}

/* A side's sums from `first` up to `end`, where the one after its last point is its misfit. It asks for
 * the next tile's weights as it goes. */
INLINE void sum_members(side_rows *to, const state_lanes *changes, stencil_lanes at, index64 members,
                        int points, int first, int end) {
  state_lanes sums[SUMS_AT_ONCE] = {0};
  for (index64 member = 0; member < members; member++) {
    lanes factors[SUMS_AT_ONCE];
    EACH (i, end - first) {
      const real *weights = at.weights + (first + i) * at.point_step + member * STENCIL_TILE;
      const float *misfits = at.misfits + member * STENCIL_TILE;
      const bool is_point = first + i < points;
      __builtin_prefetch(is_point ? (const void *)(weights + members * STENCIL_TILE)
                                  : misfits + members * STENCIL_TILE);
      factors[i] = is_point ? lanes_at(weights) : widened_lanes(misfits);
    }
    EACH (n, VARIABLES)
      EACH (i, end - first) sums[i].v[n] = fused_lanes(factors[i], changes[member].v[n], sums[i].v[n]);
  }
  EACH (i, end - first)
    EACH (n, VARIABLES)
      put_lanes(lanes_in(first + i < points ? &to->points[first + i] : &to->misfit, n, at.first),
                sums[i].v[n]);
}

/* Not inlined, since it needs every register. */
__attribute__((noinline)) static void sum_side(side_rows *to, const state_lanes *changes,
                                               const stencil_lanes *at, index64 members, int points) {
  if (DIM == 2) {
    sum_members(to, changes, *at, members, 2, 0, 3);
  } else if (points == 3) {
    EACH (pair, 2) sum_members(to, changes, *at, members, 3, 2 * pair, 2 * pair + 2);
  } else {
    EACH (pair, 2) sum_members(to, changes, *at, members, 4, 2 * pair, 2 * pair + 2);
    sum_members(to, changes, *at, members, 4, 4, 5);
  }
}

static void sum_lanes(const mesh_work *work, stencil_scratch *s, index64 cell, index64 first) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  const index64 lane = cell % STENCIL_TILE;
  const tile_tables tile = tables_of_tile(cell / STENCIL_TILE, FEW_SLOTS, p.points, p.members, p, b);
  stencil_lanes at = {b.input + cell - lane,
                      tile.weights + lane,
                      tile.members + lane,
                      tile.misfits + lane,
                      p.at.stencils.stream_tiles * p.members * STENCIL_TILE,
                      first};
  EACH (i, WIDTH) s->cells.has_polynomial[first + i] = at.members[i] != lane + i;
  gather_changes(s, at, &p);
  for (int face = 0; face < FEW_SLOTS; face++) {
    sum_side(&s->sides[face], s->changes, &at, p.members, p.points);
    at.weights += p.points * at.point_step;
    at.misfits += at.point_step;
  }
}

static const row *muscl_at(const mesh_work *work, int face, index64 first, index64 count, bool *is_surveyed) {
  if (work->p.limiter == EULERMARK_FIRST_ORDER) return &work->scratch->centres[0];
  const face_tables slopes = slopes_at_face(face, FEW_SLOTS, work->p, work->b);
  for (index64 n = 0; n < 2L * FEW_SLOTS; n++)
    prefetch_span(slopes.weights + n * slopes.stride + first + CHUNK, CHUNK * sizeof(float));
  if (!*is_surveyed) survey_cells(work, first, count, work->p.at.stencils.cells - 1);
  *is_surveyed = true;
  return values_in_slot(work, face, slopes.weights + first, slopes.stride, count);
}

static void reconstruct_chunk(const mesh_work *work, stencil_scratch *s, index64 first, index64 count) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  row *centres = &s->common.centres[0];
  const index64 step = (index64)p.points * VARIABLES;
  bool is_surveyed = false;
  EACH_LANE (i, 0, count) {
    const state u = load_state(b.input, p.spacing, first + i);
    put(&s->cells.conserved, i, u);
    put(centres, i, primitive(u, p.gas, 0));
  }
  for (index64 i = 0; i < count; i += WIDTH) sum_lanes(work, s, first + i, i);
  find_scales(&s->cells, centres, count);
  for (int face = 0; face < FEW_SLOTS; face++) {
    side_rows *sides = &s->sides[face];
    if (!judge_points(sides, &s->cells, centres, p.points, count, p.gas)) continue;
    const row *muscl = muscl_at(work, face, first, count, &is_surveyed);
    fall_back(sides, muscl, p.points, count);
  }
  for (index64 tile = 0; tile < count; tile += STENCIL_TILE)
    for (int face = 0; face < FEW_SLOTS; face++)
      for (int point = 0; point < p.points; point++)
        scatter(values_of_point(point, p, b) + side_of(first + tile, face, FEW_SLOTS) * step, step,
                s->sides[face].points[point].values + tile, STENCIL_TILE);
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

/* A few faces at a time, so that the next ones' values arrive while these are solved. */
static void point_fluxes_task(const native_task *task) {
  enum { FACES_AT_ONCE = 32 };
  face_tables all;
  const mesh_work work = work_in_memory(task, &all);
  mesh_scratch *s = work.scratch;
  const index64 step = (index64)work.p.points * VARIABLES;
  const real *values = values_of_point(0, work.p, work.b);
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += FACES_AT_ONCE) {
    const face_tables faces = faces_from(all, first);
    const index64 count = padded_faces(least_index(FACES_AT_ONCE, task->cells.upper[0] - first)),
                  ahead = first + 3L * FACES_AT_ONCE <= all.stride ? 2L * FACES_AT_ONCE : 0;
    for (int point = 0; point < work.p.points; point++) {
      EACH (side, 2) {
        const int *sides = faces.sides + side * faces.stride;
        gather_with(s->sides[side].values, CHUNK, values + (index64)point * VARIABLES, step, 1, sides, side,
                    count);
        for (index64 i = 0; i < count && (DIM == 3 || point == side); i++)
          __builtin_prefetch(values + (sides[ahead + i] >> side) * step + (index64)point * VARIABLES);
      }
      solve_sides(s, &s->sides[0], &s->sides[1], faces, count, work.p.gas, s->solved.values, CHUNK);
      add_point(&s->outflow, &s->solved, point, work.p.shares[point], count);
    }
    scatter(work.b.fluxes + first * VARIABLES, VARIABLES, s->outflow.values, count);
  }
}

#define HIGH_ORDER_NATIVE_KERNELS                                                                            \
  NATIVE_MAP(ghost_points), NATIVE_MAP(restart), NATIVE_TILE(reconstruct, stencil_scratch),                  \
      NATIVE_TILE(point_fluxes, mesh_scratch)
