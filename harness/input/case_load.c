/* Finds a case's text, among the files or the built-in cases. */
#include "harness/input/case.h"

#include "support/text.h"
#include "support/text_file.h"

#include <stdlib.h>
#include <string.h>

static bool load_file(const char *path, flow_case *flow, failure *why) {
  char *text = text_file_read(path, "case", built_in_case_names, why);
  bool loaded = text && case_parse(text, path, flow, why);
  free(text);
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
