/* The parts of one run, wherever they are. Each is a member with a thread of its own, and all members run the
 * same code, so threads and ranks look alike from above. */
#pragma once

#include "domain/halo.h"
#include "harness/transport/world.h"

typedef struct team team;

typedef struct {
  team *team;
  int part, parts;  /* over all ranks */
  int local, ranks; /* its place among this rank's parts; the ranks in use */
  network_requests *pending;
} member;

/* For work that one thread does by itself. */
static inline member member_alone(void) { return (member){.parts = 1, .ranks = 1}; }

/* Runs `work` once for each of this rank's parts, and returns when all are done. */
bool team_run(int local_parts, int ranks, void (*work)(member *self, void *context), void *context,
              failure *why);

/* Every member calls these, in the same order. Once the team is abandoned they return false at once. */
bool team_merge(member *self, void *value, size_t bytes, merge_function *merge);
bool team_agree(member *self, bool succeeded, failure *why);
bool team_minimum(member *self, double *value);
bool team_maximum(member *self, double *value);

/* For an error that strikes while other members may be waiting on this one. Across ranks it ends the program.
 */
void team_abandon(member *self, const failure *why);

/* How bytes move between two members of a rank; null is memcpy. */
typedef bool local_copy(void *context, void *to, const void *from, int64_t bytes);

typedef struct {
  const halo_plan *plan;
  int64_t cell_bytes;
  const char *send;
  char *receive;
  local_copy *copy;
  void *copy_context;
} halo_exchange;

bool team_begin_exchange(member *self, const halo_exchange *exchange);
bool team_end_exchange(member *self);
