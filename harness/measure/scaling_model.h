/* A latency and bandwidth model of one step: the largest part's cells, its messages, and their bytes. */
#pragma once

#include "harness/input/setup.h"

typedef struct {
  int parts, devices; /* no devices: a projection */
  bool shares;        /* parts compete for a GPU or a core, so it says nothing of more hardware */
  bool is_tiny;       /* run only so that latency shows apart from bandwidth */
  double cells, part_cells, messages, bytes;
  double seconds, exchange_seconds; /* of a step; NaN if it was not verified */
} scaling_point;

typedef struct {
  bool is_fitted;
  double cell_seconds, latency, byte_seconds;
} scaling_model;

/* What a step trades. A mesh is modelled as a grid of boxes that each hold several cells. */
typedef struct {
  halo_shape halo;
  double box_cells, box_bytes;
  int stages;
} step_traffic;

/* The counts of a step. The reduction of the time step is a tree, one message deep for each doubling. */
scaling_point scaling_point_of(const partition *cut, const step_traffic *traffic);

/* Latency and bandwidth are fitted to the exchange times, by least squares of the relative error, with
 * neither cost below zero. The rest of the time gives the cost of a cell. */
scaling_model scaling_fit(const scaling_point *points, int count);

double scaling_predict(const scaling_model *model, const scaling_point *point);
