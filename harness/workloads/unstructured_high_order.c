#include "harness/workloads/unstructured_high_order.h"

#include "domain/mesh_internal.h"
#include "harness/input/initial_state.h"

#include <stdlib.h>

/* The mesh on which stencils are found: for prisms, their base. */
static const mesh *simplices_of(const mesh *cells) { return cells->layers ? cells->base : cells; }

double high_order_cell_bytes(int dimensions, int64_t layers, int reconstruction) {
  if (reconstruction == RECONSTRUCTION_MUSCL) return 0;
  const int faces = layers ? 3 : dimensions + 1;
  stencil_shape wide = stencil_shape_of(faces - 1, reconstruction);
  return wide.members * (4 + faces * (8.0 * wide.points + 4) / (double)most_index(layers, 1));
}

bool high_order_prepare(setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  const mesh *cells = simplices_of(job->elements);
  const char *name = RECONSTRUCTION_NAMES[flow->reconstruction];
  if (flow->reconstruction == RECONSTRUCTION_MUSCL) return true;
  if (cells->corners != cells->dimensions + 1)
    return FAIL(why, FAILURE_INPUT, "%s needs a mesh of %s alone; use --reconstruction muscl", name,
                cells->dimensions == 2 ? "triangles" : "tetrahedra");

  job->halo.depth = stencil_shape_of(cells->dimensions, flow->reconstruction).rings + 1;
  job->host_bytes += high_order_cell_bytes(flow->dimensions, job->elements->layers, flow->reconstruction);
  if (cells->refinement) HASH(&job->hash, cells->refinement); /* its cells share weights, which rounds them */
  return true;
}

void high_order_outline(const setup *job, eulermark_unstructured *part) {
  if (job->flow.reconstruction == RECONSTRUCTION_MUSCL) return;
  const int dimensions = simplices_of(job->elements)->dimensions;
  stencil_shape wide = stencil_shape_of(dimensions, job->flow.reconstruction);
  simplex_rule rule = face_rule(dimensions, wide.degree);
  part->stencils = (eulermark_stencils){wide.degree, wide.members, wide.points, part->cells, .places = NULL};
  memcpy(part->stencils.shares, rule.shares, sizeof part->stencils.shares);
}

/* A unit is a cell that has a stencil, or a column of such prisms. */
typedef struct {
  stencil_maker maker;
  const graph_part *rings;
  int64_t layers, unit_count;
  int32_t *units;   /* their ids among the simplices */
  int32_t *columns; /* of prisms: each place's unit */
  int32_t *members; /* of each unit, as ids */
  int32_t *places;
  double *weights;
  float *misfits;
} weighing;

static bool list_cells(weighing *work, int64_t cells, failure *why) {
  if (!ALLOCATE(work->units, cells, why)) return false;
  for (; work->unit_count < cells; work->unit_count++)
    work->units[work->unit_count] = graph_part_id(work->rings, work->unit_count);
  return true;
}

static bool list_columns(weighing *work, int64_t cells, failure *why) {
  const int64_t all = work->maker.cells->cell_count;
  int32_t *unit_of;
  if (!ALLOCATE(work->units, all, why) || !ALLOCATE(work->columns, cells, why) ||
      !ALLOCATE(unit_of, all, why))
    return false;
  memset(unit_of, -1, all * sizeof *unit_of);
  for (int64_t place = 0; place < cells; place++) {
    const int32_t id = (int32_t)(graph_part_id(work->rings, place) / work->layers);
    if (unit_of[id] < 0) {
      unit_of[id] = (int32_t)work->unit_count;
      work->units[work->unit_count++] = id;
    }
    work->columns[place] = unit_of[id];
  }
  free(unit_of);
  return true;
}

static void weigh_slice(void *context, slice units) {
  const weighing *work = context;
  const stencil_shape wide = work->maker.shape;
  for (int64_t unit = units.first; unit < units.end; unit++) {
    const int64_t first = unit * work->maker.cells->faces * wide.members;
    stencil_make(&work->maker, work->units[unit], work->members + unit * wide.members,
                 work->weights + first * wide.points, work->misfits + first);
  }
}

/* A prism's members lie in its own layer. */
static void place_slice(void *context, slice cells) {
  const weighing *work = context;
  const int64_t count = work->maker.shape.members, layers = most_index(work->layers, 1);
  for (int64_t place = cells.first; place < cells.end; place++) {
    const int32_t *members = work->members + (work->layers ? work->columns[place] : place) * count;
    const int64_t layer = graph_part_id(work->rings, place) % layers;
    for (int64_t member = 0; member < count; member++) {
      const int32_t id = (int32_t)(members[member] * layers + layer);
      work->places[place * count + member] = graph_part_place(work->rings, id);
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
  weighing work = {.rings = rings, .layers = whole->layers};
  stencil_maker_open(&work.maker, simplices_of(whole), wide->degree);
  const int64_t unit_weights = (int64_t)wide->members * work.maker.cells->faces;
  bool allocated =
      (work.layers ? list_columns : list_cells)(&work, wide->cells, why) &&
      (wide->places = ALLOCATE(work.places, wide->cells * wide->members, why)) &&
      (wide->weights = ALLOCATE(work.weights, work.unit_count * unit_weights * wide->points, why)) &&
      (wide->misfits = ALLOCATE(work.misfits, work.unit_count * unit_weights, why)) &&
      (work.layers ? ALLOCATE(work.members, work.unit_count * wide->members, why)
                   : (work.members = work.places));
  part->stencil_columns = work.columns;
  if (allocated) each_slice(work.unit_count, LEAST_WEIGHED, weigh_slice, &work);
  if (allocated) each_slice(wide->cells, LEAST_SLICE, place_slice, &work);
  if (work.layers) free(work.members);
  free(work.units);
  return allocated;
}

void high_order_release(const eulermark_unstructured *part) {
  free((void *)part->stencils.places);
  free((void *)part->stencils.weights);
  free((void *)part->stencils.misfits);
  free((void *)part->stencil_columns);
}

typedef void conserved_at(const void *context, const double place[3], double conserved[MOST_FIELDS]);

/* A prism takes its triangle's rule at each point of a rule along the span. */
static void find_mean(const setup *job, int64_t id, conserved_at *sample, const void *context,
                      double mean[MOST_FIELDS]) {
  const mesh *cells = job->elements;
  const int dimensions = simplices_of(cells)->dimensions;
  const simplex_rule rule = cell_rule(dimensions),
                     span = cells->layers ? cell_rule(1) : (simplex_rule){1, {1}};
  const int32_t *nodes = cells->cell_nodes + id * cells->corners;
  const double depth = cells->layers ? cells->nodes[nodes[3]][2] - cells->nodes[nodes[0]][2] : 0;
  memset(mean, 0, MOST_FIELDS * sizeof *mean);
  for (int level = 0; level < span.points; level++)
    for (int point = 0; point < rule.points; point++) {
      double place[3], conserved[MOST_FIELDS] = {0};
      rule_point(&rule, point, cells, nodes, dimensions + 1,
                 (const double[]){0, 0, -depth * span.corners[level][0]}, place);
      sample(context, place, conserved);
      for (int field = 0; field < job->fields; field++)
        mean[field] += span.shares[level] * rule.shares[point] * conserved[field];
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
