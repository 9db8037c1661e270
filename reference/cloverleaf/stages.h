/* The stages of a CloverLeaf step, each at one point. The reference runs them in plain loops, and the kernels
 * on a device. */
#pragma once

#include "reference/cloverleaf/arrays.h"
#include "reference/cloverleaf/physics.h"

/* A point, from which its neighbours are so many places along a sweep and across it; outside the remap, along
 * x and y. */
typedef struct {
  GLOBAL real *here;
  index64 along, across, between_arrays;
} point;

INLINE point point_at(GLOBAL real *arrays, layout array, index64 i, index64 j, int axis) {
  point made = {arrays + layout_index(array, i, j, 0), axis ? array.stride[1] : 1, axis ? 1 : array.stride[1],
                array.size};
  return made;
}

INLINE real get(point at, int array, int along, int across) {
  return at.here[array * at.between_arrays + along * at.along + across * at.across];
}

INLINE void put(point at, int array, real value) { at.here[array * at.between_arrays] = value; }

INLINE void put_vector(point at, int array, planar_vector value) {
  put(at, array, value.x);
  put(at, array + 1, value.y);
}

INLINE corners square_from(point at, int array, int i, int j) {
  corners found = {get(at, array, i, j), get(at, array, i + 1, j), get(at, array, i, j + 1),
                   get(at, array, i + 1, j + 1)};
  return found;
}

INLINE corners at_nodes(point cell, int array) { return square_from(cell, array, 0, 0); }
INLINE corners in_cells(point node, int array) { return square_from(node, array, -1, -1); }

INLINE line_of_four line_from(point at, int array, int first) {
  line_of_four found = {get(at, array, first, 0), get(at, array, first + 1, 0), get(at, array, first + 2, 0),
                        get(at, array, first + 3, 0)};
  return found;
}

/* The pressure of the cell (i, j) places on, less that of the one as far back. It is no difference of two
 * products, which fast math would contract, and so find a gradient in uniform gas. */
INLINE real pressure_rise(point cell, int i, int j) {
  real density = get(cell, CELL_DENSITY, -i, -j), energy = get(cell, CELL_ENERGY, i, j);
  return GAMMA_LESS_ONE * FMA(get(cell, CELL_DENSITY, i, j) - density, energy,
                              density * (energy - get(cell, CELL_ENERGY, -i, -j)));
}

/* Returns the cell's squared rate. */
INLINE real find_viscosity(point cell, cell_metrics m) {
  corners u = at_nodes(cell, VELOCITY_X), v = at_nodes(cell, VELOCITY_Y);
  real density = get(cell, CELL_DENSITY, 0, 0), energy = get(cell, CELL_ENERGY, 0, 0);
  real viscosity = specific_viscosity(pressure_rise(cell, 1, 0), pressure_rise(cell, 0, 1), u, v, m);
  put(cell, STRESS, density * viscosity);
  return squared_rate(density, energy, viscosity, u, v, m);
}

INLINE real half_step_stress(point cell, cell_metrics m, real dt) {
  real growth = QUARTER * dt * spreading(at_nodes(cell, VELOCITY_X), at_nodes(cell, VELOCITY_Y), m);
  return predicted_stress(get(cell, CELL_DENSITY, 0, 0), get(cell, CELL_ENERGY, 0, 0),
                          get(cell, STRESS, 0, 0), growth);
}

INLINE planar_vector accelerated(point node, corners stress, cell_metrics m, real dt) {
  real per_mass = reciprocal(corner_sum(in_cells(node, CELL_DENSITY)));
  planar_vector velocity = {
      FMA(-2 * dt * m.per_width[0] * per_mass, x_jump(stress), get(node, VELOCITY_X, 0, 0)),
      FMA(-2 * dt * m.per_width[1] * per_mass, y_jump(stress), get(node, VELOCITY_Y, 0, 0))};
  return velocity;
}

/* The faces move at the mean of the old and new velocities, and the stress works on the cell. */
INLINE void move_cell(point cell, real stress, corners new_u, corners new_v, cell_metrics m, real dt) {
  corners u = at_nodes(cell, VELOCITY_X), v = at_nodes(cell, VELOCITY_Y);
  real x_scale = QUARTER * dt * m.per_width[0], y_scale = QUARTER * dt * m.per_width[1];
  real left = x_scale * (left_sum(u) + left_sum(new_u)), right = x_scale * (right_sum(u) + right_sum(new_u));
  real low = y_scale * (low_sum(v) + low_sum(new_v)), high = y_scale * (high_sum(v) + high_sum(new_v));
  real growth = (right - left) + (high - low), density = get(cell, CELL_DENSITY, 0, 0);
  real energy = FMA(-growth * stress, reciprocal(density), get(cell, CELL_ENERGY, 0, 0));
  put(cell, MOVED_DENSITY, density * reciprocal(1 + growth));
  put(cell, MOVED_DENSITY + 1, energy);
  put(cell, VOLUME_FLUX_X, left);
  put(cell, VOLUME_FLUX_Y, low);
}

/* The Lagrangian step as three stages, each of which stores what it finds. */
INLINE void predict_stress(point cell, cell_metrics m, real dt) {
  put(cell, STRESS, half_step_stress(cell, m, dt));
}

INLINE void accelerate_node(point node, cell_metrics m, real dt) {
  put_vector(node, MOVED_X, accelerated(node, in_cells(node, STRESS), m, dt));
}

INLINE void correct_cell(point cell, cell_metrics m, real dt) {
  move_cell(cell, get(cell, STRESS, 0, 0), at_nodes(cell, MOVED_X), at_nodes(cell, MOVED_Y), m, dt);
}

