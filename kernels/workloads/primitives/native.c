/* The primitives' kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/workloads/primitives/gpu_program.h"

NATIVE_PROGRAM("primitives", COMMON_NATIVE_KERNELS, NATIVE_SCANS, NATIVE_REDUCTIONS, NATIVE_MAP(mark),
               NATIVE_MAP(take_reductions), NATIVE_MAP(note_places), NATIVE_MAP(redraw))
