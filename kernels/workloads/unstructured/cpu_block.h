/* What a CPU's block may hold, for the kernels and for the host that cuts the blocks. */
#pragma once

/* Cells or faces that a CPU works on at once. */
enum { CHUNK = 64 };

enum {
  CPU_BLOCK_CELLS = 1024,
  CPU_BLOCK_FACES = 4096,
  CPU_BLOCK_PLACES = 4096,
  CPU_BLOCK_SIDES = 2 * CPU_BLOCK_FACES
};
