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
typedef struct {
  real moments[3][3];
  motion_gradient sums;
} gradient_fit;

INLINE gradient_fit empty_fit(void) {
  gradient_fit fit = {{{0, 0, 0}, {0, 0, 0}, {0, 0, DIM == 2}}};
  return fit;
}

INLINE gradient_fit fit_neighbour(gradient_fit fit, viscous_slot face, state change) {
  real weight = inverse_product(face.across, face.across);
  EACH (a, DIM) {
    fit.sums.along[a] = add_scaled(fit.sums.along[a], weight * face.across[a], change);
    EACH (b, DIM) fit.moments[a][b] = FMA(weight * face.across[a], face.across[b], fit.moments[a][b]);
  }
  return fit;
}

INLINE motion_gradient fitted_gradient(gradient_fit fit) {
  real inverse[3][3], determinant = 0;
  EACH (a, 3)
    EACH (b, 3)
      inverse[a][b] = fit.moments[(a + 1) % 3][(b + 1) % 3] * fit.moments[(a + 2) % 3][(b + 2) % 3] -
                      fit.moments[(a + 1) % 3][(b + 2) % 3] * fit.moments[(a + 2) % 3][(b + 1) % 3];
  EACH (a, 3) determinant = FMA(fit.moments[0][a], inverse[0][a], determinant);
  real scale = DIVIDE((real)1, determinant);
  motion_gradient g;
  EACH (a, DIM) {
    g.along[a] = zero_state();
    EACH (b, DIM) g.along[a] = add_scaled(g.along[a], scale * inverse[b][a], fit.sums.along[b]);
  }
  return g;
}

INLINE void find_gradient(viscous_mesh m, index64 cell) {
  gradient_fit fit = empty_fit();
  state centre = motion_at(m, cell);
  for (int slot = 0; slot < m.slots; slot++)
    fit = fit_neighbour(fit, slot_at(m, cell, slot),
                        difference(motion_at(m, m.neighbours[slot * m.stride + cell]), centre));
  motion_gradient g = fitted_gradient(fit);
  EACH (d, DIM) store_state(m.gradients, 1, (cell * DIM + d) * VARIABLES, g.along[d]);
}

INLINE state mean_of(state a, state b) {
  EACH (n, VARIABLES) a.v[n] = HALF * (a.v[n] + b.v[n]);
  return a;
}

/* The face takes the mean of the two gradients, and along its normal what the two values say. */
INLINE state outflow_between(viscous_slot face, state own, motion_gradient g, state far,
                             motion_gradient beyond, transport diffusion) {
  state misfit = difference(far, own), at_face = mean_of(own, far);
  EACH (d, DIM) {
    g.along[d] = mean_of(g.along[d], beyond.along[d]);
    misfit = add_scaled(misfit, -face.across[d], g.along[d]);
    at_face = add_scaled(at_face, face.skew[d], g.along[d]);
  }
  real scale = inverse_product(face.across, face.area);
  EACH (d, DIM) g.along[d] = add_scaled(g.along[d], face.area[d] * scale, misfit);
  return viscous_flux(at_face, g, face.area, diffusion);
}

/* A ghost has its cell's gradient. */
INLINE index64 gradient_source(viscous_mesh m, index64 cell, int other) {
  return other < m.first_ghost ? other : cell;
}

INLINE state viscous_outflow(viscous_mesh m, index64 cell, int slot) {
  int other = m.neighbours[slot * m.stride + cell];
  return outflow_between(slot_at(m, cell, slot), motion_at(m, cell), gradient_at(m, cell),
                         motion_at(m, other), gradient_at(m, gradient_source(m, cell, other)), m.diffusion);
}

INLINE real cell_number(viscous_mesh m, index64 cell, int number) {
  return m.geometry[(m.slots * SLOT_REALS + number) * m.stride + cell];
}

INLINE state diffused(viscous_mesh m, index64 cell, state u, state outflow, real dt) {
  return euler_step(u, outflow, dt * cell_number(m, cell, 0), 0);
}

INLINE state diffuse(viscous_mesh m, index64 cell, state u, real dt) {
  state outflow = zero_state();
  for (int slot = 0; slot < m.slots; slot++) outflow = add_scaled(outflow, 1, viscous_outflow(m, cell, slot));
  return diffused(m, cell, u, outflow, dt);
}

INLINE real viscous_signal_rate(viscous_mesh m, index64 cell, state u) {
  real rate = signal_rate(u, size_in(m.geometry + m.stride * m.slots * SLOT_REALS + cell, m.stride), m.gas);
  return rate < REAL_INFINITY ? rate + viscous_rate(u.v[DENSITY], cell_number(m, cell, DIM + 1), m.diffusion)
                              : rate;
}
