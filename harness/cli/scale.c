/* `scale`: a strong and a weak series over the ranks, or over the parts of one process. */
#include "harness/cli/command.h"

#include "harness/measure/scaling_model.h"
#include "harness/output/table.h"
#include "support/host.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_POINTS = 32, PROJECTIONS = 4 };

typedef struct {
  int count, next;                                          /* points in each series; results so far */
  scaling_point strong[MOST_POINTS], weak[MOST_POINTS + 1]; /* the tiny run comes last */
  grid base;
  bool can_grow; /* a mesh file cannot */
  step_traffic traffic;
} scaling_study;

/* Each part keeps about the first grid's cells: the count's prime factors go to the axes in turn, from the
 * last. */
static void grow_grid(overrides *changes, int dimensions, int count) {
  for (int factor = 2, axis = dimensions - 1; count > 1; factor++)
    for (; count % factor == 0; count /= factor, axis = (axis + dimensions - 1) % dimensions)
      changes->cells[axis] *= factor;
}

/* The boxes of a run. A mesh file counts as a square or a cube of as many. */
static grid boxes_of(const setup *job) {
  grid boxes = job->mesh;
  for (int axis = 0; *job->flow.mesh_path && axis < boxes.dimensions; axis++)
    boxes.cells[axis] = llround(pow((double)job->cells, 1.0 / boxes.dimensions));
  return boxes;
}

static bool model_point(const scaling_study *study, const grid *boxes, int parts, scaling_point *point) {
  partition cut;
  failure why;
  bool fits =
      partition_create(boxes, parts, (const int[3]){0}, NULL, 0, study->traffic.halo.depth, &cut, &why);
  *point = fits ? scaling_point_of(&cut, &study->traffic)
                : (scaling_point){parts, .cells = study->traffic.box_cells * (double)grid_size(boxes)};
  if (!fits) point->part_cells = point->cells / parts;
  return fits;
}

static bool note_point(command_context *self, const trial *plan, const result *found, json_t *entry,
                       failure *why) {
  scaling_study *study = self->study;
  bool weak = study->next >= study->count;
  int place = weak ? study->next - study->count + 1 : study->next;
  scaling_point *point = weak ? &study->weak[place] : &study->strong[place];
  double steps = result_has_speed(found) ? (double)found->steps : NAN;
  grid boxes = boxes_of(&plan->job);
  model_point(study, &boxes, partition_size(&plan->cut), point);
  point->seconds = estimate_of(&found->repeats).median / steps;
  point->exchange_seconds = (found->exchange_seconds + found->reduce_seconds) / steps;
  point->devices = plan->devices ? plan->devices->count : 1;
  point->shares = plan->targets[0].info.is_gpu
                      ? point->devices < point->parts
                      : point->parts > point->devices * (int)sysconf(_SC_NPROCESSORS_ONLN);
  point->is_tiny = place == study->count;
  if (study->next++ == 0) study->weak[0] = *point;
  json_object_set_new(entry, "series", json_string(point->is_tiny ? "latency" : weak ? "weak" : "strong"));
  return true;
}

static double speed_up(const scaling_point *point, const scaling_point *first) {
  return point->cells / point->seconds / (first->cells / first->seconds);
}

static json_t *describe_point(const scaling_point *point, const scaling_point *first,
                              const scaling_model *model) {
  const named_number figures[] = {
      {"cells", point->cells},
      {"seconds_per_step", point->seconds},
      {"speed_up", speed_up(point, first)},
      {"efficiency", speed_up(point, first) / point->parts},
      {"exchange_seconds_per_step", point->exchange_seconds},
      {"model_error", point->devices ? scaling_predict(model, point) / point->seconds - 1 : NAN}};
  json_t *entry = json_of_numbers(figures, COUNT_OF(figures));
  json_object_update_new(
      entry, json_pack("{si sb so? sb}", "parts", point->parts, "projection", point->devices == 0, "devices",
                       point->devices ? json_integer(point->devices) : NULL, "shares_device", point->shares));
  return entry;
}

