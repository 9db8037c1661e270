#include "harness/run/instance.h"

#include "harness/workloads/workload.h"
#include "support/host.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SLICE_CELLS = 1 << 16, LARGE_BOX = 1 << 22 };

/* A block has a slice for each core that this process may use, if the box is large enough to gain by it. */
static int64_t block_cells(box cells) {
  int64_t slices = box_size(cells) < LARGE_BOX ? 1 : least_index(host_core_count(), MOST_HELPERS);
  return least_index(box_size(cells), slices * SLICE_CELLS);
}

typedef struct {
  const instance *source;
  int64_t first, count;
  slice_visitor *visit;
  void *context;
} block_work;

static void visit_slice(void *context, int number) {
  const block_work *work = context;
  int64_t offset = (int64_t)number * SLICE_CELLS;
  cell_slice slice = {work->source->job,
                      work->source->cells,
                      work->source->ids,
                      work->first + offset,
                      least_index(SLICE_CELLS, work->count - offset),
                      work->source->block};
  slice.block.data += offset * slice.block.real_bytes;
  work->visit(work->context, number, &slice);
}

static void visit_block(block_work work) {
  parallel_each((int)divide_up(work.count, SLICE_CELLS), visit_slice, &work);
}

static bool copy_between_devices(void *device, void *to, const void *from, int64_t bytes) {
  session_copy(device, QUEUE_TRANSFER, COPY_BETWEEN_DEVICES, host_buffer(to), host_buffer(from), bytes);
  session_finish(device, QUEUE_TRANSFER);
  return !session_error(device);
}

static int begin_exchange_of(void *context, int values, const void *send, void *receive) {
  instance *self = context;
  if (self->member->parts == 1) return 0;
  halo_exchange exchange = {&self->plan,
                            (int64_t)values * self->job->real_bytes,
                            send,
                            receive,
                            self->harness.direct_halos ? copy_between_devices : NULL,
                            self->harness.device};
  double start = host_seconds();
  bool begun = team_begin_exchange(self->member, &exchange);
  self->exchange_seconds += host_seconds() - start;
  return !begun;
}

static int begin_exchange(void *context, const void *send, void *receive) {
  return begin_exchange_of(context, ((instance *)context)->job->fields, send, receive);
}

static int end_exchange(void *context) {
  instance *self = context;
  double start = host_seconds();
  bool ended = self->member->parts == 1 || team_end_exchange(self->member);
  self->exchange_seconds += host_seconds() - start;
  return !ended;
}

static int reduce_minimum(void *context, double *value) {
  instance *self = context;
  double start = host_seconds();
  bool reduced = team_minimum(self->member, value);
  self->reduce_seconds += host_seconds() - start;
  self->proposed_step = *value;
  if (self->forced_step > 0) *value = self->forced_step;
  return !reduced;
}

static int reduce_sums(void *context, int64_t *values, int count) {
  instance *self = context;
  double start = host_seconds();
  bool reduced = team_merge(self->member, values, count * sizeof *values, merge_sum);
  self->reduce_seconds += host_seconds() - start;
  return !reduced;
}

static void pass_to_inspector(void *context, int stage, const char *kernel, const char *field,
                              const void *first, const int64_t stride[3]) {
  instance *self = context;
  self->inspect(self->inspect_context, stage, kernel, field, first, stride);
}

void instance_inspect(instance *self, inspector *inspect, void *context) {
  self->inspect = inspect;
  self->inspect_context = context;
  self->harness.callbacks.inspect = inspect ? pass_to_inspector : NULL;
}

static void start(instance *self, const setup *job, box cells, const int32_t *ids) {
  *self = (instance){.job = job,
                     .cells = cells,
                     .ids = ids,
                     .alone = member_alone(),
                     .harness.callbacks = {self, begin_exchange, end_exchange, reduce_minimum, NULL,
                                           begin_exchange_of, reduce_sums},
                     .block = block_for(job, block_cells(cells))};
  self->member = &self->alone;
  for (int field = 0; field < job->fields; field++) {
    self->fields[field] = job->field_table[field];
    self->fields[field].count = box_size(cells);
  }
  self->problem = (eulermark_problem){job->kind->name, &self->details, job->real_bytes, job->fast_math, 1,
                                      job->fields,     self->fields,   .halo = {0}};
}

static void start_part(instance *self, const setup *job, const partition *cut, int part) {
  start(self, job, cut ? partition_box(cut, part) : box_of_extents(job->points.cells), cut ? cut->ids : NULL);
  self->cut = cut;
  self->part = part;
  self->problem.parts = cut ? partition_size(cut) : 1;
}

