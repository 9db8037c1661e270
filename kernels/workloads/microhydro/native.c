/* MicroHydro's kernels, compiled ahead of time for the CPU backends. */
#include "kernels/workloads/microhydro/cpu_gathers.h"

#include "kernels/common_kernels.h"
#include "kernels/workloads/microhydro/fused_kernels.h"
#include "kernels/workloads/microhydro/staged_kernels.h"

NATIVE_PROGRAM("microhydro", COMMON_NATIVE_KERNELS, NATIVE_MAP(connectMesh), NATIVE_MAP(time_step),
               NATIVE_MAP(hydroStartInit), NATIVE_MAP(computePressureAndCellPseudoViscosityForces),
               NATIVE_MAP(computeForces), NATIVE_MAP(computeVelocity), NATIVE_MAP(computeViscosityWork),
               NATIVE_MAP(applyBoundaryCondition), NATIVE_MAP(moveNodes), NATIVE_MAP(computeGeometricValues),
               NATIVE_MAP(updateDensity), NATIVE_MAP(applyEquationOfState), NATIVE_MAP(computeDeltaT),
               NATIVE_MAP(computeFirstForces), NATIVE_MAP(moveNodesAndComputeVelocity),
               NATIVE_MAP(computeGeometricValuesAndForces))
