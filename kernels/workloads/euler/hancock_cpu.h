/* A MUSCL-Hancock step on a CPU, in one pass over memory.
 *
 * A row's faces need its slopes along every axis. So turn k of the march reconstructs layer k, which gives
 * the flux into it from below and finishes layer k - 1, and keeps the fluxes within layer k for the next
 * turn. */
#pragma once

#include "kernels/workloads/euler/fused_cpu.h"
#include "reference/physics/hancock.h"

/* A row's faces along each axis. Until the prediction, `low` holds the slopes. */
typedef struct {
  row *low[DIM], *high[DIM];
} row_faces;

INLINE void slope_at(face_rows r, index64 i, int axis, int limiter, int solids) {
  put(r.low, i, limited_slope(get(r.below, i), get(r.centre, i), get(r.above, i), axis, limiter, solids));
}

INLINE void slopes_with(face_rows r, int axis, int limiter, solid_chunks solids) {
  for (span s = {0}; next_span(solids, whole_vectors(r.count), &s);)
    if (s.has_solids)
      EACH_LANE (i, s.from ? s.from : -LANES, s.to) slope_at(r, i, axis, limiter, 1);
    else
      EACH_LANE (i, s.from ? s.from : -LANES, s.to) slope_at(r, i, axis, limiter, 0);
}

static void find_slopes(face_rows r, int axis, int limiter, solid_chunks solids) {
  switch (limiter) {
  case EULERMARK_MINMOD: slopes_with(r, axis, EULERMARK_MINMOD, solids); break;
  case EULERMARK_VAN_LEER: slopes_with(r, axis, EULERMARK_VAN_LEER, solids); break;
  case EULERMARK_MC: slopes_with(r, axis, EULERMARK_MC, solids); break;
  default: slopes_with(r, axis, EULERMARK_FIRST_ORDER, 0);
  }
}

static void predict_faces(const tile_work *work, const real *centre, const row_faces *faces) {
  const scheme method = work->p.method;
  const real dt_over_dx = work->b.clock->now.dt_over_dx;
  real *low[DIM], *high[DIM];
  EACH (d, DIM) {
    low[d] = cells_of(faces->low[d]);
    high[d] = cells_of(faces->high[d]);
  }
  EACH_LANE (i, -LANES, whole_vectors(work->width + 1)) {
    cell_profile cell = {get(centre, i)};
    EACH (d, DIM) cell.slope[d] = get(low[d], i);
    cell = predict(cell, dt_over_dx, method, 1);
    EACH (d, DIM) {
      put_face(low[d], i, low_face(cell.centre, cell.slope[d]));
      put_face(high[d], i, high_face(cell.centre, cell.slope[d]));
    }
  }
}

/* Gives the faces of the cells from -1 to `width`. Returns the chunks near a solid. */
static solid_chunks reconstruct_row(const tile_work *work, row *below, row *centre, row *above,
                                    const row_faces *faces) {
  solid_chunks solids = centre->solids | centre->solids >> 1;
  const real *cells = cells_of(centre);
  for (int axis = 0; axis < DIM; axis++) {
    row *before = axis == MARCH_AXIS ? below : centre - 1, *after = axis == MARCH_AXIS ? above : centre + 1;
    if (axis > 0) solids |= before->solids | after->solids;
    find_slopes((face_rows){axis ? cells_of(before) : cells - 1, cells, axis ? cells_of(after) : cells + 1,
                            cells_of(faces->low[axis]), NULL, work->width + 1},
                axis, work->p.limiter, solids);
  }
  predict_faces(work, cells, faces);
  return solids;
}

typedef struct {
  row_faces faces;
  row *y_face, *spare_flux;
  march_front fronts[CPU_TILE_HEIGHT];
  row *x_flux, *y_flux; /* of each row of the layer that waits to be finished */
} hancock_rows;

