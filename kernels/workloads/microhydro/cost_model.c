/* Counts each kernel's flops by running its text at one point. Its bytes are one pass over each array that it
 * reads, and one over each that it writes; what a gather reads again comes from the cache. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/microhydro/fused_kernels.h"
#include "kernels/workloads/microhydro/staged_kernels.h"

#include <string.h>

enum { VECTOR = 3, AREAS = VECTOR * CORNERS, LIST = CORNERS, FLAGS = 1 };

kernel_cost INSTANCE(microhydro_cost_model)(const char *kernel) {
  real reals[CORNERS * WIDEST_BLOCK];
  int indices[CORNERS * WIDEST_BLOCK] = {0};
  batch_clock batch = {0};
  for (int i = 0; i < COUNT_OF(reals); i++) reals[i] = 1;
  const hydro_parameters p = {0};
  const hydro_buffers b = {reals, reals, reals, indices, indices, indices, &batch};

#define COST(name, reals_read, reals_written, indices_read)                                                  \
  if (strcmp(kernel, #name) == 0)                                                                            \
  return (kernel_cost){FLOPS_OF(name##_at(0, 0, 0, p, b)),                                                   \
                       (double)((reals_read) + (reals_written)) * REAL_BYTES +                               \
                           (double)(indices_read) * sizeof(int)}
  COST(hydroStartInit, 2, 2, 0);
  COST(computePressureAndCellPseudoViscosityForces, AREAS + VECTOR + 5, 2, LIST + FLAGS);
  COST(computeForces, AREAS + 1, VECTOR, LIST);
  COST(computeVelocity, 2 * VECTOR + 1, VECTOR, 0);
  COST(computeViscosityWork, AREAS + VECTOR + 1, 1, LIST);
  COST(applyBoundaryCondition, VECTOR, VECTOR, FLAGS);
  COST(moveNodes, 2 * VECTOR, VECTOR, 0);
  COST(computeGeometricValues, VECTOR, AREAS + 2, LIST);
  COST(updateDensity, 3, 2, FLAGS);
  COST(applyEquationOfState, 5, 3, FLAGS);
  COST(computeDeltaT, 5, 0, FLAGS);
  COST(computeFirstForces, 2 * VECTOR + 4, AREAS + 1, LIST + FLAGS);
  COST(moveNodesAndComputeVelocity, AREAS + 2 * VECTOR + 1, 2 * VECTOR, LIST + FLAGS);
  COST(computeGeometricValuesAndForces, 2 * VECTOR + 4, AREAS + 4, LIST + FLAGS);
  bool is_halo = strcmp(kernel, "pack") == 0 || strcmp(kernel, "unpack") == 0;
  return (kernel_cost){0, is_halo ? 2 * VECTOR * REAL_BYTES + (int)sizeof(index64) : 0};
}
