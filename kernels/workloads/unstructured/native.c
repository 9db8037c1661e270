/* The mesh kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/common_kernels.h"
#include "kernels/workloads/unstructured/cpu_kernels.h"
#include "kernels/workloads/unstructured/high_order_cpu.h"
#include "kernels/workloads/unstructured/viscous_cpu.h"

#if DIM == 2
#include "kernels/workloads/unstructured/hierarchy_kernels.h"
#else
#include "kernels/workloads/unstructured/extruded_cpu.h"
#endif

NATIVE_PROGRAM("unstructured", COMMON_NATIVE_KERNELS, PATTERN_NATIVE_KERNELS, VISCOUS_NATIVE_KERNELS,
               HIGH_ORDER_NATIVE_KERNELS, NATIVE_MAP(time_step), NATIVE_MAP(boundaries),
               NATIVE_MAP(primitives), NATIVE_TILE(stage, mesh_scratch),
               NATIVE_TILE(stage_last, mesh_scratch), NATIVE_TILE(fluxes, mesh_scratch),
               NATIVE_TILE(update, mesh_scratch), NATIVE_TILE(update_last, mesh_scratch))
