/* `report`: hands over to the Python package that `make` puts beside the plugins. */
#include "harness/cli/command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

bool command_report(command_context *self, failure *why) {
  const options *given = &self->given;
  if (world()->ranks > 1) return FAIL(why, FAILURE_INPUT, "'report' is one process: run it without mpirun");
  if (given->json || given->junit)
    return FAIL(why, FAILURE_INPUT,
                "'report' reads records and writes none, so it takes no --json or --junit");
  if (!*given->settings.outputs.paths[0]) return FAIL(why, FAILURE_INPUT, "--output needs a folder's name");
  char package[PATH_MAX] = "", output[PATH_MAX + 16];
  char *slash = readlink("/proc/self/exe", package, sizeof package - 1) > 0 ? strrchr(package, '/') : NULL;
  if (slash) *slash = 0;
  TEXT_APPEND(package, "/lib/reports");
  if (access(package, R_OK) != 0)
    return FAIL(why, FAILURE_INPUT, "%s: %s; the folder lib/ must stay beside the executable", package,
                strerror(errno));
  TEXT_FORMAT(output, "--output=%s", given->settings.outputs.paths[0]);

  const char *chosen = getenv("EULERMARK_PYTHON"), *python = chosen && *chosen ? chosen : "python3";
  const char *words[4 + MOST_OPERANDS + 1] = {python, package, output, "--"};
  memcpy(words + 4, given->operands, (size_t)given->operand_count * sizeof *words);
  execvp(python, (char *const *)words);
  return FAIL(
      why, FAILURE_INPUT,
      "a report needs Python, and %s cannot start: %s. Install python3-matplotlib and python3-jinja2, "
      "or set EULERMARK_PYTHON",
      python, strerror(errno));
}
