/* The Euler equations on a structured grid. */
#include "reference/euler.h"
#include "harness/input/gas_case.h"
#include "harness/input/initial_state.h"
#include "harness/verify/cones.h"
#include "harness/verify/truth.h"
#include "harness/workloads/gas.h"
#include "kernels/workloads/euler/euler_port.h"

static bool check_sides(const flow_case *flow, failure *why) {
  for (const named_side *side = flow->named_sides; side < flow->named_sides + flow->named_side_count;
       side++) {
    int place = text_find(side->name, SIDE_NAMES);
    if (place < 0)
      return FAIL(
          why, FAILURE_INPUT, "%s:%d: unknown key '%s' in [boundary]; the nearest is '%s'", flow->source,
          side->line, side->name,
          text_nearest(side->name, KEYS("default", "xlow", "xhigh", "ylow", "yhigh", "zlow", "zhigh")));
    if (place >= 2 * flow->regions[flow->background].where.dimensions)
      return FAIL(why, FAILURE_INPUT, "%s:%d: a %dD grid has no side %s", flow->source, side->line,
                  flow->regions[flow->background].where.dimensions, SIDE_NAMES[place]);
  }
  return true;
}

static uint64_t hash_case(const flow_case *flow) {
  uint64_t hash = 0;
  HASH(&hash, flow->dimensions, THREE(flow->cells), THREE(flow->lower), THREE(flow->upper), flow->gamma,
       flow->end, flow->cfl, (double)flow->steps);
  for (const side_condition *side = flow->sides; side < flow->sides + 2L * flow->dimensions; side++) {
    HASH(&hash, side->kind, side->state, side->patch_state, THREE(side->patch_velocity));
    gas_hash_shape(&side->patch, &hash);
    gas_hash_wall(&side->wall, &hash);
  }
  gas_hash_states(flow, &hash);
  return hash;
}

static bool prepare(setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  if (flow->steady.wanted)
    return FAIL(why, FAILURE_INPUT, "[steady] needs a mesh; add a 'shape' to [grid], or use --mesh");
  for (int axis = 0; axis < flow->dimensions; axis++) {
    job->halo.periodic[axis] = flow->sides[2L * axis].kind == EULERMARK_PERIODIC;
    if (!setup_can_hold(job, job->mesh.spacing[axis]) ||
        !setup_can_hold(job, job->mesh.spacing[0] / job->mesh.spacing[axis]))
      return FAIL(why, FAILURE_INPUT, "cells of width %g are out of the range of fp%d",
                  job->mesh.spacing[axis], 8 * job->real_bytes);
  }
  if (!check_sides(flow, why) || !gas_prepare(job, why)) return false;
  job->halo.corners = flow->integrator == EULERMARK_HANCOCK || case_is_viscous(flow) || flow->has_tracers;
  job->stages += case_is_viscous(flow) + flow->has_tracers;
  job->hash = hash_case(flow);
  return true;
}

static bool check_gas(const setup *job, failure *why) {
  return initial_state_has_gas(job) ||
         FAIL(why, FAILURE_INPUT, "the solids cover every cell, and leave no gas");
}

static double expected_steps(const setup *job) { return gas_expected_steps(&job->flow, job->mesh.spacing); }

static void fill(cell_slice *slice) {
  initial_state_fill(slice->job, slice->cells, slice->first, slice->count, &slice->block);
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  int integrator = changes->integrator >= 0 ? changes->integrator : flow->integrator;
  int axes = flow->dimensions, values = (axes + 2) * euler_device_arrays(integrator, axes, variant);
  if (flow->has_scalar) values += euler_scalar_arrays(integrator, axes, variant);
  return changes->real_bytes * values + flow->has_tracers * axes * (8 + 2 * changes->real_bytes);
}

static eulermark_boundary describe_side(const setup *job, const side_condition *side) {
  const flow_case *flow = &job->flow;
  eulermark_boundary described = {.kind = side->kind, .has_patch = side->patch_state != NO_STATE};
  if (side->state != NO_STATE)
    gas_to_conserved(flow->regions[side->state].state, flow->dimensions, flow->gamma, described.state);
  if (!described.has_patch) return described;
  gas_to_conserved(flow->regions[side->patch_state].state, flow->dimensions, flow->gamma,
                   described.patch_state);
  for (int axis = 0; axis < flow->dimensions; axis++) {
    const double *ends = side->patch.values + 2L * axis, lower = job->mesh.lower[axis],
                 width = job->mesh.spacing[axis];
    bool bounded = axis < side->patch.dimensions;
    described.patch_lower[axis] = bounded ? (ends[0] - lower) / width : -INFINITY;
    described.patch_upper[axis] = bounded ? (ends[1] - lower) / width : INFINITY;
    described.patch_velocity[axis] = side->patch_velocity[axis] / width;
  }
  return described;
}

/* A box that is no part of a cut is a window, and gets nothing from beyond its sides. */
static bool has_neighbour(const instance *self, int side) {
  const setup *job = self->job;
  int axis = side / 2;
  if (setup_is_periodic(job, axis)) return box_extent(self->cells, axis) < job->mesh.cells[axis];
  return side % 2 ? self->cells.upper[axis] < job->mesh.cells[axis] : self->cells.lower[axis] > 0;
}

