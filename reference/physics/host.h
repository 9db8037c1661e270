/* The host's dialect for the shared physics. A file that includes it is compiled once for each
 * DIM (1, 2, 3) and REAL_BYTES (8, 4). */
#pragma once

#include "domain/index.h"
#include "include/eulermark_port.h"

#ifdef COUNTS_FLOPS
/* kernels/flop_counter.h has defined `real` and its operations. */
#elif REAL_BYTES == 8
typedef double real;
#define FMA __builtin_fma
#define SQRT __builtin_sqrt
#define ABS __builtin_fabs
#else
typedef float real;
#define FMA __builtin_fmaf
#define SQRT __builtin_sqrtf
#define ABS __builtin_fabsf
#endif

#define DIVIDE(a, b) ((a) / (b))
#define REAL_INFINITY ((real)__builtin_inff())
#define UNROLL _Pragma("GCC unroll 8")
#define GLOBAL

#define JOIN_EXPANDED(name, dimensions, bytes) name##_##dimensions##d_##bytes
#define JOIN_INSTANCE(name, dimensions, bytes) JOIN_EXPANDED(name, dimensions, bytes)
#define INSTANCE(name) JOIN_INSTANCE(name, DIM, REAL_BYTES)
