/* One part of a Poisson problem: its nodes in an order that suits the kernels, its cells, and its halo. */
#include "harness/workloads/poisson.h"

#include "domain/graph.h"
#include "domain/mesh_internal.h"
#include "domain/mesh_order.h"
#include "reference/poisson/poisson.h"

#include <float.h>
#include <stdlib.h>

/* A node goes with the first cell that uses it, so any method of cutting cells serves. A part that gets none
 * takes one from another. */
bool poisson_assign_parts(const setup *job, int parts, const double *weights, int weight_count,
                          int32_t *owners, const char **method, failure *why) {
  const mesh *cells = job->elements;
  int32_t *cell_owners;
  bool cut = ALLOCATE(cell_owners, cells->cell_count, why) &&
             mesh_partition(cells, parts, weights, weight_count, cell_owners, method, why);
  int64_t *sizes = cut ? calloc((size_t)parts, sizeof *sizes) : NULL;
  cut = cut && (sizes || FAIL(why, FAILURE_INPUT, "out of memory"));
  memset(owners, 0, cells->node_count * sizeof *owners);
  for (int64_t place = cells->cell_count * cells->corners; cut && place-- > 0;)
    owners[cells->cell_nodes[place]] = cell_owners[place / cells->corners];
  for (int64_t node = 0; cut && node < cells->node_count; node++) sizes[owners[node]]++;
  for (int part = 0, node = 0; cut && part < parts; part++)
    for (; sizes[part] == 0; node++)
      if (sizes[owners[node]] > 1) {
        sizes[owners[node]]--;
        sizes[owners[node] = part]++;
      }
  free(sizes);
  free(cell_owners);
  return cut;
}

/* What lasts as long as the instance. */
typedef struct {
  int32_t *corners, *is_free;
  void *positions, *sources;
  int64_t *places;
} part_arrays;

typedef struct {
  instance *self;
  const mesh *cells;
  poisson_problem *part;
  part_arrays *arrays;
  int32_t *cell_counts; /* by id; only those of own nodes are whole */
  int64_t *cut_starts;  /* the edges that cross the cut, as a graph */
  int32_t *cut_neighbours, *row_ids;
  graph_part local;
} builder;

static bool owns(const instance *self, int32_t id) {
  return !self->ids || self->cut->owners[id] == self->part;
}

static int32_t own_id(const instance *self, int64_t i) {
  return self->ids ? self->ids[self->cells.lower[0] + i] : (int32_t)i;
}

#define EACH_CELL_OF(corners, list, count, stride)                                                           \
  for (const int32_t *(corners) = (list); (corners) < (list) + (count) * (stride); (corners) += (stride))

static int count_own_corners(const builder *b, const int32_t *corners) {
  int count = 0;
  for (int n = 0; n < b->cells->corners; n++) count += owns(b->self, corners[n]);
  return count;
}

/* Their corners are still ids. Pages that a small part never touches cost nothing. */
static bool choose_cells(builder *b, failure *why) {
  const mesh *cells = b->cells;
  if (!ALLOCATE(b->arrays->corners, cells->cell_count * cells->corners, why)) return false;
  int32_t *next = b->arrays->corners;
  EACH_CELL_OF (corners, cells->cell_nodes, cells->cell_count, cells->corners)
    for (int n = 0, count = count_own_corners(b, corners) ? cells->corners : 0; n < count; n++)
      b->cell_counts[ *next++ = corners[n]]++;
  b->part->cells = (next - b->arrays->corners) / cells->corners;
  return true;
}

/* Counts two places on, so that filling leaves each start in its own. An edge may come several times. */
static void pass_over_cut_edges(builder *b) {
  const int count = b->cells->corners;
  EACH_CELL_OF (corners, b->arrays->corners, b->part->cells, count)
    for (int pair = count_own_corners(b, corners) < count ? count * count : 0; pair-- > 0;) {
      int32_t from = corners[pair / count], to = corners[pair % count];
      if (owns(b->self, from) == owns(b->self, to)) continue;
      if (b->cut_neighbours)
        b->cut_neighbours[b->cut_starts[from + 1]++] = to;
      else
        b->cut_starts[from + 2]++;
    }
}

