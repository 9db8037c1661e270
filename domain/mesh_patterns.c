#include "domain/mesh_patterns.h"

#include "domain/mesh_internal.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Places (i, j) with i + j < side, row by row. */
static int lattice_number(int side, int i, int j) { return j * side - j * (j - 1) / 2 + i; }

typedef struct {
  int i, j;
  bool is_down;
} lattice_cell;

static lattice_cell cell_numbered(int n, int number) {
  lattice_cell cell = {number, 0, number >= pattern_ups(n)};
  if (cell.is_down) cell.i -= pattern_ups(n);
  for (int length = n - cell.is_down; cell.i >= length; cell.j++) cell.i -= length--;
  return cell;
}

int pattern_across(int n, int number, int slot) {
  lattice_cell cell = cell_numbered(n, number);
  if (cell.is_down) return lattice_number(n, cell.i + (slot == 2), cell.j + (slot == 0));
  int i = cell.i - (slot == 2), j = cell.j - (slot == 0);
  if (i >= 0 && j >= 0 && i + j < n - 1) return pattern_ups(n) + lattice_number(n - 1, i, j);
  return -1 - (slot == 0 ? cell.i : slot == 1 ? cell.j : n - 1 - cell.j);
}

static int cell_on_edge(int n, int edge, int place) {
  return edge == 0   ? place
         : edge == 1 ? lattice_number(n, n - 1 - place, place)
                     : lattice_number(n, 0, n - 1 - place);
}

static bool start_derived(mesh *base, int64_t cells_each, int64_t node_count, mesh *cells, failure *why) {
  if (!ALLOCATE(cells->base, 1, why)) {
    mesh_release(base);
    return false;
  }
  *cells->base = *base;
  if ((double)base->cell_count * (double)cells_each > MOST_MESH_CELLS)
    return FAIL(why, FAILURE_INPUT, "a mesh may have at most %d cells", MOST_MESH_CELLS);
  int64_t count = cells->cell_count = base->cell_count * cells_each;
  cells->node_count = node_count;
  cells->boundary_count = base->boundary_count;
  memcpy(cells->lower, base->lower, sizeof cells->lower);
  memcpy(cells->upper, base->upper, sizeof cells->upper);
  cells->hash = XXH3_64bits_withSeed((const int64_t[]){cells->layers, cells->refinement}, 2 * sizeof(int64_t),
                                     base->hash);
  if (120 * count > host_available_memory())
    return FAIL(why, FAILURE_INPUT, "too large for the memory: the mesh alone needs %s",
                text_of_bytes(120 * (double)count).text);
  if (!ALLOCATE(cells->nodes, node_count, why) || !ALLOCATE(cells->shapes, count, why) ||
      !ALLOCATE(cells->cell_nodes, count * cells->corners, why) ||
      !ALLOCATE(cells->across, count * cells->faces, why) ||
      !ALLOCATE(cells->back, count * cells->faces, why) || !ALLOCATE(cells->centres, count, why) ||
      !ALLOCATE(cells->volumes, count, why) || !ALLOCATE(cells->boundaries, base->boundary_count, why))
    return false;
  for (int boundary = 0; boundary < base->boundary_count; boundary++) {
    cells->boundaries[boundary] = base->boundaries[boundary];
    cells->boundaries[boundary].faces *= cells->layers + cells->refinement;
  }
  return true;
}

static int by_ends(const void *a, const void *b) { return memcmp(a, b, sizeof((edge_middle *)0)->ends); }

/* How far each edge's middle lies from the middle of its chord. False if the triangle is straight. */
static bool find_bulges(const mesh *base, int64_t cell, double bulges[3][2]) {
  bool is_curved = false;
  for (int edge = 0; edge < 3; edge++) {
    int32_t a = base->cell_nodes[3 * cell + edge], b = base->cell_nodes[3 * cell + (edge + 1) % 3];
    const edge_middle key = {{a < b ? a : b, a < b ? b : a}, 0},
                      *found = base->middle_count ? bsearch(&key, base->middles, (size_t)base->middle_count,
                                                            sizeof key, by_ends)
                                                  : NULL;
    vector chord = vector_between(base->nodes[a], base->nodes[b]), bulge = {{0}};
    for (int axis = 0; found && axis < 2; axis++)
      bulge.x[axis] = base->nodes[found->middle][axis] - 0.5 * (base->nodes[a][axis] + base->nodes[b][axis]);
    bool bends = vector_dot(bulge.x, bulge.x) > 1e-12 * vector_dot(chord.x, chord.x);
    for (int axis = 0; axis < 2; axis++) bulges[edge][axis] = bends ? bulge.x[axis] : 0;
    is_curved |= bends;
  }
  return is_curved;
}

