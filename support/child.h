/* Runs another program, with no shell, and keeps what it prints. It ends when this one does. */
#pragma once

#include "support/failure.h"

#include <stdio.h>

typedef struct {
  int status; /* as a shell gives it */
  FILE *standard, *errors;
} child_output;

/* `words` ends with a null. Release the output afterwards, on failure too. */
bool child_run(char *const *words, const char *folder, child_output *output, failure *why);
void child_release(child_output *output);
