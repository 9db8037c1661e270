/* The Euler equations on a mesh. */
#include "harness/workloads/unstructured_high_order.h"

#include "domain/mesh_order.h"
#include "harness/input/case_mesh.h"
#include "harness/input/gas_case.h"
#include "harness/input/initial_state.h"
#include "kernels/workloads/unstructured/unstructured_port.h"
#include "reference/unstructured/unstructured.h"

enum { STEADY_STEPS = 100000 };

static bool check_case(const flow_case *flow, failure *why) {
  for (const region *r = flow->regions; r < flow->regions + flow->region_count; r++) {
    const char *fault =
        r->solid ? "a mesh takes no [solid]; leave the obstacle out of the mesh, and make its boundary a wall"
        : flow->dimensions == 2 && r->where.kind && r->where.dimensions == 3
            ? "its shape is 3D, and the mesh 2D"
        : flow->dimensions == 2 && r->state.velocity[2] != 0 ? "its velocity is 3D, and the mesh 2D"
                                                             : NULL;
    if (fault) return FAIL(why, FAILURE_INPUT, "%s:%d: %s", flow->source, r->line, fault);
  }
  for (int side = 0; side < 6; side++)
    if (flow->sides[side].patch_state != NO_STATE)
      return FAIL(why, FAILURE_INPUT, "a mesh cannot have a [patch]");
  if (flow->dimensions == 2 && (flow->wave.wavelengths[2] != 0 || flow->shear.wavelengths[2] != 0))
    return FAIL(why, FAILURE_INPUT, "the wave is 3D, and the mesh 2D");
  if (flow->integrator == EULERMARK_HANCOCK)
    return FAIL(why, FAILURE_INPUT, "the hancock integrator is for grids; on a mesh use rk2");
  return !flow->steady.wanted || flow->end < 0 ||
         FAIL(why, FAILURE_INPUT, "a steady run has no end time; limit its steps instead");
}

/* The geometry is kept in the run's precision, with a face's area near the volume over a width. */
static bool check_sizes(const setup *job, failure *why) {
  const mesh *cells = job->elements;
  for (int64_t cell = 0; cell < cells->cell_count; cell++)
    if (!setup_can_hold(job, cells->volumes[cell]) || !setup_can_hold(job, 1 / cells->volumes[cell]))
      return FAIL(why, FAILURE_INPUT, "cells of size %g are out of the range of fp%d", cells->volumes[cell],
                  8 * job->real_bytes);
  return true;
}

static bool prepare(setup *job, failure *why) {
  flow_case *flow = &job->flow;
  if (!setup_find_mesh(job, why) || !check_case(flow, why) || !gas_prepare(job, why)) return false;
  if (flow->steady.wanted && flow->steps < 0) {
    flow->steps = STEADY_STEPS;
    flow->steady.must_converge = true;
  }
  if (flow->limiter == EULERMARK_FIRST_ORDER && !case_is_viscous(flow)) job->halo.depth = 1;
  job->stages = flow->integrator + case_is_viscous(flow);
  job->host_bytes = 30 + job->elements->faces *
                             (flow->limiter == EULERMARK_FIRST_ORDER ? 30 : 54 + 8 * job->elements->faces);
  for (int axis = 0; axis < flow->dimensions && !*flow->mesh_path; axis++)
    job->halo.periodic[axis] = flow->sides[2L * axis].kind == EULERMARK_PERIODIC;
  HASH(&job->hash, flow->gamma, flow->cfl, flow->steady.residual);
  for (int boundary = 0; boundary < job->elements->boundary_count; boundary++) {
    const named_side *side = setup_side_of(job, boundary);
    HASH(&job->hash, side->kind, side->state,
         side != &flow->default_side && job->elements->boundaries[boundary].is_periodic);
    gas_hash_wall(&side->wall, &job->hash);
    if (flow->dimensions == 2 && side->wall.velocity[2] != 0)
      return FAIL(why, FAILURE_INPUT, "%s:%d: its velocity is 3D, and the mesh 2D", flow->source, side->line);
  }
  gas_hash_states(flow, &job->hash);
  return high_order_prepare(job, why);
}

