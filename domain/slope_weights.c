#include "domain/slope_weights.h"

#include "domain/mesh_internal.h"

#include <math.h>
#include <string.h>

/* Neighbours that lie nearly in one plane would amplify noise by more than this; such a face is first order.
 */
static const double LARGEST_GAIN = 16;

/* Where the other neighbours have less say than this along a face's direction, its own keeps some. */
static const double LEAST_SAY = 0.125;

/* Least squares, by inverse square distance: the gradient is the sum of these times the differences. */
static void fit_gradient(const cell_surroundings *cell, double gradient[MOST_FACES][3]) {
  double moments[3][3] = {{0}, {0}, {0, 0, cell->dimensions == 2}}, weighted[MOST_FACES][3], inverse[3][3];
  for (int k = 0; k < cell->faces; k++) {
    const double *to = cell->to_neighbour[k];
    double squared = vector_dot(to, to), weight = squared > 0 ? 1 / squared : 0;
    for (int a = 0; a < 3; a++) {
      weighted[k][a] = weight * to[a];
      for (int b = 0; b < 3; b++) moments[a][b] += weighted[k][a] * to[b];
    }
  }
  for (int a = 0; a < 3; a++)
    for (int b = 0; b < 3; b++)
      inverse[a][b] = moments[(a + 1) % 3][(b + 1) % 3] * moments[(a + 2) % 3][(b + 2) % 3] -
                      moments[(a + 1) % 3][(b + 2) % 3] * moments[(a + 2) % 3][(b + 1) % 3];
  double scale = 1 / vector_dot(moments[0], inverse[0]);
  for (int k = 0; k < cell->faces; k++)
    for (int a = 0; a < 3; a++) gradient[k][a] = scale * vector_dot(inverse[a], weighted[k]);
}

/* To a float's precision at 1, so that the weights of a Cartesian mesh are exactly 1, -1 and 0. */
static float rounded(double weight) { return (float)((weight + 0x1.8p29) - 0x1.8p29); }

void slope_weights(const cell_surroundings *cell, float *weights) {
  const int faces = cell->faces;
  double gradient[MOST_FACES][3];
  fit_gradient(cell, gradient);
  for (int face = 0; face < faces; face++, weights += 2L * faces) {
    const double *to_face = cell->to_face[face], *to_neighbour = cell->to_neighbour[face];
    /* The line to the neighbour meets the face's plane this share of the way, and `aside` leads on to its
     * centre. */
    double share = vector_dot(to_face, cell->areas[face]) / vector_dot(to_neighbour, cell->areas[face]),
           aside[3], gain = 0;
    for (int axis = 0; axis < 3; axis++) aside[axis] = to_face[axis] - share * to_neighbour[axis];
    /* Leaving this neighbour out of the fit takes back `correction` times its misfit (Sherman and Morrison).
     */
    double leverage = vector_dot(gradient[face], to_neighbour),
           correction =
               vector_dot(gradient[face], to_face) / (leverage < 1 - LEAST_SAY ? 1 - leverage : LEAST_SAY);
    for (int k = 0; k < faces; k++) {
      double misfit = (k == face) - vector_dot(gradient[k], to_neighbour);
      double upstream = 2 * (vector_dot(gradient[k], to_face) - correction * misfit),
             downstream = 2 * (vector_dot(gradient[k], aside) + (k == face ? share : 0));
      weights[k] = rounded(upstream);
      weights[faces + k] = rounded(downstream);
      gain += fabs(downstream) + fabs(upstream);
    }
    if (!(gain <= 2 * LARGEST_GAIN)) memset(weights, 0, sizeof *weights * 2 * faces);
  }
}