static hancock_rows deal_rows(row *pool) {
  hancock_rows rows = {.y_face = pool, .spare_flux = pool + 1};
  pool += 2;
  for (int d = 0; d < DIM; d++) {
    rows.faces.low[d] = pool++;
    rows.faces.high[d] = pool++;
  }
  for (int j = 0; j < CPU_TILE_HEIGHT; j++, pool += 2) rows.fronts[j] = (march_front){pool, pool + 1};
  rows.x_flux = pool;
  rows.y_flux = pool + CPU_TILE_HEIGHT;
  return rows;
}

static void stage_hancock_task(const native_task *task) {
  TAKE_ARGUMENTS(task, stage_parameters, stage_buffers);
  tile_scratch *scratch = task->scratch;
  const tile_work work = {p, b, scratch, box_extent(cells, 0)};
  hancock_rows rows = deal_rows(scratch->pool);
  row **low = rows.faces.low, **high = rows.faces.high;

  const index64 corner = layout_index(p.array, cells.lower[0], cells.lower[1], cells.lower[2]);
  const index64 height = DIM == 3 ? box_extent(cells, 1) : 1,
                layers = DIM == 1 ? 1 : box_extent(cells, MARCH_AXIS);
  const index64 row_step = p.array.stride[1], layer_step = DIM == 1 ? 0 : p.array.stride[MARCH_AXIS];
  row *below = scratch->primitives[0] + ROW_RIM, *layer = scratch->primitives[1] + ROW_RIM,
      *above = scratch->primitives[2] + ROW_RIM;
  real_bits fastest = 0;

  for (index64 k = DIM == 1 ? -1 : -3; k <= layers; k++) {
    const bool in_tile = k >= 0 && k < layers;
    const index64 outside = most_index(most_index(-(k + 1), k + 2 - layers), 0),
                  rim = most_index(ROW_RIM - outside, 0);
    for (index64 j = -rim; j < height + rim && (DIM > 1 || k < 0); j++)
      load_primitives(&work, &above[j], corner + j * row_step + (k + 1) * layer_step);

    const index64 beyond = DIM == 3 && in_tile;
    for (index64 j = -beyond; j < height + beyond && k >= -1; j++) {
      const bool own_row = j >= 0 && j < height;
      solid_chunks solids =
          DIM > 1 || in_tile ? reconstruct_row(&work, &below[j], &layer[j], &above[j], &rows.faces) : 0;
      flux_rows f = {0};
      if (DIM > 1 && own_row) {
        march_front *front = &rows.fronts[j];
        if (k >= 0)
          find_fluxes(&work, cells_of(front->face), cells_of(low[MARCH_AXIS]), cells_of(rows.spare_flux),
                      work.width, MARCH_AXIS, solids);
        f.low[MARCH_AXIS] = cells_of(front->flux);
        f.high[MARCH_AXIS] = cells_of(rows.spare_flux);
        swap_rows(&front->flux, &rows.spare_flux);
        swap_rows(&front->face, &high[MARCH_AXIS]);
      }
      if (own_row && k > 0) {
        f.high[0] = (f.low[0] = cells_of(&rows.x_flux[j])) + 1;
        if (DIM == 3) f.low[1] = cells_of(&rows.y_flux[j]);
        if (DIM == 3) f.high[1] = cells_of(&rows.y_flux[j + 1]);
        real_bits in_row =
            stage_only_row(&work, f, corner + j * row_step + (k - 1) * layer_step, below[j].solids);
        fastest = in_row > fastest ? in_row : fastest;
      }
      if (own_row && in_tile)
        find_fluxes(&work, cells_of(high[0]) - 1, cells_of(low[0]), cells_of(&rows.x_flux[j]), work.width + 1,
                    0, layer[j].solids);
      if (beyond && j >= 0)
        find_fluxes(&work, cells_of(rows.y_face), cells_of(low[1 % DIM]), cells_of(&rows.y_flux[j]),
                    work.width, 1, solids);
      if (beyond) swap_rows(&rows.y_face, &high[1 % DIM]);
    }
    swap_rows(&below, &layer);
    swap_rows(&layer, &above);
  }
  raise_to(b.maximum, fastest);
}
