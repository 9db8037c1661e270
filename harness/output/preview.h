/* The small views of a state that a record carries, so that a report needs nothing else. Every member calls
 * the functions that take an instance. */
#pragma once

#include "harness/run/instance.h"

#include <jansson.h>

/* Brings previews back from worker processes, and knows which the record has. */
typedef struct preview_store preview_store;

/* The program's one, made at the first call; null if there is no memory for it. */
preview_store *preview_store_shared(void);

/* Puts the last trial's preview, if it made one of this state, under "previews" and `key`. */
void preview_move_to_record(preview_store *store, uint64_t digest, const char *key, json_t *record);

/* One trial's preview. It starts zeroed. */
typedef struct {
  json_t *frames;
  int64_t offered;
  int halvings;
} preview;

/* Of a long series it keeps every second frame, then every fourth, and so on. */
bool preview_offer_frame(preview *self, instance *part, failure *why);

/* Adds the final state and stores the preview, unless the record has that state, or enough of its case. */
bool preview_finish(preview *self, preview_store *store, instance *part, uint64_t digest, failure *why);

void preview_release(preview *self);
