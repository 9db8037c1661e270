/* What a CPU does with a chunk of sides once it has their stencils' sums: it judges the values at their
 * points, and solves those. */
#pragma once

#include "kernels/workloads/unstructured/cpu_faces.h"

/* What the sides of a chunk of cells share. */
typedef struct {
  row conserved, variation, misfit_scales, point_scales;
  real_bits has_polynomial[CHUNK];
} cell_rows;

/* `points` hold sums at first, and then primitive values. */
typedef struct {
  row points[MOST_POINTS], misfit;
  _Alignas(64) real doubt[CHUNK];
} side_rows;

INLINE real *lanes_in(row *values, int variable, index64 first) {
  return values->values + (index64)variable * CHUNK + first;
}

static void find_scales(cell_rows *cells, const row *centres, index64 count) {
  EACH_LANE (i, 0, count) {
    put(&cells->misfit_scales, i, misfit_scales(get(&cells->conserved, i), get(&cells->variation, i)));
    put(&cells->point_scales, i, point_scales(get(centres, i)));
  }
}

/* Returns whether any side needs MUSCL's value. */
static bool judge_points(side_rows *sides, const cell_rows *cells, const row *centres, int points,
                         index64 count, const ideal_gas gas) {
  EACH_LANE (i, 0, count)
    sides->doubt[i] =
        doubt_in_fit(get(&sides->misfit, i), get(&cells->misfit_scales, i), cells->has_polynomial[i] != 0);
  for (row *values = sides->points; values < sides->points + points; values++)
    EACH_LANE (i, 0, count) {
      state value = point_value(get(&cells->conserved, i), get(values, i), gas);
      put(values, i, value);
      sides->doubt[i] = doubt_in_point(sides->doubt[i], get(centres, i), get(&cells->point_scales, i), value);
    }
  real_bits doubted = 0;
  EACH_LANE (i, 0, count) doubted |= sides->doubt[i] <= 1 ? 0 : 1;
  return doubted;
}

static void fall_back(side_rows *sides, const row *muscl, int points, index64 count) {
  for (row *values = sides->points; values < sides->points + points; values++)
    EACH_LANE (i, 0, count) put(values, i, trusted_value(get(muscl, i), get(values, i), sides->doubt[i]));
}

/* Adds the flux in `solved` to the sum over a face's points. */
static void add_point(row *sum, const row *solved, int point, real share, index64 count) {
  if (point == 0)
    EACH_LANE (i, 0, count) put(sum, i, add_scaled(zero_state(), share, get(solved, i)));
  else
    EACH_LANE (i, 0, count) put(sum, i, add_scaled(get(sum, i), share, get(solved, i)));
}
