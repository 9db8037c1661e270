/* The small text files that people write, such as cases and tables. */
#pragma once

#include "support/failure.h"

/* The whole file, of at most 1 MiB; the caller frees it. `kind` and `built_in`, which ends with a null, serve
 * the message for a name that is not found. */
char *text_file_read(const char *path, const char *kind, const char *const *built_in, failure *why);
