/* A stage in the hierarchical layout. Consecutive items, or SIMD lanes, are consecutive coarse cells, and all
 * follow one small pattern, so nothing says how the fine cells inside a coarse one are connected. One text
 * serves GPUs and CPUs. */
#pragma once

#include "kernels/workloads/unstructured/common.h"
#include "kernels/workloads/unstructured/pattern_arguments.h"

#if HAS_GROUPS
#define LARGEST_REFINEMENT REFINEMENT
/* The group's maximum reuses the primitives, and needs a slot for each item. */
#define SPARE_SLOTS (VARIABLES * LOCAL_ROWS * GROUP_LANES < GROUP_ITEMS ? GROUP_ITEMS : 0)
#define EACH_PLACE(row, lane, from, to)                                                                      \
  for (int(row) = (from) + ITEM / GROUP_LANES, (lane) = ITEM % GROUP_LANES; (row) < (to);                    \
       (row) += GROUP_ITEMS / GROUP_LANES)
#else
#define GROUP_LANES CPU_GROUP_LANES
#define LARGEST_REFINEMENT 32
#define SPARE_SLOTS 0
#define LOCAL_POINTER
#define EACH_PLACE(row, lane, from, to)                                                                      \
  for (int(row) = (from), row##_end = (to); (row) < row##_end; (row)++)                                      \
  _Pragma("GCC unroll 1") EACH_LANE (lane, 0, GROUP_LANES)
#endif

#define LOCAL_ROWS (LARGEST_REFINEMENT * (LARGEST_REFINEMENT + 3) + !HAS_GROUPS)
#define LOCAL_FLUXES (3 * LARGEST_REFINEMENT * (LARGEST_REFINEMENT + 1) / 2 + !HAS_GROUPS)

typedef struct {
  real primitives[VARIABLES * LOCAL_ROWS * GROUP_LANES + SPARE_SLOTS],
      fluxes[VARIABLES * LOCAL_FLUXES * GROUP_LANES];
} lane_memory;

typedef struct {
  LOCAL_POINTER lane_memory *local_rows;
  GLOBAL const short *faces, *cells;
  GLOBAL const real *frames, *sizes;
  GLOBAL const float *weights;
  index64 first_spot;
  int n, is_plain;
} lane_work;

INLINE state get_row(LOCAL_POINTER const real *rows, int count, int row, index64 lane) {
  state s;
  EACH (n, VARIABLES) s.v[n] = rows[(n * count + row) * GROUP_LANES + lane];
  return s;
}

INLINE void put_row(LOCAL_POINTER real *rows, int count, int row, index64 lane, state s) {
  EACH (n, VARIABLES) rows[(n * count + row) * GROUP_LANES + lane] = s.v[n];
}

INLINE state fine_cell(lane_work work, int row, index64 lane) {
  return get_row(work.local_rows->primitives, LOCAL_ROWS, row, lane);
}

INLINE int face_entry(lane_work work, int table, int face) {
  return work.faces[table * inner_faces(work.n) + face];
}

INLINE lane_work work_of_group(index64 number, hierarchy_parameters p, mesh_buffers b,
                               LOCAL_POINTER lane_memory *memory, int n) {
  GLOBAL const lane_group *group = TABLE(lane_group, groups) + number;
  GLOBAL const real *frames = TABLE(real, reals) + group->first_real;
  lane_work work = {memory,
                    TABLE(short, pattern_faces),
                    TABLE(short, pattern_cells),
                    frames,
                    frames + (index64)3 * GROUP_LANES * (group->is_plain ? 3 : inner_faces(n)),
                    TABLE(float, weights) + group->first_weight,
                    number * fine_cells(n) * GROUP_LANES,
                    n,
                    group->is_plain};
  return work;
}

INLINE void load_group(lane_work work, index64 number, hierarchy_parameters p, mesh_buffers b) {
  const int cells = fine_cells(work.n), edges = edge_faces(work.n);
  GLOBAL const int *spots = TABLE(int, edges) + number * 2 * edges * GROUP_LANES,
                   *codes = spots + (index64)edges * GROUP_LANES;
  EACH_PLACE (row, lane, 0, cells)
    put_row(
        work.local_rows->primitives, LOCAL_ROWS, row, lane,
        primitive(load_state(b.input, p.stage.spacing, work.first_spot + (index64)row * GROUP_LANES + lane),
                  p.stage.gas, 0));
  EACH_PLACE (edge, lane, 0, edges) {
    int spot = spots[edge * GROUP_LANES + lane], code = codes[edge * GROUP_LANES + lane];
    put_row(work.local_rows->primitives, LOCAL_ROWS, cells + edge, lane,
            primitive(load_state(b.input, p.stage.spacing, spot), p.stage.gas, 0));
    put_row(work.local_rows->fluxes, LOCAL_FLUXES, inner_faces(work.n) + edge, lane,
            add_face(zero_state(), code, load_state(b.fluxes, 1, (index64)face_in_slot(code) * VARIABLES)));
  }
}

INLINE GLOBAL const float *weights_of_side(lane_work work, int face, int side) {
  return work.weights + (index64)(face * weighted_sides(work.is_plain) + side) * SIDE_WEIGHTS * GROUP_LANES;
}

INLINE state weighted_side(lane_work work, int face, index64 lane, int side, state centre, state beyond,
                           int limiter) {
  GLOBAL const float *weights = weights_of_side(work, face, side) + lane;
  neighbourhood around;
  EACH (slot, 3) {
    around.changes[slot] = difference(
        fine_cell(work, work.cells[slot * fine_cells(work.n) + face_entry(work, side, face)], lane), centre);
    around.upstream[slot] = weights[(index64)slot * GROUP_LANES];
    around.downstream[slot] = weights[(index64)(3 + slot) * GROUP_LANES];
  }
  return face_value(centre, face_slopes(centre, beyond, around, 3), limiter);
}

/* Inside a plain coarse cell the upstream weights are -1, and the downstream slope is the face's own
 * difference. */
INLINE state plain_side(lane_work work, int face, index64 lane, int side, state centre, state beyond,
                        int limiter) {
  state one = difference(centre, fine_cell(work, face_entry(work, 3 + 2 * side, face), lane)),
        other = difference(centre, fine_cell(work, face_entry(work, 4 + 2 * side, face), lane));
  slope_pair slopes = {add_scaled(one, 1, other), difference(beyond, centre)};
  return face_value(centre, slopes, limiter);
}

INLINE state fine_side(lane_work work, int face, index64 lane, int side, int is_weighted, int limiter) {
  state centre = fine_cell(work, face_entry(work, side, face), lane),
        beyond = fine_cell(work, face_entry(work, !side, face), lane);
  if (limiter == EULERMARK_FIRST_ORDER) return centre;
  return is_weighted ? weighted_side(work, face, lane, side, centre, beyond, limiter)
                     : plain_side(work, face, lane, side, centre, beyond, limiter);
}

INLINE GLOBAL const real *frames_of_face(lane_work work, int face) {
  return work.frames + (index64)3 * GROUP_LANES * (work.is_plain ? face_entry(work, 2, face) : face);
}

INLINE cell_size fine_size(lane_work work, int row, index64 lane) {
  return size_in(work.sizes + (index64)3 * GROUP_LANES * (work.is_plain ? 0 : row) + lane, GROUP_LANES);
}

/* A face's first side is the cell that points up. */
INLINE real update_fine_cell(lane_work work, int row, index64 lane, real dt, hierarchy_parameters p,
                             mesh_buffers b, int blends, int local_steps, int last) {
  real outward = 2 * row < work.n * (work.n + 1) ? 1 : -1;
  state outflow = zero_state();
  EACH (slot, 3)
    outflow = add_scaled(outflow, outward,
                         get_row(work.local_rows->fluxes, LOCAL_FLUXES,
                                 work.cells[(3 + slot) * fine_cells(work.n) + row], lane));
  return advance_sized(work.first_spot + (index64)row * GROUP_LANES + lane, fine_size(work, row, lane),
                       outflow, dt, p.stage, b, blends, local_steps, last);
}

#if HAS_GROUPS
INLINE state seam_side(GLOBAL const seam_face *seam, int side, state centre, state beyond,
                       hierarchy_parameters p, mesh_buffers b, int limiter) {
  if (limiter == EULERMARK_FIRST_ORDER) return centre;
  neighbourhood around;
  EACH (slot, 3) {
    around.changes[slot] = difference(
        primitive(load_state(b.input, p.stage.spacing, seam->spots[side][1 + slot]), p.stage.gas, 0), centre);
    around.upstream[slot] = seam->weights[side][0][slot];
    around.downstream[slot] = seam->weights[side][1][slot];
  }
  return face_value(centre, face_slopes(centre, beyond, around, 3), limiter);
}

INLINE void seams_at(index64 i, index64 j, index64 k, hierarchy_parameters p, mesh_buffers b) {
  GLOBAL const seam_face *seam = TABLE(seam_face, seams) + i;
  face_tables frames = {0, TABLE(real, seam_frames) + 3 * i, 0, 1};
  state one = primitive(load_state(b.input, p.stage.spacing, seam->spots[0][0]), p.stage.gas, 0),
        other = primitive(load_state(b.input, p.stage.spacing, seam->spots[1][0]), p.stage.gas, 0);
  store_state(b.fluxes, 1, i * VARIABLES,
              flux_across(seam_side(seam, 0, one, other, p, b, p.stage.limiter),
                          seam_side(seam, 1, other, one, p, b, p.stage.limiter), seam->is_wall,
                          frame_in(frames, 0), p.stage.gas));
}
MAP_KERNEL(seams, hierarchy_parameters, mesh_buffers)

INLINE real run_group(index64 number, hierarchy_parameters p, mesh_buffers b,
                      LOCAL_POINTER lane_memory *memory, int last) {
  const lane_work work = work_of_group(number, p, b, memory, REFINEMENT);
  const int weighted = work.is_plain ? (int)p.at.weighted_faces : inner_faces(REFINEMENT);
  if (p.stage.blends)
    EACH_PLACE (row, lane, 0, fine_cells(REFINEMENT))
      EACH (n, VARIABLES)
        PREFETCH(b.start + n * p.stage.spacing + work.first_spot + row * GROUP_LANES + lane);
  load_group(work, number, p, b);
  BARRIER();
  EACH_PLACE (face, lane, 0, inner_faces(REFINEMENT)) {
    const state first = face < weighted ? fine_side(work, face, lane, 0, 1, LIMITER)
                                        : fine_side(work, face, lane, 0, 0, LIMITER),
                second = work.is_plain ? fine_side(work, face, lane, 1, 0, LIMITER)
                                       : fine_side(work, face, lane, 1, 1, LIMITER);
    const face_tables frames = {0, frames_of_face(work, face), 0, GROUP_LANES};
    put_row(memory->fluxes, LOCAL_FLUXES, face, lane,
            flux_across(first, second, 0, frame_in(frames, lane), p.stage.gas));
  }
  BARRIER();
  real fastest = 0;
  const int lanes = HALTED(CLOCK(b)) ? 0 : TABLE(lane_group, groups)[number].lanes;
  EACH_PLACE (row, lane, 0, fine_cells(REFINEMENT))
    if (lane < lanes)
      fastest = greater(fastest, update_fine_cell(work, row, lane, CLOCK(b)->now.dt, p, b, p.stage.blends,
                                                  LOCAL_STEPS, last));
  return fastest;
}

#define GROUP_KERNEL(name, last)                                                                             \
  KERNEL(name, GROUP_ITEMS, LANE_GROUPS_ON_A_UNIT, hierarchy_parameters, mesh_buffers) {                     \
    LOCAL lane_memory memory;                                                                                \
    TAKE_BUFFERS(mesh_buffers);                                                                              \
    real fastest = run_group(GROUP, p, b, &memory, last);                                                    \
    if (last) raise_to_group_maximum(b.maximum, fastest, memory.primitives, GROUP_ITEMS);                    \
  }

GROUP_KERNEL(coarse_stage, 0)
GROUP_KERNEL(coarse_stage_last, 1)
#else
/* A side's own cell is its member 0, and then come its neighbours. Spare lanes repeat the last seam. */
static void gather_seam_cells(row *to, const seam_face *seams, index64 count, int side, int member,
                              const mesh_work *work) {
  int *spots = work->scratch->numbers;
  const ideal_gas gas = work->p.gas;
  for (index64 i = 0; i < CHUNK; i++) spots[i] = seams[least_index(i, count - 1)].spots[side][member];
  gather_with(to->values, CHUNK, work->b.input, 1, work->p.spacing, spots, 0, CHUNK);
  EACH_LANE (i, 0, CHUNK) put(to, i, primitive(get(to, i), gas, 0));
}

static void solve_seams(const mesh_work *work, const seam_face *seams, const real *frames, index64 count) {
  mesh_scratch *s = work->scratch;
  const face_tables faces = loose_faces(s);
  const bool second_order = work->p.limiter != EULERMARK_FIRST_ORDER;
  for (index64 i = 0; i < CHUNK; i++) {
    index64 seam = least_index(i, count - 1);
    s->loose_sides[CHUNK + i] = seams[seam].is_wall;
    EACH (n, 3) s->loose_frames[(index64)n * CHUNK + i] = frames[3 * seam + n];
    EACH (side, 2)
      EACH (n, SIDE_WEIGHTS)
        s->loose_weights[(index64)(side * SIDE_WEIGHTS + n) * CHUNK + i] =
            seams[seam].weights[side][n / 3][n % 3];
  }
  for (int side = 0; side < 2; side++) gather_seam_cells(&s->centres[side], seams, count, side, 0, work);
  for (int side = 0; side < 2 && second_order; side++) {
    for (int slot = 0; slot < 3; slot++)
      gather_seam_cells(&s->neighbours[slot], seams, count, side, 1 + slot, work);
    limit_sides(s, faces, side, CHUNK, 3, work->p.limiter);
  }
  const row *sides = second_order ? s->sides : s->centres;
  solve_sides(s, sides, sides + 1, faces, CHUNK, work->p.gas, s->solved.values, CHUNK);
}

static void seams_task(const native_task *task) {
  TAKE_ARGUMENTS(task, hierarchy_parameters, mesh_buffers);
  const mesh_work work = {p.stage, b, task->scratch, NULL, NULL};
  for (index64 first = cells.lower[0]; first < cells.upper[0]; first += CHUNK) {
    index64 count = least_index(CHUNK, cells.upper[0] - first);
    solve_seams(&work, TABLE(seam_face, seams) + first, TABLE(real, seam_frames) + 3 * first, count);
    for (index64 i = 0; i < count; i++)
      store_state(b.fluxes, 1, (first + i) * VARIABLES, get(&work.scratch->solved, i));
  }
}

/* The sides of a chunk of faces go into rows, so that the general layouts' short loops can solve them. */
static void solve_fine_faces(const lane_work work, int first, int end, bool is_weighted,
                             hierarchy_parameters p, mesh_scratch *s) {
  for (int side = 0; side < 2; side++) {
    row *sides = &s->sides[side];
    const bool has_weights = is_weighted && side < weighted_sides(work.is_plain);
    if (has_weights) prefetch_span(weights_of_side(work, end, 0), sizeof(float[2][SIDE_WEIGHTS][CHUNK]));
#define PUT_SIDES(weighted)                                                                                  \
  EACH_PLACE (face, lane, first, end)                                                                        \
  put(sides, (index64)(face - first) * GROUP_LANES + lane,                                                   \
      fine_side(work, face, lane, side, weighted, limiter))
    WITH_LIMITER(p.stage.limiter, if (has_weights) PUT_SIDES(1); else PUT_SIDES(0));
  }
  for (int face = first; face < end; face++)
    EACH (n, 3)
      memcpy(s->loose_frames + (index64)n * CHUNK + (index64)(face - first) * GROUP_LANES,
             frames_of_face(work, face) + (index64)n * GROUP_LANES, sizeof(real[GROUP_LANES]));
  memset(s->loose_sides + CHUNK, 0, sizeof(int[CHUNK])); /* no walls */
  solve_sides(s, &s->sides[0], &s->sides[1], loose_faces(s), (index64)(end - first) * GROUP_LANES,
              p.stage.gas, work.local_rows->fluxes + (index64)first * GROUP_LANES,
              (index64)LOCAL_FLUXES * GROUP_LANES);
}

typedef struct {
  mesh_scratch rows;
  _Alignas(64) lane_memory lanes;
} lane_scratch;

static void search_lanes(const lane_work work, index64 own_lanes, hierarchy_parameters p, mesh_buffers b) {
  real_bits highest = 0;
  for (int row = 0; row < fine_cells(work.n); row++) {
    const real *states = b.output + work.first_spot + (index64)row * GROUP_LANES;
    EACH_LANE (lane, 0, own_lanes)
      highest = higher_bits(highest, signal_rate(load_state(states, p.stage.spacing, lane),
                                                 fine_size(work, row, lane), p.stage.gas));
  }
  raise_to(b.maximum, highest);
}

static void run_lane_group(const native_task *task, bool last) {
  TAKE_ARGUMENTS(task, hierarchy_parameters, mesh_buffers);
  lane_scratch *s = task->scratch;
  const lane_work work = work_of_group(cells.lower[0], p, b, &s->lanes, (int)p.at.refinement);
  const int faces = inner_faces(work.n), weighted = p.stage.limiter == EULERMARK_FIRST_ORDER ? 0
                                                    : work.is_plain ? (int)p.at.weighted_faces
                                                                    : faces;
  const real dt = CLOCK(b)->now.dt;
  load_group(work, cells.lower[0], p, b);
  for (int first = 0, end; first < faces; first = end) {
    end = (int)least_index(first + CHUNK / GROUP_LANES, first < weighted ? weighted : faces);
    solve_fine_faces(work, first, end, first < weighted, p, &s->rows);
  }
  WITH_UPDATE(p.stage, EACH_PLACE (row, lane, 0, fine_cells(work.n))
                           update_fine_cell(work, row, lane, dt, p, b, blends, local_steps, 0));
  if (last) search_lanes(work, TABLE(lane_group, groups)[cells.lower[0]].lanes, p, b);
}

static void coarse_stage_task(const native_task *task) { run_lane_group(task, false); }
static void coarse_stage_last_task(const native_task *task) { run_lane_group(task, true); }

#define PATTERN_NATIVE_KERNELS                                                                               \
  NATIVE_TILE(seams, mesh_scratch), NATIVE_TILE(coarse_stage, lane_scratch),                                 \
      NATIVE_TILE(coarse_stage_last, lane_scratch)
#endif
