/* MicroHydro: Lagrangian gas dynamics on hexahedra, in a closed box. */
#include "harness/workloads/microhydro.h"

#include "harness/input/gas_case.h"
#include "harness/workloads/gas.h"
#include "kernels/workloads/microhydro/microhydro_port.h"

#include <float.h>

enum { FIRST_STEP, SHORTEST_STEP, LONGEST_STEP, STEP_KINDS };
enum { TOTAL_MASS, TOTAL_INTERNAL_ENERGY, TOTAL_KINETIC_ENERGY, TOTAL_VOLUME };

/* Steps are for the grid of the case file, whose cells have this length; they shrink with it on a finer one.
 */
typedef struct {
  double steps[STEP_KINDS], length;
} step_rules;

static const char *const STEP_KEYS[] = {"first", "shortest", "longest", NULL};

static step_rules *rules_of(const flow_case *flow) { return (step_rules *)flow->own.bytes; }

static double cell_length(const flow_case *flow) {
  double inverse = 0;
  for (int axis = 0; axis < 3; axis++)
    inverse += (double)flow->cells[axis] / (flow->upper[axis] - flow->lower[axis]);
  return 1 / inverse;
}

static double step_on_grid(const flow_case *flow, int kind) {
  return rules_of(flow)->steps[kind] * (cell_length(flow) / rules_of(flow)->length);
}

static double fastest_signal(const flow_case *flow) {
  double fastest = 0;
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++)
    fastest =
        fmax(fastest, gas_sound_speed(r->state, flow->gamma) +
                          hypot(hypot(r->state.velocity[0], r->state.velocity[1]), r->state.velocity[2]));
  return fastest;
}

static const section_kind *gas_section(const char *name) {
  const section_kind *kind = GAS_SECTIONS;
  while (text_find(name, KEYS(kind->name)) < 0) kind++;
  return kind;
}

static void read_gas(section *s) { gas_section("gas")->read(s); }
static void read_state(section *s) { gas_section("state")->read(s); }
static void read_noise(section *s) { gas_section("noise")->read(s); }

static void read_steps(section *s) {
  double *steps = rules_of(s->flow)->steps;
  for (int kind = 0; kind < STEP_KINDS; kind++)
    section_number_above(s, section_find(s, STEP_KEYS[kind]), 0, &steps[kind]);
  if (steps[SHORTEST_STEP] > steps[LONGEST_STEP])
    REFUSE(s, s->header, "the shortest step, %g, is above the longest, %g", steps[SHORTEST_STEP],
           steps[LONGEST_STEP]);
}

static const section_kind SECTIONS[] = {
    {"gas", 0, false, read_gas, KEYS("gamma")},
    {"state", 1, true, read_state, KEYS("density", "velocity", "pressure", "box", "sphere", "halfspace")},
    {"noise", 1, false, read_noise, KEYS("amplitude", "seed", "period")},
    {"steps", 2, false, read_steps, STEP_KEYS},
    {0}};

static void start_case(flow_case *flow) {
  gas_case_start(flow);
  flow->cfl = 0.3;
  for (int side = 0; side < 6; side++) flow->sides[side].kind = EULERMARK_WALL;
}

static void finish_pass(section *s, int pass) {
  static const double crossings[STEP_KINDS] = {0.1, 1e-4, 100};
  flow_case *flow = s->flow;
  if (pass == 0 && flow->dimensions != 3)
    failure_set(s->why, FAILURE_INPUT, "%s: MicroHydro needs a [grid] with cells = NXxNYxNZ", flow->source);
  gas_case_finish_pass(s, pass);
  if (pass != 1) return;
  step_rules *rules = rules_of(flow);
  rules->length = cell_length(flow);
  for (int kind = 0; kind < STEP_KINDS; kind++)
    rules->steps[kind] = crossings[kind] * rules->length / fastest_signal(flow);
}

/* How many ulps of a cell's width one ulp of a node's position is. */
static double position_conditioning(const setup *job) {
  double worst = 1;
  for (int axis = 0; axis < 3; axis++)
    worst =
        fmax(worst, fmax(fabs(job->flow.lower[axis]), fabs(job->flow.upper[axis])) / job->mesh.spacing[axis]);
  return worst;
}

