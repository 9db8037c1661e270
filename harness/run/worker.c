#include "harness/run/worker.h"

#include "harness/transport/world.h"
#include "support/host.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Present in a build with the address sanitizer, whose own check at exit a worker never reaches. */
void check_for_leaks(void) __asm__("__lsan_do_leak_check") __attribute__((weak));

void *worker_share(size_t bytes, failure *why) {
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory != MAP_FAILED) return memory;
  failure_set(why, FAILURE_INPUT, "too large for the memory: cannot map %s",
              text_of_bytes((double)bytes).text);
  return NULL;
}

void worker_unshare(void *memory, size_t bytes) {
  if (memory) munmap(memory, bytes);
}

/* The pipe closes when the child ends, which ends the wait at once. False if the time ran out. */
static bool wait_for(pid_t child, int pipe_end, double seconds, int *status) {
  double deadline = seconds > 0 ? host_seconds() + seconds : INFINITY;
  struct pollfd watched = {.fd = pipe_end, .events = POLLIN};
  while (waitpid(child, status, WNOHANG) == 0) {
    if (host_seconds() > deadline) {
      kill(child, SIGKILL);
      waitpid(child, status, 0);
      return false;
    }
    if (poll(&watched, 1, 100) > 0) usleep(100);
  }
  return true;
}

static bool run_in_child(void (*work)(const void *, void *), const void *context, char *shared, size_t bytes,
                         double seconds, failure *why) {
  int ends[2], status = 0;
  if (pipe2(ends, O_CLOEXEC) != 0)
    return FAIL(why, FAILURE_CHECK, "cannot start a worker: %s", strerror(errno));
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    work(context, shared);
    fflush(NULL);
    if (check_for_leaks) check_for_leaks();
    shared[bytes] = true;
    _exit(0);
  }
  int fork_error = errno;
  close(ends[1]);
  bool in_time = child < 0 || wait_for(child, ends[0], seconds, &status);
  close(ends[0]);
  if (child < 0) return FAIL(why, FAILURE_CHECK, "cannot start a worker: %s", strerror(fork_error));
  if (!in_time)
    return FAIL(why, FAILURE_CHECK, "it did not end within %s; --timeout sets the limit",
                text_of_seconds(seconds).text);
  if (WIFSIGNALED(status)) return FAIL(why, FAILURE_CHECK, "it crashed: %s", strsignal(WTERMSIG(status)));
  return shared[bytes] || FAIL(why, FAILURE_CHECK, "it exited early, with status %d", WEXITSTATUS(status));
}

bool worker_run(void (*work)(const void *context, void *result), const void *context, void *result,
                size_t bytes, double seconds, failure *why) {
  if (world_network()) {
    alarm((unsigned)fmin(ceil(seconds), 1e9));
    work(context, result);
    alarm(0);
    return true;
  }
  char *shared = worker_share(bytes + 1, why);
  if (!shared) return false;
  memcpy(shared, result, bytes);
  bool finished = run_in_child(work, context, shared, bytes, seconds, why);
  memcpy(result, shared, bytes);
  worker_unshare(shared, bytes + 1);
  return finished;
}