static bool describe(instance *self, failure *why) {
  if (!self->job->kind->describe(self, why)) return false;
  eulermark_halo *halo = &self->problem.halo;
  halo->send_count = self->plan.send_count;
  halo->receive_count = self->plan.receive_count;
  halo->send = self->plan.send;
  halo->receive = self->plan.receive;
  return true;
}

void instance_outline(instance *self, const setup *job, const partition *cut, int part) {
  failure cannot_fail;
  start_part(self, job, cut, part);
  self->is_outline = true;
  describe(self, &cannot_fail);
}

bool instance_describe(instance *self, const setup *job, box cells, const int32_t *ids, failure *why) {
  start(self, job, cells, ids);
  return describe(self, why);
}

bool instance_describe_part(instance *self, const setup *job, const partition *cut, member *team_member,
                            failure *why) {
  start_part(self, job, cut, team_member->part);
  self->member = team_member;
  return describe(self, why);
}

bool instance_plan_box_halo(instance *self, failure *why) {
  const setup *job = self->job;
  const int64_t cells[3] = {box_extent(self->cells, 0), box_extent(self->cells, 1),
                            box_extent(self->cells, 2)};
  layout array = layout_with_ghosts(job->points.dimensions, cells, job->halo.depth);
  self->problem.halo =
      (eulermark_halo){array.size, array.origin, {1, array.stride[1], array.stride[2]}, .send = NULL};
  return !self->cut ||
         halo_plan_create(self->cut, self->part, array, job->halo, !self->is_outline, &self->plan, why);
}

