/* The option "+nxo" on a CPU. SIMD lanes are a tile's cells, and the weights stream through in order. MUSCL's
 * values and the fluxes come from the loops of cpu_kernels.h. */
#pragma once

#include "domain/stencil.h"
#include "kernels/workloads/unstructured/cpu_kernels.h"
#include "kernels/workloads/unstructured/high_order_common.h"

typedef struct {
  _Alignas(64) real values[VARIABLES * STENCIL_TILE];
} tile_row;

typedef struct {
  mesh_scratch common;
  tile_row changes[MOST_MEMBERS];
  row points[FEW_SLOTS][MOST_POINTS], misfits[FEW_SLOTS], conserved, misfit_scales, point_scales, flux, sum;
  _Alignas(64) real doubt[CHUNK];
  int cells[CHUNK], beyond[CHUNK], has_polynomial[CHUNK];
} stencil_scratch;

INLINE state in_tile(const tile_row *from, index64 lane) {
  return load_state(from->values, STENCIL_TILE, lane);
}

/* Bytes. The gathers ask for weights too, beyond these, so that the memory is never idle. */
enum { AHEAD = 2048, LINE = 64, LINES_A_MEMBER = 3 };

/* One of the two kinds of weight is null. */
INLINE void sum_members(row *to, index64 first, const tile_row *changes, int members, const real *weights,
                        const float *misfits) {

  real sums[VARIABLES][STENCIL_TILE] = {{0}};
  for (int member = 0; member < members; member++) {
    const index64 at = (index64)member * STENCIL_TILE;
    __builtin_prefetch((misfits ? (const char *)(misfits + at) : (const char *)(weights + at)) + AHEAD);
    _Pragma("GCC unroll 1") EACH_LANE (lane, 0, STENCIL_TILE) {
      real weight = misfits ? misfits[at + lane] : weights[at + lane];
      EACH (n, VARIABLES) sums[n][lane] = FMA(weight, in_tile(changes + member, lane).v[n], sums[n][lane]);
    }
  }
  EACH (n, VARIABLES) memcpy(to->values + (index64)n * CHUNK + first, sums[n], sizeof sums[n]);
}

/* `first` is the tile's place in the chunk. */
static void sum_tile(const mesh_work *work, stencil_scratch *s, index64 tile, index64 first) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  const real *weights =
      STENCIL_TABLE(real, weights) + weight_index(tile, 0, 0, 0, FEW_SLOTS, p.points, p.members, 0);
  const int *members = STENCIL_TABLE(int, members) + tile * p.members * STENCIL_TILE;
  for (int member = 0; member < p.members; member++) {
    tile_row *changes = s->changes + member;
    gather_with(changes->values, STENCIL_TILE, b.input, 1, p.spacing,
                members + (index64)member * STENCIL_TILE, 0, STENCIL_TILE);
    __builtin_prefetch(members + (index64)(p.members + member) * STENCIL_TILE);
    EACH (line, LINES_A_MEMBER)
      __builtin_prefetch((const char *)weights + AHEAD + (index64)(LINES_A_MEMBER * member + line) * LINE);
  }
  for (int member = 0; member < p.members; member++)
    _Pragma("GCC unroll 1") EACH_LANE (lane, 0, STENCIL_TILE)
        store_state(s->changes[member].values, STENCIL_TILE, lane,
                    difference(in_tile(s->changes + member, lane), get(&s->conserved, first + lane)));
  _Pragma("GCC unroll 1") EACH_LANE (lane, 0, STENCIL_TILE) {
    state variation = zero_state();
    EACH (member, FEW_SLOTS) variation = add_magnitudes(variation, in_tile(s->changes + member, lane));
    put(&s->misfit_scales, first + lane, misfit_scales(get(&s->conserved, first + lane), variation));
    put(&s->point_scales, first + lane, point_scales(get(&s->common.centres[0], first + lane)));
    s->has_polynomial[first + lane] = members[lane] != s->cells[first + lane];
  }
  for (int face = 0; face < FEW_SLOTS; face++) {
    for (int point = 0; point < p.points; point++)
      sum_members(&s->points[face][point], first, s->changes, p.members,
                  weights + weight_index(0, face, point, 0, FEW_SLOTS, p.points, p.members, 0), NULL);
    const float *misfits =
        STENCIL_TABLE(float, misfits) + weight_index(tile, face, 0, 0, FEW_SLOTS, 1, p.members, 0);
    if (misfits) sum_members(&s->misfits[face], first, s->changes, p.members, NULL, misfits);
  }
}

/* Returns whether any cell needs MUSCL's value. */
static bool judge_points(stencil_scratch *s, int face, int points, index64 count, ideal_gas gas) {
  EACH_LANE (i, 0, count)
    s->doubt[i] = doubt_in_fit(get(&s->misfits[face], i), get(&s->misfit_scales, i), s->has_polynomial[i]);
  for (row *values = s->points[face]; values < s->points[face] + points; values++)
    EACH_LANE (i, 0, count) {
      state value = point_value(get(&s->conserved, i), get(values, i), gas);
      put(values, i, value);
      s->doubt[i] =
          doubt_in_point(s->doubt[i], get(&s->common.centres[0], i), get(&s->point_scales, i), value);
    }
  int doubted = 0;
  EACH_LANE (i, 0, count) doubted |= !(s->doubt[i] <= 1);
  return doubted;
}

