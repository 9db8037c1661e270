/* The scheme of docs/scheme.md in fp64, with no header of eulermark but the public one. States always have
 * three velocities; those of unused axes are zero, which changes no bit. Compile with -ffp-contract=off. */
#pragma once

#include <eulermark_port.h>
#include <math.h>

/* Inlined, so that an offloading compiler needs no directive on each. */
#define CELL_FUNCTION static inline __attribute__((always_inline))

typedef struct {
  double density, vector[3], energy; /* momentum and total energy, or velocity and pressure */
} state;

/* All that a loop needs to know, as plain values that any device can copy. */
typedef struct {
  eulermark_euler euler;
  int64_t size, origin, stride[3];
} grid;

CELL_FUNCTION double lesser(double a, double b) { return a < b ? a : b; }
CELL_FUNCTION double greater(double a, double b) { return a > b ? a : b; }

/* An array holds one field after another, `spacing` apart. */
CELL_FUNCTION state load(const double *array, int64_t spacing, int dimensions) {
  state s = {array[0], {0, 0, 0}, array[(1 + dimensions) * spacing]};
  for (int d = 0; d < dimensions; d++) s.vector[d] = array[(1 + d) * spacing];
  return s;
}

CELL_FUNCTION void store(double *array, int64_t spacing, int dimensions, state s) {
  array[0] = s.density;
  for (int d = 0; d < dimensions; d++) array[(1 + d) * spacing] = s.vector[d];
  array[(1 + dimensions) * spacing] = s.energy;
}

CELL_FUNCTION state add_scaled(state a, double scale, state b) {
  return (state){fma(scale, b.density, a.density),
                 {fma(scale, b.vector[0], a.vector[0]), fma(scale, b.vector[1], a.vector[1]),
                  fma(scale, b.vector[2], a.vector[2])},
                 fma(scale, b.energy, a.energy)};
}

CELL_FUNCTION state minus(state a, state b) { return add_scaled(a, -1, b); }

CELL_FUNCTION state primitive(state u, double gamma) {
  double volume = 1 / u.density, twice_kinetic = 0;
  state w = u;
  for (int d = 0; d < 3; d++) {
    w.vector[d] = u.vector[d] * volume;
    twice_kinetic += u.vector[d] * w.vector[d];
  }
  w.energy = (gamma - 1) * fma(-0.5, twice_kinetic, u.energy);
  return w;
}

CELL_FUNCTION double limit(double a, double b, int sharpen) {
  double m = greater(lesser(a, b), lesser(greater(a, b), 0));
  return sharpen && m != 0 ? fma(-2 * m, m / (a + b), 2 * m) : m;
}

/* The primitive state at `distance` from the centre of the middle cell. */
CELL_FUNCTION state face(state below, state w, state above, double distance, int limiter) {
  int sharpen = limiter == EULERMARK_VAN_LEER &&
                greater(below.density, above.density) <= 4 * lesser(below.density, above.density) &&
                greater(below.energy, above.energy) <= 4 * lesser(below.energy, above.energy);
  state a = minus(w, below), b = minus(above, w),
        slope = {limit(a.density, b.density, sharpen), {0, 0, 0}, limit(a.energy, b.energy, sharpen)};
  for (int d = 0; d < 3; d++) slope.vector[d] = limit(a.vector[d], b.vector[d], sharpen);
  return add_scaled(w, distance, slope);
}

CELL_FUNCTION state hllc(state l, state r, int axis, double gamma) {
  double ul = l.vector[axis], ur = r.vector[axis],
         c = sqrt(gamma * greater(l.energy / l.density, r.energy / r.density));
  double reach = greater(ul - ur, 0) + c, ml = -l.density * reach, mr = r.density * reach;
  double contact = (fma(ml, ul, -l.energy) - fma(mr, ur, -r.energy)) / (ml - mr);
  state k = contact >= 0 ? l : r;
  double s = contact >= 0 ? lesser(lesser(ul, ur) - c, 0) : greater(greater(ul, ur) + c, 0);
  double u = k.vector[axis], v = k.vector[(axis + 1) % 3], w = k.vector[(axis + 2) % 3], p = k.energy;
  double energy = fma(0.5 * k.density, fma(u, u, v * v + w * w), p * (1 / (gamma - 1)));
  double star = fma(contact >= 0 ? ml : mr, contact - u, p), carried = contact / (s - contact),
         pushed = fma(carried, star, star);
  double mass = carried * ((s - u) * k.density);
  state flux = {mass,
                {mass * k.vector[0], mass * k.vector[1], mass * k.vector[2]},
                fma(carried, fma(s - u, energy, -p * u), pushed * contact)};
  flux.vector[axis] = fma(mass, u, fma(-carried, p, pushed));
  return flux;
}

