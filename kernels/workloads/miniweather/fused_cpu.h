/* The `fused` variant on a CPU: the three stages of a sweep in one pass over memory. A task copies each row
 * of its tile into a few short rows that stay in the cache, and works on those in whole vectors. */
#pragma once

#include "kernels/workloads/miniweather/arguments.h"
#include "kernels/workloads/miniweather/cpu_tile.h"

/* The fields of a row lie an odd number of cache lines apart, with room for the rim and for spare lanes. */
enum { SPACING = CPU_SWEEP_WIDTH + (REAL_BYTES == 8 ? 40 : 32), ROW = AIR_FIELDS * SPACING };

INLINE index64 whole_vectors(index64 cells) { return divide_up(cells, LANES) * LANES; }

INLINE void copy_cells(real *to, index64 to_spacing, const real *from, index64 from_spacing, index64 count) {
  EACH (n, AIR_FIELDS) memcpy(to + n * to_spacing, from + n * from_spacing, (size_t)count * sizeof(real));
}

/* The rows of global memory that a task will copy next. */
typedef struct {
  const real *input, *output;
  index64 spacing, width;
} coming_rows;

/* Each stage asks for its share of them, so that memory works while it computes. */
INLINE void prefetch_share(coming_rows next, int stage) {
  const index64 line = 64 / REAL_BYTES, share = divide_up(next.width, SWEEP_STAGES * line) * line;
  for (index64 i = stage * share; i < least_index((stage + 1) * share, next.width); i += line)
    EACH (n, AIR_FIELDS) {
      __builtin_prefetch(next.input + n * next.spacing + i, 0, 2);
      __builtin_prefetch(next.output + n * next.spacing + i, 1, 2);
    }
}

typedef struct {
  real start[ROW], state[ROW], fluxes[ROW];
} x_scratch;

/* Each stage's results lie two places lower than its input, so that every loop starts on a whole vector. */
INLINE void sweep_row(x_scratch *rows, index64 width, level background, const stage_rates *rates,
                      coming_rows next) {
  for (int stage = 0; stage < SWEEP_STAGES; stage++) {
    const real *q = stage == 0 ? rows->start : rows->state, *start = rows->start + STAGE_REACH * (stage + 1L);
    const index64 cells = width + 2L * STAGE_REACH * (SWEEP_STAGES - 1 - stage);
    const stage_rates rate = rates[stage];
    real *fluxes = rows->fluxes;
    prefetch_share(next, stage);
    EACH_LANE (i, 0, whole_vectors(cells + 1))
      store_air(fluxes + i, SPACING,
                face_flux(load_air(q + i, SPACING), load_air(q + i + 1, SPACING),
                          load_air(q + i + 2, SPACING), load_air(q + i + 3, SPACING), background, rate, 0,
                          0));
    EACH_LANE (i, 0, whole_vectors(cells))
      store_air(rows->state + i, SPACING,
                after_stage(load_air(start + i, SPACING), load_air(fluxes + i, SPACING),
                            load_air(fluxes + i + 1, SPACING), 0, rate, 0));
  }
}

static void sweep_x_task(const native_task *task) {
  TAKE_ARGUMENTS(task, sweep_parameters, sweep_buffers);
  x_scratch *rows = task->scratch;
  const index64 first = cells.lower[0], width = box_extent(cells, 0), size = p.array.size;
  for (index64 k = cells.lower[1]; k < cells.upper[1]; k++) {
    const index64 row = layout_index(p.array, 0, k, 0);
    copy_cells(rows->start + SWEEP_REACH, SPACING, b.start + row + first, size, width);
    for (index64 n = 0; n < 2L * SWEEP_REACH; n++) {
      index64 place = n < SWEEP_REACH ? n : width + n, i = first - SWEEP_REACH + place;
      store_air(rows->start + place, SPACING,
                load_air(b.start + row + (p.wraps ? wrapped(i, p.cells[0]) : i), size));
    }
    sweep_row(rows, width, background_of(b.rows, k)->centre, p.rates,
              (coming_rows){b.start + row + first + width, b.output + row + first, size, width});
    copy_cells(b.output + row + first, size, rows->state, SPACING, width);
  }
}

