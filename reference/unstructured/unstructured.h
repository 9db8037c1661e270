/* The oracle on a mesh, and what every solver of the "unstructured" workload shares. */
#pragma once

#include "reference/euler.h"

#define UNSTRUCTURED_SCHEME_VERSION 1

#define MESH_INSTANCES(name) name##_2d_8, name##_3d_8, name##_2d_4, name##_3d_4
#define MESH_INSTANCE_TABLE(name)                                                                            \
  { &name##_2d_8, &name##_3d_8, &name##_2d_4, &name##_3d_4 }
int unstructured_instance_index(const eulermark_problem *problem);

const char *unstructured_supports(const eulermark_problem *problem);
const eulermark_port *unstructured_reference(const eulermark_problem *problem);
int64_t unstructured_reference_bytes(const eulermark_problem *problem);

/* Solvers round these fp64 values once, to their own precision. A frame is a unit normal and then, after the
 * part's axes, the area. */
void unstructured_frame(const eulermark_unstructured *part, int64_t slot, double frame[4]);

/* The inverse volume, the inverse width along x, and then the aspects along y and z. */
void unstructured_size(const eulermark_unstructured *part, int64_t cell, double size[4]);

static inline bool unstructured_is_high_order(const eulermark_unstructured *part) {
  return part->stencils.degree > 0;
}

/* The faces of a cell that have weights, and where those are. */
static inline int unstructured_stencil_faces(const eulermark_unstructured *part) {
  return part->layers ? part->base_faces : part->faces;
}

static inline int64_t unstructured_stencil_slot(const eulermark_unstructured *part, int64_t cell, int face) {
  return (part->layers ? part->stencil_columns[cell] : cell) * unstructured_stencil_faces(part) + face;
}

static inline int64_t unstructured_slot_across(const eulermark_unstructured *part, int64_t slot) {
  return (int64_t)part->across[slot] * part->faces + part->back[slot] % EULERMARK_SECOND_SIDE;
}

/* To the neighbour's centre by way of the face, which holds across a periodic side too. A ghost is the cell's
 * mirror image. */
void unstructured_way_across(const eulermark_unstructured *part, int64_t slot, double way[3]);

static inline bool unstructured_is_viscous(const eulermark_unstructured *part) {
  return part->viscous.viscosity > 0;
}

static inline bool unstructured_is_wall(const eulermark_unstructured *part, int32_t across) {
  return across >= part->places &&
         part->boundaries[part->ghosts[across - part->places].boundary].kind == EULERMARK_WALL;
}

/* Shows the harness the own cells' values of an array, if it is tracing. Its variables are `spacing` apart,
 * and its cells `step`. For fluxes, `axis` is the face's slot, and they point outward. */
void unstructured_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                       const char *kernel, euler_array kind, int slot, const void *array, int64_t spacing,
                       int64_t step);
