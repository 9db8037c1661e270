#include "harness/transport/team.h"

#include "domain/partition.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  member view;
  pthread_t thread;
  void *value;
  halo_exchange exchange;
  int64_t posted, collected; /* exchanges that it has begun, and taken its ghosts from */
} seat;

struct team {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  failure abandoned;
  int count, waiting;
  int64_t meetings;
  void (*work)(member *self, void *context);
  void *context;
  seat seats[MOST_LOCAL_PARTS];
};

static bool wait_until(team *all, const int64_t *counter, int64_t target) {
  pthread_mutex_lock(&all->lock);
  while (*counter < target && !all->abandoned.kind) pthread_cond_wait(&all->changed, &all->lock);
  bool reached = *counter >= target;
  pthread_mutex_unlock(&all->lock);
  return reached;
}

static void count_up(team *all, int64_t *counter) {
  pthread_mutex_lock(&all->lock);
  ++*counter;
  pthread_cond_broadcast(&all->changed);
  pthread_mutex_unlock(&all->lock);
}

void team_abandon(member *self, const failure *why) {
  if (self->ranks > 1) {
    fprintf(stderr, "eulermark: rank %d: %s\n", world()->rank, why->message);
    world_network()->abort((int)why->kind);
  }
  if (!self->team) return;
  pthread_mutex_lock(&self->team->lock);
  if (!self->team->abandoned.kind) self->team->abandoned = *why;
  pthread_cond_broadcast(&self->team->changed);
  pthread_mutex_unlock(&self->team->lock);
}

/* The last to arrive merges for all, holding the lock, so that none can leave while its value is in use. */
bool team_merge(member *self, void *value, size_t bytes, merge_function *merge) {
  team *all = self->team;
  if (self->parts == 1) return true;
  pthread_mutex_lock(&all->lock);
  int64_t meeting = all->meetings + 1;
  all->seats[self->local].value = value;
  if (!all->abandoned.kind && ++all->waiting == all->count) {
    void *merged = all->seats[0].value;
    for (int i = 1; i < all->count; i++) merge(merged, all->seats[i].value, bytes);
    if (self->ranks > 1) world_merge(merged, bytes, merge);
    for (int i = 1; i < all->count; i++) memcpy(all->seats[i].value, merged, bytes);
    all->waiting = 0;
    all->meetings++;
    pthread_cond_broadcast(&all->changed);
  }
  pthread_mutex_unlock(&all->lock);
  return wait_until(all, &all->meetings, meeting);
}

bool team_agree(member *self, bool succeeded, failure *why) {
  if (succeeded) why->kind = FAILURE_NONE;
  if (!team_merge(self, why, sizeof *why, merge_first_failure)) *why = self->team->abandoned;
  return why->kind == FAILURE_NONE;
}

bool team_minimum(member *self, double *value) {
  return team_merge(self, value, sizeof *value, merge_minimum);
}

bool team_maximum(member *self, double *value) {
  double negated = -*value;
  bool merged = team_minimum(self, &negated);
  *value = -negated;
  return merged;
}

static seat *seat_of(const member *self, int part) {
  int count = self->team->count;
  return part / count == self->part / count ? &self->team->seats[part % count] : NULL;
}

/* A tag names the receiving part of its rank, and the message's label. */
bool team_begin_exchange(member *self, const halo_exchange *exchange) {
  team *all = self->team;
  seat *mine = &all->seats[self->local];
  mine->exchange = *exchange;
  for (int m = 0; m < exchange->plan->message_count; m++) {
    halo_message message = exchange->plan->messages[m];
    if (seat_of(self, message.peer)) continue;
    int64_t bytes = exchange->cell_bytes;
    int rank = message.peer / all->count;
    world_network()->post(&self->pending, false, exchange->receive + message.receive_first * bytes,
                          message.receive_count * bytes, rank,
                          self->local * HALO_LABELS + message.receive_label);
    world_network()->post(&self->pending, true, (char *)exchange->send + message.send_first * bytes,
                          message.send_count * bytes, rank,
                          message.peer % all->count * HALO_LABELS + message.send_label);
  }
  if (self->pending) world_network()->poll(self->pending);
  count_up(all, &mine->posted);
  return true;
}

static bool collect(const halo_exchange *mine, int part, halo_message message, const halo_exchange *theirs) {
  const halo_message *reply = theirs->plan->messages;
  while (reply->peer != part || reply->send_label != message.receive_label) reply++;
  char *to = mine->receive + message.receive_first * mine->cell_bytes;
  const char *from = theirs->send + reply->send_first * mine->cell_bytes;
  if (mine->copy) return mine->copy(mine->copy_context, to, from, message.receive_count * mine->cell_bytes);
  memcpy(to, from, (size_t)(message.receive_count * mine->cell_bytes));
  return true;
}

bool team_end_exchange(member *self) {
  team *all = self->team;
  seat *mine = &all->seats[self->local];
  const halo_plan *plan = mine->exchange.plan;
  for (int m = 0; m < plan->message_count; m++) {
    seat *peer = seat_of(self, plan->messages[m].peer);
    if (peer && !(wait_until(all, &peer->posted, mine->posted) &&
                  collect(&mine->exchange, self->part, plan->messages[m], &peer->exchange)))
      return false;
  }
  count_up(all, &mine->collected);
  if (self->pending) world_network()->wait(&self->pending);
  /* The caller may reuse its send buffer, so the neighbours must have read it. */
  for (int m = 0; m < plan->message_count; m++) {
    seat *peer = seat_of(self, plan->messages[m].peer);
    if (peer && !wait_until(all, &peer->collected, mine->posted)) return false;
  }
  return true;
}

static void *run_member(void *place) {
  member *self = place;
  self->team->work(self, self->team->context);
  return NULL;
}

bool team_run(int local_parts, int ranks, void (*work)(member *self, void *context), void *context,
              failure *why) {
  team all = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .count = local_parts, .work = work,
              .context = context};
  int first_part = ranks > 1 ? world()->rank * local_parts : 0, started = 1;
  for (int i = 0; i < local_parts; i++)
    all.seats[i].view = (member){
        .team = &all, .part = first_part + i, .parts = ranks * local_parts, .local = i, .ranks = ranks};
  while (started < local_parts &&
         pthread_create(&all.seats[started].thread, NULL, run_member, &all.seats[started].view) == 0)
    started++;
  if (started != local_parts) {
    failure_set(why, FAILURE_INPUT, "cannot start a thread for each of %d parts", local_parts);
    team_abandon(&all.seats[0].view, why);
  } else {
    work(&all.seats[0].view, context);
  }
  for (int i = 1; i < started; i++) pthread_join(all.seats[i].thread, NULL);
  return started == local_parts;
}
