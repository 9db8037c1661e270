/* Viscosity on a mesh: one forward Euler pass after each step, as functions of one cell that the reference
 * and the kernels both loop over. Each cell finds the flux through its own faces, by formulas that give its
 * neighbour the exact opposite. */
#pragma once

#include "domain/index.h"
#include "reference/physics/multislope.h"
#include "reference/physics/viscous.h"

/* A cell's geometry is these reals: for each slot three vectors, and then the cell's own numbers. */
enum { SLOT_REALS = 3 * DIM };
#define GEOMETRY_REALS(slots) ((slots)*SLOT_REALS + DIM + 2)

typedef struct {
  real area[DIM];   /* zero where nothing diffuses */
  real across[DIM]; /* to the neighbour's centre */
  real skew[DIM];   /* from halfway there to the face's centre */
} viscous_slot;

typedef struct {
  GLOBAL const int *neighbours; /* an empty slot names the cell itself */
  GLOBAL const real *geometry;
  GLOBAL real *motions, *gradients; /* a cell's lie together */
  index64 stride;                   /* between a cell's numbers in the first two */
  int slots, first_ghost;
  transport diffusion;
  ideal_gas gas;
} viscous_mesh;

typedef struct {
  no_slip_wall wall;
  int ghost, cell;
} wall_ghost;

INLINE state motion_at(viscous_mesh m, index64 cell) { return load_state(m.motions, 1, cell * VARIABLES); }

INLINE motion_gradient gradient_at(viscous_mesh m, index64 cell) {
  motion_gradient g;
  EACH (d, DIM) g.along[d] = load_state(m.gradients, 1, (cell * DIM + d) * VARIABLES);
  return g;
}

INLINE viscous_slot slot_at(viscous_mesh m, index64 cell, int slot) {
  GLOBAL const real *first = m.geometry + m.stride * SLOT_REALS * slot + cell;
  viscous_slot face;
  EACH (d, DIM) {
    face.area[d] = first[d * m.stride];
    face.across[d] = first[(DIM + d) * m.stride];
    face.skew[d] = first[(2 * DIM + d) * m.stride];
  }
  return face;
}

INLINE real inverse_product(const real a[DIM], const real b[DIM]) {
  real sum = 0;
  EACH (d, DIM) sum = FMA(a[d], b[d], sum);
  return DIVIDE((real)1, sum == 0 ? (real)1 : sum);
}

INLINE void find_wall_motion(viscous_mesh m, wall_ghost at) {
  store_state(m.motions, 1, (index64)at.ghost * VARIABLES, beyond_wall(motion_at(m, at.cell), at.wall));
}

/* Least squares, by inverse square distance. */
INLINE void find_gradient(viscous_mesh m, index64 cell) {
  real moments[3][3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, DIM == 2}}, inverse[3][3], determinant = 0;
  motion_gradient sums;
  state centre = motion_at(m, cell);
  EACH (d, DIM) sums.along[d] = zero_state();
  for (int slot = 0; slot < m.slots; slot++) {
    viscous_slot face = slot_at(m, cell, slot);
    state change = difference(motion_at(m, m.neighbours[slot * m.stride + cell]), centre);
    real weight = inverse_product(face.across, face.across);
    EACH (a, DIM) {
      sums.along[a] = add_scaled(sums.along[a], weight * face.across[a], change);
      EACH (b, DIM) moments[a][b] = FMA(weight * face.across[a], face.across[b], moments[a][b]);
    }
  }
  EACH (a, 3)
    EACH (b, 3)
      inverse[a][b] = moments[(a + 1) % 3][(b + 1) % 3] * moments[(a + 2) % 3][(b + 2) % 3] -
                      moments[(a + 1) % 3][(b + 2) % 3] * moments[(a + 2) % 3][(b + 1) % 3];
  EACH (a, 3) determinant = FMA(moments[0][a], inverse[0][a], determinant);
  real scale = DIVIDE((real)1, determinant);
  EACH (a, DIM) {
    state along = zero_state();
    EACH (b, DIM) along = add_scaled(along, scale * inverse[b][a], sums.along[b]);
    store_state(m.gradients, 1, (cell * DIM + a) * VARIABLES, along);
  }
}

INLINE state mean_of(state a, state b) {
  EACH (n, VARIABLES) a.v[n] = HALF * (a.v[n] + b.v[n]);
  return a;
}

/* The face takes the mean of the two gradients, and along its normal what the two values say. A ghost has its
 * cell's. */
INLINE state viscous_outflow(viscous_mesh m, index64 cell, int slot) {
  int other = m.neighbours[slot * m.stride + cell];
  viscous_slot face = slot_at(m, cell, slot);
  motion_gradient g = gradient_at(m, cell), beyond = gradient_at(m, other < m.first_ghost ? other : cell);
  state own = motion_at(m, cell), far = motion_at(m, other), misfit = difference(far, own),
        at_face = mean_of(own, far);
  EACH (d, DIM) {
    g.along[d] = mean_of(g.along[d], beyond.along[d]);
    misfit = add_scaled(misfit, -face.across[d], g.along[d]);
    at_face = add_scaled(at_face, face.skew[d], g.along[d]);
  }
  real scale = inverse_product(face.across, face.area);
  EACH (d, DIM) g.along[d] = add_scaled(g.along[d], face.area[d] * scale, misfit);
  return viscous_flux(at_face, g, face.area, m.diffusion);
}

INLINE real cell_number(viscous_mesh m, index64 cell, int number) {
  return m.geometry[(m.slots * SLOT_REALS + number) * m.stride + cell];
}

INLINE state diffuse(viscous_mesh m, index64 cell, state u, real dt) {
  state outflow = zero_state();
  for (int slot = 0; slot < m.slots; slot++) outflow = add_scaled(outflow, 1, viscous_outflow(m, cell, slot));
  return euler_step(u, outflow, dt * cell_number(m, cell, 0), 0);
}

INLINE real viscous_signal_rate(viscous_mesh m, index64 cell, state u) {
  real rate = signal_rate(u, size_in(m.geometry + m.stride * m.slots * SLOT_REALS + cell, m.stride), m.gas);
  return rate < REAL_INFINITY ? rate + viscous_rate(u.v[DENSITY], cell_number(m, cell, DIM + 1), m.diffusion)
                              : rate;
}
