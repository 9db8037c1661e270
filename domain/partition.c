#include "domain/partition.h"

#include "support/text.h"

#include <math.h>
#include <string.h>

static double weight_before(const partition *cut, int place) {
  double sum = 0;
  for (int i = 0; i < cut->weight_count; i++) {
    int repeats = place / cut->weight_count + (i < place % cut->weight_count);
    sum += cut->weights[i] * repeats;
  }
  return sum;
}

static int64_t cut_position(const partition *cut, int axis, int place) {
  int64_t cells = cut->cells[axis], count = cut->counts[axis];
  if (cut->weight_count == 0) return cells / count * place + cells % count * place / count;
  return llround((double)cells * (weight_before(cut, place) / weight_before(cut, (int)count)));
}

static int thin_axis(const partition *cut, int depth) {
  for (int axis = 0; axis < 3; axis++)
    for (int place = 0; cut->counts[axis] > 1 && place < cut->counts[axis]; place++)
      if (cut_position(cut, axis, place + 1) - cut_position(cut, axis, place) < depth) return axis;
  return -1;
}

static int axes_cut(const partition *cut) {
  return (cut->counts[0] > 1) + (cut->counts[1] > 1) + (cut->counts[2] > 1);
}

/* On a tie the later axes are cut, since their faces are contiguous in memory. */
static bool choose_counts(partition *cut, int parts, int depth) {
  partition trial = *cut;
  double least = INFINITY;
  for (int x = 1; x <= parts; x++)
    for (int y = 1; parts % x == 0 && y <= parts / x; y++) {
      if (parts / x % y != 0) continue;
      memcpy(trial.counts, (int[]){x, y, parts / x / y}, sizeof trial.counts);
      double surface = 0;
      for (int axis = 0; axis < 3; axis++) surface += (trial.counts[axis] - 1) / (double)cut->cells[axis];
      if (surface >= least * (1 - 1e-12) || (cut->weight_count > 0 && axes_cut(&trial) > 1) ||
          thin_axis(&trial, depth) >= 0)
        continue;
      least = surface;
      *cut = trial;
    }
  return isfinite(least);
}

bool partition_create(const grid *mesh, int parts, const int counts[3], const double *weights,
                      int weight_count, int depth, partition *cut, failure *why) {
  *cut = (partition){0};
  memcpy(cut->cells, mesh->cells, sizeof cut->cells);
  for (int i = 0; i < weight_count; i++) {
    cut->weights[i] = weights[i];
    if (weights[i] != weights[0]) cut->weight_count = weight_count;
  }
  short_text size = text_of_extents(mesh->cells, mesh->dimensions);
  if (counts[0] == 0)
    return choose_counts(cut, parts, depth) ||
           FAIL(why, FAILURE_INPUT,
                "%s cells cannot be cut into %d parts: one would be thinner than the halo of %d cells",
                size.text, parts, depth);

  for (int axis = 0; axis < 3; axis++) cut->counts[axis] = counts[axis] ? counts[axis] : 1;
  if ((int64_t)cut->counts[0] * cut->counts[1] * cut->counts[2] != parts)
    return FAIL(why, FAILURE_INPUT, "the split %dx%dx%d does not make the run's %d parts", cut->counts[0],
                cut->counts[1], cut->counts[2], parts);
  if (cut->weight_count > 0 && axes_cut(cut) > 1)
    return FAIL(why, FAILURE_INPUT, "parts of unequal weight can be split along one axis only");
  int axis = thin_axis(cut, depth);
  return axis < 0 ||
         FAIL(why, FAILURE_INPUT, "%s cells in %d parts along %c leave one thinner than the halo of %d cells",
              size.text, cut->counts[axis], 'x' + axis, depth);
}

box partition_box(const partition *cut, int part) {
  box cells;
  if (cut->ids) return (box){{cut->starts[part], 0, 0}, {cut->starts[part + 1], 1, 1}};
  for (int axis = 0; axis < 3; part /= cut->counts[axis++]) {
    cells.lower[axis] = cut_position(cut, axis, part % cut->counts[axis]);
    cells.upper[axis] = cut_position(cut, axis, part % cut->counts[axis] + 1);
  }
  return cells;
}

int partition_neighbour(const partition *cut, int part, int side, bool periodic) {
  int axis = side / 2, count = cut->counts[axis], stride = 1;
  for (int before = 0; before < axis; before++) stride *= cut->counts[before];
  int place = part / stride % count, beyond = place + (side % 2 ? 1 : -1);
  if (count == 1 || (!periodic && (beyond < 0 || beyond == count))) return -1;
  return part + ((beyond + count) % count - place) * stride;
}
