/* Orders the mesh kernels into time steps, on any backend. */
#include "kernels/workloads/unstructured/arrangement.h"

#include "domain/mesh_internal.h"
#include "kernels/clock_driver.h"
#include "kernels/workloads/unstructured/arguments.h"
#include "kernels/workloads/unstructured/pattern_driver.h"
#include "kernels/workloads/unstructured/viscous_driver.h"
#include "reference/port_table.h"
#include "reference/unstructured/high_order.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  eulermark_problem problem; /* with the device's spacing, and its spots to send */
  const eulermark_unstructured *part;
  const eulermark_harness *harness;
  session device;
  halo_link halos;
  clock_driver steps;
  arrangement order;
  viscous_driver viscous;
  pattern_driver pattern;
  int64_t *halo_spots;
  int stage;
  mesh_parameters parameters;
  mesh_buffers buffers;
  device_buffer states[4]; /* the first holds the solution between steps */
  /* Fields are renumbered in a copy of the first state, unless the host can reach that itself. */
  real *mirror;
  bool mirror_is_current, was_written;
} solver;

static int64_t state_bytes(const solver *s) {
  return VARIABLES * s->parameters.spacing * (int64_t)sizeof(real);
}

static real *read_array(solver *s, device_buffer array, int64_t bytes) {
  real *copy = host_allocate(bytes, &s->device.error);
  session_read(&s->device, copy, array, bytes);
  return copy;
}

/* For fluxes, `codes` are those of the cells' faces in the slot. */
static void show_array(solver *s, const char *kernel, euler_array kind, int slot, const real *array,
                       const int *codes) {
  state *shown = host_allocate(s->part->cells * (int64_t)sizeof *shown, &s->device.error);
  for (int64_t place = 0; place < s->part->cells && !session_error(&s->device); place++) {
    int64_t spot = s->order.spots[place];
    shown[place] = kind == SHOW_STATE ? load_state(array, s->parameters.spacing, spot)
                                      : load_state(array, 1, (codes ? codes[spot] >> 2 : spot) * VARIABLES);
    EACH (n, VARIABLES)
      if (codes && (codes[spot] & 3) != 2) shown[place].v[n] = codes[spot] & 3 ? 0 : -shown[place].v[n];
  }
  if (!session_error(&s->device))
    unstructured_show(&s->problem, s->harness, s->stage, kernel, kind, slot, shown, 1, VARIABLES);
  free(shown);
}

static void show(solver *s, const char *kernel, euler_array kind, device_buffer array) {
  if (!s->harness->inspect) return;
  const table_offsets *at = &s->order.at;
  bool fluxes = kind == SHOW_FLUXES;
  real *values =
      read_array(s, array, fluxes ? s->order.blocks->faces * (int64_t)sizeof(state) : state_bytes(s));
  int *codes = fluxes ? (int *)read_array(s, buffer_at(s->buffers.tables, at->cell_faces),
                                          s->part->faces * at->padded_cells * (int64_t)sizeof(int))
                      : NULL;
  for (int slot = 0; slot < (fluxes ? s->part->faces : 1); slot++)
    show_array(s, kernel, kind, slot, values, codes ? codes + slot * at->padded_cells : NULL);
  free(values);
  free(codes);
}

static void map(solver *s, const char *kernel, int64_t count) {
  session_map(&s->device, kernel, range_of(count), ARGUMENTS(s->parameters, s->buffers));
}

static bool ends_step(const solver *s) { return s->stage + 1 == s->part->integrator && !s->viscous.device; }

static const char *update_kernel(const solver *s) {
  return unstructured_update_kernel(s->part, &s->device.choice, ends_step(s));
}

static void run_blocks(solver *s, int64_t first, int64_t end) {
  launch_shape shape = {
      {1, 1, 1}, s->order.shape.items, s->part->cells * (end - first) / s->order.block_count};
  session_tiles(&s->device, update_kernel(s), (box){{first, 0, 0}, {end, 1, 1}}, shape,
                ARGUMENTS(s->parameters, s->buffers));
}

static void run_interior(void *handle) {
  solver *s = handle;
  map(s, "boundaries", s->part->ghost_count);
  run_blocks(s, 0, s->order.interior_count);
}

static void run_uncached(solver *s) {
  map(s, "primitives", s->part->places + s->part->ghost_count);
  show(s, "primitives", SHOW_PRIMITIVES, s->buffers.primitives);
  if (unstructured_is_high_order(s->part)) {
    map(s, "ghost_points", s->part->ghost_count);
    map(s, "reconstruct", s->order.at.stencils.padded_cells * s->part->faces);
  }
  if (stores_fluxes(s->part, &s->device.choice)) {
    map(s, unstructured_flux_kernel(s->part), s->order.blocks->faces);
    show(s, unstructured_flux_kernel(s->part), SHOW_FLUXES, s->buffers.fluxes);
  }
  map(s, update_kernel(s), s->part->cells);
}

