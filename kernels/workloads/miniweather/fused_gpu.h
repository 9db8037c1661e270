/* The `fused` variant on a GPU: the three stages of a sweep in one pass over memory.
 *
 * A group holds a few lines of its tile along the sweep's axis, with a rim at both ends, which the stages use
 * up. Each item keeps a run of neighbouring cells in registers, and trades the ends of its run through local
 * memory, with two barriers a stage. */
#pragma once

#include "kernels/workloads/miniweather/arguments.h"

/* Loops run to this, since a bound that is constant only after inlining comes too late to unroll by on AMD.
 */
#define LONGEST_RUN (X_RUN > Z_RUN ? X_RUN : Z_RUN)

/* A plane has a slot for each item. There is one for each place in a run, and then one for fluxes. */
INLINE air get(LOCAL_POINTER const real *planes, int plane, int item) {
  air q;
  EACH (n, AIR_FIELDS) q.v[n] = planes[(plane * AIR_FIELDS + n) * ITEMS + item];
  return q;
}

INLINE void put(LOCAL_POINTER real *planes, int plane, int item, air q) {
  EACH (n, AIR_FIELDS) planes[(plane * AIR_FIELDS + n) * ITEMS + item] = q.v[n];
}

INLINE int clamped(int value, int least, int most) {
  return value < least ? least : value > most ? most : value;
}

/* An item's place in its group. Cells are counted along the line, from the start of the rim. */
typedef struct {
  int run, lines;      /* constants: the cells of an item, and the lines of a group */
  int line, turn;      /* its line, and its number along it */
  int last;            /* the end of the rim */
  int floor, ceiling;  /* the faces that are walls, or places beyond the rim */
  int lowest, highest; /* the cells between those, and within the rim */
} seat;

INLINE seat take_seat(box tile, sweep_parameters p, int axis, int run, int lines) {
  const index64 origin = tile.lower[1] - SWEEP_REACH;
  const int last = (int)box_extent(tile, axis) + 2 * SWEEP_REACH - 1;
  const int bottom = axis == 0 ? -1 : (int)most_index(p.floor - origin, -1),
            ceiling = axis == 0 ? last + 1 : (int)least_index(p.ceiling - origin, last + 1);
  const seat me = {
      run, lines, ITEM % lines, ITEM / lines, last, bottom, ceiling, bottom < 0 ? 0 : bottom, ceiling - 1};
  return me;
}

/* The cell `offset` from the start of this item's run. Past the group's ends it is some other cell, which
 * spoils only the rim. */
INLINE air get_nearby(LOCAL_POINTER const real *planes, seat me, int offset) {
  const int runs_away = (offset + STAGE_REACH * me.run) / me.run - STAGE_REACH;
  const int turn = clamped(me.turn + runs_away, 0, ITEMS / me.lines - 1);
  return get(planes, offset - runs_away * me.run, turn * me.lines + me.line);
}

/* `q` has this item's run from its third place on. This adds the two cells before and the one after, and
 * makes ghosts of those beyond a wall. */
INLINE void trade_cells(air *q, seat me, LOCAL_POINTER real *planes, GLOBAL const row_background *rows) {
  const int is_near_wall = me.floor >= 0 || me.ceiling <= me.last; /* the same for the whole group */
  EACH (n, LONGEST_RUN)
    if (n < me.run && (n == 0 || n >= me.run - 2 || is_near_wall)) put(planes, n, ITEM, q[2 + n]);
  BARRIER();
  EACH (n, LONGEST_RUN + 3)
    if (n < 2 || n == me.run + 2) q[n] = get_nearby(planes, me, n - 2);
  if (!is_near_wall) return;
  EACH (n, LONGEST_RUN + 3) {
    const int place = clamped(me.turn * me.run + n - 2, 0, me.last),
              within = clamped(place, me.lowest, me.highest);
    if (n < me.run + 3 && place != within)
      q[n] = wall_ghost(get(planes, within % me.run, within / me.run * me.lines + me.line),
                        rows[place].ghost_ratio);
  }
}

INLINE void take_stage(air *q, const air *start, seat me, LOCAL_POINTER real *planes,
                       GLOBAL const row_background *rows, stage_rates rates, int axis) {
  air flux[LONGEST_RUN + 1];
  trade_cells(q, me, planes, rows);
  EACH (n, LONGEST_RUN) {
    const int face = me.turn * me.run + n;
    if (n < me.run)
      flux[n] = face_flux(q[n], q[n + 1], q[n + 2], q[n + 3],
                          axis == 0 ? rows->centre : rows[face < me.last ? face : me.last].low_face, rates,
                          axis, axis == 1 && (face == me.floor || face == me.ceiling));
  }
  put(planes, me.run, ITEM, flux[0]);
  BARRIER();
  flux[me.run] = get(planes, me.run, ITEM + me.lines < ITEMS ? ITEM + me.lines : ITEM);
  EACH (n, LONGEST_RUN)
    if (n < me.run) q[2 + n] = after_stage(start[n], flux[n], flux[n + 1], q[2 + n].v[RHO], rates, axis);
}

INLINE void sweep(box tile, sweep_parameters p, sweep_buffers b, LOCAL_POINTER real *planes, int axis,
                  int run, int lines) {
  const seat me = take_seat(tile, p, axis, run, lines);
  const int first = me.turn * run, has_line = me.line < box_extent(tile, 1 - axis);
  const index64 origin = tile.lower[axis] - SWEEP_REACH,
                across = tile.lower[1 - axis] + (has_line ? me.line : 0);
  const index64 step = axis == 0 ? 1 : p.array.stride[1], size = p.array.size;
  const index64 line_start = p.array.origin + across * (axis == 0 ? p.array.stride[1] : 1);
  air start[LONGEST_RUN], q[LONGEST_RUN + 3];

  EACH (n, LONGEST_RUN) {
    index64 place = origin + clamped(first + n, me.lowest, me.highest);
    if (axis == 0 && p.wraps) place = wrapped(place, p.cells[0]);
    if (n < run) q[2 + n] = start[n] = load_air(b.start + line_start + place * step, size);
  }
  EACH (stage, SWEEP_STAGES)
    take_stage(q, start, me, planes, background_of(b.rows, axis == 0 ? across : origin), p.rates[stage],
               axis);
  EACH (n, LONGEST_RUN)
    if (n < run && has_line && first + n >= SWEEP_REACH && first + n <= me.last - SWEEP_REACH)
      store_air(b.output + line_start + (origin + first + n) * step, size, q[2 + n]);
}

#define SWEEP_KERNEL(name, axis, run, lines, groups_on_a_unit)                                               \
  KERNEL(name, ITEMS, groups_on_a_unit, sweep_parameters, sweep_buffers) {                                   \
    LOCAL real planes[((run) + 1) * AIR_FIELDS * ITEMS];                                                     \
    TAKE_BUFFERS(sweep_buffers);                                                                             \
    sweep(tile_at(launch, GROUP), p, b, planes, axis, run, lines);                                           \
  }

SWEEP_KERNEL(sweep_x, 0, X_RUN, 1, X_GROUPS)
SWEEP_KERNEL(sweep_z, 1, Z_RUN, Z_LINES, Z_GROUPS)
