/* How the two layouts that repeat a pattern lie in a device's memory. Both the kernels and the host include
 * this. Tables are byte offsets into one buffer. */
#pragma once

#include "domain/box.h"

/* 2.5D. A column is a base cell's layers, which lie together. Primitives have a row for each column, own or
 * not, with `reach` more layers at each end; at high order the conserved states follow, in the same form.
 * Fluxes have a row for each face of the plane, and then one for the faces above each own column's cells. */
#define SPAN_MARGIN 4
#define PLANE_SLOTS 4
#define PLANE_POINTS 2
#define PLANE_SUMS (PLANE_POINTS + 1) /* the points, and then the misfit */

typedef struct {
  int sides[2], is_wall;
  int neighbours[2][PLANE_SLOTS]; /* an empty slot, and a ghost, name the side itself */
  float weights[2][2][PLANE_SLOTS];
} plane_face;

typedef struct {
  index64 faces;        /* plane_face */
  index64 frames;       /* real: 4 for each row of fluxes */
  index64 column_faces; /* int: PLANE_SLOTS codes for each own column, as `cell_faces` of table_form.h */
  index64 sizes;        /* real: 4 for each own column */
  index64 copies;       /* int: pairs of an index of the primitives and the spot that it takes */
  index64 members;      /* int: at high order, for each side of each face of the plane, its members' rows */
  index64 weights;      /* real: for each of those, PLANE_SUMS weights */
  index64 layers, reach, pitch, plane_faces, primitive_spacing, flux_spacing;
} extruded_offsets;

/* Hierarchical. A group is a few coarse cells, its lanes, and holds each fine cell of the pattern for all its
 * lanes together, as do its tables. Its local rows are the fine cells, and then one beyond each face of the
 * coarse edges. Those faces are seams, which a kernel of their own solves beforehand. In a plain coarse cell
 * all frames and sizes are alike, and only the cells along the edges have weights of their own; they are the
 * first sides of the faces that come first. In a curved or a very thin one all have. */
#define PATTERN_FACE_ROWS 7 /* the first side, the second, the slot, and each side's other two neighbours */
#define SIDE_WEIGHTS 6

typedef struct {
  int lanes, is_plain;
  index64 first_real, first_weight;
} lane_group;

typedef struct {
  int spots[2][4], is_wall; /* each side, and then its neighbours */
  float weights[2][2][3];
} seam_face;

typedef struct {
  index64 pattern_faces; /* short: PATTERN_FACE_ROWS tables */
  index64 pattern_cells; /* short: for each slot the neighbour's row, and then for each the flux's row */
  index64 groups;        /* lane_group */
  index64 edges;       /* int: for each group the spots beyond its edges, and then the codes of those seams */
  index64 reals;       /* for each group 3 or all frames, and then 1 or all sizes, of 3 reals each */
  index64 weights;     /* float */
  index64 seams;       /* seam_face */
  index64 seam_frames; /* real */
  index64 refinement, weighted_faces;
} hierarchy_offsets;

INLINE int fine_cells(int n) { return n * n; }
INLINE int inner_faces(int n) { return 3 * n * (n - 1) / 2; }
INLINE int weighted_sides(int is_plain) { return is_plain ? 1 : 2; }
INLINE int edge_faces(int n) { return 3 * n; }

#define CPU_GROUP_LANES 8
