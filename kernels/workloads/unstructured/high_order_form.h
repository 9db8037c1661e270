/* How the tables of the option "+nxo" lie in a device's memory. Both the kernels and the host include this.
 *
 * Cells with stencils go in tiles of STENCIL_TILE. A side is one face of one such cell: a tile's sides are
 * numbered face by face, so that a warp shares its cells' members and reads its weights in one piece. The
 * ghosts' sides come last. The table `sides` holds these numbers in place of the cells'. */
#pragma once

#include "domain/box.h"

#define STENCIL_TILE 8

/* Which tile's worth of each table a tile reads. In the hierarchical layout many read the same. */
typedef struct {
  int members, weights;
} tile_models;

/* The first five are byte offsets among the other tables. */
typedef struct {
  index64 members; /* int: for each tile, member and cell; counted from the tile's first cell */
  index64 weights; /* real: see `weight_index` */
  index64 misfits; /* float: the same, with one point */
  index64 slopes;  /* float: for each face, MUSCL's weights, each for `padded_cells` */
  index64 models;  /* tile_models; the offset is 0 if each tile reads its own */
  index64 cells, padded_cells, sides;
  index64 stream_tiles; /* odd, which keeps the streams in different sets of the cache */
} stencil_offsets;

INLINE index64 side_of(index64 cell, int face, int faces) {
  return (cell / STENCIL_TILE * faces + face) * STENCIL_TILE + cell % STENCIL_TILE;
}

/* Where a tile's weights of one member at one point start. A GPU's group takes all of a member's at once, and
 * gives 0 for `stream_tiles`. A CPU has a stream of that many tiles for each point, since it fetches several
 * streams faster than one. */
INLINE index64 weight_index(index64 tile, int face, int point, int member, int faces, int points, int members,
                            index64 stream_tiles) {
  return STENCIL_TILE * (stream_tiles
                             ? ((face * points + point) * stream_tiles + tile) * members + member
                             : tile * faces * points * members + ((member * points + point) * faces + face));
}
