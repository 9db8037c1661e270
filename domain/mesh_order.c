/* The Hilbert curve, after Hamilton, "Compact Hilbert indices" (Dalhousie University, CS-2006-07). */
#include "domain/mesh_order.h"

#include "domain/mesh_internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_POINTS = 48 };

typedef struct {
  uint64_t key;
  int32_t point;
} curve_point;

typedef struct {
  int dimensions;
  const double (*points)[3];
  double lower[3], scale;
  /* A state is 8 times the curve's direction plus its entry corner. For each state and child of a box: 8
   * times the child's state plus its rank. */
  uint8_t steps[3 * 8][8];
  curve_point *keyed, *spare;
  int64_t starts[DIGITS + 1];
  int32_t *order;
} curve_job;

static int gray_code(int rank) { return rank ^ rank >> 1; }

static int rotated(int bits, int places, int width) {
  return (bits << places % width | bits >> (width - places % width)) & ((1 << width) - 1);
}

static void tabulate_steps(curve_job *job) {
  int n = job->dimensions;
  for (int direction = 0; direction < n; direction++)
    for (int entry = 0; entry < 1 << n; entry++)
      for (int rank = 0; rank < 1 << n; rank++) {
        int child = rotated(gray_code(rank), direction + 1, n) ^ entry;
        int child_entry = rank ? rotated(gray_code((rank - 1) & ~1), direction + 1, n) : 0;
        int turn = rank ? __builtin_ctz(~(unsigned)((rank - 1) | 1)) : 0;
        int state = (direction + turn + 1) % n * 8 + (entry ^ child_entry);
        job->steps[direction * 8 + entry][child] = (uint8_t)(state * 8 + rank);
      }
}

/* Several points go down the levels together, since each step waits for the one before. */
static void find_keys(void *context, slice part) {
  enum { LANES = 8 };
  const curve_job *job = context;
  int n = job->dimensions, levels = n == 3 ? 21 : 31;
  for (int64_t first = part.first; first < part.end; first += LANES) {
    uint32_t at[LANES][3] = {0}, states[LANES] = {0};
    uint64_t keys[LANES] = {0};
    int lanes = (int)least_index(LANES, part.end - first);
    for (int i = 0; i < lanes; i++)
      for (int axis = 0; axis < n; axis++)
        at[i][axis] =
            (uint32_t)((job->points[first + i][axis] - job->lower[axis]) * job->scale * ((1U << levels) - 1));
    for (int level = levels - 1; level >= 0; level--)
      for (int i = 0; i < LANES; i++) {
        unsigned step = job->steps[states[i]][(at[i][0] >> level & 1) | (at[i][1] >> level & 1) << 1 |
                                              (at[i][2] >> level & 1) << 2];
        keys[i] = keys[i] << n | (step & 7);
        states[i] = step >> 3;
      }
    for (int i = 0; i < lanes; i++)
      job->keyed[first + i] = (curve_point){keys[i] << (64 - n * levels), (int32_t)(first + i)};
  }
}

static void deal_by_digit(const curve_point *from, curve_point *to, int64_t count, int shift,
                          int64_t starts[DIGITS + 1]) {
  int64_t cursors[DIGITS] = {0};
  for (int64_t i = 0; i < count; i++) cursors[from[i].key >> shift & (DIGITS - 1)]++;
  starts[0] = 0;
  for (int digit = 0; digit < DIGITS; digit++) {
    starts[digit + 1] = starts[digit] + cursors[digit];
    cursors[digit] = starts[digit];
  }
  for (int64_t i = 0; i < count; i++) to[cursors[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

/* A stable radix sort from the leading digit down. */
static void sort_points(curve_point *points, curve_point *spare, int64_t count, int shift, int32_t *order) {
  if (count > FEW_POINTS && shift >= 0) {
    int64_t starts[DIGITS + 1];
    deal_by_digit(points, spare, count, shift, starts);
    for (const int64_t *at = starts; at < starts + DIGITS; at++)
      if (at[1] > at[0])
        sort_points(spare + *at, points + *at, at[1] - at[0], shift - DIGIT_BITS, order + *at);
    return;
  }
  for (int64_t i = 1; i < count; i++) {
    curve_point moving = points[i];
    int64_t to = i;
    for (; to > 0 && points[to - 1].key > moving.key; to--) points[to] = points[to - 1];
    points[to] = moving;
  }
  for (int64_t i = 0; i < count; i++) order[i] = points[i].point;
}

static void sort_slice(void *context, slice part) {
  const curve_job *job = context;
  for (const int64_t *at = job->starts; at < job->starts + DIGITS; at++)
    if (*at >= part.first && *at < part.end)
      sort_points(job->spare + *at, job->keyed + *at, at[1] - at[0], 64 - 2 * DIGIT_BITS, job->order + *at);
}

bool curve_order(int dimensions, const double (*points)[3], int64_t count, int32_t *order, failure *why) {
  curve_job job = {dimensions, points, {INFINITY, INFINITY, INFINITY}, .order = order};
  double upper[3] = {-INFINITY, -INFINITY, -INFINITY}, width = 0;
  for (int64_t i = 0; i < count; i++)
    for (int axis = 0; axis < 3; axis++) {
      job.lower[axis] = points[i][axis] < job.lower[axis] ? points[i][axis] : job.lower[axis];
      upper[axis] = points[i][axis] > upper[axis] ? points[i][axis] : upper[axis];
    }
  for (int axis = 0; axis < dimensions && axis < 3; axis++)
    width = fmax(width, upper[axis] - job.lower[axis]);
  job.scale = isnormal(width) ? 1 / width : 0;
  tabulate_steps(&job);
  bool allocated = ALLOCATE(job.keyed, count, why) && ALLOCATE(job.spare, count, why);
  if (allocated) {
    each_slice(count, LEAST_SLICE, find_keys, &job);
    deal_by_digit(job.keyed, job.spare, count, 64 - DIGIT_BITS, job.starts);
    each_slice(count, LEAST_SLICE, sort_slice, &job);
  }
  free(job.keyed);
  free(job.spare);
  return allocated;
}
