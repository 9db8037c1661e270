/* What the CPU's and the GPU's traversals of a mesh share: the tables, the update of a cell, and the small
 * kernels. */
#pragma once

#include "kernels/clock_kernel.h"
#include "kernels/workloads/unstructured/arguments.h"

#if HAS_GROUPS && CACHED
typedef unsigned short block_number;
typedef int table_index;
#else
typedef int block_number;
typedef index64 table_index;
#endif

#define CLOCK(b) ((GLOBAL const device_clock *)(b).maximum)
#define TABLE(type, name) ((GLOBAL const type *)(b.tables + p.at.name))

/* The faces of one block. */
typedef struct {
  GLOBAL const block_number *sides;
  GLOBAL const real *frames;
  GLOBAL const float *weights;
  table_index stride;
} face_tables;

INLINE face_tables faces_of(block_header block, mesh_parameters p, mesh_buffers b, int slots) {
  face_tables faces;
  faces.sides = TABLE(block_number, sides) + (index64)block.first_face * 2;
  faces.frames = TABLE(real, frames) + (index64)block.first_face * (DIM + 1);
  faces.weights = TABLE(float, weights) + (index64)block.first_face * 4 * slots;
  faces.stride = (table_index)padded_faces(block.faces);
  return faces;
}

INLINE face_frame frame_in(face_tables faces, table_index face) {
  face_frame frame;
  EACH (d, DIM) frame.normal[d] = faces.frames[d * faces.stride + face];
  frame.area = faces.frames[DIM * faces.stride + face];
  return frame;
}

INLINE cell_size size_of_cell(index64 cell, mesh_parameters p, mesh_buffers b) {
  return size_in(TABLE(real, sizes) + cell, p.at.padded_cells);
}

INLINE int face_in_slot(int code) { return code >> 2; }
INLINE state add_face(state outflow, int code, state flux) {
  return add_scaled(outflow, (real)((code & 3) - 1), flux);
}

/* Returns the cell's signal rate if this is the `last` stage. `dt` is the step that all cells share. */
INLINE real advance_sized(index64 cell, cell_size size, state outflow, real dt, mesh_parameters p,
                          mesh_buffers b, int blends, int local_steps, int last) {
  state u = load_state(b.input, p.spacing, cell), start = blends ? load_state(b.start, p.spacing, cell) : u;
  u = euler_step(u, outflow, (local_steps ? local_step(start, size, p.cfl, p.gas) : dt) * size.inverse_volume,
                 0);
  if (blends) u = blend(start, u, p.weight);
  store_state(b.output, p.spacing, cell, u);
  return last ? signal_rate(u, size, p.gas) : 0;
}

INLINE real advance_cell(index64 cell, state outflow, real dt, mesh_parameters p, mesh_buffers b, int blends,
                         int local_steps, int last) {
  return advance_sized(cell, size_of_cell(cell, p, b), outflow, dt, p, b, blends, local_steps, last);
}

INLINE void boundaries_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  mesh_ghost ghost = b.ghosts[i];
  store_state(b.input, p.spacing, p.first_ghost + i,
              mesh_ghost_state(ghost, load_state(b.input, p.spacing, ghost.cell), p.gas));
}
MAP_KERNEL(boundaries, mesh_parameters, mesh_buffers)

INLINE void primitives_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  store_state(b.primitives, 1, i * VARIABLES, primitive(load_state(b.input, p.spacing, i), p.gas, 0));
}
MAP_KERNEL(primitives, mesh_parameters, mesh_buffers)
