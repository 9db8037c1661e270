/* The traced run of a trial, and its counted step. Neither is ever a timed repeat. */
#include "harness/run/trial.h"

#include "harness/output/timeline.h"
#include "harness/workloads/workload.h"

#include <stdlib.h>

static profile_row *row_for(profile *table, const char *name, row_kind kind, run_phase phase) {
  for (profile_row *row = table->rows; row < table->rows + table->row_count; row++)
    if (row->phase == phase && strcmp(row->resources.name, name) == 0) return row;
  if (table->row_count == MOST_PROFILE_ROWS) return NULL;
  profile_row *added = &table->rows[table->row_count++];
  *added = (profile_row){resources_unknown(), kind, phase, .calls = 0};
  TEXT_FORMAT(added->resources.name, "%s", name);
  return added;
}

static void add_up(profile *table, const trace_entry *entries, int count, instance *port) {
  for (const trace_entry *entry = entries; entry < entries + count; entry++) {
    profile_row *row = row_for(table, entry->name, entry->is_copy ? ROW_COPY : ROW_KERNEL, entry->phase);
    if (!row) continue;
    row->calls++;
    row->seconds += entry->span.end - entry->span.start;
    row->bytes += (double)entry->amount;
    row->resources.group_size = entry->group_size;
  }
  for (profile_row *row = table->rows; row < table->rows + table->row_count; row++) {
    if (row->kind != ROW_KERNEL) continue;
    kernel_cost each =
        port->job->kind->tuned->cost(&port->problem, &port->harness.choice, row->resources.name);
    row->flops = row->bytes * each.flops; /* so far `bytes` has counted indices */
    row->bytes *= each.bytes;
    session_describe_kernel(port->harness.device, &row->resources);
  }
}

static void add_host_row(profile *table, const char *name, int64_t calls, double seconds) {
  profile_row *row = row_for(table, name, ROW_HOST, PHASE_STEPS);
  if (!row) return;
  row->calls = calls;
  row->seconds = seconds;
}

static void merge_profiles(void *into, const void *from, size_t bytes) {
  profile *sum = into;
  const profile *other = from;
  for (const profile_row *row = other->rows; row < other->rows + other->row_count; row++) {
    profile_row *total = row_for(sum, row->resources.name, row->kind, row->phase);
    if (!total) continue;
    total->calls += row->calls;
    total->seconds += row->seconds;
    total->flops += row->flops;
    total->bytes += row->bytes;
  }
  sum->is_cut_short |= other->is_cut_short;
  sum->traced_seconds = fmax(sum->traced_seconds, other->traced_seconds);
  sum->notes.counts_migrations |= other->notes.counts_migrations;
  sum->notes.bytes_to_device += other->notes.bytes_to_device;
  sum->notes.bytes_to_host += other->notes.bytes_to_host;
  sum->notes.device_faults += other->notes.device_faults;
  sum->notes.host_faults += other->notes.host_faults;
}

void attempt_start_trace(attempt *self) {
  if (self->port.harness.device) session_start_trace(self->port.harness.device);
}

bool attempt_stop_trace(attempt *self) {
  instance *port = &self->port;
  session *device = port->harness.device;
  profile *table = &self->found->kernels;
  int count = 0;
  *table = (profile){.traced_seconds = port->clock.seconds, .notes.source = "the monotonic clock"};
  trace_entry *entries = device ? session_stop_trace(device, &count, &table->notes) : NULL;
  table->is_cut_short = count == MOST_TIMED_CALLS;
  add_up(table, entries, count, port);
  /* Of the reference and of a user's port, the harness sees only the calls. */
  if (!device)
    add_host_row(table, "advance", port->clock.steps,
                 port->clock.seconds - port->exchange_seconds - port->reduce_seconds);
  if (port->member->parts > 1)
    add_host_row(table, "wait for halos", port->clock.steps * port->job->stages, port->exchange_seconds);
  if (port->member->parts > 1)
    add_host_row(table, "reduce the time step", port->clock.steps, port->reduce_seconds);
  failure_set(&table->not_counted, FAILURE_UNAVAILABLE, "only `profile` reads counters");

  if (device && session_error(device)) *self->why = device->error;
  const char *path = self->plan->settings.timeline;
  bool traced = attempt_agree(self, !device || !session_error(device)) &&
                attempt_agree(self, team_merge(self->member, table, sizeof *table, merge_profiles)) &&
                (!path || timeline_write(path, self->member, entries, count, self->why));
  free(entries);
  return traced;
}

/* The counters of one step stand for every step. */
static void spread_counters(profile *table, const trace_entry *launches, const kernel_counters *counters,
                            int count, double steps) {
  for (int i = 0; i < count; i++) {
    profile_row *row = row_for(table, launches[i].name, ROW_KERNEL, PHASE_STEPS);
    if (!row) continue;
    row->is_counted = true;
    row->counted.dram_bytes += steps * counters[i].dram_bytes;
    row->counted.fp32_flops += steps * counters[i].fp32_flops;
    row->counted.fp64_flops += steps * counters[i].fp64_flops;
    row->counted.occupancy += steps * counters[i].occupancy / (double)row->calls;
  }
}

static bool list_launches(attempt *self, trace_entry *launches, int most, int *count) {
  session *device = self->port.harness.device;
  timing_notes unused;
  int calls;
  if (!instance_reset(&self->port, self->why)) return false;
  session_start_trace(device);
  bool stepped = instance_advance(&self->port, 1, self->why);
  trace_entry *entries = session_stop_trace(device, &calls, &unused);
  for (int i = 0; i < calls && *count < most; i++)
    if (!entries[i].is_copy) launches[(*count)++] = entries[i];
  free(entries);
  return stepped && instance_reset(&self->port, self->why);
}

/* Whatever stops the counters is only noted. */
static bool count_one_step(attempt *self) {
  enum { MOST_LAUNCHES = 128 };
  profile *table = &self->found->kernels;
  session *device = self->port.harness.device;
  const backend *calls = device ? device->choice.backend : NULL;
  const char *obstacle = !calls || !calls->start_counting ? "counters are read only on the cuda backend"
                         : self->member->parts > 1        ? "counters are read only in a run of one part"
                         : table->is_cut_short            ? "the run is too long to trace whole"
                                                          : NULL;
  failure_set(&table->not_counted, FAILURE_UNAVAILABLE, "%s", obstacle ? obstacle : "");
  trace_entry launches[MOST_LAUNCHES];
  kernel_counters counters[MOST_LAUNCHES];
  int count = 0;
  if (obstacle) return true;
  if (!list_launches(self, launches, MOST_LAUNCHES, &count)) return false;
  if (!calls->start_counting(device->device, count, &table->not_counted)) return true;
  failure stepping;
  bool stepped = instance_advance(&self->port, 1, &stepping);
  if (calls->stop_counting(device->device, counters, count, &table->not_counted) && stepped) {
    table->not_counted = (failure){0};
    spread_counters(table, launches, counters, count, (double)self->found->steps);
  } else if (!stepped) {
    table->not_counted = stepping;
  }
  return true;
}

bool attempt_profile(attempt *self) {
  uint64_t digest;
  attempt_start_trace(self);
  if (!attempt_agree(self, instance_reset(&self->port, self->why)) ||
      !attempt_solve(self, self->found->steps) || !attempt_digest(self, &digest) || !attempt_stop_trace(self))
    return false;
  if (digest != self->found->digest)
    return FAIL(self->why, FAILURE_CHECK,
                "the traced run does not give the state of the run that was checked");
  return self->plan->settings.kind != TRIAL_PROFILE || count_one_step(self);
}
