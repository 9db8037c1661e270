/* `run --watch`: the field on standard output. A terminal gets it in colour, redrawn in place; anything else
 * gets plain characters. Every member calls these. */
#pragma once

#include "harness/run/instance.h"

/* It starts zeroed. */
typedef struct {
  int lines, columns, rows; /* that the last frame took, and of the terminal then */
  int64_t last_step;
  double last_ended; /* seconds */
  double stride;     /* steps that fill the pause after a frame */
} watcher;

bool watch_draw(watcher *self, instance *part, failure *why);

/* The step of the next frame, such that drawing takes a small share of the time. With no terminal, never. */
bool watch_next_step(const watcher *self, instance *part, int64_t *step, failure *why);
