/* A latency and bandwidth model of one step: the largest part's cells, its messages, and their bytes. */
#pragma once

#include "domain/partition.h"

typedef struct {
  int parts, devices; /* no devices: a projection */
  bool shares;        /* parts compete for a GPU or a core, so it says nothing of more hardware */
  double cells, part_cells, messages, bytes;
  double seconds, exchange_seconds; /* of a step; NaN if it was not verified */
} scaling_point;

typedef struct {
  bool is_fitted;
  double cell_seconds, latency, byte_seconds;
} scaling_model;

/* The counts of a step. The reduction of the time step is a tree, one message deep for each doubling. */
scaling_point scaling_point_of(const partition *cut, const bool periodic[3], double cell_bytes, int stages);

/* The first point has one part, and fixes the cost of a cell. What the others take beyond that is fitted, by
 * least squares of the relative error, with neither cost below zero. */
scaling_model scaling_fit(const scaling_point *points, int count);

double scaling_predict(const scaling_model *model, const scaling_point *point);