static void run_stage(solver *s) {
  bool overlaps = s->problem.parts > 1 && s->order.is_cached;
  if (s->problem.parts > 1)
    halo_link_exchange(&s->halos, s->buffers.input, overlaps ? run_interior : NULL, s);
  map(s, "boundaries", s->part->ghost_count);
  if (s->order.is_cached)
    run_blocks(s, overlaps ? s->order.interior_count : 0, s->order.block_count);
  else if (s->pattern.device)
    pattern_driver_run(&s->pattern, s->parameters, s->buffers, ends_step(s));
  else
    run_uncached(s);
  show(s, update_kernel(s), SHOW_STATE, s->buffers.output);
}

/* A single stage cannot overwrite its input, so its two states trade places. */
static void trade_states(void *handle) {
  solver *s = handle;
  device_buffer kept = s->states[0];
  if (s->part->integrator > 1) return;
  s->states[0] = s->states[1];
  s->states[1] = kept;
}

static void apply_viscosity(solver *s) {
  s->buffers.input = s->states[0];
  if (s->problem.parts > 1) halo_link_exchange(&s->halos, s->states[0], NULL, NULL);
  map(s, "boundaries", s->part->ghost_count);
  viscous_driver_run(&s->viscous, s->states[0]);
  show(s, "diffusion", SHOW_STATE, s->states[0]);
}

/* The state that a stage reads, which the one before it wrote. RK4 keeps its second stage's result. */
static device_buffer state_before(const solver *s, int stage) {
  int stages = s->part->integrator;
  if (stages == EULERMARK_RK4) return s->states[(const int[]){0, 1, 2, 1, 3, 0}[stage]];
  return s->states[stages == 1 ? stage : stage % stages];
}

static void restart(solver *s) {
  s->parameters.weight = RK4_RESTART;
  s->buffers.input = state_before(s, RK4_SECOND + 1);
  s->buffers.output = s->states[0];
  map(s, "restart", s->part->cells);
}

static void run_step(void *handle) {
  solver *s = handle;
  for (s->stage = 0; s->stage < s->part->integrator; s->stage++) {
    s->buffers.start = s->states[0];
    if (s->stage == RK4_LAST) restart(s);
    s->parameters.weight = mesh_stage_weight(s->part, s->stage);
    s->parameters.blends = s->stage > 0;
    EACH (point, MOST_POINTS) s->parameters.shares[point] = point_share(s->part, s->stage, point);
    s->buffers.input = state_before(s, s->stage);
    s->buffers.output = state_before(s, s->stage + 1);
    run_stage(s);
  }
  trade_states(s);
  if (s->viscous.device) apply_viscosity(s);
}

typedef struct {
  const solver *s;
  const real *values;
  real fastest[MOST_HELPERS];
} host_search;

static void search_slice(void *context, slice places) {
  host_search *search = context;
  const solver *s = search->s;
  real fastest = 0;
  for (int64_t place = places.first; place < places.end; place++)
    fastest =
        greater(fastest, signal_rate(load_state(search->values, s->parameters.spacing, s->order.spots[place]),
                                     size_at(s->part, place), s->parameters.gas));
  search->fastest[places.number] = fastest;
}

/* The host has just written the state, so no layout needs a kernel for its first signal. */
static void search_on_host(solver *s) {
  host_search search = {s, s->mirror ? s->mirror : buffer_address(s->states[0]), {0}};
  each_slice(s->part->cells, LEAST_SLICE, search_slice, &search);
  for (int i = 1; i < MOST_HELPERS; i++) search.fastest[0] = greater(search.fastest[0], search.fastest[i]);
  session_write(&s->device, s->buffers.maximum, search.fastest, sizeof(real));
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  if (s->was_written) {
    if (s->mirror) session_write(&s->device, s->states[0], s->mirror, state_bytes(s));
    clock_driver_clear(&s->steps);
    s->buffers.input = s->states[0];
    if (s->viscous.device)
      viscous_driver_map(&s->viscous, "viscous_rate_search", s->states[0], s->part->cells);
    else
      search_on_host(s);
    session_prefetch(&s->device, s->states[0], state_bytes(s));
    session_finish(&s->device, QUEUE_COMPUTE);
  }
  s->was_written = s->mirror_is_current = false;
  return clock_driver_advance(&s->steps, mesh_limits(s->part, steps->end), steps);
}

typedef struct {
  const int32_t *spots;
  real *field, *values;
  bool writes;
} field_move;

static void move_slice(void *context, slice cells) {
  const field_move *move = context;
  for (int64_t i = cells.first; i < cells.end && move->writes; i++)
    move->field[move->spots[i]] = move->values[i];
  for (int64_t i = cells.first; i < cells.end && !move->writes; i++)
    move->values[i] = move->field[move->spots[i]];
}

static const char *move_field(solver *s, int field, int64_t first, int64_t count, real *values, bool writes) {
  session_enter_phase(&s->device, writes ? PHASE_LOAD : PHASE_READ_BACK);
  if (s->mirror && !s->mirror_is_current) session_read(&s->device, s->mirror, s->states[0], state_bytes(s));
  s->mirror_is_current = true;
  s->was_written |= writes;
  real *all = s->mirror ? s->mirror : buffer_address(s->states[0]);
  each_slice(count, 4L * LEAST_SLICE, move_slice,
             &(field_move){s->order.spots + first, all + field * s->parameters.spacing, values, writes});
  return session_error(&s->device);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  return move_field(handle, field, first, count, (real *)values, true);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  return move_field(handle, field, first, count, values, false);
}

