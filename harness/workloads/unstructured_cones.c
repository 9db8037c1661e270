/* Cones on a mesh: the reference recomputes a few rings around a cell, from all the rings that can reach
 * them. */
#include "harness/workloads/unstructured.h"

#include "harness/verify/window.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { TARGET_RINGS = 8, FEWEST_CONES = 4, MOST_CONES = 16, CELL_STEP_BUDGET = 4000000 };

static int64_t rings_for(const setup *job, int64_t steps) {
  return TARGET_RINGS + steps * job->stages * job->halo.depth;
}

/* A ball of r rings holds about 2 r^2 cells, or 1.5 r^3. A steady run pauses for its residual, and so has no
 * cones. */
double unstructured_cones_cost(const setup *job) {
  const flow_case *flow = &job->flow;
  if (flow->steps < 0 || flow->steps > LONGEST_ADVANCE || flow->steady.wanted) return INFINITY;
  double ball =
      (flow->dimensions == 2 ? 2 : 1.5) * pow((double)rings_for(job, flow->steps), flow->dimensions);
  return fmin(ball, (double)job->cells) * (double)flow->steps;
}

static int by_id(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

/* The part's last cell, its first, one that it sends to another part, and then cells at random. */
static int32_t pick_centre(const instance *port, uint64_t seed, int number) {
  const int key[2] = {port->member->part, number};
  uint64_t drawn = XXH3_64bits_withSeed(key, sizeof key, seed);
  int64_t count = box_size(port->cells), place = number == 0   ? count - 1
                                                 : number == 1 ? 0
                                                               : (int64_t)(drawn % (uint64_t)count);
  if (number == 2 && port->plan.send_count > 0)
    place = port->plan.send[drawn % (uint64_t)port->plan.send_count];
  place += port->cells.lower[0];
  return port->ids ? port->ids[place] : (int32_t)place;
}

static bool compare_targets(instance *port, instance *reference, const graph_part *targets,
                            const criteria *rule, comparison *seen, failure *why) {
  for (const int32_t *id = targets->ids; id < targets->ids + targets->count; id++) {
    int64_t own[3] = {0}, twin[3] = {instance_find(reference, *id)}, found, expected, length = 1;
    if (!instance_holds(port, *id, own)) continue;
    if (!instance_view(port, own, &found, &length, why) ||
        !instance_view(reference, twin, &expected, &length, why))
      return false;
    compare_row(seen, rule, own, 1, &port->block, found, &reference->block, expected);
  }
  return true;
}

static bool check_cone(instance *port, const criteria *rule, int32_t centre, graph_part *targets,
                       comparison *seen, failure *why) {
  const graph whole = graph_of_cells(port->job->elements);
  graph_part ball;
  window cone = {0};
  wrong_step unused;
  bool compared = graph_part_create(&whole, &centre, 1, rings_for(port->job, port->clock.steps), &ball, why);
  if (compared) qsort(ball.ids, (size_t)ball.count, sizeof *ball.ids, by_id);
  qsort(targets->ids, (size_t)targets->count, sizeof *targets->ids, by_id);
  compared = compared && window_open_list(&cone, port->job, ball.ids, ball.count, why) &&
             window_follow(&cone, port, 0, &unused, why) &&
             compare_targets(port, &cone.reference, targets, rule, seen, why);
  window_close(&cone);
  graph_part_release(&ball);
  return compared;
}

/* No cell may count twice toward the coverage. */
static void drop_checked(graph_part *targets, const graph_part *before, int count) {
  int64_t kept = 0;
  for (int64_t i = 0; i < targets->count; i++) {
    bool is_new = true;
    for (int cone = 0; cone < count; cone++) is_new = is_new && !before[cone].places[targets->ids[i]];
    if (is_new) targets->ids[kept++] = targets->ids[i];
  }
  targets->count = kept;
}

bool unstructured_cones_check(instance *port, const criteria *rule, uint64_t seed, comparison *seen,
                              failure *why) {
  const graph whole = graph_of_cells(port->job->elements);
  int cones =
      (int)fmin(fmax(CELL_STEP_BUDGET / (1 + unstructured_cones_cost(port->job)), FEWEST_CONES), MOST_CONES);
  graph_part targets[MOST_CONES] = {{0}};
  bool checked = true;
  for (int number = 0; number < cones && checked; number++) {
    int32_t centre = pick_centre(port, seed, number);
    checked = graph_part_create(&whole, &centre, 1, TARGET_RINGS, &targets[number], why);
    if (checked) drop_checked(&targets[number], targets, number);
    checked = checked &&
              (targets[number].count == 0 || check_cone(port, rule, centre, &targets[number], seen, why));
  }
  for (int number = 0; number < cones; number++) graph_part_release(&targets[number]);
  return checked;
}
