/* MicroHydro's reference: one plain loop for each routine of the original, in the order of `take_step`.
 *
 * Nodes move with the gas, so a cell keeps its mass. A cell pushes each of its nodes with its pressure times
 * that corner's area, and the nodes' new places give its new volume, density and energy.
 *
 * A part also advances the layer of cells below it, so all that it needs from its neighbours in a step is the
 * velocity of the nodes around it. */
#include "reference/microhydro/constants.h"
#include "reference/port_table.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  index64 nodes[CORNERS]; /* the first is also the cell's own point */
  corner_vectors areas;
  real volume, length;
} cell;

typedef struct {
  const eulermark_problem *problem;
  const microhydro_part *part;
  const eulermark_harness *harness;
  hydro_constants constants;
  hydro_clock clock;
  index64 points, cell_count;
  cell *cells;
  real *fields[MICROHYDRO_FIELDS], *force[3], *viscosity, *work, *sent, *received;
  bool is_fresh; /* fields have been written since the last step */
  short_text processor;
} solver;

#define EACH_OWN_CELL(c, s) for (cell * (c) = (s)->cells; (c) < (s)->cells + (s)->cell_count; (c)++)
#define EACH_POINT(n, s) for (index64 n = 0; (n) < (s)->points; (n)++)

static index64 point_at(const solver *s, index64 i, index64 j, index64 k) {
  return box_index(s->part->held, (const int64_t[]){i, j, k});
}

static corner_vectors gather(const solver *s, int first_field, const cell *c) {
  corner_vectors values;
  for (int axis = 0; axis < 3; axis++)
    for (int n = 0; n < CORNERS; n++) values.axis[axis].at[n] = s->fields[first_field + axis][c->nodes[n]];
  return values;
}

static cell_gas gas_in(const solver *s, const cell *c) {
  index64 point = c->nodes[0];
  return (cell_gas){s->fields[CELL_MASS][point], s->fields[CELL_DENSITY][point],
                    s->fields[CELL_ENERGY][point], s->fields[CELL_DENSITY_RATIO][point]};
}

static bool exchange(solver *s, int first_field, int fields) {
  const eulermark_halo *halo = &s->problem->halo;
  const eulermark_harness *harness = s->harness;
  if (s->problem->parts == 1) return true;
  for (index64 n = 0; n < halo->send_count * fields; n++)
    s->sent[n] = s->fields[first_field + n % fields][halo->send[n / fields]];
  if (harness->begin_exchange_of(harness->context, fields, s->sent, s->received) ||
      harness->end_exchange(harness->context))
    return false;
  for (index64 n = 0; n < halo->receive_count * fields; n++)
    s->fields[first_field + n % fields][halo->receive[n / fields]] = s->received[n];
  return true;
}

/* A node receives its forces in the order of the cells' numbers, which every port must keep. */
static void compute_forces(solver *s) {
  memset(s->force[0], 0, 3 * s->points * sizeof(real));
  EACH_OWN_CELL(c, s) {
    cell_gas gas = gas_in(s, c);
    real expansion = expansion_of(c->areas, gather(s, NODE_VELOCITY, c));
    real viscosity = pseudo_viscosity(gas, sound_speed_of(gas, s->constants), c->length, expansion);
    real stress = pressure_of(gas, s->constants) + viscosity;
    s->viscosity[c->nodes[0]] = viscosity;
    for (int axis = 0; axis < 3; axis++)
      for (int n = 0; n < CORNERS; n++) s->force[axis][c->nodes[n]] += stress * c->areas.axis[axis].at[n];
  }
}

static void compute_velocity(solver *s) {
  for (int axis = 0; axis < 3; axis++) {
    real *velocity = s->fields[NODE_VELOCITY + axis];
    EACH_POINT(n, s)
    velocity[n] =
        accelerated(velocity[n], s->force[axis][n], s->fields[NODE_MASS][n], s->clock.velocity_step);
  }
}

static void compute_viscosity_work(solver *s) {
  EACH_OWN_CELL(c, s)
  s->work[c->nodes[0]] = s->viscosity[c->nodes[0]] * expansion_of(c->areas, gather(s, NODE_VELOCITY, c));
}

static void apply_boundary_condition(solver *s) {
  for (int side = 0; side < 6; side++) {
    int axis = side / 2;
    box wall = s->part->held;
    wall.lower[axis] = side % 2 ? s->part->cells[axis] : 0;
    wall.upper[axis] = wall.lower[axis] + 1;
    wall = box_intersection(wall, s->part->held);
    EACH_CELL (i, j, k, wall) s->fields[NODE_VELOCITY + axis][point_at(s, i, j, k)] = 0;
  }
}

static void move_nodes(solver *s) {
  for (int axis = 0; axis < 3; axis++) {
    real *position = s->fields[NODE_POSITION + axis];
    EACH_POINT(n, s)
    position[n] = moved(position[n], s->fields[NODE_VELOCITY + axis][n], s->clock.now.dt);
  }
}

