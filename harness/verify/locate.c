/* Gives a mismatch its address, by running the port again beside the reference. */
#include "harness/run/trial.h"

#include "harness/output/field_file.h"
#include "harness/verify/cones.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>

enum { FEW_CELLS = 1 << 21 };

/* A small grid is solved whole by each member, which shares no halo exchange with the port. */
static bool open_window(attempt *self, window *beside) {
  const trial *plan = self->plan;
  const setup *job = &plan->job;
  const mismatch *first = &self->found->first;
  bool small = grid_size(&job->points) <= FEW_CELLS / plan->local_parts;
  if (small && !plan->cut.ids && plan->method != CHECK_LOCKSTEP)
    return window_open(beside, job, box_of_extents(job->points.cells), plan->tolerant, self->why);
  if (!small && job->kind->cones_cost == cones_cost && first->has_cell && cones_cost(job) < 1e8)
    return window_open(beside, job, window_cone(job, box_around(first->cell, 0, 0), first->step), true,
                       self->why);
  return window_open_part(beside, &self->port, &plan->cut, plan->tolerant, self->why);
}

typedef struct {
  instance *found, *expected;
} state_pair;

static bool read_difference(const field_source *source, int64_t first, int64_t count, cell_block *block,
                            failure *why) {
  const state_pair *pair = source->context;
  for (int64_t i = 0; i < count; i++) {
    int64_t cell[3], found, expected, length = 1;
    double difference[MOST_FIELDS] = {0};
    box_cell(source->cells, first + i, cell);
    block_set(block, i, difference);
    if (pair->found->ids && !instance_holds(pair->found, first + i, cell)) continue;
    if (!instance_view(pair->found, cell, &found, &length, why) ||
        !instance_view(pair->expected, cell, &expected, &length, why))
      return false;
    for (int field = 0; field < block->fields; field++)
      difference[field] = block_value(&pair->found->block, field, found) -
                          block_value(&pair->expected->block, field, expected);
    block_set(block, i, difference);
  }
  return true;
}

/* The part that holds the first wrong cell writes its own differences. */
static bool write_difference(attempt *self, window *beside, const mismatch *first) {
  const output_request *files = &self->plan->settings.differences;
  box cells = box_intersection(window_valid(beside), self->port.cells);
  if (!first->has_cell || box_size(box_intersection(cells, box_around(first->cell, 0, 0))) == 0) return true;
  if (self->port.ids) cells = box_of_extents(self->port.job->points.cells); /* other parts show none */
  state_pair pair = {&self->port, &beside->reference};
  const field_source source = {self->port.job, cells,           instance_time(&self->port),
                               true,           read_difference, &pair};
  for (int i = 0; i < files->count; i++)
    if (!field_file_write(files->paths[i], &source, self->why)) return false;
  return true;
}

static bool replay(attempt *self, window *beside, int64_t stride, int64_t limit, mismatch *first) {
  comparison seen;
  return attempt_agree(self, instance_reset(&self->port, self->why) &&
                                 instance_reset(&beside->reference, self->why)) &&
         lockstep_run(&self->port, beside, self->rule, stride, limit, &self->bar, &seen, first, self->why);
}

static bool narrow(attempt *self, window *beside) {
  mismatch first, earlier;
  if (!replay(self, beside, 1, self->found->first.step + 1, &first)) return false;
  if (!first.found) return true; /* it does not recur when the port takes one step at a time */
  if (!attempt_agree(self, write_difference(self, beside, &first))) return false;
  self->found->first = first;
  if (self->plan->tolerant || !first.has_cell || first.step == 0) return true;
  return replay(self, beside, LONGEST_ADVANCE, first.step - 1, &earlier) &&
         (earlier.found || lockstep_trace(&self->port, beside, &self->found->first, self->why));
}

bool attempt_locate(attempt *self) {
  window beside;
  /* With no room for the reference, what differs at the end is all that can be told. */
  bool located = !attempt_agree(self, open_window(self, &beside)) || narrow(self, &beside);
  window_close(&beside);
  return located;
}
