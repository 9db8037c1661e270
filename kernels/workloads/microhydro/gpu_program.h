/* MicroHydro's program for backends that compile at run time. The build flattens it into one string. */
#include "kernels/common_kernels.h"
#include "kernels/workloads/microhydro/mesh_kernels.h" /* a header is put in place once, so not under a condition */

#if STAGED
#include "kernels/workloads/microhydro/staged_kernels.h"
#else
#include "kernels/workloads/microhydro/fused_kernels.h"
#endif
