#pragma once

/* The widest tile of the `fused` kernels on a CPU, in cells. */
enum { CPU_SWEEP_WIDTH = 208 };
