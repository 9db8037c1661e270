/* The arithmetic of a linear element and of a row, for the reference and every kernel. */
#pragma once

#include "reference/physics/each.h"
#include "reference/physics/host.h"

/* Adds nothing, not even to a negative zero. */
#define NO_WEIGHT ((real)-0.0)

/* What a cell gives the row of one corner: minus the stiffness towards each other corner, and the size
 * of the cell's determinant. */
typedef struct {
  real couplings[3], determinant;
} corner_share;

/* `place` is an index into the list of all cells' corners. Gives the `n`th corner after it, in the same cell.
 */
INLINE int corner_after(int place, int n, int dimensions) {
  const unsigned corners = dimensions + 1, own = (unsigned)place % corners, next = own + 1 + n;
  return (int)(place - own + (next < corners ? next : next - corners));
}

INLINE real cross_term(real a, real b, real c, real d) { return FMA(a, b, -(c * d)); }

INLINE real dot_in(int dimensions, const real a[3], const real b[3]) {
  const real plane = FMA(a[1], b[1], a[0] * b[0]);
  return dimensions == 3 ? FMA(a[2], b[2], plane) : plane;
}

/* A normal is the gradient of a corner's basis function, times the determinant. */
INLINE corner_share share_of_corner(int place, int dimensions, GLOBAL const int *corners,
                                    GLOBAL const real *positions) {
  real edges[3][3], normals[3][3] = {{0}}, inward[3] = {0};
  GLOBAL const real *own = positions + (index64)corners[place] * dimensions;
  EACH (n, 3)
    EACH (axis, 3)
      edges[n][axis] =
          n < dimensions && axis < dimensions
              ? positions[(index64)corners[corner_after(place, n, dimensions)] * dimensions + axis] -
                    own[axis]
              : 0;
  if (dimensions == 2) {
    normals[0][0] = edges[1][1];
    normals[0][1] = -edges[1][0];
    normals[1][0] = -edges[0][1];
    normals[1][1] = edges[0][0];
    EACH (axis, 2) inward[axis] = normals[0][axis] + normals[1][axis];
  } else {
    EACH (n, 3)
      EACH (axis, 3)
        normals[n][axis] = cross_term(edges[(n + 1) % 3][(axis + 1) % 3], edges[(n + 2) % 3][(axis + 2) % 3],
                                      edges[(n + 1) % 3][(axis + 2) % 3], edges[(n + 2) % 3][(axis + 1) % 3]);
    EACH (axis, 3) inward[axis] = normals[0][axis] + normals[1][axis] + normals[2][axis];
  }
  const real size = ABS(dot_in(dimensions, edges[0], normals[0]));
  const real inverse = DIVIDE((real)1, size * (dimensions == 2 ? 2 : 6));
  corner_share share;
  EACH (n, 3) share.couplings[n] = n < dimensions ? dot_in(dimensions, inward, normals[n]) * inverse : 0;
  share.determinant = size;
  return share;
}

/* A node's share of each cell's volume is a third or a quarter. */
INLINE real row_load(real source, real determinants, real inverse_diagonal, int dimensions) {
  return DIVIDE(source * determinants * inverse_diagonal, (real)(dimensions == 2 ? 6 : 24));
}

/* A row sums to zero, so it acts on differences and needs no diagonal. */
INLINE real add_entry(real sum, real weight, real own, real other) { return FMA(weight, own - other, sum); }

INLINE real weighted_product(real diagonal, real a, real b) { return diagonal * a * b; }
