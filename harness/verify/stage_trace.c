/* Compares the arrays that a port shows during one step with those that the reference shows. */
#include "harness/verify/lockstep.h"

#include "support/host.h"

#include <stdlib.h>

enum { MOST_ARRAYS = 192, MOST_CELLS = 1 << 16 };

typedef struct {
  int stage;
  char field[64];
} array_name;

typedef struct {
  int rank; /* of the array, in the reference's order; MOST_ARRAYS if nothing differs */
  array_name name;
  char kernel[48];
  int64_t cell[3];
  double expected, value;
} finding;

/* The two run the step one after the other, so each side's arrays are kept until both are known. */
typedef struct {
  const instance *source;
  box region;
  int count;
  array_name names[MOST_ARRAYS];
  char kernels[MOST_ARRAYS][48];
  double *values;
} recording;

static void record(void *context, int stage, const char *kernel, const char *field, const void *first,
                   const int64_t stride[3]) {
  recording *kept = context;
  if (kept->count == MOST_ARRAYS) return;
  const int64_t *corner = kept->source->cells.lower;
  int real_bytes = kept->source->job->real_bytes;
  double *value = kept->values + kept->count * box_size(kept->region);
  EACH_CELL (i, j, k, kept->region) {
    int64_t index = (i - corner[0]) * stride[0] + (j - corner[1]) * stride[1] + (k - corner[2]) * stride[2];
    *value++ = real_at((const char *)first + index * real_bytes, real_bytes);
  }
  kept->names[kept->count].stage = stage;
  TEXT_FORMAT(kept->names[kept->count].field, "%s", field);
  TEXT_FORMAT(kept->kernels[kept->count], "%s", kernel);
  kept->count++;
}

/* Faces between two solids hold NaN, whose sign is no part of the scheme. */
static bool same_value(double a, double b) {
  return (a == b && signbit(a) == signbit(b)) || (isnan(a) && isnan(b));
}

static finding first_difference(const recording *port, const recording *reference) {
  int64_t size = box_size(port->region);
  for (int r = 0; r < reference->count; r++)
    for (int p = 0; p < port->count; p++) {
      if (port->names[p].stage != reference->names[r].stage ||
          strcmp(port->names[p].field, reference->names[r].field) != 0)
        continue;
      for (int64_t i = 0; i < size; i++) {
        if (same_value(port->values[p * size + i], reference->values[r * size + i])) continue;
        finding first = {r, reference->names[r], .expected = reference->values[r * size + i],
                         .value = port->values[p * size + i]};
        TEXT_FORMAT(first.kernel, "%s", port->kernels[p]);
        box_cell(port->region, i, first.cell);
        return first;
      }
    }
  return (finding){.rank = MOST_ARRAYS};
}

static void merge_findings(void *into, const void *from, size_t bytes) {
  finding *first = into;
  const finding *other = from;
  if (other->rank < first->rank || (other->rank == first->rank && cell_precedes(other->cell, first->cell)))
    *first = *other;
}

static bool record_step(instance *port, window *beside, recording kept[2], failure *why) {
  wrong_step unused;
  instance_inspect(port, record, &kept[0]);
  instance_inspect(&beside->reference, record, &kept[1]);
  bool stepped = instance_advance(port, 1, why) && window_follow(beside, port, 0, &unused, why);
  instance_inspect(port, NULL, NULL);
  instance_inspect(&beside->reference, NULL, NULL);
  if (!stepped) team_abandon(port->member, why);
  return stepped;
}

bool lockstep_trace(instance *port, window *beside, mismatch *first, failure *why) {
  int dimensions = port->job->points.dimensions;
  /* What is valid after the step is valid in each of its stages. */
  beside->reference.clock.steps++;
  box region = box_intersection(window_valid(beside), port->cells);
  beside->reference.clock.steps--;
  if (box_size(region) > MOST_CELLS)
    region = box_intersection(region, box_around(first->cell, dimensions,
                                                 dimensions == 3   ? 16
                                                 : dimensions == 2 ? 120
                                                                   : MOST_CELLS / 4));

  int64_t values = MOST_ARRAYS * box_size(region);
  recording kept[2] = {{port, region, .values = host_allocate(2 * values * (int64_t)sizeof(double), why)},
                       {&beside->reference, region, .count = 0}};
  bool traced = team_agree(port->member, kept[0].values, why) && kept[0].values;
  if (traced) kept[1].values = kept[0].values + values;
  traced = traced && record_step(port, beside, kept, why);
  finding earliest = first_difference(&kept[0], &kept[1]);
  free(kept[0].values);
  if (!traced || !team_merge(port->member, &earliest, sizeof earliest, merge_findings) ||
      earliest.rank == MOST_ARRAYS)
    return traced;

  first->stage = earliest.name.stage + 1;
  first->expected = earliest.expected;
  first->value = earliest.value;
  memcpy(first->cell, earliest.cell, sizeof first->cell);
  TEXT_FORMAT(first->field, "%s", earliest.name.field);
  TEXT_FORMAT(first->kernel, "%s", earliest.kernel);
  return true;
}
