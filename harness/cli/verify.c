/* `verify`: ports against the reference, and the reference against the truth. */
#include "harness/cli/command.h"

#include "harness/output/table.h"
#include "harness/verify/self_test.h"
#include "harness/verify/suite.h"
#include "harness/verify/truth.h"
#include "harness/workloads/workload.h"

static void default_to(choices *list, int count) {
  if (list->count == 0)
    for (; list->count < count; list->count++) list->values[list->count] = list->count;
}

static bool suits_reconstructions(const options *given, experiment request) {
  for (int i = 0; i < most_index(given->reconstructions.count, 1); i++) {
    if (given->reconstructions.count) request.changes.reconstruction = given->reconstructions.values[i] + 1;
    if (reconstruction_conflict(request.flow, &request.changes)) return false;
  }
  return true;
}

/* A port that knows only Runge-Kutta would take Hancock's constant for a number of stages. */
static void leave_out_ports(command_context *self, int first) {
  int kept = first;
  for (int i = first; i < self->experiment_count; i++)
    if (self->experiments[i].place->targets[0].kind != TARGET_PORT)
      self->experiments[kept++] = self->experiments[i];
  self->experiment_count = kept;
}

/* --full tries every stable pair of limiter and integrator that the command line leaves open. */
static bool add_schemes(command_context *self, experiment base, bool every_scheme, failure *why) {
  const options *given = &self->given;
  if (!every_scheme || !base.flow->kind->has_schemes) return command_add_matrix(self, base, why);
  for (int limiter = 0; limiter < (given->limiters.count ? 1 : 4); limiter++)
    for (int integrator = 1; given->integrators.count ? integrator == 1 : !!INTEGRATOR_NAMES[integrator - 1];
         integrator++) {
      bool stable = true;
      for (int l = 0; l < most_index(given->limiters.count, 1); l++)
        for (int i = 0; i < most_index(given->integrators.count, 1); i++)
          stable = stable &&
                   scheme_is_stable(given->limiters.count ? given->limiters.values[l] : limiter,
                                    given->integrators.count ? given->integrators.values[i] + 1 : integrator);
      stable = stable &&
               (integrator != EULERMARK_HANCOCK || workload_of(base.flow, &base.changes) == &EULER_WORKLOAD);
      base.changes.limiter = limiter;
      base.changes.integrator = integrator;
      stable = stable && (given->integrators.count || suits_reconstructions(given, base));
      int first = self->experiment_count;
      if ((stable || (given->limiters.count && given->integrators.count)) &&
          !command_add_matrix(self, base, why))
        return false;
      if (integrator == EULERMARK_HANCOCK) leave_out_ports(self, first);
    }
  return true;
}

static bool keeps_own_scheme(const experiment *request) {
  const overrides *changes = &request->changes;
  return !request->flow->kind->has_schemes ||
         ((changes->limiter < 0 || changes->limiter == request->flow->limiter) &&
          reconstruction_of(request->flow, changes) == request->flow->reconstruction &&
          integrator_of(request->flow, changes) == integrator_of(request->flow, &NO_OVERRIDES));
}

/* A user's port, a grid, a split or a scheme for the whole suite is meant for the structured Euler solver. */
static bool suits_other_workloads(const experiment *request, bool keeps_cells) {
  return keeps_cells && request->place->targets[0].kind != TARGET_PORT && !request->settings.split[0] &&
         request->changes.integrator != EULERMARK_HANCOCK && request->changes.end < 0 &&
         request->settings.check != CHECK_TILING &&
         (request->settings.check != CHECK_CONES ||
          workload_of(request->flow, &request->changes)->cones_cost);
}

/* At high order, prisms have only the kernels of the 2.5D layout. */
static bool lacks_kernels(const experiment *request) {
  const trial_settings *settings = &request->settings;
  return request->flow->mesh_shape == CELL_PRISM &&
         reconstruction_of(request->flow, &request->changes) != RECONSTRUCTION_MUSCL &&
         (settings->variant != VARIANT_FUSED || settings->check == CHECK_RELAY ||
          (settings->layout_is_named && settings->layout != LAYOUT_EXTRUDED));
}

static bool add_suite_entry(command_context *self, const suite_entry *entry, failure *why) {
  const options *given = &self->given;
  const flow_case *flow = command_load_case(self, entry->name, why);
  if (!flow) return false;
  experiment base = command_experiment(self, flow, TRIAL_VERIFY);
  bool keeps_cells = base.changes.cell_counts == 0,
       keeps_end = base.changes.steps < 0 && base.changes.end < 0;
  if (keeps_cells) memcpy(base.changes.cells, entry->changes.cells, sizeof base.changes.cells);
  if (keeps_cells) base.changes.cell_counts = entry->changes.cell_counts;
  if (keeps_end) base.changes.steps = entry->changes.steps;
  /* Forward Euler goes with minmod, unless a limiter is named, so that it can be asked of the whole suite. */
  for (int i = 0; i < given->integrators.count; i++)
    if (!scheme_is_stable(flow->limiter, given->integrators.values[i] + 1))
      base.changes.limiter = EULERMARK_MINMOD;

  int first = self->experiment_count;
  if (!add_schemes(self, base, given->full, why)) return false;
  bool is_structured = workload_of(flow, &base.changes) == &EULER_WORKLOAD;
  int kept = first;
  for (experiment *added = self->experiments + first; added < self->experiments + self->experiment_count;
       added++) {
    if (reconstruction_conflict(flow, &added->changes) || lacks_kernels(added)) continue;
    if (keeps_cells && keeps_end && base.changes.seed < 0 && keeps_own_scheme(added))
      added->golden = entry->golden[added->changes.real_bytes == 4];
    if (case_has_options(flow) && added->place->targets[0].kind == TARGET_PORT) continue;
    if (is_structured || suits_other_workloads(added, keeps_cells)) self->experiments[kept++] = *added;
  }
  self->experiment_count = kept;
  return true;
}