static double expected_steps(const setup *job) {
  const double narrower_than_a_cube = 2;
  double least = INFINITY;
  for (int64_t cell = 0; cell < job->cells; cell++) least = fmin(least, job->elements->volumes[cell]);
  double width = pow(least, 1.0 / job->flow.dimensions) / narrower_than_a_cube;
  return gas_expected_steps(&job->flow, (const double[]){width, width, width});
}

/* On a generated mesh the noise repeats with the boxes, as on a grid. */
static void noise_key(const setup *job, int64_t id, int64_t key[3]) {
  const flow_case *flow = &job->flow;
  int64_t in_a_box = shape_cells_in_a_box(flow->mesh_shape), period = flow->roughness.period;
  memcpy(key, (const int64_t[]){id, 0, 0}, 3 * sizeof *key);
  if (*flow->mesh_path || flow->shuffled || job->elements->base || period == 0) return;
  box_cell(box_of_extents(job->mesh.cells), id / in_a_box, key);
  for (int axis = 0; axis < 3; axis++) key[axis] %= period;
  key[0] += period * (id % in_a_box);
}

static void fill(cell_slice *slice) {
  const bool averages = high_order_needs_means(&slice->job->flow);
  for (int64_t i = 0; i < slice->count; i++) {
    int64_t id = slice_id(slice, i), key[3];
    noise_key(slice->job, id, key);
    if (averages)
      high_order_fill(slice->job, id, key, &slice->block, i);
    else
      initial_state_set(slice->job, slice->job->elements->centres[id], key, &slice->block, i);
  }
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  bool is_simplex = flow->mesh_shape == CELL_TRIANGLE || flow->mesh_shape == CELL_TETRAHEDRON;
  /* The host's description of a part is larger than what a device keeps. */
  return pow((double)most_index(flow->refinement, 1), 2) * shape_cells_in_a_box(flow->mesh_shape) *
         ((flow->dimensions == 2 ? 2 : 3) * (is_simplex ? 300 : 500) +
          2 * high_order_cell_bytes(flow->dimensions, flow->mesh_shape == CELL_PRISM ? flow->cells[2] : 0,
                                    reconstruction_of(flow, changes)));
}

static bool assign_parts(const setup *job, int parts, const double *weights, int weight_count,
                         int32_t *owners, const char **method, failure *why) {
  const mesh *cells = job->elements, *units = cells->base ? cells->base : cells;
  if (units->cell_count < parts)
    return FAIL(why, FAILURE_INPUT, "each of %d parts needs a whole cell of the base mesh", parts);
  if (!mesh_partition(units, parts, weights, weight_count, owners, method, why)) return false;
  for (int64_t id = cells->cell_count - 1; cells->base && id >= 0; id--)
    owners[id] = owners[id / (cells->cell_count / units->cell_count)];
  return true;
}

/* A GPU's local memory holds a coarse cell up to this refinement. */
enum { USUAL_REFINEMENT = 20, FEWEST_FAST_LAYERS = 8 };

static bool choose_layout(const setup *job, kernel_variant variant, bool is_named, mesh_layout *chosen,
                          failure *why) {
  const mesh *cells = job->elements;
  const bool is_high_order = job->flow.reconstruction != RECONSTRUCTION_MUSCL,
             may_extrude = variant == VARIANT_FUSED && cells->layers,
             may_refine = variant == VARIANT_FUSED && cells->refinement && !case_is_viscous(&job->flow);
  if (!is_named && may_extrude && (is_high_order || cells->layers >= FEWEST_FAST_LAYERS))
    *chosen = LAYOUT_EXTRUDED;
  if (!is_named && may_refine && (is_high_order || cells->refinement <= USUAL_REFINEMENT))
    *chosen = LAYOUT_HIERARCHICAL;
  if (*chosen == LAYOUT_EXTRUDED && !may_extrude)
    return FAIL(why, FAILURE_INPUT,
                "--layout 2.5d needs prisms or 'layers' in [grid], and the fused variant");
  if (*chosen != LAYOUT_EXTRUDED && is_high_order && cells->layers)
    return FAIL(why, FAILURE_INPUT, "on an extruded mesh %s needs --layout 2.5d and the fused variant",
                RECONSTRUCTION_NAMES[job->flow.reconstruction]);
  return *chosen != LAYOUT_HIERARCHICAL || may_refine ||
         FAIL(why, FAILURE_INPUT,
              "--layout hierarchical needs 'refine' in [grid], the fused variant and no viscosity");
}

