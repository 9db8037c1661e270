#include "kernels/workloads/unstructured/arrangement.h"

#include "domain/bisection.h"
#include "domain/mesh_internal.h"
#include "domain/mesh_order.h"
#include "kernels/workloads/unstructured/cpu_block.h"

#include <stdlib.h>
#include <string.h>

/* A survey may overrun the shape by one cell's neighbours before it notices. */
enum { OVERRUN = MOST_FACES };

bool block_survey_open(block_survey *self, const arrangement *order, failure *why) {
  int buckets = 64, capacity = order->is_cached ? order->shape.places + OVERRUN : 0;
  while (buckets < 2 * capacity) buckets *= 2;
  *self = (block_survey){order, .bucket_mask = buckets - 1};
  if (!ALLOCATE(self->ring, capacity + buckets, why)) return false;
  self->buckets = self->ring + capacity;
  return true;
}

int32_t block_number_of(block_survey *self, int32_t spot) {
  block_header *block = self->block;
  if (!self->order->is_cached || (uint32_t)(spot - block->first_cell) < (uint32_t)block->cells)
    return spot - block->first_cell;
  uint32_t bucket = (uint32_t)spot * 0x9e3779b1U >> 16;
  while (self->buckets[bucket &= self->bucket_mask] && self->ring[self->buckets[bucket] - 1] != spot)
    bucket++;
  if (!self->buckets[bucket]) {
    self->ring[block->places - block->cells] = spot;
    self->buckets[bucket] = ++block->places - block->cells;
  }
  return block->cells + self->buckets[bucket] - 1;
}

static void meet_neighbours(block_survey *self, int32_t spot) {
  const arrangement *order = self->order;
  for (int slot = 0; slot < order->part->faces && spot < order->part->inner; slot++) {
    int32_t other = order->across[(int64_t)spot * order->part->faces + slot];
    if (other != EULERMARK_NO_FACE) block_number_of(self, other);
  }
}

bool block_survey_take(block_survey *self, block_header *block) {
  const arrangement *order = self->order;
  const eulermark_unstructured *part = order->part;
  bool second_order = part->limiter != EULERMARK_FIRST_ORDER;
  self->block = block;
  memset(self->buckets, 0, (self->bucket_mask + 1L) * sizeof *self->buckets);
  block->faces = block->outer_sides = 0;
  block->places = order->is_cached ? block->cells : (int)(part->places + part->ghost_count);
  for (int32_t spot = block->first_cell; spot < block->first_cell + block->cells; spot++) {
    for (int slot = 0; slot < part->faces; slot++) block->faces += block_owns_slot(order, block, spot, slot);
    if (!order->is_cached) continue;
    for (int slot = 0; slot < part->faces && order->has_side_numbers; slot++) {
      const int32_t other = order->across[(int64_t)spot * part->faces + slot];
      block->outer_sides +=
          other != EULERMARK_NO_FACE && (uint32_t)(other - block->first_cell) >= (uint32_t)block->cells;
    }
    meet_neighbours(self, spot);
    if (block->places > order->shape.places) return false;
  }
  block->rows = second_order ? block->places : 0;
  if (!order->is_cached) return true;
  for (int i = 0; i < block->rows - block->cells && block->places <= order->shape.places; i++)
    meet_neighbours(self, self->ring[i]);
  return block->faces <= order->shape.faces && block->rows <= order->shape.rows &&
         block->places <= order->shape.places &&
         (!order->has_side_numbers || own_sides(*block, part->faces) + block->outer_sides <= CPU_BLOCK_SIDES);
}

/* Ghosts of the halo's cells follow from those cells, and are never reached without them. */
static bool reads_halo(const block_survey *survey) {
  const eulermark_unstructured *part = survey->order->part;
  for (int i = 0; i < survey->block->places - survey->block->cells; i++)
    if (survey->ring[i] >= part->cells && survey->ring[i] < part->places) return true;
  return false;
}

static void renumber_slice(void *context, slice spots) {
  enum { AHEAD = 8 };
  arrangement *order = context;
  const eulermark_unstructured *part = order->part;
  for (int64_t spot = spots.first; spot < spots.end; spot++) {
    if (spot + AHEAD < part->cells)
      __builtin_prefetch(part->across + (int64_t)order->places[spot + AHEAD] * part->faces);
    int64_t place = spot < part->cells ? order->places[spot] : spot;
    for (int slot = 0; slot < part->faces; slot++)
      order->across[spot * part->faces + slot] = spot_of(order, part->across[place * part->faces + slot]);
  }
}

bool order_units(const eulermark_unstructured *part, int64_t each, int32_t *along, failure *why) {
  double(*centres)[3];
  if (!ALLOCATE(centres, part->cells / each, why)) return false;
  for (int64_t unit = 0; unit < part->cells / each; unit++)
    memcpy(centres[unit], part->centres[unit * each], sizeof *centres);
  bool ordered = curve_order(2, (const double(*)[3])centres, part->cells / each, along, why);
  free(centres);
  return ordered;
}

