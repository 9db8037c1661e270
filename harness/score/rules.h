/* What the procurement run is: its cases, their sizes and weights. docs/procurement.md gives the same rules.
 */
#pragma once

#include "harness/run/experiment.h"

/* Any change to the cases, their sizes or their weights raises the version. */
enum { SCORE_VERSION = 1, SCORE_ITEM_COUNT = 6, SCORE_REPEATS = 5 };

typedef struct {
  const char *name;
  int dimensions, cells_in_a_box;
  int period, steps;
  int real_bytes, weight;
  double cell_bytes, most_cells; /* nominal, so that a size never depends on the port */
} score_item;

extern const score_item SCORE_ITEMS[SCORE_ITEM_COUNT];

typedef enum { SIZE_FULL, SIZE_QUICK, SIZE_CUSTOM } score_size;
typedef enum { TIER_UNMODIFIED, TIER_PORTED, TIER_OPTIMISED } score_tier;
extern const char *const SIZE_NAMES[], *const TIER_NAMES[];

#define MOST_DEVICE_BYTES 0x1p46

/* All that decides the problems, and so the digests. */
typedef struct {
  score_size size;
  double device_bytes; /* the memory of the smallest device */
  int devices;
  int64_t seed;
} score_terms;

/* The bytes that each case should fill, over all devices. */
double score_footprint(const score_terms *terms);

/* Boxes along each axis: a whole number of periods. */
int64_t score_side(const score_item *item, const score_terms *terms);
int64_t score_cells(const score_item *item, int64_t side);

/* Makes the item's problem, of `side` boxes, out of its built-in case. */
overrides score_pose(const score_item *item, int64_t side, int64_t seed, flow_case *flow);

static inline const char *score_precision(const score_item *item) {
  return item->real_bytes == 8 ? "fp64" : "fp32";
}

/* The weighted geometric mean of a value for each item. */
double score_mean(const double values[SCORE_ITEM_COUNT]);
