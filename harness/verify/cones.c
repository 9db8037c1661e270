#include "harness/verify/cones.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { REACH = 4, FEWEST_WINDOWS = 4, MOST_WINDOWS = 32, CELL_STEP_BUDGET = 10000000 };

double cones_cost(const setup *job) {
  if (job->flow.steps < 0 || job->flow.steps > LONGEST_ADVANCE) return INFINITY;
  const int64_t *size = job->mesh.cells, middle[3] = {size[0] / 2, size[1] / 2, size[2] / 2};
  box target = box_intersection(box_around(middle, job->mesh.dimensions, REACH), box_of_extents(size));
  return (double)box_size(window_cone(job, target, job->flow.steps)) * (double)job->flow.steps;
}

/* The part's highest cell, its lowest, a corner of its tiles, and then cells at random. */
static box pick_target(const instance *port, const criteria *rule, uint64_t seed, int number) {
  int64_t cell[3];
  for (int axis = 0; axis < 3; axis++) {
    const int key[3] = {port->member->part, number, axis};
    int64_t extent = box_extent(port->cells, axis),
            place = (int64_t)(XXH3_64bits_withSeed(key, sizeof key, seed) % (uint64_t)extent);
    if (number == 2 && rule->tile[axis] > 0) place -= place % rule->tile[axis];
    cell[axis] = port->cells.lower[axis] + (number == 0 ? extent - 1 : number == 1 ? 0 : place);
  }
  return box_intersection(box_around(cell, port->job->mesh.dimensions, REACH), port->cells);
}

bool cones_check(instance *port, const criteria *rule, uint64_t seed, comparison *seen, failure *why) {
  int windows = (int)fmin(fmax(CELL_STEP_BUDGET / (1 + cones_cost(port->job)), FEWEST_WINDOWS), MOST_WINDOWS);
  box checked[MOST_WINDOWS];
  for (int number = 0, count = 0; number < windows; number++) {
    box target = pick_target(port, rule, seed, number);
    bool overlaps = false; /* no cell may count twice toward the coverage */
    for (int i = 0; i < count; i++) overlaps = overlaps || box_size(box_intersection(checked[i], target)) > 0;
    if (overlaps) continue;
    checked[count++] = target;

    window cone;
    wrong_step unused;
    bool compared =
        window_open(&cone, port->job, window_cone(port->job, target, port->clock.steps), true, why) &&
        window_follow(&cone, port, 0, &unused, why) &&
        compare_instances(seen, rule, target, port, &cone.reference, why);
    window_close(&cone);
    if (!compared) return false;
  }
  return true;
}
