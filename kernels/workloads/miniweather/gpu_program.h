/* miniWeather's program for backends that compile at run time. The build flattens it into one string. */
#include "kernels/common_kernels.h"
#include "kernels/workloads/miniweather/arguments.h" /* put in place once, so not under a condition */

#if STAGED
#include "kernels/workloads/miniweather/staged_kernels.h"
#else
#include "kernels/workloads/miniweather/fused_gpu.h"
#endif
