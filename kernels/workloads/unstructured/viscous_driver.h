/* The driver's side of the viscous pass on a mesh. */
#pragma once

#include "kernels/workloads/unstructured/arrangement.h"

#include "kernels/workloads/unstructured/viscous_arguments.h"
#include "reference/unstructured/viscous_tables.h"
#include "support/host.h"

#include <stdlib.h>

typedef struct {
  session *device; /* null without viscosity */
  const eulermark_unstructured *part;
  viscous_parameters parameters;
  viscous_buffers buffers;
  int64_t wall_count;
} viscous_driver;

static inline void viscous_driver_open(viscous_driver *self, session *device, const arrangement *order,
                                       int64_t spacing, device_buffer clock) {
  const eulermark_unstructured *part = order->part;
  viscous_mesh m = viscous_constants(part);
  *self = (viscous_driver){
      device, part, {spacing, m.stride, m.diffusion, m.gas, m.slots, m.first_ghost}, {.maximum = clock}, 0};
  int64_t neighbour_bytes = part->inner * part->faces * (int64_t)sizeof(int),
          geometry_bytes = part->inner * GEOMETRY_REALS(part->faces) * (int64_t)sizeof(real);
  int *neighbours = host_allocate(neighbour_bytes, &device->error);
  real *geometry = host_allocate(geometry_bytes, &device->error);
  wall_ghost *walls = host_allocate(part->ghost_count * (int64_t)sizeof *walls, &device->error);
  if (neighbours && geometry && walls) {
    fill_viscous_tables(part, order->spots, neighbours, geometry);
    self->wall_count = list_wall_ghosts(part, order->spots, walls);
    self->buffers.neighbours = session_upload(device, neighbours, neighbour_bytes);
    self->buffers.geometry = session_upload(device, geometry, geometry_bytes);
    self->buffers.walls = session_upload(device, walls, self->wall_count * (int64_t)sizeof *walls);
  }
  self->buffers.motions = session_allocate_reals(device, 1, VARIABLES * spacing);
  self->buffers.gradients = session_allocate_reals(device, 1, padded_faces(part->inner) * DIM * VARIABLES);
  free(neighbours);
  free(geometry);
  free(walls);
}

static inline void viscous_driver_map(viscous_driver *self, const char *kernel, device_buffer state,
                                      int64_t count) {
  self->buffers.state = state;
  session_map(self->device, kernel, range_of(count), ARGUMENTS(self->parameters, self->buffers));
}

/* The state's halo and ghosts are filled. */
static inline void viscous_driver_run(viscous_driver *self, device_buffer state) {
  viscous_driver_map(self, "motions", state, self->part->places + self->part->ghost_count);
  viscous_driver_map(self, "wall_motions", state, self->wall_count);
  viscous_driver_map(self, "gradients", state, self->part->inner);
  viscous_driver_map(self, "diffusion", state, self->part->cells);
}
