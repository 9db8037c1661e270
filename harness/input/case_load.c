/* Finds a case's text, among the files or the built-in cases. */
#include "harness/input/case.h"

#include "support/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_text(FILE *file, const char *path, char *text, failure *why) {
  size_t length = fread(text, 1, LARGEST_CASE_FILE + 1, file);
  text[length] = 0;
  if (ferror(file)) return FAIL(why, FAILURE_INPUT, "%s: %s", path, strerror(errno));
  if (length > LARGEST_CASE_FILE)
    return FAIL(why, FAILURE_INPUT, "%s: a case file may hold at most 1 MiB", path);
  return strlen(text) == length ||
         FAIL(why, FAILURE_INPUT, "%s: this is not plain text; save it as UTF-8", path);
}

static bool load_file(const char *path, flow_case *flow, failure *why) {
  FILE *file = fopen(path, "rb");
  if (!file && errno == ENOENT && !strpbrk(path, "/."))
    return FAIL(why, FAILURE_INPUT, "'%s' is neither a file nor a built-in case; the nearest is '%s'", path,
                text_nearest(path, built_in_case_names));
  if (!file) return FAIL(why, FAILURE_INPUT, "%s: %s", path, strerror(errno));
  char *text = host_allocate(LARGEST_CASE_FILE + 2, why);
  bool loaded = text && read_text(file, path, text, why) && case_parse(text, path, flow, why);
  free(text);
  fclose(file);
  if (!loaded) return false;

  const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  TEXT_FORMAT(flow->name, "%.*s", (int)(strlen(base) - (text_has_suffix(base, ".ini") ? 4 : 0)), base);
  return true;
}

/* A built-in name always means the built-in case, so that a stray file cannot change a benchmark. */
bool case_load(const char *name, flow_case *flow, failure *why) {
  int found = text_find(name, built_in_case_names);
  return found >= 0 ? case_parse(built_in_case_texts[found], built_in_case_names[found], flow, why)
                    : load_file(name, flow, why);
}
