/* The arguments of the kernels of the two pattern layouts, as both kernels and driver see them. */
#pragma once

#include "kernels/workloads/unstructured/arguments.h"
#include "kernels/workloads/unstructured/pattern_form.h"

typedef struct {
  extruded_offsets at;
  mesh_parameters stage;
} extruded_parameters;

typedef struct {
  hierarchy_offsets at;
  mesh_parameters stage;
} hierarchy_parameters;
