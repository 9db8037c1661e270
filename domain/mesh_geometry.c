/* Areas, volumes and centroids. Sums are taken relative to a corner, so a mesh far from the origin keeps its
 * digits. A face with four corners counts as four triangles about their mean. */
#include "domain/mesh_internal.h"

#include "domain/mesh_patterns.h"

#include <float.h>
#include <math.h>

INLINE vector plus(vector a, vector b) {
  return (vector){{a.x[0] + b.x[0], a.x[1] + b.x[1], a.x[2] + b.x[2]}};
}
INLINE vector minus(vector a, vector b) { return vector_between(b.x, a.x); }
INLINE vector times(vector a, double s) { return (vector){{a.x[0] * s, a.x[1] * s, a.x[2] * s}}; }
INLINE vector over(vector a, double s) { return (vector){{a.x[0] / s, a.x[1] / s, a.x[2] / s}}; }
INLINE double dot(vector a, vector b) { return vector_dot(a.x, b.x); }

INLINE vector cross(vector a, vector b) {
  return (vector){{a.x[1] * b.x[2] - a.x[2] * b.x[1], a.x[2] * b.x[0] - a.x[0] * b.x[2],
                   a.x[0] * b.x[1] - a.x[1] * b.x[0]}};
}

/* The sums pair the triangles so that the other winding gives the same bits. */
INLINE vector quadrilateral_centre(const vector corner[4], vector normal) {
  vector mean = times(plus(plus(corner[1], corner[3]), corner[2]), 0.25), moment[4];
  double weight[4];
  for (int i = 0; i < 4; i++) {
    vector a = minus(corner[i], mean), b = minus(corner[(i + 1) % 4], mean);
    weight[i] = dot(cross(a, b), normal);
    moment[i] = times(plus(a, b), weight[i]);
  }
  double total = (weight[0] + weight[3]) + (weight[1] + weight[2]);
  return plus(mean, times(plus(plus(moment[0], moment[3]), plus(moment[1], moment[2])), 1 / (3 * total)));
}

INLINE bool comes_before(const double a[3], const double b[3]) {
  return (a[0] < b[0]) | ((a[0] == b[0]) & ((a[1] < b[1]) | ((a[1] == b[1]) & (a[2] < b[2]))));
}

static face_geometry face_of_nodes(const mesh *cells, int64_t cell, int face) {
  int32_t nodes[8] = {0};
  int size = face_nodes(cells, cell, face, nodes);
  if (size == 2) {
    const double *a = cells->nodes[nodes[0]], *b = cells->nodes[nodes[1]];
    return (face_geometry){{0.5 * (a[0] + b[0]), 0.5 * (a[1] + b[1])}, {b[1] - a[1], a[0] - b[0]}};
  }
  /* Both sides start from the same corner, however the nodes are numbered. */
  int first = 0;
  for (int i = 0; i < size; i++) {
    first = comes_before(cells->nodes[nodes[i]], cells->nodes[nodes[first]]) ? i : first;
    nodes[size + i] = nodes[i];
  }
  const double *origin = cells->nodes[nodes[first]];
  vector corner[4] = {0}, centre, area;
  for (int i = 1; i < size; i++) corner[i] = vector_between(origin, cells->nodes[nodes[first + i]]);
  if (size == 3) {
    area = cross(corner[1], corner[2]);
    centre = over(plus(corner[1], corner[2]), 3);
  } else {
    area = cross(corner[2], minus(corner[3], corner[1]));
    centre = quadrilateral_centre(corner, area);
  }
  return (face_geometry){{origin[0] + centre.x[0], origin[1] + centre.x[1], origin[2] + centre.x[2]},
                         {0.5 * area.x[0], 0.5 * area.x[1], 0.5 * area.x[2]}};
}

/* NOLINTNEXTLINE(misc-no-recursion): a pattern asks for its base's face */
face_geometry mesh_face(const mesh *cells, int64_t cell, int face) {
  face_geometry found;
  if (cells->base && pattern_face(cells, cell, face, &found)) return found;
  found = face_of_nodes(cells, cell, face);
  for (int axis = 0; axis < 3; axis++) found.offset[axis] = found.centre[axis] - cells->centres[cell][axis];
  return found;
}

/* Simplices that share the cell's first corner. Each size is 2 times an area, or 6 times a volume. */
typedef struct {
  double size, noise; /* `noise` is the sum of the terms' magnitudes, which bounds the rounding */
  vector moment;
} simplex_sum;

INLINE void add_simplex(simplex_sum *sum, vector a, vector b, vector c) {
  double size = dot(cross(a, b), c);
  sum->size += size;
  sum->moment = plus(sum->moment, times(plus(plus(a, b), c), size));
  for (int i = 0; i < 3; i++)
    sum->noise += fabs(c.x[i]) *
                  (fabs(a.x[(i + 1) % 3] * b.x[(i + 2) % 3]) + fabs(a.x[(i + 2) % 3] * b.x[(i + 1) % 3]));
}