static json_t *describe_series(const scaling_study *study, bool weak, const scaling_model *model) {
  const scaling_point *points = weak ? study->weak : study->strong;
  json_t *series = json_array();
  if (weak && !study->can_grow) return series;
  for (int i = 0; i < study->count; i++)
    json_array_append_new(series, describe_point(&points[i], points, model));
  for (int i = 0, parts = 64; i < PROJECTIONS && model->is_fitted; i++, parts *= 4) {
    grid boxes = study->base;
    overrides grown = {.cells = {boxes.cells[0], boxes.cells[1], boxes.cells[2]}};
    if (weak) grow_grid(&grown, boxes.dimensions, parts);
    memcpy(boxes.cells, grown.cells, sizeof boxes.cells);
    scaling_point projected;
    if (parts <= points[study->count - 1].parts || !model_point(study, &boxes, parts, &projected)) continue;
    projected.seconds = scaling_predict(model, &projected);
    projected.exchange_seconds = projected.seconds - model->cell_seconds * projected.part_cells;
    json_array_append_new(series, describe_point(&projected, points, model));
  }
  return series;
}

static void series_row(const void *series, int index, table_row *row) {
  const json_t *point = json_array_get(series, index);
  bool projection = json_is_true(json_object_get(point, "projection"));
  row_add(row, "%.0f", json_number_at(point, "parts"));
  row_add(row, "%.0f", json_number_at(point, "cells"));
  if (isnan(json_number_at(point, "speed_up"))) return;
  row_add(row, "%s", text_of_seconds(json_number_at(point, "seconds_per_step")).text);
  row_add(row, "%.2f", json_number_at(point, "speed_up"));
  row_add(row, "%.0f%%", 100 * json_number_at(point, "efficiency"));
  row_add(row, "%s", text_of_seconds(json_number_at(point, "exchange_seconds_per_step")).text);
  row_add(row, isnan(json_number_at(point, "model_error")) ? "-" : "%+.1f%%",
          100 * json_number_at(point, "model_error"));
  row_add(row, "%s",
          projection                                              ? "PROJECTION, not measured"
          : json_is_true(json_object_get(point, "shares_device")) ? "parts share a device; not in the fit"
                                                                  : "");
}

static void report(command_context *self, const scaling_study *study) {
  scaling_point all[2 * MOST_POINTS];
  memcpy(all, study->strong, study->count * sizeof *all);
  memcpy(all + study->count, study->weak + 1, study->count * sizeof *all);
  scaling_model model = scaling_fit(all, study->next);
  const named_number figures[] = {{"cell_seconds", model.cell_seconds},
                                  {"latency_seconds", model.latency},
                                  {"bytes_per_second", 1 / model.byte_seconds}};
  json_t *scaling = json_pack("{so so so?}", "strong", describe_series(study, false, &model), "weak",
                              describe_series(study, true, &model), "model",
                              model.is_fitted ? json_of_numbers(figures, COUNT_OF(figures)) : NULL);
  json_object_set_new(self->record, "scaling", scaling);
  for (int weak = 0; weak <= study->can_grow; weak++) {
    const json_t *series = json_object_get(scaling, weak ? "weak" : "strong");
    fprintf(self->out, "\n%s scaling\n", weak ? "Weak" : "Strong");
    table_print_all(">parts|>cells|>a step|>speed-up|>efficiency|>exchange|>model error|",
                    (int)json_array_size(series), series_row, series, self->out);
  }
  if (!model.is_fitted)
    fputs("\nNo projection: it needs a verified run of several parts, each on a core or GPU of its own.\n",
          self->out);
  else
    fprintf(self->out, "\nModel: %.3g ns a cell-step, %.3g us a message, %.3g ns a byte.\n",
            1e9 * model.cell_seconds, 1e6 * model.latency, 1e9 * model.byte_seconds);
}

