#include "harness/input/shelf.h"

#include <stddef.h>

enum { PLACES = 8 };

static struct {
  uint64_t key, last_use;
  void *item;
  void (*release)(void *item);
} places[PLACES];
static uint64_t uses;

void *shelf_find(uint64_t key) {
  for (int i = 0; i < PLACES; i++)
    if (places[i].item && places[i].key == key) {
      places[i].last_use = ++uses;
      return places[i].item;
    }
  return NULL;
}

void shelf_keep(uint64_t key, void *item, void (*release)(void *item)) {
  int oldest = 0;
  for (int i = 1; i < PLACES; i++)
    if (places[i].last_use < places[oldest].last_use) oldest = i;
  if (places[oldest].item) places[oldest].release(places[oldest].item);
  places[oldest].key = key;
  places[oldest].last_use = ++uses;
  places[oldest].item = item;
  places[oldest].release = release;
}
