/* `bench`: verified timings. */
#include "harness/cli/command.h"

bool command_bench(command_context *self, failure *why) {
  static const char *const standard[] = {"bench2d", "bench3d"};
  const options *given = &self->given;
  int count = given->operand_count ? given->operand_count : COUNT_OF(standard);
  for (int i = 0; i < count; i++)
    if (!command_load_case(self, given->operand_count ? given->operands[i] : standard[i], why)) return false;
  if (!command_choose_places(self, true, why)) return false;
  for (int i = 0; i < count; i++)
    if (!command_add_matrix(self, command_experiment(self, &self->flows[i], TRIAL_BENCH), why)) return false;
  return command_run_experiments(self, NULL, why);
}
