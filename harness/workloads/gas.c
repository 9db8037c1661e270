#include "harness/workloads/gas.h"

#include "reference/euler.h"
#include "reference/exact/viscous_flows.h"

#include <float.h>

/* The scalar follows the energy, and the tracers come last. */
static int energy_field(const setup *job) { return job->flow.dimensions + 1; }
static int conserved_fields(const setup *job) { return energy_field(job) + 1 + job->flow.has_scalar; }

static bool check_states(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  int bits = 8 * job->real_bytes;
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    if (r->solid) continue;
    double conserved[MOST_FIELDS] = {0};
    gas_to_conserved(r->state, flow->dimensions, flow->gamma, conserved);
    double energy = conserved[energy_field(job)];
    if (!setup_can_hold(job, r->state.density) || !setup_can_hold(job, energy) ||
        !setup_can_hold(job, flow->gamma * r->state.pressure / r->state.density))
      return FAIL(why, FAILURE_INPUT, "state '%s' is out of the range of fp%d", r->name, bits);
    double most_scalar = fabs(r->scalar) + flow->scalar_wave.amplitude;
    if (most_scalar != 0 && !setup_can_hold(job, most_scalar * r->state.density))
      return FAIL(why, FAILURE_INPUT, "the scalar of state '%s' is out of the range of fp%d", r->name, bits);
    if (r->state.pressure / (flow->gamma - 1) < 2 * energy * (bits == 32 ? FLT_EPSILON : DBL_EPSILON))
      return FAIL(why, FAILURE_INPUT,
                  "in fp%d the pressure of state '%s' is lost in the rounding of its kinetic energy", bits,
                  r->name);
  }
  return true;
}

/* Its pressure is lowest at the centres of the vortices. */
static bool check_taylor_green(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  double centre[3] = {THREE(job->mesh.lower)};
  for (int axis = 0; axis < 2; axis++) centre[axis] += box_length(&job->mesh, axis) / 4;
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++)
    if (flow->taylor_green_speed != 0 && !r->solid &&
        !(taylor_green_at(flow->taylor_green_speed, r->state, &job->mesh, centre).pressure > 0))
      return FAIL(why, FAILURE_INPUT, "a Taylor-Green vortex of this speed has a vacuum in state '%s'",
                  r->name);
  return true;
}

static bool add_options(setup *job, failure *why) {
  static const char *const displacements[] = {"displacement_x", "displacement_y", "displacement_z"};
  const flow_case *flow = &job->flow;
  int quantities = 3;
  if (job->elements && (flow->has_scalar || flow->has_tracers))
    return FAIL(why, FAILURE_INPUT, "a mesh takes no %s; use a grid",
                flow->has_scalar ? "scalar" : "tracers");
  if (case_is_viscous(flow) && !(setup_can_hold(job, flow->viscous.viscosity) &&
                                 setup_can_hold(job, flow->viscous.viscosity / flow->viscous.prandtl)))
    return FAIL(why, FAILURE_INPUT, "the viscosity or the conductivity is out of the range of fp%d",
                8 * job->real_bytes);
  if (flow->has_scalar) {
    job->field_table[job->fields++].name = "scalar";
    job->quantities[quantities++] = (quantity){"scalar", false};
  }
  if (flow->has_tracers) job->quantities[quantities] = (quantity){"displacement", true};
  for (int axis = 0; flow->has_tracers && axis < flow->dimensions && axis < 3; axis++)
    job->field_table[job->fields++] = (eulermark_field){displacements[axis], EULERMARK_PARTICLE};
  return true;
}

