#include "reference/microhydro/microhydro.h"

#include <string.h>

extern const eulermark_port MICROHYDRO_INSTANCES(microhydro_reference_port);

const char *const MICROHYDRO_FIELD_NAMES[] = {"position_x", "position_y",      "position_z",   "velocity_x",
                                              "velocity_y", "velocity_z",      "node_mass",    "cell_mass",
                                              "density",    "internal_energy", "density_ratio"};

const char *microhydro_supports(const eulermark_problem *problem) {
  return strcmp(problem->workload, "microhydro") == 0 ? NULL : "it solves MicroHydro only";
}

const eulermark_port *microhydro_reference(const eulermark_problem *problem) {
  return MICROHYDRO_INSTANCE(microhydro_reference_port, problem);
}

int64_t microhydro_reference_bytes(const eulermark_problem *problem) {
  const int64_t reals = MICROHYDRO_FIELDS + 3 + 2 + 24 + 2, indices = 8;
  return problem->halo.size * (reals * problem->real_bytes + indices * (int64_t)sizeof(int64_t));
}

void microhydro_show(const eulermark_problem *problem, const eulermark_harness *harness, const char *kernel,
                     const char *name, const void *array) {
  if (harness->inspect)
    harness->inspect(harness->context, 0, kernel, name,
                     (const char *)array + problem->halo.origin * problem->real_bytes, problem->halo.stride);
}
