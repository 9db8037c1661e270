/* The reference solver of CloverLeaf. Read it from `take_step`.
 *
 * Density and energy live in cells, and velocity at nodes. A step first lets the grid move with the gas: the
 * pressure is predicted half a step on, it accelerates the nodes, and the cells grow or shrink with their
 * moving faces. It then remaps the gas to the fixed grid in one sweep along each axis, cells first and then
 * nodes. */
#include "reference/cloverleaf/constants.h"
#include "reference/cloverleaf/stages.h"
#include "reference/cloverleaf/walls.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const cloverleaf_problem *clover;
  const eulermark_harness *harness;
  cell_metrics metrics;
  layout array;
  box points, cells;
  history past;
  real *arrays, *sent, *received;
  bool exchange_failed;
  short_text processor;
} solver;

static point at(const solver *s, index64 i, index64 j, int axis) {
  return point_at(s->arrays, s->array, i, j, axis);
}

static void exchange(solver *s, array_group group) {
  if (s->problem->parts == 1 || s->exchange_failed) return;
  const eulermark_halo *halo = &s->problem->halo;
  const eulermark_harness *harness = s->harness;
  real *first = s->arrays + group.first * halo->size;
  for (index64 n = 0; n < group.count * halo->send_count; n++)
    s->sent[n] = first[n % group.count * halo->size + halo->send[n / group.count]];
  s->exchange_failed = harness->begin_exchange_of(harness->context, group.count, s->sent, s->received) ||
                       harness->end_exchange(harness->context);
  for (index64 n = 0; n < group.count * halo->receive_count; n++)
    first[n % group.count * halo->size + halo->receive[n / group.count]] = s->received[n];
}

static void reflect_at_walls(solver *s, array_group group) {
  const box rim = rim_range(s->clover->place);
  EACH_CELL (along, line, k, rim)
    reflect_rim_points(s->arrays, s->array, s->clover->place, group, along, 1, line);
}

static void fill_ghosts(solver *s, array_group group) {
  exchange(s, group);
  reflect_at_walls(s, group);
}

static void show(const solver *s, int stage, cloverleaf_view view, int array) {
  cloverleaf_show(s->problem, s->harness, stage, "reference", view, s->arrays + array * s->array.size);
}

/* Also leaves the viscosity for the step. */
static real largest_squared_rate(solver *s) {
  real largest = 0;
  EACH_CELL (i, j, k, s->cells) largest = greater(largest, find_viscosity(at(s, i, j, 0), s->metrics));
  return largest;
}

static void move_with_the_gas(solver *s, real dt) {
  const box nodes = padded(s->points, 0, 1), cells_around = padded(s->points, 1, 1);
  exchange(s, stress_group());
  EACH_CELL (i, j, k, cells_around) predict_stress(at(s, i, j, 0), s->metrics, dt);
  reflect_at_walls(s, stress_group());
  show(s, 0, SHOW_STRESS, STRESS);
  EACH_CELL (i, j, k, nodes) accelerate_node(at(s, i, j, 0), s->metrics, dt);
  EACH_CELL (i, j, k, s->points) correct_cell(at(s, i, j, 0), s->metrics, dt);
  fill_ghosts(s, moved_group());
  show(s, 0, SHOW_VELOCITY, MOVED_X);
  show(s, 0, SHOW_VOLUME_FLUXES, VOLUME_FLUX_X);
  show(s, 0, SHOW_GAS, MOVED_DENSITY);
}

static void remap(solver *s, sweep way) {
  const int axis = way.axis, stage = 2 - way.is_first;
  const box faces = box_widened(s->cells, axis, 0, 1), donors = box_widened(s->points, axis, 1, 1),
            gaps = box_widened(s->points, axis, 1, 0);
  EACH_CELL (i, j, k, faces) find_cell_flux(at(s, i, j, axis), way, s->metrics);
  EACH_CELL (i, j, k, s->cells) apply_cell_fluxes(at(s, i, j, axis), way);
  fill_ghosts(s, swept_group(way));
  show(s, stage, SHOW_MASS_FLUX, way.mass_flux);
  show(s, stage, SHOW_GAS, way.new_density);
  EACH_CELL (i, j, k, donors) find_node_masses(at(s, i, j, axis), way);
  EACH_CELL (i, j, k, gaps) find_momentum_flux(at(s, i, j, axis), way, s->metrics);
  EACH_CELL (i, j, k, s->points) apply_momentum_fluxes(at(s, i, j, axis), way);
  show(s, stage, SHOW_VELOCITY, way.new_velocity);
}

static void take_step(solver *s, real dt) {
  move_with_the_gas(s, dt);
  remap(s, sweep_of(s->past.first_axis, true));
  remap(s, sweep_of(!s->past.first_axis, false));
  fill_ghosts(s, velocity_group());
  s->past.first_axis = !s->past.first_axis;
}

USES_FMA static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  const pace_rule rule = pace_of(s->clover, steps->end);
  const int64_t wanted = steps->count;
  step_clock *now = &s->past.now;
  s->past = resume(s->past, s->clover, steps);
  fill_ghosts(s, gas_group());
  fill_ghosts(s, velocity_group());
  for (steps->count = 0; steps->count < wanted && !now->finished && !s->exchange_failed; steps->count++) {
    double dt = allowed_step(largest_squared_rate(s), *now, rule);
    if (s->problem->parts > 1 && s->harness->reduce_minimum(s->harness->context, &dt))
      return "the time step could not be reduced";
    if (dt == 0) break;
    if (dt < rule.shortest_step) return STEP_TOO_SHORT;
    *now = after_step(*now, (real)dt, rule);
    steps->time_steps[steps->count] = now->dt;
    take_step(s, now->dt);
  }
  EACH_CELL (i, j, k, s->cells) find_kinetic_energy(at(s, i, j, 0));
  report_time(*now, steps);
  return s->exchange_failed ? "the halo exchange failed" : NULL;
}

static real *row_of(const solver *s, int field, const row_run *run) {
  return at(s, run->cell[0], run->cell[1], 0).here + cloverleaf_array_of(field) * s->array.size;
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  const solver *s = handle;
  for (row_run run = {0}; box_next_run(s->points, first, count, &run);)
    memcpy(row_of(s, field, &run), (const real *)values + run.done, run.length * sizeof(real));
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  for (row_run run = {0}; box_next_run(s->points, first, count, &run);)
    memcpy((real *)values + run.done, row_of(s, field, &run), run.length * sizeof(real));
  cloverleaf_clear_edges(s->problem, field, first, count, values);
  return NULL;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const cloverleaf_problem *clover = problem->details;
  const index64 sent = MOST_IN_A_GROUP * problem->halo.send_count,
                length = STAGED_ARRAYS * problem->halo.size;
  const size_t bytes = (length + sent + MOST_IN_A_GROUP * problem->halo.receive_count) * sizeof(real);
  solver *s = *handle = malloc(sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                clover,
                harness,
                metrics_of(clover),
                cloverleaf_layout(problem),
                own_points(clover->place),
                own_cells(clover->place),
                .arrays = malloc(bytes),
                .processor = host_processor_name()};
  if (!s->arrays) return "out of memory";
  memset(s->arrays, 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  s->sent = s->arrays + length;
  s->received = s->sent + sent;
  return NULL;
}

static void destroy(void *handle) {
  free(((solver *)handle)->arrays);
  free(handle);
}

DEFINE_PORT(cloverleaf_reference_port, "reference", cloverleaf_supports, processor.text);
