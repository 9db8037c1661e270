#include "domain/graph.h"

#include "support/host.h"

#include <stdlib.h>

static const int32_t *first_neighbour(const graph *whole, int64_t id) {
  return whole->neighbours + (whole->starts ? whole->starts[id] : id * whole->stride);
}

#define EACH_NEIGHBOUR(other, whole, id)                                                                     \
  for (const int32_t *(other) = first_neighbour(whole, id), *last = first_neighbour(whole, (id) + 1);        \
       (other) < last; (other)++)                                                                            \
    if (*(other) >= 0)

/* Pages that a small part never touches cost nothing. */
static int32_t *zeros(int64_t count, failure *why) {
  int32_t *values = calloc((size_t)count + 1, sizeof *values);
  if (!values) failure_set(why, FAILURE_INPUT, "out of memory");
  return values;
}

bool graph_part_create(const graph *whole, const int32_t *own_ids, int64_t own, int64_t rings,
                       graph_part *part, failure *why) {
  *part = (graph_part){own, own, own, zeros(whole->count, why), zeros(whole->count, why)};
  if (!part->ids || !part->places) return false;
  for (int32_t i = 0; i < own; i++) {
    part->ids[i] = own_ids ? own_ids[i] : i;
    part->places[part->ids[i]] = i + 1;
  }
  for (int64_t ring = 0, i = 0; ring < rings && own < whole->count && i < part->count; ring++)
    for (part->inner = part->count; i < part->inner; i++) EACH_NEIGHBOUR(other, whole, part->ids[i]) {
        if (part->places[*other]) continue;
        part->ids[part->count++] = *other;
        part->places[*other] = (int32_t)part->count;
      }
  return true;
}

void graph_part_release(graph_part *part) {
  free(part->ids);
  free(part->places);
  *part = (graph_part){0};
}

/* Both ends of a message list its points by id. A key is a peer and then an id. */
static int64_t key_of(int32_t peer, int32_t id) { return (int64_t)peer << 32 | id; }
static int32_t peer_in(int64_t key) { return (int32_t)(key >> 32); }
static int by_value(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

typedef struct {
  const graph *whole;
  const graph_part *part;
  int rings;
  int32_t *queue, *marks, searches;
} search;

/* The own points within `rings` of a peer's, which all lie in this part's rings. `keys` may be null. */
static int64_t find_wanted(search *self, const int64_t *theirs, int64_t count, int64_t *keys) {
  const graph_part *part = self->part;
  int64_t found = 0;
  self->searches++;
  for (int64_t i = 0; i < count; i++) {
    self->queue[i] = part->places[(int32_t)theirs[i]] - 1;
    self->marks[self->queue[i]] = self->searches;
  }
  for (int64_t ring = 0, i = 0; ring < self->rings; ring++)
    for (int64_t end = count; i < end; i++) EACH_NEIGHBOUR(other, self->whole, part->ids[self->queue[i]]) {
        int32_t place = part->places[*other] - 1;
        if (place < 0 || self->marks[place] == self->searches) continue;
        self->marks[place] = self->searches;
        self->queue[count++] = place;
        if (place < part->own && keys) keys[found] = *other;
        found += place < part->own;
      }
  if (keys) qsort(keys, (size_t)found, sizeof *keys, by_value);
  return found;
}

/* Counts the messages, and fills them in too once the plan has room. */
static void list_messages(search *self, const int64_t *ghosts, int number, halo_plan *plan) {
  plan->message_count = 0;
  plan->send_count = 0;
  for (int64_t first = 0, end; first < plan->receive_count; first = end, plan->message_count++) {
    int peer = peer_in(ghosts[first]);
    for (end = first; end < plan->receive_count && peer_in(ghosts[end]) == peer;) end++;
    int64_t sent =
        find_wanted(self, ghosts + first, end - first, plan->send ? plan->send + plan->send_count : NULL);
    if (plan->messages)
      plan->messages[plan->message_count] = (halo_message){
          peer, number % HALO_LABELS, peer % HALO_LABELS, plan->send_count, sent, first, end - first};
    plan->send_count += sent;
  }
}

bool graph_part_plan_halo(const graph *whole, const graph_part *part, const partition *cut, int number,
                          int rings, halo_plan *plan, failure *why) {
  *plan = (halo_plan){.receive_count = part->count - part->own};
  search finder = {whole, part, rings, zeros(part->count, why), zeros(part->count, why), 0};
  int64_t *ghosts = host_allocate(plan->receive_count * (int64_t)sizeof *ghosts, why);
  bool planned = finder.queue && finder.marks && ghosts;
  if (planned) {
    const int32_t *ids = part->ids + part->own;
    for (int64_t i = 0; i < plan->receive_count; i++) ghosts[i] = key_of(cut->owners[ids[i]], ids[i]);
    qsort(ghosts, (size_t)plan->receive_count, sizeof *ghosts, by_value);
    list_messages(&finder, ghosts, number, plan);
    planned = halo_plan_allocate(plan, why);
  }
  if (planned) {
    list_messages(&finder, ghosts, number, plan);
    for (int64_t i = 0; i < plan->send_count; i++) plan->send[i] = part->places[plan->send[i]] - 1;
    for (int64_t i = 0; i < plan->receive_count; i++) plan->receive[i] = part->places[(int32_t)ghosts[i]] - 1;
  }
  free(finder.queue);
  free(finder.marks);
  free(ghosts);
  return planned;
}
