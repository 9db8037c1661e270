/* Writes the tables of the 2.5D layout, from the first layer of the part's description. */
#include "kernels/workloads/unstructured/patterns.h"

#include "domain/mesh_internal.h"
#include "reference/unstructured/unstructured.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const arrangement *order;
  pattern_tables *made;
  int32_t *columns; /* the base cells, in the device's order */
  int32_t *rows;    /* of each place; a column's is that of its first layer */
  int32_t *layers;  /* of each place; -1 until it is known */
  int64_t row_count;
} extrusion;

/* A cell across a face of the plane lies in the same layer, and a column is in the halo whole or not at all.
 * So each layer meets the other columns in the same order. */
static bool number_rows(extrusion *work, failure *why) {
  const eulermark_unstructured *part = work->order->part;
  const int64_t own = part->cells / part->layers,
                others = (part->places + part->ghost_count - part->cells) / part->layers;
  int32_t *queue;
  if (!ALLOCATE(queue, own + others, why)) return false;
  memset(work->layers, -1, (part->places + part->ghost_count) * sizeof *work->layers);
  for (int32_t layer = 0; layer < part->layers; layer++) {
    for (work->row_count = 0; work->row_count < own; work->row_count++) {
      int32_t place = queue[work->row_count] = work->columns[work->row_count] * part->layers + layer;
      work->rows[place] = (int32_t)work->row_count;
      work->layers[place] = layer;
    }
    for (int64_t row = 0; row < work->row_count && others > 0; row++)
      for (int slot = 0; slot < part->base_faces && queue[row] < part->inner; slot++) {
        int32_t other = part->across[(int64_t)queue[row] * part->faces + slot];
        if (other == EULERMARK_NO_FACE || other < part->cells || work->layers[other] >= 0) continue;
        work->rows[other] = (int32_t)work->row_count;
        work->layers[other] = layer;
        queue[work->row_count++] = other;
      }
  }
  free(queue);
  return true;
}

static bool holds_face(const eulermark_unstructured *part, int64_t slot) {
  return part->across[slot] != EULERMARK_NO_FACE &&
         (!(part->back[slot] & EULERMARK_SECOND_SIDE) || part->across[slot] >= part->cells);
}

/* A ghost gets the stencil of a cell that has no polynomial. */
static void put_stencil(const extrusion *work, int64_t side, int64_t place, int face) {
  const eulermark_unstructured *part = work->order->part;
  const eulermark_stencils *wide = &part->stencils;
  const extruded_offsets *at = &work->made->extruded;
  const bool has_stencil = place < wide->cells;
  const int64_t slot = has_stencil ? unstructured_stencil_slot(part, place, face) : 0;
  for (int64_t member = 0, entry = side * wide->members; member < wide->members; member++, entry++) {
    double weights[PLANE_SUMS] = {0};
    for (int sum = 0; sum < PLANE_SUMS && has_stencil; sum++)
      weights[sum] = sum < PLANE_POINTS ? wide->weights[(slot * PLANE_POINTS + sum) * wide->members + member]
                                        : wide->misfits[slot * wide->members + member];
    put_reals(work->order, work->made->tables + at->weights, entry * PLANE_SUMS, 1, weights, PLANE_SUMS);
    ((int32_t *)(work->made->tables + at->members))[entry] =
        work->rows[has_stencil ? wide->places[place * wide->members + member] : place];
  }
}

static void put_plane_face(const extrusion *work, int64_t slot, int64_t face) {
  const eulermark_unstructured *part = work->order->part;
  const extruded_offsets *at = &work->made->extruded;
  char *tables = work->made->tables;
  face_sides sides = sides_of_slot(part, slot);
  plane_face *entry = (plane_face *)(tables + at->faces) + face;
  *entry = (plane_face){.is_wall = sides.is_wall};
  for (int side = 0; side < 2; side++) {
    int64_t place = sides.places[side];
    entry->sides[side] = work->rows[place];
    for (int k = 0; k < PLANE_SLOTS; k++) {
      bool has_slopes = part->weights && sides.slots[side] >= 0 && k < part->base_faces;
      int32_t other = has_slopes ? part->across[place * part->faces + k] : EULERMARK_NO_FACE;
      entry->neighbours[side][k] = work->rows[other == EULERMARK_NO_FACE ? place : other];
      for (int slope = 0; slope < 2 && has_slopes; slope++)
        entry->weights[side][slope][k] = part->weights[(2 * sides.slots[side] + slope) * part->faces + k];
    }
    if (unstructured_is_high_order(part))
      put_stencil(work, 2 * face + side, place, (int)(sides.slots[side] % part->faces));
    if (place < part->cells)
      ((int32_t *)(tables + at->column_faces))[(int64_t)PLANE_SLOTS * work->rows[place] +
                                               sides.slots[side] % part->faces] =
          face_code(face, side ? -1 : 1);
  }
  put_reals(work->order, tables + at->frames, 4 * face, 1, sides.frame, 4);
}

