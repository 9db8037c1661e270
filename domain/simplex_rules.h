/* Quadrature on triangles and tetrahedra, and on their faces. Shares are positive and add up to 1. */
#pragma once

#include "domain/mesh.h"

enum { MOST_FACE_POINTS = 4, MOST_CELL_POINTS = 27 };

/* A point is a weighted mean of the corners. */
typedef struct {
  int points;
  double shares[MOST_CELL_POINTS], corners[MOST_CELL_POINTS][4];
} simplex_rule;

/* For the faces of a mesh of these dimensions; exact to `degree`, which is 2 or 3. */
simplex_rule face_rule(int dimensions, int degree);

/* Exact to degree 5 on a line, 4 on a triangle, and 3 on a tetrahedron. */
simplex_rule cell_rule(int dimensions);

/* A rule's point among `count` nodes, as seen from `origin`. */
void rule_point(const simplex_rule *rule, int point, const mesh *cells, const int32_t *nodes, int count,
                const double origin[3], double place[3]);
