/* Poisson's equation on a mesh of triangles or tetrahedra. The points are its nodes, and a step is one
 * iteration of conjugate gradients. */
#include "harness/workloads/poisson.h"

#include "harness/input/case_mesh.h"
#include "kernels/workloads/poisson/poisson_port.h"

enum { SUM_OF_VALUES, SUM_OF_SQUARED_ERRORS };
/* Maxima start at zero, so the extremes are measured from a value that the solution takes. */
enum { ABOVE_ANCHOR, BELOW_ANCHOR, LARGEST_ERROR, LARGEST_RESIDUAL };

static void hash_case(setup *job) {
  const flow_case *flow = &job->flow;
  const poisson_case *own = poisson_case_of(flow);
  HASH(&job->hash, own->source, own->tolerance, own->is_manufactured, flow->default_side.kind,
       own->fixed_values[RULE_DEFAULT]);
  for (int i = 0; i < flow->named_side_count; i++)
    HASH(&job->hash, mesh_find_boundary(job->elements, flow->named_sides[i].name), flow->named_sides[i].kind,
         own->fixed_values[RULE_FIRST_NAMED + i]);
}

static double fixed_value_at(const setup *job, int64_t node) {
  const poisson_case *own = poisson_case_of(&job->flow);
  return own->is_manufactured ? poisson_manufactured_at(job->elements, node)
                              : own->fixed_values[own->rules[node]];
}

/* Free nodes start midway between the fixed values, so a large offset does not loosen the tolerance. */
static bool estimate_solution(setup *job, failure *why) {
  poisson_case *own = poisson_case_of(&job->flow);
  double lowest = INFINITY, highest = -INFINITY, length = poisson_length(job->elements),
         limit = job->real_bytes == 8 ? 1e100 : 1e12;
  for (int64_t node = 0; node < job->elements->node_count; node++) {
    if (own->rules[node] < RULE_DEFAULT) continue;
    own->anchor = fixed_value_at(job, node);
    lowest = fmin(lowest, own->anchor);
    highest = fmax(highest, own->anchor);
  }
  own->guess = lowest / 2 + highest / 2;
  own->spread = fmax(highest - lowest, fabs(own->source) * length * length / 8);
  if (own->spread == 0 || own->is_manufactured) own->spread = 1;
  own->size = fabs(own->guess) + own->spread;
  return (own->size <= limit && own->spread >= 1 / limit) ||
         FAIL(why, FAILURE_INPUT,
              "a solution of about %g is out of the range of fp%d here, %g to %g; use other units",
              own->size > limit ? own->size : own->spread, 8 * job->real_bytes, 1 / limit, limit);
}

static bool prepare(setup *job, failure *why) {
  static const char *const names[POISSON_FIELDS] = {"solution", "residual", "direction"};
  if (job->flow.end >= 0 || job->flow.cfl >= 0)
    return FAIL(why, FAILURE_INPUT,
                "poisson has no time, so no end or cfl; 'steps' or --steps limits its iterations");
  if (!setup_find_mesh(job, why)) return false;
  hash_case(job);
  job->points = points_in_list(job->elements->node_count);
  job->halo.depth = 1;
  job->fields = POISSON_FIELDS;
  for (int field = 0; field < POISSON_FIELDS; field++)
    job->field_table[field] = (eulermark_field){names[field], EULERMARK_NODE, 0};
  job->quantities[0] = (quantity){names[POISSON_SOLUTION], false};
  poisson_case *own = poisson_case_of(&job->flow);
  return (own->rules = poisson_find_rules(job, why)) && estimate_solution(job, why);
}

/* Iterations grow as the nodes along a side do. */
static double expected_steps(const setup *job) {
  return 100 + 5 * pow((double)job->elements->node_count, 1.0 / job->elements->dimensions);
}

static void fill(cell_slice *slice) {
  const poisson_case *own = poisson_case_of(&slice->job->flow);
  for (int64_t i = 0; i < slice->count; i++) {
    int64_t node = slice_id(slice, i);
    double values[MOST_FIELDS] = {own->rules[node] < RULE_DEFAULT ? own->guess
                                                                  : fixed_value_at(slice->job, node)};
    block_set(&slice->block, i, values);
  }
}

/* A box has one node. */
static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  return flow->dimensions == 3 ? 600 + 27 * changes->real_bytes : 160 + 17 * changes->real_bytes;
}