/* The first sweep leaves what a cell has grown across it; the second leaves the grid's own volume. */
INLINE real volume_after(point at, sweep s, int i, int j) {
  const int fluxes = VOLUME_FLUX_Y - s.axis;
  return s.is_first ? 1 + (get(at, fluxes, i, j + 1) - get(at, fluxes, i, j)) : 1;
}

INLINE real volume_before(point at, sweep s, int i) {
  const int fluxes = VOLUME_FLUX_X + s.axis;
  return volume_after(at, s, i, 0) + (get(at, fluxes, i + 1, 0) - get(at, fluxes, i, 0));
}

/* Through the low face of the cell `i` places on. */
INLINE cell_flux cell_flux_at(point at, sweep s, int i, cell_metrics m) {
  return flux_between_cells(get(at, VOLUME_FLUX_X + s.axis, i, 0), volume_before(at, s, i - 1),
                            volume_before(at, s, i), line_from(at, s.density, i - 2),
                            line_from(at, s.density + 1, i - 2), m);
}

INLINE void remap_cell(point cell, sweep s, cell_flux low, cell_flux high) {
  real gain = low.mass - high.mass, mass = FMA(get(cell, s.density, 0, 0), volume_before(cell, s, 0), gain);
  real energy = remapped(get(cell, s.density + 1, 0, 0), low.energy - high.energy, gain, reciprocal(mass));
  put(cell, s.new_density, s.is_first ? mass * reciprocal(volume_after(cell, s, 0, 0)) : mass);
  put(cell, s.new_density + 1, energy);
}

/* The masses and mass fluxes of nodes are all four times too large, which cancels. */
INLINE real mass_of_pair(point at, sweep s, int i) {
  return FMA(get(at, s.new_density, i, -1), volume_after(at, s, i, -1),
             get(at, s.new_density, i, 0) * volume_after(at, s, i, 0));
}

/* From the node `i` places on to the next. */
INLINE real node_flux_at(point at, sweep s, int i) { return corner_sum(square_from(at, s.mass_flux, i, -1)); }

typedef struct {
  real before, after, flux; /* before and after the sweep, and towards the next node */
} nodal_mass;

INLINE nodal_mass nodal_mass_at(point at, sweep s, int i) {
  real after = mass_of_pair(at, s, i - 1) + mass_of_pair(at, s, i), flux = node_flux_at(at, s, i);
  nodal_mass found = {after - (node_flux_at(at, s, i - 1) - flux), after, flux};
  return found;
}

INLINE planar_vector momentum_flux_at(point at, sweep s, int i, real mass_flux, real low_mass, real high_mass,
                                      cell_metrics m) {
  return flux_between_nodes(mass_flux, low_mass, high_mass, line_from(at, s.velocity, i - 1),
                            line_from(at, s.velocity + 1, i - 1), m);
}

INLINE void remap_node(point node, sweep s, planar_vector low, planar_vector high, real mass_gain,
                       real mass) {
  real per_mass = reciprocal(mass),
       u = remapped(get(node, s.velocity, 0, 0), low.x - high.x, mass_gain, per_mass),
       v = remapped(get(node, s.velocity + 1, 0, 0), low.y - high.y, mass_gain, per_mass);
  put(node, s.new_velocity, u);
  put(node, s.new_velocity + 1, v);
}

/* A sweep as five stages, each of which stores what it finds. */
INLINE void find_cell_flux(point face, sweep s, cell_metrics m) {
  cell_flux flux = cell_flux_at(face, s, 0, m);
  put(face, s.mass_flux, flux.mass);
  put(face, ENERGY_FLUX, flux.energy);
}

INLINE void apply_cell_fluxes(point cell, sweep s) {
  cell_flux low = {get(cell, s.mass_flux, 0, 0), get(cell, ENERGY_FLUX, 0, 0)},
            high = {get(cell, s.mass_flux, 1, 0), get(cell, ENERGY_FLUX, 1, 0)};
  remap_cell(cell, s, low, high);
}

INLINE void find_node_masses(point node, sweep s) {
  nodal_mass found = nodal_mass_at(node, s, 0);
  put(node, NODE_FLUX, found.flux);
  put(node, NODE_MASS_BEFORE, found.before);
  put(node, NODE_MASS_AFTER, found.after);
}

INLINE void find_momentum_flux(point node, sweep s, cell_metrics m) {
  planar_vector flux =
      momentum_flux_at(node, s, 0, get(node, NODE_FLUX, 0, 0), get(node, NODE_MASS_BEFORE, 0, 0),
                       get(node, NODE_MASS_BEFORE, 1, 0), m);
  put_vector(node, MOMENTUM_FLUX_X, flux);
}

INLINE void apply_momentum_fluxes(point node, sweep s) {
  planar_vector low = {get(node, MOMENTUM_FLUX_X, -1, 0), get(node, MOMENTUM_FLUX_Y, -1, 0)},
                high = {get(node, MOMENTUM_FLUX_X, 0, 0), get(node, MOMENTUM_FLUX_Y, 0, 0)};
  remap_node(node, s, low, high, get(node, NODE_FLUX, -1, 0) - get(node, NODE_FLUX, 0, 0),
             get(node, NODE_MASS_AFTER, 0, 0));
}

/* In a unit of volume. */
INLINE void find_kinetic_energy(point cell) {
  real squares = corner_sum(squared_speeds(at_nodes(cell, VELOCITY_X), at_nodes(cell, VELOCITY_Y)));
  put(cell, KINETIC_ENERGY, HALF * QUARTER * get(cell, CELL_DENSITY, 0, 0) * squares);
}
