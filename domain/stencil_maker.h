/* Gives each cell of a mesh the best stencil that it can have. */
#pragma once

#include "domain/stencil.h"

/* In a refined mesh, a stencil that lies within a straight coarse cell is an affine image of one of two
 * others, for the cells that point up and down. All take those weights to the bit, so that a layout may keep
 * them once. */
typedef struct {
  bool exists;
  double weights[3 * MOST_FACE_POINTS * MOST_MEMBERS];
  float misfits[3 * MOST_MEMBERS];
} model_stencil;

typedef struct {
  const mesh *cells;
  stencil_shape shape;
  simplex_rule rule;
  model_stencil models[2];
} stencil_maker;

void stencil_maker_open(stencil_maker *self, const mesh *cells, int degree);

/* Fills a cell's share of eulermark_stencils, with ids for places. Near a boundary the members may serve only
 * for a quadratic, or for nothing. */
void stencil_make(const stencil_maker *self, int32_t id, int32_t *members, double *weights, float *misfits);
