/* MUSCL and HLLC at a face of a mesh. Each face of a cell has an upstream and a downstream slope of its own,
 * both weighted sums of the differences to the cell's neighbours, and scaled as across a whole cell. */
#pragma once

#include "reference/physics/hllc.h"
#include "reference/physics/muscl.h"
#include "reference/physics/update.h"

typedef struct {
  state upstream, downstream;
  state least, most; /* of the differences, and zero */
} slope_sums;

INLINE state zero_state(void) {
  state s;
  EACH (n, VARIABLES) s.v[n] = 0;
  return s;
}

INLINE slope_sums no_slopes(void) {
  slope_sums sums;
  sums.upstream = sums.downstream = sums.least = sums.most = zero_state();
  return sums;
}

INLINE slope_sums add_neighbour(slope_sums sums, state centre, state neighbour, real upstream,
                                real downstream) {
  state change = difference(neighbour, centre);
  sums.upstream = add_scaled(sums.upstream, upstream, change);
  sums.downstream = add_scaled(sums.downstream, downstream, change);
  EACH (n, VARIABLES) {
    sums.least.v[n] = lesser(sums.least.v[n], change.v[n]);
    sums.most.v[n] = greater(sums.most.v[n], change.v[n]);
  }
  return sums;
}

/* Whether density or pressure varies by half among the neighbours, or the velocity by about half the speed of
 * sound. */
INLINE int is_rough(state centre, slope_sums sums) {
  state range = difference(sums.most, sums.least);
  real squared = 0;
  EACH (d, DIM) squared = FMA(range.v[VELOCITY(d)], range.v[VELOCITY(d)], squared);
  return (range.v[DENSITY] > HALF * centre.v[DENSITY]) | (range.v[PRESSURE] > HALF * centre.v[PRESSURE]) |
         (centre.v[DENSITY] * squared > (real)0.25 * centre.v[PRESSURE]);
}

/* Askew neighbours let both slopes overshoot. Where the flow is rough a face is held, as on a grid it always
 * is, between the cell and the one `beyond` it, and no further from the cell than some neighbour is the other
 * way. */
INLINE state face_value(state centre, state beyond, slope_sums sums, int limiter) {
  int rough = is_rough(centre, sums);
  int gentle =
      is_gentle(difference(centre, sums.upstream), centre, add_scaled(centre, 1, sums.downstream), limiter);
  real reach = gentle ? 1 : HALF;
  EACH (n, VARIABLES) {
    real rise = HALF * limit(sums.upstream.v[n], sums.downstream.v[n], limiter, gentle);
    real held = minmod(
        rise, reach * minmod(beyond.v[n] - centre.v[n], rise > 0 ? -sums.least.v[n] : -sums.most.v[n]));
    centre.v[n] += rough ? held : rise;
  }
  return centre;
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
