/* What the CPU's and the GPU's kernels of the option "+nxo" share. */
#pragma once

#include "kernels/workloads/unstructured/common.h"

#define STENCIL_TABLE(type, name) ((GLOBAL const type *)(b.tables + p.at.stencils.name))

typedef struct {
  GLOBAL const int *members;
  GLOBAL const real *weights;
  GLOBAL const float *misfits;
} tile_tables;

INLINE tile_tables tables_of_tile(index64 tile, int faces, int points, int members, mesh_parameters p,
                                  mesh_buffers b) {
  tile_models models = {(int)tile, (int)tile};
  if (p.at.stencils.models) models = STENCIL_TABLE(tile_models, models)[tile];
  const int stream_tiles = HAS_GROUPS ? 0 : (int)p.at.stencils.stream_tiles;
  tile_tables tables = {STENCIL_TABLE(int, members) + (index64)models.members * members * STENCIL_TILE,
                        STENCIL_TABLE(real, weights) +
                            weight_index(models.weights, 0, 0, 0, faces, points, members, stream_tiles),
                        STENCIL_TABLE(float, misfits) +
                            weight_index(models.weights, 0, 0, 0, faces, 1, members, stream_tiles)};
  return tables;
}

/* The values at the points follow the cells' primitives. A CPU keeps a side's together, and a GPU apart. */
INLINE GLOBAL real *values_of_point(int point, mesh_parameters p, mesh_buffers b) {
  return b.primitives + (p.spacing + point * (HAS_GROUPS ? p.at.stencils.sides : 1)) * VARIABLES;
}

INLINE void put_point(int point, index64 side, state value, mesh_parameters p, mesh_buffers b) {
  store_state(values_of_point(point, p, b), HAS_GROUPS ? p.at.stencils.sides : 1,
              HAS_GROUPS ? side : side * p.points * VARIABLES, value);
}

/* MUSCL's weights at one face of each cell, as if the cells were faces and their first sides. */
INLINE face_tables slopes_at_face(int face, int slots, mesh_parameters p, mesh_buffers b) {
  face_tables faces = faces_of(TABLE(block_header, headers)[0], p, b, slots);
  faces.stride = (table_index)p.at.stencils.padded_cells;
  faces.weights = STENCIL_TABLE(float, slopes) + (index64)2 * face * slots * faces.stride;
  return faces;
}

INLINE void ghost_points_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  state value = load_state(b.primitives, 1, (p.first_ghost + i) * VARIABLES);
  for (int point = 0; point < p.points; point++)
    put_point(point, p.at.stencils.padded_cells * p.slots + i, value, p, b);
}
MAP_KERNEL(ghost_points, mesh_parameters, mesh_buffers)

INLINE void restart_at(index64 i, index64 j, index64 k, mesh_parameters p, mesh_buffers b) {
  if (!HALTED(CLOCK(b)))
    store_state(b.output, p.spacing, i,
                blend(load_state(b.start, p.spacing, i), load_state(b.input, p.spacing, i), p.weight));
}
MAP_KERNEL(restart, mesh_parameters, mesh_buffers)
