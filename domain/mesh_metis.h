/* Cuts a graph with METIS. It is a plugin, so that the program starts without METIS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Vertex v's edges are those from starts[v] up to starts[v + 1]. */
typedef struct {
  int32_t count;
  int32_t *weights, *starts, *neighbours, *edge_weights;
} weighted_graph;

typedef struct {
  /* The shares add up to 1. The same arguments give the same cut; a part may come out empty. */
  bool (*cut)(const weighted_graph *graph, int parts, const double *shares, int32_t *owners);
} graph_cutter;

extern const graph_cutter cutter_entry __attribute__((visibility("default")));
