/* A Runge-Kutta stage on a mesh, on a CPU. Faces and cells go in chunks: a chunk's values are first gathered
 * into rows, and then worked on in short SIMD loops. With blocks the gathers stay in the cache, and the stage
 * is one pass. */
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/workloads/unstructured/common.h"
#include "kernels/workloads/unstructured/cpu_block.h"

enum { CHUNK = 64, FEW_SLOTS = DIM + 1 };

typedef struct {
  _Alignas(64) real values[VARIABLES * CHUNK];
} row;

typedef struct {
  row centres[2], sides[2], neighbours[MOST_SLOTS], slopes[2], facing[2], solved, outflow;
  _Alignas(64) real sound[CHUNK], contact[CHUNK], weights[2 * MOST_SLOTS][CHUNK];
  int numbers[CHUNK];
  const int *first_neighbours[CHUNK];
  /* A chunk of faces that lie apart in memory. */
  int loose_sides[2 * CHUNK];
  _Alignas(64) real loose_frames[(DIM + 1) * CHUNK];
  float loose_weights[4 * MOST_SLOTS * CHUNK];
  /* Padded, since powers of two would put a cell's variables in one set of the cache. */
  _Alignas(64) real primitives[VARIABLES * (CPU_BLOCK_PLACES + 16)],
      fluxes[VARIABLES * (CPU_BLOCK_FACES + 16)];
} mesh_scratch;

/* Variable n of number i is at values[i * step + n * spacing]. */
typedef struct {
  real *values;
  index64 step, spacing;
} state_array;

typedef struct {
  mesh_parameters p;
  mesh_buffers b;
  mesh_scratch *scratch;
  state_array primitives;
  const int *neighbours;
} mesh_work;

INLINE state get(const row *from, index64 i) { return load_state(from->values, CHUNK, i); }
INLINE void put(row *to, index64 i, state s) { store_state(to->values, CHUNK, i, s); }

INLINE void prefetch_span(const void *first, index64 bytes) {
  for (index64 offset = 0; offset < bytes; offset += 64) __builtin_prefetch((const char *)first + offset);
}

typedef struct {
  lanes v[VARIABLES];
} state_lanes;

INLINE state_lanes gather_states(const real *from, index64 step, index64 spacing, const int *numbers,
                                 int shift) {
  const real *cells[WIDTH];
  state_lanes found;
  EACH (lane, WIDTH) cells[lane] = from + (index64)(numbers[lane] >> shift) * step;
  EACH (n, VARIABLES) {
    if (step == 1 || (n % 2 == 0 && n == VARIABLES - 1))
      found.v[n] = gather_at(cells, n * spacing);
    else if (n % 2 == 0)
      gather_pairs(cells, n, found.v + n);
  }
  return found;
}

/* It reads `numbers` up to a multiple of FACE_PADDING. */
INLINE void gather_with(real *to, index64 to_spacing, const real *from, index64 step, index64 spacing,
                        const int *numbers, int shift, index64 count) {
  for (index64 i = 0; i < count; i += WIDTH) {
    const state_lanes found = gather_states(from, step, spacing, numbers + i, shift);
    EACH (n, VARIABLES) put_lanes(to + n * to_spacing + i, found.v[n]);
  }
}

/* Writes whole vectors of a row as states that lie `step` apart. */
INLINE void scatter(real *to, index64 step, const real *from, index64 count) {
  for (index64 i = 0; i < count; i += WIDTH, to += WIDTH * step) {
    state_lanes values;
    EACH (n, VARIABLES) values.v[n] = lanes_at(from + (index64)n * CHUNK + i);
    EACH (n, VARIABLES / 2) scatter_pairs(to + 2L * n, step, values.v + 2L * n);
    EACH (lane, VARIABLES % 2 * WIDTH) to[lane * step + VARIABLES - 1] = values.v[VARIABLES - 1][lane];
  }
}

enum { PLACE_SPACING = CPU_BLOCK_PLACES + 16, FLUX_SPACING = CPU_BLOCK_FACES + 16 };
_Static_assert((int)PLACE_SPACING == (int)FLUX_SPACING, "one gather serves both");

static void gather(row *to, state_array from, const int *numbers, int shift, index64 count) {
  if (from.step == 1)
    gather_with(to->values, CHUNK, from.values, 1, PLACE_SPACING, numbers, shift, count);
  else
    gather_with(to->values, CHUNK, from.values, VARIABLES, 1, numbers, shift, count);
}

INLINE slope_pair slopes_at(const mesh_scratch *s, int side, index64 i, int slots) {
  state centre = get(&s->centres[side], i);
  neighbourhood around;
  EACH (slot, slots) {
    around.changes[slot] = difference(get(&s->neighbours[slot], i), centre);
    around.upstream[slot] = s->weights[slot][i];
    around.downstream[slot] = s->weights[slots + slot][i];
  }
  return face_slopes(centre, get(&s->centres[!side], i), around, slots);
}

