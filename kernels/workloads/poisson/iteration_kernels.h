/* Conjugate gradients in three passes over memory. Each dot product is summed by the pass that makes its
 * terms, and a kernel of one tile turns it into a coefficient, so the host need not wait. */
#pragma once

#include "kernels/primitives/reductions.h"
#include "kernels/workloads/poisson/row_products.h"

/* A GPU runs the rest of a batch after the end, on empty tiles. */
INLINE box unless(int has_ended, box cells) {
  if (has_ended) cells.upper[0] = cells.lower[0];
  return cells;
}

INLINE void first_residual_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  real terms[SHARE];
  start_products(terms, cells, SOLUTION, p, b);
  EACH_OWN (n, i, cells) {
    const real residual = VECTOR(RESIDUAL)[i] - product_of(terms, n, i, SOLUTION, p, b);
    VECTOR(DIRECTION)[i] = VECTOR(RESIDUAL)[i] = residual;
    terms[n] = weighted_product(VECTOR(DIAGONAL)[i], residual, residual);
  }
  add_tile_terms(terms, cells, b.reduced, slots);
}
TILE_KERNEL(first_residual, poisson_parameters, iteration_buffers)

INLINE void first_norm_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  const real norm = take_sum(b.reduced, slots), threshold = p.tolerance * p.tolerance * norm;
  const iteration_state start = {norm, threshold, 0, 0, 0, norm <= threshold, 0};
  if (ITEM == 0) *b.state = start;
}
TILE_KERNEL(first_norm, poisson_parameters, iteration_buffers)

INLINE void multiply_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  real terms[SHARE];
  cells = unless(b.state->converged | b.state->halted, cells);
  start_products(terms, cells, DIRECTION, p, b);
  EACH_OWN (n, i, cells) {
    const real direction = VECTOR(DIRECTION)[i], diagonal = VECTOR(DIAGONAL)[i];
    const real product = product_of(terms, n, i, DIRECTION, p, b);
    VECTOR(PRODUCT)[i] = product;
    terms[n] = weighted_product(diagonal, direction, product);
  }
  add_tile_terms(terms, cells, b.reduced, slots);
}
TILE_KERNEL(multiply, poisson_parameters, iteration_buffers)

/* After the end the sum is empty, so that halts too. */
INLINE void step_length_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  const real curvature = take_sum(b.reduced, slots);
  if (ITEM != 0) return;
  b.state->halted = word_of(curvature) <= 0; /* NaN too, whatever the compiler assumes */
  b.state->length = DIVIDE(b.state->norm, curvature);
}
TILE_KERNEL(step_length, poisson_parameters, iteration_buffers)

INLINE void update_residual_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  const real length = b.state->length;
  real terms[SHARE];
  cells = unless(b.state->halted, cells);
  EACH_OWN (n, i, cells) {
    const real residual = FMA(-length, VECTOR(PRODUCT)[i], VECTOR(RESIDUAL)[i]);
    terms[n] = weighted_product(VECTOR(DIAGONAL)[i], residual, residual);
    VECTOR(RESIDUAL)[i] = residual;
  }
  add_tile_terms(terms, cells, b.reduced, slots);
}
TILE_KERNEL(update_residual, poisson_parameters, iteration_buffers)

INLINE void next_norm_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  const real norm = take_sum(b.reduced, slots);
  if (ITEM != 0 || b.state->halted) return;
  b.state->carried = DIVIDE(norm, b.state->norm);
  b.state->norm = norm;
  b.state->converged = norm <= b.state->threshold;
  b.state->iterations++;
}
TILE_KERNEL(next_norm, poisson_parameters, iteration_buffers)

INLINE void update_direction_in(box cells, poisson_parameters p, iteration_buffers b, tile_slots slots) {
  const real length = b.state->length, carried = b.state->carried;
  cells = unless(b.state->halted, cells);
  EACH_OWN (n, i, cells) {
    const real direction = VECTOR(DIRECTION)[i], residual = VECTOR(RESIDUAL)[i];
    VECTOR(SOLUTION)[i] = FMA(length, direction, VECTOR(SOLUTION)[i]);
    VECTOR(DIRECTION)[i] = FMA(carried, direction, residual);
  }
}
TILE_KERNEL(update_direction, poisson_parameters, iteration_buffers)
