/* The cases that `verify` runs when none is named, with their golden digests. cases/golden.txt lists them. */
#pragma once

#include "harness/input/setup.h"

typedef struct {
  char name[48];
  overrides changes;  /* the cells, and the steps unless it runs to its end */
  uint64_t golden[2]; /* in fp64 and fp32, with the case's own scheme */
} suite_entry;

/* Walks the list; start `cursor` at null. */
bool suite_next(const char **cursor, suite_entry *entry);
