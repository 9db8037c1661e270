/* The reference solver on a mesh. It reads from `take_step` near the end back to the loops above it, and its
 * stages are those of reference/euler.c:
 *
 *     dU/dt = -(sum over the cell's faces of F . area) / volume.
 *
 * A face's flux is computed from its first side to its second, and each cell adds up its faces in its own
 * order. Neither depends on how cells are numbered in memory, or on the part that holds them. */
#include "reference/unstructured/high_order.h"
#include "reference/unstructured/viscous_tables.h"

#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const eulermark_unstructured *part;
  const eulermark_harness *harness;
  ideal_gas gas;
  state *start, *current; /* U at the start of the step, and after its latest stage */
  state *second;          /* U after the second stage of RK4 */
  state *primitives;
  state *fluxes; /* outward, at each slot of each own cell */
  state *sent, *received;
  viscous_mesh viscous; /* its arrays are null without viscosity */
  wall_ghost *walls;
  int64_t wall_count;
  short_text processor;
} solver;

static bool exchange_halos(solver *s) {
  const eulermark_halo *halo = &s->problem->halo;
  const eulermark_harness *harness = s->harness;
  for (index64 n = 0; n < halo->send_count; n++) s->sent[n] = s->current[halo->send[n]];
  if (harness->begin_exchange(harness->context, s->sent, s->received) ||
      harness->end_exchange(harness->context))
    return false;
  for (index64 n = 0; n < halo->receive_count; n++) s->current[halo->receive[n]] = s->received[n];
  return true;
}

static void apply_boundaries(solver *s) {
  for (index64 n = 0; n < s->part->ghost_count; n++) {
    mesh_ghost ghost = ghost_at(s->part, n);
    s->current[s->part->places + n] = mesh_ghost_state(ghost, s->current[ghost.cell], s->gas);
  }
}

static void find_primitives(solver *s) {
  for (index64 place = 0; place < s->problem->halo.size; place++)
    s->primitives[place] = primitive(s->current[place], s->gas, 0);
}

/* A ghost has no slopes, and an empty slot no difference. */
static state value_at_face(const solver *s, index64 cell, int slot, index64 beyond) {
  const eulermark_unstructured *part = s->part;
  state centre = s->primitives[cell];
  if (part->limiter == EULERMARK_FIRST_ORDER) return centre;
  neighbourhood around = {0};
  for (int other = 0; other < part->faces && cell < part->places; other++) {
    const float *weights = part->weights + (cell * part->faces + slot) * 2 * part->faces;
    int32_t across = part->across[cell * part->faces + other];
    if (across != EULERMARK_NO_FACE) around.changes[other] = difference(s->primitives[across], centre);
    around.upstream[other] = weights[other];
    around.downstream[other] = weights[part->faces + other];
  }
  return face_value(centre, face_slopes(centre, s->primitives[beyond], around, part->faces), part->limiter);
}

static state reversed(state flux) {
  EACH (n, VARIABLES) flux.v[n] = -flux.v[n];
  return flux;
}

/* All that crosses the face in this slot of its first side. */
static state flux_between(const solver *s, int stage, index64 first, int face, index64 second, int back,
                          face_frame frame) {
  const eulermark_unstructured *part = s->part;
  state one = value_at_face(s, first, face, second), other = value_at_face(s, second, back, first);
  bool is_wall = unstructured_is_wall(part, (int32_t)second);
  if (!unstructured_is_high_order(part)) return flux_across(one, other, is_wall, frame, s->gas);
  return flux_of_points(part, stage, values_at_points(part, s->current, first, face, one, s->gas),
                        values_at_points(part, s->current, second, back, other, s->gas), is_wall, frame,
                        s->gas);
}

