#include "domain/halo.h"

#include "support/host.h"

#include <stdlib.h>

enum { DIRECTIONS = 27 };

bool halo_plan_allocate(halo_plan *plan, failure *why) {
  plan->messages = host_allocate(plan->message_count * (int64_t)sizeof *plan->messages, why);
  plan->send = host_allocate((plan->send_count + plan->receive_count) * (int64_t)sizeof *plan->send, why);
  plan->receive = plan->send ? plan->send + plan->send_count : NULL;
  return plan->messages && plan->send;
}

/* The part that lies in a direction, or -1, with the cells that it gets and the way to their ghosts. */
static int look(const partition *cut, int part, int direction, halo_shape shape, box *layers,
                int outward[3]) {
  box own = partition_box(cut, part);
  int axes = 0;
  for (int axis = 0; axis < 3 && part >= 0; axis++, direction /= 3) {
    int64_t cells = box_extent(own, axis);
    outward[axis] = direction % 3 - 1;
    layers->lower[axis] = outward[axis] > 0 ? cells - shape.depth : 0;
    layers->upper[axis] = outward[axis] < 0 ? shape.depth : cells;
    if (outward[axis])
      part = partition_neighbour(cut, part, 2 * axis + (outward[axis] > 0), shape.periodic[axis]);
    axes += outward[axis] != 0;
  }
  return axes == 1 || (axes > 1 && shape.corners) ? part : -1;
}

bool halo_plan_create(const partition *cut, int part, layout array, halo_shape shape, bool with_lists,
                      halo_plan *plan, failure *why) {
  box layers;
  int outward[3];
  *plan = (halo_plan){0};
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (look(cut, part, direction, shape, &layers, outward) < 0) continue;
    plan->message_count++;
    plan->receive_count = plan->send_count += box_size(layers);
  }
  if (plan->message_count == 0 || !with_lists) return true;
  if (!halo_plan_allocate(plan, why)) return false;

  halo_message *message = plan->messages;
  int64_t n = 0;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    int peer = look(cut, part, direction, shape, &layers, outward);
    if (peer < 0) continue;
    *message++ =
        (halo_message){peer, direction, DIRECTIONS - 1 - direction, n, box_size(layers), n, box_size(layers)};
    int64_t to_ghost =
        shape.depth * (outward[0] + outward[1] * array.stride[1] + outward[2] * array.stride[2]);
    EACH_CELL (i, j, k, layers) {
      plan->send[n] = layout_index(array, i, j, k);
      plan->receive[n] = plan->send[n] + to_ghost;
      n++;
    }
  }
  return true;
}

void halo_plan_release(halo_plan *plan) {
  free(plan->messages);
  free(plan->send);
  *plan = (halo_plan){0};
}