static bool check_range(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  const int bits = 8 * job->real_bytes;
  const double volume = grid_cell_volume(&job->mesh), coarsest_rounding = 0.01;
  if (position_conditioning(job) * (bits == 32 ? FLT_EPSILON : DBL_EPSILON) > coarsest_rounding)
    return FAIL(why, FAILURE_INPUT, "in fp%d the cells are too small for their distance from the origin",
                bits);
  for (int kind = 0; kind < STEP_KINDS; kind++)
    if (!setup_can_hold(job, step_on_grid(flow, kind)))
      return FAIL(why, FAILURE_INPUT, "the %s step is out of the range of fp%d", STEP_KEYS[kind], bits);
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++)
    if (!setup_can_hold(job, volume) || !setup_can_hold(job, r->state.density) ||
        !setup_can_hold(job, r->state.density * volume) || !setup_can_hold(job, r->state.pressure * volume) ||
        !setup_can_hold(job, r->state.pressure / r->state.density))
      return FAIL(why, FAILURE_INPUT, "a cell of state '%s' is out of the range of fp%d", r->name, bits);
  return true;
}

static bool prepare(setup *job, failure *why) {
  static const quantity shown[] = {{"density", false},
                                   {"velocity", true},
                                   {"pressure", false},
                                   {"internal_energy", false},
                                   {"position", true}};
  const flow_case *flow = &job->flow;
  for (int axis = 0; axis < 3; axis++) job->points.cells[axis]++;
  job->fields = MICROHYDRO_FIELDS;
  for (int field = 0; field < job->fields; field++)
    job->field_table[field] =
        (eulermark_field){MICROHYDRO_FIELD_NAMES[field], field < CELL_MASS ? EULERMARK_NODE : EULERMARK_CELL};
  memcpy(job->quantities, shown, sizeof shown);
  job->halo = (halo_shape){.depth = 1, .corners = true};
  job->conditioning = 1 + position_conditioning(job) / 16; /* the plain tolerance has room for the rest */
  HASH(&job->hash, flow->gamma, step_on_grid(flow, FIRST_STEP), step_on_grid(flow, SHORTEST_STEP),
       step_on_grid(flow, LONGEST_STEP));
  gas_hash_states(flow, &job->hash);
  return check_range(job, why);
}

static double expected_steps(const setup *job) {
  const double slowing = 2, first_steps = 50;
  const flow_case *flow = &job->flow;
  return first_steps + ceil(slowing * flow->end * fastest_signal(flow) / (flow->cfl * cell_length(flow)));
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  return (double)microhydro_point_bytes(changes->real_bytes, variant);
}

static bool describe(instance *self, failure *why) {
  const setup *job = self->job;
  const flow_case *flow = &job->flow;
  box held = self->cells;
  for (int axis = 0; axis < 3; axis++) held = box_widened(held, axis, 1, 1);
  held = box_intersection(held, box_of_extents(job->points.cells));
  *INSTANCE_DETAILS(self, microhydro_part) =
      (microhydro_part){{job->mesh.cells[0], job->mesh.cells[1], job->mesh.cells[2]},
                        self->cells,
                        held,
                        flow->gamma,
                        flow->cfl,
                        step_on_grid(flow, FIRST_STEP),
                        step_on_grid(flow, SHORTEST_STEP),
                        step_on_grid(flow, LONGEST_STEP)};
  const int64_t row = box_extent(held, 0), plane = row * box_extent(held, 1);
  layout array = {box_index(held, self->cells.lower), {1, row, plane}, microhydro_spacing(box_size(held))};
  self->problem.halo = (eulermark_halo){array.size, array.origin, {1, row, plane}, .send = NULL};
  return !self->cut ||
         halo_plan_create(self->cut, self->part, array, job->halo, !self->is_outline, &self->plan, why);
}

static double pressure_in(const setup *job, const double values[MOST_FIELDS]) {
  return (job->flow.gamma - 1) * values[CELL_DENSITY] * values[CELL_ENERGY];
}

/* In a shock tube a cell keeps its cross-section, so its volume tells where its centre has gone. */
static void survey_errors(const exact_solution *exact, const double values[MOST_FIELDS], double volume,
                          survey *found) {
  const setup *job = exact->job;
  const int axis = exact->riemann.axis;
  const double weight = volume / grid_cell_volume(&job->mesh),
               node = values[NODE_POSITION + axis] - exact->interface;
  gas_state at_node = riemann_sample(&exact->riemann, node / fmax(exact->time, DBL_MIN)),
            in_cell = riemann_sample(&exact->riemann, (node + 0.5 * weight * job->mesh.spacing[axis]) /
                                                          fmax(exact->time, DBL_MIN));
  survey_add_error(found, ERROR_DENSITY, fabs(values[CELL_DENSITY] - in_cell.density), weight);
  survey_add_error(found, ERROR_VELOCITY, fabs(values[NODE_VELOCITY + axis] - at_node.velocity[axis]),
                   weight);
  survey_add_error(found, ERROR_PRESSURE, fabs(pressure_in(job, values) - in_cell.pressure), weight);
}

