#include "harness/cli/command.h"
bool command_verify(command_context *self, failure *why) {
  if (!command_choose_places(self, true, why)) return false;
  for (int i = 0; i < self->given.operand_count; i++) {
    const flow_case *flow = command_load_case(self, self->given.operands[i], why);
    if (!flow || !command_add_matrix(self, command_experiment(self, flow, TRIAL_VERIFY), why)) return false;
  }
  return command_run_experiments(self, NULL, why);
}
