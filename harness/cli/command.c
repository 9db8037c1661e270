#include "harness/cli/command.h"

#include "harness/output/explain.h"
#include "harness/output/mesh_report.h"
#include "harness/output/profile_report.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>

const flow_case *command_load_case(command_context *self, const char *name, failure *why) {
  if (!self->flows && !(self->flows = host_allocate(MOST_OPERANDS * (int64_t)sizeof *self->flows, why)))
    return NULL;
  flow_case *flow = &self->flows[self->flow_count++];
  return world_agree(case_load(name, flow, why), why) ? flow : NULL;
}

static void add_place(command_context *self, target first, bool named) {
  placement *place = &self->places[self->place_count++];
  *place = (placement){.count = self->given.parts ? self->given.parts : 1, .named = named};
  for (int i = 0; i < place->count; i++) place->targets[i] = first;
}

static void note_absent(command_context *self, target_kind kind, const failure *absent) {
  check_outcome check = {.value = NAN, .bound = NAN, .skipped = true};
  TEXT_FORMAT(check.name, "the %s backend", BACKEND_NAMES[kind]);
  TEXT_FORMAT(check.detail, "%s", absent->message);
  record_add_check(self->record, &check);
  self->skipped++;
}

bool command_choose_places(command_context *self, bool all_found, failure *why) {
  const options *given = &self->given;
  if (!(self->places = host_allocate(
            (given->backends.count + given->port_count + TARGET_PORT) * (int64_t)sizeof *self->places, why)))
    return false;
  if (given->place.count > 0) self->places[self->place_count++] = given->place;
  for (int i = 0; i < given->backends.count; i++) add_place(self, given->backends.targets[i], true);
  for (int i = 0; i < given->port_count; i++)
    add_place(self, (target){TARGET_PORT, -1, given->ports[i], .weight = 0}, true);
  if (self->place_count > 0) return true;

  for (target_kind kind = TARGET_SERIAL; all_found && kind < TARGET_PORT; kind++) {
    const backend_devices *found = catalog_devices(&self->lab.catalog, kind);
    failure absent = found->absent;
    if (world_agree(found->count > 0, &absent))
      add_place(self, (target){kind, -1, .weight = 0}, false);
    else
      note_absent(self, kind, &absent);
  }
  if (self->place_count > 0) return true;
  double best = catalog_best(&self->lab.catalog);
  world_merge(&best, sizeof best, merge_minimum);
  add_place(self, (target){(target_kind)best, -1, .weight = 0}, false);
  return true;
}

experiment command_experiment(const command_context *self, const flow_case *flow, trial_kind kind) {
  experiment request = {flow, self->given.changes, .settings = self->given.settings};
  const char *always = getenv("EULERMARK_PROFILE");
  request.settings.kind = kind;
  request.settings.layout_is_named = self->given.layouts.count > 0;
  if (self->given.json && kind <= TRIAL_VERIFY) request.settings.outputs.previews = preview_store_shared();
  request.settings.traced =
      kind == TRIAL_PROFILE || request.settings.timeline || (always && *always && strcmp(always, "0") != 0);
  return request;
}

bool command_add(command_context *self, const experiment *request, failure *why) {
  experiment *longer = realloc(self->experiments, (self->experiment_count + 1) * sizeof *longer);
  if (!longer) return FAIL(why, FAILURE_INPUT, "out of memory");
  self->experiments = longer;
  longer[self->experiment_count++] = *request;
  return true;
}

/* Takes one digit, in the list's base, from `number`. */
static int pick(const choices *list, int *number, int otherwise) {
  if (list->count == 0) return otherwise;
  int value = list->values[*number % list->count];
  *number /= list->count;
  return value;
}

static bool has_variants(const placement *place) {
  for (int i = 0; i < place->count; i++)
    if (target_is_backend(&place->targets[i])) return true;
  return false;
}

static bool check_choices(const options *given, const workload *kind, failure *why) {
  const char *idle =
      !kind->has_schemes && given->limiters.count          ? "limiter"
      : !kind->has_schemes && given->integrators.count     ? "integrator"
      : !kind->has_schemes && given->reconstructions.count ? "reconstruction"
      : !kind->has_layouts && given->layouts.count         ? "layout"
      : !kind->has_variants && given->variants.count == 1 && given->variants.values[0] != VARIANT_FUSED
          ? "variant"
          : NULL;
  return !idle || given->operand_count != 1 ||
         FAIL(why, FAILURE_INPUT, "the %s workload has no choice of --%s", kind->name, idle);
}

/* Places and variants change fastest, so that they follow one another on the same oracle. A list that means
 * nothing to the workload gives one run. */
