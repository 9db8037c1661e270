/* CloverLeaf: a Lagrangian step and a remap on a staggered grid. */
#include "harness/workloads/cloverleaf_case.h"
#include "harness/workloads/workload.h"
#include "kernels/workloads/cloverleaf/cloverleaf_port.h"

enum { TOTAL_MASS, TOTAL_INTERNAL, TOTAL_KINETIC };

static double node_place(const grid *mesh, int axis, int64_t node) {
  return mesh->lower[axis] + mesh->spacing[axis] * (double)node;
}

/* As in the original, a shape first moves a hundredth of a cell inwards, so that rounding cannot decide which
 * cells it takes. A point takes the cell that holds it. */
static bool covers(const cloverleaf_state *state, const grid *mesh, int64_t i, int64_t j) {
  double squared_distance = 0;
  for (int axis = 0; axis < 2; axis++) {
    double low = node_place(mesh, axis, axis ? j : i), high = node_place(mesh, axis, (axis ? j : i) + 1);
    double nudge = mesh->spacing[axis] / 100, lower = state->lower[axis] + nudge,
           offset = (low + high) / 2 - lower;
    if (state->kind == GEOMETRY_RECTANGLE && !(high >= lower && low < state->upper[axis] - nudge))
      return false;
    if (state->kind == GEOMETRY_POINT && !(low <= lower && lower < high)) return false;
    squared_distance += offset * offset;
  }
  return state->kind != GEOMETRY_CIRCLE || sqrt(squared_distance) <= state->radius;
}

static int state_in(const cloverleaf_case *own, const grid *mesh, int64_t i, int64_t j) {
  int number = own->state_count - 1;
  while (number > 0 && !covers(&own->states[number], mesh, i, j)) number--;
  return number;
}

/* A node takes the velocity of the latest state among its four cells, counting those beyond a wall. */
static void fill(cell_slice *slice) {
  const grid *mesh = &slice->job->mesh;
  const cloverleaf_case *own = cloverleaf_case_of(&slice->job->flow);
  double values[MOST_FIELDS] = {0};
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);) {
    const int64_t j = run.cell[1];
    for (int64_t n = -1, left = 0; n < run.length; n++) {
      const int64_t i = run.cell[0] + n, cell = state_in(own, mesh, i, j);
      const int64_t right = most_index(cell, state_in(own, mesh, i, j - 1)), node = most_index(left, right);
      const bool is_cell = i < mesh->cells[0] && j < mesh->cells[1];
      left = right;
      values[FIELD_DENSITY] = is_cell ? own->states[cell].density : 0;
      values[FIELD_ENERGY] = is_cell ? own->states[cell].energy : 0;
      values[FIELD_VELOCITY_X] = own->states[node].velocity[0];
      values[FIELD_VELOCITY_Y] = own->states[node].velocity[1];
      if (n >= 0) block_set(&slice->block, run.done + n, values);
    }
  }
}

static bool can_hold_square(const setup *job, double value) {
  return value == 0 || setup_can_hold(job, value * value);
}

static bool check_case(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  const cloverleaf_case *own = cloverleaf_case_of(flow);
  const int bits = 8 * job->real_bytes;
  if (flow->dimensions != 2) return FAIL(why, FAILURE_INPUT, "CloverLeaf needs a 2D grid");
  if (flow->cfl >= 0)
    return FAIL(why, FAILURE_INPUT, "CloverLeaf takes no 'cfl'; bound its step in [timestep]");
  if (own->state_count == 0) return FAIL(why, FAILURE_INPUT, "there is no [state] section");
  for (int axis = 0; axis < 2; axis++)
    if (!can_hold_square(job, job->mesh.spacing[axis]))
      return FAIL(why, FAILURE_INPUT, "cells of width %g are out of the range of fp%d",
                  job->mesh.spacing[axis], bits);
  for (const cloverleaf_state *state = own->states; state < own->states + own->state_count; state++)
    if (!setup_can_hold(job, state->density) || !can_hold_square(job, state->density * state->energy) ||
        !can_hold_square(job, 1 + hypot(state->velocity[0], state->velocity[1])))
      return FAIL(why, FAILURE_INPUT, "%s:%d: this state is out of the range of fp%d", flow->source,
                  state->line, bits);
  return true;
}

