/* The geometry of a hexahedron. Bit `axis` of a corner's number is set on the high side of that axis.
 *
 * MicroHydro cuts each face into four triangles about its centre. They enclose the same volume as the
 * trilinear map of the cube [-1, 1]^3 does, and that map's coefficients give it in far fewer operations. */
#pragma once

#include "reference/physics/each.h"
#include "reference/physics/host.h"

#define CORNERS 8

typedef struct {
  real at[CORNERS];
} corner_values;

typedef struct {
  corner_values axis[3];
} corner_vectors;

typedef struct {
  real v[3];
} vector;

/* Eight times the map's coefficients: `along[d]` of coordinate d, `twist[d]` of the product of the other two.
 * The constant and the product of all three do not change the volume. */
typedef struct {
  vector along[3], twist[3];
} hexahedron;

INLINE real dot_product(vector a, vector b) {
  return FMA(a.v[2], b.v[2], FMA(a.v[1], b.v[1], a.v[0] * b.v[0]));
}

/* One component of a x b. */
INLINE real cross_product(vector a, vector b, int axis) {
  const int next = (axis + 1) % 3, last = (axis + 2) % 3;
  return FMA(a.v[next], b.v[last], -(a.v[last] * b.v[next]));
}

/* It starts from the edges, so that the distance from the origin costs no accuracy. */
INLINE hexahedron hexahedron_of(corner_vectors positions) {
  hexahedron shape;
  EACH (axis, 3) {
    const corner_values x = positions.axis[axis];
    real e0 = x.at[1] - x.at[0], e1 = x.at[3] - x.at[2], e2 = x.at[5] - x.at[4], e3 = x.at[7] - x.at[6];
    real below = e0 + e1, above = e2 + e3;
    shape.along[0].v[axis] = below + above;
    shape.twist[1].v[axis] = above - below;
    shape.twist[2].v[axis] = (e1 - e0) + (e3 - e2);
    below = (x.at[2] - x.at[0]) + (x.at[3] - x.at[1]);
    above = (x.at[6] - x.at[4]) + (x.at[7] - x.at[5]);
    shape.along[1].v[axis] = below + above;
    shape.twist[0].v[axis] = above - below;
    shape.along[2].v[axis] =
        ((x.at[4] - x.at[0]) + (x.at[5] - x.at[1])) + ((x.at[6] - x.at[2]) + (x.at[7] - x.at[3]));
  }
  return shape;
}

/* The derivatives of the volume by the coefficients. With [a b c] a triple product, 64 times the volume is
 * [along0 along1 along2] + the sum over d of [along(d) twist(d + 2) twist(d + 1)] / 3. */
INLINE hexahedron volume_derivatives(hexahedron shape) {
  hexahedron by;
  EACH (d, 3) {
    const int next = (d + 1) % 3, last = (d + 2) % 3;
    EACH (axis, 3) {
      by.along[d].v[axis] = FMA(cross_product(shape.twist[last], shape.twist[next], axis), (real)(1.0 / 192),
                                cross_product(shape.along[next], shape.along[last], axis) * (real)(1.0 / 64));
      by.twist[d].v[axis] = (cross_product(shape.twist[last], shape.along[next], axis) +
                             cross_product(shape.along[last], shape.twist[next], axis)) *
                            (real)(1.0 / 192);
    }
  }
  return by;
}

/* Each term of the volume holds along[0] or twist[0], once. */
INLINE real volume_of(hexahedron shape, hexahedron derivatives) {
  return dot_product(shape.along[0], derivatives.along[0]) +
         dot_product(shape.twist[0], derivatives.twist[0]);
}

INLINE real plus_or_minus(real a, real b, int adds) { return adds ? a + b : a - b; }

/* One component of the gradient of the volume by each corner's position: the corner's outward area. */
INLINE corner_values corner_areas(hexahedron by, int axis) {
  corner_values areas;
  EACH (z, 2) {
    real odd_in_x = plus_or_minus(by.along[0].v[axis], by.twist[1].v[axis], z),
         odd_in_y = plus_or_minus(by.along[1].v[axis], by.twist[0].v[axis], z),
         even = z ? by.along[2].v[axis] : -by.along[2].v[axis];
    EACH (y, 2) {
      real half_jump = plus_or_minus(odd_in_x, by.twist[2].v[axis], y),
           mean = plus_or_minus(even, odd_in_y, y);
      EACH (x, 2) areas.at[4 * z + 2 * y + x] = plus_or_minus(mean, half_jump, x);
    }
  }
  return areas;
}

INLINE corner_vectors area_vectors(hexahedron derivatives) {
  corner_vectors areas;
  EACH (axis, 3) areas.axis[axis] = corner_areas(derivatives, axis);
  return areas;
}

/* How fast the volume grows. */
INLINE real expansion_of(corner_vectors areas, corner_vectors velocities) {
  real sums[3];
  EACH (axis, 3) {
    const corner_values c = areas.axis[axis], u = velocities.axis[axis];
    sums[axis] = c.at[0] * u.at[0];
    EACH (n, CORNERS - 1) sums[axis] = FMA(c.at[n + 1], u.at[n + 1], sums[axis]);
  }
  return sums[0] + sums[1] + sums[2];
}

/* 1 / length is the sum of 1 / distance between opposite face centres, and `along` is four such distances. */
INLINE real length_of(hexahedron shape) {
  real d[3];
  EACH (n, 3) d[n] = SQRT(dot_product(shape.along[n], shape.along[n]));
  real area = d[0] * d[1];
  return DIVIDE(area * d[2], 4 * FMA(d[0] + d[1], d[2], area));
}
