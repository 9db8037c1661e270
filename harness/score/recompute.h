/* The digest of a score's run of any size, from the reference on one period of it. */
#pragma once

#include "harness/score/rules.h"

typedef struct {
  uint64_t digest;
  double time;
} recomputed;

bool score_recompute(const score_item *item, const score_terms *terms, recomputed *truth, failure *why);
