/* The mesh program for backends that compile at run time. The build flattens it into one string. */
#include "kernels/common_kernels.h"
#include "kernels/workloads/unstructured/gpu_kernels.h"
#include "kernels/workloads/unstructured/high_order_gpu.h"

#if VISCOUS
#include "kernels/workloads/unstructured/viscous_kernels.h"
#endif
