/* The Poisson kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/lanes.h"

#include "kernels/workloads/poisson/gpu_program.h"

NATIVE_PROGRAM("poisson", COMMON_NATIVE_KERNELS, NATIVE_SCANS, NATIVE_MAP(count_cells),
               NATIVE_MAP(list_cells), NATIVE_MAP(find_neighbours), NATIVE_MAP(slice_widths),
               NATIVE_MAP(fill_columns), NATIVE_MAP(assemble_rows), NATIVE_MAP(fix_rows),
               NATIVE_MAP(first_residual), NATIVE_MAP(first_norm), NATIVE_MAP(multiply),
               NATIVE_MAP(step_length), NATIVE_MAP(update_residual), NATIVE_MAP(next_norm),
               NATIVE_MAP(update_direction))