bool gas_prepare(setup *job, failure *why) {
  flow_case *flow = &job->flow;
  if (!scheme_is_stable(flow->limiter, flow->integrator))
    return FAIL(why, FAILURE_INPUT,
                "forward Euler is unstable with the %s limiter; use --limiter minmod or --integrator rk2",
                LIMITER_NAMES[flow->limiter]);
  if (flow->cfl < 0) flow->cfl = safe_cfl(flow->integrator);
  job->fields = flow->dimensions + 2;
  job->stages = integrator_stages(flow->integrator);
  job->halo.depth = EULER_GHOST_DEPTH;
  for (int field = 0; field < job->fields; field++)
    job->field_table[field].name = euler_field_name(flow->dimensions, field);
  job->quantities[0] = (quantity){"density", false};
  job->quantities[1] = (quantity){"velocity", true};
  job->quantities[2] = (quantity){"pressure", false};
  for (int i = 0; i < flow->region_count; i++) job->has_solids |= flow->regions[i].solid;
  return add_options(job, why) && check_states(job, why) && check_taylor_green(job, why);
}

void gas_hash_shape(const shape *where, uint64_t *hash) {
  HASH(hash, where->kind, THREE(where->values), THREE(where->values + 3));
}

void gas_hash_wall(const eulermark_wall *wall, uint64_t *hash) {
  if (wall->no_slip) HASH(hash, wall->temperature, THREE(wall->velocity));
}

void gas_hash_states(const flow_case *flow, uint64_t *hash) {
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    HASH(hash, r->solid, r->state.density, THREE(r->state.velocity), r->state.pressure);
    gas_hash_shape(&r->where, hash);
    if (flow->has_scalar) HASH(hash, r->scalar);
  }
  if (flow->has_scalar || flow->has_tracers)
    HASH(hash, flow->has_scalar, flow->has_tracers, flow->scalar_wave.amplitude,
         THREE(flow->scalar_wave.wavelengths));
  HASH(hash, flow->wave.amplitude, THREE(flow->wave.wavelengths), flow->swirl.strength, flow->swirl.radius,
       flow->swirl.centre[0], flow->swirl.centre[1]);
  if (flow->roughness.amplitude > 0)
    HASH(hash, flow->roughness.amplitude, (double)flow->roughness.seed, (double)flow->roughness.period);
  if (case_is_viscous(flow) || flow->shear.amplitude != 0 || flow->taylor_green_speed != 0)
    HASH(hash, flow->viscous.viscosity, flow->viscous.prandtl, flow->shear.amplitude,
         THREE(flow->shear.wavelengths), flow->taylor_green_speed);
}

double gas_stable_step(const flow_case *flow, int state, const double widths[3]) {
  if (state == NO_STATE) return INFINITY;
  gas_state w = flow->regions[state].state;
  double rate = 0,
         diffusivity = gas_diffusion(flow->viscous.viscosity, flow->viscous.prandtl, flow->gamma) / w.density;
  for (int axis = 0; axis < flow->dimensions; axis++)
    rate += (fabs(w.velocity[axis]) + gas_sound_speed(w, flow->gamma) + 2 * diffusivity / widths[axis]) /
            widths[axis];
  return flow->cfl / rate;
}

double gas_expected_steps(const flow_case *flow, const double widths[3]) {
  const double speeding_up = 1.5;
  double shortest = INFINITY;
  for (int i = 0; i < flow->region_count; i++)
    if (!flow->regions[i].solid) shortest = fmin(shortest, gas_stable_step(flow, i, widths));
  return ceil(speeding_up * flow->end / shortest);
}

/* The weakest cell is the one whose pressure is the smallest share of its energy. */
void gas_survey_cell(const setup *job, const double u[MOST_FIELDS], const int64_t cell[3], double weight,
                     survey *found) {
  gas_state w = gas_from_conserved(u, job->flow.dimensions, job->flow.gamma);
  bool physical = w.density > 0 && w.pressure > 0 && w.density < INFINITY && w.pressure < INFINITY;
  if (job->flow.has_scalar) physical = physical && isfinite(u[energy_field(job) + 1]);
  survey_note_point(found, cell, physical ? w.pressure / u[energy_field(job)] : 0, w.density, w.pressure);
  for (int field = 0; field < conserved_fields(job) && physical; field++)
    exact_sum_add(&found->totals[field], weight * u[field]);
}

