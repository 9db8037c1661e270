/* The cases that `verify` runs when none is named, with their golden digests. cases/golden*.txt list them. */
#pragma once

#include "harness/input/setup.h"

typedef struct {
  char name[48];
  overrides changes;  /* the cells, and the steps unless it runs to its end */
  uint64_t golden[2]; /* in fp64 and fp32, with the case's own scheme */
} suite_entry;

typedef struct {
  size_t file, offset;
} suite_cursor;

/* Walks the lists; start with a zeroed cursor. */
bool suite_next(suite_cursor *cursor, suite_entry *entry);
