#include "harness/output/explain.h"

#include "harness/measure/meter.h"
#include "harness/workloads/workload.h"

#include <errno.h>
#include <inttypes.h>

const char *const VARIANT_NAMES[] = {"fused", "staged", NULL};
const char *const LAYOUT_NAMES[] = {"blocks", "curve", "file", "hierarchical", "2.5d", NULL};
const char *const MEMORY_NAMES[] = {"device", "managed", "prefetch", NULL};
const char *const ISA_NAMES[] = {"base", "v3", "v4", NULL};

static bool is_mixed(const trial *plan) {
  for (int i = 1; i < plan->local_parts; i++)
    if (plan->targets[i].kind != plan->targets[0].kind) return true;
  return false;
}

long_text explain_placement(const trial *plan) {
  long_text list = {""};
  for (int i = 0; i < (is_mixed(plan) ? plan->local_parts : 1); i++) {
    TEXT_APPEND(list.text, "%s%s", i ? "," : "", target_name(&plan->targets[i]));
    if (is_mixed(plan) && plan->targets[i].info.is_gpu) TEXT_APPEND(list.text, ":%d", plan->targets[i].index);
  }
  return list;
}

bool explain_shares_gpu(const trial *plan) {
  int on_gpus = 0;
  for (int i = 0; i < plan->local_parts; i++) on_gpus += plan->targets[i].info.is_gpu;
  return on_gpus > 0 && plan->devices->count < on_gpus * plan->ranks + (on_gpus < plan->local_parts);
}

static void append_placement(long_text *command, const trial *plan) {
  const target *first = &plan->targets[0];
  if (first->kind == TARGET_PORT) {
    TEXT_APPEND(command->text, " --port ");
    text_append_quoted(command->text, sizeof command->text, first->path);
    if (plan->local_parts > 1) TEXT_APPEND(command->text, " --parts %d", plan->local_parts);
    return;
  }
  TEXT_APPEND(command->text, plan->local_parts > 1 ? " --place " : " --backend ");
  for (int i = 0; i < plan->local_parts; i++) {
    const target *place = &plan->targets[i];
    TEXT_APPEND(command->text, "%s%s", i ? "," : "", target_name(place));
    if (place->info.has_groups && plan->ranks == 1) TEXT_APPEND(command->text, ":%d", place->index);
    if (place->weight > 0) TEXT_APPEND(command->text, "@%.17g", place->weight);
  }
}

long_text explain_replay(const trial *plan, const mismatch *first) {
  const setup *job = &plan->job;
  const trial_settings *settings = &plan->settings;
  long_text command = {""};
  if (plan->ranks > 1) TEXT_APPEND(command.text, "mpirun -n %d ", plan->ranks);
  text_append_quoted(command.text, sizeof command.text, program_invocation_name);
  TEXT_APPEND(command.text, " verify %s", *job->flow.source == '-' ? "./" : "");
  text_append_quoted(command.text, sizeof command.text, job->flow.source);
  append_placement(&command, plan);
  TEXT_APPEND(command.text, *job->flow.mesh_path ? " --mesh " : " --cells ");
  text_append_quoted(command.text, sizeof command.text,
                     *job->flow.mesh_path ? job->flow.mesh_path
                                          : text_of_extents(job->mesh.cells, job->mesh.dimensions).text);
  TEXT_APPEND(command.text, " --precision fp%d", 8 * job->real_bytes);
  if (job->kind->has_schemes)
    TEXT_APPEND(command.text, " --limiter %s --integrator %s", LIMITER_NAMES[job->flow.limiter],
                INTEGRATOR_NAMES[job->flow.integrator - 1]);
  if (job->kind->has_schemes && job->elements)
    TEXT_APPEND(command.text, " --reconstruction %s", RECONSTRUCTION_NAMES[job->flow.reconstruction]);
  if (job->kind->has_layouts) TEXT_APPEND(command.text, " --layout %s", LAYOUT_NAMES[settings->layout]);
  if (first->step_is_last && !job->kind->ends_by_itself)
    TEXT_APPEND(command.text, " --end %.17g", job->flow.end);
  else
    TEXT_APPEND(command.text, " --steps %" PRId64, first->step);
  if (job->fast_math) TEXT_APPEND(command.text, " --math fast");
  if (settings->variant == VARIANT_STAGED) TEXT_APPEND(command.text, " --variant staged");
  if (job->flow.roughness.amplitude > 0)
    TEXT_APPEND(command.text, " --seed %" PRId64, job->flow.roughness.seed);
  if (settings->options.threads) TEXT_APPEND(command.text, " --threads %d", settings->options.threads);
  if (settings->options.isa < ISA_V4)
    TEXT_APPEND(command.text, " --isa %s", ISA_NAMES[settings->options.isa]);
  for (int axis = 0; axis < 3 && settings->group[axis]; axis++)
    TEXT_APPEND(command.text, "%s%d", axis ? "x" : " --group ", settings->group[axis]);
  for (int axis = 0; axis < 3 && settings->split[axis]; axis++)
    TEXT_APPEND(command.text, "%s%d", axis ? "x" : " --split ", settings->split[axis]);
  if (settings->halos == HALOS_HOST) TEXT_APPEND(command.text, " --halos host");
  if (settings->arrays != PLACE_ON_DEVICE)
    TEXT_APPEND(command.text, " --memory %s", MEMORY_NAMES[settings->arrays]);
  return command;
}

const char *explain_headings(trial_kind kind) {
  if (kind == TRIAL_RUN) return "case|cells|backend|scheme|>steps|>time|digest|>took|device";
  if (kind == TRIAL_VERIFY) return "case|cells|backend|scheme|>steps|verdict|check|digest|device";
  return "case|cells|backend|scheme|>steps|verdict|check|>M cell-steps/s|interval|device";
}

