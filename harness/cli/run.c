/* `run`: solve a case and write its fields. */
#include "harness/cli/command.h"

bool command_run(command_context *self, failure *why) {
  const flow_case *flow = command_load_case(self, self->given.operands[0], why);
  return flow && command_choose_places(self, false, why) &&
         command_add_matrix(self, command_experiment(self, flow, TRIAL_RUN), why) &&
         command_run_experiments(self, NULL, why);
}