/* Rings of rows: the start of the sweep, and what each stage leaves for the next. */
enum { START_ROWS = 8, STAGE_ROWS = 4 };

typedef struct {
  real start[START_ROWS][ROW], between[SWEEP_STAGES - 1][STAGE_ROWS][ROW], result[ROW];
  real fluxes[SWEEP_STAGES][ROW]; /* through the latest face of each stage */
} z_scratch;

/* Row `k` of what a stage reads. */
INLINE real *input_row(z_scratch *rings, int stage, index64 k) {
  return stage == 0             ? rings->start[k & (START_ROWS - 1)]
         : stage < SWEEP_STAGES ? rings->between[stage - 1][k & (STAGE_ROWS - 1)]
                                : rings->result;
}

INLINE void fill_ghost_row(real *ghosts, const real *within, index64 width, real ratio) {
  EACH_LANE (i, 0, width) store_air(ghosts + i, SPACING, wall_ghost(load_air(within + i, SPACING), ratio));
}

/* Finds the flux through a face, and so the stage's result in the row below it. */
INLINE void cross_face(z_scratch *rings, int stage, index64 face, index64 width, level background,
                       stage_rates rate, int at_wall) {
  const real *a = input_row(rings, stage, face - 2), *b = input_row(rings, stage, face - 1),
             *c = input_row(rings, stage, face), *d = input_row(rings, stage, face + 1),
             *start = input_row(rings, 0, face - 1);
  real *fluxes = rings->fluxes[stage], *result = input_row(rings, stage + 1, face - 1);
  EACH_LANE (i, 0, width) {
    air flux = face_flux(load_air(a + i, SPACING), load_air(b + i, SPACING), load_air(c + i, SPACING),
                         load_air(d + i, SPACING), background, rate, 1, at_wall);
    store_air(result + i, SPACING,
              after_stage(load_air(start + i, SPACING), load_air(fluxes + i, SPACING), flux, b[i], rate, 1));
    store_air(fluxes + i, SPACING, flux);
  }
}

/* It marches upward, each stage two rows behind the one before. */
static void sweep_z_task(const native_task *task) {
  TAKE_ARGUMENTS(task, sweep_parameters, sweep_buffers);
  z_scratch *rings = task->scratch;
  const index64 width = box_extent(cells, 0), lanes = whole_vectors(width), size = p.array.size;
  for (index64 top = cells.lower[1] - SWEEP_REACH; top < cells.upper[1] + SWEEP_REACH; top++) {
    const real *input = b.start + layout_index(p.array, cells.lower[0], top, 0);
    real *output =
        b.output + layout_index(p.array, cells.lower[0], most_index(top - SWEEP_REACH, cells.lower[1]), 0);
    if (top == row_within(top, p)) copy_cells(input_row(rings, 0, top), SPACING, input, size, width);
    for (int stage = 0; stage < SWEEP_STAGES; stage++) {
      const index64 face = top - 1 - (index64)STAGE_REACH * stage,
                    lowest = cells.lower[1] - (index64)STAGE_REACH * (SWEEP_STAGES - 1 - stage);
      prefetch_share((coming_rows){input + p.array.stride[1], output, size, width}, stage);
      if (face < most_index(lowest, p.floor) || face > p.ceiling) continue;
      for (index64 k = face - 2; k < face + 2; k++)
        if (k != row_within(k, p))
          fill_ghost_row(input_row(rings, stage, k), input_row(rings, stage, row_within(k, p)), lanes,
                         background_of(b.rows, k)->ghost_ratio);
      cross_face(rings, stage, face, lanes, background_of(b.rows, face)->low_face, p.rates[stage],
                 is_wall(face, p));
    }
    if (top - SWEEP_REACH >= cells.lower[1]) copy_cells(output, size, rings->result, SPACING, width);
  }
}
