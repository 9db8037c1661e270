/* A stage in the 2.5D layout on a CPU, as SIMD loops along the span. */
#pragma once

#include "kernels/workloads/unstructured/extruded_high_order_cpu.h"

#define ALONG_ROWS(call)                                                                                     \
  EACH_ROW (j, k, cells)                                                                                     \
    EACH_LANE (i, cells.lower[0], cells.upper[0]) (call)

static void plane_fluxes_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  if (p.stage.points) {
    solve_point_rows(task, false);
  } else {
    WITH_LIMITER(p.stage.limiter, ALONG_ROWS(solve_plane_face(i, j, p, b, limiter, PLANE_SLOTS)));
  }
}

static void span_fluxes_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  if (p.stage.points) {
    solve_point_rows(task, true);
  } else {
    WITH_LIMITER(p.stage.limiter, ALONG_ROWS(solve_span_face(i, j, p, b, limiter)));
  }
  EACH_ROW (j, k, cells) wrap_span_flux(p.at.plane_faces + j, cells.upper[0] - 1, p, b);
}

static void span_update_task(const native_task *task) {
  TAKE_ARGUMENTS(task, extruded_parameters, mesh_buffers);
  const real dt = CLOCK(b)->now.dt;
  WITH_UPDATE(p.stage, ALONG_ROWS(update_in_column(i, j, dt, p, b, blends, local_steps, 0, PLANE_SLOTS)));
}

INLINE real span_search_at(index64 layer, index64 column, index64 k, extruded_parameters p, mesh_buffers b) {
  return signal_rate(load_state(b.output, p.stage.spacing, column * p.at.layers + layer),
                     column_size(column, p, b), p.stage.gas);
}
MAXIMUM_KERNEL(span_search, extruded_parameters, mesh_buffers)

static void span_update_last_task(const native_task *task) {
  span_update_task(task);
  span_search_task(task);
}

#define PATTERN_NATIVE_KERNELS                                                                               \
  NATIVE_MAP(span_primitives), NATIVE_MAP(span_margins), NATIVE_TILE(plane_fluxes, span_scratch),            \
      NATIVE_TILE(span_fluxes, span_scratch), NATIVE_MAP(span_update), NATIVE_MAP(span_update_last)
