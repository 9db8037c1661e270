/* The viscous pass on a mesh, on a CPU: a chunk of cells gathers its neighbours into rows, for SIMD loops. */
#pragma once

#include "kernels/workloads/unstructured/cpu_rows.h"
#include "kernels/workloads/unstructured/viscous_kernels.h"

typedef struct {
  row motion, gradient[DIM];
} motion_rows;

typedef struct {
  motion_rows own, far[MOST_SLOTS];
  row outflow;
  int cells[CHUNK];
} viscous_scratch;

INLINE motion_gradient gradient_in(const motion_rows *rows, index64 i) {
  motion_gradient g;
  EACH (d, DIM) g.along[d] = get(&rows->gradient[d], i);
  return g;
}

enum { OWN = -1 };

/* Of the cells across a slot, or of the chunk's own. Spare lanes repeat the last cell. */
static void gather_motions(viscous_scratch *s, motion_rows *to, const viscous_mesh *m, int slot,
                           index64 first, index64 count, bool with_gradients) {
  for (index64 i = 0; i < padded_faces(count); i++) {
    const index64 cell = first + least_index(i, count - 1);
    s->cells[i] = slot == OWN ? (int)cell : m->neighbours[slot * m->stride + cell];
  }
  gather(&to->motion, m->motions, s->cells, 0, count);
  if (!with_gradients) return;
  for (index64 i = 0; i < padded_faces(count); i++)
    s->cells[i] = (int)gradient_source(*m, first + least_index(i, count - 1), s->cells[i]);
  for (index64 d = 0; d < DIM; d++)
    gather_with(to->gradient[d].values, CHUNK, m->gradients + d * VARIABLES, (index64)DIM * VARIABLES, 1,
                s->cells, 0, count);
}

/* The geometry is too many streams for the processor to foresee. */
static void fetch_geometry(const viscous_mesh *m, int from, int to, index64 first) {
  for (int n = from; n < to; n++)
    prefetch_span(m->geometry + n * m->stride + first, (index64)CHUNK * REAL_BYTES);
}

INLINE void fit_gradients(viscous_scratch *s, const viscous_mesh m, index64 first, index64 count, int slots) {
  EACH_LANE (i, 0, count) {
    gradient_fit fit = empty_fit();
    EACH (slot, slots)
      fit = fit_neighbour(fit, slot_at(m, first + i, slot),
                          difference(get(&s->far[slot].motion, i), get(&s->own.motion, i)));
    const motion_gradient g = fitted_gradient(fit);
    EACH (d, DIM) put(&s->own.gradient[d], i, g.along[d]);
  }
}

static void gradients_task(const native_task *task) {
  TAKE_ARGUMENTS(task, viscous_parameters, viscous_buffers);
  const viscous_mesh m = viscous_mesh_of(p, b);
  viscous_scratch *s = task->scratch;
  for (index64 first = cells.lower[0]; first < cells.upper[0]; first += CHUNK) {
    const index64 count = least_index(CHUNK, cells.upper[0] - first);
    gather_motions(s, &s->own, &m, OWN, first, count, false);
    for (int slot = 0; slot < m.slots; slot++) {
      fetch_geometry(&m, slot * SLOT_REALS + DIM, slot * SLOT_REALS + 2 * DIM, first);
      gather_motions(s, &s->far[slot], &m, slot, first, count, false);
    }
    if (m.slots == FEW_SLOTS)
      fit_gradients(s, m, first, count, FEW_SLOTS);
    else
      fit_gradients(s, m, first, count, MOST_SLOTS);
    for (index64 d = 0; d < DIM; d++)
      scatter(m.gradients + (first * DIM + d) * VARIABLES, (index64)DIM * VARIABLES,
              s->own.gradient[d].values, count);
  }
}

static void add_viscous_outflow(viscous_scratch *s, const viscous_mesh m, int slot, index64 first,
                                index64 count) {
  EACH_LANE (i, 0, count)
    put(&s->outflow, i,
        add_scaled(get(&s->outflow, i), 1,
                   outflow_between(slot_at(m, first + i, slot), get(&s->own.motion, i),
                                   gradient_in(&s->own, i), get(&s->far->motion, i), gradient_in(s->far, i),
                                   m.diffusion)));
}

static void diffusion_task(const native_task *task) {
  TAKE_ARGUMENTS(task, viscous_parameters, viscous_buffers);
  const viscous_mesh m = viscous_mesh_of(p, b);
  const real dt = CLOCK(b)->now.dt;
  viscous_scratch *s = task->scratch;
  for (index64 first = cells.lower[0]; first < cells.upper[0]; first += CHUNK) {
    const index64 count = least_index(CHUNK, cells.upper[0] - first);
    memset(&s->outflow, 0, sizeof s->outflow);
    gather_motions(s, &s->own, &m, OWN, first, count, true);
    for (int slot = 0; slot < m.slots; slot++) {
      fetch_geometry(&m, slot * SLOT_REALS, (slot + 1) * SLOT_REALS, first);
      gather_motions(s, s->far, &m, slot, first, count, true);
      add_viscous_outflow(s, m, slot, first, count);
    }
    EACH_LANE (cell, first, first + count)
      store_state(
          b.state, p.spacing, cell,
          diffused(m, cell, load_state(b.state, p.spacing, cell), get(&s->outflow, cell - first), dt));
  }
  viscous_rate_search_task(task);
}

#define VISCOUS_NATIVE_KERNELS                                                                               \
  NATIVE_MAP(motions), NATIVE_MAP(wall_motions), NATIVE_TILE(gradients, viscous_scratch),                    \
      NATIVE_MAP(viscous_rate_search), NATIVE_TILE(diffusion, viscous_scratch)
