#include "harness/measure/scaling_model.h"

#include <math.h>

scaling_point scaling_point_of(const partition *cut, const step_traffic *traffic) {
  scaling_point point = {.parts = partition_size(cut), .cells = 1, .part_cells = 1};
  for (int axis = 0; axis < 3; axis++) {
    point.cells *= (double)cut->cells[axis];
    point.part_cells *= (double)divide_up(cut->cells[axis], cut->counts[axis]);
  }
  for (int axis = 0; axis < 3; axis++) {
    int sides = cut->counts[axis] == 1 ? 0 : cut->counts[axis] == 2 && !traffic->halo.periodic[axis] ? 1 : 2;
    point.messages += traffic->stages * sides;
    point.bytes += traffic->stages * sides * traffic->halo.depth * traffic->box_bytes * point.part_cells /
                   (double)divide_up(cut->cells[axis], cut->counts[axis]);
  }
  point.cells *= traffic->box_cells;
  point.part_cells *= traffic->box_cells;
  point.messages += ceil(log2(point.parts));
  return point;
}

double scaling_predict(const scaling_model *model, const scaling_point *point) {
  return model->cell_seconds * point->part_cells + model->latency * point->messages +
         model->byte_seconds * point->bytes;
}

/* The mean, over the points with the most parts, since cores that share a memory are slower than one alone.
 */
static double fit_cell_cost(const scaling_point *points, int count) {
  double sum = 0;
  int used = 0, parts = 0;
  for (const scaling_point *point = points; point < points + count; point++) {
    if (point->shares || point->is_tiny || isnan(point->seconds) || point->parts < parts) continue;
    if (point->parts > parts) sum = used = 0;
    parts = point->parts;
    sum += (point->seconds - point->exchange_seconds) / point->part_cells;
    used++;
  }
  return sum / used;
}

scaling_model scaling_fit(const scaling_point *points, int count) {
  scaling_model model = {.cell_seconds = fit_cell_cost(points, count)};
  double mm = 0, mb = 0, bb = 0, mx = 0, bx = 0; /* sums of products of messages, bytes and the time, x */
  for (const scaling_point *point = points; point < points + count; point++) {
    if (point->shares || !(point->exchange_seconds > 0)) continue;
    double messages = point->messages / point->exchange_seconds,
           bytes = point->bytes / point->exchange_seconds;
    model.is_fitted = !isnan(model.cell_seconds);
    mm += messages * messages;
    mb += messages * bytes;
    bb += bytes * bytes;
    mx += messages;
    bx += bytes;
  }
  if (!model.is_fitted) return model;
  double determinant = mm * bb - mb * mb;
  model.latency = (mx * bb - bx * mb) / determinant;
  model.byte_seconds = (bx * mm - mx * mb) / determinant;
  if (determinant > 1e-9 * mm * bb && model.latency >= 0 && model.byte_seconds >= 0) return model;
  /* Else the best fit lies on an edge, with one cost at zero. */
  double latency = fmax(mx / mm, 0), byte_seconds = fmax(bx / bb, 0);
  bool by_latency = latency * mx >= byte_seconds * bx;
  model.latency = by_latency ? latency : 0;
  model.byte_seconds = by_latency ? 0 : byte_seconds;
  return model;
}
