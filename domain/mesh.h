/* Unstructured meshes: cells, who lies across each face, and their geometry. Cells keep the file's order, and
 * a cell's place in it is its id. */
#pragma once

#include "domain/grid.h"

enum { MOST_CORNERS = 8, MOST_FACES = 6, MOST_BOUNDARIES = 1024, MOST_MESH_CELLS = 1 << 28 };

/* Two boundaries are kept for the faces that have no name. */
enum { MOST_NAMES = MOST_BOUNDARIES - 2 };

typedef enum {
  CELL_TRIANGLE,
  CELL_QUADRILATERAL,
  CELL_TETRAHEDRON,
  CELL_PYRAMID,
  CELL_PRISM,
  CELL_HEXAHEDRON,
  CELL_SHAPES
} cell_shape;

/* Corners are in Gmsh's order. A face's corners go round it anticlockwise, seen from outside. */
typedef struct {
  const char *name;
  int dimensions, corners, faces;
  int face_sizes[MOST_FACES], face_corners[MOST_FACES][4];
} shape_table;

extern const shape_table SHAPES[CELL_SHAPES];

/* What `across` holds where no cell lies: NO_FACE pads a shape with few faces, and boundary b is
 * FIRST_BOUNDARY - b. */
enum { NO_FACE = -1, FIRST_BOUNDARY = -2 };

typedef struct {
  char name[128];   /* empty for boundary 0, which holds the faces that have no name */
  int64_t faces;    /* before any are joined */
  bool is_periodic; /* by the file's own word */
} mesh_boundary;

typedef struct {
  int64_t place; /* in `across` */
  int boundary;
} face_claim;

/* The node halfway along an edge of a second-order triangle. */
typedef struct {
  int32_t ends[2], middle; /* the lower end first */
} edge_middle;

typedef struct mesh {
  int dimensions, boundary_count;
  int corners, faces; /* the most of any cell, and so the stride of the arrays below */
  int64_t node_count, cell_count;
  double (*nodes)[3]; /* z is 0 in 2D */
  double lower[3], upper[3];

  uint8_t *shapes;
  int32_t *cell_nodes; /* wound so that the volume is positive; padded with -1 */
  int32_t *across;
  uint8_t *back; /* where `across` is a cell, which of its faces this is */
  double (*centres)[3], *volumes;

  mesh_boundary *boundaries;
  int64_t claim_count;
  face_claim *claims; /* every name of each named face: by place, then from the smallest boundary up */
  uint64_t hash;      /* of the nodes, the cells and the boundaries, and not of how the file spells them */
  int64_t middle_count;
  edge_middle *middles;

  /* Null and zero but in a mesh of domain/mesh_patterns.h. */
  struct mesh *base;
  int64_t layers;
  int refinement;
  bool *is_curved; /* each coarse cell */
} mesh;

typedef struct {
  double centre[3], area[3]; /* the area vector points out of the cell */
  double offset[3];          /* of the centre from the cell's */
} face_geometry;

/* The cells on its two sides get the same centre and opposite areas, to the bit, unless it is periodic. */
face_geometry mesh_face(const mesh *cells, int64_t cell, int face);

static inline int mesh_boundary_at(int32_t across) { return FIRST_BOUNDARY - across; }

/* The boundary with this name, whatever its letter case, or -1. */
int mesh_find_boundary(const mesh *cells, const char *name);

/* A face with several names starts in the smallest of those boundaries. This moves it to the smallest that is
 * marked in `wanted`, if any is. */
void mesh_prefer_boundaries(mesh *cells, const bool *wanted);

/* Makes neighbours of the faces of the boundaries marked in `periodic`, each with the one that a translation
 * maps it onto. Refuses a face that has no partner. Nodes that miss their partners by more than rounding
 * are moved onto them. */
bool mesh_join_periodic(mesh *cells, const bool *periodic, failure *why);

typedef struct {
  int32_t nodes[4]; /* in order round the face, either way; padded with -1 */
  int boundary;
} named_face;

/* The nodes on one side of a periodic pair. An open face is periodic if it has no others. Older files list
 * the nodes on a side's rim apart. */
typedef struct {
  int64_t count;
  const int32_t *nodes;
  bool is_rim;
} periodic_side;

/* The members after `corners` may be zero. */
typedef struct {
  int dimensions;
  int64_t node_count, cell_count;
  const double (*nodes)[3];
  const uint8_t *shapes;
  const int32_t *corners; /* one cell's after another's, with no padding; wound either way */
  const int64_t *numbers; /* what messages call the cells, if not their ids */
  int64_t named_count;
  const named_face *named; /* those that lie between two cells are passed over */
  int boundary_count;
  const mesh_boundary *boundaries; /* the first has no name; others that get no face are dropped */
  int64_t side_count;
  const periodic_side *sides; /* their faces go to the boundary "$Periodic", unless they fill a named one */
  int64_t middle_count;
  const edge_middle *middles;
} mesh_source;

/* Copies what it needs, and refuses a tangled or non-manifold mesh. Release the mesh on failure too. */
bool mesh_build(const mesh_source *source, mesh *cells, failure *why);

typedef struct {
  grid boxes;       /* each is cut into 2 triangles or 6 tetrahedra, or is one quadrilateral or hexahedron */
  cell_shape shape; /* simplices are irregular, and the other two Cartesian, with the grid's numbering */
  bool shuffled;    /* cells and nodes come in a random order */
  int64_t period;   /* unless it is 0, the pattern repeats after this many boxes along each axis */
} mesh_recipe;

/* The same on every machine. Its boundaries are xlow to zhigh, and opposite ones match. */
bool mesh_generate(const mesh_recipe *recipe, mesh *cells, failure *why);

void mesh_release(mesh *cells);
