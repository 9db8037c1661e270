/* The distinct devices of a run, over all ranks, so that a shared GPU is never counted twice. */
#pragma once

#include "harness/run/targets.h"

enum { MOST_IDENTITIES = 16384 };

/* A GPU is known by its UUID; the processors of one host count as one device. Sorted. */
typedef struct {
  int count;
  short_text identities[MOST_IDENTITIES];
} census;

/* Every rank in use calls it. */
void device_census(const target *targets, int count, census *all);
