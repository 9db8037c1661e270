/* Runs each primitive once in a step, on any backend. */
#include "kernels/workloads/primitives/primitives_port.h"

#include "kernels/box_fields.h"
#include "kernels/primitives/primitives.h"
#include "kernels/workloads/primitives/arguments.h"
#include "reference/port_table.h"

#include <stdlib.h>

typedef struct {
  const eulermark_problem *problem;
  const eulermark_harness *harness;
  int64_t count;
  session device;
  box_fields transfers;
  primitives tools;
  list_parameters parameters;
  list_buffers buffers;
} solver;

static device_buffer list_at(const solver *s, int list) {
  return buffer_at(s->buffers.lists, list * s->parameters.spacing * (int64_t)sizeof(int));
}

static void agree_with_other_parts(solver *s) {
  const device_buffer extremes = buffer_at(s->tools.reduced, offsetof(accumulator, extremes));
  int64_t own[OWN_RESULTS] = {0}, before[OWN_RESULTS], all[OWN_RESULTS];
  step_results results = {0};
  primitives_agree(&s->tools, s->problem, s->harness);
  session_read(&s->device, &results, s->buffers.results, sizeof results);
  session_read(&s->device, &own[OWN_LOW_KEY], extremes, 2 * sizeof *own);
  own[OWN_WEIGHTS] = primitives_read(&s->tools, list_at(s, PREFIX_SUMS), s->count);
  own[OWN_FILTERED] = results.filtered;
  own[OWN_FLAGGED] = results.flagged;
  if (session_error(&s->device) || !list_share_results(s->problem, s->harness, own, before, all)) {
    session_fail(&s->device, "the other parts could not be reached");
    return;
  }
  session_write(&s->device, extremes, &all[OWN_LOW_KEY], 2 * sizeof *all);
  s->parameters.weights_before = (int)before[OWN_WEIGHTS];
  s->parameters.filtered_before = (int)before[OWN_FILTERED];
  s->parameters.filtered_elsewhere = (int)(all[OWN_FILTERED] - own[OWN_FILTERED]);
  s->parameters.flagged_before = (int)before[OWN_FLAGGED];
  s->parameters.flagged_after = (int)(all[OWN_FLAGGED] - before[OWN_FLAGGED] - own[OWN_FLAGGED]);
}

static void take_step(solver *s) {
  const primitives *tools = &s->tools;
  const box whole = range_of(s->count);
  const kernel_arguments arguments = ARGUMENTS(s->parameters, s->buffers);
  no_parameters none = {0};
  reduction_buffers values = {s->buffers.fields, tools->reduced};
  primitives_launch(tools, "sum", whole, ARGUMENTS(none, values));
  session_map(&s->device, "mark", whole, arguments);
  primitives_prefix_sum(tools, list_at(s, WEIGHTS), list_at(s, PREFIX_SUMS), s->count);
  primitives_filter(tools, list_at(s, FILTER_FLAGS), list_at(s, FILTERED), s->count,
                    buffer_at(s->buffers.results, offsetof(step_results, filtered)));
  primitives_partition(tools, list_at(s, PARTITION_FLAGS), list_at(s, PARTITIONED), s->count,
                       buffer_at(s->buffers.results, offsetof(step_results, flagged)));
  primitives_launch(tools, "extremes", whole, ARGUMENTS(none, values));
  if (s->problem->parts > 1) agree_with_other_parts(s);
  primitives_launch(tools, "take_reductions", range_of(1), arguments);
  session_map(&s->device, "note_places", whole, arguments);
  session_map(&s->device, "redraw", whole, arguments);
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  const int64_t wanted = steps->count;
  if (!agree_on_unit_steps(s->problem, s->harness)) return "the other parts could not be reached";
  if (wanted == 0)
    session_prefetch(&s->device, s->buffers.fields,
                     LIST_FIELDS * s->parameters.spacing * (int64_t)sizeof(real));
  else
    session_enter_phase(&s->device, PHASE_STEPS);
  for (steps->count = 0; steps->count < wanted && !session_error(&s->device); note_unit_step(steps))
    take_step(s);
  session_finish(&s->device, QUEUE_COMPUTE);
  return session_error(&s->device);
}

static box_field field_at(const solver *s, int field) {
  return list_field(buffer_at(s->buffers.fields, field * s->parameters.spacing * (int64_t)sizeof(real)),
                    s->count);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  return box_fields_write(&((solver *)handle)->transfers, field_at(handle, field), first, count, values);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  return box_fields_read(&((solver *)handle)->transfers, field_at(handle, field), first, count, values);
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const list_problem *list = problem->details;
  const int64_t spacing = primitives_spacing(list->count);
  solver *s = *handle = malloc(sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem, harness, list->count, .parameters = {spacing, (int)list->first}};
  primitives_open(&s->tools, &s->device, &PRIMITIVES_SOLVER, problem, harness, s->count);
  box_fields_open(&s->transfers, &s->device);
  s->buffers =
      (list_buffers){session_allocate_reals(&s->device, LIST_FIELDS, spacing),
                     primitives_allocate_list(&s->tools, LISTS * spacing),
                     session_allocate(&s->device, MEMORY_DEVICE, sizeof(step_results)), s->tools.reduced};
  for (int i = 0; i < LISTS; i++) primitives_clear(&s->tools, list_at(s, i), spacing);
  primitives_clear(&s->tools, s->buffers.results, sizeof(step_results) / sizeof(int));
  session_finish(&s->device, QUEUE_COMPUTE);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(primitives_driver, "primitives", supports_any_problem, device.choice.info.name);
