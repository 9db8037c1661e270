/* The ghosts beyond the four reflecting walls. */
#pragma once

#include "reference/cloverleaf/arrays.h"
#include "reference/physics/each.h"
#include "reference/physics/host.h"

enum { IN_CELLS, ALONG_X, ALONG_Y, THROUGH_X, THROUGH_Y };

/* Neighbouring arrays that get their ghosts at once: each is a scalar, a velocity or a flux. */
typedef struct {
  int first, count, kinds[MOST_IN_A_GROUP];
} array_group;

typedef struct {
  index64 source; /* counted within the whole grid */
  real sign;
} reflection;

/* Scalars mirror at the wall, as do nodes. Across its own direction a flux mirrors at the centre of the last
 * cell instead: the original does so, and its published results depend on it. */
INLINE reflection reflect(int kind, int axis, index64 at, index64 cells) {
  const int is_normal = kind == ALONG_X + axis || kind == THROUGH_X + axis, shift = kind == IN_CELLS;
  const index64 last = is_normal || kind == ALONG_X || kind == ALONG_Y ? cells : cells - 1;
  reflection found = {at, 1};
  if ((at >= 0 && at <= last) || at > last + CLOVERLEAF_DEPTH) return found;
  found.source = least_index(most_index(at < 0 ? -at - shift : 2 * last + shift - at, 0), last);
  found.sign = is_normal ? -1 : 1;
  return found;
}

/* A part's rim is the lines of points that may lie beyond a wall: its ghosts, and its last row and column,
 * which hold no cells. */
#define RIM_LINES (2 * CLOVERLEAF_DEPTH + 1)

INLINE box rim_range(part_place place) {
  box range = {{0, 0, 0},
               {most_index(place.points[0], place.points[1]) + 2L * CLOVERLEAF_DEPTH, 2L * RIM_LINES, 1}};
  return range;
}

/* Fills `count` points of a line of `rim_range`, after the exchange: a source may be a neighbour's, but is
 * never a ghost of a wall. If they are several, none lies beyond a wall that crosses the line. */
INLINE void reflect_rim_points(GLOBAL real *arrays, layout array, part_place place, array_group group,
                               index64 along, index64 count, index64 line) {
  const int is_row = line < RIM_LINES;
  const index64 layer = (is_row ? line : line - RIM_LINES) - CLOVERLEAF_DEPTH;
  const index64 across = layer < 0 ? layer : (is_row ? place.points[1] : place.points[0]) - 1 + layer;
  const index64 i = is_row ? along - CLOVERLEAF_DEPTH : across, j = is_row ? across : along,
                step = is_row ? 1 : array.stride[1];
  if (is_row ? i >= place.points[0] + CLOVERLEAF_DEPTH : j >= place.points[1] - 1) return;
  EACH (n, MOST_IN_A_GROUP) {
    if (n >= group.count) continue;
    reflection x = reflect(group.kinds[n], 0, place.first[0] + i, place.cells[0]),
               y = reflect(group.kinds[n], 1, place.first[1] + j, place.cells[1]);
    const index64 from = layout_index(array, x.source - place.first[0], y.source - place.first[1], 0),
                  to = layout_index(array, i, j, 0), start = (group.first + n) * array.size;
    for (index64 point = 0; point < count && from != to; point++)
      arrays[start + to + point * step] = x.sign * y.sign * arrays[start + from + point * step];
  }
}

INLINE array_group gas_group(void) {
  array_group group = {CELL_DENSITY, 2, {IN_CELLS, IN_CELLS}};
  return group;
}

INLINE array_group velocity_group(void) {
  array_group group = {VELOCITY_X, 2, {ALONG_X, ALONG_Y}};
  return group;
}

INLINE array_group stress_group(void) {
  array_group group = {STRESS, 1, {IN_CELLS}};
  return group;
}

INLINE array_group moved_group(void) {
  array_group group = {VOLUME_FLUX_X, 6, {THROUGH_X, THROUGH_Y, ALONG_X, ALONG_Y, IN_CELLS, IN_CELLS}};
  return group;
}

/* What a sweep's nodes need, once its cells are done. */
INLINE array_group swept_group(sweep s) {
  array_group first = {SWEPT_DENSITY, 3, {IN_CELLS, IN_CELLS, THROUGH_X + s.axis}};
  array_group second = {SECOND_MASS_FLUX, 5, {THROUGH_X + s.axis, ALONG_X, ALONG_Y, IN_CELLS, IN_CELLS}};
  return s.is_first ? first : second;
}
