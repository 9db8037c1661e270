/* The CloverLeaf kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/common_kernels.h"
#include "kernels/workloads/cloverleaf/fused_cpu.h"
#include "kernels/workloads/cloverleaf/walls_cpu.h"

NATIVE_PROGRAM("cloverleaf", COMMON_NATIVE_KERNELS, NATIVE_MAP(time_step), NATIVE_MAP(walls),
               NATIVE_MAP(viscosity), NATIVE_MAP(kinetic_energy), NATIVE_MAP(pdv_predict),
               NATIVE_MAP(accelerate), NATIVE_MAP(pdv_correct), NATIVE_MAP(cell_fluxes),
               NATIVE_MAP(cell_update), NATIVE_MAP(node_masses), NATIVE_MAP(node_fluxes),
               NATIVE_MAP(node_update), NATIVE_SWEEP(x_first), NATIVE_SWEEP(y_first), NATIVE_SWEEP(x_second),
               NATIVE_SWEEP(y_second))
