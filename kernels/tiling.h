/* How a launch is cut into tiles: one for each GPU group, or each task of a CPU thread. */
#pragma once

#include "domain/box.h"

#define MOST_BUFFERS 8

typedef struct {
  box range;
  int tile[3], tiles[3];
} tiling;

/* Tiles are numbered in one dimension, the only one that no GPU limits to 65,535. */
INLINE box tile_at(tiling launch, unsigned number) {
  unsigned row = number / launch.tiles[0];
  box cells;
  cells.lower[0] = launch.range.lower[0] + (index64)(number % launch.tiles[0]) * launch.tile[0];
  cells.lower[1] = launch.range.lower[1] + (index64)(row % launch.tiles[1]) * launch.tile[1];
  cells.lower[2] = launch.range.lower[2] + (index64)(row / launch.tiles[1]) * launch.tile[2];
  cells.upper[0] = least_index(cells.lower[0] + launch.tile[0], launch.range.upper[0]);
  cells.upper[1] = least_index(cells.lower[1] + launch.tile[1], launch.range.upper[1]);
  cells.upper[2] = least_index(cells.lower[2] + launch.tile[2], launch.range.upper[2]);
  return cells;
}

INLINE index64 tile_count(tiling launch) {
  return (index64)launch.tiles[0] * launch.tiles[1] * launch.tiles[2];
}
