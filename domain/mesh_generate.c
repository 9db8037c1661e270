/* Meshes of a box. Golden digests depend on every choice made here. */
#include "domain/mesh_internal.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A box's corners are numbered x + 2y + 4z. Every simplex holds the diagonal from the first to the last, and
 * boxes are mirrored at random. `jitter` is how far a node moves along each axis, in 1024ths of a box: at
 * worst a triangle keeps two fifths of its area, and a tetrahedron a quarter of its volume. */
typedef struct {
  int cells, corners[6][MOST_CORNERS];
  int jitter;
} box_cut;

static const box_cut CUTS[CELL_SHAPES] = {
    [CELL_TRIANGLE] = {2, {{0, 1, 3}, {0, 3, 2}}, 153},
    [CELL_QUADRILATERAL] = {1, {{0, 1, 3, 2}}},
    [CELL_TETRAHEDRON] =
        {6, {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}, 122},
    [CELL_HEXAHEDRON] = {1, {{0, 1, 3, 2, 4, 5, 7, 6}}}};

enum { SEED_JITTER, SEED_MIRROR = 3, SEED_NODES = 6, SEED_CELLS };

typedef struct {
  const mesh_recipe *recipe;
  box boxes, points;
  int32_t *node_ids, *cell_ids; /* null unless shuffled */
  double (*nodes)[3];
  int32_t *corners;
  named_face *named;
  int64_t named_count;
} generator;

static uint64_t random_bits(int64_t key, int seed) {
  return XXH3_64bits_withSeed(&key, sizeof key, (uint64_t)seed);
}

static uint64_t random_at(const generator *maker, const int64_t at[3], int seed) {
  int64_t key[3], period = maker->recipe->period;
  for (int axis = 0; axis < 3; axis++) key[axis] = period ? at[axis] % period : at[axis];
  return XXH3_64bits_withSeed(key, sizeof key, (uint64_t)seed);
}

static bool shuffle(int32_t **ids, int64_t count, int seed, failure *why) {
  if (!ALLOCATE(*ids, count, why)) return false;
  for (int64_t i = 0; i < count; i++) {
    int64_t other = (int64_t)((random_bits(i, seed) >> 32) * (uint64_t)(i + 1) >> 32);
    (*ids)[i] = other < i ? (*ids)[other] : 0;
    (*ids)[other] = (int32_t)i;
  }
  return true;
}

static int64_t id_of(const int32_t *ids, int64_t index) { return ids ? ids[index] : index; }

/* A node on a side moves within it, and as its image on the opposite side does. */
static void place_nodes(const generator *maker) {
  const grid *boxes = &maker->recipe->boxes;
  int64_t period = maker->recipe->period ? maker->recipe->period : INT64_MAX,
          most = CUTS[maker->recipe->shape].jitter;
  EACH_CELL (i, j, k, maker->points) {
    int64_t at[3] = {i, j, k}, image[3];
    for (int axis = 0; axis < 3; axis++) image[axis] = at[axis] < boxes->cells[axis] ? at[axis] % period : 0;
    double *node = maker->nodes[id_of(maker->node_ids, box_index(maker->points, at))];
    for (int axis = 0; axis < 3; axis++) {
      int64_t random = (int64_t)(random_at(maker, image, SEED_JITTER + axis) >> 1) % (2 * most + 1) - most;
      double jitter = image[axis] > 0 ? (double)random / 1024 : 0;
      node[axis] = boxes->lower[axis] + ((double)at[axis] + jitter) * boxes->spacing[axis];
    }
  }
}

/* The axes along which a box is mirrored, as bits. Tetrahedra conform if a whole slab is mirrored together.
 */
static int mirror_of(const generator *maker, const int64_t at[3]) {
  int mirror = 0;
  if (maker->recipe->shape == CELL_TRIANGLE) return (int)(random_at(maker, at, SEED_MIRROR) & 1);
  for (int axis = 0; maker->recipe->shape == CELL_TETRAHEDRON && axis < 3; axis++)
    mirror |= (int)(random_at(maker, (int64_t[3]){at[axis]}, SEED_MIRROR + axis) & 1) << axis;
  return mirror;
}

/* Bit 2 * axis of `sides[corner]` marks the low side, and the next bit the high one. */
static void name_faces(generator *maker, const int32_t *nodes, const int *sides) {
  const shape_table *shape = &SHAPES[maker->recipe->shape];
  for (int face = 0; face < shape->faces; face++) {
    named_face named = {{-1, -1, -1, -1}};
    int common = ~0;
    for (int i = 0; i < shape->face_sizes[face]; i++) {
      common &= sides[shape->face_corners[face][i]];
      named.nodes[i] = nodes[shape->face_corners[face][i]];
    }
    named.boundary = __builtin_ffs(common);
    if (common) maker->named[maker->named_count++] = named;
  }
}

