/* The halo plan of one part: which cells go to which neighbour, and which ghosts its reply fills. The same
 * plan serves threads, devices and ranks. */
#pragma once

#include "domain/grid.h"

#define MOST_MESSAGES 6

/* A stretch of the index lists. It leaves through `side`, and its reply comes from the peer's side `side ^
 * 1`. */
typedef struct {
  int peer, side;
  int64_t first, count;
} halo_message;

typedef struct {
  halo_message messages[MOST_MESSAGES];
  int message_count;
  int64_t count, *send, *receive;
} halo_plan;

/* `neighbours` holds a part, or -1, for each side. With `with_lists` false it only counts. */
bool halo_plan_create(const int64_t cells[3], layout array, int depth, const int neighbours[6],
                      bool with_lists, halo_plan *plan, failure *why);
void halo_plan_release(halo_plan *plan);
