/* A part of a list of points, such as a mesh's cells or nodes, with the rings of neighbours around it. */
#pragma once

#include "domain/halo.h"

/* If a is b's neighbour then b is a's. Negative entries are skipped. */
typedef struct {
  int64_t count;
  const int32_t *neighbours;
  const int64_t *starts; /* of each point's neighbours, and then their end; or null, and each has `stride` */
  int stride;
} graph;

/* The part's own points come first, as given, and then each ring. */
typedef struct {
  int64_t own, count;
  int64_t inner; /* the points before the last ring, whose neighbours are all here */
  int32_t *ids;
  int32_t *places; /* for each id of the whole graph, 1 more than its place in `ids`, or 0 */
} graph_part;

/* Null `own_ids` are 0, 1, 2 and so on. Release the part afterwards, on failure too. */
bool graph_part_create(const graph *whole, const int32_t *own_ids, int64_t own, int64_t rings,
                       graph_part *part, failure *why);
void graph_part_release(graph_part *part);

/* A part with no `ids` stands for the whole graph, in its own order. */
static inline int32_t graph_part_id(const graph_part *part, int64_t place) {
  return part->ids ? part->ids[place] : (int32_t)place;
}

static inline int32_t graph_part_place(const graph_part *part, int32_t id) {
  return part->ids ? part->places[id] - 1 : id;
}

/* The plan that fills the rings of part `number`; its indices are places in `ids`. */
bool graph_part_plan_halo(const graph *whole, const graph_part *part, const partition *cut, int number,
                          int rings, halo_plan *plan, failure *why);