/* With no --parts, one for each device of a GPU backend, or for each core. */
static int most_parts(command_context *self, const placement *place) {
  target_kind kind = place->targets[0].kind;
  const backend_devices *found =
      catalog_devices(&self->lab.catalog, kind == TARGET_PORT ? TARGET_REFERENCE : kind);
  if (world()->ranks > 1) return world()->ranks;
  return self->given.parts ? self->given.parts
                           : (int)least_index(found->devices[0].is_gpu ? found->count : host_core_count(),
                                              MOST_LOCAL_PARTS);
}

static bool add_series(command_context *self, scaling_study *study, experiment base, placement *places,
                       failure *why) {
  int most = most_parts(self, base.place);
  for (int weak = 0; weak <= study->can_grow; weak++) {
    study->count = 0;
    for (int count = 1, last = 0; last < most;
         last = count, count = (int)least_index(2L * count, most), study->count++) {
      placement *place = &places[study->count];
      *place = *self->places;
      for (place->count = world()->ranks > 1 ? place->count : 1; world()->ranks == 1 && place->count < count;
           place->count++)
        place->targets[place->count] = place->targets[0];
      experiment request = base;
      request.place = place;
      request.ranks = world()->ranks > 1 ? count : 1;
      if (weak) grow_grid(&request.changes, study->base.dimensions, count);
      if ((!weak || count > 1) && !command_add(self, &request, why)) return false;
    }
  }
  if (most == 1 || !study->can_grow) return true;
  experiment tiny = self->experiments[self->experiment_count - 1];
  for (int axis = 0; axis < study->base.dimensions; axis++)
    tiny.changes.cells[axis] = least_index(study->base.cells[axis], 16);
  grow_grid(&tiny.changes, study->base.dimensions, most);
  return command_add(self, &tiny, why);
}

/* The strong series keeps the grid that one part would run. Steps are fixed, so that a finer grid adds none.
 */
static bool fix_size(command_context *self, scaling_study *study, experiment *base, failure *why) {
  trial plan;
  if (!experiment_plan(&self->lab, base, &plan, why) && why->kind == FAILURE_INPUT) return false;
  const setup *job = &plan.job;
  study->base = boxes_of(job);
  study->can_grow = !*job->flow.mesh_path;
  double box_cells = (double)job->cells / (double)grid_size(&study->base);
  study->traffic = (step_traffic){job->halo, box_cells,
                                  job->fields * job->real_bytes * (job->elements ? 2 : 1), job->stages};
  memcpy(base->changes.cells, job->mesh.cells, sizeof base->changes.cells);
  base->changes.cell_counts = study->can_grow ? job->mesh.dimensions : 0;
  if (plan.job.flow.steps < 0 && base->changes.end < 0) base->changes.steps = 20;
  return true;
}

bool command_scale(command_context *self, failure *why) {
  const flow_case *flow = command_load_case(self, self->given.operands[0], why);
  if (!flow || !command_choose_places(self, false, why)) return false;
  /* Threads would take every core for the first part, and leave nothing to scale over. */
  if (!self->places->named && self->places->targets[0].kind == TARGET_OPENMP)
    for (int i = 0; i < self->places->count; i++) self->places->targets[i].kind = TARGET_SERIAL;
  if (world()->ranks == 1) self->places->count = 1;
  if (!command_add_matrix(self, command_experiment(self, flow, TRIAL_BENCH), why)) return false;
  if (self->experiment_count > 1) return FAIL(why, FAILURE_INPUT, "'scale' takes one backend and one scheme");

  experiment base = self->experiments[--self->experiment_count];
  scaling_study study = {0};
  placement *places = host_allocate(MOST_POINTS * (int64_t)sizeof *places, why);
  self->study = &study;
  bool ran = places && fix_size(self, &study, &base, why) && add_series(self, &study, base, places, why) &&
             command_run_experiments(self, note_point, why);
  if (ran && world()->rank == 0) report(self, &study);
  self->study = NULL;
  free(places);
  return ran;
}
