/* Fills every ghost around a part, along its edges and at its corners too, for the passes that read those. It
 * goes side by side, and each side's lines include the ghosts of the sides before it. */
#pragma once

#include "domain/box.h"
#include "reference/physics/boundary.h"
#include "reference/physics/clock.h"
#include "reference/physics/viscous.h"

/* One or both sides across an axis. Along that axis a line's coordinate is 0 at the low side, 1 at the high.
 */
typedef struct {
  layout array;
  index64 first[3], stride, cells;
  int axis;
} rim_pass;

/* What the options add to a `boundary`. */
typedef struct {
  no_slip_wall wall;
  real scalar, patch_scalar;
  int no_slip;
} side_options;

typedef struct {
  index64 edge, inward; /* the last cell before the side, and the way back from it */
  int side, patched;
} rim_line;

/* The same bits whether the step has just been taken, or its state has just been written. */
INLINE real time_after(step_clock now) { return now.time[0] + now.time[1]; }

INLINE rim_line rim_line_at(rim_pass pass, GLOBAL const boundary *sides, index64 i, index64 j, index64 k,
                            real time) {
  int high = (int)(pass.axis == 0 ? i : pass.axis == 1 ? j : k), side = 2 * pass.axis + high;
  rim_line line = {
      layout_index(pass.array, i, j, k) + high * (pass.cells - 2) * pass.stride,
      high ? -pass.stride : pass.stride, side,
      in_patch(&sides[side], pass.axis, pass.first[0] + i, pass.first[1] + j, pass.first[2] + k, time)};
  return line;
}

INLINE index64 rim_source(rim_pass pass, rim_line line, int kind, int ghost) {
  return line.edge + least_index(ghost_source(kind, ghost, pass.cells), pass.cells - 1) * line.inward;
}

INLINE state conserved_beyond_wall(state u, no_slip_wall wall, ideal_gas gas) {
  state motion = beyond_wall(motion_of(u, gas, 1), wall);
  real energy = motion.v[TEMPERATURE] * gas.energy_per_pressure;
  EACH (d, DIM) {
    energy = FMA(HALF * motion.v[VELOCITY(d)], motion.v[VELOCITY(d)], energy);
    u.v[VELOCITY(d)] = u.v[DENSITY] * motion.v[VELOCITY(d)];
  }
  u.v[ENERGY] = u.v[DENSITY] * energy;
  return u;
}

INLINE void fill_rim_ghosts(GLOBAL real *states, rim_pass pass, rim_line line, GLOBAL const boundary *side,
                            side_options options, ideal_gas gas) {
  for (int ghost = 0; ghost < GHOST_DEPTH; ghost++) {
    state u = load_state(states, pass.array.size, rim_source(pass, line, side->kind, ghost));
    state beyond = u;
    EACH (d, DIM) /* a constant axis keeps the state in registers */
      beyond = choose(d == pass.axis, ghost_state(side, line.patched, u, d, line.side % 2, gas), beyond);
    store_state(states, pass.array.size, line.edge - (ghost + 1) * line.inward,
                choose(options.no_slip, conserved_beyond_wall(u, options.wall, gas), beyond));
  }
}

INLINE void fill_scalar_ghosts(GLOBAL real *scalars, rim_pass pass, rim_line line, int kind,
                               side_options options) {
  for (int ghost = 0; ghost < GHOST_DEPTH; ghost++)
    scalars[line.edge - (ghost + 1) * line.inward] = line.patched ? options.patch_scalar
                                                     : kind == EULERMARK_INFLOW || kind == EULERMARK_FAR_FIELD
                                                         ? options.scalar
                                                         : scalars[rim_source(pass, line, kind, ghost)];
}