/* A tile of stencils takes the same fine cell of consecutive coarse ones, as far as those fill tiles. */
static bool interleave_coarse_cells(const eulermark_unstructured *part, int32_t *places, failure *why) {
  const int32_t each = part->refinement * part->refinement, count = (int32_t)(part->cells / each);
  int32_t *along = NULL;
  const bool ordered = ALLOCATE(along, count, why) && order_units(part, each, along, why);
  for (int32_t first = 0; ordered && first < count; first += STENCIL_TILE)
    for (int32_t cell = 0; cell < each; cell++)
      for (int32_t coarse = first; coarse < least_index(first + STENCIL_TILE, count); coarse++)
        *places++ = along[coarse] * each + cell;
  free(along);
  return ordered;
}

static bool renumber(arrangement *order, mesh_layout kind, int64_t groups, failure *why) {
  const eulermark_unstructured *part = order->part;
  if (!ALLOCATE(order->places, part->cells, why) || !ALLOCATE(order->spots, part->cells, why) ||
      !ALLOCATE(order->across, part->inner * part->faces, why) ||
      (kind == LAYOUT_BLOCKS && !bisection_order(part->centres, part->cells, groups, order->places, why)) ||
      (kind == LAYOUT_HIERARCHICAL && !interleave_coarse_cells(part, order->places, why)) ||
      (kind == LAYOUT_CURVE &&
       !curve_order(part->dimensions, part->centres, part->cells, order->places, why)))
    return false;
  for (int32_t spot = 0; spot < part->cells; spot++) {
    if (kind == LAYOUT_FILE) order->places[spot] = spot;
    order->spots[order->places[spot]] = spot;
  }
  each_slice(part->inner, LEAST_SLICE, renumber_slice, order);
  return true;
}

/* Blocks are noted at their first cells, so that threads need no list of their own. */
enum { NO_BLOCK, INTERIOR_BLOCK, EDGE_BLOCK };
typedef struct {
  unsigned kind : 2, rows : 15, places : 15;
  uint16_t cells, faces, outer_sides;
} block_note;

typedef struct {
  const arrangement *order;
  int64_t groups;
  block_note *notes;
  failure causes[MOST_HELPERS];
} cutting;

/* NOLINTNEXTLINE(misc-no-recursion): each level halves, and one cell always fits */
static void fit_block(cutting *work, block_survey *survey, int first, int count) {
  block_header block = {first, count, .faces = 0};
  if (block_survey_take(survey, &block)) {
    work->notes[first] = (block_note){reads_halo(survey) ? EDGE_BLOCK : INTERIOR_BLOCK,
                                      block.rows,
                                      block.places,
                                      (uint16_t)count,
                                      (uint16_t)block.faces,
                                      (uint16_t)block.outer_sides};
    return;
  }
  fit_block(work, survey, first, count / 2);
  fit_block(work, survey, first + count / 2, count - count / 2);
}

static void cut_slice(void *context, slice groups) {
  cutting *work = context;
  const int64_t cells = work->order->part->cells;
  block_survey survey;
  if (!block_survey_open(&survey, work->order, &work->causes[groups.number])) return;
  for (int64_t group = groups.first; group < groups.end; group++) {
    int64_t first = cells * group / work->groups, end = cells * (group + 1) / work->groups;
    fit_block(work, &survey, (int)first, (int)(end - first));
  }
  free(survey.ring);
}

static void list_blocks(arrangement *order, const block_note *notes, unsigned kind) {
  for (int first = 0; first < order->part->cells; first += notes[first].cells) {
    block_note note = notes[first];
    if (note.kind == kind)
      order->blocks[order->block_count++] = (block_header){
          first, note.cells, note.rows, note.places, note.faces, .outer_sides = note.outer_sides};
  }
}

static bool cut_blocks(arrangement *order, int64_t groups, failure *why) {
  const int64_t cells = order->part->cells;
  cutting work = {order, groups, calloc((size_t)cells, sizeof(block_note)), {{0}}};
  if (!work.notes) return FAIL(why, FAILURE_INPUT, "out of memory");
  each_slice(groups, LEAST_SLICE / order->shape.cells + 1, cut_slice, &work);
  bool cut = true;
  for (int i = 0; i < MOST_HELPERS && cut; i++)
    if (!(cut = !work.causes[i].kind)) *why = work.causes[i];
  int64_t count = 0;
  for (int64_t first = 0; cut && first < cells; first += work.notes[first].cells) count++;
  if ((cut = cut && ALLOCATE(order->blocks, count, why))) {
    list_blocks(order, work.notes, INTERIOR_BLOCK);
    order->interior_count = order->block_count;
    list_blocks(order, work.notes, EDGE_BLOCK);
  }
  free(work.notes);
  return cut;
}

