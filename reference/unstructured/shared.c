#include "reference/unstructured/unstructured.h"

#include "domain/mesh_internal.h"

#include <math.h>
#include <string.h>

extern const eulermark_port MESH_INSTANCES(unstructured_reference_port);

int unstructured_instance_index(const eulermark_problem *problem) {
  const eulermark_unstructured *part = problem->details;
  return part->dimensions - 2 + (problem->real_bytes == 4 ? 2 : 0);
}

const char *unstructured_supports(const eulermark_problem *problem) {
  return strncmp(problem->workload, "unstructured", strlen("unstructured")) == 0
             ? NULL
             : "it solves the Euler equations on meshes only";
}

const eulermark_port *unstructured_reference(const eulermark_problem *problem) {
  static const eulermark_port *const ports[] = MESH_INSTANCE_TABLE(unstructured_reference_port);
  return ports[unstructured_instance_index(problem)];
}

int64_t unstructured_reference_bytes(const eulermark_problem *problem) {
  const eulermark_unstructured *part = problem->details;
  return problem->halo.size *
         (3 + part->faces + (part->integrator == EULERMARK_RK4) +
          unstructured_is_viscous(part) * (5 + 2 * part->faces)) *
         problem->field_count * problem->real_bytes;
}

void unstructured_frame(const eulermark_unstructured *part, int64_t slot, double frame[4]) {
  const double *area = part->areas[slot];
  double size = sqrt(area[0] * area[0] + area[1] * area[1] + area[2] * area[2]), inverse = 1 / size;
  for (int axis = 0; axis < part->dimensions; axis++) frame[axis] = area[axis] * inverse;
  frame[part->dimensions] = size;
}

void unstructured_way_across(const eulermark_unstructured *part, int64_t slot, double way[3]) {
  const double *to_face = part->to_faces[slot], *area = part->areas[slot];
  bool is_ghost = part->across[slot] >= part->places;
  double mirrored = is_ghost ? 2 * vector_dot(to_face, area) / vector_dot(area, area) : 0;
  for (int axis = 0; axis < 3; axis++)
    way[axis] = is_ghost ? mirrored * area[axis]
                         : to_face[axis] - part->to_faces[unstructured_slot_across(part, slot)][axis];
}

void unstructured_size(const eulermark_unstructured *part, int64_t cell, double size[4]) {
  double shadows[3] = {0};
  for (int64_t slot = cell * part->faces; slot < (cell + 1) * part->faces; slot++)
    for (int axis = 0; axis < 3; axis++) shadows[axis] += 0.5 * fabs(part->areas[slot][axis]);
  size[0] = 1 / part->volumes[cell];
  size[1] = shadows[0] * size[0];
  size[2] = shadows[1] / shadows[0];
  size[3] = shadows[2] / shadows[0];
}

void unstructured_show(const eulermark_problem *problem, const eulermark_harness *harness, int stage,
                       const char *kernel, euler_array kind, int slot, const void *array, int64_t spacing,
                       int64_t step) {
  for (int field = 0; harness->inspect && field < problem->field_count; field++) {
    const char *conserved = problem->fields[field].name;
    char name[64];
    if (kind == SHOW_PRIMITIVES)
      TEXT_FORMAT(name, "primitive %s", euler_primitive_name(problem->field_count - 2, field));
    if (kind == SHOW_FLUXES) TEXT_FORMAT(name, "flux of %s through face %d", conserved, slot);
    harness->inspect(harness->context, stage, kernel, kind == SHOW_STATE ? conserved : name,
                     (const char *)array + field * spacing * problem->real_bytes,
                     (const int64_t[]){step, 0, 0});
  }
}