static void upload_tables(solver *s) {
  session *device = &s->device;
  s->buffers.tables = session_allocate(device, MEMORY_DEVICE, s->order.table_bytes);
  if (session_error(device)) return;
  bool copies = device->choice.info.has_groups;
  char *tables = copies ? host_allocate(s->order.table_bytes, &device->error) : s->buffers.tables.handle;
  bool filled = tables && tables_fill(&s->order, tables, &device->error);
  if (filled && unstructured_is_high_order(s->part)) high_order_tables_fill(&s->order, copies, tables);
  if (filled && copies) session_write(device, s->buffers.tables, tables, s->order.table_bytes);
  if (copies) free(tables);
}

static void upload_ghosts(solver *s) {
  int64_t bytes = s->part->ghost_count * (int64_t)sizeof(mesh_ghost);
  mesh_ghost *ghosts = host_allocate(bytes, &s->device.error);
  for (int64_t i = 0; ghosts && i < s->part->ghost_count; i++) {
    ghosts[i] = ghost_at(s->part, i);
    ghosts[i].cell = spot_of(&s->order, ghosts[i].cell);
  }
  s->buffers.ghosts = session_upload(&s->device, ghosts, bytes);
  free(ghosts);
}

static void open_halos(solver *s, const driver_harness *link) {
  eulermark_halo *halo = &s->problem.halo;
  if (!ALLOCATE(s->halo_spots, halo->send_count + halo->receive_count, &s->device.error)) return;
  for (int64_t i = 0; i < halo->send_count + halo->receive_count; i++)
    s->halo_spots[i] =
        spot_of(&s->order, i < halo->send_count ? halo->send[i] : halo->receive[i - halo->send_count]);
  halo->send = s->halo_spots;
  halo->receive = s->halo_spots + halo->send_count;
  halo->size = s->parameters.spacing;
  halo_link_open(&s->halos, &s->problem, link, &s->device);
}

static void allocate_states(solver *s) {
  session *device = &s->device;
  for (int i = 0; i < unstructured_states(s->part); i++)
    s->states[i] = session_allocate_reals(device, VARIABLES, s->parameters.spacing);
  if (!s->order.is_cached && !s->pattern.device)
    s->buffers.primitives = session_allocate_reals(
        device, 1,
        VARIABLES * (s->parameters.spacing + s->order.at.stencils.sides * s->part->stencils.points));
  if (stores_fluxes(s->part, &device->choice))
    s->buffers.fluxes = session_allocate_reals(device, 1, VARIABLES * padded_faces(s->order.blocks->faces));
  if (device->choice.info.has_groups && device->choice.arrays == PLACE_ON_DEVICE)
    s->mirror = session_allocate(device, MEMORY_PINNED, state_bytes(s)).handle;
  s->buffers.maximum = session_allocate(device, MEMORY_DEVICE, sizeof(device_clock));
  s->steps = (clock_driver){device, &s->problem, s->harness, s->buffers.maximum, run_step, trade_states, s};
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const eulermark_unstructured *part = problem->details;
  driver_harness *link = (driver_harness *)harness;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){*problem, part, harness, .stage = 0};
  kernel_source source;
  UNSTRUCTURED_SOLVER.source(problem, &link->choice, &source);
  session_open(&s->device, &link->choice, &source);
  link->device = &s->device;
  if (follows_a_pattern(part, &link->choice) && !session_error(&s->device))
    pattern_driver_open(&s->pattern, &s->device, problem, &s->order, &s->buffers);
  else if (!session_error(&s->device) &&
           arrangement_create(problem, &link->choice, &s->order, &s->device.error))
    upload_tables(s);
  if (session_error(&s->device)) return session_error(&s->device);
  /* Spare SIMD lanes read past the last place, and an odd number of lines keeps the variables in different
   * sets. */
  int64_t spacing = (divide_up(problem->halo.size + s->order.shift + FACE_PADDING, 32) | 1) * 32;
  s->parameters = (mesh_parameters){s->order.at,
                                    spacing,
                                    part->places + s->order.shift,
                                    mesh_gas(part),
                                    1,
                                    (real)part->cfl,
                                    part->faces,
                                    part->limiter,
                                    part->local_steps,
                                    0,
                                    part->stencils.members,
                                    part->stencils.points,
                                    {0}};
  upload_ghosts(s);
  open_halos(s, link);
  allocate_states(s);
  if (unstructured_is_viscous(part))
    viscous_driver_open(&s->viscous, &s->device, &s->order, spacing, s->buffers.maximum);
  session_finish(&s->device, QUEUE_COMPUTE);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  solver *s = handle;
  session_close(&s->device);
  arrangement_release(&s->order);
  free(s->halo_spots);
  free(s);
}

DEFINE_PORT(unstructured_driver_port, "unstructured", unstructured_supports, device.choice.info.name);
