/* Writes an arrangement's tables, in the form that table_form.h gives. */
#include "kernels/workloads/unstructured/arrangement.h"

#include "domain/mesh_internal.h"
#include "kernels/workloads/unstructured/cpu_block.h"
#include "reference/unstructured/unstructured.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const arrangement *order;
  char *tables;
  failure causes[MOST_HELPERS];
} filling;

static void put_number(const filling *work, int64_t table, int64_t index, int32_t value) {
  if (work->order->shape.number_bytes == 2)
    ((uint16_t *)(work->tables + table))[index] = (uint16_t)value;
  else
    ((int32_t *)(work->tables + table))[index] = value;
}

static int32_t get_number(const filling *work, int64_t table, int64_t index) {
  return work->order->shape.number_bytes == 2 ? ((uint16_t *)(work->tables + table))[index]
                                              : ((int32_t *)(work->tables + table))[index];
}

face_sides sides_of_slot(const eulermark_unstructured *part, int64_t slot) {
  int32_t other = part->across[slot];
  int own = part->back[slot] / EULERMARK_SECOND_SIDE;
  face_sides sides = {.own = own, .is_wall = unstructured_is_wall(part, other)};
  sides.places[own] = slot / part->faces;
  sides.places[!own] = other;
  sides.slots[own] = slot;
  sides.slots[!own] = other < part->inner ? unstructured_slot_across(part, slot) : -1;
  unstructured_frame(part, slot, sides.frame);
  for (int axis = 0; axis < part->dimensions && own; axis++) sides.frame[axis] = -sides.frame[axis];
  return sides;
}

/* A slot's weights, or zeros for -1, in a run of `stride` sides that starts at `first_side`. */
static void put_weights(const filling *work, int64_t slot, int64_t first_side, int64_t index,
                        int64_t stride) {
  const int64_t each = 2L * work->order->part->faces;
  float *weights = (float *)(work->tables + work->order->at.weights) + each * first_side + index;
  for (int64_t n = 0; n < each; n++)
    weights[n * stride] = slot < 0 ? 0 : work->order->part->weights[slot * each + n];
}

static void put_face(const filling *work, const block_header *block, int64_t face, const int32_t numbers[2],
                     const face_sides *entry) {
  const eulermark_unstructured *part = work->order->part;
  const table_offsets *at = &work->order->at;
  const int64_t first = block->first_face, stride = padded_faces(block->faces);
  put_number(work, at->sides, 2 * first + face, numbers[0]);
  put_number(work, at->sides, 2 * first + stride + face, 2 * numbers[1] + entry->is_wall);
  put_reals(work->order, work->tables + at->frames, (part->dimensions + 1) * first + face, stride,
            entry->frame, part->dimensions + 1);
  if (!part->weights || unstructured_is_high_order(part) || work->order->has_side_numbers) return;
  for (int side = 0; side < 2; side++)
    put_weights(work, entry->slots[side], 2 * first + side * stride, face, stride);
}

/* Of a block that numbers its sides. `outer` counts the outer ones so far. */
static int32_t number_side(const filling *work, const block_header *block, int32_t cell, int32_t faced,
                           int64_t slot, int *outer) {
  const int slots = work->order->part->faces;
  if (cell < block->cells) return (int32_t)(slot % slots * padded_faces(block->cells) + cell);
  const int64_t stride = padded_faces(block->outer_sides), first = own_sides(*block, slots);
  int32_t *cells =
      (int32_t *)(work->tables + work->order->at.outer_sides) + 2L * block->first_outer_side + *outer;
  cells[0] = cell;
  cells[stride] = faced;
  put_weights(work, slot, block->first_side + first, *outer, stride);
  return (int32_t)(first + (*outer)++);
}

/* The spare lanes get no weights. */
static void finish_sides(const filling *work, const block_header *block) {
  const arrangement *order = work->order;
  const int64_t slots = order->part->faces, stride = padded_faces(block->cells);
  for (int64_t cell = 0; cell < stride; cell++) {
    const int64_t first = cell - cell % CHUNK, count = least_index(CHUNK, stride - first);
    for (int64_t slot = 0; slot < slots; slot++)
      put_weights(work, cell < block->cells ? order->places[block->first_cell + cell] * slots + slot : -1,
                  block->first_side + first * slots + slot * count, cell - first, count);
  }
  for (int outer = block->outer_sides; outer < padded_faces(block->outer_sides);)
    number_side(work, block, block->cells, 0, -1, &outer);
}

static int64_t place_at(const arrangement *order, int32_t spot) {
  return spot < order->part->cells ? order->places[spot] : spot;
}

