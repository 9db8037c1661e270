/* Files that appear whole or not at all: each is written under a temporary name and then renamed. */
#pragma once

#include "support/failure.h"

#include <limits.h>
#include <stdio.h>

typedef struct {
  FILE *stream;
  char path[PATH_MAX], temporary[PATH_MAX]; /* no temporary for a device or a pipe */
} safe_file;

bool safe_file_open(safe_file *file, const char *path, failure *why);

/* The same, except that "-" is `standard_output`. */
bool safe_file_open_or_use(safe_file *file, const char *path, FILE *standard_output, failure *why);

/* Keeps the file if `keep` and nothing went wrong; else an older file stays as it was. */
bool safe_file_close(safe_file *file, bool keep, failure *why);

/* Finds out early whether `path` could be written. */
bool safe_file_check(const char *path, failure *why);

/* Makes an interrupt remove the temporaries that are open. */
void safe_file_catch_signals(void);
