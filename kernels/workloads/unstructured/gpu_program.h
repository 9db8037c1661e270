/* The mesh program for backends that compile at run time. The build flattens it into one string. */
#include "kernels/common_kernels.h"
#include "kernels/workloads/unstructured/gpu_kernels.h"
#include "kernels/workloads/unstructured/high_order_gpu.h"

#if VISCOUS
#include "kernels/workloads/unstructured/viscous_kernels.h"
#endif

#include "kernels/workloads/unstructured/pattern_arguments.h" /* a header is put in place once, so not under a condition */
#if BASE_SLOTS
#include "kernels/workloads/unstructured/extruded_gpu.h"
#elif REFINEMENT
#include "kernels/workloads/unstructured/hierarchy_kernels.h"
#endif