INLINE void put_slopes(mesh_scratch *s, index64 i, slope_pair slopes) {
  put(&s->slopes[0], i, slopes.upstream);
  put(&s->slopes[1], i, slopes.downstream);
}

INLINE void sum_slopes(mesh_scratch *s, face_tables faces, int side, index64 count, int slots) {
  const float *weights = faces.weights + 2L * side * slots * faces.stride;
  for (index64 i = 0; i < count; i += WIDTH)
    _Pragma("GCC unroll 12") for (int n = 0; n < 2 * slots; n++)
        put_lanes(s->weights[n] + i, widened_lanes(weights + n * faces.stride + i));
  EACH_LANE (i, 0, count) put_slopes(s, i, slopes_at(s, side, i, slots));
}

/* A SIMD loop needs its choices as constants. These run a statement with them so named. */
#define WITH_CONSTANT(name, value, ...)                                                                      \
  {                                                                                                          \
    enum { name = (value) };                                                                                 \
    __VA_ARGS__;                                                                                             \
  } /* NOLINT(bugprone-macro-parentheses) */
#define WITH_SLOPES(chosen, ...)                                                                             \
  if ((chosen) == EULERMARK_MINMOD)                                                                          \
    WITH_CONSTANT(limiter, EULERMARK_MINMOD, __VA_ARGS__)                                                    \
  else if ((chosen) == EULERMARK_VAN_LEER)                                                                   \
    WITH_CONSTANT(limiter, EULERMARK_VAN_LEER, __VA_ARGS__)                                                  \
  else                                                                                                       \
    WITH_CONSTANT(limiter, EULERMARK_MC, __VA_ARGS__)
#define WITH_LIMITER(chosen, ...)                                                                            \
  if ((chosen) == EULERMARK_FIRST_ORDER)                                                                     \
    WITH_CONSTANT(limiter, EULERMARK_FIRST_ORDER, __VA_ARGS__)                                               \
  else                                                                                                       \
    WITH_SLOPES(chosen, __VA_ARGS__)
#define WITH_FLAG(name, chosen, ...)                                                                         \
  if (chosen) WITH_CONSTANT(name, 1, __VA_ARGS__) else WITH_CONSTANT(name, 0, __VA_ARGS__)
#define WITH_UPDATE(stage, ...)                                                                              \
  WITH_FLAG(blends, (stage).blends, WITH_FLAG(local_steps, (stage).local_steps, __VA_ARGS__))

static void limit_slopes(mesh_scratch *s, int side, index64 count, int chosen) {
  WITH_SLOPES(chosen, EACH_LANE (i, 0, count) put(
                          &s->sides[side], i,
                          face_value(get(&s->centres[side], i),
                                     (slope_pair){get(&s->slopes[0], i), get(&s->slopes[1], i)}, limiter)));
}

/* From the rows of centres and of this side's neighbours. */
static void limit_sides(mesh_scratch *s, face_tables faces, int side, index64 count, int slots, int chosen) {
  if (slots == FEW_SLOTS)
    sum_slopes(s, faces, side, count, FEW_SLOTS);
  else
    sum_slopes(s, faces, side, count, MOST_SLOTS);
  limit_slopes(s, side, count, chosen);
}

/* `count` is a multiple of FACE_PADDING. */
static void reconstruct(const mesh_work *work, face_tables faces, int side, index64 count) {
  mesh_scratch *s = work->scratch;
  const int slots = work->p.slots, *cells = faces.sides + side * faces.stride;
  const int *neighbours = work->neighbours;
  for (index64 i = 0; i < count; i++)
    s->first_neighbours[i] = neighbours + (index64)(cells[i] >> side) * slots;
  for (int slot = 0; slot < slots; slot++) {
    /* The weights are too many streams for the processor to foresee. */
    EACH (slope, 2)
      prefetch_span(faces.weights + ((2L * side + slope) * slots + slot) * faces.stride,
                    count * (index64)sizeof(float));
    for (index64 i = 0; i < count; i += 4)
      EACH (lane, 4) s->numbers[i + lane] = s->first_neighbours[i + lane][slot];
    gather(&s->neighbours[slot], work->primitives, s->numbers, 0, count);
  }
  limit_sides(s, faces, side, count, slots, work->p.limiter);
}

