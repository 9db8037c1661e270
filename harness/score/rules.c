#include "harness/score/rules.h"

#include <math.h>

/* A mesh is sized by what its description takes on the host, which is more than a device keeps. */
const score_item SCORE_ITEMS[SCORE_ITEM_COUNT] = {
    {"bench2d", 2, 1, .period = 101, .steps = 20, .real_bytes = 8, .weight = 2, 64, INFINITY},
    {"bench2d", 2, 1, .period = 101, .steps = 20, .real_bytes = 4, .weight = 1, 32, INFINITY},
    {"bench3d", 3, 1, .period = 23, .steps = 10, .real_bytes = 8, .weight = 2, 80, INFINITY},
    {"bench3d", 3, 1, .period = 23, .steps = 10, .real_bytes = 4, .weight = 1, 40, INFINITY},
    {"bench-tet", 3, 6, .period = 11, .steps = 4, .real_bytes = 8, .weight = 2, 900, 0x1p24},
    {"bench-tet", 3, 6, .period = 11, .steps = 4, .real_bytes = 4, .weight = 1, 900, 0x1p24},
};

const char *const SIZE_NAMES[] = {"full", "quick", "custom", NULL};
const char *const TIER_NAMES[] = {"unmodified", "ported", "optimised", NULL};

/* A power of two, so that the little that free memory varies between runs does not change the problem. */
double score_footprint(const score_terms *terms) {
  const double share = 0.3, quick_bytes = 64 << 20;
  return terms->size == SIZE_QUICK ? quick_bytes
                                   : terms->devices * ldexp(1, ilogb(share * terms->device_bytes));
}

int64_t score_cells(const score_item *item, int64_t side) {
  return item->cells_in_a_box * side * side * (item->dimensions == 3 ? side : 1);
}

/* Counted up, since a root from libm could round another way on the buyer's machine. */
int64_t score_side(const score_item *item, const score_terms *terms) {
  double cells = fmin(score_footprint(terms) / item->cell_bytes, item->most_cells);
  int64_t side = item->period;
  while ((double)score_cells(item, side + item->period) <= cells) side += item->period;
  return side;
}

overrides score_pose(const score_item *item, int64_t side, int64_t seed, flow_case *flow) {
  /* With boxes of this width, a mesh's corners and centres are exact, and so the same in every period. */
  const double box_width = 3;
  for (int axis = 0; axis < item->dimensions; axis++) flow->upper[axis] = box_width * (double)side;
  flow->roughness.period = item->period;
  overrides changes = NO_OVERRIDES;
  changes.cell_counts = 1;
  changes.cells[0] = side;
  changes.steps = item->steps;
  changes.seed = seed;
  changes.limiter = EULERMARK_MINMOD;
  changes.integrator = EULERMARK_RK2;
  changes.real_bytes = item->real_bytes;
  return changes;
}

double score_mean(const double values[SCORE_ITEM_COUNT]) {
  double sum = 0, weights = 0;
  for (int i = 0; i < SCORE_ITEM_COUNT; i++) {
    sum += SCORE_ITEMS[i].weight * log(values[i]);
    weights += SCORE_ITEMS[i].weight;
  }
  return exp(sum / weights);
}
