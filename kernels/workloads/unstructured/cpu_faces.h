/* MUSCL and HLLC for a chunk of a mesh's faces, on a CPU. */
#pragma once

#include "kernels/workloads/unstructured/cpu_rows.h"

/* A power of two would put a face's variables in one set of the cache. */
enum { FLUX_SPACING = CPU_BLOCK_FACES + 16 };

typedef struct {
  row centres[2], sides[2], neighbours[MOST_SLOTS], changes[MOST_SLOTS], slopes[2], facing[2], solved,
      outflow;
  _Alignas(64) real sound[CHUNK], contact[CHUNK], weights[2 * MOST_SLOTS][CHUNK];
  real_bits rough[CHUNK];
  int numbers[CHUNK];
  const int *first_neighbours[CHUNK];
  /* A chunk of faces that lie apart in memory. */
  int loose_sides[2 * CHUNK];
  _Alignas(64) real loose_frames[(DIM + 1) * CHUNK];
  float loose_weights[4 * MOST_SLOTS * CHUNK];
  _Alignas(64) real primitives[VARIABLES * (CPU_BLOCK_PLACES + FACE_PADDING)],
      fluxes[VARIABLES * FLUX_SPACING], side_values[VARIABLES * (CPU_BLOCK_SIDES + FACE_PADDING)];
} mesh_scratch;

typedef struct {
  mesh_parameters p;
  mesh_buffers b;
  mesh_scratch *scratch;
  const real *primitives; /* a state after another */
  const int *neighbours;
} mesh_work;

INLINE void put_slopes(mesh_scratch *s, index64 i, slope_pair slopes) {
  put(&s->slopes[0], i, slopes.upstream);
  put(&s->slopes[1], i, slopes.downstream);
}

INLINE void widen_weights(mesh_scratch *s, const float *weights, index64 stride, index64 count, int slots) {
  for (index64 i = 0; i < count; i += WIDTH)
    _Pragma("GCC unroll 12") for (int n = 0; n < 2 * slots; n++)
        put_lanes(s->weights[n] + i, widened_lanes(weights + n * stride + i));
}

/* With changes that are stored already, or else from the rows of this side's centres and neighbours. */
INLINE neighbourhood surroundings(const mesh_scratch *s, int side, index64 i, int slots, bool are_stored) {
  neighbourhood around;
  EACH (slot, slots) {
    around.changes[slot] = are_stored ? get(&s->changes[slot], i)
                                      : difference(get(&s->neighbours[slot], i), get(&s->centres[side], i));
    around.upstream[slot] = s->weights[slot][i];
    around.downstream[slot] = s->weights[slots + slot][i];
  }
  return around;
}

INLINE void sum_slopes(mesh_scratch *s, face_tables faces, int side, index64 count, int slots) {
  widen_weights(s, faces.weights + 2L * side * slots * faces.stride, faces.stride, count, slots);
  EACH_LANE (i, 0, count)
    put_slopes(s, i,
               face_slopes(get(&s->centres[side], i), get(&s->centres[!side], i),
                           surroundings(s, side, i, slots, false), slots));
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
#define WITH_SLOTS(chosen, ...)                                                                              \
  if ((chosen) == FEW_SLOTS)                                                                                 \
  WITH_CONSTANT(slots, FEW_SLOTS, __VA_ARGS__) else WITH_CONSTANT(slots, MOST_SLOTS, __VA_ARGS__)

static void limit_slopes(mesh_scratch *s, int side, index64 count, int chosen) {
  WITH_SLOPES(chosen, EACH_LANE (i, 0, count) put(
                          &s->sides[side], i,
                          face_value(get(&s->centres[side], i),
                                     (slope_pair){get(&s->slopes[0], i), get(&s->slopes[1], i)}, limiter)));
}

/* From the rows of centres and of this side's neighbours. */
static void limit_sides(mesh_scratch *s, face_tables faces, int side, index64 count, int slot_count,
                        int chosen) {
  WITH_SLOTS(slot_count, sum_slopes(s, faces, side, count, slots));
  limit_slopes(s, side, count, chosen);
}

INLINE void store_changes(mesh_scratch *s, index64 count, int slots) {
  EACH_LANE (i, 0, count) {
    const neighbourhood around = surroundings(s, 0, i, slots, false);
    EACH (slot, slots) put(&s->changes[slot], i, around.changes[slot]);
    s->rough[i] = is_rough(get(&s->centres[0], i), around, slots) ? 1 : 0;
  }
}

/* Finds what all the faces of consecutive cells share, whose primitives are in the first row of centres.
 * Spare lanes repeat the cell `last`. */
static void survey_cells(const mesh_work *work, index64 first, index64 count, index64 last) {
  mesh_scratch *s = work->scratch;
  for (int slot = 0; slot < work->p.slots; slot++) {
    for (index64 i = 0; i < count; i++)
      s->numbers[i] = work->neighbours[least_index(first + i, last) * work->p.slots + slot];
    gather(&s->neighbours[slot], work->primitives, s->numbers, 0, count);
  }
  WITH_SLOTS(work->p.slots, store_changes(s, count, slots));
}

INLINE void sum_stored_slopes(mesh_scratch *s, const row *beyond, const float *weights, index64 stride,
                              index64 count, int slots) {
  widen_weights(s, weights, stride, count, slots);
  EACH_LANE (i, 0, count)
    put_slopes(s, i,
               weighted_slopes(get(&s->centres[0], i), get(beyond, i), surroundings(s, 0, i, slots, true),
                               slots, s->rough[i] != 0));
}

/* Then gives their values at one slot's face. */
static const row *values_in_slot(const mesh_work *work, int slot, const float *weights, index64 stride,
                                 index64 count) {
  mesh_scratch *s = work->scratch;
  WITH_SLOTS(work->p.slots, sum_stored_slopes(s, &s->neighbours[slot], weights, stride, count, slots));
  limit_slopes(s, 0, count, work->p.limiter);
  return &s->sides[0];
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
