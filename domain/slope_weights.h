/* The weights of multislope MUSCL in one cell. docs/unstructured.md derives them. */
#pragma once

#include "domain/mesh.h"

/* From the cell's centre. A slot with no face is all zeros. */
typedef struct {
  int dimensions, faces;
  double to_face[MOST_FACES][3], to_neighbour[MOST_FACES][3];
  const double (*areas)[3];
} cell_surroundings;

/* For each face, `faces` weights of the differences to the neighbours for the upstream slope, and as many for
 * the downstream one. Either sum is twice the change to the face's centre, if the field is linear. */
void slope_weights(const cell_surroundings *cell, float *weights);