void gas_survey_errors(const setup *job, const double u[MOST_FIELDS], gas_state truth, double weight,
                       survey *found) {
  gas_state w = gas_from_conserved(u, job->flow.dimensions, job->flow.gamma);
  double squared = 0;
  for (int axis = 0; axis < 3; axis++)
    squared += (w.velocity[axis] - truth.velocity[axis]) * (w.velocity[axis] - truth.velocity[axis]);
  survey_add_error(found, ERROR_DENSITY, fabs(w.density - truth.density), weight);
  survey_add_error(found, ERROR_VELOCITY, truth.density > 0 ? sqrt(squared) : 0,
                   weight); /* a vacuum has no velocity */
  survey_add_error(found, ERROR_PRESSURE, fabs(w.pressure - truth.pressure), weight);
}

void gas_summarise(const setup *job, const survey *state, double unit, double weights, result *found) {
  found->volume = unit * weights;
  for (int field = 0; field < conserved_fields(job); field++)
    result_add_total(found, field == 0 ? "mass" : job->field_table[field].name,
                     exact_sum_value(&state->totals[field]) * unit);
  for (int kind = 0; kind < ERROR_QUANTITIES; kind++)
    found->errors[kind] = survey_error(state, weights, kind);
}

void gas_field_scales(const setup *job, double scales[MOST_FIELDS]) {
  double *density = &scales[0], *energy = &scales[energy_field(job)];
  for (int i = 0; i < job->flow.region_count; i++) {
    double u[MOST_FIELDS] = {0};
    gas_to_conserved(job->flow.regions[i].state, job->flow.dimensions, job->flow.gamma, u);
    *density = fmax(*density, u[0]);
    *energy = fmax(*energy, u[energy_field(job)]);
  }
  for (int axis = 0; axis < job->flow.dimensions; axis++) scales[1 + axis] = sqrt(*density) * sqrt(*energy);
  double most_scalar = 0;
  for (int i = 0; i < job->flow.region_count; i++)
    most_scalar = fmax(most_scalar, fabs(job->flow.regions[i].scalar));
  most_scalar += job->flow.scalar_wave.amplitude + job->flow.roughness.amplitude;
  /* A tracer adds up the errors of the velocity, and at the speed of sound crosses this many cells in a leg.
   */
  const double tracer_cells = 16;
  for (int field = energy_field(job) + 1; field < job->fields; field++)
    scales[field] =
        field < conserved_fields(job) ? *density * (most_scalar > 0 ? most_scalar : 1) : tracer_cells;
}

void gas_present(const setup *job, double values[MOST_FIELDS]) {
  gas_state w = gas_from_conserved(values, job->flow.dimensions, job->flow.gamma);
  memcpy(values + 1, w.velocity, job->flow.dimensions * sizeof(double));
  values[energy_field(job)] = w.pressure;
  if (job->flow.has_scalar && w.density != 0) values[energy_field(job) + 1] /= w.density;
  for (int field = conserved_fields(job); field < job->fields; field++)
    values[field] *= job->mesh.spacing[field - conserved_fields(job)];
}

bool gas_is_steep(const setup *job, const cell_block *state, int64_t one, int64_t other, double factor) {
  double u[2][MOST_FIELDS] = {{0}};
  block_get(state, one, u[0]);
  block_get(state, other, u[1]);
  gas_state a = gas_from_conserved(u[0], job->flow.dimensions, job->flow.gamma),
            b = gas_from_conserved(u[1], job->flow.dimensions, job->flow.gamma);
  return a.density > 0 && b.density > 0 &&
         (fmax(a.density, b.density) > factor * fmin(a.density, b.density) ||
          fmax(a.pressure, b.pressure) > factor * fmin(a.pressure, b.pressure));
}