/* HLLC in three loops, so that the divisions of many faces overlap. */
static void solve_sides(mesh_scratch *s, const row *first, const row *second, face_tables faces,
                        index64 count, const ideal_gas gas, real *fluxes, index64 spacing) {
  const int *seconds = faces.sides + faces.stride;
  EACH_LANE (i, 0, count) {
    face_frame frame = frame_in(faces, i);
    state left = facing(get(first, i), frame),
          right = facing_back(left, get(second, i), seconds[i] & 1, frame);
    put(&s->facing[0], i, left);
    put(&s->facing[1], i, right);
    s->sound[i] = larger_sound_speed(temperature(left), temperature(right), gas);
  }
  EACH_LANE (i, 0, count)
    s->contact[i] = contact_speed(get(&s->facing[0], i), get(&s->facing[1], i), s->sound[i], 0);
  EACH_LANE (i, 0, count)
    store_state(fluxes, spacing, i,
                flux_of_waves(get(first, i), get(second, i), along_x(get(&s->facing[0], i)),
                              along_x(get(&s->facing[1], i)), s->sound[i], s->contact[i], frame_in(faces, i),
                              gas));
}

/* Solves the first `count` of `faces`, a multiple of FACE_PADDING up to CHUNK. */
static void solve_faces(const mesh_work *work, face_tables faces, index64 count, real *fluxes,
                        index64 spacing) {
  mesh_scratch *s = work->scratch;
  const int *seconds = faces.sides + faces.stride;
  bool second_order = work->p.limiter != EULERMARK_FIRST_ORDER;
  gather(&s->centres[0], work->primitives, faces.sides, 0, count);
  gather(&s->centres[1], work->primitives, seconds, 1, count);
  for (int side = 0; side < 2 && second_order; side++) reconstruct(work, faces, side, count);
  const row *sides = second_order ? s->sides : s->centres;
  solve_sides(s, sides, sides + 1, faces, count, work->p.gas, fluxes, spacing);
}

INLINE face_tables loose_faces(const mesh_scratch *s) {
  return (face_tables){s->loose_sides, s->loose_frames, s->loose_weights, CHUNK};
}

/* All that `solve_sides` needs of a face. */
INLINE void put_loose_face(mesh_scratch *s, index64 i, face_frame frame, int is_wall) {
  s->loose_sides[CHUNK + i] = is_wall;
  EACH (d, DIM) s->loose_frames[(index64)d * CHUNK + i] = frame.normal[d];
  s->loose_frames[(index64)DIM * CHUNK + i] = frame.area;
}

INLINE face_tables faces_from(face_tables faces, index64 first) {
  return (face_tables){faces.sides + first, faces.frames + first, faces.weights + first, faces.stride};
}

INLINE const int *codes_from(const mesh_work *work, int slot, index64 first_cell) {
  return (const int *)(work->b.tables + work->p.at.cell_faces) + slot * work->p.at.padded_cells + first_cell;
}

static void add_faces(row *outflow, const int *codes, const row *fluxes, index64 count) {
  EACH_LANE (i, 0, count) put(outflow, i, add_face(get(outflow, i), codes[i], get(fluxes, i)));
}

static void gather_outflow(const mesh_work *work, state_array fluxes, index64 first, index64 count) {
  mesh_scratch *s = work->scratch;
  memset(&s->outflow, 0, sizeof s->outflow);
  for (int slot = 0; slot < work->p.slots; slot++) {
    gather(&s->sides[0], fluxes, codes_from(work, slot, first), 2, count);
    add_faces(&s->outflow, codes_from(work, slot, first), &s->sides[0], padded_faces(count));
  }
}

static void advance_cells(const mesh_work *work, index64 first, index64 count) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  const row *outflow = &work->scratch->outflow;
  const real dt = CLOCK(b)->now.dt;
  WITH_UPDATE(p, EACH_LANE (i, 0, count)
                     advance_cell(first + i, get(outflow, i), dt, p, b, blends, local_steps, 0));
}

static void search_output(const mesh_work *work, index64 first, index64 end) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  real_bits highest = 0;
  EACH_LANE (i, first, end)
    highest =
        higher_bits(highest, signal_rate(load_state(b.output, p.spacing, i), size_of_cell(i, p, b), p.gas));
  raise_to(b.maximum, highest);
}

static void load_block(const mesh_work *work, block_header block) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  const int *ring = TABLE(int, ring_places) + block.first_ring - block.cells;
  row *loaded = &work->scratch->solved;
  for (index64 first = 0, count; first < block.places; first += count) {
    count = least_index(CHUNK, (first < block.cells ? block.cells : block.places) - first);
    if (first < block.cells) {
      EACH_LANE (i, 0, padded_faces(count))
        put(loaded, i, primitive(load_state(b.input, p.spacing, block.first_cell + first + i), p.gas, 0));
    } else {
      gather_with(loaded->values, CHUNK, b.input, 1, p.spacing, ring + first, 0, padded_faces(count));
      EACH_LANE (i, 0, padded_faces(count)) put(loaded, i, primitive(get(loaded, i), p.gas, 0));
    }
    scatter(work->scratch->primitives + first * VARIABLES, VARIABLES, loaded->values, count);
  }
}