/* Writes a face, and its code in the own cells on both sides. */
static void add_face(const filling *work, block_survey *survey, int32_t spot, int slot, int64_t face,
                     int *outer) {
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const block_header *block = survey->block;
  int64_t own_slot = place_at(order, spot) * part->faces + slot;
  int32_t other = order->across[(int64_t)spot * part->faces + slot];
  face_sides sides = sides_of_slot(part, own_slot);
  int back = part->back[own_slot] % EULERMARK_SECOND_SIDE, own = sides.own;
  int32_t numbers[2];
  numbers[own] = spot - block->first_cell;
  numbers[!own] = block_number_of(survey, other);
  int32_t listed[2] = {numbers[0], numbers[1]};
  for (int side = 0; side < 2 && order->has_side_numbers; side++)
    listed[side] = number_side(work, block, numbers[side], numbers[!side], sides.slots[side], outer);
  put_face(work, block, face, listed, &sides);
  put_number(work, order->at.cell_faces, slot * order->at.padded_cells + spot, face_code(face, own ? -1 : 1));
  if (numbers[!own] < block->cells)
    put_number(work, order->at.cell_faces, back * order->at.padded_cells + other,
               face_code(face, own ? 1 : -1));
}

/* The part's arrays are in the file's order, which may be any. */
static void prefetch_cell(const arrangement *order, int32_t spot) {
  const eulermark_unstructured *part = order->part;
  int64_t place = order->places[spot], slot = place * part->faces;
  __builtin_prefetch(part->back + slot);
  __builtin_prefetch(part->volumes + place);
  for (int face = 0; face < part->faces; face++) {
    int32_t other = order->across[(int64_t)spot * part->faces + face];
    __builtin_prefetch(part->areas + slot + face);
    if (!part->weights || other < 0 || other >= part->inner) continue;
    const float *beyond = part->weights + place_at(order, other) * 2 * part->faces * part->faces;
    __builtin_prefetch(beyond);
    __builtin_prefetch(beyond + 2L * part->faces * part->faces - 1);
  }
}

static void fill_cells(const filling *work, block_survey *survey) {
  enum { AHEAD = 6 };
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const table_offsets *at = &order->at;
  const block_header *block = survey->block;
  int64_t face = 0;
  int outer = 0;
  for (int32_t spot = block->first_cell; spot < block->first_cell + block->cells; spot++) {
    if (spot + AHEAD < part->cells) prefetch_cell(order, spot + AHEAD);
    for (int slot = 0; slot < part->faces; slot++) {
      if (block_owns_slot(order, block, spot, slot)) add_face(work, survey, spot, slot, face++, &outer);
    }
    for (int slot = 0; slot < part->faces; slot++)
      if (order->across[(int64_t)spot * part->faces + slot] == EULERMARK_NO_FACE)
        put_number(work, at->cell_faces, slot * at->padded_cells + spot,
                   face_code(get_number(work, at->cell_faces, spot) / 4, 0));
    double size[4];
    unstructured_size(part, order->places[spot], size);
    put_reals(order, work->tables + at->sizes, spot, at->padded_cells, size, part->dimensions + 1);
  }
  for (; face < padded_faces(block->faces); face++)
    put_face(work, block, face, (const int32_t[2]){0}, &(face_sides){.slots = {-1, -1}, .frame = {1}});
  if (order->has_side_numbers) finish_sides(work, block);
}

static void fill_rings(const filling *work, block_survey *survey) {
  const arrangement *order = work->order;
  const eulermark_unstructured *part = order->part;
  const block_header *block = survey->block;
  for (int32_t row = 0; row < block->rows; row++) {
    int32_t spot =
        row < block->cells || !order->is_cached ? block->first_cell + row : survey->ring[row - block->cells];
    for (int slot = 0; slot < part->faces; slot++) {
      int32_t other =
          spot < part->inner ? order->across[(int64_t)spot * part->faces + slot] : EULERMARK_NO_FACE;
      put_number(work, order->at.neighbours, ((int64_t)block->first_row + row) * part->faces + slot,
                 other == EULERMARK_NO_FACE ? row : block_number_of(survey, other));
    }
  }
  int32_t *ring = (int32_t *)(work->tables + order->at.ring_places) + block->first_ring;
  for (int i = 0, count = block->places - block->cells; order->is_cached && i < padded_faces(count); i++)
    ring[i] = i < count ? survey->ring[i] : block->first_cell;
}

static void fill_slice(void *context, slice blocks) {
  filling *work = context;
  block_survey survey;
  if (!block_survey_open(&survey, work->order, &work->causes[blocks.number])) return;
  for (int64_t number = blocks.first; number < blocks.end; number++) {
    block_header block = work->order->blocks[number];
    block_survey_take(&survey, &block);
    fill_cells(work, &survey);
    fill_rings(work, &survey);
  }
  free(survey.ring);
}

bool tables_fill(const arrangement *order, char *tables, failure *why) {
  const eulermark_unstructured *part = order->part;
  filling work = {order, tables, {{0}}};
  memcpy(tables + order->at.headers, order->blocks, order->block_count * sizeof *order->blocks);
  /* Spare SIMD lanes read past the last cell. */
  for (int slot = 0; slot < part->faces; slot++)
    for (int64_t spot = part->cells; spot < order->at.padded_cells; spot++)
      put_number(&work, order->at.cell_faces, slot * order->at.padded_cells + spot, face_code(0, 0));
  each_slice(order->block_count, LEAST_SLICE / order->shape.cells + 1, fill_slice, &work);
  for (int i = 0; i < MOST_HELPERS; i++)
    if (work.causes[i].kind) {
      *why = work.causes[i];
      return false;
    }
  return true;
}
