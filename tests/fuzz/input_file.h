/* For a reader that takes a file's name. */
#pragma once

#include "support/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline const char *input_file(const uint8_t *data, size_t size) {
  static short_text path;
  static int file = -1;
  if (file < 0) file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (ssize_t)size) abort();
  TEXT_FORMAT(path.text, "/proc/self/fd/%d", file);
  return path.text;
}