static bool find_cut_edges(builder *b, failure *why) {
  const int64_t nodes = b->cells->node_count;
  if (!b->self->ids) return true;
  pass_over_cut_edges(b);
  for (int64_t id = 0; id < nodes; id++) b->cut_starts[id + 2] += b->cut_starts[id + 1];
  if (!ALLOCATE(b->cut_neighbours, b->cut_starts[nodes + 1], why)) return false;
  pass_over_cut_edges(b);
  return true;
}

static bool has_ghost_neighbour(const builder *b, int32_t id) {
  return b->self->ids && b->cut_starts[id + 1] > b->cut_starts[id];
}

/* Neighbouring rows then have about one length, so slices need little padding and a CPU predicts its loops.
 */
static void sort_windows_by_length(const builder *b, int32_t *ids, int64_t count) {
  enum { WINDOW = 256, LENGTHS = 64 };
  for (int32_t *window = ids; window < ids + count; window += WINDOW) {
    int32_t unsorted[WINDOW], size = (int32_t)least_index(WINDOW, ids + count - window),
                              starts[LENGTHS + 1] = {0};
    uint8_t keys[WINDOW];
    for (int i = 0; i < size; i++) {
      keys[i] = (uint8_t)least_index(b->cell_counts[unsorted[i] = window[i]], LENGTHS - 1);
      starts[keys[i] + 1]++;
    }
    for (int key = 0; key < LENGTHS; key++) starts[key + 1] += starts[key];
    for (int i = 0; i < size; i++) window[starts[keys[i]]++] = unsorted[i];
  }
}

/* Along a Hilbert curve, but with the rows that wait for the halo last. */
static bool order_rows(builder *b, failure *why) {
  poisson_problem *part = b->part;
  double(*points)[3] = NULL;
  int32_t *order = NULL;
  bool ordered = ALLOCATE(points, part->rows, why) && ALLOCATE(order, part->rows, why) &&
                 ALLOCATE(b->row_ids, part->rows, why);
  for (int64_t i = 0; ordered && i < part->rows; i++)
    memcpy(points[i], b->cells->nodes[own_id(b->self, i)], sizeof *points);
  ordered = ordered && curve_order(part->dimensions, (const double(*)[3])points, part->rows, order, why);
  for (int64_t i = 0, end = part->rows; ordered && i < part->rows; i++) {
    int32_t id = own_id(b->self, order[i]);
    b->row_ids[has_ghost_neighbour(b, id) ? --end : part->inner_rows++] = id;
  }
  if (ordered) sort_windows_by_length(b, b->row_ids, part->inner_rows);
  free(points);
  free(order);
  return ordered;
}

static bool find_ghosts(builder *b, failure *why) {
  instance *self = b->self;
  const graph cut_edges = {b->cells->node_count, b->cut_neighbours, b->cut_starts, 0};
  return graph_part_create(&cut_edges, b->row_ids, b->part->rows, 1, &b->local, why) &&
         (!self->ids ||
          graph_part_plan_halo(&cut_edges, &b->local, self->cut, self->part, 1, &self->plan, why));
}

static void set_real(void *array, int real_bytes, int64_t index, double value) {
  if (real_bytes == 8)
    ((double *)array)[index] = value;
  else
    ((float *)array)[index] = (float)value;
}

/* By Euler's formula, for a node within the mesh. */
static int64_t neighbours_among(int64_t cells, int dimensions) {
  return dimensions == 2 ? cells : cells / 2 + 2;
}

