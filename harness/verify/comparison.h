/* Compares a port's cells with the expected ones, bit for bit or within a tolerance, and notes where they
 * differ. */
#pragma once

#include "harness/run/instance.h"

typedef struct {
  const setup *job;
  double tolerance; /* relative to each field's scale; 0 asks for the same bits */
  double scale[MOST_FIELDS];
  box part;    /* these two let differences be placed at a part's edge or a tile's seam */
  int tile[3]; /* zeros if unknown */
} criteria;

enum { NEAR_BOUNDARY, NEAR_PART_EDGE, NEAR_TILE_SEAM, LANDMARKS };

typedef struct {
  int64_t compared, differing, near[LANDMARKS];
  bool in_list;    /* which has no landmarks, and whose bounds say nothing */
  box bounds;      /* of the cells that differ */
  int64_t cell[3]; /* the first of them */
  int field;
  double expected, found;
  double worst; /* the largest difference, over the tolerance */
} comparison;

/* A tolerance never spans more steps than this, since rounding grows without bound in a long shock flow. */
int64_t steps_in_a_leg(const setup *job);

/* What rounding can do in `steps`, relative to a field's scale. */
double tolerance_after(const setup *job, int64_t steps);

criteria criteria_for(const instance *port, const int tile[3], double tolerance);

/* A row of cells, which starts at `cell` of the grid. */
void compare_row(comparison *seen, const criteria *rule, const int64_t cell[3], int64_t length,
                 const cell_block *found, int64_t found_offset, const cell_block *expected,
                 int64_t expected_offset);

/* The cells of `region` that both instances hold. */
bool compare_instances(comparison *seen, const criteria *rule, box region, instance *found,
                       instance *expected, failure *why);

void comparison_merge(void *into, const void *from, size_t bytes);

static inline bool comparison_passes(const comparison *seen) {
  return seen->compared > 0 && seen->differing == 0;
}

/* Where the differing cells gather, in words. */
const char *comparison_cluster(const comparison *seen);

/* How many representable numbers apart two values are; infinite if either is NaN. */
double ulps_between(double a, double b, int real_bytes);
