/* MUSCL and HLLC at a face of a mesh. Each face of a cell has an upstream and a downstream slope of its own,
 * both weighted sums of the differences to the cell's neighbours, and scaled as across a whole cell. */
#pragma once

#include "reference/physics/hllc.h"
#include "reference/physics/muscl.h"
#include "reference/physics/update.h"

#define MOST_SLOTS (2 * DIM)

/* Weights are floats. A SIMD loop that held them as such would work on two vectors of reals at once. */
#if defined(HAS_GROUPS) && !HAS_GROUPS
typedef real slope_weight;
#else
typedef float slope_weight;
#endif

/* A cell's differences to its neighbours, and one face's weights of them. */
typedef struct {
  state changes[MOST_SLOTS];
  slope_weight upstream[MOST_SLOTS], downstream[MOST_SLOTS];
} neighbourhood;

typedef struct {
  state upstream, downstream;
} slope_pair;

INLINE state zero_state(void) {
  state s;
  EACH (n, VARIABLES) s.v[n] = 0;
  return s;
}

/* Whether the differences add up to half the density or the pressure, or to about half the speed of sound. */
INLINE int is_rough(state centre, neighbourhood around, int slots) {
  state sums;
  EACH (n, VARIABLES) {
    sums.v[n] = ABS(around.changes[0].v[n]);
    EACH (slot, slots - 1) sums.v[n] += ABS(around.changes[slot + 1].v[n]);
  }
  real squared = 0;
  EACH (d, DIM) squared = FMA(sums.v[VELOCITY(d)], sums.v[VELOCITY(d)], squared);
  return (sums.v[DENSITY] > HALF * centre.v[DENSITY]) |
         (greater(sums.v[PRESSURE], centre.v[DENSITY] * squared) > HALF * centre.v[PRESSURE]);
}

/* Where neighbours lie askew the weights extrapolate, and both slopes can overshoot a jump. So in rough flow
 * the upstream slope takes only the neighbours that are upstream, and the downstream slope only the cell
 * `beyond` the face. On a Cartesian mesh that changes nothing. */
INLINE slope_pair weighted_slopes(state centre, state beyond, neighbourhood around, int slots, int rough) {
  slope_weight least = rough ? -1.0f : -1e9f, most = rough ? 0.0f : 1e9f;
  slope_pair slopes;
  slopes.upstream = slopes.downstream = zero_state();
  EACH (slot, slots) {
    slope_weight weight = around.upstream[slot] < most ? around.upstream[slot] : most;
    slopes.upstream = add_scaled(slopes.upstream, weight > least ? weight : least, around.changes[slot]);
    slopes.downstream = add_scaled(slopes.downstream, around.downstream[slot], around.changes[slot]);
  }
  slopes.downstream = choose(rough, difference(beyond, centre), slopes.downstream);
  return slopes;
}

INLINE slope_pair face_slopes(state centre, state beyond, neighbourhood around, int slots) {
  return weighted_slopes(centre, beyond, around, slots, is_rough(centre, around, slots));
}

INLINE state face_value(state centre, slope_pair slopes, int limiter) {
  int gentle = is_gentle(difference(centre, slopes.upstream), centre,
                         add_scaled(centre, 1, slopes.downstream), limiter);
  state slope;
  EACH (n, VARIABLES) slope.v[n] = limit(slopes.upstream.v[n], slopes.downstream.v[n], limiter, gentle);
  return high_face(centre, slope);
}

/* The normal is of unit length, and points from the first side to the second. */
typedef struct {
  real normal[DIM], area;
} face_frame;

INLINE real along_normal(state s, face_frame face) {
  real sum = s.v[VELOCITY(0)] * face.normal[0];
  EACH (d, DIM - 1) sum = FMA(s.v[VELOCITY(d + 1)], face.normal[d + 1], sum);
  return sum;
}

INLINE state along_x(state w) {
  EACH (d, DIM - 1) w.v[VELOCITY(d + 1)] = 0;
  return w;
}

