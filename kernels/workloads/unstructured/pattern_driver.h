/* The driver's side of the two layouts that repeat a pattern. */
#pragma once

#include "kernels/workloads/unstructured/patterns.h"

#include "kernels/workloads/unstructured/pattern_arguments.h"
#include "reference/unstructured/constants.h"

#include <stdlib.h>

typedef struct {
  session *device; /* null in the other layouts */
  const eulermark_unstructured *part;
  pattern_tables made;
} pattern_driver;

/* Arranges the cells, and fills in the tables and the work arrays of `buffers`. */
static inline void pattern_driver_open(pattern_driver *self, session *device,
                                       const eulermark_problem *problem, arrangement *order,
                                       mesh_buffers *buffers) {
  pattern_tables *made = &self->made;
  *self = (pattern_driver){device, problem->details, {0}};
  *order = (arrangement){self->part, REAL_BYTES, .spots = NULL};
  if (device->choice.layout == LAYOUT_EXTRUDED
          ? extruded_arrange(order, made, &device->error)
          : hierarchy_arrange(order, hierarchy_lanes(problem, &device->choice), made, &device->error))
    buffers->tables = session_upload(device, made->tables, made->table_bytes);
  free(made->tables);
  buffers->primitives = session_allocate_reals(device, VARIABLES, made->primitive_count);
  buffers->fluxes = session_allocate_reals(device, VARIABLES, made->flux_count);
}

static inline void run_extruded_stage(const pattern_driver *self, mesh_parameters stage, mesh_buffers b,
                                      bool last) {
  const extruded_parameters p = {self->made.extruded, stage};
  const int64_t layers = p.at.layers, columns = self->part->cells / layers;
  const box cells = {.upper = {layers, columns, 1}};
  session_map(self->device, "span_primitives", cells, ARGUMENTS(p, b));
  session_map(self->device, "span_margins", range_of(self->made.copy_count), ARGUMENTS(p, b));
  session_map(self->device, "plane_fluxes", (box){.upper = {layers, p.at.plane_faces, 1}}, ARGUMENTS(p, b));
  session_map(self->device, "span_fluxes", cells, ARGUMENTS(p, b));
  session_map(self->device, pattern_update_kernel(LAYOUT_EXTRUDED, last), cells, ARGUMENTS(p, b));
}

static inline void run_hierarchical_stage(const pattern_driver *self, mesh_parameters stage, mesh_buffers b,
                                          bool last) {
  const hierarchy_parameters p = {self->made.hierarchy, stage};
  const launch_shape shape = {{1, 1, 1}, hierarchy_items(&self->device->choice), self->part->cells};
  session_map(self->device, "seams", range_of(self->made.seam_count), ARGUMENTS(p, b));
  session_tiles(self->device, pattern_update_kernel(LAYOUT_HIERARCHICAL, last),
                range_of(self->made.group_count), shape, ARGUMENTS(p, b));
}

static inline void pattern_driver_run(const pattern_driver *self, mesh_parameters stage, mesh_buffers b,
                                      bool last) {
  (self->device->choice.layout == LAYOUT_EXTRUDED ? run_extruded_stage : run_hierarchical_stage)(self, stage,
                                                                                                 b, last);
}
