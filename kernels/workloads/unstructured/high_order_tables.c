/* Writes the tables of the option "+nxo", in the form that high_order_form.h gives. */
#include "kernels/workloads/unstructured/arrangement.h"

#include "domain/mesh_internal.h"

#include <string.h>

typedef struct {
  const arrangement *order;
  char *tables;
  bool has_groups;
} filling;

/* The last tile's spare lanes repeat the last cell. */
static int64_t stencil_place(const arrangement *order, int64_t spot) {
  const int64_t place = least_index(spot, order->part->stencils.cells - 1);
  return place < order->part->cells ? order->places[place] : place;
}

static int32_t member_in_tile(const arrangement *order, int64_t spot, int64_t member) {
  const eulermark_stencils *wide = &order->part->stencils;
  return spot_of(order, wide->places[stencil_place(order, spot) * wide->members + member]) -
         (int32_t)(spot - spot % STENCIL_TILE);
}

static bool have_same_members(const arrangement *order, int64_t tile, int64_t other) {
  for (int64_t lane = 0; lane < STENCIL_TILE; lane++)
    for (int member = 0; member < order->part->stencils.members; member++)
      if (member_in_tile(order, tile * STENCIL_TILE + lane, member) !=
          member_in_tile(order, other * STENCIL_TILE + lane, member))
        return false;
  return true;
}

static bool all_have_weights_of(const arrangement *order, int64_t tile, int64_t model) {
  const eulermark_stencils *wide = &order->part->stencils;
  const int64_t misfits = (int64_t)order->part->faces * wide->members, weights = misfits * wide->points,
                theirs = stencil_place(order, model * STENCIL_TILE);
  for (int64_t spot = tile * STENCIL_TILE; spot < (tile + 1) * STENCIL_TILE; spot++) {
    const int64_t own = stencil_place(order, spot);
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison): the bits are what must agree */
    if (memcmp(wide->weights + own * weights, wide->weights + theirs * weights, weights * sizeof(double)) !=
            0 ||
        memcmp(wide->misfits + own * misfits, wide->misfits + theirs * misfits, misfits * sizeof(float)) != 0)
      return false;
    /* NOLINTEND(bugprone-suspicious-memory-comparison) */
  }
  return true;
}

/* A tile holds one fine cell of several coarse ones. It may have the members of that cell in the group
 * before, and the weights of the last tile whose cells were all alike. */
bool high_order_share_tiles(arrangement *order, tile_models *stored, failure *why) {
  const int64_t tiles = order->at.stencils.padded_cells / STENCIL_TILE,
                in_a_group = (int64_t)order->part->refinement * order->part->refinement;
  if (!ALLOCATE(order->shared, tiles, why)) return false;
  *stored = (tile_models){0};
  for (int64_t tile = 0, alike = -1; tile < tiles; tile++) {
    shared_tile *own = &order->shared[tile];
    own->has_members = tile < in_a_group || !have_same_members(order, tile, tile - in_a_group);
    own->has_weights = alike < 0 || !all_have_weights_of(order, tile, alike);
    own->models.members = own->has_members ? stored->members++ : own[-in_a_group].models.members;
    own->models.weights = own->has_weights ? stored->weights++ : order->shared[alike].models.weights;
    if (own->has_weights && all_have_weights_of(order, tile, tile)) alike = tile;
  }
  return true;
}

static void put_weights(const filling *work, int64_t tile, int64_t lane, int64_t place, int face) {
  const eulermark_unstructured *part = work->order->part;
  const eulermark_stencils *wide = &part->stencils;
  const stencil_offsets *at = &work->order->at.stencils;
  const int64_t slot = place * part->faces + face;
  for (int member = 0; member < wide->members; member++) {
    for (int point = 0; point < wide->points; point++)
      put_reals(work->order, work->tables + at->weights,
                lane + weight_index(tile, face, point, member, part->faces, wide->points, wide->members,
                                    work->has_groups ? 0 : at->stream_tiles),
                1, wide->weights + (slot * wide->points + point) * wide->members + member, 1);
    ((float *)(work->tables +
               at->misfits))[lane + weight_index(tile, face, 0, member, part->faces, 1, wide->members,
                                                 work->has_groups ? 0 : at->stream_tiles)] =
        wide->misfits[slot * wide->members + member];
  }
}

static void put_slopes(const filling *work, int64_t spot, int64_t place) {
  const eulermark_unstructured *part = work->order->part;
  const stencil_offsets *at = &work->order->at.stencils;
  const int64_t slopes = 2L * part->faces * part->faces;
  for (int64_t n = 0; n < slopes && part->weights; n++)
    ((float *)(work->tables + at->slopes))[n * at->padded_cells + spot] = part->weights[place * slopes + n];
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

static void fill_tile(const filling *work, int64_t tile) {
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const stencil_offsets *at = &order->at.stencils;
  const shared_tile own =
      order->shared ? order->shared[tile] : (shared_tile){{(int)tile, (int)tile}, true, true};
  int32_t *members = (int32_t *)(work->tables + at->members) +
                     (int64_t)own.models.members * part->stencils.members * STENCIL_TILE;
  if (order->shared) ((tile_models *)(work->tables + at->models))[tile] = own.models;
  for (int64_t lane = 0, spot = tile * STENCIL_TILE; lane < STENCIL_TILE; lane++, spot++) {
    const int64_t place = stencil_place(order, spot);
    for (int64_t member = 0; member < part->stencils.members && own.has_members; member++)
      members[member * STENCIL_TILE + lane] = member_in_tile(order, spot, member);
    for (int face = 0; face < part->faces; face++) {
      if (own.has_weights) put_weights(work, own.models.weights, lane, place, face);
      if (spot < part->cells) put_sides(work, spot, place, face);
    }
    put_slopes(work, spot, place);
  }
}

static void fill_tiles(void *context, slice tiles) {
  for (int64_t tile = tiles.first; tile < tiles.end; tile++) fill_tile(context, tile);
}

void high_order_tables_fill(const arrangement *order, bool has_groups, char *tables) {
  enum { LEAST_TILES = 128 };
  each_slice(order->at.stencils.padded_cells / STENCIL_TILE, LEAST_TILES, fill_tiles,
             &(filling){order, tables, has_groups});
}
