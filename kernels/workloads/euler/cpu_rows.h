/* What the fused CPU kernels do to a row of cells. The work is cut into short SIMD loops, since one long loop
 * would be a single chain of divisions that leaves the core waiting. */
#pragma once

#include "kernels/workloads/euler/arguments.h"
#include "kernels/workloads/euler/cpu_tile.h"
#include "reference/physics/hllc.h"

#define CPU_TILE_WIDTH CPU_TILE_WIDTH_IN(DIM)
#define CPU_TILE_HEIGHT CPU_TILE_HEIGHT_IN(DIM)
#define MARGIN 16 /* a vector or more on each side of a row: the rim, and lanes that nothing reads */
#define PITCH (CPU_TILE_WIDTH + (LANES < MARGIN ? 2 : 3) * MARGIN)
#define ROW_RIM (DIM == 3 ? GHOST_DEPTH : 0)
#define ROWS (CPU_TILE_HEIGHT + 2 * ROW_RIM)
#define MARCH_AXIS (DIM - 1)

/* A bit for each CHUNK cells of a row, set if they or the two before them hold a solid. Only those chunks pay
 * for the tests that obstacles need. */
typedef uint32_t solid_chunks;
#define CHUNK 16

typedef struct {
  _Alignas(64) real values[(VARIABLES + 1) * PITCH]; /* a row of faces also holds their temperatures */
  solid_chunks solids;
} row;

/* A stretch of chunks that are alike. */
typedef struct {
  index64 from, to;
  bool has_solids;
} span;

/* Start with a zeroed `next`. */
INLINE bool next_span(solid_chunks solids, index64 count, span *next) {
  if (next->to >= count) return false;
  solid_chunks ahead = solids >> next->to / CHUNK;
  next->from = next->to;
  next->has_solids = ahead & 1;
  next->to = ahead
                 ? least_index(next->from + (index64)CHUNK * __builtin_ctz(ahead & 1 ? ~ahead : ahead), count)
                 : count;
  return true;
}

/* What a march carries from one row to the next: its high faces and its low fluxes. */
typedef struct {
  row *face, *flux;
} march_front;

typedef struct {
  _Alignas(64) real sound[PITCH], contact[PITCH];
  row primitives[3][ROWS];
  row pool[4 * CPU_TILE_HEIGHT + 12]; /* a Runge-Kutta stage touches half of it */
} tile_scratch;

typedef struct {
  stage_parameters p;
  stage_buffers b;
  tile_scratch *scratch;
  index64 width;
  row *low, *spare_face; /* the faces of the row being reconstructed */
} tile_work;

INLINE real *cells_of(row *r) { return r->values + MARGIN; }
INLINE state get(const real *cells, index64 i) { return load_state(cells, PITCH, i); }
INLINE void put(real *cells, index64 i, state s) { store_state(cells, PITCH, i, s); }
/* Hides the sum from gcc, which would otherwise keep a pointer for each variable and run out of registers. */
INLINE real *moved(const real *cells, index64 by) {
  real *start = (real *)cells + by;
  __asm__("" : "+r"(start));
  return start;
}

INLINE real temperature_at(const real *faces, index64 i) { return faces[(index64)VARIABLES * PITCH + i]; }

/* The division is done here, where the core's divider would otherwise be idle. */
INLINE void put_face(real *faces, index64 i, state w) {
  put(faces, i, w);
  faces[(index64)VARIABLES * PITCH + i] = temperature(w);
}

INLINE index64 whole_vectors(index64 count) { return (count + LANES - 1) & -LANES; }

INLINE void swap_rows(row **a, row **b) {
  row *kept = *a;
  *a = *b;
  *b = kept;
}

static solid_chunks find_solids(const real *density, index64 count) {
  real_bits any = 0;
  EACH_LANE (i, -LANES, count) any |= density[i] == 0 ? 1 : 0;
  solid_chunks solids = 0;
  for (index64 first = 0; any && first < count; first += CHUNK) {
    real_bits here = density[first - 2] == 0 || density[first - 1] == 0;
    EACH_LANE (i, first, first + CHUNK) here |= density[i] == 0 ? 1 : 0;
    solids |= (solid_chunks)here << first / CHUNK;
  }
  return solids;
}

static void load_primitives(const tile_work *work, row *to, index64 first_cell) {
  const real *from = work->b.input + first_cell;
  const index64 spacing = work->p.array.size, end = whole_vectors(work->width + GHOST_DEPTH);
  const ideal_gas gas = work->p.method.gas;
  real *cells = cells_of(to);
  EACH_LANE (i, -LANES, end) put(cells, i, primitive(load_state(from, spacing, i), gas, 0));
  /* Second, because the loop above is the one that waits for memory, and it waits for all fields at once. */
  to->solids = work->p.solids ? find_solids(from, end) : 0;
  for (span s = {0}; next_span(to->solids, end, &s);)
    if (s.has_solids)
      EACH_LANE (i, s.from ? s.from : -LANES, s.to)
        put(cells, i, primitive(load_state(from, spacing, i), gas, 1));
}

typedef struct {
  const real *below, *centre, *above;
  real *low, *high;
  index64 count;
} face_rows;

INLINE void face_at(face_rows r, index64 i, int axis, int limiter, int solids) {
  state centre = get(r.centre, i),
        slope = limited_slope(get(r.below, i), centre, get(r.above, i), axis, limiter, solids);
  put_face(r.low, i, low_face(centre, slope));
  put_face(r.high, i, high_face(centre, slope));
}

