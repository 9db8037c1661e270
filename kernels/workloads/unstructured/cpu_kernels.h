/* A Runge-Kutta stage on a mesh, on a CPU. With blocks the gathers stay in the cache, and the stage is one
 * pass. */
#pragma once

#include "kernels/workloads/unstructured/cpu_faces.h"

INLINE const int *codes_from(const mesh_work *work, int slot, index64 first_cell) {
  return (const int *)(work->b.tables + work->p.at.cell_faces) + slot * work->p.at.padded_cells + first_cell;
}

static void add_faces(row *outflow, const int *codes, const row *fluxes, index64 count) {
  EACH_LANE (i, 0, count) put(outflow, i, add_face(get(outflow, i), codes[i], get(fluxes, i)));
}

/* From the stored fluxes, or else from those of the block. */
static void gather_outflow(const mesh_work *work, index64 first, index64 count) {
  mesh_scratch *s = work->scratch;
  memset(&s->outflow, 0, sizeof s->outflow);
  for (int slot = 0; slot < work->p.slots; slot++) {
    if (work->b.fluxes)
      gather(&s->sides[0], work->b.fluxes, codes_from(work, slot, first), 2, count);
    else
      gather_with(s->sides[0].values, CHUNK, s->fluxes, 1, FLUX_SPACING, codes_from(work, slot, first), 2,
                  count);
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
  const int *ring = TABLE(int, ring_places) + block.first_ring;
  row *loaded = &work->scratch->solved;
  for (index64 first = 0, count; first < block.places; first += count) {
    count = least_index(CHUNK, (first < block.cells ? block.cells : block.places) - first);
    if (first < block.cells) {
      EACH_LANE (i, 0, padded_faces(count))
        put(loaded, i, primitive(load_state(b.input, p.spacing, block.first_cell + first + i), p.gas, 0));
    } else {
      gather_with(loaded->values, CHUNK, b.input, 1, p.spacing, ring + (first - block.cells), 0,
                  padded_faces(count));
      EACH_LANE (i, 0, padded_faces(count)) put(loaded, i, primitive(get(loaded, i), p.gas, 0));
    }
    scatter(work->scratch->primitives + first * VARIABLES, VARIABLES, loaded->values, count);
  }
}

static void find_own_sides(const mesh_work *work, block_header block, const float *weights) {
  mesh_scratch *s = work->scratch;
  const index64 stride = padded_faces(block.cells), slots = work->p.slots;
  for (index64 first = 0; first < stride; first += CHUNK) {
    const index64 count = least_index(CHUNK, stride - first);
    for (index64 i = 0; i < count; i++) s->numbers[i] = (int)(first + i);
    gather(&s->centres[0], s->primitives, s->numbers, 0, count);
    survey_cells(work, first, count, block.cells - 1);
    for (int slot = 0; slot < slots; slot++, weights += 2 * slots * count) {
      prefetch_span(weights + 2 * slots * count, 2 * slots * count * (index64)sizeof(float));
      scatter(s->side_values + (slot * stride + first) * VARIABLES, VARIABLES,
              values_in_slot(work, slot, weights, count, count)->values, count);
    }
  }
}

/* See table_form.h. */
static void find_sides(const mesh_work *work, block_header block) {
  const mesh_parameters p = work->p;
  const mesh_buffers b = work->b;
  mesh_scratch *s = work->scratch;
  const index64 own = own_sides(block, p.slots);
  const float *weights = TABLE(float, weights) + 2L * p.slots * block.first_side;
  const face_tables outer = {TABLE(int, outer_sides) + 2L * block.first_outer_side, NULL,
                             weights + 2L * p.slots * own, padded_faces(block.outer_sides)};
  find_own_sides(work, block, weights);
  for (index64 first = 0; first < outer.stride; first += CHUNK) {
    const index64 count = least_index(CHUNK, outer.stride - first);
    const face_tables chunk = {outer.sides + first, NULL, outer.weights + first, outer.stride};
    EACH (side, 2) gather(&s->centres[side], s->primitives, chunk.sides + side * chunk.stride, 0, count);
    reconstruct(work, chunk, 0, count);
    scatter(s->side_values + (own + first) * VARIABLES, VARIABLES, s->sides[0].values, count);
  }
}

/* Seen from the faces, the sides are the cells of a first-order scheme. */
static void run_block(const native_task *task, bool last) {
  TAKE_ARGUMENTS(task, mesh_parameters, mesh_buffers);
  const block_header block = TABLE(block_header, headers)[cells.lower[0]];
  mesh_scratch *s = task->scratch;
  mesh_work work = {p, b, s, s->primitives, TABLE(int, neighbours) + (index64)block.first_row * p.slots};
  const face_tables faces = faces_of(block, p, b, p.slots);
  if (p.limiter != EULERMARK_FIRST_ORDER)
    prefetch_span(work.neighbours, (index64)block.rows * p.slots * (index64)sizeof(int));
  load_block(&work, block);
  if (p.limiter != EULERMARK_FIRST_ORDER) {
    find_sides(&work, block);
    work.primitives = s->side_values;
    work.p.limiter = EULERMARK_FIRST_ORDER;
  }
  for (index64 first = 0; first < faces.stride; first += CHUNK)
    solve_faces(&work, faces_from(faces, first), least_index(CHUNK, faces.stride - first), s->fluxes + first,
                FLUX_SPACING);
  const index64 end = block.first_cell + block.cells;
  for (index64 first = block.first_cell; first < end; first += CHUNK) {
    gather_outflow(&work, first, least_index(CHUNK, end - first));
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
  return (mesh_work){p, b, task->scratch, b.primitives, TABLE(int, neighbours)};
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
      gather_outflow(&work, first, count);
    else
      solve_outflow(&work, faces, first, padded_faces(count));
    advance_cells(&work, first, count);
  }
  if (last) search_output(&work, task->cells.lower[0], task->cells.upper[0]);
}

static void update_task(const native_task *task) { update_cells(task, false); }
static void update_last_task(const native_task *task) { update_cells(task, true); }
