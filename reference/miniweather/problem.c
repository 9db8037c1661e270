#include "reference/miniweather/problem.h"

#include "reference/physics/elementary.h"
#include "support/text.h"

#include <string.h>

#define REAL_BYTES 8
#include "reference/physics/host.h"

#include "reference/miniweather/physics.h"

extern const eulermark_port weather_reference_port_2d_8, weather_reference_port_2d_4;

const char *const WEATHER_FIELD_NAMES[] = {"density_perturbation", "momentum_x", "momentum_y",
                                           "rho_theta_perturbation"};

atmosphere atmosphere_at(double height) {
  double exner = 1 - GRAVITY * height / (HEAT_AT_CONSTANT_PRESSURE * BACKGROUND_THETA);
  double rho_theta =
      GROUND_PRESSURE / GAS_CONSTANT * portable_pow(exner, HEAT_AT_CONSTANT_VOLUME / GAS_CONSTANT);
  return (atmosphere){rho_theta / BACKGROUND_THETA, rho_theta, GAS_CONSTANT * rho_theta * exner};
}

const char *weather_supports(const eulermark_problem *problem) {
  return strcmp(problem->workload, "miniweather") == 0 ? NULL : "it solves miniWeather only";
}

const eulermark_port *weather_reference(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &weather_reference_port_2d_8 : &weather_reference_port_2d_4;
}

int64_t weather_reference_bytes(const eulermark_problem *problem) {
  const eulermark_halo *halo = &problem->halo;
  return (3 * halo->size + halo->send_count + halo->receive_count) * AIR_FIELDS * problem->real_bytes;
}

static box widened_into_halo(const weather_problem *part, box cells, int axis, int64_t depth) {
  return box_widened(cells, axis, depth * part->exchanges[axis][0], depth * part->exchanges[axis][1]);
}

box weather_stage_cells(const weather_problem *part, int axis, int stage) {
  box cells = weather_own_cells(part);
  int64_t later_stages = SWEEP_STAGES - 1 - stage % SWEEP_STAGES;
  if (stage < SWEEP_STAGES) cells = widened_into_halo(part, cells, 1 - axis, SWEEP_REACH);
  return widened_into_halo(part, cells, axis, STAGE_REACH * later_stages);
}

box weather_ghosts(const weather_problem *part, box cells, int axis, int side) {
  cells.lower[axis] = side ? part->cells[axis] : -STAGE_REACH;
  cells.upper[axis] = cells.lower[axis] + (part->exchanges[axis][side] ? 0 : STAGE_REACH);
  return cells;
}

/* The time is an fp64 sum in either precision, rounded as the original's is: even a sliver of a step has the
 * whole hyperviscosity, so the count matters. */
const char *weather_advance(const eulermark_problem *problem, const eulermark_harness *harness,
                            eulermark_steps *steps, weather_step *take_step, void *solver) {
  const double whole = ((const weather_problem *)problem->details)->time_step;
  const int64_t wanted = steps->count;
  double dt = whole, *time = &steps->time[0];
  /* Parts agree already, but this is where the harness gives a replayed step. */
  if (problem->parts > 1 && wanted > 0 && harness->reduce_minimum(harness->context, &dt))
    return "the time step could not be reduced";
  for (steps->count = 0; steps->count < wanted && !steps->finished; steps->count++) {
    steps->finished = steps->end >= 0 && *time + dt >= steps->end;
    if (steps->finished && *time + dt > steps->end) dt = steps->end - *time;
    const char *cause = take_step(solver, dt, (int)(llround(*time / whole) % 2));
    if (cause) return cause;
    steps->time_steps[steps->count] = dt;
    *time += dt;
  }
  return NULL;
}

void weather_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                  const char *kernel, bool fluxes, const void *array) {
  const eulermark_halo *halo = &problem->halo;
  for (int field = 0; harness->inspect && field < AIR_FIELDS; field++) {
    char name[64];
    TEXT_FORMAT(name, "%s%s", fluxes ? "flux of " : "", WEATHER_FIELD_NAMES[field]);
    harness->inspect(harness->context, stage, kernel, name,
                     (const char *)array + (field * halo->size + halo->origin) * problem->real_bytes,
                     halo->stride);
  }
}
