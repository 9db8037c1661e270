#include "harness/input/setup.h"

#include "harness/workloads/workload.h"

#include <float.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Axes that the case lacks are periodic, with square cells. */
static bool apply_cells(flow_case *flow, const overrides *changes, failure *why) {
  int counts = changes->cell_counts;
  if (counts > 1 && counts < flow->dimensions)
    return FAIL(why, FAILURE_INPUT, "a 3D case needs one or three numbers in --cells");
  if (counts > flow->dimensions && (flow->kind != &EULER_WORKLOAD || case_has_mesh(flow)))
    return FAIL(why, FAILURE_INPUT, "a %dD case needs one or %d numbers in --cells", flow->dimensions,
                flow->dimensions);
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

static bool apply_mesh(setup *job, const overrides *changes, failure *why) {
  flow_case *flow = &job->flow;
  if (changes->mesh_path) TEXT_FORMAT(flow->mesh_path, "%s", changes->mesh_path);
  if (case_has_mesh(flow) && !job->kind->takes_meshes)
    return FAIL(why, FAILURE_INPUT, "the %s workload takes no mesh", job->kind->name);
  if (*flow->mesh_path)
    return changes->cell_counts == 0 ||
           FAIL(why, FAILURE_INPUT, "--cells cannot resize the mesh in %s", flow->mesh_path);
  if (flow->dimensions == 0) return FAIL(why, FAILURE_INPUT, "there is no [grid] section");
  return apply_cells(flow, changes, why) &&
         grid_create(flow->dimensions, flow->cells, flow->lower, flow->upper, &job->mesh, why);
}

static bool apply_end(setup *job, const overrides *changes, failure *why) {
  flow_case *flow = &job->flow;
  if (changes->end >= 0 || changes->steps >= 0) {
    flow->end = changes->end;
    flow->steps = changes->steps;
  }
  if (flow->end < 0 && flow->steps < 0 && !job->kind->ends_by_itself && !flow->steady.wanted)
    return FAIL(why, FAILURE_INPUT, "no end is given: add 'end' to [time], or use --end or --steps");
  if (flow->end == 0) {
    flow->end = -1;
    flow->steps = 0;
  }
  return flow->end < 0 || setup_can_hold(job, flow->end) ||
         FAIL(why, FAILURE_INPUT, "the end time %g is out of the range of fp%d", flow->end,
              8 * job->real_bytes);
}

int integrator_of(const flow_case *flow, const overrides *changes) {
  int reconstruction = reconstruction_of(flow, changes);
  if (changes->integrator >= 0) return changes->integrator;
  if (flow->names_integrator || reconstruction == RECONSTRUCTION_MUSCL) return flow->integrator;
  return reconstruction == RECONSTRUCTION_NXO4 && !flow->steady.wanted ? EULERMARK_RK4 : EULERMARK_RK3;
}

const char *reconstruction_conflict(const flow_case *flow, const overrides *changes) {
  int integrator = integrator_of(flow, changes);
  if (!flow->kind->has_schemes) return NULL;
  if (reconstruction_of(flow, changes) == RECONSTRUCTION_MUSCL)
    return integrator == EULERMARK_RK4 ? "rk4 goes with --reconstruction nxo3 or nxo4; use rk3" : NULL;
  if (!*flow->mesh_path && !changes->mesh_path && flow->mesh_shape != CELL_TRIANGLE &&
      flow->mesh_shape != CELL_TETRAHEDRON && flow->mesh_shape != CELL_PRISM)
    return "nxo3 and nxo4 need a mesh of triangles, tetrahedra or prisms: give --mesh, or such a shape in "
           "[grid]";
  if (case_is_viscous(flow)) return "nxo3 and nxo4 take no viscosity; use --reconstruction muscl";
  return integrator == EULERMARK_FORWARD_EULER || integrator == EULERMARK_HANCOCK
             ? "nxo3 and nxo4 need --integrator rk2, rk3 or rk4"
             : NULL;
}

static bool apply_scheme(setup *job, const overrides *changes, failure *why) {
  flow_case *flow = &job->flow;
  const char *conflict = reconstruction_conflict(flow, changes);
  if (changes->seed >= 0) flow->roughness.seed = changes->seed;
  if (!job->kind->has_schemes) return true;
  if (changes->limiter >= 0) flow->limiter = changes->limiter;
  flow->integrator = integrator_of(flow, changes);
  flow->names_integrator = true;
  flow->reconstruction = reconstruction_of(flow, changes);
  return !conflict || FAIL(why, FAILURE_INPUT, "%s", conflict);
}

bool setup_can_hold(const setup *job, double value) {
  return job->real_bytes == 4 ? fabs(value) >= FLT_MIN && isfinite((float)value)
                              : fabs(value) >= DBL_MIN && isfinite(value);
}

void hash_numbers(uint64_t *hash, const double *values, size_t bytes) {
  *hash = XXH3_64bits_withSeed(values, bytes, *hash);
}

static bool prepare(setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  job->points = job->mesh;
  job->cells = grid_size(&job->mesh);
  job->stages = 1;
  job->conditioning = 1;
  job->hash = XXH3_64bits(job->kind->name, strlen(job->kind->name));
  HASH(&job->hash, flow->end, flow->cfl, (double)flow->steps);
  if (!*flow->mesh_path)
    HASH(&job->hash, flow->dimensions, THREE(flow->cells), THREE(flow->lower), THREE(flow->upper));
  return job->kind->prepare(job, why);
}

bool setup_create(const flow_case *original, const overrides *changes, setup *job, failure *why) {
  *job = (setup){*original, workload_of(original, changes), .real_bytes = changes->real_bytes,
                 .fast_math = changes->fast_math};
  if (apply_scheme(job, changes, why) && apply_mesh(job, changes, why) && apply_end(job, changes, why) &&
      prepare(job, why))
    return true;
  /* A workload that blames a line names the file itself. */
  size_t length = strlen(job->flow.source);
  bool is_placed = strncmp(why->message, job->flow.source, length) == 0 && why->message[length] == ':';
  return is_placed ? false : FAIL_WITHIN(why, "%s", job->flow.source);
}

double setup_expected_steps(const setup *job) {
  return job->flow.steps >= 0 ? (double)job->flow.steps : job->kind->expected_steps(job);
}

short_text setup_size_text(const setup *job) {
  return job->elements ? text_of_extents(&job->cells, 1)
                       : text_of_extents(job->mesh.cells, job->mesh.dimensions);
}
