/* The wide stencil of a triangle or tetrahedron, and the weights that turn it into values at face points.
 * docs/high-order.md derives them. They depend on the whole mesh alone, and so not on any part. */
#pragma once

#include "domain/simplex_rules.h"

enum { MOST_MEMBERS = 48 };

typedef struct {
  int degree, rings, members;
  int points; /* of a face */
} stencil_shape;

stencil_shape stencil_shape_for(int dimensions, int degree);

/* The neighbours across the faces come first, in order. Across a periodic side a cell may come twice. */
typedef struct {
  int count;
  int32_t ids[MOST_MEMBERS];
  double offsets[MOST_MEMBERS][3]; /* from the cell's centre to the member's */
} stencil;

/* Whole rings, and then the farthest cells of the next that fit. A cell on the boundary has none. */
void stencil_find(const mesh *cells, int32_t id, stencil_shape shape, stencil *found);

/* A face's points, from the cell's centre. Both sides of the face give them in the same order. */
void stencil_face_points(const mesh *cells, int32_t id, int face, const simplex_rule *rule,
                         double (*points)[3]);

/* Fills a cell's `weights` and `misfits` of eulermark_stencils, for a polynomial of `degree`. If the members
 * do not determine one well it gives zeros, and false. */
bool stencil_weigh(const mesh *cells, int32_t id, const stencil *found, stencil_shape shape, int degree,
                   const simplex_rule *rule, double *weights, float *misfits);