static void fill_columns(const extrusion *work) {
  const eulermark_unstructured *part = work->order->part;
  const extruded_offsets *at = &work->made->extruded;
  char *tables = work->made->tables;
  for (int64_t row = 0, face = 0; row < part->cells / part->layers; row++) {
    int64_t place = (int64_t)work->columns[row] * part->layers, first = place * part->faces;
    double values[4];
    for (int slot = 0; slot < PLANE_SLOTS; slot++) {
      if (slot >= part->base_faces || part->across[first + slot] == EULERMARK_NO_FACE)
        ((int32_t *)(tables + at->column_faces))[PLANE_SLOTS * row + slot] =
            face_code(at->plane_faces + row, 0);
      else if (holds_face(part, first + slot))
        put_plane_face(work, first + slot, face++);
    }
    unstructured_frame(part, first + part->base_faces + 1, values);
    put_reals(work->order, tables + at->frames, 4 * (at->plane_faces + row), 1, values, 4);
    unstructured_size(part, place, values);
    put_reals(work->order, tables + at->sizes, 4 * row, 1, values, 4);
  }
}

/* With no table it only counts. */
static int64_t list_copies(const extrusion *work, int32_t *pairs) {
  const eulermark_unstructured *part = work->order->part;
  const int64_t layers = part->layers, pitch = work->made->extruded.pitch, reach = work->made->extruded.reach;
  int64_t count = 0;
  for (int64_t place = 0; place < part->places + part->ghost_count; place++) {
    int64_t layer = work->layers[place];
    if (place < part->cells && layer >= reach && layer < layers - reach) continue;
    for (int64_t image = layer - (layer + reach) / layers * layers; image < layers + reach; image += layers) {
      if (place < part->cells && image == layer) continue;
      if (pairs) pairs[2 * count] = (int32_t)(work->rows[place] * pitch + SPAN_MARGIN + image);
      if (pairs) pairs[2 * count + 1] = spot_of(work->order, place);
      count++;
    }
  }
  return count;
}

static bool make_tables(extrusion *work, failure *why) {
  const eulermark_unstructured *part = work->order->part;
  const int64_t own = part->cells / part->layers, real_bytes = work->order->real_bytes;
  pattern_tables *made = work->made;
  extruded_offsets *at = &made->extruded;
  *at = (extruded_offsets){.layers = part->layers, .reach = unstructured_is_high_order(part) ? 3 : 2};
  at->pitch = divide_up(at->layers + at->reach, SPAN_MARGIN) * SPAN_MARGIN + SPAN_MARGIN;
  for (int64_t column = 0; column < own; column++)
    for (int slot = 0; slot < part->base_faces; slot++)
      at->plane_faces += holds_face(part, column * part->layers * part->faces + slot);
  /* Spare SIMD lanes read past the last row. */
  at->primitive_spacing = (divide_up(work->row_count * at->pitch + FACE_PADDING, 32) | 1) * 32;
  made->primitive_count = (1 + unstructured_is_high_order(part)) * at->primitive_spacing;
  made->flux_count = at->flux_spacing = (divide_up((at->plane_faces + own) * at->pitch, 32) | 1) * 32;
  if (at->primitive_spacing > INT32_MAX)
    return FAIL(why, FAILURE_INPUT, "a part of this mesh is too large for 32-bit numbers; use more --parts");
  made->copy_count = list_copies(work, NULL);
  at->faces = reserve_table(made, at->plane_faces, sizeof(plane_face));
  at->frames = reserve_table(made, 4 * (at->plane_faces + own), real_bytes);
  at->column_faces = reserve_table(made, PLANE_SLOTS * own, sizeof(int32_t));
  at->sizes = reserve_table(made, 4 * own, real_bytes);
  at->copies = reserve_table(made, 2 * made->copy_count, sizeof(int32_t));
  at->members = reserve_table(made, 2 * at->plane_faces * part->stencils.members, sizeof(int32_t));
  at->weights = reserve_table(made, 2 * at->plane_faces * part->stencils.members * PLANE_SUMS, real_bytes);
  if (!ALLOCATE(made->tables, made->table_bytes, why)) return false;
  fill_columns(work);
  list_copies(work, (int32_t *)(made->tables + at->copies));
  return true;
}

bool extruded_arrange(arrangement *order, pattern_tables *made, failure *why) {
  const eulermark_unstructured *part = order->part;
  const int64_t places = part->places + part->ghost_count;
  extrusion work = {order, made, .row_count = 0};
  bool arranged = ALLOCATE(order->spots, part->cells, why) &&
                  ALLOCATE(work.columns, part->cells / part->layers, why) &&
                  ALLOCATE(work.rows, places, why) && ALLOCATE(work.layers, places, why) &&
                  order_units(part, part->layers, work.columns, why) && number_rows(&work, why);
  for (int64_t place = 0; arranged && place < part->cells; place++)
    order->spots[place] = work.rows[place] * part->layers + work.layers[place];
  arranged = arranged && make_tables(&work, why);
  free(work.columns);
  free(work.rows);
  free(work.layers);
  return arranged;
}
