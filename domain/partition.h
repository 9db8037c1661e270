/* Cuts a grid into boxes, or a list of points into shorter lists, one for each part. */
#pragma once

#include "domain/grid.h"

#define MOST_LOCAL_PARTS 64

typedef struct {
  int64_t cells[3];
  int counts[3]; /* parts along each axis; they are numbered with x fastest */
  /* Unequal parts are slabs along one axis. Their weights repeat with this period, which is 0 for equal
   * parts. */
  int weight_count;
  double weights[MOST_LOCAL_PARTS];
  /* Null for a grid, and for a list in one part. A list is renumbered so that each part is a stretch of it,
   * along x: `ids` holds each part's points in rising order, from `starts[part]`. `owners` gives the part of
   * an id. */
  const int32_t *ids, *owners;
  const int64_t *starts;
  const char *method;
} partition;

/* With zeros for `counts` it picks the cut of least surface. Refuses a part thinner than `depth`. */
bool partition_create(const grid *mesh, int parts, const int counts[3], const double *weights,
                      int weight_count, int depth, partition *cut, failure *why);

static inline int partition_size(const partition *cut) {
  return cut->counts[0] * cut->counts[1] * cut->counts[2];
}

box partition_box(const partition *cut, int part);

/* The part beyond a side (xlow, xhigh, ylow, ...), or -1 for none. A periodic axis that is not cut has none.
 */
int partition_neighbour(const partition *cut, int part, int side, bool periodic);
