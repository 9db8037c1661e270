#include "domain/halo.h"

#include "support/host.h"

#include <stdlib.h>

static box layers_inside(const int64_t cells[3], int side, int depth) {
  box layers = box_of_extents(cells);
  int axis = side / 2;
  layers.lower[axis] = side % 2 ? cells[axis] - depth : 0;
  layers.upper[axis] = layers.lower[axis] + depth;
  return layers;
}

bool halo_plan_create(const int64_t cells[3], layout array, int depth, const int neighbours[6],
                      bool with_lists, halo_plan *plan, failure *why) {
  *plan = (halo_plan){0};
  for (int side = 0; side < 6; side++) {
    if (neighbours[side] < 0) continue;
    int64_t count = box_size(layers_inside(cells, side, depth));
    plan->messages[plan->message_count++] = (halo_message){neighbours[side], side, plan->count, count};
    plan->count += count;
  }
  if (plan->count == 0 || !with_lists) return true;
  if (!(plan->send = host_allocate(2 * plan->count * (int64_t)sizeof *plan->send, why))) return false;
  plan->receive = plan->send + plan->count;

  for (int64_t m = 0, n = 0; m < plan->message_count; m++) {
    int side = plan->messages[m].side;
    int64_t outward = (side % 2 ? depth : -depth) * array.stride[side / 2];
    box layers = layers_inside(cells, side, depth);
    EACH_CELL (i, j, k, layers) {
      plan->send[n] = layout_index(array, i, j, k);
      plan->receive[n] = plan->send[n] + outward;
      n++;
    }
  }
  return true;
}

void halo_plan_release(halo_plan *plan) {
  free(plan->send);
  *plan = (halo_plan){0};
}
