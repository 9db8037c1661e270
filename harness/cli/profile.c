/* `profile`: where the time goes, or with --arch, what a compiler makes of the kernels. */
#include "harness/cli/command.h"

#include "harness/measure/device_limits.h"
#include "harness/output/explain.h"
#include "harness/output/profile_report.h"

/* The limits that every card of these families has. Only the depth of a tile depends on the rest. */
static target stand_in(const char *architecture) {
  bool is_amd = architecture_is_amd(architecture);
  target card = {is_amd ? TARGET_HIP : TARGET_CUDA, .info = {.is_gpu = true,
                                                             .has_groups = true,
                                                             .has_fp64 = true,
                                                             .has_exact_fp32 = true,
                                                             .units = 128,
                                                             .group_limit = 1024,
                                                             .local_bytes = is_amd ? 65536 : 49152,
                                                             .memory = 1L << 60,
                                                             .largest_buffer = 1L << 60}};
  TEXT_FORMAT(card.info.name, "%s", architecture);
  TEXT_FORMAT(card.info.architecture, "%s", architecture);
  return card;
}

static bool compile_one(command_context *self, const experiment *request, failure *why) {
  const char *architecture = request->place->targets[0].info.architecture;
  trial plan;
  result found = {.verdict = VERDICT_UNCHECKED};
  TEXT_FORMAT(found.device, "%s", architecture);
  if (!experiment_plan_without_device(request, &plan, why)) return false;
  if (!limits_describe_kernels(&plan, architecture, &found.kernels, &found.why))
    found.verdict = found.why.kind == FAILURE_UNAVAILABLE ? VERDICT_SKIPPED : VERDICT_FAILED;
  self->failed += found.verdict == VERDICT_FAILED;
  self->named_target_absent |= found.verdict == VERDICT_SKIPPED;
  json_t *entry = record_add_result(self->record, &plan, &found);
  json_object_set_new(entry, "architecture", json_text(architecture));
  fprintf(self->out, "%s, compiled and not run\n", record_label(entry).text);
  explain_details(&plan, &found, self->out);
  profile_print(&plan, &found, self->out);
  return true;
}

static bool compile_only(command_context *self, const flow_case *flow, failure *why) {
  const char *architecture = self->given.architecture;
  if (strncmp(architecture, "sm_", 3) != 0 && !architecture_is_amd(architecture))
    return FAIL(why, FAILURE_INPUT, "--arch: '%s' is not a name like sm_90 or gfx90a", architecture);
  self->given.place = (placement){1, {stand_in(architecture)}, true};
  self->given.backends.count = 0;
  self->checks_nothing = true;
  if (!command_choose_places(self, false, why) ||
      !command_add_matrix(self, command_experiment(self, flow, TRIAL_PROFILE), why))
    return false;
  for (int i = 0; i < self->experiment_count; i++)
    if (!compile_one(self, &self->experiments[i], why)) return false;
  return true;
}

bool command_profile(command_context *self, failure *why) {
  const flow_case *flow = command_load_case(self, self->given.operands[0], why);
  if (!flow) return false;
  if (self->given.architecture) return compile_only(self, flow, why);
  return command_choose_places(self, !self->given.settings.timeline, why) &&
         command_add_matrix(self, command_experiment(self, flow, TRIAL_PROFILE), why) &&
         command_run_experiments(self, NULL, why);
}