static bool prepare(setup *job, failure *why) {
  static const eulermark_field fields[CLOVERLEAF_FIELDS] = {{"density", EULERMARK_CELL, 0},
                                                            {"energy", EULERMARK_CELL, 0},
                                                            {"velocity_x", EULERMARK_NODE, 0},
                                                            {"velocity_y", EULERMARK_NODE, 0},
                                                            {"kinetic_energy", EULERMARK_CELL, 0}};
  static const quantity written[] = {
      {"density", false}, {"velocity", true}, {"pressure", false}, {"energy", false}};
  const cloverleaf_case *own = cloverleaf_case_of(&job->flow);
  if (!check_case(job, why)) return false;
  for (int axis = 0; axis < 2; axis++) job->points.cells[axis]++;
  job->fields = CLOVERLEAF_FIELDS;
  job->stages = CLOVERLEAF_EXCHANGES;
  /* Rounding can tip the viscosity's switch in the next step. A benchmark is too large to check so often. */
  job->leg_steps = job->flow.sized_by_device ? 0 : 1;
  job->halo = (halo_shape){.depth = CLOVERLEAF_DEPTH, .corners = true};
  memcpy(job->field_table, fields, sizeof fields);
  memcpy(job->quantities, written, sizeof written);
  HASH(&job->hash, own->steps.initial, own->steps.rise, own->steps.longest);
  for (const cloverleaf_state *s = own->states; s < own->states + own->state_count; s++)
    HASH(&job->hash, s->density, s->energy, s->velocity[0], s->velocity[1], s->kind, s->lower[0], s->lower[1],
         s->upper[0], s->upper[1], s->radius);
  return true;
}

static double signal_speed_of(const cloverleaf_state *state) {
  return sqrt(CLOVERLEAF_GAMMA * (CLOVERLEAF_GAMMA - 1) * state->energy) +
         hypot(state->velocity[0], state->velocity[1]);
}

static double expected_steps(const setup *job) {
  const cloverleaf_case *own = cloverleaf_case_of(&job->flow);
  const double reach = 0.5 * fmin(job->mesh.spacing[0], job->mesh.spacing[1]);
  double rate = 1 / own->steps.longest;
  for (int i = 0; i < own->state_count; i++) rate = fmax(rate, signal_speed_of(&own->states[i]) / reach);
  return ceil(job->flow.end * rate);
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  return changes->real_bytes * cloverleaf_array_count(variant);
}

static bool describe(instance *self, failure *why) {
  const setup *job = self->job;
  cloverleaf_problem *clover = INSTANCE_DETAILS(self, cloverleaf_problem);
  clover->steps = cloverleaf_case_of(&job->flow)->steps;
  for (int axis = 0; axis < 2; axis++) {
    clover->place.first[axis] = self->cells.lower[axis];
    clover->place.points[axis] = box_extent(self->cells, axis);
    clover->place.cells[axis] = job->mesh.cells[axis];
    clover->spacing[axis] = job->mesh.spacing[axis];
  }
  return instance_plan_box_halo(self, why);
}

