#include "harness/workloads/unstructured_high_order.h"

#include "domain/mesh_internal.h"
#include "harness/input/initial_state.h"

#include <stdlib.h>

double high_order_cell_bytes(int dimensions, int reconstruction) {
  if (reconstruction == RECONSTRUCTION_MUSCL) return 0;
  stencil_shape wide = stencil_shape_of(dimensions, reconstruction);
  return wide.members * (4 + (dimensions + 1) * (8 * wide.points + 4));
}

bool high_order_prepare(setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  const mesh *cells = job->elements;
  const char *name = RECONSTRUCTION_NAMES[flow->reconstruction];
  if (flow->reconstruction == RECONSTRUCTION_MUSCL) return true;
  if (cells->corners != cells->dimensions + 1)
    return FAIL(why, FAILURE_INPUT, "%s needs a mesh of %s alone; use --reconstruction muscl", name,
                cells->dimensions == 2 ? "triangles" : "tetrahedra");

  job->halo.depth = stencil_shape_of(cells->dimensions, flow->reconstruction).rings + 1;
  job->host_bytes += high_order_cell_bytes(cells->dimensions, flow->reconstruction);
  return true;
}

void high_order_outline(const setup *job, eulermark_unstructured *part) {
  if (job->flow.reconstruction == RECONSTRUCTION_MUSCL) return;
  stencil_shape wide = stencil_shape_of(part->dimensions, job->flow.reconstruction);
  simplex_rule rule = face_rule(part->dimensions, wide.degree);
  part->stencils = (eulermark_stencils){wide.degree, wide.members, wide.points, part->cells, .places = NULL};
  memcpy(part->stencils.shares, rule.shares, sizeof part->stencils.shares);
}

typedef struct {
  const mesh *whole;
  const graph_part *rings;
  int32_t *places;
  double *weights;
  float *misfits;
  stencil_shape shape;
  simplex_rule rule;
} weighing;

/* Near a boundary the members may serve only for a quadratic, or for nothing. */
static void weigh_slice(void *context, slice cells) {
  const weighing *work = context;
  const stencil_shape wide = work->shape;
  for (int64_t place = cells.first; place < cells.end; place++) {
    const int32_t id = work->rings->ids ? work->rings->ids[place] : (int32_t)place;
    const int64_t first = place * work->whole->faces * wide.members;
    stencil found;
    stencil_find(work->whole, id, wide, &found);
    bool fits = false;
    for (int degree = wide.degree; degree >= 2 && !fits; degree--) {
      fits = stencil_weigh(work->whole, id, &found, wide, degree, &work->rule,
                           work->weights + first * wide.points, work->misfits + first);
    }
    for (int member = 0; member < wide.members; member++) {
      int32_t other = fits && member < found.count ? found.ids[member] : id;
      work->places[place * wide.members + member] = work->rings->ids ? work->rings->places[other] - 1 : other;
    }
  }
}

bool high_order_describe(const mesh *whole, const graph_part *rings, eulermark_unstructured *part,
                         failure *why) {
  enum { LEAST_WEIGHED = 256 };
  eulermark_stencils *wide = &part->stencils;
  if (!wide->degree) return true;
  for (int64_t slot = 0; slot < part->cells * part->faces; slot++)
    if (part->across[slot] < part->places) wide->cells = most_index(wide->cells, part->across[slot] + 1);
  weighing work = {whole, rings, .shape = stencil_shape_for(part->dimensions, wide->degree),
                   .rule = face_rule(part->dimensions, wide->degree)};
  const int64_t members = wide->cells * wide->members;
  if (!(wide->places = ALLOCATE(work.places, members, why)) ||
      !(wide->weights = ALLOCATE(work.weights, members * part->faces * wide->points, why)) ||
      !(wide->misfits = ALLOCATE(work.misfits, members * part->faces, why)))
    return false;
  each_slice(wide->cells, LEAST_WEIGHED, weigh_slice, &work);
  return true;
}

void high_order_release(const eulermark_stencils *stencils) {
  free((void *)stencils->places);
  free((void *)stencils->weights);
  free((void *)stencils->misfits);
}

typedef void conserved_at(const void *context, const double place[3], double conserved[MOST_FIELDS]);

static void find_mean(const setup *job, int64_t id, conserved_at *sample, const void *context,
                      double mean[MOST_FIELDS]) {
  const mesh *cells = job->elements;
  const simplex_rule rule = cell_rule(cells->dimensions);
  memset(mean, 0, MOST_FIELDS * sizeof *mean);
  for (int point = 0; point < rule.points; point++) {
    double place[3], conserved[MOST_FIELDS] = {0};
    rule_point(&rule, point, cells, cells->cell_nodes + id * cells->corners, cells->corners,
               (const double[3]){0}, place);
    sample(context, place, conserved);
    for (int field = 0; field < job->fields; field++) mean[field] += rule.shares[point] * conserved[field];
  }
}

typedef struct {
  const setup *job;
  const int64_t *noise_key;
} start;

static void sample_start(const void *context, const double place[3], double conserved[MOST_FIELDS]) {
  const start *cell = context;
  initial_state_set(cell->job, place, cell->noise_key,
                    &(cell_block){cell->job->fields, sizeof *conserved, 1, (char *)conserved}, 0);
}

void high_order_fill(const setup *job, int64_t id, const int64_t noise_key[3], cell_block *block,
                     int64_t index) {
  double mean[MOST_FIELDS];
  find_mean(job, id, sample_start, &(start){job, noise_key}, mean);
  block_set(block, index, mean);
}

static void sample_exact(const void *context, const double place[3], double conserved[MOST_FIELDS]) {
  const exact_solution *exact = context;
  gas_to_conserved(exact_solution_at_place(exact, place), exact->job->flow.dimensions, exact->job->flow.gamma,
                   conserved);
}

gas_state high_order_exact_mean(const exact_solution *exact, int64_t id) {
  double mean[MOST_FIELDS];
  find_mean(exact->job, id, sample_exact, exact, mean);
  return gas_from_conserved(mean, exact->job->flow.dimensions, exact->job->flow.gamma);
}
