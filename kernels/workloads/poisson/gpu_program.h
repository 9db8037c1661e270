/* The Poisson program. The build flattens it into one string for the backends that compile at run time. */
#include "kernels/common_kernels.h"
#include "kernels/primitives/scan_kernels.h"
#include "kernels/workloads/poisson/assembly_kernels.h"
#include "kernels/workloads/poisson/iteration_kernels.h"