static void find_flux(solver *s, int stage, index64 cell, int face) {
  const eulermark_unstructured *part = s->part;
  index64 slot = cell * part->faces + face, other = part->across[slot];
  int back = part->back[slot] % EULERMARK_SECOND_SIDE;
  bool is_second = part->back[slot] & EULERMARK_SECOND_SIDE;
  if (is_second && other < part->cells) return; /* the first side does it for both */
  face_frame frame = frame_at(part, slot);
  if (is_second) {
    EACH (d, DIM) frame.normal[d] = -frame.normal[d];
    s->fluxes[slot] = reversed(flux_between(s, stage, other, back, cell, face, frame));
    return;
  }
  s->fluxes[slot] = flux_between(s, stage, cell, face, other, back, frame);
  if (other < part->cells) s->fluxes[other * part->faces + back] = reversed(s->fluxes[slot]);
}

static void find_fluxes(solver *s, int stage) {
  for (index64 cell = 0; cell < s->part->cells; cell++)
    for (int face = 0; face < s->part->faces; face++) {
      if (s->part->across[cell * s->part->faces + face] == EULERMARK_NO_FACE)
        s->fluxes[cell * s->part->faces + face] = zero_state();
      else
        find_flux(s, stage, cell, face);
    }
}

static void update(solver *s, int stage, real dt) {
  const eulermark_unstructured *part = s->part;
  real weight = mesh_stage_weight(part, stage);
  for (index64 cell = 0; cell < part->cells; cell++) {
    cell_size size = size_at(part, cell);
    state outflow = zero_state();
    for (int face = 0; face < part->faces; face++)
      outflow = add_scaled(outflow, 1, s->fluxes[cell * part->faces + face]);
    if (part->local_steps) dt = local_step(s->start[cell], size, (real)part->cfl, s->gas);
    state u = euler_step(s->current[cell], outflow, dt * size.inverse_volume, 0);
    s->current[cell] = stage == 0 ? u : blend(s->start[cell], u, weight);
  }
}

/* After this stage of RK4. */
static void restart(solver *s, int stage) {
  if (stage == RK4_SECOND) memcpy(s->second, s->current, s->part->cells * sizeof(state));
  for (index64 cell = 0; cell < s->part->cells && stage + 1 == RK4_LAST; cell++)
    s->start[cell] = blend(s->start[cell], s->second[cell], RK4_RESTART);
}

static real fastest_signal(const solver *s) {
  real fastest = 0;
  for (index64 cell = 0; cell < s->part->cells; cell++)
    fastest = greater(fastest, s->walls ? viscous_signal_rate(s->viscous, cell, s->current[cell])
                                        : signal_rate(s->current[cell], size_at(s->part, cell), s->gas));
  return fastest;
}

static void show(const solver *s, int stage, euler_array kind, int slot, const state *array,
                 int states_a_cell) {
  unstructured_show(s->problem, s->harness, stage, "reference", kind, slot, array + slot, 1,
                    (index64)states_a_cell * VARIABLES);
}

static bool apply_viscosity(solver *s, real dt) {
  const eulermark_unstructured *part = s->part;
  if (s->problem->parts > 1 && !exchange_halos(s)) return false;
  apply_boundaries(s);
  for (index64 place = 0; place < s->problem->halo.size; place++)
    s->primitives[place] = motion_of(s->current[place], s->gas, 0);
  for (index64 n = 0; n < s->wall_count; n++) find_wall_motion(s->viscous, s->walls[n]);
  for (index64 cell = 0; cell < part->inner; cell++) find_gradient(s->viscous, cell);
  for (int face = 0; face < part->faces && s->harness->inspect; face++) {
    for (index64 cell = 0; cell < part->cells; cell++)
      s->fluxes[cell * part->faces + face] = viscous_outflow(s->viscous, cell, face);
    show(s, part->integrator, SHOW_FLUXES, face, s->fluxes, part->faces);
  }
  for (index64 cell = 0; cell < part->cells; cell++)
    s->current[cell] = diffuse(s->viscous, cell, s->current[cell], dt);
  show(s, part->integrator, SHOW_STATE, 0, s->current, 1);
  return true;
}

