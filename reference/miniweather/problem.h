/* What miniWeather's solvers share on the host: a part's description, the atmosphere, and the clock. */
#pragma once

#include "domain/grid.h"
#include "include/eulermark_port.h"

/* Goes up whenever a change to the arithmetic changes a digest. */
#define WEATHER_SCHEME_VERSION 1

/* Dry air, in SI units. */
#define GRAVITY 9.8
#define HEAT_AT_CONSTANT_PRESSURE 1004.0
#define HEAT_AT_CONSTANT_VOLUME 717.0
#define GAS_CONSTANT 287.0
#define GROUND_PRESSURE 1e5
#define BACKGROUND_THETA 300.0

typedef struct {
  int64_t cells[2], first_row;
  double spacing[2], bottom; /* the height of the whole grid's lower side */
  double time_step;
  bool exchanges[2][2]; /* the low and high sides of each axis that face another part */
} weather_problem;

static inline box weather_own_cells(const weather_problem *part) {
  return (box){.upper = {part->cells[0], part->cells[1], 1}};
}

/* Hydrostatic air of constant potential temperature. */
typedef struct {
  double density, rho_theta, pressure;
} atmosphere;

atmosphere atmosphere_at(double height);

extern const char *const WEATHER_FIELD_NAMES[];

const char *weather_supports(const eulermark_problem *problem);
const eulermark_port *weather_reference(const eulermark_problem *problem);
int64_t weather_reference_bytes(const eulermark_problem *problem);

/* A step needs one exchange, corners included: its first sweep also covers the ghosts that its second reads,
 * and a stage those that later stages read. This gives the cells that a stage, from 0 to 5, computes. */
box weather_stage_cells(const weather_problem *part, int axis, int stage);

/* The ghosts of those cells on one side, which is empty if they come from another part. */
box weather_ghosts(const weather_problem *part, box cells, int axis, int side);

/* A port's `advance`, given what takes one step, which returns null or a cause. */
typedef const char *weather_step(void *solver, double dt, int first_axis);
const char *weather_advance(const eulermark_problem *problem, const eulermark_harness *harness,
                            eulermark_steps *steps, weather_step *take_step, void *solver);

/* Shows a tracing harness a state, or the fluxes through low faces, in the problem's layout. */
void weather_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                  const char *kernel, bool fluxes, const void *array);
