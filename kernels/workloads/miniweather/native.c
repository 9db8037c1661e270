/* miniWeather's kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/common_kernels.h"
#include "kernels/workloads/miniweather/fused_cpu.h"
#include "kernels/workloads/miniweather/staged_kernels.h"

NATIVE_PROGRAM("miniweather", COMMON_NATIVE_KERNELS, NATIVE_MAP(ghosts_x), NATIVE_MAP(ghosts_z),
               NATIVE_MAP(flux_x), NATIVE_MAP(flux_z), NATIVE_MAP(update_x), NATIVE_MAP(update_z),
               NATIVE_TILE(sweep_x, x_scratch), NATIVE_TILE(sweep_z, z_scratch))
