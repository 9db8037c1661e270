#include "support/child.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void become(char *const *words, const char *folder, const child_output *output) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(fileno(output->standard), STDOUT_FILENO);
  dup2(fileno(output->errors), STDERR_FILENO);
  if (freopen("/dev/null", "r", stdin) && chdir(folder) == 0) execvp(words[0], words);
  fprintf(stderr, "%s: %s\n", words[0], strerror(errno));
  _exit(127);
}

bool child_run(char *const *words, const char *folder, child_output *output, failure *why) {
  *output = (child_output){0, tmpfile(), tmpfile()};
  fflush(NULL);
  pid_t child = output->standard && output->errors ? fork() : -1;
  if (child == 0) become(words, folder, output);
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    return FAIL(why, FAILURE_CHECK, "cannot run %s: %s", words[0], strerror(errno));
  output->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  rewind(output->standard);
  rewind(output->errors);
  return true;
}

void child_release(child_output *output) {
  if (output->standard) fclose(output->standard);
  if (output->errors) fclose(output->errors);
}
