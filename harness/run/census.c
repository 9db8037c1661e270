#include "harness/run/census.h"

#include "harness/transport/world.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int by_text(const void *a, const void *b) { return strcmp(a, b); }

static void insert(census *all, const short_text *identity) {
  if (all->count == MOST_IDENTITIES ||
      bsearch(identity, all->identities, (size_t)all->count, sizeof *identity, by_text))
    return;
  int place = all->count++;
  for (; place > 0 && by_text(&all->identities[place - 1], identity) > 0; place--)
    all->identities[place] = all->identities[place - 1];
  all->identities[place] = *identity;
}

static void merge_censuses(void *into, const void *from, size_t bytes) {
  const census *other = from;
  for (int i = 0; i < other->count; i++) insert(into, &other->identities[i]);
}

void device_census(const target *targets, int count, census *all) {
  char host[56] = "";
  gethostname(host, sizeof host - 1);
  all->count = 0;
  for (const target *place = targets; place < targets + count; place++) {
    short_text identity;
    TEXT_FORMAT(identity.text, "%s", *place->info.uuid ? place->info.uuid : host);
    if (place->info.is_gpu && !*place->info.uuid) TEXT_APPEND(identity.text, " GPU %d", place->index);
    insert(all, &identity);
  }
  world_merge(all, sizeof *all, merge_censuses);
}
