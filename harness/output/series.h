/* The files of `run`: the final state, or with --every a frame now and then. Every member calls these. */
#pragma once

#include "harness/run/instance.h"

#include <pthread.h>

enum { MOST_OUTPUTS = 8 };

typedef struct {
  const char *paths[MOST_OUTPUTS];
  int count;
  int64_t every; /* steps between frames; 0 for the final state only */
  bool watch;    /* draw the field in the terminal as it evolves */
} output_request;

typedef struct {
  const output_request *request;
  const partition *cut;
  instance *source;
  double *times;
  int64_t frames;
  /* A copy of the part, which a thread writes while the solver goes on. */
  cell_block snapshot;
  pthread_t writer;
  bool writing;
  failure writer_error;
} series;

bool series_write(series *self, failure *why);

/* Waits for the last frame, writes the indexes, and frees all. */
bool series_close(series *self, failure *why);
