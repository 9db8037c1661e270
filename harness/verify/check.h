/* A check of the reference, or of the checker itself, as opposed to a port's verdict. */
#pragma once

#include <stdbool.h>

typedef struct {
  char name[200], detail[512];
  double value, bound;
  bool is_least, skipped;     /* the bound is a least value, not a greatest */
  double cells[2], errors[2]; /* of a check of order: along an axis, and L1, on a coarse and a fine grid */
} check_outcome;

/* NaN passes neither way. */
static inline bool check_passed(const check_outcome *check) {
  return check->is_least ? check->value >= check->bound : check->value <= check->bound;
}

typedef struct {
  void (*note)(void *context, const check_outcome *check);
  void *context;
} check_log;
