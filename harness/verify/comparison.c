#include "harness/verify/comparison.h"

#include "harness/input/initial_state.h"
#include "harness/workloads/workload.h"

#include <float.h>

/* The sharp limiters steepen a smooth flow's rounding errors by up to a third in each step; noise has none to
 * steepen. */
int64_t steps_in_a_leg(const setup *job) {
  if (job->leg_steps) return job->leg_steps;
  return limiter_is_sharp(job->flow.limiter) && !initial_state_repeats(job) ? 4 : 32;
}

/* Each stage rounds a cell a few times, and the flow may amplify that; docs/verification.md has the margins.
 */
double tolerance_after(const setup *job, int64_t steps) {
  return (job->real_bytes == 8 ? DBL_EPSILON : FLT_EPSILON) * (32 + 8 * (double)steps * job->stages) *
         job->conditioning;
}

criteria criteria_for(const instance *port, const int tile[3], double tolerance) {
  const setup *job = port->job;
  criteria rule = {job, tolerance, .part = port->cells, .tile = {tile[0], tile[1], tile[2]}};
  job->kind->field_scales(job, rule.scale);
  return rule;
}

static void note_landmarks(comparison *seen, const criteria *rule, const int64_t cell[3]) {
  const setup *job = rule->job;
  int64_t reach = (int64_t)job->halo.depth * job->stages;
  bool near[LANDMARKS] = {false};
  for (int axis = 0; axis < job->points.dimensions; axis++) {
    int64_t below = cell[axis] - rule->part.lower[axis], above = rule->part.upper[axis] - 1 - cell[axis],
            tile = rule->tile[axis];
    bool cut = box_extent(rule->part, axis) < job->points.cells[axis],
         wraps = cut && setup_is_periodic(job, axis);
    if (below < reach) near[rule->part.lower[axis] > 0 || wraps ? NEAR_PART_EDGE : NEAR_BOUNDARY] = true;
    if (above < reach)
      near[rule->part.upper[axis] < job->points.cells[axis] || wraps ? NEAR_PART_EDGE : NEAR_BOUNDARY] = true;
    if (tile > 2 * reach && below >= reach && above >= reach && (below + reach) % tile < 2 * reach)
      near[NEAR_TILE_SEAM] = true;
  }
  for (int landmark = 0; landmark < LANDMARKS; landmark++) seen->near[landmark] += near[landmark];
}

static box enclosing(box a, box b) {
  for (int axis = 0; axis < 3; axis++) {
    a.lower[axis] = least_index(a.lower[axis], b.lower[axis]);
    a.upper[axis] = most_index(a.upper[axis], b.upper[axis]);
  }
  return a;
}

void comparison_merge(void *into, const void *from, size_t bytes) {
  comparison *sum = into;
  const comparison *other = from;
  if (other->differing > 0)
    sum->bounds = sum->differing > 0 ? enclosing(sum->bounds, other->bounds) : other->bounds;
  if (other->differing > 0 && (sum->differing == 0 || cell_precedes(other->cell, sum->cell))) {
    memcpy(sum->cell, other->cell, sizeof sum->cell);
    sum->field = other->field;
    sum->expected = other->expected;
    sum->found = other->found;
  }
  sum->in_list |= other->in_list;
  sum->compared += other->compared;
  sum->differing += other->differing;
  sum->worst = fmax(sum->worst, other->worst);
  for (int landmark = 0; landmark < LANDMARKS; landmark++) sum->near[landmark] += other->near[landmark];
}

static bool values_differ(comparison *seen, const criteria *rule, int field, const void *found,
                          const void *expected) {
  int real_bytes = rule->job->real_bytes;
  if (bits_at(found, real_bytes) == bits_at(expected, real_bytes)) return false;
  double truth = real_at(expected, real_bytes);
  /* A NaN's bits are no part of a scheme. The survey fails the run as a breakdown. */
  if (isnan(truth) && isnan(real_at(found, real_bytes))) return false;
  if (rule->tolerance == 0) return true;
  double excess =
      fabs(real_at(found, real_bytes) - truth) / (rule->tolerance * fmax(rule->scale[field], fabs(truth)));
  seen->worst = fmax(seen->worst, isnan(excess) ? INFINITY : excess);
  return !(excess <= 1);
}

void compare_row(comparison *seen, const criteria *rule, const int64_t cell[3], int64_t length,
                 const cell_block *found, int64_t found_offset, const cell_block *expected,
                 int64_t expected_offset) {
  seen->compared += length;
  bool same = true;
  for (int field = 0; field < found->fields && same; field++)
    same = memcmp(block_at(found, field, found_offset), block_at(expected, field, expected_offset),
                  (size_t)(length * found->real_bytes)) == 0;

  for (int64_t i = 0; i < length && !same; i++) {
    int first = -1;
    for (int field = found->fields - 1; field >= 0; field--)
      if (values_differ(seen, rule, field, block_at(found, field, found_offset + i),
                        block_at(expected, field, expected_offset + i)))
        first = field;
    if (first < 0) continue;
    comparison one = {.differing = 1,
                      .cell = {cell[0] + i, cell[1], cell[2]},
                      .field = first,
                      .expected = block_value(expected, first, expected_offset + i),
                      .found = block_value(found, first, found_offset + i)};
    one.bounds = box_around(one.cell, 0, 0);
    one.in_list = rule->job->elements;
    if (!one.in_list) note_landmarks(&one, rule, one.cell);
    comparison_merge(seen, &one, sizeof one);
  }
}

bool compare_instances(comparison *seen, const criteria *rule, box region, instance *found,
                       instance *expected, failure *why) {
  region = box_intersection(box_intersection(region, found->cells), expected->cells);
  EACH_ROW (j, k, region)
    for (int64_t cell[3] = {region.lower[0], j, k}, length; cell[0] < region.upper[0]; cell[0] += length) {
      int64_t found_offset, expected_offset;
      length = region.upper[0] - cell[0];
      if (!instance_view(found, cell, &found_offset, &length, why) ||
          !instance_view(expected, cell, &expected_offset, &length, why))
        return false;
      compare_row(seen, rule, cell, length, &found->block, found_offset, &expected->block, expected_offset);
    }
  return true;
}

const char *comparison_cluster(const comparison *seen) {
  static const char *const names[LANDMARKS] = {"at a boundary", "at a part's edge", "at a tile seam"};
  if (2 * seen->differing > seen->compared) return "everywhere";
  for (int landmark = 0; landmark < LANDMARKS; landmark++)
    if (10 * seen->near[landmark] >= 9 * seen->differing) return names[landmark];
  return seen->in_list ? "in a part of the mesh" : "in the interior";
}

/* Maps a number to its rank among all the numbers of its precision. */
static int64_t rank_of(double value, int real_bytes) {
  double wide = fabs(value);
  float narrow = (float)wide;
  int64_t magnitude = (int64_t)bits_at(real_bytes == 8 ? (void *)&wide : (void *)&narrow, real_bytes);
  return signbit(value) ? -magnitude : magnitude;
}

double ulps_between(double a, double b, int real_bytes) {
  if (isnan(a) || isnan(b)) return INFINITY;
  int64_t low = rank_of(fmin(a, b), real_bytes), high = rank_of(fmax(a, b), real_bytes);
  return (double)((uint64_t)high - (uint64_t)low);
}