static void survey_cells(const cell_slice *slice, const survey_request *request, survey *found) {
  const int64_t *cells = slice->job->mesh.cells;
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);)
    for (int64_t n = 0; n < run.length && run.cell[0] + n < cells[0] && run.cell[1] < cells[1]; n++) {
      double density = block_value(&slice->block, FIELD_DENSITY, run.done + n),
             energy = block_value(&slice->block, FIELD_ENERGY, run.done + n),
             kinetic = block_value(&slice->block, FIELD_KINETIC_ENERGY, run.done + n);
      bool physical = density > 0 && energy >= 0 && isfinite(density * energy + kinetic);
      survey_note_point(found, (const int64_t[]){run.cell[0] + n, run.cell[1], 0}, physical ? density : 0,
                        density, energy);
      if (!physical) continue;
      exact_sum_add(&found->totals[TOTAL_MASS], density);
      exact_sum_add(&found->totals[TOTAL_INTERNAL], density * energy);
      exact_sum_add(&found->totals[TOTAL_KINETIC], kinetic);
    }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  const double unit = grid_cell_volume(&source->job->mesh);
  const double internal = unit * exact_sum_value(&state->totals[TOTAL_INTERNAL]),
               kinetic = unit * exact_sum_value(&state->totals[TOTAL_KINETIC]);
  found->volume = unit * (double)state->points;
  result_add_total(found, "mass", unit * exact_sum_value(&state->totals[TOTAL_MASS]));
  result_add_total(found, "internal_energy", internal);
  result_add_total(found, "kinetic_energy", kinetic);
  result_add_total(found, "energy", internal + kinetic);
  return true;
}

static void field_scales(const setup *job, double scales[MOST_FIELDS]) {
  const cloverleaf_case *own = cloverleaf_case_of(&job->flow);
  double density = 0, speed = 0, energy = 0;
  for (const cloverleaf_state *state = own->states; state < own->states + own->state_count; state++) {
    density = fmax(density, state->density);
    energy = fmax(energy, state->energy);
    speed = fmax(speed, signal_speed_of(state));
  }
  scales[FIELD_DENSITY] = density;
  scales[FIELD_ENERGY] = fmax(energy, speed * speed);
  scales[FIELD_VELOCITY_X] = scales[FIELD_VELOCITY_Y] = speed;
  scales[FIELD_KINETIC_ENERGY] = density * speed * speed;
}

static void present(const setup *job, double values[MOST_FIELDS]) {
  const double density = values[FIELD_DENSITY], energy = values[FIELD_ENERGY];
  const double shown[] = {density, values[FIELD_VELOCITY_X], values[FIELD_VELOCITY_Y],
                          (CLOVERLEAF_GAMMA - 1) * density * energy, energy};
  memcpy(values, shown, sizeof shown);
}

static const char SELF_TEST_DECK[] =
    "*clover\nx_cells=24 y_cells=20 xmax=6 ymax=5 end_step=6\n"
    "state 1 density=0.2 energy=1\n"
    "state 2 density=1 energy=2.5 geometry=circle xmin=2.5 ymin=1 radius=2\n*endclover\n";

const workload CLOVERLEAF_WORKLOAD = {.name = "cloverleaf",
                                      .scheme_version = CLOVERLEAF_SCHEME_VERSION,
                                      .has_variants = true,
                                      .ends_by_itself = true,
                                      .sections = CLOVERLEAF_SECTIONS,
                                      .start_case = cloverleaf_start_case,
                                      .recognises = cloverleaf_is_deck,
                                      .parse_own = cloverleaf_parse_deck,
                                      .prepare = prepare,
                                      .expected_steps = expected_steps,
                                      .fill = fill,
                                      .benchmark_sides = {{240}, {960}, {1920}, {3840}},
                                      .box_bytes = box_bytes,
                                      .describe = describe,
                                      .reference = cloverleaf_reference,
                                      .reference_bytes = cloverleaf_reference_bytes,
                                      .tuned = &CLOVERLEAF_SOLVER,
                                      .survey = survey_cells,
                                      .watched = {"density", "energy"},
                                      .summarise = summarise,
                                      .field_scales = field_scales,
                                      .present = present,
                                      .check_truth = cloverleaf_check_truth,
                                      .self_test_case = SELF_TEST_DECK,
                                      .self_test_kernels =
                                          KEYS("accelerate", "advect_nodes_x_first", "walls", "unpack")};
