/* What a run shows of its field, in files, the record or the terminal: the final state, and with --every a
 * frame now and then. Every member calls these. */
#pragma once

#include "harness/output/preview.h"
#include "harness/output/watch.h"

#include <pthread.h>

enum { MOST_OUTPUTS = 8 };

typedef struct {
  const char *paths[MOST_OUTPUTS];
  int count;
  int64_t every;           /* steps between frames; 0 for the final state only */
  bool watch;              /* draw the field in the terminal as it evolves */
  preview_store *previews; /* null if no record wants them */
} output_request;

bool output_request_suits(const output_request *request, const setup *job, failure *why);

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
  preview for_record;
  watcher screen;
} series;

/* Shows a state before the last, if any is wanted, and gives the step of the next. */
bool series_pause(series *self, int64_t *next_step, failure *why);

bool series_finish(series *self, uint64_t digest, failure *why);

/* Waits for the last frame, writes the indexes, and frees all. */
bool series_close(series *self, failure *why);
