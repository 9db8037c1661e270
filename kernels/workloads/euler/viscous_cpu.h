/* The pass for viscosity on a CPU. A task marches a tile along the last axis, and keeps three layers of
 * motions. Only the stretches of a row that lie beside an obstacle pay for its tests. */
#pragma once

#include "kernels/workloads/euler/cpu_rows.h"
#include "kernels/workloads/euler/option_kernels.h"

typedef struct {
  row motions[3][CPU_TILE_HEIGHT + 2];
} viscous_scratch;

static void load_motions(row *to, const real *from, index64 width, const option_parameters *p) {
  const index64 spacing = p->array.size;
  const ideal_gas gas = p->method.gas;
  real *cells = cells_of(to);
  EACH_LANE (i, -LANES, whole_vectors(width + GHOST_DEPTH))
    put(cells, i, motion_of(load_state(from, spacing, i), gas, 1));
  to->solids = p->solids ? find_solids(cells, whole_vectors(width + GHOST_DEPTH)) : 0;
}

/* `layers` are the row's own cells in the layer below, its own and the one above. Returns the fastest signal.
 */
INLINE real_bits diffuse_span(real *const layers[3], span s, index64 first_cell, option_parameters p,
                              option_buffers b, int solids) {
  const index64 row_step = sizeof(row) / sizeof(real);
  const real dt_over_dx = b.clock->now.dt_over_dx;
  const real *const from[3] = {moved(layers[0], s.from), moved(layers[1], s.from), moved(layers[2], s.from)};
  EACH_LANE (i, 0, s.to - s.from) {
    neighbourhood near;
    GATHER_NEIGHBOURS(near, get(from[1 + (DIM == 3 ? z : y)], i + x + (DIM == 3 ? y * row_step : 0)))
    index64 cell = first_cell + s.from + i;
    store_state(b.output, p.array.size, cell,
                viscous_step(load_state(b.input, p.array.size, cell),
                             viscous_outflow(&near, p.method, p.viscous, solids), dt_over_dx, solids));
  }
  real_bits fastest = 0;
  EACH_LANE (cell, first_cell + s.from, first_cell + s.to)
    fastest =
        higher_bits(fastest, viscous_signal_speed(load_state(b.output, p.array.size, cell),
                                                  (state){{b.input[cell]}}, p.method, p.viscous, solids));
  return fastest;
}

static void viscous_march_task(const native_task *task) {
  TAKE_ARGUMENTS(task, option_parameters, option_buffers);
  viscous_scratch *scratch = task->scratch;
  const index64 corner = layout_index(p.array, cells.lower[0], cells.lower[1], cells.lower[2]);
  const index64 width = box_extent(cells, 0), height = DIM == 3 ? box_extent(cells, 1) : 1, rim = DIM == 3,
                depth = DIM == 1 ? 1 : box_extent(cells, MARCH_AXIS);
  const index64 row_step = p.array.stride[1], layer_step = DIM == 1 ? 0 : p.array.stride[MARCH_AXIS];
  real_bits fastest = 0;
  for (index64 k = DIM == 1 ? -1 : -2; k < depth; k++) {
    row *layers[3];
    EACH (n, 3) layers[n] = scratch->motions[(k + 2 + n) % 3] + 1;
    for (index64 j = -rim; j < height + rim && (DIM > 1 || k < 0); j++)
      load_motions(&layers[2][j], b.input + corner + j * row_step + (k + 1) * layer_step, width, &p);
    for (index64 j = 0; j < height && k >= 0; j++) {
      const index64 first_cell = corner + j * row_step + k * layer_step;
      real *own[3];
      solid_chunks solids = 0;
      EACH (n, 3) {
        row *near = &layers[DIM == 1 ? 1 : n][j];
        own[n] = cells_of(near);
        solids |= near[-rim].solids | near->solids | near[rim].solids;
      }
      solids |= solids >> 1; /* a chunk's last cell looks at the next chunk's first */
      for (span s = {0}; next_span(solids, width, &s);) {
        real_bits here = s.has_solids ? diffuse_span(own, s, first_cell, p, b, 1)
                                      : diffuse_span(own, s, first_cell, p, b, 0);
        fastest = here > fastest ? here : fastest;
      }
    }
  }
  raise_to(b.maximum, fastest);
}
