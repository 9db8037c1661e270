#include "support/text_file.h"

#include "support/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_TEXT_FILE = 1 << 20 };

static bool read_text(FILE *file, const char *kind, char *text, failure *why) {
  size_t length = fread(text, 1, LARGEST_TEXT_FILE + 1, file);
  text[length] = 0;
  if (ferror(file)) return FAIL(why, FAILURE_INPUT, "%s", strerror(errno));
  if (length > LARGEST_TEXT_FILE) return FAIL(why, FAILURE_INPUT, "a %s file may hold at most 1 MiB", kind);
  return strlen(text) == length || FAIL(why, FAILURE_INPUT, "this is not plain text; save it as UTF-8");
}

char *text_file_read(const char *path, const char *kind, const char *const *built_in, failure *why) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    if (errno == ENOENT && !strpbrk(path, "/."))
      failure_set(why, FAILURE_INPUT, "'%s' is neither a file nor a built-in %s; the nearest is '%s'", path,
                  kind, text_nearest(path, built_in));
    else
      failure_set(why, FAILURE_INPUT, "%s: %s", path, strerror(errno));
    return NULL;
  }
  char *text = host_allocate(LARGEST_TEXT_FILE + 2, why);
  bool read = text && read_text(file, kind, text, why);
  fclose(file);
  if (read) return text;
  failure_prefix(why, "%s", path);
  free(text);
  return NULL;
}