/* By the quadratic map of a six-node triangle. Each coarse cell has nodes of its own. */
static void place_nodes(mesh *cells, int64_t coarse) {
  const mesh *base = cells->base;
  const int n = cells->refinement;
  double bulges[3][2], (*node)[3] = cells->nodes + coarse * pattern_ups(n + 1);
  cells->is_curved[coarse] = find_bulges(base, coarse, bulges);
  for (int j = 0; j <= n; j++)
    for (int i = 0; i + j <= n; i++, node++) {
      const double shares[3] = {(double)(n - i - j) / n, (double)i / n, (double)j / n};
      memset(node, 0, sizeof *node);
      for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 2; axis++)
          (*node)[axis] += shares[corner] * (base->nodes[base->cell_nodes[3 * coarse + corner]][axis] +
                                             4 * shares[(corner + 1) % 3] * bulges[corner][axis]);
    }
}

static void refine_cell(mesh *cells, int64_t coarse, int number) {
  const mesh *base = cells->base;
  const int n = cells->refinement;
  int64_t id = coarse * n * n + number;
  lattice_cell at = cell_numbered(n, number);
  int32_t *nodes = cells->cell_nodes + 3 * id;
  for (int slot = 0; slot < 3; slot++) {
    nodes[slot] =
        (int32_t)(coarse * pattern_ups(n + 1)) +
        lattice_number(n + 1, at.i + ((slot == 1) != at.is_down), at.j + ((slot == 2) != at.is_down));
    int across = pattern_across(n, number, slot), beyond = base->across[3 * coarse + slot],
        back = base->back[3 * coarse + slot];
    cells->back[3 * id + slot] = (uint8_t)(across >= 0 ? slot : back);
    cells->across[3 * id + slot] = across >= 0  ? (int32_t)coarse * n * n + across
                                   : beyond < 0 ? beyond
                                                : beyond * n * n + cell_on_edge(n, back, n + across);
  }
  vector one = vector_between(cells->nodes[nodes[0]], cells->nodes[nodes[1]]),
         other = vector_between(cells->nodes[nodes[0]], cells->nodes[nodes[2]]);
  cells->shapes[id] = CELL_TRIANGLE;
  cells->volumes[id] = cells->is_curved[coarse] ? 0.5 * (one.x[0] * other.x[1] - one.x[1] * other.x[0])
                                                : base->volumes[coarse] / (n * n);
  for (int axis = 0; axis < 3; axis++)
    cells->centres[id][axis] = cells->nodes[nodes[0]][axis] + (one.x[axis] + other.x[axis]) / 3;
}

static void refine_slice(void *context, slice coarse_cells) {
  mesh *cells = context;
  for (int64_t coarse = coarse_cells.first; coarse < coarse_cells.end; coarse++) {
    place_nodes(cells, coarse);
    for (int number = 0; number < cells->refinement * cells->refinement; number++)
      refine_cell(cells, coarse, number);
  }
}

bool mesh_refine(mesh *base, int refinement, mesh *cells, failure *why) {
  const int64_t each = (int64_t)refinement * refinement;
  *cells = (mesh){.dimensions = 2, .corners = 3, .faces = 3, .refinement = refinement};
  if (base->middle_count) qsort(base->middles, (size_t)base->middle_count, sizeof *base->middles, by_ends);
  if (!start_derived(base, each, base->cell_count * pattern_ups(refinement + 1), cells, why)) return false;
  if (base->faces != 3) return FAIL(why, FAILURE_INPUT, "only a mesh of triangles alone can be refined");
  if (!ALLOCATE(cells->is_curved, base->cell_count, why)) return false;
  each_slice(base->cell_count, LEAST_SLICE / each + 1, refine_slice, cells);
  for (int64_t id = 0; id < cells->cell_count; id++) {
    if (!cells->is_curved[id / each]) continue;
    if (!(cells->volumes[id] > 0))
      return FAIL(why, FAILURE_INPUT, "%s is tangled by its curved edges",
                  name_cell(base, NULL, id / each).text);
    cells->hash = XXH3_64bits_withSeed(cells->centres[id], sizeof *cells->centres, cells->hash);
  }
  return true;
}

