/* What the readers of each format gather, on the way to a mesh. */
#pragma once

#include "domain/mesh.h"
#include "harness/input/mesh_file_scan.h"

#define LIST(type)                                                                                           \
  struct {                                                                                                   \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                                                    \
    int64_t count, capacity;                                                                                 \
  }

/* Returns the items, moved if need be. If memory runs out the scanner fails. */
void *list_grown(void *items, int64_t *capacity, size_t item_size, scanner *scan);

#define APPEND(list, scan, ...)                                                                              \
  do {                                                                                                       \
    if ((list).count == (list).capacity)                                                                     \
      (list).items = list_grown((list).items, &(list).capacity, sizeof *(list).items, scan);                 \
    if ((list).count < (list).capacity) (list).items[(list).count++] = __VA_ARGS__;                          \
  } while (0)

typedef struct {
  LIST(uint8_t) shapes;
  LIST(int32_t) corners;
  LIST(int64_t) numbers; /* may stay empty */
} cell_list;

void cell_list_release(cell_list *cells);

typedef struct {
  int dimensions;
  LIST(double) coordinates; /* three for each node */
  cell_list cells;
  LIST(named_face) named;
  LIST(mesh_boundary) boundaries;
  LIST(edge_middle) middles;
  LIST(periodic_side) sides;
  LIST(int32_t) side_nodes; /* one side's after another's */
} mesh_draft;

/* The boundary with this name, which is added if it is new. */
int draft_boundary(mesh_draft *draft, const char *name, scanner *scan);

void gmsh_read(scanner *scan, mesh_draft *draft);
void su2_read(scanner *scan, mesh_draft *draft);
