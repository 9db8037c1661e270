/* Poisson's equation with linear elements: one part's problem, and the plain solver. docs/poisson.md fixes
 * the arithmetic. */
#pragma once

#include "reference/primitives/unit_steps.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define POISSON_SCHEME_VERSION 1

/* The residual is divided by the diagonal, so all three have the solution's unit. */
enum { POISSON_SOLUTION, POISSON_RESIDUAL, POISSON_DIRECTION, POISSON_FIELDS };

/* The part's own nodes are its rows, and ghosts follow them. No result depends on how nodes are numbered. */
typedef struct {
  int dimensions;
  int64_t rows, nodes, cells;
  int64_t inner_rows; /* the first so many have no ghost for a neighbour */
  int64_t entries;    /* about how many lie off the diagonal */
  double tolerance;
  double norm_scale; /* a power of two that keeps dot products within range */
  int64_t most_iterations;

  const int32_t *corners; /* of each cell that has an own node, by rising id */
  const int32_t *is_free; /* 0 where a row's value is fixed */
  const void *positions;  /* reals, `dimensions` for each node */
  const void *sources;    /* a real for each row */
  const int64_t *places;  /* the row of each value of a field */
} poisson_problem;

static inline int64_t poisson_corner_count(const poisson_problem *part) {
  return part->cells * (part->dimensions + 1);
}

extern const eulermark_port poisson_reference_1d_8, poisson_reference_1d_4;
