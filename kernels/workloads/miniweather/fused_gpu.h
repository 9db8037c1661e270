/* The `fused` variant on a GPU: the three stages of a sweep in one pass over memory.
 *
 * A group holds a few lines of its tile along the sweep's axis, with a rim at both ends, which the stages use
 * up. Each item keeps a run of neighbouring cells in registers, and trades the ends of its run through local
 * memory, with two barriers a stage. */
#pragma once

#include "kernels/workloads/miniweather/arguments.h"

#define LONGEST_RUN (X_RUN > Z_RUN ? X_RUN : Z_RUN)

/* A bound that is constant only after inlining comes too late for some compilers to unroll by. */
#define EACH_UP_TO(n, count)                                                                                 \
  EACH (n, LONGEST_RUN + 3)                                                                                  \
    if (n < (count))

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

/* An item's place in its group. Cells are counted along the line from the start of the rim. */
typedef struct {
  int axis, run, lines; /* constants */
  int line, turn, turns;
  int floor, ceiling;
} seat;

/* The cell `offset` from the start of this item's run. Past the group's ends it is some other cell, which
 * spoils only the rim. */
INLINE air get_nearby(LOCAL_POINTER const real *planes, seat me, int offset) {
  const int runs_away = (offset + STAGE_REACH * me.run) / me.run - STAGE_REACH;
  return get(planes, offset - runs_away * me.run,
             clamped(me.turn + runs_away, 0, me.turns - 1) * me.lines + me.line);
}

INLINE void sweep(box tile, sweep_parameters p, sweep_buffers b, LOCAL_POINTER real *planes, const int axis,
                  const int run, const int lines) {
  const int item = ITEM, length = (int)box_extent(tile, axis), last = length + 2 * SWEEP_REACH - 1;
  const index64 origin = tile.lower[axis] - SWEEP_REACH, size = p.array.size;
  const seat me = {axis,
                   run,
                   lines,
                   item % lines,
                   item / lines,
                   ITEMS / lines,
                   axis == 1 ? (int)most_index(p.floor - origin, -SWEEP_REACH) : -SWEEP_REACH,
                   axis == 1 ? (int)least_index(p.ceiling - origin, last + SWEEP_REACH) : last + SWEEP_REACH};
  const int first = me.turn * run, own_line = me.line < box_extent(tile, 1 - axis);
  const index64 across = own_line ? tile.lower[1 - axis] + me.line : tile.lower[1 - axis];
  const index64 step = axis == 0 ? 1 : p.array.stride[1];
  const index64 line_start =
      axis == 0 ? layout_index(p.array, 0, across, 0) : layout_index(p.array, across, 0, 0);
  GLOBAL const row_background *rows = background_of(b.rows, axis == 0 ? across : origin);
  /* Only a tile that reaches a wall needs ghosts; the test is the same for its whole group. */
  const int is_near_wall = axis == 1 && (me.floor >= 0 || me.ceiling <= last);
  const int lowest = me.floor > 0 ? me.floor : 0, highest = me.ceiling <= last ? me.ceiling - 1 : last;

  air start[LONGEST_RUN], q[LONGEST_RUN + 3], flux[LONGEST_RUN + 1]; /* q[2] is the run's first cell */
  EACH_UP_TO(n, run) {
    index64 place = origin + clamped(first + n, lowest, highest);
    if (axis == 0 && p.wraps) place = wrapped(place, p.cells[0]);
    q[2 + n] = start[n] = load_air(b.start + line_start + place * step, size);
  }

  EACH (stage, SWEEP_STAGES) {
    EACH_UP_TO(n, run)
    if (n == 0 || n >= run - STAGE_REACH || is_near_wall) put(planes, n, item, q[2 + n]);
    BARRIER();
    EACH_UP_TO(n, run + 3)
    if (n < 2 || n == run + 2) q[n] = get_nearby(planes, me, n - 2);
    if (is_near_wall) EACH_UP_TO(n, run + 3) {
        const int place = clamped(first + n - 2, 0, last), within = clamped(place, lowest, highest);
        if (place != within)
          q[n] =
              wall_ghost(get(planes, within % run, within / run * lines + me.line), rows[place].ghost_ratio);
      }
    EACH_UP_TO(n, run) {
      const int face = first + n;
      flux[n] = face_flux(q[n], q[n + 1], q[n + 2], q[n + 3],
                          axis == 0 ? rows->centre
                                    : rows[clamped(face, lowest, highest + (highest < last))].low_face,
                          p.rates[stage], axis, axis == 1 && (face == me.floor || face == me.ceiling));
    }
    put(planes, run, item, flux[0]);
    BARRIER();
    flux[run] = get(planes, run, me.turn + 1 < me.turns ? item + lines : item);
    EACH_UP_TO(n, run)
    q[2 + n] = after_stage(start[n], flux[n], flux[n + 1], q[2 + n].v[RHO], p.rates[stage], axis);
  }

  EACH_UP_TO(n, run)
  if (own_line && first + n >= SWEEP_REACH && first + n < SWEEP_REACH + length)
    store_air(b.output + line_start + (origin + first + n) * step, size, q[2 + n]);
}

#define SWEEP_KERNEL(name, axis, run, lines)                                                                 \
  KERNEL(name, ITEMS, GROUPS_ON_A_UNIT, sweep_parameters, sweep_buffers) {                                   \
    LOCAL real planes[((run) + 1) * AIR_FIELDS * ITEMS];                                                     \
    TAKE_BUFFERS(sweep_buffers);                                                                             \
    sweep(tile_at(launch, GROUP), p, b, planes, axis, run, lines);                                           \
  }

SWEEP_KERNEL(sweep_x, 0, X_RUN, 1)
SWEEP_KERNEL(sweep_z, 1, Z_RUN, Z_LINES)
