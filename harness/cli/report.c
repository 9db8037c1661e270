/* `report`: records as one HTML page. */
#include "harness/cli/command.h"

bool command_report(command_context *self, failure *why) {
  return FAIL(why, FAILURE_UNAVAILABLE, "this build has no reports");
}