/* A dart turns the wrong way at one corner, and a bow tie at two. */
static bool is_bow_tie(const vector corner[4]) {
  vector normal = cross(minus(corner[2], corner[0]), minus(corner[3], corner[1]));
  int wrong_turns = 0;
  for (int i = 0; i < 4; i++)
    wrong_turns += !(
        dot(cross(minus(corner[(i + 1) % 4], corner[i]), minus(corner[(i + 3) % 4], corner[i])), normal) > 0);
  return wrong_turns > 1;
}

/* False if edges cross. */
static bool sum_simplices(cell_shape kind, const vector corner[MOST_CORNERS], simplex_sum *sum) {
  const shape_table *shape = &SHAPES[kind];
  if (shape->dimensions == 2) {
    for (int i = 2; i < shape->corners; i++) add_simplex(sum, corner[i - 1], corner[i], (vector){{0, 0, 1}});
    sum->moment.x[2] = 0;
    return kind == CELL_TRIANGLE || !is_bow_tie(corner);
  }
  for (int face = 0; face < shape->faces; face++) {
    const int *at = shape->face_corners[face];
    if (shape->face_sizes[face] == 3) {
      if (at[0] && at[1] && at[2]) add_simplex(sum, corner[at[0]], corner[at[1]], corner[at[2]]);
      continue;
    }
    vector ring[4] = {corner[at[0]], corner[at[1]], corner[at[2]], corner[at[3]]};
    vector mean = times(plus(plus(ring[0], ring[2]), plus(ring[1], ring[3])), 0.25);
    for (int i = 0; i < 4; i++) add_simplex(sum, ring[i], ring[(i + 1) % 4], mean);
    if (is_bow_tie(ring)) return false;
  }
  return true;
}

static void turn_over(cell_shape kind, int32_t *nodes) {
  static const int SWAPS[CELL_SHAPES][2][2] = {{{1, 2}}, {{1, 3}},         {{1, 2}},
                                               {{1, 3}}, {{1, 2}, {4, 5}}, {{1, 3}, {5, 7}}};
  for (int i = 0; i < 2; i++) {
    const int *pair = SWAPS[kind][i];
    int32_t kept = nodes[pair[0]];
    nodes[pair[0]] = nodes[pair[1]];
    nodes[pair[1]] = kept;
  }
}

/* Returns what is wrong with the cell, or null. */
static const char *measure_cell(mesh *cells, int64_t cell) {
  cell_shape kind = cells->shapes[cell];
  int32_t *nodes = &cells->cell_nodes[cell * cells->corners];
  int corners = SHAPES[kind].corners;
  for (int i = 1; i < corners; i++)
    for (int j = 0; j < i; j++)
      if (nodes[i] == nodes[j]) return "names a node twice";
  const double *origin = cells->nodes[nodes[0]];
  for (int attempt = 0; attempt < 2; attempt++) {
    vector corner[MOST_CORNERS] = {0};
    simplex_sum sum = {0};
    for (int i = 0; i < corners; i++) corner[i] = vector_between(origin, cells->nodes[nodes[i]]);
    if (!sum_simplices(kind, corner, &sum)) return "is tangled: its edges cross or meet";
    if (sum.size > 16 * DBL_EPSILON * sum.noise + DBL_MIN) {
      cells->volumes[cell] = sum.size / (cells->dimensions == 2 ? 2 : 6);
      vector centre = corners == cells->dimensions + 1
                          ? over(plus(plus(corner[1], corner[2]), corner[3]), corners)
                          : over(sum.moment, sum.size * (cells->dimensions + 1));
      for (int axis = 0; axis < 3; axis++) cells->centres[cell][axis] = origin[axis] + centre.x[axis];
      return NULL;
    }
    turn_over(kind, nodes);
  }
  return "is flat";
}

typedef struct {
  mesh *cells;
  const char *faults[MOST_HELPERS];
  int64_t faulty[MOST_HELPERS];
} measure_job;

static void measure_slice(void *context, slice part) {

  measure_job *job = context;
  mesh *cells = job->cells;
  for (int64_t cell = part.first; cell < part.end; cell++) {
    prefetch_nodes(cells, cell, part);
    const char *fault = measure_cell(cells, cell);
    if (!fault) continue;
    job->faults[part.number] = fault;
    job->faulty[part.number] = cell;
    return;
  }
}

bool measure_cells(mesh *cells, const int64_t *numbers, failure *why) {
  measure_job job = {cells};
  each_slice(cells->cell_count, LEAST_SLICE, measure_slice, &job);
  for (int i = 0; i < MOST_HELPERS; i++)
    if (job.faults[i])
      return FAIL(why, FAILURE_INPUT, "%s %s", name_cell(cells, numbers, job.faulty[i]).text, job.faults[i]);
  return true;
}
