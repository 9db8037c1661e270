#include "harness/verify/window.h"

#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>

static int64_t reach_after(const setup *job, int64_t steps) { return job->halo.depth * steps * job->stages; }

box window_cone(const setup *job, box target, int64_t steps) {
  bool has_patch = false; /* which cannot be placed from a position beyond the grid */
  for (int side = 0; side < 6; side++) has_patch = has_patch || job->flow.sides[side].patch_state != NO_STATE;
  for (int axis = 0; axis < job->mesh.dimensions; axis++) {
    int64_t cells = job->mesh.cells[axis], margin = reach_after(job, least_index(steps, cells));
    target = box_widened(target, axis, margin, margin);
    bool periodic = setup_is_periodic(job, axis),
         whole = periodic && (has_patch || box_extent(target, axis) >= cells);
    if (whole || (!periodic && target.lower[axis] < 0)) target.lower[axis] = 0;
    if (whole || (!periodic && target.upper[axis] > cells)) target.upper[axis] = cells;
  }
  return target;
}

static bool start_reference(window *self, failure *why) {
  instance *reference = &self->reference;
  reference->follows = true;
  /* Only a part of several asks the harness for its time step, which is where a replay comes in. */
  if (self->replays && reference->problem.parts == 1) reference->problem.parts = 2;
  int64_t bytes = reference->job->kind->reference_bytes(&reference->problem);
  if (bytes > host_available_memory())
    return FAIL(why, FAILURE_INPUT, "too large for the memory: the reference needs %s",
                text_of_bytes((double)bytes).text);
  return instance_open(reference, reference->job->kind->reference(&reference->problem), why) &&
         instance_reset(reference, why);
}

bool window_open(window *self, const setup *job, box cells, bool replays, failure *why) {
  for (int side = 0; side < 6; side++) {
    int axis = side / 2;
    bool at_the_side = side % 2 ? cells.upper[axis] == job->points.cells[axis] : cells.lower[axis] == 0;
    self->cut[side] =
        setup_is_periodic(job, axis) ? box_extent(cells, axis) < job->points.cells[axis] : !at_the_side;
  }
  self->replays = replays || window_is_cone(self);
  return instance_describe(&self->reference, job, cells, NULL, why) && start_reference(self, why);
}

bool window_open_list(window *self, const setup *job, const int32_t *ids, int64_t count, failure *why) {
  memset(self->cut, true, sizeof self->cut);
  self->replays = true;
  return instance_describe(&self->reference, job, range_of(count), ids, why) && start_reference(self, why);
}

bool window_open_part(window *self, const instance *port, const partition *cut, bool replays, failure *why) {
  memset(self->cut, 0, sizeof self->cut);
  self->replays = replays;
  return instance_describe_part(&self->reference, port->job, cut, port->member, why) &&
         start_reference(self, why);
}

void window_close(window *self) { instance_close(&self->reference); }

bool window_is_cone(const window *self) { return memchr(self->cut, true, sizeof self->cut); }

box window_valid(const window *self) {
  const instance *reference = &self->reference;
  box valid = reference->cells;
  int64_t reach = reach_after(reference->job, reference->clock.steps);
  for (int axis = 0; axis < 3; axis++)
    valid = box_widened(valid, axis, -reach * self->cut[2L * axis], -reach * self->cut[2L * axis + 1]);
  return box_intersection(valid, box_of_extents(reference->job->points.cells));
}

bool window_follow(window *self, const instance *port, double tolerance, wrong_step *wrong, failure *why) {
  instance *reference = &self->reference;
  *wrong = (wrong_step){0};
  /* If the port has stalled, the reference tries one step more, which it too must refuse. */
  int64_t behind = port->clock.steps - reference->clock.steps,
          tries = behind + (port->clock.stalled && !window_is_cone(self));
  for (int64_t i = 0, first = reference->clock.steps; i < tries; i++) {
    double found = i < behind ? port->time_steps[i] : 0;
    reference->forced_step = self->replays ? found : 0;
    if (!instance_advance(reference, 1, why)) return false;
    double expected = reference->forced_step > 0           ? reference->proposed_step
                      : reference->clock.steps > first + i ? reference->time_steps[0]
                                                           : 0;
    if (self->replays && port->clock.finished && i + 1 == behind) expected = fmin(expected, found);
    if (!window_is_cone(self) && !wrong->step && !(fabs(found - expected) <= tolerance * expected))
      *wrong = (wrong_step){first + i + 1, expected, found};
  }
  return true;
}

bool window_adopt(window *self, instance *port, failure *why) {
  for (int64_t first = 0; first < box_size(port->cells); first += port->held)
    if (!instance_read(port, first, why) ||
        !instance_write(&self->reference, first, port->held, &port->block, 0, why))
      return false;
  return true;
}

bool window_count_steep_cells(window *self, uint64_t *count, failure *why) {
  instance *reference = &self->reference;
  cell_block state = block_for(reference->job, box_size(reference->cells));
  bool read =
      (state.data = host_allocate(block_bytes(&state), why)) && instance_copy_state(reference, &state, why);
  if (read) *count = reference->job->kind->count_steep_cells(reference, &state);
  free(state.data);
  return read;
}