CELL_FUNCTION int64_t cell_count(const grid *g) {
  return g->euler.cells[0] * g->euler.cells[1] * g->euler.cells[2];
}

/* Where the nth cell of the part sits in an array. */
CELL_FUNCTION int64_t place_of(const grid *g, int64_t n) {
  int64_t row = n / g->euler.cells[0];
  return g->origin + n % g->euler.cells[0] + row % g->euler.cells[1] * g->stride[1] +
         row / g->euler.cells[1] * g->stride[2];
}

/* One Runge-Kutta stage of one cell. */
CELL_FUNCTION void advance_cell(const grid *g, int64_t n, int stage, double dt, const double *start,
                                const double *in, double *out) {
  const eulermark_euler *e = &g->euler;
  int64_t at = place_of(g, n);
  state outflow = {0, {0, 0, 0}, 0};
  for (int axis = 0; axis < e->dimensions; axis++) {
    state w[5], flux[2];
    for (int i = 0; i < 5; i++)
      w[i] = primitive(load(in + at + (i - 2) * g->stride[axis], g->size, e->dimensions), e->gamma);
    for (int i = 0; i < 2; i++)
      flux[i] = hllc(face(w[i], w[i + 1], w[i + 2], 0.5, e->limiter),
                     face(w[i + 1], w[i + 2], w[i + 3], -0.5, e->limiter), axis, e->gamma);
    outflow = axis == 0 ? minus(flux[1], flux[0])
                        : add_scaled(outflow, e->spacing[0] / e->spacing[axis], minus(flux[1], flux[0]));
  }
  state u = add_scaled(load(in + at, g->size, e->dimensions), -(dt * (1 / e->spacing[0])), outflow);
  if (stage > 0) {
    state before = load(start + at, g->size, e->dimensions);
    u = add_scaled(before,
                   e->integrator == EULERMARK_RK2 ? 0.5
                   : stage == 1                   ? 0.25
                                                  : 2.0 / 3,
                   minus(u, before));
  }
  store(out + at, g->size, e->dimensions, u);
}

/* Fills the ghosts at both ends of each line of cells that starts at the nth. */
CELL_FUNCTION void fill_ghosts(const grid *g, int64_t n, double *u) {
  const eulermark_euler *e = &g->euler;
  for (int64_t axis = 0, rest = n; axis < e->dimensions; rest /= e->cells[axis++])
    for (int turn = 0; turn < 4 && rest % e->cells[axis] == 0; turn++) {
      int ghost = turn / 2, high = turn % 2;
      const eulermark_boundary *side = &e->boundary[2 * axis + high];
      int64_t inward = high ? -g->stride[axis] : g->stride[axis],
              edge = place_of(g, n) - high * (e->cells[axis] - 1) * inward;
      int64_t depth = side->kind == EULERMARK_PERIODIC ? e->cells[axis] - 1 - ghost
                      : side->kind == EULERMARK_WALL   ? ghost
                                                       : 0;
      if (side->kind == EULERMARK_EXCHANGE) continue;
      state s = side->kind == EULERMARK_INFLOW ? load(side->state, 1, e->dimensions)
                                               : load(u + edge + depth * inward, g->size, e->dimensions);
      if (side->kind == EULERMARK_WALL) s.vector[axis] = -s.vector[axis];
      store(u + edge - (ghost + 1) * inward, g->size, e->dimensions, s);
    }
}

/* Infinite outside the physical range, which makes the time step zero. */
CELL_FUNCTION double signal_speed(const grid *g, int64_t n, const double *u) {
  const eulermark_euler *e = &g->euler;
  state w = primitive(load(u + place_of(g, n), g->size, e->dimensions), e->gamma);
  double c = sqrt(e->gamma * (w.energy * (1 / w.density))), speed = fabs(w.vector[0]) + c;
  for (int d = 1; d < e->dimensions; d++)
    speed = fma(e->spacing[0] / e->spacing[d], fabs(w.vector[d]) + c, speed);
  return w.density > 0 && w.energy > 0 && w.density < INFINITY && speed < INFINITY ? speed : INFINITY;
}