/* Each option adds to the problem's name, so that a port that does not know it refuses the problem. */
static void describe_options(instance *self, eulermark_euler *euler) {
  static const char *const names[] = {
      "euler",         "euler+viscosity",         "euler+scalar",         "euler+viscosity+scalar",
      "euler+tracers", "euler+viscosity+tracers", "euler+scalar+tracers", "euler+viscosity+scalar+tracers"};
  const flow_case *flow = &self->job->flow;
  self->problem.workload = names[case_is_viscous(flow) + 2 * flow->has_scalar + 4 * flow->has_tracers];
  euler->viscous = flow->viscous;
  euler->scalar.wanted = flow->has_scalar;
  euler->tracers = (eulermark_tracers){flow->has_tracers, self->part};
  for (int axis = 0; axis < 3; axis++) {
    euler->tracers.periodic[axis] = setup_is_periodic(self->job, axis);
    euler->tracers.grid[axis] = self->job->mesh.cells[axis];
  }
  for (int side = 0; side < 2 * flow->dimensions; side++) {
    const side_condition *given = &flow->sides[side];
    if (has_neighbour(self, side)) continue;
    euler->walls[side] = given->wall;
    if (given->state != NO_STATE) euler->scalar.outside[side] = flow->regions[given->state].scalar;
    if (given->patch_state != NO_STATE) euler->scalar.patch[side] = flow->regions[given->patch_state].scalar;
  }
}

static bool describe(instance *self, failure *why) {
  const setup *job = self->job;
  const flow_case *flow = &job->flow;
  eulermark_euler *euler = INSTANCE_DETAILS(self, eulermark_euler);
  *euler = (eulermark_euler){flow->dimensions,     flow->limiter,    flow->integrator,        job->has_solids,
                             .gamma = flow->gamma, .cfl = flow->cfl, .longest_step = INFINITY};
  for (int axis = 0; axis < 3; axis++) {
    euler->first[axis] = self->cells.lower[axis];
    euler->cells[axis] = box_extent(self->cells, axis);
    euler->spacing[axis] = job->mesh.spacing[axis];
  }
  for (int side = 0; side < 2 * flow->dimensions; side++) {
    const side_condition *given = &flow->sides[side];
    euler->boundary[side] = has_neighbour(self, side) ? (eulermark_boundary){.kind = EULERMARK_EXCHANGE}
                                                      : describe_side(job, given);
    euler->longest_step =
        fmin(euler->longest_step, fmin(gas_stable_step(flow, given->state, job->mesh.spacing),
                                       gas_stable_step(flow, given->patch_state, job->mesh.spacing)));
  }
  describe_options(self, euler);
  return instance_plan_box_halo(self, why);
}

static void survey_cells(const cell_slice *slice, const survey_request *request, survey *found) {
  const setup *job = slice->job;
  double u[MOST_FIELDS] = {0};
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);)
    for (int64_t i = 0; i < run.length; i++) {
      const int64_t cell[3] = {run.cell[0] + i, run.cell[1], run.cell[2]};
      block_get(&slice->block, run.done + i, u);
      if (u[0] == 0 && initial_state_is_solid(job, cell)) continue;
      gas_survey_cell(job, u, cell, 1, found);
      if (request->exact.kind != EXACT_NONE)
        gas_survey_errors(job, u, exact_solution_at(&request->exact, cell), 1, found);
    }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  gas_summarise(source->job, state, grid_cell_volume(&source->job->mesh), (double)state->points, found);
  return true;
}

static uint64_t count_steep_cells(const instance *source, const cell_block *state) {
  uint64_t count = 0;
  for (int64_t axis = 0, stride = 1; axis < source->job->mesh.dimensions;
       stride *= box_extent(source->cells, (int)axis++)) {
    box inner = box_widened(source->cells, (int)axis, -1, -1);
    EACH_CELL (i, j, k, inner) {
      int64_t cell = box_index(source->cells, (const int64_t[]){i, j, k});
      count += gas_is_steep(source->job, state, cell - stride, cell + stride, 3);
    }
  }
  return count;
}

static void check_truth(const check_log *log, bool full) {
  check_accuracy(log);
  check_invariants(log);
  check_options(log);
  check_random_tubes(log, full ? 3000 : 200);
}

const workload EULER_WORKLOAD = {.name = "euler",
                                 .scheme_version = EULER_SCHEME_VERSION,
                                 .has_schemes = true,
                                 .has_variants = true,
                                 .sections = GAS_SECTIONS,
                                 .start_case = gas_case_start,
                                 .finish_pass = gas_case_finish_pass,
                                 .prepare = prepare,
                                 .check = check_gas,
                                 .expected_steps = expected_steps,
                                 .fill = fill,
                                 .benchmark_sides = {{512, 64}, {1024, 128}, {2048, 192}, {4096, 384}},
                                 .box_bytes = box_bytes,
                                 .describe = describe,
                                 .reference = euler_reference,
                                 .reference_bytes = euler_reference_bytes,
                                 .tuned = &EULER_SOLVER,
                                 .survey = survey_cells,
                                 .watched = {"density", "pressure"},
                                 .summarise = summarise,
                                 .field_scales = gas_field_scales,
                                 .count_steep_cells = count_steep_cells,
                                 .cones_cost = cones_cost,
                                 .cones_check = cones_check,
                                 .present = gas_present,
                                 .check_truth = check_truth};
