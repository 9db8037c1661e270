/* What the files that build and order a mesh share. */
#pragma once

#include "domain/mesh.h"
#include "support/host.h"
#include "support/parallel.h"

#define ALLOCATE(pointer, count, why) ((pointer) = host_allocate((count) * (int64_t)sizeof *(pointer), why))

typedef struct {
  int number;
  int64_t first, end;
} slice;

/* Deals `count` items to the host's cores, in at most MOST_HELPERS slices of at least `least`. The same
 * arguments give the same slices. */
void each_slice(int64_t count, int64_t least, void (*work)(void *context, slice part), void *context);

/* Fewer cells than this are not worth a thread. */
enum { LEAST_SLICE = 1 << 14 };

typedef struct {
  double x[3];
} vector;

static inline vector vector_between(const double from[3], const double to[3]) {
  return (vector){{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
}

static inline double vector_dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns how many there are. */
static inline int face_nodes(const mesh *cells, int64_t cell, int face, int32_t nodes[4]) {
  const shape_table *shape = &SHAPES[cells->shapes[cell]];
  for (int i = 0; i < shape->face_sizes[face]; i++)
    nodes[i] = cells->cell_nodes[cell * cells->corners + shape->face_corners[face][i]];
  return shape->face_sizes[face];
}

/* Asks for the nodes of a cell that a loop over `part` will soon reach. */
INLINE void prefetch_nodes(const mesh *cells, int64_t cell, slice part) {
  enum { AHEAD = 8 };
  for (int i = 0; cell + AHEAD < part.end && i < SHAPES[cells->shapes[cell + AHEAD]].corners; i++)
    __builtin_prefetch(cells->nodes[cells->cell_nodes[(cell + AHEAD) * cells->corners + i]]);
}

short_text text_of_point(const mesh *cells, const double point[3]);

/* Such as "cell 7 at (0.5, 0.25)". `numbers` may be null. */
typedef struct {
  char text[128];
} cell_name;
cell_name name_cell(const mesh *cells, const int64_t *numbers, int64_t cell);

/* Winds each cell and finds its centre and volume. */
bool measure_cells(mesh *cells, const int64_t *numbers, failure *why);

/* Fills `across` and `back`, with boundary 0 at each open face, and gives each named face's place. */
bool match_faces(mesh *cells, const mesh_source *source, int64_t *places, failure *why);

bool name_boundaries(mesh *cells, const mesh_source *source, const int64_t *places, failure *why);

bool check_conformity(const mesh *cells, const int64_t *numbers, failure *why);
