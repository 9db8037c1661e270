#include "harness/input/setup.h"

#include "support/text.h"

#include <float.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Axes that the case lacks are periodic, with square cells. */
static bool apply_cells(flow_case *flow, const overrides *changes, failure *why) {
  int counts = changes->cell_counts;
  if (counts > 1 && counts < flow->dimensions)
    return FAIL(why, FAILURE_INPUT, "a 3D case needs one or three numbers in --cells");
  for (int axis = 0; counts > 0 && (axis < counts || axis < flow->dimensions); axis++) {
    flow->cells[axis] = changes->cells[counts == 1 ? 0 : axis];
    if (axis < flow->dimensions) continue;
    flow->upper[axis] =
        (flow->upper[0] - flow->lower[0]) / (double)flow->cells[0] * (double)flow->cells[axis];
    flow->sides[2L * axis].kind = flow->sides[2L * axis + 1].kind = EULERMARK_PERIODIC;
  }
  if (counts > flow->dimensions) flow->dimensions = counts;
  return true;
}

static bool apply_scheme(flow_case *flow, const overrides *changes, failure *why) {
  if (changes->limiter >= 0) flow->limiter = changes->limiter;
  if (changes->integrator >= 0) flow->integrator = changes->integrator;
  if (changes->seed >= 0) flow->roughness.seed = changes->seed;
  if (changes->end >= 0 || changes->steps >= 0) {
    flow->end = changes->end;
    flow->steps = changes->steps;
  }
  if (flow->end < 0 && flow->steps < 0)
    return FAIL(why, FAILURE_INPUT, "no end is given: add 'end' to [time], or use --end or --steps");
  if (flow->end == 0) {
    flow->end = -1;
    flow->steps = 0;
  }
  if (!scheme_is_stable(flow->limiter, flow->integrator))
    return FAIL(why, FAILURE_INPUT,
                "forward Euler is unstable with the %s limiter; use --limiter minmod or --integrator rk2",
                LIMITER_NAMES[flow->limiter]);
  if (flow->cfl < 0) flow->cfl = safe_cfl(flow->integrator);
  return true;
}

static double rounded(const setup *job, double value) { return job->real_bytes == 4 ? (float)value : value; }

static bool in_range(const setup *job, double value) {
  return fabs(value) >= (job->real_bytes == 4 ? FLT_MIN : DBL_MIN) && isfinite(rounded(job, value));
}

static bool check_range(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  int bits = 8 * job->real_bytes;
  for (int axis = 0; axis < flow->dimensions; axis++)
    if (!in_range(job, job->mesh.spacing[axis]) ||
        !in_range(job, job->mesh.spacing[0] / job->mesh.spacing[axis]))
      return FAIL(why, FAILURE_INPUT, "cells of width %g are out of the range of fp%d",
                  job->mesh.spacing[axis], bits);
  if (flow->end > 0 && !in_range(job, flow->end))
    return FAIL(why, FAILURE_INPUT, "the end time %g is out of the range of fp%d", flow->end, bits);

  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    if (r->solid) continue;
    double conserved[MOST_FIELDS] = {0};
    gas_to_conserved(r->state, flow->dimensions, flow->gamma, conserved);
    double energy = conserved[job->fields - 1];
    if (!in_range(job, r->state.density) || !in_range(job, energy) ||
        !in_range(job, flow->gamma * r->state.pressure / r->state.density))
      return FAIL(why, FAILURE_INPUT, "state '%s' is out of the range of fp%d", r->name, bits);
    if (r->state.pressure / (flow->gamma - 1) < 2 * energy * (bits == 32 ? FLT_EPSILON : DBL_EPSILON))
      return FAIL(why, FAILURE_INPUT,
                  "in fp%d the pressure of state '%s' is lost in the rounding of its kinetic energy", bits,
                  r->name);
  }
  return true;
}

static void hash_numbers(uint64_t *hash, const double *values, size_t bytes) {
  *hash = XXH3_64bits_withSeed(values, bytes, *hash);
}
#define HASH(hash, ...)                                                                                      \
  hash_numbers(hash, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))
