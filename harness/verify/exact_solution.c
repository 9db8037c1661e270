#include "harness/verify/exact_solution.h"

#include "harness/input/initial_state.h"

static bool same_state(gas_state a, gas_state b) {
  return a.density == b.density && a.pressure == b.pressure && a.velocity[0] == b.velocity[0] &&
         a.velocity[1] == b.velocity[1] && a.velocity[2] == b.velocity[2];
}

/* Counts the planes at which a shape ends among the cell centres, and notes the last. A curved or tilted edge
 * counts as many. */
static int count_planes(const setup *job, const shape *where, int *axis, double *position) {
  int planes = 0, dimensions = where->dimensions;
  for (int d = 0; d < dimensions; d++) {
    double ends[2] = {where->values[2L * d], where->values[2L * d + 1]};
    if (where->kind == SHAPE_SPHERE) {
      if (dimensions > 1) return 2;
      ends[0] = where->values[0] - where->values[1];
      ends[1] = where->values[0] + where->values[1];
    } else if (where->kind == SHAPE_HALF_SPACE) {
      if (where->values[d] == 0) continue;
      planes += 2 * (*axis >= 0 && *axis != d);
      *axis = d;
      ends[0] = -INFINITY;
      ends[1] = where->values[dimensions] / where->values[d];
    }
    for (int end = 0; end < 2 && where->kind != SHAPE_NONE; end++) {
      if (ends[end] <= grid_centre(&job->mesh, d, 0) ||
          ends[end] > grid_centre(&job->mesh, d, job->mesh.cells[d] - 1))
        continue;
      planes += *axis != d || *position != ends[end];
      *axis = d;
      *position = ends[end];
    }
  }
  return planes;
}

static bool end_is_quiet(const exact_solution *exact, int high) {
  const flow_case *flow = &exact->job->flow;
  int axis = exact->riemann.axis;
  const side_condition *side = &flow->sides[2 * axis + high];
  const riemann_side *wave = high ? &exact->riemann.right : &exact->riemann.left;
  if (side->kind == EULERMARK_OUTFLOW) return true;
  double head = exact->interface + wave->head * exact->time;
  if (high ? head > flow->upper[axis] : head < flow->lower[axis]) return false;
  if (side->kind == EULERMARK_WALL) return wave->outer.velocity[axis] == 0;
  return side->state != NO_STATE && same_state(flow->regions[side->state].state, wave->outer);
}

static bool sides_are_quiet(const exact_solution *exact) {
  const flow_case *flow = &exact->job->flow;
  for (int side = 0; side < 2 * flow->dimensions; side++) {
    int axis = side / 2, kind = flow->sides[side].kind;
    bool slides =
        exact->riemann.left.outer.velocity[axis] == 0 && exact->riemann.right.outer.velocity[axis] == 0;
    bool quiet = axis == exact->riemann.axis ? end_is_quiet(exact, side % 2)
                                             : kind == EULERMARK_OUTFLOW || kind == EULERMARK_PERIODIC ||
                                                   (kind == EULERMARK_WALL && slides);
    if (!quiet || flow->sides[side].patch_state != NO_STATE) return false;
  }
  return true;
}

static bool find_riemann_problem(exact_solution *exact) {
  const setup *job = exact->job;
  int axis = -1, planes = 0;
  exact->interface = NAN;
  for (int i = 0; i < job->flow.region_count; i++)
    if (i != job->flow.background)
      planes += count_planes(job, &job->flow.regions[i].where, &axis, &exact->interface);
  if (planes != 1) return false;

  double place[3];
  for (int d = 0; d < 3; d++) place[d] = grid_centre(&job->mesh, d, 0);
  gas_state left = region_at(&job->flow, place)->state;
  place[axis] = grid_centre(&job->mesh, axis, job->mesh.cells[axis] - 1);
  exact->riemann = riemann_solve(left, region_at(&job->flow, place)->state, axis, job->flow.gamma);
  return sides_are_quiet(exact);
}

/* The slowest mode between the walls must have died away. */
static bool find_couette_flow(exact_solution *exact) {
  const double settled = 12, pi_squared = 9.87;
  const flow_case *flow = &exact->job->flow;
  int gaps = 0;
  for (int axis = 0; axis < flow->dimensions; axis++)
    if (flow->sides[2L * axis].kind != EULERMARK_PERIODIC) {
      exact->gap_axis = axis;
      gaps++;
    }
  eulermark_wall low = flow->sides[2L * exact->gap_axis].wall,
                 high = flow->sides[2L * exact->gap_axis + 1].wall;
  if (gaps != 1 || !low.no_slip || !high.no_slip || low.temperature + high.temperature == 0) return false;
  double density = flow->regions[flow->background].state.density,
         gap = box_length(&exact->job->mesh, exact->gap_axis);
  double heat_share = (low.temperature > 0 && high.temperature > 0 ? 1 : 0.25) / flow->viscous.prandtl;
  exact->couette = couette_solve(low, high, density, flow->gamma, flow->viscous.prandtl);
  return pi_squared * flow->viscous.viscosity / (density * gap * gap) * fmin(1, heat_share) * exact->time >=
         settled;
}

exact_solution exact_solution_of(const setup *job, double time) {
  /* Beyond this a sound wave steepens, and a shear wave heats the gas, enough to matter. */
  const double linear_amplitude = 1e-3;
  const flow_case *flow = &job->flow;
  exact_solution exact = {.job = job, .time = time};
  int smooth_flows = case_smooth_flows(flow);
  bool periodic = true;
  for (int axis = 0; axis < flow->dimensions; axis++) periodic = periodic && setup_is_periodic(job, axis);
  if (flow->region_count == 0 || *flow->mesh_path || flow->steady.wanted || job->has_solids ||
      flow->roughness.amplitude > 0)
    return exact;
  bool viscous = case_is_viscous(flow),
       keeps_shape = flow->shear.amplitude != 0 || (!viscous && flow->taylor_green_speed == 0);
  if (smooth_flows == 1 && periodic && flow->region_count == 1 && keeps_shape &&
      flow->wave.amplitude + flow->shear.amplitude <= linear_amplitude)
    exact.kind = EXACT_SMOOTH;
  if (smooth_flows == 0 && viscous && flow->region_count == 1 && find_couette_flow(&exact))
    exact.kind = EXACT_COUETTE;
  if (smooth_flows == 0 && !viscous && find_riemann_problem(&exact)) exact.kind = EXACT_RIEMANN;
  return exact;
}

gas_state exact_solution_at(const exact_solution *exact, const int64_t cell[3]) {
  double place[3];
  for (int axis = 0; axis < 3; axis++) place[axis] = grid_centre(&exact->job->mesh, axis, cell[axis]);
  return exact_solution_at_place(exact, place);
}

gas_state exact_solution_at_place(const exact_solution *exact, const double place[3]) {
  const setup *job = exact->job;
  if (exact->kind == EXACT_SMOOTH)
    return with_smooth_flows(job, job->flow.regions[job->flow.background].state, place, exact->time);
  if (exact->kind == EXACT_COUETTE)
    return couette_at(&exact->couette, (place[exact->gap_axis] - job->mesh.lower[exact->gap_axis]) /
                                           box_length(&job->mesh, exact->gap_axis));
  if (exact->time == 0) return region_at(&job->flow, place)->state;
  return riemann_sample(&exact->riemann, (place[exact->riemann.axis] - exact->interface) / exact->time);
}
