#include "support/parallel.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct {
  void (*work)(void *context, int number);
  void *context;
  int number;
  bool started;
  pthread_t thread;
} helper;

static void *run_helper(void *place) {
  const helper *self = place;
  self->work(self->context, self->number);
  return NULL;
}

/* What no thread can be started for is done here. */
void parallel_each(int count, void (*work)(void *context, int number), void *context) {
  helper helpers[MOST_HELPERS];
  for (int i = 0; i < count; i++) {
    helpers[i] = (helper){work, context, i, .started = false};
    if (i > 0) helpers[i].started = pthread_create(&helpers[i].thread, NULL, run_helper, &helpers[i]) == 0;
  }
  for (int i = 0; i < count; i++) {
    if (helpers[i].started)
      pthread_join(helpers[i].thread, NULL);
    else
      work(context, i);
  }
}