static double layer_depth(const mesh *cells) {
  return (cells->upper[2] - cells->lower[2]) / (double)cells->layers;
}

static void extrude_cell(mesh *cells, int64_t column, int64_t layer) {
  const mesh *base = cells->base;
  const int64_t layers = cells->layers, id = column * layers + layer;
  const int corners = SHAPES[base->shapes[column]].corners;
  for (int corner = 0; corner < cells->corners; corner++)
    cells->cell_nodes[id * cells->corners + corner] =
        corner >= 2 * corners
            ? -1
            : (int32_t)(base->cell_nodes[column * base->corners + corner % corners] * (layers + 1) + layer +
                        corner / corners);
  for (int slot = 0; slot < cells->faces; slot++) {
    int above = slot - base->faces;
    int32_t beyond = above < 0 ? base->across[column * base->faces + slot] : 0;
    cells->across[id * cells->faces + slot] =
        (int32_t)(above >= 0   ? column * layers + (layer + layers - 1 + 2L * above) % layers
                  : beyond < 0 ? beyond
                               : beyond * layers + layer);
    cells->back[id * cells->faces + slot] =
        (uint8_t)(above >= 0 ? base->faces + !above : base->back[column * base->faces + slot]);
  }
  cells->shapes[id] = corners == 3 ? CELL_PRISM : CELL_HEXAHEDRON;
  cells->volumes[id] = base->volumes[column] * layer_depth(cells);
  memcpy(cells->centres[id], base->centres[column], sizeof *cells->centres);
  cells->centres[id][2] = cells->lower[2] + ((double)layer + 0.5) * layer_depth(cells);
}

static void extrude_slice(void *context, slice columns) {
  mesh *cells = context;
  for (int64_t column = columns.first; column < columns.end; column++)
    for (int64_t layer = 0; layer < cells->layers; layer++) extrude_cell(cells, column, layer);
}

bool mesh_extrude(mesh *base, int64_t layers, double lower, double upper, mesh *cells, failure *why) {
  *cells = (mesh){.dimensions = 3, .corners = 2 * base->corners, .faces = base->faces + 2, .layers = layers};
  if (!start_derived(base, layers, base->node_count * (least_index(layers, MOST_MESH_CELLS) + 1), cells, why))
    return false;
  if (base->dimensions != 2) return FAIL(why, FAILURE_INPUT, "only a 2D mesh can be extruded");
  cells->lower[2] = lower;
  cells->upper[2] = upper;
  cells->hash = XXH3_64bits_withSeed((const double[]){lower, upper}, 2 * sizeof(double), cells->hash);
  for (int64_t node = 0; node < cells->node_count; node++) {
    memcpy(cells->nodes[node], base->nodes[node / (layers + 1)], sizeof *cells->nodes);
    cells->nodes[node][2] = lower + (double)(node % (layers + 1)) * layer_depth(cells);
  }
  each_slice(base->cell_count, LEAST_SLICE / layers + 1, extrude_slice, cells);
  return true;
}

static face_geometry extruded_face(const mesh *cells, int64_t cell, int face) {
  const mesh *base = cells->base;
  int64_t column = cell / cells->layers;
  double depth = layer_depth(cells), sign = face == base->faces ? -1 : 1;
  if (face >= base->faces)
    return (face_geometry){.area = {0, 0, sign * base->volumes[column]},
                           .offset = {0, 0, 0.5 * sign * depth}};
  face_geometry side = mesh_face(base, column, face);
  for (int axis = 0; axis < 2; axis++) side.area[axis] *= depth;
  return side;
}

static face_geometry refined_face(const mesh *cells, int64_t cell, int face) {
  const int n = cells->refinement;
  face_geometry side = mesh_face(cells->base, cell / ((int64_t)n * n), face);
  double scale = cell % ((int64_t)n * n) < pattern_ups(n) ? n : -n;
  for (int axis = 0; axis < 2; axis++) {
    side.area[axis] /= scale;
    side.offset[axis] /= scale;
  }
  return side;
}

bool pattern_face(const mesh *cells, int64_t cell, int face, face_geometry *found) {
  if (cells->refinement && cells->is_curved[cell / ((int64_t)cells->refinement * cells->refinement)])
    return false;
  *found = (cells->refinement ? refined_face : extruded_face)(cells, cell, face);
  for (int axis = 0; axis < 3; axis++) found->centre[axis] = cells->centres[cell][axis] + found->offset[axis];
  return true;
}