static void fall_back(const mesh_work *work, stencil_scratch *s, int face, index64 first, index64 count) {
  const row *muscl = &s->common.centres[0];
  if (work->p.limiter != EULERMARK_FIRST_ORDER) {
    face_tables faces = faces_from(slopes_at_face(face, FEW_SLOTS, work->p, work->b), 0);
    faces.sides = s->cells;
    faces.weights += first;
    for (index64 i = 0; i < count; i++)
      s->beyond[i] = work->neighbours[(index64)s->cells[i] * FEW_SLOTS + face];
    gather(&s->common.centres[1], work->primitives, s->beyond, 0, count);
    reconstruct(work, faces, 0, count);
    muscl = &s->common.sides[0];
  }
  for (row *values = s->points[face]; values < s->points[face] + work->p.points; values++)
    EACH_LANE (i, 0, count) put(values, i, trusted_value(get(muscl, i), get(values, i), s->doubt[i]));
}

/* The last tile's spare lanes repeat the last cell. */
static void reconstruct_chunk(const mesh_work *work, stencil_scratch *s, index64 first, index64 count) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  for (index64 i = 0; i < count; i++) s->cells[i] = (int)least_index(first + i, p.at.stencils.cells - 1);
  gather_with(s->conserved.values, CHUNK, b.input, 1, p.spacing, s->cells, 0, count);
  gather(&s->common.centres[0], work->primitives, s->cells, 0, count);
  for (index64 i = 0; i < count; i += STENCIL_TILE) sum_tile(work, s, (first + i) / STENCIL_TILE, i);
  for (int face = 0; face < FEW_SLOTS; face++) {
    if (judge_points(s, face, p.points, count, p.gas)) fall_back(work, s, face, first, count);
    for (int point = 0; point < p.points; point++)
      for (size_t i = 0; i < (size_t)count; i++)
        put_point(point, first * FEW_SLOTS + side_of((index64)i, face, FEW_SLOTS),
                  get(&s->points[face][point], (index64)i), p, b);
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
static mesh_work work_at_points(const native_task *task, face_tables *faces) {
  mesh_work work = work_in_memory(task, faces);
  work.p.limiter = EULERMARK_FIRST_ORDER;
  return work;
}

static void solve_points(mesh_work *work, stencil_scratch *s, face_tables faces, index64 count) {
  memset(&s->sum, 0, sizeof s->sum);
  for (int point = 0; point < work->p.points; point++) {
    const real share = work->p.shares[point];
    work->primitives.values = values_of_point(point, work->p, work->b);
    solve_faces(work, faces, count, s->flux.values, CHUNK);
    EACH_LANE (i, 0, count) put(&s->sum, i, add_scaled(get(&s->sum, i), share, get(&s->flux, i)));
  }
}

static void point_fluxes_task(const native_task *task) {
  face_tables faces;
  mesh_work work = work_at_points(task, &faces);
  stencil_scratch *s = task->scratch;
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += CHUNK) {
    index64 count = least_index(CHUNK, task->cells.upper[0] - first);
    solve_points(&work, s, faces_from(faces, first), padded_faces(count));
    for (index64 i = 0; i < count; i++)
      store_state(work.b.fluxes, 1, (first + i) * VARIABLES, get(&s->sum, i));
  }
}

static void integrate_cells(const native_task *task, bool last) {
  face_tables faces;
  mesh_work work = work_at_points(task, &faces);
  stencil_scratch *s = task->scratch;
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += CHUNK) {
    index64 count = least_index(CHUNK, task->cells.upper[0] - first), padded = padded_faces(count);
    memset(&s->common.outflow, 0, sizeof s->common.outflow);
    for (int slot = 0; slot < FEW_SLOTS; slot++) {
      const int *codes = codes_from(&work, slot, first);
      solve_points(&work, s, collect_faces(&work, faces, codes, padded), padded);
      add_faces(&s->common.outflow, codes, &s->sum, padded);
    }
    advance_cells(&work, first, count);
  }
  if (last) search_output(&work, task->cells.lower[0], task->cells.upper[0]);
}

static void integrate_task(const native_task *task) { integrate_cells(task, false); }
static void integrate_last_task(const native_task *task) { integrate_cells(task, true); }

#define NATIVE_STENCILLED(name)                                                                              \
  { #name, name##_task, sizeof(stencil_scratch) }

#define HIGH_ORDER_NATIVE_KERNELS                                                                            \
  NATIVE_MAP(ghost_points), NATIVE_MAP(restart), NATIVE_STENCILLED(reconstruct),                             \
      NATIVE_STENCILLED(point_fluxes), NATIVE_STENCILLED(integrate), NATIVE_STENCILLED(integrate_last)