static bool make_one_block(arrangement *order, failure *why) {
  block_survey survey;
  if (!ALLOCATE(order->blocks, 1, why) || !block_survey_open(&survey, order, why)) return false;
  order->blocks[order->block_count++] = (block_header){0, (int)order->part->cells, .faces = 0};
  block_survey_take(&survey, order->blocks);
  free(survey.ring);
  return true;
}

static int64_t reserve(arrangement *order, int64_t count, int64_t bytes_each) {
  enum { ALIGNMENT = 256 };
  int64_t offset = order->table_bytes;
  order->table_bytes += divide_up(count * bytes_each, ALIGNMENT) * ALIGNMENT;
  return offset;
}

static bool place_stencils(arrangement *order, bool shares, failure *why) {
  const eulermark_unstructured *part = order->part;
  stencil_offsets *at = &order->at.stencils;
  at->cells = part->stencils.cells;
  at->padded_cells = divide_up(at->cells, STENCIL_TILE) * STENCIL_TILE;
  at->sides = divide_up(at->padded_cells * part->faces + part->ghost_count, 32) * 32;
  const int tiles = (int)(at->padded_cells / STENCIL_TILE);
  tile_models stored = {tiles, tiles};
  if (shares && !high_order_share_tiles(order, &stored, why)) return false;
  const int64_t members = (int64_t)STENCIL_TILE * part->stencils.members, weights = members * part->faces;
  at->stream_tiles = stored.weights |= 1;
  at->members = reserve(order, stored.members * members, sizeof(int32_t));
  at->weights = reserve(order, stored.weights * weights * part->stencils.points, order->real_bytes);
  at->misfits = reserve(order, stored.weights * weights, sizeof(float));
  at->slopes =
      reserve(order, part->weights ? 2 * at->padded_cells * part->faces * part->faces : 0, sizeof(float));
  if (shares) at->models = reserve(order, tiles, sizeof(tile_models));
  return true;
}

static void place_tables(arrangement *order) {
  const eulermark_unstructured *part = order->part;
  int64_t faces = 0, rows = 0, rings = 0, sides = 0, outer_sides = 0, number = order->shape.number_bytes;
  for (block_header *block = order->blocks; block < order->blocks + order->block_count; block++) {
    block->first_face = (int)faces;
    block->first_row = (int)rows;
    block->first_ring = (int)rings;
    block->first_side = (int)sides;
    block->first_outer_side = (int)outer_sides;
    outer_sides += padded_faces(block->outer_sides);
    sides += order->has_side_numbers ? own_sides(*block, part->faces) + padded_faces(block->outer_sides) : 0;
    faces += padded_faces(block->faces);
    rows += block->rows;
    rings += order->is_cached ? padded_faces(block->places - block->cells) : 0;
  }
  table_offsets *at = &order->at;
  at->padded_cells = divide_up(part->cells + FACE_PADDING, 64) * 64;
  at->headers = reserve(order, order->block_count, sizeof(block_header));
  at->ring_places = reserve(order, rings, sizeof(int32_t));
  at->neighbours = reserve(order, rows * part->faces, number);
  at->sides = reserve(order, 2 * faces, number);
  at->frames = reserve(order, (part->dimensions + 1) * faces, order->real_bytes);
  if (!order->has_side_numbers) sides = part->weights && !unstructured_is_high_order(part) ? 2 * faces : 0;
  at->weights = reserve(order, 2L * part->faces * sides, sizeof(float));
  at->outer_sides = reserve(order, 2 * outer_sides, sizeof(int32_t));
  at->cell_faces = reserve(order, part->faces * at->padded_cells, number);
  at->sizes = reserve(order, (part->dimensions + 1) * at->padded_cells, order->real_bytes);
}

bool arrangement_create(const eulermark_problem *problem, const device_choice *choice, arrangement *order,
                        failure *why) {
  *order = (arrangement){problem->details,
                         problem->real_bytes,
                         caches_blocks(problem->details, choice),
                         unstructured_block_shape(problem, choice),
                         numbers_sides(problem->details, choice),
                         .places = NULL};
  int64_t groups = divide_up(order->part->cells, order->shape.cells);
  if (!renumber(order, choice->layout, groups, why) ||
      !(order->is_cached ? cut_blocks(order, groups, why) : make_one_block(order, why)))
    return false;
  place_tables(order);
  return !unstructured_is_high_order(order->part) ||
         place_stencils(order, choice->layout == LAYOUT_HIERARCHICAL, why);
}

void arrangement_release(arrangement *order) {
  free(order->places);
  free(order->spots);
  free(order->across);
  free(order->blocks);
  free(order->shared);
}
