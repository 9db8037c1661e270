/* `tune`: times the fused Euler kernel in several groups, and keeps the fastest for later runs. */
#include "harness/cli/command.h"

#include "harness/run/kept_groups.h"

#include <stdlib.h>

enum { CANDIDATES = 6 };

/* Widths and heights: for a CPU and then a GPU, below 3D and then in 3D. */
static const int GROUPS[2][2][CANDIDATES][2] = {
    {{{32}, {64}, {96}, {128}, {192}}, {{128, 4}, {128, 8}, {64, 8}, {64, 16}, {32, 16}}},
    {{{32}, {64}, {96}, {192}, {256}, {512}}, {{20, 10}, {16, 16}, {20, 18}, {32, 12}, {36, 12}, {32, 16}}}};

/* The experiments come in series, each of which begins with the default group. */
typedef struct {
  groups_path path;
  int done;
  double default_seconds, best_seconds;
  trial best;
} tuning;

static bool add_series(command_context *self, experiment request, failure *why) {
  trial plan;
  if (!experiment_plan(&self->lab, &request, &plan, why))
    return why->kind != FAILURE_INPUT && command_add(self, &request, why); /* so that the skip is reported */
  if (!kept_groups_cover(&plan))
    return FAIL(why, FAILURE_INPUT,
                "only the structured Euler solver can be tuned, and not as the reference");
  if (!command_add(self, &request, why)) return false;
  const int(*groups)[2] = GROUPS[plan.targets[0].info.has_groups][plan.job.mesh.dimensions == 3];
  for (int i = 0; i < CANDIDATES && groups[i][0]; i++) {
    failure too_large;
    memcpy(request.settings.group, groups[i], sizeof groups[i]);
    if (experiment_plan(&self->lab, &request, &plan, &too_large) && !command_add(self, &request, why))
      return false;
  }
  return true;
}

/* Noise only ever slows a repeat, so the fastest ones are compared. */
static bool note_result(command_context *self, const trial *plan, const result *found, json_t *entry,
                        failure *why) {
  const double worthwhile = 0.98;
  tuning *study = self->study;
  double seconds = INFINITY;
  for (int i = 0; result_has_speed(found) && i < found->repeats.count; i++)
    seconds = fmin(seconds, found->repeats.values[i]);
  if (!plan->settings.group[0]) study->default_seconds = seconds;
  if (!plan->settings.group[0] || seconds < fmin(study->best_seconds, worthwhile * study->default_seconds)) {
    study->best = *plan;
    study->best_seconds = seconds;
  }
  fprintf(self->out, "    group %s\n", text_of_group(plan->settings.group).text);

  bool ends_series =
      ++study->done == self->experiment_count || !self->experiments[study->done].settings.group[0];
  if (!ends_series || isinf(study->best_seconds)) return true;
  if (study->best.settings.group[0])
    fprintf(self->out, "group %s is %.0f%% faster than the default, and is kept in %s\n\n",
            text_of_group(study->best.settings.group).text,
            100 * (study->default_seconds / study->best_seconds - 1), study->path.text);
  else
    fprintf(self->out, "no group is clearly faster than the default\n\n");
  return kept_groups_store(study->path.text, &study->best, why);
}

bool command_tune(command_context *self, failure *why) {
  tuning study = {kept_groups_path()};
  if (world()->ranks > 1) return FAIL(why, FAILURE_INPUT, "'tune' runs in one rank");
  if (!*study.path.text)
    return FAIL(why, FAILURE_INPUT, "set EULERMARK_GROUPS to the file that is to keep the groups");
  setenv("EULERMARK_GROUPS", "", 1); /* so that the default is the built-in one */
  if (!command_add_benchmarks(self, false, why)) return false;

  experiment *bases = self->experiments;
  int count = self->experiment_count;
  self->experiments = NULL;
  self->experiment_count = 0;
  bool added = true;
  for (int i = 0; i < count && added; i++) added = add_series(self, bases[i], why);
  free(bases);
  self->study = &study;
  bool ran = added && command_run_experiments(self, note_result, why);
  self->study = NULL;
  return ran;
}