/* The first side as the problem along the normal sees it: its x is the normal, and it has no other velocity.
 */
INLINE state facing(state w, face_frame face) {
  w.v[VELOCITY(0)] = along_normal(w, face);
  return along_x(w);
}

/* The second side likewise. Beyond a wall lies the mirror image of the first. */
INLINE state facing_back(state left, state second, int is_wall, face_frame face) {
  return choose(is_wall, along_x(mirror(left, 0)), facing(second, face));
}

/* The tangential velocity is carried by the mass flux from upwind, so no tangents are needed. */
INLINE state flux_of_waves(state first, state second, state left, state right, real sound, real contact,
                           face_frame face, ideal_gas gas) {
  state normal = star_flux(left, right, sound, contact, 0, gas), upwind = choose(contact >= 0, first, second),
        flux;
  real speed = contact >= 0 ? left.v[VELOCITY(0)] : right.v[VELOCITY(0)];
  real mass = normal.v[DENSITY] * face.area, push = normal.v[VELOCITY(0)] * face.area, squared = 0;
  flux.v[DENSITY] = mass;
  EACH (d, DIM) {
    real tangential = FMA(-speed, face.normal[d], upwind.v[VELOCITY(d)]);
    flux.v[VELOCITY(d)] = FMA(mass, tangential, push * face.normal[d]);
    squared = FMA(tangential, tangential, squared);
  }
  flux.v[ENERGY] = FMA(HALF * mass, squared, normal.v[ENERGY] * face.area);
  return flux;
}

/* All that crosses a face, from its first side to its second. */
INLINE state flux_across(state first, state second, int is_wall, face_frame face, ideal_gas gas) {
  state left = facing(first, face), right = facing_back(left, second, is_wall, face);
  real sound = larger_sound_speed(temperature(left), temperature(right), gas);
  return flux_of_waves(first, second, left, right, sound, contact_speed(left, right, sound, 0), face, gas);
}

typedef struct {
  state outside;
  face_frame face; /* outward */
  int cell, kind;
} mesh_ghost;

/* The conserved state of a ghost, as reference/physics/boundary.h gives it on a grid. */
INLINE state mesh_ghost_state(mesh_ghost ghost, state source, ideal_gas gas) {
  state w = primitive(source, gas, 0), mirrored = source;
  real twice_outward = 2 * along_normal(source, ghost.face);
  EACH (d, DIM) mirrored.v[VELOCITY(d)] = FMA(-twice_outward, ghost.face.normal[d], source.v[VELOCITY(d)]);
  int enters = ghost.kind == EULERMARK_INFLOW ||
               (ghost.kind == EULERMARK_FAR_FIELD && !(along_normal(w, ghost.face) > sound_speed(w, gas)));
  return choose(enters, ghost.outside, choose(ghost.kind == EULERMARK_WALL, mirrored, source));
}

/* A cell's width along an axis is its volume over its shadow's area. `aspect` is as in `scheme`. */
typedef struct {
  real inverse_volume, inverse_width, aspect[3];
} cell_size;

/* From DIM + 1 reals that lie `stride` apart. */
INLINE cell_size size_in(GLOBAL const real *sizes, index64 stride) {
  cell_size size;
  size.inverse_volume = sizes[0];
  size.inverse_width = sizes[stride];
  EACH (d, 3) size.aspect[d] = d > 0 && d < DIM ? sizes[(d + 1) * stride] : 1;
  return size;
}

/* The sum over axes of (|u| + c) / width, and infinity outside the physical range. */
INLINE real signal_rate(state u, cell_size size, ideal_gas gas) {
  scheme method;
  method.gas = gas;
  EACH (d, 3) method.aspect[d] = size.aspect[d];
  return size.inverse_width * signal_speed(u, u, method, 0);
}

/* In a steady run each cell takes the step that it allowed at the start. */
INLINE real local_step(state start, cell_size size, real cfl, ideal_gas gas) {
  return DIVIDE(cfl, signal_rate(start, size, gas));
}
