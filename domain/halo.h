/* The halo plan of one part: which cells go to which neighbour, and which ghosts its reply fills. The same
 * plan serves threads, devices and ranks. */
#pragma once

#include "domain/partition.h"

enum { HALO_LABELS = 64 };

/* Stretches of the two index lists. Labels tell apart the messages that reach a part from one rank: the
 * peer's reply has this one's `receive_label` as its `send_label`. */
typedef struct {
  int peer, send_label, receive_label;
  int64_t send_first, send_count, receive_first, receive_count;
} halo_message;

typedef struct {
  halo_message *messages;
  int message_count;
  int64_t send_count, receive_count, *send, *receive;
} halo_plan;

typedef struct {
  int depth;
  bool corners; /* edges and corners come too, from the diagonal neighbours */
  bool periodic[3];
} halo_shape;

/* For a box of a grid. With `with_lists` false it only counts. */
bool halo_plan_create(const partition *cut, int part, layout array, halo_shape shape, bool with_lists,
                      halo_plan *plan, failure *why);

/* Makes room for a plan whose three counts are set. */
bool halo_plan_allocate(halo_plan *plan, failure *why);
void halo_plan_release(halo_plan *plan);