#define THREE(array) (double)(array)[0], (double)(array)[1], (double)(array)[2]

static void hash_shape(uint64_t *hash, const shape *where) {
  HASH(hash, where->kind, THREE(where->values), THREE(where->values + 3));
}

/* Of the values, so that names, comments and spelling do not count. */
static uint64_t hash_case(const flow_case *flow) {
  uint64_t hash = 0;
  HASH(&hash, flow->dimensions, THREE(flow->cells), THREE(flow->lower), THREE(flow->upper), flow->gamma,
       flow->end, flow->cfl, (double)flow->steps);
  for (const side_condition *side = flow->sides; side < flow->sides + 2L * flow->dimensions; side++) {
    HASH(&hash, side->kind, side->state, side->patch_state, THREE(side->patch_velocity));
    hash_shape(&hash, &side->patch);
  }
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    HASH(&hash, r->solid, r->state.density, THREE(r->state.velocity), r->state.pressure);
    hash_shape(&hash, &r->where);
  }
  HASH(&hash, flow->wave.amplitude, THREE(flow->wave.wavelengths), flow->swirl.strength, flow->swirl.radius,
       flow->swirl.centre[0], flow->swirl.centre[1]);
  if (flow->roughness.amplitude > 0)
    HASH(&hash, flow->roughness.amplitude, (double)flow->roughness.seed, (double)flow->roughness.period);
  return hash;
}

bool setup_create(const flow_case *original, const overrides *changes, setup *job, failure *why) {
  *job = (setup){.flow = *original, .real_bytes = changes->real_bytes, .fast_math = changes->fast_math};
  flow_case *flow = &job->flow;
  bool valid = apply_cells(flow, changes, why) && apply_scheme(flow, changes, why) &&
               grid_create(flow->dimensions, flow->cells, flow->lower, flow->upper, &job->mesh, why);
  job->fields = flow->dimensions + 2;
  if (!valid || !check_range(job, why)) return FAIL_WITHIN(why, "%s", flow->source);
  for (int i = 0; i < flow->region_count; i++) job->has_solids |= flow->regions[i].solid;
  job->hash = hash_case(flow);
  return true;
}

static double stable_step_in(const setup *job, int state) {
  if (state == NO_STATE) return INFINITY;
  gas_state w = job->flow.regions[state].state;
  double rate = 0;
  for (int axis = 0; axis < job->mesh.dimensions; axis++)
    rate += (fabs(w.velocity[axis]) + gas_sound_speed(w, job->flow.gamma)) / job->mesh.spacing[axis];
  return job->flow.cfl / rate;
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

eulermark_euler setup_describe(const setup *job, box cells) {
  const flow_case *flow = &job->flow;
  eulermark_euler euler = {flow->dimensions,     flow->limiter,    flow->integrator,        job->has_solids,
                           .gamma = flow->gamma, .cfl = flow->cfl, .longest_step = INFINITY};
  for (int axis = 0; axis < 3; axis++) {
    euler.first[axis] = cells.lower[axis];
    euler.cells[axis] = box_extent(cells, axis);
    euler.spacing[axis] = job->mesh.spacing[axis];
  }
  for (int side = 0; side < 2 * flow->dimensions; side++) {
    const side_condition *given = &flow->sides[side];
    euler.boundary[side] = describe_side(job, given);
    euler.longest_step = fmin(
        euler.longest_step, fmin(stable_step_in(job, given->state), stable_step_in(job, given->patch_state)));
  }
  return euler;
}

double setup_expected_steps(const setup *job) {
  const double speeding_up = 1.5;
  if (job->flow.steps >= 0) return (double)job->flow.steps;
  double shortest = INFINITY;
  for (int i = 0; i < job->flow.region_count; i++)
    if (!job->flow.regions[i].solid) shortest = fmin(shortest, stable_step_in(job, i));
  return ceil(speeding_up * job->flow.end / shortest);
}