static void run_block(const native_task *task, bool last) {
  TAKE_ARGUMENTS(task, mesh_parameters, mesh_buffers);
  const block_header block = TABLE(block_header, headers)[cells.lower[0]];
  mesh_scratch *s = task->scratch;
  const mesh_work work = {
      p, b, s, {s->primitives, VARIABLES, 1}, TABLE(int, neighbours) + (index64)block.first_row * p.slots};
  const face_tables faces = faces_of(block, p, b, p.slots);
  if (p.limiter != EULERMARK_FIRST_ORDER)
    prefetch_span(work.neighbours, (index64)block.rows * p.slots * (index64)sizeof(int));
  load_block(&work, block);
  for (index64 first = 0; first < faces.stride; first += CHUNK)
    solve_faces(&work, faces_from(faces, first), least_index(CHUNK, faces.stride - first), s->fluxes + first,
                FLUX_SPACING);
  const index64 end = block.first_cell + block.cells;
  for (index64 first = block.first_cell; first < end; first += CHUNK) {
    gather_outflow(&work, (state_array){s->fluxes, 1, FLUX_SPACING}, first, least_index(CHUNK, end - first));
    advance_cells(&work, first, least_index(CHUNK, end - first));
  }
  if (last) search_output(&work, block.first_cell, end);
}

static void stage_task(const native_task *task) { run_block(task, false); }
static void stage_last_task(const native_task *task) { run_block(task, true); }

/* The rest is for the layouts that are one block. */
static mesh_work work_in_memory(const native_task *task, face_tables *faces) {
  TAKE_ARGUMENTS(task, mesh_parameters, mesh_buffers);
  (void)cells;
  *faces = faces_of(TABLE(block_header, headers)[0], p, b, p.slots);
  return (mesh_work){p, b, task->scratch, {b.primitives, VARIABLES, 1}, TABLE(int, neighbours)};
}

static void fluxes_task(const native_task *task) {
  face_tables faces;
  const mesh_work work = work_in_memory(task, &faces);
  row *solved = &work.scratch->outflow;
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += CHUNK) {
    index64 count = least_index(CHUNK, task->cells.upper[0] - first);
    solve_faces(&work, faces_from(faces, first), padded_faces(count), solved->values, CHUNK);
    scatter(work.b.fluxes + first * VARIABLES, VARIABLES, solved->values, count);
  }
}

static face_tables collect_faces(const mesh_work *work, face_tables faces, const int *codes, index64 count) {
  mesh_scratch *s = work->scratch;
  const int weights = work->p.limiter == EULERMARK_FIRST_ORDER ? 0 : 4 * work->p.slots;
  for (index64 i = 0; i < count; i++) {
    face_tables one = faces_from(faces, face_in_slot(codes[i]));
    EACH (n, 2) s->loose_sides[(index64)n * CHUNK + i] = one.sides[n * one.stride];
    EACH (n, DIM + 1) s->loose_frames[(index64)n * CHUNK + i] = one.frames[n * one.stride];
    for (index64 n = 0; n < weights; n++) s->loose_weights[n * CHUNK + i] = one.weights[n * one.stride];
  }
  return loose_faces(s);
}

/* With no stored fluxes each cell solves all its faces, and so each face is solved twice. */
static void solve_outflow(const mesh_work *work, face_tables faces, index64 first, index64 count) {
  mesh_scratch *s = work->scratch;
  memset(&s->outflow, 0, sizeof s->outflow);
  for (int slot = 0; slot < work->p.slots; slot++) {
    const int *codes = codes_from(work, slot, first);
    solve_faces(work, collect_faces(work, faces, codes, count), count, s->solved.values, CHUNK);
    add_faces(&s->outflow, codes, &s->solved, count);
  }
}

static void update_cells(const native_task *task, bool last) {
  face_tables faces;
  const mesh_work work = work_in_memory(task, &faces);
  for (index64 first = task->cells.lower[0]; first < task->cells.upper[0]; first += CHUNK) {
    index64 count = least_index(CHUNK, task->cells.upper[0] - first);
    if (work.b.fluxes)
      gather_outflow(&work, (state_array){work.b.fluxes, VARIABLES, 1}, first, count);
    else
      solve_outflow(&work, faces, first, padded_faces(count));
    advance_cells(&work, first, count);
  }
  if (last) search_output(&work, task->cells.lower[0], task->cells.upper[0]);
}

static void update_task(const native_task *task) { update_cells(task, false); }
static void update_last_task(const native_task *task) { update_cells(task, true); }
