/* What every instance of the Euler solvers shares: names, layout and the choice of instance. */
#include "reference/euler.h"

#include "support/text.h"

#include <string.h>

extern const eulermark_port EULER_INSTANCES(euler_reference_port);

int euler_instance_index(const eulermark_problem *problem) {
  const eulermark_euler *euler = problem->details;
  return euler->dimensions - 1 + (problem->real_bytes == 4 ? 3 : 0);
}

const char *euler_supports(const eulermark_problem *problem) {
  return strcspn(problem->workload, "+") == 5 && strncmp(problem->workload, "euler", 5) == 0
             ? NULL
             : "it solves the Euler equations only";
}

const eulermark_port *euler_reference(const eulermark_problem *problem) {
  static const eulermark_port *const ports[] = EULER_INSTANCE_TABLE(euler_reference_port);
  return ports[euler_instance_index(problem)];
}

int64_t euler_tracer_bytes(const eulermark_problem *problem) {
  const eulermark_euler *euler = problem->details;
  return euler->tracers.wanted * box_size(box_of_extents(euler->cells)) * euler->dimensions *
         (8 + 2 * problem->real_bytes);
}

int64_t euler_reference_values(const eulermark_problem *problem) {
  const eulermark_euler *euler = problem->details;
  const int64_t arrays = 5 + euler_slope_arrays(euler->integrator, euler->dimensions);
  return (arrays * euler_grid_fields(euler) + (euler->scalar.wanted ? euler->dimensions : 0)) *
         problem->halo.size;
}

int64_t euler_reference_bytes(const eulermark_problem *problem) {
  return euler_reference_values(problem) * problem->real_bytes + 3 * euler_tracer_bytes(problem) / 2;
}

layout euler_layout(const eulermark_problem *problem) {
  const eulermark_halo *halo = &problem->halo;
  return (layout){halo->origin, {halo->stride[0], halo->stride[1], halo->stride[2]}, halo->size};
}

const char *euler_field_name(int dimensions, int field) {
  static const char *const names[] = {"density", "momentum_x", "momentum_y", "momentum_z"};
  return field > dimensions ? "energy" : names[field];
}

const char *euler_primitive_name(int dimensions, int field) {
  static const char *const names[] = {"density", "velocity_x", "velocity_y", "velocity_z"};
  return field > dimensions ? "pressure" : names[field];
}

void euler_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                const char *kernel, euler_array kind, int axis, const void *array) {
  if (!harness->inspect) return;
  const eulermark_halo *halo = &problem->halo;
  int dimensions = ((const eulermark_euler *)problem->details)->dimensions, scalar = dimensions + 2;
  for (int field = kind == SHOW_SCALAR ? scalar : 0; field < scalar + (kind == SHOW_SCALAR); field++)
    for (int high = 0; high <= (kind == SHOW_FLUXES); high++) {
      const char *conserved = euler_field_name(dimensions, field),
                 *primitive = euler_primitive_name(dimensions, field);
      char name[64];
      switch (kind) {
      case SHOW_PRIMITIVES: TEXT_FORMAT(name, "primitive %s", primitive); break;
      case SHOW_SLOPES: TEXT_FORMAT(name, "%c slope of %s", 'x' + axis, primitive); break;
      case SHOW_PREDICTED: TEXT_FORMAT(name, "predicted %s", primitive); break;
      case SHOW_FLUXES:
        TEXT_FORMAT(name, "%c%s flux of %s", 'x' + axis, high ? "high" : "low", conserved);
        break;
      case SHOW_STATE: TEXT_FORMAT(name, "%s", conserved); break;
      case SHOW_SCALAR: TEXT_FORMAT(name, "scalar"); break;
      }
      int64_t first = field * halo->size + halo->origin + high * halo->stride[axis];
      harness->inspect(harness->context, stage, kernel, name,
                       (const char *)array + first * problem->real_bytes, halo->stride);
    }
}
