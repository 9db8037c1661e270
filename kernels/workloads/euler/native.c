/* The Euler kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/common_kernels.h"
#include "kernels/workloads/euler/boundaries_cpu.h"
#include "kernels/workloads/euler/fused_cpu.h"
#include "kernels/workloads/euler/hancock_cpu.h"
#include "kernels/workloads/euler/staged_kernels.h"
#include "kernels/workloads/euler/viscous_cpu.h"

NATIVE_PROGRAM("euler", COMMON_NATIVE_KERNELS, NATIVE_MAP(time_step), NATIVE_MAP(boundaries),
               NATIVE_MAP(corners), NATIVE_MAP(predictor), NATIVE_MAP(signal_speed_search),
               NATIVE_MAP(primitives), NATIVE_MAP(muscl_minmod), NATIVE_MAP(muscl_van_leer),
               NATIVE_MAP(muscl_mc), NATIVE_MAP(muscl_first_order), NATIVE_MAP(hllc_x), NATIVE_MAP(hllc_y),
               NATIVE_MAP(hllc_z), NATIVE_MAP(update_first), NATIVE_MAP(update_later),
               NATIVE_TILE(stage_only, tile_scratch), NATIVE_TILE(stage_first, tile_scratch),
               NATIVE_TILE(stage_middle, tile_scratch), NATIVE_TILE(stage_last, tile_scratch),
               NATIVE_TILE(stage_hancock, tile_scratch), NATIVE_MAP(rim),
               NATIVE_TILE(viscous_march, viscous_scratch), NATIVE_MAP(viscous_search),
               NATIVE_MAP(scalar_values), NATIVE_MAP(scalar_rim), NATIVE_MAP(scalar_first),
               NATIVE_MAP(scalar_later), NATIVE_MAP(scalar_hancock), NATIVE_MAP(scalar_copy),
               NATIVE_MAP(tracers))
