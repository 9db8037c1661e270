/* Writes the tables of the option "+nxo", in the form that high_order_form.h gives. */
#include "kernels/workloads/unstructured/arrangement.h"

#include "domain/mesh_internal.h"

#include <string.h>

typedef struct {
  const arrangement *order;
  char *tables;
  bool has_groups;
} filling;

static void put_weights(const filling *work, int64_t spot, int64_t place, int face) {
  const eulermark_unstructured *part = work->order->part;
  const eulermark_stencils *wide = &part->stencils;
  const stencil_offsets *at = &work->order->at.stencils;
  const int64_t slot = place * part->faces + face, tile = spot / STENCIL_TILE, lane = spot % STENCIL_TILE,
                slopes = 2L * part->faces;
  for (int member = 0; member < wide->members; member++) {
    for (int point = 0; point < wide->points; point++) {
      double weight = wide->weights[(slot * wide->points + point) * wide->members + member];
      int64_t index = lane + weight_index(tile, face, point, member, part->faces, wide->points, wide->members,
                                          work->has_groups);
      if (work->order->real_bytes == 8)
        ((double *)(work->tables + at->weights))[index] = weight;
      else
        ((float *)(work->tables + at->weights))[index] = (float)weight;
    }
    ((float *)(work->tables + at->misfits))[lane + weight_index(tile, face, 0, member, part->faces, 1,
                                                                wide->members, work->has_groups)] =
        wide->misfits[slot * wide->members + member];
  }
  for (int n = 0; n < slopes && part->weights; n++)
    ((float *)(work->tables + at->slopes))[(face * slopes + n) * at->padded_cells + spot] =
        part->weights[slot * slopes + n];
}

/* Each face is renumbered by one own cell: its first side, if that is one. */
static void put_sides(const filling *work, int64_t spot, int64_t place, int face) {
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const table_offsets *at = &order->at;
  const int back = part->back[place * part->faces + face], own = back / EULERMARK_SECOND_SIDE;
  const int64_t other = order->across[spot * part->faces + face];
  if (own && other < part->cells) return;
  int64_t numbers[2];
  numbers[own] = side_of(spot, face, part->faces);
  numbers[!own] = other < part->places ? side_of(other, back % EULERMARK_SECOND_SIDE, part->faces)
                                       : at->stencils.padded_cells * part->faces + other - part->places;
  int32_t code = ((const int32_t *)(work->tables + at->cell_faces))[face * at->padded_cells + spot],
          *first = (int32_t *)(work->tables + at->sides) + code / 4,
          *second = first + padded_faces(order->blocks->faces);
  *first = (int32_t)numbers[0];
  *second = (int32_t)(2 * numbers[1] + *second % 2);
}

/* The last tile's spare lanes repeat the last cell. */
static void fill_tiles(void *context, slice tiles) {
  const filling *work = context;
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const eulermark_stencils *wide = &part->stencils;
  for (int64_t spot = tiles.first * STENCIL_TILE; spot < tiles.end * STENCIL_TILE; spot++) {
    int64_t place = least_index(spot, wide->cells - 1);
    if (place < part->cells) place = order->places[place];
    int32_t *members = (int32_t *)(work->tables + order->at.stencils.members) +
                       spot / STENCIL_TILE * wide->members * STENCIL_TILE + spot % STENCIL_TILE;
    for (int64_t member = 0; member < wide->members; member++)
      members[member * STENCIL_TILE] = spot_of(order, wide->places[place * wide->members + member]);
    for (int face = 0; face < part->faces; face++) {
      put_weights(work, spot, place, face);
      if (spot < part->cells) put_sides(work, spot, place, face);
    }
  }
}

void high_order_tables_fill(const arrangement *order, bool has_groups, char *tables) {
  enum { LEAST_TILES = 128 };
  each_slice(order->at.stencils.padded_cells / STENCIL_TILE, LEAST_TILES, fill_tiles,
             &(filling){order, tables, has_groups});
}