static bool take_step(solver *s, step_clock now) {
  memcpy(s->start, s->current, s->part->cells * sizeof(state));
  for (int stage = 0; stage < s->part->integrator; stage++) {
    if (s->problem->parts > 1 && !exchange_halos(s)) return false;
    apply_boundaries(s);
    find_primitives(s);
    show(s, stage, SHOW_PRIMITIVES, 0, s->primitives, 1);
    find_fluxes(s, stage);
    for (int face = 0; face < s->part->faces; face++)
      show(s, stage, SHOW_FLUXES, face, s->fluxes, s->part->faces);
    update(s, stage, now.dt);
    show(s, stage, SHOW_STATE, 0, s->current, 1);
    if (s->part->integrator == EULERMARK_RK4) restart(s, stage);
  }
  return !s->walls || apply_viscosity(s, now.dt);
}

USES_FMA static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  step_limits limits = mesh_limits(s->part, steps->end);
  step_clock now = clock_of(steps);
  int64_t wanted = steps->count;
  for (steps->count = 0; steps->count < wanted && !now.finished; steps->count++) {
    double stable = stable_step(fastest_signal(s), limits);
    if (s->problem->parts > 1 && s->harness->reduce_minimum(s->harness->context, &stable))
      return "the time step could not be reduced";
    if (stable == 0) break;
    now = begin_step(now, (real)stable, limits);
    steps->time_steps[steps->count] = now.dt;
    if (!take_step(s, now)) return "the halo exchange failed";
  }
  report_clock(now, steps);
  return NULL;
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  for (index64 i = 0; i < count; i++) s->current[first + i].v[field] = ((const real *)values)[i];
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  for (index64 i = 0; i < count; i++) ((real *)values)[i] = s->current[first + i].v[field];
  return NULL;
}

static bool prepare_viscosity(solver *s) {
  const eulermark_unstructured *part = s->part;
  int *neighbours = malloc(part->inner * part->faces * sizeof *neighbours);
  real *geometry = malloc(part->inner * (GEOMETRY_REALS(part->faces) + DIM * VARIABLES) * sizeof *geometry);
  s->viscous = viscous_constants(part);
  s->viscous.neighbours = neighbours;
  s->viscous.geometry = geometry;
  s->walls = malloc((part->ghost_count + 1) * sizeof *s->walls);
  if (!neighbours || !geometry || !s->walls) return false;
  s->viscous.motions = s->primitives->v;
  s->viscous.gradients = geometry + part->inner * GEOMETRY_REALS(part->faces);
  fill_viscous_tables(part, NULL, neighbours, geometry);
  s->wall_count = list_wall_ghosts(part, NULL, s->walls);
  return true;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const eulermark_unstructured *part = problem->details;
  const eulermark_halo *halo = &problem->halo;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem, part, harness, mesh_gas(part), .processor = host_processor_name()};
  size_t bytes = (2 * halo->size + (1 + part->faces + (part->integrator == EULERMARK_RK4)) * part->cells +
                  halo->send_count + halo->receive_count) *
                 sizeof(state);
  if (!(s->start = malloc(bytes))) return "out of memory";
  memset(s->start, 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  s->current = s->start + part->cells;
  s->primitives = s->current + halo->size;
  s->fluxes = s->primitives + halo->size;
  s->sent = s->fluxes + part->faces * part->cells;
  s->received = s->sent + halo->send_count;
  s->second = s->received + halo->receive_count;
  return !unstructured_is_viscous(part) || prepare_viscosity(s) ? NULL : "out of memory";
}

static void destroy(void *handle) {
  solver *s = handle;
  free(s->start);
  free((void *)s->viscous.neighbours);
  free((void *)s->viscous.geometry);
  free(s->walls);
  free(s);
}

DEFINE_PORT(unstructured_reference_port, "reference", unstructured_supports, processor.text);