bool command_add_matrix(command_context *self, experiment base, failure *why) {
  static const choices none;
  const options *given = &self->given;
  const workload *kind = workload_of(base.flow, &base.changes);
  const choices *integrators = kind->has_schemes ? &given->integrators : &none;
  if (!check_choices(given, kind, why)) return false;
  for (int combination = 0;; combination++) {
    int rest = combination / self->place_count, before = rest;
    experiment request = base;
    request.place = &self->places[combination % self->place_count];
    const choices *variants = kind->has_variants ? &given->variants : &none,
                  *layouts = kind->has_layouts ? &given->layouts : &none;
    request.settings.variant =
        pick(variants, &rest, kind->has_variants ? (int)base.settings.variant : VARIANT_FUSED);
    request.settings.layout = pick(layouts, &rest, base.settings.layout);
    bool is_first_variant = before % (most_index(variants->count, 1) * most_index(layouts->count, 1)) == 0;
    request.changes.fast_math = pick(&given->maths, &rest, base.changes.fast_math);
    request.changes.integrator = pick(integrators, &rest, base.changes.integrator) + (integrators->count > 0);
    request.changes.limiter = pick(kind->has_schemes ? &given->limiters : &none, &rest, base.changes.limiter);
    request.changes.reconstruction =
        1 + pick(kind->has_schemes ? &given->reconstructions : &none, &rest, base.changes.reconstruction - 1);
    request.changes.real_bytes = pick(&given->precisions, &rest, base.changes.real_bytes == 4) ? 4 : 8;
    if (rest > 0) return true;
    if (!has_variants(request.place)) request.settings.variant = VARIANT_FUSED;
    if ((is_first_variant || has_variants(request.place)) && !command_add(self, &request, why)) return false;
  }
}

static void count_result(command_context *self, const experiment *request, const result *found) {
  const target *first = &request->place->targets[0];
  self->failed += found->verdict == VERDICT_FAILED;
  self->skipped += found->verdict == VERDICT_SKIPPED;
  self->passed += result_is_verified(found);
  self->ports_verified += result_is_verified(found);
  /* A port may decline some cases of a suite; a backend that was named may not, and `run` has only one case.
   */
  if (found->verdict == VERDICT_SKIPPED &&
      (request->settings.kind == TRIAL_RUN || (request->place->named && first->kind != TARGET_PORT)))
    self->named_target_absent = true;
}

/* Ranks beyond those that an experiment uses sit it out. */
static bool takes_part(const experiment *request) {
  int ranks = request->ranks ? request->ranks : world()->ranks;
  if (world_network()) world_network()->use_ranks(ranks);
  return world()->rank < ranks;
}

static bool all_ranks_agree(bool succeeded, failure *why) {
  if (world_network()) world_network()->use_ranks(world()->ranks);
  return world_agree(succeeded, why);
}

static bool plan_all(command_context *self, table *layout, failure *why) {
  trial plan;
  for (const experiment *request = self->experiments; request < self->experiments + self->experiment_count;
       request++) {
    bool planned = true;
    if (takes_part(request)) {
      planned = experiment_plan(&self->lab, request, &plan, why) || why->kind != FAILURE_INPUT;
      table_row row = planned ? explain_row(&plan, NULL) : (table_row){0};
      table_fit(layout, &row);
    }
    if (!all_ranks_agree(planned, why)) return false;
  }
  return true;
}

static bool run_one(command_context *self, const experiment *request, const table *layout, result_hook *hook,
                    failure *why) {
  trial plan;
  result found;
  experiment_run(&self->lab, request, &plan, &found);
  *why = found.why;
  if (found.verdict == VERDICT_FAILED && found.why.kind == FAILURE_INPUT) return false;
  count_result(self, request, &found);
  table_row row = explain_row(&plan, &found);
  if (request->settings.outputs.watch) table_print(layout, &layout->heading, self->out);
  table_print(layout, &row, self->out);
  /* What goes wrong in `run` is an error, not a finding. */
  if (request->settings.kind != TRIAL_RUN || found.verdict > VERDICT_SKIPPED)
    explain_details(&plan, &found, self->out);
  else if (world()->rank == 0)
    fprintf(stderr, "eulermark: %s: %s\n", explain_placement(&plan).text, found.why.message);
  if (request->settings.kind == TRIAL_RUN) mesh_print(&plan, &found, self->out);
  profile_print(&plan, &found, self->out);
  json_t *entry = record_add_result(self->record, &plan, &found);
  return !hook || hook(self, &plan, &found, entry, why);
}

bool command_run_experiments(command_context *self, result_hook *hook, failure *why) {
  table layout;
  table_start(&layout, explain_headings(self->experiments[0].settings.kind));
  if (self->experiment_count > 1 && (self->given.settings.outputs.count > 0 || self->given.settings.timeline))
    return FAIL(why, FAILURE_INPUT, "%d runs would overwrite one %s; ask for one case, backend and scheme",
                self->experiment_count, self->given.settings.timeline ? "--trace" : "--output");
  if (!plan_all(self, &layout, why)) return false;
  for (const experiment *request = self->experiments; request < self->experiments + self->experiment_count;
       request++) {
    if ((request == self->experiments || request->settings.traced) && !request->settings.outputs.watch)
      table_print(&layout, &layout.heading, self->out);
    if (!all_ranks_agree(!takes_part(request) || run_one(self, request, &layout, hook, why), why))
      return false;
  }
  return true;
}

void command_note_check(void *context, const check_outcome *check) {
  command_context *self = context;
  bool passed = check_passed(check);
  self->skipped += check->skipped;
  self->passed += !check->skipped && passed;
  self->failed += !check->skipped && !passed;
  record_add_check(self->record, check);
  fprintf(self->out, "%-7s  %-46s  %s\n",
          check->skipped ? "skipped"
          : passed       ? "passed"
                         : "FAILED",
          check->name, check->detail);
  fflush(self->out);
}

void command_release(command_context *self) {
  laboratory_release(&self->lab);
  json_decref(self->record);
  free(self->flows);
  free(self->places);
  free(self->experiments);
}