INLINE void faces_with(face_rows all, int axis, int limiter, solid_chunks solids) {
  for (span s = {0}; next_span(solids, whole_vectors(all.count), &s);) {
    face_rows r = {moved(all.below, s.from), moved(all.centre, s.from), moved(all.above, s.from),
                   moved(all.low, s.from),   moved(all.high, s.from),   s.to - s.from};
    if (s.has_solids)
      EACH_LANE (i, 0, r.count) face_at(r, i, axis, limiter, 1);
    else
      EACH_LANE (i, 0, r.count) face_at(r, i, axis, limiter, 0);
  }
}

static void find_faces(face_rows r, int axis, int limiter, solid_chunks solids) {
  switch (limiter) {
  case EULERMARK_MINMOD: faces_with(r, axis, EULERMARK_MINMOD, solids); break;
  case EULERMARK_VAN_LEER: faces_with(r, axis, EULERMARK_VAN_LEER, solids); break;
  case EULERMARK_MC: faces_with(r, axis, EULERMARK_MC, solids); break;
  default: faces_with(r, axis, EULERMARK_FIRST_ORDER, 0);
  }
}

/* Gives each solid side of a face the mirror image of the other, so that the fluxes need no tests. */
static void mirror_solid_faces(real *left, real *right, span s, int axis) {
  EACH_LANE (i, s.from, s.to) {
    state mirrored = face_side(get(left, i), get(right, i), axis, 1);
    put_face(right, i, face_side(get(right, i), get(left, i), axis, 1));
    put_face(left, i, mirrored);
  }
}

INLINE void fluxes_along(const tile_work *work, const real *left, const real *right, real *flux,
                         index64 count, int axis) {
  const ideal_gas gas = work->p.method.gas;
  real *sound = work->scratch->sound, *contact = work->scratch->contact;
  EACH_LANE (i, 0, count) {
    sound[i] = larger_sound_speed(temperature_at(left, i), temperature_at(right, i), gas);
    contact[i] = contact_speed(get(left, i), get(right, i), sound[i], axis);
  }
  EACH_LANE (i, 0, count)
    put(flux, i, star_flux(get(left, i), get(right, i), sound[i], contact[i], axis, gas));
}

static void find_fluxes(const tile_work *work, real *left, real *right, real *flux, index64 count, int axis,
                        solid_chunks solids) {
  for (span s = {0}; next_span(solids, whole_vectors(count), &s);)
    if (s.has_solids) mirror_solid_faces(left, right, s, axis);
  EACH (d, DIM)
    if (d == axis) fluxes_along(work, left, right, flux, whole_vectors(count), d);
}

typedef struct {
  const real *low[3], *high[3];
} flux_rows;

INLINE state net_outflow(flux_rows f, index64 i, scheme method) {
  state outflow = difference(get(f.high[0], i), get(f.low[0], i));
  EACH (d, DIM - 1)
    outflow = add_outflow(outflow, difference(get(f.high[d + 1], i), get(f.low[d + 1], i)), d + 1, method);
  return outflow;
}

INLINE real_bits update_span(const tile_work *work, flux_rows f, index64 first_cell, span s, int blends,
                             int last, int solids) {
  const stage_parameters p = work->p;
  first_cell += s.from;
  EACH (d, DIM) {
    f.low[d] = moved(f.low[d], s.from);
    f.high[d] = moved(f.high[d], s.from);
  }
  const real *input = work->b.input + first_cell, *start = work->b.start + first_cell,
             dt_over_dx = work->b.clock->now.dt_over_dx;
  real *output = work->b.output + first_cell, *began = work->scratch->sound;
  EACH_LANE (i, 0, s.to - s.from) {
    state u = load_state(input, p.array.size, i), before = blends ? load_state(start, p.array.size, i) : u;
    u = euler_step(u, net_outflow(f, i, p.method), dt_over_dx, solids);
    store_state(output, p.array.size, i, blends ? blend(before, u, p.weight) : u);
    if (last && solids) began[i] = before.v[DENSITY];
  }
  real_bits fastest = 0;
  if (last)
    EACH_LANE (i, 0, s.to - s.from)
      fastest = higher_bits(
          fastest, signal_speed(load_state(output, p.array.size, i), (state){{began[i]}}, p.method, solids));
  return fastest;
}

/* A passive scalar rides on the mass that crosses each cell's faces. */
__attribute__((noinline)) static void keep_mass_flows(const tile_work *work, flux_rows f,
                                                      index64 first_cell) {
  for (int face = 0; face < 2 * DIM; face++)
    memcpy(work->b.fluxes + face * work->p.array.size + first_cell, (face % 2 ? f.high : f.low)[face / 2],
           work->width * sizeof(real));
}

INLINE real_bits update_row(const tile_work *work, flux_rows f, index64 first_cell, int blends, int last,
                            solid_chunks solids) {
  real_bits fastest = 0;
  if (work->b.fluxes) keep_mass_flows(work, f, first_cell);
  for (span s = {0}; next_span(solids, work->width, &s);) {
    real_bits here = s.has_solids ? update_span(work, f, first_cell, s, blends, last, 1)
                                  : update_span(work, f, first_cell, s, blends, last, 0);
    fastest = here > fastest ? here : fastest;
  }
  return fastest;
}
