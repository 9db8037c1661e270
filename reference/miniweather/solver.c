/* miniWeather's reference solver: dry, stratified air under gravity, periodic in x, between two walls.
 *
 * A time step is a sweep along each axis, and the order alternates from step to step. A sweep is three
 * Runge-Kutta stages. Each stage fills the ghosts of the latest state, finds the flux through every face from
 * the four cells around it, and adds the differences to the state at the start of the sweep. */
#include "reference/physics/host.h"

#include "reference/miniweather/constants.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const weather_problem *part;
  const eulermark_harness *harness;
  sweep_parameters p;
  row_background *rows;
  real *state, *between, *fluxes; /* `between` holds the results of a sweep's first two stages */
  real *sent, *received;
  short_text processor;
} solver;

static bool exchange_halos(solver *s) {
  const eulermark_halo *halo = &s->problem->halo;
  const eulermark_harness *harness = s->harness;
  for (index64 n = 0; n < halo->send_count; n++)
    store_air(s->sent + n * AIR_FIELDS, 1, load_air(s->state + halo->send[n], halo->size));
  if (harness->begin_exchange(harness->context, s->sent, s->received) ||
      harness->end_exchange(harness->context))
    return false;
  for (index64 n = 0; n < halo->receive_count; n++)
    store_air(s->state + halo->receive[n], halo->size, load_air(s->received + n * AIR_FIELDS, 1));
  return true;
}

static void take_stage(solver *s, int axis, int stage, real *input, real *output) {
  const box cells = weather_stage_cells(s->part, axis, stage), faces = box_widened(cells, axis, 0, 1);
  s->p.stage = s->p.rates[stage % SWEEP_STAGES];
  for (int side = 0; side < 2; side++) {
    box ghosts = weather_ghosts(s->part, cells, axis, side);
    EACH_CELL (i, k, layer, ghosts) fill_ghost(i, k, axis, s->p, s->rows, input);
  }
  EACH_CELL (i, k, layer, faces) find_flux(i, k, axis, s->p, s->rows, input, s->fluxes);
  weather_show(s->problem, s->harness, stage, "reference", true, s->fluxes);
  EACH_CELL (i, k, layer, cells) update_cell(i, k, axis, s->p, s->state, input, s->fluxes, output);
  weather_show(s->problem, s->harness, stage, "reference", false, output);
}

static void sweep(solver *s, int axis, int first_stage, double dt) {
  set_sweep_rates(&s->p, s->part, axis, dt);
  take_stage(s, axis, first_stage, s->state, s->between);
  take_stage(s, axis, first_stage + 1, s->between, s->between);
  take_stage(s, axis, first_stage + 2, s->between, s->state);
}

USES_FMA static const char *take_step(void *handle, double dt, int first_axis) {
  solver *s = handle;
  if (s->problem->parts > 1 && !exchange_halos(s)) return "the halo exchange failed";
  sweep(s, first_axis, 0, dt);
  sweep(s, 1 - first_axis, SWEEP_STAGES, dt);
  return NULL;
}

static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  return weather_advance(s->problem, s->harness, steps, take_step, s);
}

static real *run_in_state(const solver *s, int field, const row_run *run) {
  return s->state + field * s->p.array.size + layout_index(s->p.array, run->cell[0], run->cell[1], 0);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  const solver *s = handle;
  for (row_run run = {0}; box_next_run(weather_own_cells(s->part), first, count, &run);)
    memcpy(run_in_state(s, field, &run), (const real *)values + run.done, run.length * sizeof(real));
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  for (row_run run = {0}; box_next_run(weather_own_cells(s->part), first, count, &run);)
    memcpy((real *)values + run.done, run_in_state(s, field, &run), run.length * sizeof(real));
  return NULL;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const size_t bytes = (size_t)weather_reference_bytes(problem), length = AIR_FIELDS * problem->halo.size;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                problem->details,
                harness,
                sweep_parameters_of(problem),
                background_rows(problem),
                malloc(bytes),
                .processor = host_processor_name()};
  if (!s->rows || !s->state) return "out of memory";
  memset(s->state, 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  s->between = s->state + length;
  s->fluxes = s->between + length;
  s->sent = s->fluxes + length;
  s->received = s->sent + AIR_FIELDS * problem->halo.send_count;
  return NULL;
}

static void destroy(void *handle) {
  solver *s = handle;
  free(s->rows);
  free(s->state);
  free(s);
}

DEFINE_PORT(weather_reference_port, "reference", weather_supports, processor.text);