/* The mesh is moved to the origin and scaled by a power of two, so that fp32 serves any place and unit. */
static bool fill_arrays(builder *b, failure *why) {
  const setup *job = b->self->job;
  const mesh *cells = b->cells;
  const int32_t *ids = b->local.ids, *places = b->local.places;
  const double unit = ldexp(1, ilogb(poisson_length(cells)));
  poisson_problem *part = b->part;
  part_arrays *arrays = b->arrays;
  part->nodes = b->local.count;
  if (!ALLOCATE(arrays->is_free, part->rows, why) || !ALLOCATE(arrays->places, part->rows, why) ||
      !(arrays->sources = host_allocate(part->rows * job->real_bytes, why)) ||
      !(arrays->positions = host_allocate(part->nodes * part->dimensions * job->real_bytes, why)))
    return false;
  for (int64_t place = 0; place < poisson_corner_count(part); place++)
    arrays->corners[place] = places[arrays->corners[place]] - 1;
  for (int64_t node = 0; node < part->nodes; node++)
    for (int axis = 0; axis < part->dimensions; axis++)
      set_real(arrays->positions, job->real_bytes, node * part->dimensions + axis,
               (cells->nodes[ids[node]][axis] - (cells->lower[axis] + cells->upper[axis]) / 2) / unit);
  for (int64_t row = 0; row < part->rows; row++) {
    arrays->places[row] = places[own_id(b->self, row)] - 1;
    arrays->is_free[row] = poisson_case_of(&job->flow)->rules[ids[row]] == RULE_FREE;
    set_real(arrays->sources, job->real_bytes, row, poisson_source_at(job, ids[row]) * unit * unit);
    if (arrays->is_free[row]) part->entries += neighbours_among(b->cell_counts[ids[row]], part->dimensions);
  }
  part->corners = arrays->corners;
  part->is_free = arrays->is_free;
  part->positions = arrays->positions;
  part->sources = arrays->sources;
  part->places = arrays->places;
  return true;
}

static bool build_part(instance *self, poisson_problem *part, failure *why) {
  const size_t nodes = (size_t)self->job->elements->node_count;
  builder b = {self,
               self->job->elements,
               part,
               self->arrays = calloc(1, sizeof(part_arrays)),
               calloc(nodes, sizeof(int32_t)),
               calloc(nodes + 2, sizeof(int64_t))};
  bool built = ((b.arrays && b.cell_counts && b.cut_starts) || FAIL(why, FAILURE_INPUT, "out of memory")) &&
               choose_cells(&b, why) && find_cut_edges(&b, why) && order_rows(&b, why) &&
               find_ghosts(&b, why) && fill_arrays(&b, why);
  graph_part_release(&b.local);
  free(b.cell_counts);
  free(b.cut_starts);
  free(b.cut_neighbours);
  free(b.row_ids);
  return built;
}

bool poisson_describe(instance *self, failure *why) {
  /* Dot products then start near the middle of fp32's range, and fall by at most its epsilon squared. */
  const int headroom = 24;
  const mesh *cells = self->job->elements;
  const poisson_case *own = poisson_case_of(&self->job->flow);
  poisson_problem *part = INSTANCE_DETAILS(self, poisson_problem);
  *part = (poisson_problem){cells->dimensions, box_size(self->cells),
                            .tolerance =
                                fmax(own->tolerance, self->job->real_bytes == 8 ? DBL_EPSILON : FLT_EPSILON),
                            .norm_scale = ldexp(1, headroom - 2 * ilogb(own->spread)),
                            .most_iterations = least_index(1000 + 10 * cells->node_count, 1 << 30)};
  if (self->is_outline) {
    part->nodes = part->rows;
    part->cells = cells->cell_count * part->rows / cells->node_count;
    part->entries =
        part->rows * neighbours_among(divide_up(poisson_corner_count(part), part->rows), part->dimensions);
  }
  if (!self->is_outline && !build_part(self, part, why)) return false;
  self->problem.halo.size = part->nodes;
  return true;
}

void poisson_release(instance *self) {
  part_arrays *arrays = self->arrays;
  free(arrays->corners);
  free(arrays->is_free);
  free(arrays->positions);
  free(arrays->sources);
  free(arrays->places);
  free(arrays);
}