static void survey_point(const setup *job, const int64_t point[3], const double values[MOST_FIELDS],
                         const survey_request *request, survey *found) {
  const double *u = values + NODE_VELOCITY, density = values[CELL_DENSITY], energy = values[CELL_ENERGY];
  const double kinetic = 0.5 * values[NODE_MASS] * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
  if (isfinite(kinetic)) exact_sum_add(&found->totals[TOTAL_KINETIC_ENERGY], kinetic);
  for (int axis = 0; axis < 3; axis++)
    if (point[axis] == job->mesh.cells[axis]) return;
  const double volume = values[CELL_MASS] / density, internal = values[CELL_MASS] * energy;
  bool physical = density > 0 && energy > 0 && isfinite(density + volume + internal + kinetic);
  survey_note_point(found, point, physical ? energy : 0, density, energy);
  if (!physical) return;
  exact_sum_add(&found->totals[TOTAL_MASS], values[CELL_MASS]);
  exact_sum_add(&found->totals[TOTAL_INTERNAL_ENERGY], internal);
  exact_sum_add(&found->totals[TOTAL_VOLUME], volume);
  found->maxima[0] = fmax(found->maxima[0], values[CELL_DENSITY_RATIO]);
  if (request->exact.kind == EXACT_RIEMANN) survey_errors(&request->exact, values, volume, found);
}

static void survey_points(const cell_slice *slice, const survey_request *request, survey *found) {
  double values[MOST_FIELDS] = {0};
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);)
    for (int64_t i = 0; i < run.length; i++) {
      block_get(&slice->block, run.done + i, values);
      survey_point(slice->job, (const int64_t[]){run.cell[0] + i, run.cell[1], run.cell[2]}, values, request,
                   found);
    }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  static const char *const names[] = {"mass", "internal_energy", "kinetic_energy"};
  found->volume = exact_sum_value(&state->totals[TOTAL_VOLUME]);
  for (int i = 0; i < COUNT_OF(names); i++)
    result_add_total(found, names[i], exact_sum_value(&state->totals[i]));
  result_add_total(found, "density_ratio_max", state->maxima[0]);
  for (int kind = 0; kind < ERROR_QUANTITIES; kind++)
    found->errors[kind] = survey_error(state, (double)source->job->cells, kind);
  return true;
}

static void field_scales(const setup *job, double scales[MOST_FIELDS]) {
  const flow_case *flow = &job->flow;
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    scales[CELL_DENSITY] = fmax(scales[CELL_DENSITY], r->state.density);
    scales[CELL_ENERGY] =
        fmax(scales[CELL_ENERGY], r->state.pressure / ((flow->gamma - 1) * r->state.density));
  }
  for (int axis = 0; axis < 3; axis++) {
    scales[NODE_POSITION + axis] = job->mesh.spacing[axis];
    scales[NODE_VELOCITY + axis] = fastest_signal(flow);
  }
  scales[NODE_MASS] = scales[CELL_MASS] = scales[CELL_DENSITY] * grid_cell_volume(&job->mesh);
  scales[CELL_DENSITY_RATIO] = 1;
}

static void present(const setup *job, double values[MOST_FIELDS]) {
  const double shown[] = {values[CELL_DENSITY], THREE(values + NODE_VELOCITY), pressure_in(job, values),
                          values[CELL_ENERGY], THREE(values + NODE_POSITION)};
  memcpy(values, shown, sizeof shown);
}

const workload MICROHYDRO_WORKLOAD = {
    .name = "microhydro",
    .scheme_version = MICROHYDRO_SCHEME_VERSION,
    .has_variants = true,
    .sections = SECTIONS,
    .start_case = start_case,
    .finish_pass = finish_pass,
    .prepare = prepare,
    .expected_steps = expected_steps,
    .fill = microhydro_fill,
    .benchmark_sides = {{0, 40}, {0, 96}, {0, 160}, {0, 256}},
    .box_bytes = box_bytes,
    .describe = describe,
    .reference = microhydro_reference,
    .reference_bytes = microhydro_reference_bytes,
    .tuned = &MICROHYDRO_SOLVER,
    .survey = survey_points,
    .watched = {"density", "internal energy"},
    .summarise = summarise,
    .field_scales = field_scales,
    .present = present,
    .check_truth = microhydro_check_truth,
    .self_test_case = "[case]\nworkload=microhydro\n[grid]\ncells=19x6x5\n[time]\nsteps=6\n"
                      "[state gas]\ndensity=1\npressure=1\n[noise]\namplitude=0.25\n",
    .self_test_kernels = KEYS("moveNodesAndComputeVelocity", "computeGeometricValuesAndForces", "unpack")};
