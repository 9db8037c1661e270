/* How a part's geometry lies in a device's memory. Both the kernels and the host include this.
 *
 * Cells are cut into blocks. A block numbers its own cells from 0, then the ring of cells and ghosts across
 * its faces, then the second ring. It holds every face of its own cells, so faces between blocks are held
 * twice. The layouts that cache nothing are one block, whose numbers are the part's places.
 *
 * A CPU's block finds MUSCL's values cell by cell, since a cell's faces share its differences. It then
 * numbers sides: for each slot those of its padded cells, and after them the outer ones, which belong to its
 * first ring. The table `sides` holds these in place of the cells' numbers, and `weights` has each slot's for
 * one chunk of cells after another, and then those of the outer sides. */
#pragma once

#include "kernels/workloads/unstructured/high_order_form.h"

/* Faces are padded to a multiple of this, with faces of no area. */
#define FACE_PADDING 8

typedef struct {
  int first_cell, cells;
  int rows;   /* the cells and the first ring, which have a row of neighbours each at second order */
  int places; /* with the second ring too */
  int faces, first_face, first_row, first_ring;
  int outer_sides, first_side, first_outer_side;
} block_header;

/* Byte offsets into one buffer. A block's tables start at its first face, or row, times the numbers in one. A
 * face's numbers lie the block's padded count of faces apart, and a cell's lie `padded_cells` apart. */
typedef struct {
  index64 headers;
  index64 ring_places; /* int: the places in the part of each block's rings */
  index64
      neighbours;  /* block numbers: a row of slots for each cell; an empty slot, and a ghost, name itself */
  index64 sides;   /* block numbers: a face's first side, and twice its second plus 1 for a wall */
  index64 frames;  /* real: the normal, and the area */
  index64 weights; /* float: for each side in turn, upstream and then downstream */
  index64 cell_faces;  /* block numbers: for each slot, 4 times the face, plus 1 more than the outward sign */
  index64 sizes;       /* real: as unstructured_size gives them */
  index64 outer_sides; /* int: their cells, and then the cells that they face; a padded count of each */
  index64 padded_cells;
  stencil_offsets stencils;
} table_offsets;

INLINE index64 padded_faces(index64 faces) { return (faces + FACE_PADDING - 1) & -FACE_PADDING; }

INLINE index64 own_sides(block_header block, int slots) { return slots * padded_faces(block.cells); }