enum { VOLUME = MOST_FIELDS - 1 }; /* among a survey's totals */

static void survey_cells(const cell_slice *slice, const survey_request *request, survey *found) {
  const setup *job = slice->job;
  double u[MOST_FIELDS] = {0};
  for (int64_t i = 0; i < slice->count; i++) {
    const int64_t cell[3] = {slice_id(slice, i), 0, 0};
    double volume = job->elements->volumes[cell[0]];
    block_get(&slice->block, i, u);
    exact_sum_add(&found->totals[VOLUME], volume);
    gas_survey_cell(job, u, cell, volume, found);
    if (request->exact.kind != EXACT_NONE)
      gas_survey_errors(job, u,
                        high_order_needs_means(&job->flow)
                            ? high_order_exact_mean(&request->exact, cell[0])
                            : exact_solution_at_place(&request->exact, job->elements->centres[cell[0]]),
                        volume, found);
  }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  gas_summarise(source->job, state, 1, exact_sum_value(&state->totals[VOLUME]), found);
  return wall_forces(source, found, why);
}

/* A slope spans two neighbours, and extrapolates where they lie askew, so a smaller jump counts than on a
 * grid. */
static uint64_t count_steep_cells(const instance *source, const cell_block *state) {
  const eulermark_unstructured *part = unstructured_part_of(source);
  uint64_t count = 0;
  for (int64_t slot = 0; slot < part->cells * part->faces; slot++)
    if (part->across[slot] >= 0 && part->across[slot] < part->cells)
      count += gas_is_steep(source->job, state, slot / part->faces, part->across[slot], 1.7);
  return count;
}

const workload UNSTRUCTURED_WORKLOAD = {
    .name = "unstructured",
    .scheme_version = UNSTRUCTURED_SCHEME_VERSION,
    .has_schemes = true,
    .has_variants = true,
    .has_layouts = true,
    .takes_meshes = true,
    .sections = GAS_SECTIONS,
    .start_case = gas_case_start,
    .finish_pass = gas_case_finish_pass,
    .prepare = prepare,
    .check = check_sizes,
    .expected_steps = expected_steps,
    .fill = fill,
    .benchmark_sides = {{128, 16}, {256, 26}, {1024, 56}, {1600, 94}},
    .box_bytes = box_bytes,
    .choose_layout = choose_layout,
    .assign_parts = assign_parts,
    .describe = unstructured_describe,
    .release = unstructured_release,
    .reference = unstructured_reference,
    .reference_bytes = unstructured_reference_bytes,
    .tuned = &UNSTRUCTURED_SOLVER,
    .survey = survey_cells,
    .watched = {"density", "pressure"},
    .summarise = summarise,
    .field_scales = gas_field_scales,
    .count_steep_cells = count_steep_cells,
    .cones_cost = unstructured_cones_cost,
    .cones_check = unstructured_cones_check,
    .present = gas_present,
    .check_truth = unstructured_check_truth,
    .self_test_case = "[grid]\ncells=16x12\nshape=triangles\n[time]\nsteps=6\n[boundary]\ndefault=wall\n["
                      "state gas]\ndensity=1\npressure=1\n[noise]\namplitude=0.25\n",
    .self_test_kernels = (const char *const[]){"boundaries", "stage", "stage_last", "unpack", NULL}};