static bool add_cases(command_context *self, failure *why) {
  const options *given = &self->given;
  for (int i = 0; i < given->operand_count; i++) {
    const flow_case *flow = command_load_case(self, given->operands[i], why);
    if (!flow || !add_schemes(self, command_experiment(self, flow, TRIAL_VERIFY), given->full, why))
      return false;
  }
  suite_entry entry;
  if (given->operand_count == 0 && given->changes.mesh_path)
    return FAIL(why, FAILURE_INPUT, "--mesh needs a case to apply to it");
  for (suite_cursor cursor = {0}; given->operand_count == 0 && suite_next(&cursor, &entry);)
    if (!add_suite_entry(self, &entry, why)) return false;
  return true;
}

/* One row for each quantity of the first result with each digest, since the rest have the same errors. */
static void error_row(const void *results, int index, table_row *row) {
  static const char *const quantities[ERROR_QUANTITIES] = {"density", "velocity", "pressure"};
  const json_t *entry = json_array_get(results, index / ERROR_QUANTITIES);
  const json_t *norms =
      json_object_get(json_object_get(entry, "errors"), quantities[index % ERROR_QUANTITIES]);
  for (int before = 0; norms && before < index / ERROR_QUANTITIES; before++)
    if (strcmp(json_text_at(json_array_get(results, before), "digest"), json_text_at(entry, "digest")) == 0)
      return;
  if (!norms) return;
  row_add(row, "%s", index % ERROR_QUANTITIES ? "" : record_label(entry).text);
  row_add(row, "%s", quantities[index % ERROR_QUANTITIES]);
  row_add(row, "%.3e", json_number_at(norms, "l1"));
  row_add(row, "%.3e", json_number_at(norms, "l2"));
  row_add(row, "%.3e", json_number_at(norms, "maximum"));
}

static void report_errors(command_context *self) {
  const json_t *results = json_object_get(self->record, "results"), *entry;
  size_t index;
  bool any = false;
  json_array_foreach (results, index, entry) any = any || json_object_get(entry, "errors");
  if (!any) return;
  fputc('\n', self->out);
  table_print_all("against the exact solution|error in|>L1|>L2|>maximum",
                  (int)json_array_size(results) * ERROR_QUANTITIES, error_row, results, self->out);
}

/* These do not depend on a backend, so a job that names only others leaves them to the job that does not. */
static bool wants_truth(const command_context *self) {
  bool wanted = false;
  for (int i = 0; i < self->place_count; i++)
    wanted = wanted || !self->places[i].named || self->places[i].targets[0].kind == TARGET_REFERENCE;
  return wanted && self->given.operand_count == 0;
}

static void check_truth(command_context *self, const check_log *log) {
  const options *given = &self->given;
  for (int i = 0; wants_truth(self) && workload_at(i); i++) {
    fputc('\n', self->out);
    workload_at(i)->check_truth(log, given->full);
  }
  for (int i = 0; i < given->operand_count; i++)
    for (int l = 0; l < most_index(given->limiters.count, 1); l++) {
      overrides changes = given->changes;
      if (given->limiters.count) changes.limiter = given->limiters.values[l];
      if (given->integrators.count) changes.integrator = given->integrators.values[0] + 1;
      for (int r = 0; r < most_index(given->reconstructions.count, 1); r++) {
        if (given->reconstructions.count) changes.reconstruction = given->reconstructions.values[r] + 1;
        check_order_of(log, &self->flows[i], &changes);
      }
    }
}

bool command_verify(command_context *self, failure *why) {
  const check_log log = {command_note_check, self};
  if (self->given.self_test) {
    if (world()->ranks > 1)
      return FAIL(why, FAILURE_INPUT, "--self-test runs in one process; start it without a launcher");
    self_test_run(&self->lab, &log);
    self->ports_verified = self->passed;
    return true;
  }
  if (self->given.full) default_to(&self->given.precisions, 2);
  if (self->given.full) default_to(&self->given.variants, 2);
  if (!command_choose_places(self, true, why) || !add_cases(self, why) ||
      !command_run_experiments(self, NULL, why))
    return false;
  if (world()->rank > 0) return true;
  if (self->given.operand_count > 0) report_errors(self);
  check_truth(self, &log);
  return true;
}
