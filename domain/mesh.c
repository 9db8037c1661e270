#include "domain/mesh_internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const shape_table SHAPES[CELL_SHAPES] = {
    {"triangle", 2, 3, 3, {2, 2, 2}, {{0, 1}, {1, 2}, {2, 0}}},
    {"quadrilateral", 2, 4, 4, {2, 2, 2, 2}, {{3, 0}, {1, 2}, {0, 1}, {2, 3}}},
    {"tetrahedron", 3, 4, 4, {3, 3, 3, 3}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}},
    {"pyramid", 3, 5, 5, {4, 3, 3, 3, 3}, {{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}},
    {"prism", 3, 6, 5, {3, 3, 4, 4, 4}, {{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}},
    {"hexahedron",
     3,
     8,
     6,
     {4, 4, 4, 4, 4, 4},
     {{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 3, 2, 1}, {4, 5, 6, 7}}}};

typedef struct {
  void (*work)(void *context, slice part);
  void *context;
  int64_t count, slices;
} sliced_work;

static void run_slice(void *context, int number) {
  const sliced_work *job = context;
  job->work(job->context,
            (slice){number, job->count * number / job->slices, job->count * (number + 1) / job->slices});
}

void each_slice(int64_t count, int64_t least, void (*work)(void *context, slice part), void *context) {
  int64_t slices =
      count < 2 * least ? 1 : least_index(count / least, least_index(host_core_count(), MOST_HELPERS));
  parallel_each((int)slices, run_slice, &(sliced_work){work, context, count, slices});
}

short_text text_of_point(const mesh *cells, const double point[3]) {
  short_text out = {""};
  for (int axis = 0; axis < cells->dimensions; axis++)
    TEXT_APPEND(out.text, "%s%g", axis ? ", " : "(", point[axis]);
  TEXT_APPEND(out.text, ")");
  return out;
}

cell_name name_cell(const mesh *cells, const int64_t *numbers, int64_t cell) {
  cell_name name;
  int corners = SHAPES[cells->shapes[cell]].corners;
  double mean[3] = {0};
  for (int i = 0; i < corners; i++)
    for (int axis = 0; axis < 3; axis++)
      mean[axis] += cells->nodes[cells->cell_nodes[cell * cells->corners + i]][axis] / corners;
  TEXT_FORMAT(name.text, "cell %lld at %s", (long long)(numbers ? numbers[cell] : cell),
              text_of_point(cells, mean).text);
  return name;
}

static bool copy_nodes(const mesh_source *source, mesh *cells, failure *why) {
  const double farthest = 1e50; /* a volume's moments stay finite */
  if (!ALLOCATE(cells->nodes, cells->node_count, why)) return false;
  for (int64_t node = 0; node < cells->node_count; node++)
    for (int axis = 0; axis < 3; axis++) {
      /* Adding zero drops the sign of a zero. */
      double x = cells->nodes[node][axis] = axis < cells->dimensions ? source->nodes[node][axis] + 0.0 : 0;
      if (!(fabs(x) <= farthest))
        return FAIL(why, FAILURE_INPUT, "a node has the coordinate %g, which is out of range", x);
    }
  return true;
}

static bool copy_cells(const mesh_source *source, mesh *cells, failure *why) {
  for (int64_t cell = 0; cell < cells->cell_count; cell++) {
    if (source->shapes[cell] >= CELL_SHAPES || SHAPES[source->shapes[cell]].dimensions != cells->dimensions)
      return FAIL(why, FAILURE_INPUT, "cell %lld is no shape of a %dD mesh", (long long)cell,
                  cells->dimensions);
    cells->corners = (int)most_index(cells->corners, SHAPES[source->shapes[cell]].corners);
    cells->faces = (int)most_index(cells->faces, SHAPES[source->shapes[cell]].faces);
  }
  if (!ALLOCATE(cells->shapes, cells->cell_count, why) ||
      !ALLOCATE(cells->cell_nodes, cells->cell_count * cells->corners, why))
    return false;
  memcpy(cells->shapes, source->shapes, (size_t)cells->cell_count);
  const int32_t *from = source->corners;
  int32_t *to = cells->cell_nodes;
  for (int64_t cell = 0; cell < cells->cell_count; cell++) {
    int corners = SHAPES[cells->shapes[cell]].corners;
    for (int i = 0; i < corners; i++) {
      if (*from < 0 || *from >= cells->node_count)
        return FAIL(why, FAILURE_INPUT, "cell %lld names node %d, which the mesh lacks", (long long)cell,
                    *from);
      *to++ = *from++;
    }
    for (int i = corners; i < cells->corners; i++) *to++ = -1;
  }
  return true;
}

/* A node that no cell uses, such as the centre of an arc, does not count. */
static bool find_bounds(mesh *cells, failure *why) {
  bool *used;
  if (!ALLOCATE(used, cells->node_count, why)) return false;
  memset(used, 0, (size_t)cells->node_count);
  for (int64_t i = 0; i < cells->cell_count * cells->corners; i++)
    if (cells->cell_nodes[i] >= 0) used[cells->cell_nodes[i]] = true;
  for (int axis = 0; axis < 3; axis++)
    cells->lower[axis] = cells->upper[axis] = cells->nodes[cells->cell_nodes[0]][axis];
  for (int64_t node = 0; node < cells->node_count; node++)
    for (int axis = 0; used[node] && axis < 3; axis++) {
      double x = cells->nodes[node][axis];
      if (x < cells->lower[axis]) cells->lower[axis] = x;
      if (x > cells->upper[axis]) cells->upper[axis] = x;
    }
  free(used);
  return true;
}

typedef struct {
  const mesh *cells;
  uint64_t sums[MOST_HELPERS];
} hash_job;

/* Neither the nodes' numbers nor the boundaries' enter it. */
static void hash_cells(void *context, slice part) {
  hash_job *job = context;
  const mesh *cells = job->cells;
  uint64_t sum = 0;
  for (int64_t cell = part.first; cell < part.end; cell++) {
    const shape_table *shape = &SHAPES[cells->shapes[cell]];
    prefetch_nodes(cells, cell, part);
    uint64_t words[3 * MOST_CORNERS + MOST_FACES], *word = words;
    for (int i = 0; i < shape->corners; i++, word += 3)
      memcpy(word, cells->nodes[cells->cell_nodes[cell * cells->corners + i]], sizeof *cells->nodes);
    for (int face = 0; face < shape->faces; face++) {
      int32_t across = cells->across[cell * cells->faces + face];
      const mesh_boundary *side = across < 0 ? &cells->boundaries[mesh_boundary_at(across)] : NULL;
      *word++ = side ? XXH3_64bits(side->name, strlen(side->name)) + side->is_periodic : (uint64_t)across;
    }
    sum += XXH3_64bits_withSeed(words, (size_t)(word - words) * sizeof *words, (uint64_t)cell);
  }
  job->sums[part.number] = sum;
}

bool mesh_build(const mesh_source *source, mesh *cells, failure *why) {
  *cells = (mesh){
      .dimensions = source->dimensions, .node_count = source->node_count, .cell_count = source->cell_count};
  if (source->cell_count < 1) return FAIL(why, FAILURE_INPUT, "the mesh has no cells");
  if (most_index(source->cell_count, source->named_count) > MOST_MESH_CELLS || source->node_count > INT32_MAX)
    return FAIL(why, FAILURE_INPUT, "a mesh may have at most %d cells and %d nodes", MOST_MESH_CELLS,
                INT32_MAX);
  int64_t *places = NULL;
  bool built = copy_nodes(source, cells, why) && copy_cells(source, cells, why) && find_bounds(cells, why) &&
               ALLOCATE(cells->centres, cells->cell_count, why) &&
               ALLOCATE(cells->volumes, cells->cell_count, why) &&
               measure_cells(cells, source->numbers, why) && ALLOCATE(places, source->named_count, why) &&
               match_faces(cells, source, places, why) && name_boundaries(cells, source, places, why) &&
               check_conformity(cells, source->numbers, why);
  free(places);
  if (!built || !ALLOCATE(cells->middles, source->middle_count, why)) return false;
  for (; cells->middle_count < source->middle_count; cells->middle_count++)
    cells->middles[cells->middle_count] = source->middles[cells->middle_count];
  hash_job job = {cells};
  each_slice(cells->cell_count, LEAST_SLICE, hash_cells, &job);
  for (int i = 0; i < MOST_HELPERS; i++) cells->hash += job.sums[i];
  return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): a base has no base */
void mesh_release(mesh *cells) {
  if (cells->base) mesh_release(cells->base);
  void *arrays[] = {cells->nodes,  cells->shapes,  cells->cell_nodes, cells->across,
                    cells->back,   cells->centres, cells->volumes,    cells->boundaries,
                    cells->claims, cells->middles, cells->base,       cells->is_curved};
  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  *cells = (mesh){0};
}
