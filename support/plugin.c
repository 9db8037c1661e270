#include "support/plugin.h"

#include "support/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const void *plugin_load_file(const char *path, const char *symbol, int dlopen_flags, failure *why) {
  void *library = dlopen(path, RTLD_NOW | dlopen_flags);
  const void *entry = library ? dlsym(library, symbol) : NULL;
  if (!entry) failure_set(why, FAILURE_UNAVAILABLE, "%s", dlerror());
  return entry;
}

const void *plugin_load(const char *name, const char *symbol, int dlopen_flags, failure *why) {
  char path[PATH_MAX] = "";
  char *slash = readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
  if (slash) *slash = 0;
  TEXT_APPEND(path, "/lib/%s.so", name);
  if (access(path, F_OK) == 0) return plugin_load_file(path, symbol, dlopen_flags, why);
  failure_set(why, FAILURE_UNAVAILABLE, "%s was left out of this build; `make` says what it needs", name);
  return NULL;
}