static const eulermark_port *reference(const eulermark_problem *problem) {
  return problem->real_bytes == 8 ? &poisson_reference_1d_8 : &poisson_reference_1d_4;
}

static int64_t reference_bytes(const eulermark_problem *problem) {
  return POISSON_SOLVER.bytes(problem, &(device_choice){0}); /* it holds about the same arrays */
}

static void raise_maximum(survey *found, int which, double value) {
  if (value > found->maxima[which]) found->maxima[which] = value;
}

static void survey_nodes(const cell_slice *slice, const survey_request *request, survey *found) {
  const poisson_case *own = poisson_case_of(&slice->job->flow);
  for (int64_t i = 0; i < slice->count; i++) {
    const int64_t node[3] = {slice_id(slice, i)};
    double values[MOST_FIELDS] = {0};
    block_get(&slice->block, i, values);
    double value = values[POISSON_SOLUTION], residual = values[POISSON_RESIDUAL];
    bool is_finite = isfinite(value * value + residual + values[POISSON_DIRECTION]);
    survey_note_point(found, node, is_finite, value, residual);
    if (!is_finite) continue;
    double error = own->is_manufactured ? value - poisson_manufactured_at(slice->job->elements, *node) : 0;
    exact_sum_add(&found->totals[SUM_OF_VALUES], value);
    exact_sum_add(&found->totals[SUM_OF_SQUARED_ERRORS], error * error);
    raise_maximum(found, ABOVE_ANCHOR, value - own->anchor);
    raise_maximum(found, BELOW_ANCHOR, own->anchor - value);
    raise_maximum(found, LARGEST_ERROR, fabs(error));
    raise_maximum(found, LARGEST_RESIDUAL, fabs(residual));
  }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  const mesh *cells = source->job->elements;
  const poisson_case *own = poisson_case_of(&source->job->flow);
  const double nodes = (double)cells->node_count;
  exact_sum volume = {0};
  for (int64_t cell = 0; cell < cells->cell_count; cell++) exact_sum_add(&volume, cells->volumes[cell]);
  found->volume = exact_sum_value(&volume);
  result_add_total(found, "nodes", nodes);
  result_add_total(found, "mean", exact_sum_value(&state->totals[SUM_OF_VALUES]) / nodes);
  result_add_total(found, "minimum", own->anchor - state->maxima[BELOW_ANCHOR]);
  result_add_total(found, "maximum", own->anchor + state->maxima[ABOVE_ANCHOR]);
  result_add_total(found, "largest_residual", state->maxima[LARGEST_RESIDUAL]);
  if (!own->is_manufactured) return true;
  result_add_total(found, "rms_error", sqrt(exact_sum_value(&state->totals[SUM_OF_SQUARED_ERRORS]) / nodes));
  result_add_total(found, "largest_error", state->maxima[LARGEST_ERROR]);
  return true;
}

static void field_scales(const setup *job, double scales[MOST_FIELDS]) {
  for (int field = 0; field < POISSON_FIELDS; field++) scales[field] = poisson_case_of(&job->flow)->size;
}

/* The solution is the first field already. */
static void present(const setup *job, double values[MOST_FIELDS]) {}

const workload POISSON_WORKLOAD = {
    .name = "poisson",
    .scheme_version = POISSON_SCHEME_VERSION,
    .takes_meshes = true,
    .ends_by_itself = true,
    .sections = POISSON_SECTIONS,
    .start_case = poisson_start_case,
    .prepare = prepare,
    .expected_steps = expected_steps,
    .fill = fill,
    .benchmark_sides = {{512, 48}, {1024, 80}, {2048, 128}, {3097, 160}},
    .box_bytes = box_bytes,
    .assign_parts = poisson_assign_parts,
    .describe = poisson_describe,
    .release = poisson_release,
    .reference = reference,
    .reference_bytes = reference_bytes,
    .tuned = &POISSON_SOLVER,
    .survey = survey_nodes,
    .watched = {"solution", "residual"},
    .summarise = summarise,
    .field_scales = field_scales,
    .present = present,
    .check_truth = poisson_check_truth,
    .self_test_case = "[case]\nworkload=poisson\n[grid]\ncells=24x17\nshape=triangles\n[time]\nsteps=6\n"
                      "[poisson]\nmanufactured=yes\n",
    .self_test_kernels = KEYS("multiply", "update_residual", "update_direction", "unpack")};
