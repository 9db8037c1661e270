#include "domain/bisection.h"

#include "domain/mesh_internal.h"

#include <stdlib.h>

enum { SAMPLES = 256, SMALLEST_HALVED = 12 };

typedef struct {
  float at[3];
  int32_t id;
} point;

typedef struct {
  point *all;
  int64_t count, groups; /* of the whole set */
  int64_t first, end, first_group, end_group;
  int threads;
} stretch;

static int widest_axis(const point *points, int64_t count) {
  double sums[3] = {0}, squares[3] = {0}, taken = 0;
  for (int64_t i = 0, step = count / SAMPLES | 1; i < count; i += step, taken++)
    for (int axis = 0; axis < 3; axis++) {
      double offset = points[i].at[axis] - points[0].at[axis];
      sums[axis] += offset;
      squares[axis] += offset * offset;
    }
  int widest = 0;
  for (int axis = 0; axis < 3; axis++) {
    squares[axis] -= sums[axis] * sums[axis] / taken;
    if (squares[axis] > squares[widest]) widest = axis;
  }
  return widest;
}

/* Moves the points below `pivot` to the front, with no branch to mispredict, and counts them. */
static int64_t sift(point *points, int64_t count, int axis, float pivot, bool with_equals) {
  int64_t below = 0;
  for (int64_t i = 0; i < count; i++) {
    point moved = points[i];
    points[i] = points[below];
    points[below] = moved;
    below += with_equals ? moved.at[axis] <= pivot : moved.at[axis] < pivot;
  }
  return below;
}

static float median_of_three(float a, float b, float c) {
  float low = a < b ? a : b, high = a < b ? b : a;
  return c < low ? low : c > high ? high : c;
}

/* Leaves the `wanted` lowest points first. */
static void select_lowest(point *points, int64_t count, int64_t wanted, int axis) {
  while (wanted > 0 && wanted < count) {
    float pivot = median_of_three(points[count / 7].at[axis], points[count / 2].at[axis],
                                  points[count - 1 - count / 5].at[axis]);
    int64_t below = sift(points, count, axis, pivot, false);
    if (below == 0 && (below = sift(points, count, axis, pivot, true)) >= wanted) return;
    if (wanted <= below) {
      count = below;
    } else {
      points += below;
      count -= below;
      wanted -= below;
    }
  }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves */
static void halve(void *stretches, int number) {
  stretch whole = ((stretch *)stretches)[number], halves[2] = {whole, whole};
  int64_t count = whole.end - whole.first, middle_group = (whole.first_group + whole.end_group) / 2;
  bool within_group = middle_group == whole.first_group;
  if (within_group && count < SMALLEST_HALVED) return;
  if (!within_group) halves[0].end_group = halves[1].first_group = middle_group;
  halves[0].end = halves[1].first =
      within_group ? whole.first + count / 2 : whole.count * middle_group / whole.groups;
  select_lowest(whole.all + whole.first, count, halves[0].end - whole.first,
                widest_axis(whole.all + whole.first, count));
  halves[0].threads = halves[1].threads = (whole.threads + 1) / 2;
  if (whole.threads > 1 && count > LEAST_SLICE) {
    parallel_each(2, halve, halves);
    return;
  }
  halve(halves, 0);
  halve(halves, 1);
}

bool bisection_order(const double (*points)[3], int64_t count, int64_t groups, int32_t *order, failure *why) {
  stretch whole = {NULL, count, groups, 0, count, 0, groups, host_core_count()};
  if (!ALLOCATE(whole.all, count, why)) return false;
  for (int32_t id = 0; id < count; id++) {
    vector offset = vector_between(points[0], points[id]);
    whole.all[id] = (point){{(float)offset.x[0], (float)offset.x[1], (float)offset.x[2]}, id};
  }
  halve(&whole, 0);
  for (int64_t i = 0; i < count; i++) order[i] = whole.all[i].id;
  free(whole.all);
  return true;
}
