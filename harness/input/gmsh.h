/* A Gmsh file as it is written: elements of every dimension, in groups whose names may come last. */
#pragma once

#include "harness/input/mesh_file_draft.h"

enum { MOST_GROUPS_OF_ENTITY = 64 };

/* A line is kept as a shape after the last. */
enum { SHAPE_LINE = CELL_SHAPES, SHAPE_POINT };
INLINE int corners_of(int kind) {
  return kind == SHAPE_LINE ? 2 : kind == SHAPE_POINT ? 1 : SHAPES[kind].corners;
}

typedef struct {
  cell_list cells;
  LIST(int32_t) groups; /* a physical tag in version 2, and an entity in version 4 */
} element_list;

typedef struct {
  int32_t tag, physical;
} membership;

typedef struct {
  int32_t tag;
  mesh_boundary group;
} group_name;

/* Each array has a place for each dimension. */
typedef struct {
  int version;
  element_list elements[4];
  LIST(membership) memberships[4];
  LIST(group_name) names[4];
  LIST(uint8_t) side_dimensions; /* of each periodic side in the draft */
} gmsh_file;

/* Picks the cells, and names their faces. */
void gmsh_sort_out(gmsh_file *file, scanner *scan, mesh_draft *draft);
