/* The Euler program for backends that compile at run time. The build flattens it into one string. */
#include "kernels/common_kernels.h"
#include "kernels/workloads/euler/step_kernels.h"
#include "kernels/workloads/euler/viscous_gpu.h"
#include "reference/physics/hancock.h"
#include "reference/physics/hllc.h" /* a header is put in place once, so not under a condition */

#if STAGED
#include "kernels/workloads/euler/staged_kernels.h"
#else
#include "kernels/workloads/euler/fused_gpu.h"
#endif