static void cut_box(generator *maker, const int64_t at[3]) {
  const shape_table *shape = &SHAPES[maker->recipe->shape];
  const box_cut *cut = &CUTS[maker->recipe->shape];
  int mirror = mirror_of(maker, at), box_sides[MOST_CORNERS] = {0}, any_side = 0;
  int32_t box_nodes[MOST_CORNERS] = {0};
  for (int corner = 0; corner < 1 << shape->dimensions; corner++) {
    int64_t point[3] = {0};
    for (int axis = 0; axis < shape->dimensions && axis < 3; axis++) {
      point[axis] = at[axis] + ((corner ^ mirror) >> axis & 1);
      box_sides[corner] |= ((point[axis] == 0) + 2 * (point[axis] == maker->boxes.upper[axis])) << 2 * axis;
    }
    any_side |= box_sides[corner];
    box_nodes[corner] = (int32_t)id_of(maker->node_ids, box_index(maker->points, point));
  }
  bool inside_out = __builtin_parity((unsigned)mirror);
  for (int piece = 0; piece < cut->cells; piece++) {
    int32_t *nodes =
        &maker->corners[id_of(maker->cell_ids, box_index(maker->boxes, at) * cut->cells + piece) *
                        shape->corners];
    int sides[MOST_CORNERS] = {0};
    for (int i = 0; i < shape->corners; i++) {
      int corner = cut->corners[piece][inside_out && (i == 1 || i == 2) ? 3 - i : i];
      nodes[i] = box_nodes[corner];
      sides[i] = box_sides[corner];
    }
    if (any_side) name_faces(maker, nodes, sides);
  }
}

static bool check_recipe(const mesh_recipe *recipe, failure *why) {
  const grid *boxes = &recipe->boxes;
  const shape_table *shape = &SHAPES[recipe->shape];
  if (CUTS[recipe->shape].cells == 0 || shape->dimensions != boxes->dimensions)
    return FAIL(why, FAILURE_INPUT, "a %dD mesh cannot be generated from the %s", boxes->dimensions,
                shape->name);
  int64_t count = grid_size(boxes) * CUTS[recipe->shape].cells, bytes_a_cell = 56L + 34L * shape->faces;
  if (count > MOST_MESH_CELLS)
    return FAIL(why, FAILURE_INPUT, "%s boxes make %lld cells, and a mesh may have at most %d",
                text_of_extents(boxes->cells, boxes->dimensions).text, (long long)count, MOST_MESH_CELLS);
  return count * bytes_a_cell <= host_available_memory() ||
         FAIL(why, FAILURE_INPUT, "too large for the memory: a mesh of %lld cells needs %s", (long long)count,
              text_of_bytes((double)(count * bytes_a_cell)).text);
}

bool mesh_generate(const mesh_recipe *recipe, mesh *cells, failure *why) {
  *cells = (mesh){0};
  if (!check_recipe(recipe, why)) return false;
  const shape_table *shape = &SHAPES[recipe->shape];
  generator maker = {recipe, box_of_extents(recipe->boxes.cells), box_of_extents(recipe->boxes.cells)};
  mesh_boundary sides[7] = {{""}};
  int64_t most_named = 0;
  for (int axis = 0; axis < shape->dimensions; axis++) {
    maker.points.upper[axis]++;
    most_named += 4 * box_size(maker.boxes) / box_extent(maker.boxes, axis);
    TEXT_FORMAT(sides[2 * axis + 1].name, "%clow", 'x' + axis);
    TEXT_FORMAT(sides[2 * axis + 2].name, "%chigh", 'x' + axis);
  }
  int64_t node_count = box_size(maker.points), count = box_size(maker.boxes) * CUTS[recipe->shape].cells;
  uint8_t *shapes = NULL;
  bool made = ALLOCATE(maker.nodes, node_count, why) &&
              ALLOCATE(maker.corners, count * shape->corners, why) &&
              ALLOCATE(maker.named, most_named, why) && ALLOCATE(shapes, count, why) &&
              (!recipe->shuffled || (shuffle(&maker.node_ids, node_count, SEED_NODES, why) &&
                                     shuffle(&maker.cell_ids, count, SEED_CELLS, why)));
  if (made) {
    memset(shapes, (int)recipe->shape, (size_t)count);
    place_nodes(&maker);
    EACH_CELL (i, j, k, maker.boxes) cut_box(&maker, (int64_t[]){i, j, k});
    made = mesh_build(&(mesh_source){shape->dimensions, node_count, count, maker.nodes, shapes, maker.corners,
                                     NULL, maker.named_count, maker.named, 2 * shape->dimensions + 1, sides},
                      cells, why);
  }
  void *arrays[] = {maker.nodes, maker.corners, maker.named, maker.node_ids, maker.cell_ids, shapes};
  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return made;
}