static void compute_geometric_values(solver *s) {
  EACH_OWN_CELL(c, s) {
    hexahedron shape = hexahedron_of(gather(s, NODE_POSITION, c)), derivatives = volume_derivatives(shape);
    c->areas = area_vectors(derivatives);
    c->volume = volume_of(shape, derivatives);
    c->length = length_of(shape);
  }
}

static void update_density(solver *s) {
  EACH_OWN_CELL(c, s) {
    cell_gas gas = with_volume(gas_in(s, c), c->volume);
    s->fields[CELL_DENSITY][c->nodes[0]] = gas.density;
    s->fields[CELL_DENSITY_RATIO][c->nodes[0]] = gas.density_ratio;
  }
}

static void apply_equation_of_state(solver *s) {
  EACH_OWN_CELL(c, s)
  s->fields[CELL_ENERGY][c->nodes[0]] =
      with_new_energy(gas_in(s, c), s->work[c->nodes[0]], s->clock.now.dt, s->constants).energy;
}

static real compute_delta_t(const solver *s, step_limits limits) {
  real highest = 0;
  EACH_OWN_CELL(c, s) {
    cell_gas gas = gas_in(s, c);
    highest = greater(highest, step_rate(gas, sound_speed_of(gas, s->constants), c->length,
                                         s->clock.inverse_step, s->constants));
  }
  return proposed_step(s->clock, highest, limits, s->constants);
}

static void show_fields(const solver *s, int first, int count) {
  for (int field = first; field < first + count; field++)
    microhydro_show(s->problem, s->harness, "reference", MICROHYDRO_FIELD_NAMES[field], s->fields[field]);
}

static bool take_step(solver *s) {
  compute_forces(s);
  compute_velocity(s);
  if (!exchange(s, NODE_VELOCITY, 3)) return false;
  show_fields(s, NODE_VELOCITY, 3);
  compute_viscosity_work(s); /* before the walls act, as in the original */
  apply_boundary_condition(s);
  move_nodes(s);
  compute_geometric_values(s);
  update_density(s);
  apply_equation_of_state(s);
  show_fields(s, CELL_DENSITY, 3);
  return true;
}

USES_FMA static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  step_limits limits = hydro_limits_of(s->part, steps->end);
  s->clock = resumed(s->clock, steps);
  if (s->is_fresh && !exchange(s, 0, MICROHYDRO_FIELDS)) return "the halo exchange failed";
  if (s->is_fresh) compute_geometric_values(s);
  s->is_fresh = false;
  int64_t wanted = steps->count;
  for (steps->count = 0; steps->count < wanted && !s->clock.now.finished; steps->count++) {
    double step = compute_delta_t(s, limits);
    if (s->problem->parts > 1 && s->harness->reduce_minimum(s->harness->context, &step))
      return "the time step could not be reduced";
    if (step == 0) break;
    s->clock = begin_hydro_step(s->clock, (real)step, limits);
    steps->time_steps[steps->count] = s->clock.now.dt;
    if (!take_step(s)) return "the halo exchange failed";
  }
  report_clock(s->clock.now, steps);
  return NULL;
}

static real *row_of(const solver *s, int field, const row_run *run) {
  return s->fields[field] + box_index(s->part->held, run->cell);
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->is_fresh = true;
  for (row_run run = {0}; box_next_run(s->part->own, first, count, &run);)
    memcpy(row_of(s, field, &run), (const real *)values + run.done, run.length * sizeof(real));
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  for (row_run run = {0}; box_next_run(s->part->own, first, count, &run);)
    memcpy((real *)values + run.done, row_of(s, field, &run), run.length * sizeof(real));
  return NULL;
}

static void connect_cells(solver *s) {
  box cells = s->part->held;
  for (int axis = 0; axis < 3; axis++) cells.upper[axis]--;
  EACH_CELL (i, j, k, cells) {
    cell *added = &s->cells[s->cell_count++];
    for (int n = 0; n < CORNERS; n++) added->nodes[n] = point_at(s, i + n % 2, j + n / 2 % 2, k + n / 4);
  }
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const microhydro_part *part = problem->details;
  solver *s = *handle = calloc(1, sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                part,
                harness,
                hydro_constants_of(part),
                .points = box_size(part->held),
                .processor = host_processor_name()};
  index64 message = MICROHYDRO_FIELDS * problem->halo.send_count;
  size_t bytes = microhydro_reference_bytes(problem) + 2 * message * sizeof(real);
  if (!(s->cells = malloc(bytes))) return "out of memory";
  memset(s->cells, 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  real *arrays = (real *)(s->cells + s->points);
  for (int field = 0; field < MICROHYDRO_FIELDS; field++, arrays += s->points) s->fields[field] = arrays;
  for (int axis = 0; axis < 3; axis++, arrays += s->points) s->force[axis] = arrays;
  s->viscosity = arrays;
  s->work = s->viscosity + s->points;
  s->sent = s->work + s->points;
  s->received = s->sent + message;
  connect_cells(s);
  return NULL;
}

static void destroy(void *handle) {
  free(((solver *)handle)->cells);
  free(handle);
}

DEFINE_PORT(microhydro_reference_port, "reference", microhydro_supports, processor.text);