int64_t instance_find(const instance *self, int64_t id) {
  int64_t low = self->cells.lower[0], high = self->cells.upper[0];
  while (low < high) {
    int64_t middle = (low + high) / 2;
    if ((self->ids ? self->ids[middle] : middle) < id)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool call_succeeded(const instance *self, const char *call, const char *cause, failure *why) {
  /* The harness computes in this thread too, so a changed mode would spoil the check that should catch it. */
  if (!host_keeps_ieee_mode(why)) return false;
  if (cause && self->harness.device && session_error(self->harness.device))
    *why = self->harness.device->error;
  else if (cause)
    failure_set(why, FAILURE_CHECK, "the port's %s failed: %s", call, cause);
  return !cause;
}

bool instance_open(instance *self, const eulermark_port *port, failure *why) {
  self->port = port;
  const char *refusal = port->supports(&self->problem);
  if (!call_succeeded(self, "supports", NULL, why)) return false;
  if (refusal) return FAIL(why, FAILURE_UNAVAILABLE, "the port does not support this: %s", refusal);
  if (self->job->flow.steady.wanted && !self->follows &&
      !(self->steady = steady_start(box_size(self->cells), why)))
    return false;
  self->block.data = host_allocate(block_bytes(&self->block), why);
  return self->block.data &&
         call_succeeded(self, "create", port->create(&self->problem, &self->harness.callbacks, &self->solver),
                        why);
}

void instance_close(instance *self) {
  if (self->solver) self->port->destroy(self->solver);
  free(self->block.data);
  if (self->arrays) self->job->kind->release(self);
  halo_plan_release(&self->plan);
  free(self->steady);
  self->steady = NULL;
  self->solver = self->arrays = self->block.data = NULL;
}

bool instance_write(instance *self, int64_t first, int64_t count, const cell_block *block, int64_t offset,
                    failure *why) {
  self->held = 0;
  for (int field = 0; field < block->fields; field++)
    if (!call_succeeded(self, "write",
                        self->port->write(self->solver, field, first, count, block_at(block, field, offset)),
                        why))
      return false;
  return true;
}

static void fill_slice(void *unused, int helper, cell_slice *slice) { slice->job->kind->fill(slice); }

void instance_fill(const instance *self, cell_block *block) {
  fill_slice(NULL, 0, &(cell_slice){self->job, self->cells, self->ids, 0, block->capacity, *block});
}

bool instance_reset(instance *self, failure *why) {
  for (int64_t first = 0, size = box_size(self->cells); first < size; first += self->block.capacity) {
    int64_t count = least_index(self->block.capacity, size - first);
    visit_block((block_work){self, first, count, fill_slice, NULL});
    if (!instance_write(self, first, count, &self->block, 0, why)) return false;
  }
  self->clock = (run_clock){0};
  /* No steps, so that the port finishes loading before any clock starts. */
  bool settled = instance_advance(self, 0, why);
  self->clock.seconds = self->exchange_seconds = self->reduce_seconds = 0;
  return settled;
}

static bool check_steps(const instance *self, const eulermark_steps *taken, int64_t wanted, failure *why) {
  if (taken->count < 0 || taken->count > wanted)
    return FAIL(why, FAILURE_CHECK, "the port says it took %" PRId64 " steps of %" PRId64, taken->count,
                wanted);
  double expected = instance_time(self), time = taken->time[0] + taken->time[1];
  for (int64_t i = 0; i < taken->count; i++) {
    if (!(taken->time_steps[i] >= 0 && isfinite(taken->time_steps[i])))
      return FAIL(why, FAILURE_CHECK, "the port gives %g as the length of step %" PRId64,
                  taken->time_steps[i], self->clock.steps + i + 1);
    expected += taken->time_steps[i];
  }
  /* Wide enough for any rounding, even that of a port that keeps the time in one float. */
  double slack = (double)(taken->count + 2) * FLT_EPSILON * expected;
  if (!(fabs(time - expected) <= slack))
    return FAIL(why, FAILURE_CHECK, "the port's time is %.17g, but its steps add up to %.17g", time,
                expected);
  return !taken->finished || self->job->kind->ends_by_itself || fabs(time - taken->end) <= slack ||
         FAIL(why, FAILURE_CHECK, "the port says it has reached the end, at time %.17g", time);
}

bool instance_advance(instance *self, int64_t steps, failure *why) {
  const flow_case *flow = &self->job->flow;
  run_clock *clock = &self->clock;
  if (clock->finished || clock->converged) return true;
  if (self->steady) steps = least_index(steps, steady_steps_to_look(clock->steps));
  int64_t wanted =
      least_index(least_index(steps, LONGEST_ADVANCE), flow->steps >= 0 ? flow->steps - clock->steps : steps);
  for (int64_t i = 0; i < wanted; i++) self->time_steps[i] = NAN;
  eulermark_steps taken = {wanted,
                           self->forced_step > 0 ? -1 : flow->end,
                           {clock->time[0], clock->time[1]},
                           false,
                           self->time_steps};
  self->held = 0;

  double start = host_seconds();
  const char *cause = self->port->advance(self->solver, &taken);
  clock->seconds += host_seconds() - start;
  if (!call_succeeded(self, "advance", cause, why) || !check_steps(self, &taken, wanted, why)) return false;

  for (int64_t i = 0; i < taken.count; i++)
    clock->step_hash = XXH3_64bits_withSeed(&self->time_steps[i], sizeof(double), clock->step_hash);
  clock->steps += taken.count;
  memcpy(clock->time, taken.time, sizeof clock->time);
  clock->finished = taken.finished;
  clock->stalled = taken.count < wanted && !taken.finished;
  return !self->steady || clock->stalled || (taken.count == 0 && clock->steps > 0) || steady_look(self, why);
}

bool instance_is_done(const instance *self) {
  return self->clock.finished || self->clock.stalled || self->clock.converged ||
         self->clock.steps == self->job->flow.steps;
}

double instance_time(const instance *self) {
  return self->clock.finished && !self->job->kind->ends_by_itself ? self->job->flow.end
                                                                  : self->clock.time[0] + self->clock.time[1];
}

bool instance_read_into(instance *self, int64_t first, int64_t count, cell_block *block, int64_t offset,
                        failure *why) {
  for (int field = 0; field < block->fields; field++) {
    void *values = block_at(block, field, offset);
    memset(values, 0xff, (size_t)(count * block->real_bytes)); /* NaN, so that an idle read cannot pass */
    double start = host_seconds();
    const char *cause = self->port->read(self->solver, field, first, count, values);
    self->read_seconds += host_seconds() - start;
    if (!call_succeeded(self, "read", cause, why)) return false;
  }
  return true;
}

bool instance_read(instance *self, int64_t first, failure *why) {
  int64_t count = least_index(self->block.capacity, box_size(self->cells) - first);
  self->held = 0;
  if (!instance_read_into(self, first, count, &self->block, 0, why)) return false;
  self->first_held = first;
  self->held = count;
  return true;
}

int instance_helpers(const instance *self) { return (int)divide_up(self->block.capacity, SLICE_CELLS); }

bool instance_visit(instance *self, slice_visitor *visit, void *context, failure *why) {
  for (int64_t first = 0; first < box_size(self->cells); first += self->held) {
    if (!instance_read(self, first, why)) return false;
    visit_block((block_work){self, first, self->held, visit, context});
  }
  return true;
}

bool instance_copy_state(instance *self, cell_block *state, failure *why) {
  for (int64_t first = 0; first < box_size(self->cells); first += self->held) {
    if (!instance_read(self, first, why)) return false;
    block_copy(state, first, &self->block, 0, self->held);
  }
  return true;
}

bool instance_view(instance *self, const int64_t cell[3], int64_t *offset, int64_t *length, failure *why) {
  int64_t index = box_index(self->cells, cell);
  if ((index < self->first_held || index >= self->first_held + self->held) &&
      !instance_read(self, index, why))
    return false;
  *offset = index - self->first_held;
  *length = least_index(*length, self->held - *offset);
  return true;
}
