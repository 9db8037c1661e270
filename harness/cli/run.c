/* `run`: solve a case and write its fields. */
#include "harness/cli/command.h"

bool command_run(command_context *self, failure *why) {
  const flow_case *flow = command_load_case(self, self->given.operands[0], why);
  if (!flow || !command_choose_places(self, false, why) || !command_add_matrix(self, command_experiment(self, flow, TRIAL_RUN), why)) return false;
  if (self->experiment_count > 1 && self->given.settings.outputs.count > 0)
    return FAIL(why, FAILURE_INPUT, "%d runs would overwrite one --output; ask for one backend and scheme", self->experiment_count);
  return command_run_experiments(self, NULL, why);
}