static void add_key(table_row *row, const trial *plan) {
  const setup *job = &plan->job;
  const target *first = &plan->targets[0];
  int parts = plan->ranks * plan->local_parts;
  char backend[200];
  TEXT_FORMAT(backend, "%s", *first->port_name ? first->port_name : explain_placement(plan).text);
  if (parts > 1 && (!is_mixed(plan) || plan->ranks > 1))
    TEXT_APPEND(backend, " x%d", is_mixed(plan) ? plan->ranks : parts);
  row_add(row, "%s", job->flow.name);
  row_add(row, "%s", setup_size_text(job).text);
  row_add(row, "%s", backend);
  short_text scheme = {""};
  if (job->flow.reconstruction != RECONSTRUCTION_MUSCL)
    TEXT_FORMAT(scheme.text, " %s", RECONSTRUCTION_NAMES[job->flow.reconstruction]);
  if (job->kind->has_schemes)
    TEXT_APPEND(scheme.text, " %s %s", LIMITER_NAMES[job->flow.limiter],
                INTEGRATOR_NAMES[job->flow.integrator - 1]);
  if (plan->settings.layout != LAYOUT_BLOCKS)
    TEXT_APPEND(scheme.text, " %s", LAYOUT_NAMES[plan->settings.layout]);
  row_add(row, "fp%d%s%s%s", 8 * job->real_bytes, scheme.text, job->fast_math ? " fast" : "",
          plan->settings.variant == VARIANT_STAGED ? " staged" : "");
}

static void add_speed(table_row *row, const trial *plan, const result *found) {
  estimate seconds = estimate_of(&found->repeats);
  double speed = (double)plan->job.cells * (double)found->steps / seconds.median / 1e6;
  if (result_has_speed(found)) {
    row_add(row, "%.*f", speed < 10 ? 2 : speed < 1000, speed);
    row_add(row, "+-%.1f%%%s", 100 * estimate_spread(seconds), estimate_is_noisy(seconds) ? " noisy" : "");
  } else {
    row_add(row, "-");
    row_add(row, "%-13s", "-");
  }
}

table_row explain_row(const trial *plan, const result *found) {
  static const result widest = {VERDICT_TOLERANCE, .has_state = true, .steps = 99999, .time = 0.000123456,
                                .solve_seconds = 0.0123};
  trial_kind kind = plan->settings.kind;
  table_row row = {0};
  if (!found) found = &widest;
  add_key(&row, plan);
  row_add(&row, "%" PRId64, found->steps);
  if (kind == TRIAL_RUN) {
    row_add(&row, "%g", found->time);
  } else {
    row_add(&row, "%s", found->verdict == VERDICT_FAILED ? "FAILED" : VERDICT_NAMES[found->verdict]);
    row_add(&row, "%s", found->verdict == VERDICT_SKIPPED ? "-" : CHECK_NAMES[plan->method]);
  }
  if (kind >= TRIAL_BENCH)
    add_speed(&row, plan, found);
  else if (found->has_state)
    row_add(&row, "%016" PRIx64, found->digest);
  else
    row_add(&row, "-");
  if (kind == TRIAL_RUN)
    row_add(&row, "%s", found->has_state ? text_of_seconds(found->solve_seconds).text : "-");
  row_add(&row, "%s", found->device);
  return row;
}

static void explain_mismatch(const trial *plan, const mismatch *first, FILE *stream) {
  int dimensions = plan->job.points.dimensions;
  const comparison *extent = &first->extent;
  if (first->stage > 0) fprintf(stream, "    first in stage %d, kernel %s\n", first->stage, first->kernel);
  if (first->has_cell || first->at_first_step)
    fprintf(stream, "    expected %.17g, found %.17g: %.6g ulps apart\n", first->expected, first->value,
            ulps_between(first->expected, first->value, plan->job.real_bytes));
  if (extent->differing > 0) {
    const int64_t last[3] = {extent->bounds.upper[0] - 1, extent->bounds.upper[1] - 1,
                             extent->bounds.upper[2] - 1};
    fprintf(stream, "    after that step %" PRId64 " of %" PRId64 " cells differ, %s", extent->differing,
            extent->compared, comparison_cluster(extent));
    if (!extent->in_list)
      fprintf(stream, ", from %s to %s", text_of_cell(extent->bounds.lower, dimensions).text,
              text_of_cell(last, dimensions).text);
    fputc('\n', stream);
  }
  fprintf(stream, "    replay: %s\n", explain_replay(plan, first).text);
}

void explain_details(const trial *plan, const result *found, FILE *stream) {
  if (found->verdict <= VERDICT_SKIPPED) fprintf(stream, "    %s\n", found->why.message);
  if (found->first.found) explain_mismatch(plan, &found->first, stream);
  if (found->has_state && explain_shares_gpu(plan))
    fprintf(stream, "    %d parts share %d device%s\n", plan->ranks * plan->local_parts, plan->devices->count,
            plan->devices->count > 1 ? "s" : "");
  /* The other workloads' totals are what their published results quote. */
  for (int i = 0; plan->settings.kind == TRIAL_RUN && !plan->job.kind->has_schemes && i < found->total_count;
       i++)
    fprintf(stream, "    %-18s %.15g\n", found->totals[i].name, found->totals[i].value);
  short_text throttling = meter_throttling(found->power.throttle_reasons);
  if (*throttling.text) fprintf(stream, "    the GPU was throttled: %s\n", throttling.text);
  fflush(stream);
}
