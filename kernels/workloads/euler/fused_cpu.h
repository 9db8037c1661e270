/* The `fused` variant on a CPU: one Runge-Kutta stage in one pass over memory.
 *
 * A task marches a cache-sized tile along the last axis, a row at a time. It keeps three layers of primitives
 * and one of faces and fluxes. */
#pragma once

#include "kernels/workloads/euler/cpu_rows.h"

/* Moves a front onto the row `centre`. If `solve`, the flux into that row lands in `front->flux`, and the one
 * that was there in `*previous`. */
static void march(tile_work *work, march_front *front, row *below, row *centre, row *above, int axis,
                  bool solve, row **previous) {
  solid_chunks solids = below->solids | centre->solids | above->solids;
  find_faces((face_rows){cells_of(below), cells_of(centre), cells_of(above), cells_of(work->low),
                         cells_of(work->spare_face), work->width},
             axis, work->p.limiter, solids);
  if (solve) {
    swap_rows(&front->flux, previous);
    find_fluxes(work, cells_of(front->face), cells_of(work->low), cells_of(front->flux), work->width, axis,
                solids);
  }
  swap_rows(&front->face, &work->spare_face);
}

static void find_x_fluxes(tile_work *work, row *centre, row *flux) {
  real *cells = cells_of(centre) - 1, *low = cells_of(work->low), *high = cells_of(work->spare_face);
  find_faces((face_rows){cells - 1, cells, cells + 1, low, high, work->width + 2}, 0, work->p.limiter,
             centre->solids);
  find_fluxes(work, high, low + 1, cells_of(flux), work->width + 1, 0, centre->solids);
}

typedef real_bits row_update(const tile_work *work, flux_rows f, index64 first_cell, solid_chunks solids);

static void march_tile(const native_task *task, row_update *update) {
  TAKE_ARGUMENTS(task, stage_parameters, stage_buffers);
  tile_scratch *scratch = task->scratch;
  row *pool = scratch->pool, *x_flux = pool++, *y_previous = pool++, *previous = pool++;
  tile_work work = {p, b, scratch, box_extent(cells, 0), .low = pool, .spare_face = pool + 1};
  march_front y_front = {pool + 2, pool + 3}, fronts[CPU_TILE_HEIGHT];
  pool += 4;
  for (int j = 0; j < CPU_TILE_HEIGHT; j++, pool += 2) fronts[j] = (march_front){pool, pool + 1};

  const index64 corner = layout_index(p.array, cells.lower[0], cells.lower[1], cells.lower[2]);
  const index64 height = DIM == 3 ? box_extent(cells, 1) : 1,
                layers = DIM == 1 ? 1 : box_extent(cells, MARCH_AXIS);
  const index64 row_step = p.array.stride[1], layer_step = DIM == 1 ? 0 : p.array.stride[MARCH_AXIS];
  row *layer = scratch->primitives[0] + ROW_RIM, *next = scratch->primitives[1] + ROW_RIM,
      *after = scratch->primitives[2] + ROW_RIM;
  real_bits fastest = 0;

  /* Layer k is updated once k + 2 is loaded, so the turns before 0 only fill the rings. */
  for (index64 k = DIM == 1 ? 0 : -4; k < layers; k++) {
    index64 rim = k + 2 >= 0 && k + 2 < layers ? ROW_RIM : 0;
    for (index64 j = -rim; j < height + rim; j++) {
      bool own_row = j >= 0 && j < height;
      load_primitives(&work, DIM == 1 ? layer : &after[j], corner + j * row_step + (k + 2) * layer_step);
      if (!own_row || k < -2) continue;
      if (DIM > 1) march(&work, &fronts[j], &layer[j], &next[j], &after[j], MARCH_AXIS, k >= -1, &previous);
      if (k < 0) continue;
      if (DIM == 3)
        for (index64 y = j == 0 ? -1 : j + 1; y <= j + 1; y++)
          march(&work, &y_front, &layer[y - 1], &layer[y], &layer[y + 1], 1, y >= 0, &y_previous);
      find_x_fluxes(&work, &layer[j], x_flux);

      flux_rows f = {{cells_of(x_flux), cells_of(y_previous)},
                     {cells_of(x_flux) + 1, cells_of(y_front.flux)}};
      if (DIM > 1) f.low[MARCH_AXIS] = cells_of(previous);
      if (DIM > 1) f.high[MARCH_AXIS] = cells_of(fronts[j].flux);
      real_bits in_row = update(&work, f, corner + j * row_step + k * layer_step, layer[j].solids);
      fastest = in_row > fastest ? in_row : fastest;
    }
    swap_rows(&layer, &next);
    swap_rows(&next, &after);
  }
  raise_to(b.maximum, fastest);
}

#define FUSED_KERNEL(name, blends, last)                                                                     \
  static real_bits name##_row(const tile_work *work, flux_rows f, index64 first_cell, solid_chunks solids) { \
    return update_row(work, f, first_cell, blends, last, solids);                                            \
  }                                                                                                          \
  static void name##_task(const native_task *task) { march_tile(task, name##_row); }

FUSED_KERNEL(stage_only, 0, 1)
FUSED_KERNEL(stage_first, 0, 0)
FUSED_KERNEL(stage_middle, 1, 0)
FUSED_KERNEL(stage_last, 1, 1)
