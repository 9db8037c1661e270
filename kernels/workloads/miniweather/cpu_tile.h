#pragma once

/* The widest tile of the `fused` kernels on a CPU, in cells. */
#ifndef CPU_SWEEP_WIDTH
enum { CPU_SWEEP_WIDTH = 208 };
#endif
