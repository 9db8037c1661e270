#include "support/host.h"

#include <fenv.h>
#include <float.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

double host_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool host_read_value(const char *path, const char *key, char *value, size_t size) {
  FILE *file = fopen(path, "r");
  if (!file) return false;
  char line[512];
  bool found = false;
  while (!found && fgets(line, sizeof line, file)) found = strncmp(line, key, strlen(key)) == 0;
  fclose(file);
  if (!found) return false;
  const char *rest = line + strlen(key);
  rest += strspn(rest, " \t:");
  text_format(value, size, "%.*s", (int)strcspn(rest, "\n"), rest);
  return true;
}

/* Zero where the file or the key is absent, or the value is "max". */
static int64_t read_count(const char *path, const char *key) {
  char value[64];
  return host_read_value(path, key, value, sizeof value) ? strtoll(value, NULL, 10) : 0;
}

/* A batch system sets its limit on an ancestor of the process's own group. */
static int64_t within_cgroup_limits(int64_t available) {
  char group[512], path[600];
  if (!host_read_value("/proc/self/cgroup", "0::", group, sizeof group)) return available;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = 0;
    TEXT_FORMAT(path, "/sys/fs/cgroup%s/memory.max", group);
    int64_t limit = read_count(path, "");
    TEXT_FORMAT(path, "/sys/fs/cgroup%s/memory.stat", group);
    int64_t left = limit - read_count(path, "anon ");
    if (limit > 0 && left < available) available = left;
  }
  return available;
}

int64_t host_available_memory(void) {
  int64_t available = 1024 * read_count("/proc/meminfo", "MemAvailable");
  if (available == 0) available = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    int64_t left = (int64_t)limit.rlim_cur - 1024 * read_count("/proc/self/status", "VmSize");
    if (left < available) available = left;
  }
  return within_cgroup_limits(available);
}

void *host_allocate(int64_t bytes, failure *why) {
  enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
  bool huge = bytes >= 2L * HUGE_PAGE;
  void *memory;
  if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, bytes > 0 ? (size_t)bytes : 1) != 0) {
    failure_set(why, FAILURE_INPUT, "too large for the memory: cannot allocate %s",
                text_of_bytes((double)bytes).text);
    return NULL;
  }
  /* Stencils stream through many arrays at once, which small pages turn into TLB misses. */
  if (huge) madvise(memory, (size_t)bytes, MADV_HUGEPAGE);
  return memory;
}

bool host_keeps_ieee_mode(failure *why) {
  volatile double least_normal = DBL_MIN, half = least_normal / 2, one = 1, tiny = DBL_EPSILON / 8;
  bool rounds = one + tiny == 1 && one - tiny == 1, keeps_subnormals = half + half == least_normal;
  if (rounds && keeps_subnormals) return true;
  fesetenv(FE_DFL_ENV);
  return FAIL(why, FAILURE_CHECK, "the port changed the floating-point mode: %s",
              rounds ? "it flushes subnormal numbers, as a library built with -Ofast does"
                     : "it no longer rounds to nearest");
}

short_text host_processor_name(void) {
  short_text name = {""};
  struct utsname system;
  if (!host_read_value("/proc/cpuinfo", "model name", name.text, sizeof name.text) && uname(&system) == 0)
    TEXT_FORMAT(name.text, "%s", system.machine);
  return name;
}

int host_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
