/* The ceiling kernels, compiled ahead of time for the CPU backends. */
#include "kernels/cpu/dialect.h"

#include "kernels/workloads/ceilings/gpu_program.h"

NATIVE_PROGRAM("ceilings", COMMON_NATIVE_KERNELS, NATIVE_MAP(stream_fill), NATIVE_MAP(stream_copy),
               NATIVE_MAP(stream_triad), NATIVE_MAP(stream_update), NATIVE_MAP(multiply_add))
