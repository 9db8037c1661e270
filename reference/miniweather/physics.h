/* miniWeather's scheme at one face or cell, for every compiler. docs/miniweather.md gives the method. */
#pragma once

#include "domain/index.h"
#include "reference/physics/each.h"

/* Density and rho theta are held as departures from a hydrostatic background. Axis 0 is x, and 1 is height.
 */
enum { RHO, RHO_U, RHO_W, RHO_THETA, AIR_FIELDS };

/* A sweep is three stages along one axis, and each reads two cells either way. */
enum { SWEEP_STAGES = 3, STAGE_REACH = 2, SWEEP_REACH = SWEEP_STAGES * STAGE_REACH };

typedef struct {
  real v[AIR_FIELDS];
} air;

/* The background at one height. */
typedef struct {
  real density, rho_theta, pressure;
  real excess_scale; /* 1 / (12 rho_theta) */
} level;

typedef struct {
  level centre, low_face;
  real ghost_ratio; /* beyond a wall: the density here, over that of the last row within */
} row_background;

typedef struct {
  real dt_over_width, dt_gravity;
} stage_rates;

/* (1 + excess)^gamma - 1, over the excess, for gamma = 1004 / 717: the Chebyshev interpolant on [-1/4, 1/4],
 * good to three ulps. Beyond that range it is infinite, which ends the run as not physical. */
INLINE real pressure_slope(real excess) {
#if REAL_BYTES == 8
  enum { TERMS = 14 };
  const real c[TERMS] = {1.4002789400278937,     0.28025108492887446,   -0.05602415923675894,
                         0.022405756849326997,   -0.01164974372562936,  0.006989304673163591,
                         -0.0045926800364648095, 0.003214713903860824,  -0.002357955387599043,
                         0.0017920348810802683,  -0.001386969763675908, 0.0011088314678871672,
                         -0.001067296929178645,  0.0008878651210421099};
#else
  enum { TERMS = 8 };
  const real c[TERMS] = {1.40027894f,    0.280251085f,  -0.0560243143f, 0.0224058751f,
                         -0.0116374204f, 0.0069799055f, -0.0049031704f, 0.00345133402f};
#endif
  real square = excess * excess, even = c[TERMS - 2], odd = c[TERMS - 1];
  EACH (n, TERMS / 2 - 1) {
    even = FMA(even, square, c[TERMS - 4 - 2 * n]);
    odd = FMA(odd, square, c[TERMS - 3 - 2 * n]);
  }
  return FMA(odd, excess, square <= (real)0.0625 ? even : REAL_INFINITY);
}

/* What crosses the face between `b` and `c` in a stage, per unit of a cell's volume. So scaled, the
 * hyperviscosity does not depend on the time step. Only the pressure's departure pushes: along x the
 * background is constant, and along the height it balances gravity. */
INLINE air face_flux(air a, air b, air c, air d, level background, stage_rates rates, int axis, int is_wall) {
  const real hyperviscosity = (real)1 / 320; /* beta / 16, with beta = 0.05 */
  const real carried = is_wall ? 0 : rates.dt_over_width * ((real)1 / 12),
             spread = is_wall ? 0 : hyperviscosity; /* no mass crosses a wall */
  air face, flux;                                   /* `face` is twelve times the fourth-order value there */
  EACH (n, AIR_FIELDS) {
    face.v[n] = FMA(7, b.v[n] + c.v[n], -(a.v[n] + d.v[n]));
    flux.v[n] = (n == RHO ? spread : hyperviscosity) * FMA(3, b.v[n] - c.v[n], d.v[n] - a.v[n]);
  }
  real mass = carried * face.v[RHO_U + axis];
  /* By a reciprocal, since a GPU is slow to divide the zeros of still air. */
  real speed = mass * DIVIDE((real)1, FMA(12, background.density, face.v[RHO]));
  real excess = face.v[RHO_THETA] * background.excess_scale;

  flux.v[RHO] += mass;
  flux.v[RHO_U] = FMA(speed, face.v[RHO_U], flux.v[RHO_U]);
  flux.v[RHO_W] = FMA(speed, face.v[RHO_W], flux.v[RHO_W]);
  flux.v[RHO_THETA] = FMA(speed, FMA(12, background.rho_theta, face.v[RHO_THETA]), flux.v[RHO_THETA]);
  flux.v[RHO_U + axis] =
      FMA(rates.dt_over_width * background.pressure * excess, pressure_slope(excess), flux.v[RHO_U + axis]);
  return flux;
}

/* Every stage sets out from the sweep's `start`. `density` is that of the state which gave the fluxes. */
INLINE air after_stage(air start, air low, air high, real density, stage_rates rates, int axis) {
  EACH (n, AIR_FIELDS) start.v[n] += low.v[n] - high.v[n];
  if (axis == 1) start.v[RHO_W] = FMA(-rates.dt_gravity, density, start.v[RHO_W]);
  return start;
}

/* The air beyond a wall has the wind of the last row within, and does not rise. */
INLINE air wall_ghost(air within, real ghost_ratio) {
  within.v[RHO_U] *= ghost_ratio;
  within.v[RHO_W] = 0;
  return within;
}
